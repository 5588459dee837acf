import type { Row } from '../../core/source.ts';
import type { RandomAccessFile } from '../random-access-file.ts';
import { createRecordTooLargeError, MAX_RECORD_BYTES } from '../row.ts';
import type { ReaderContext } from './reader-context.ts';
import {
  assertNotData,
  createColumnKeys,
  findHeaderRow,
  isBlankCell,
  SAMPLE_ROW_COUNT,
  type TableHeader,
} from './table-header.ts';
import { createXlsxError, XlsxPackage } from './xlsx-package.ts';
import { CellTextCollector, readWorkbook, type Sheet, type Workbook } from './xlsx-workbook.ts';

/** Excel's last column, XFD. */
const MAX_COLUMNS = 16_384;
const BATCH_BYTES = 64 * 1024;

interface SheetRow {
  line: number;
  /** Non-blank cells by 0-based column. Sparse, so that one cell in the last column costs one entry. */
  cells: Map<number, string>;
  /** Formulas that were saved without their result. */
  uncomputedFormulaCount: number;
}

/**
 * Yields an object of strings for each row of the visible sheets that have a known column, or else of the first sheet
 * with data. A row's `line` is its row number in its sheet.
 */
export async function* readXlsx(file: RandomAccessFile, context: ReaderContext): AsyncGenerator<Row[]> {
  const { expectedFields = [] } = context;
  const xlsx = await XlsxPackage.open(file);
  const workbook = await readWorkbook(xlsx, context.maxBytes);
  const tables: { sheet: Sheet; header: TableHeader }[] = [];
  for (const sheet of workbook.sheets) {
    const header = await readHeader(readSheetRows(xlsx, workbook, sheet), expectedFields);
    if (header) tables.push({ sheet, header });
  }
  const visible = tables.filter(({ sheet }) => !sheet.isHidden);
  const recognized = visible.filter(({ header }) => header.isRecognized);
  const selected = recognized.length > 0 ? recognized : visible.slice(0, 1);
  const skippedNumbers = tables.filter((table) => !selected.includes(table)).map(({ sheet }) => sheet.number);
  if (skippedNumbers.length > 0) {
    context.addWarning(`Skipped sheets that are hidden or have no text column: number ${skippedNumbers.join(', ')}.`);
  }

  let uncomputedFormulaCount = 0;
  for (const [index, { sheet, header }] of selected.entries()) {
    assertNotData(header, expectedFields);
    const serializeRow = createRowSerializer(header, expectedFields);
    const onProgress = (fraction: number): void => context.reportProgress((index + fraction) / selected.length);
    for await (const sheetRows of readSheetRows(xlsx, workbook, sheet, onProgress)) {
      let rows: Row[] = [];
      let batchBytes = 0;
      for (const sheetRow of sheetRows) {
        uncomputedFormulaCount += sheetRow.uncomputedFormulaCount;
        if (sheetRow.line <= header.line || sheetRow.cells.size === 0) continue;
        const row = serializeRow(sheetRow);
        rows.push(row);
        // A few bytes of XML can refer to a long shared string.
        batchBytes += row.json.length;
        if (batchBytes < BATCH_BYTES) continue;
        yield rows;
        [rows, batchBytes] = [[], 0];
      }
      if (rows.length > 0) yield rows;
    }
  }
  if (uncomputedFormulaCount > 0) {
    context.addWarning(
      `Formulas without a stored result were read as empty: ${uncomputedFormulaCount}. Open and save the workbook to compute them.`,
    );
  }
}

async function readHeader(
  batches: AsyncIterable<SheetRow[]>,
  expectedFields: string[],
): Promise<TableHeader | undefined> {
  const sample: SheetRow[] = [];
  for await (const rows of batches) {
    sample.push(...rows.filter(({ cells }) => cells.size > 0).slice(0, SAMPLE_ROW_COUNT - sample.length));
    if (sample.length === SAMPLE_ROW_COUNT) break;
  }
  // A table need not start in column A.
  const firstColumn = Math.min(...sample.map(({ cells }) => Math.min(...cells.keys())));
  const records = sample.map(({ line, cells }, index) => ({
    line,
    cells: Array.from({ length: Math.max(...cells.keys()) + 1 - firstColumn }, (_, column) =>
      Buffer.from(cells.get(firstColumn + column)?.slice(0, 1000) ?? '').toString('latin1'),
    ),
    followsBlankLine: index > 0 && line > sample[index - 1].line + 1,
  }));
  const header = findHeaderRow(records, expectedFields);
  return header && { ...header, names: [...Array<string>(firstColumn).fill(''), ...header.names] };
}

function createRowSerializer({ names }: TableHeader, expectedFields: string[]): (row: SheetRow) => Row {
  const allNames = Array.from({ length: MAX_COLUMNS }, (_, column) => names[column] ?? '');
  const keys = createColumnKeys(allNames, expectedFields);
  const namedColumns = [...names.keys()].filter((column) => names[column] !== '');
  return ({ line, cells }) => {
    const columns = [...new Set([...namedColumns, ...cells.keys()])].sort((a, b) => a - b);
    if (cells.values().reduce((sum, cell) => sum + cell.length, 0) > MAX_RECORD_BYTES)
      throw createRecordTooLargeError(line);
    const members = columns.map(
      (column) => `${JSON.stringify(keys[column])}:${JSON.stringify(cells.get(column) ?? '')}`,
    );
    return { json: Buffer.from(`{${members.join()}}`), line };
  };
}

async function* readSheetRows(
  xlsx: XlsxPackage,
  workbook: Workbook,
  sheet: Sheet,
  onProgress?: (fraction: number) => void,
): AsyncGenerator<SheetRow[]> {
  const completedRows: SheetRow[] = [];
  const collector = new CellTextCollector();
  let row: SheetRow = { line: 0, cells: new Map(), uncomputedFormulaCount: 0 };
  let column = -1;
  let cellAttributes: Record<string, string> = {};
  let hasFormula = false;
  const createError = (problem: string): Error =>
    createXlsxError(`${problem} in row ${row.line} of sheet ${sheet.number}`);

  const formatCell = (value: string): string => {
    const { t: type = 'n', s: styleIndex = '0' } = cellAttributes;
    if (value === '') return '';
    if (type === 'n') return workbook.formatNumber(value, Number(styleIndex));
    if (type === 'b') return value === '1' || value === 'true' ? 'TRUE' : 'FALSE';
    const text = type === 's' ? workbook.sharedStrings[Number(value)] : value;
    if (text === undefined) throw createError('refers to a missing shared string');
    return text;
  };

  const chunks = xlsx.streamPart(sheet.path, {
    onOpenTag(name, attributes) {
      collector.onOpenTag(name);
      // The `r` attributes are optional.
      if (name === 'row') {
        row = { line: Number(attributes.r) || row.line + 1, cells: new Map(), uncomputedFormulaCount: 0 };
        column = -1;
      } else if (name === 'c') {
        column = attributes.r ? parseColumnIndex(attributes.r) : column + 1;
        if (column < 0 || column >= MAX_COLUMNS) throw createError('has an invalid cell reference');
        cellAttributes = attributes;
        hasFormula = false;
      } else if (name === 'f') {
        hasFormula = true;
      }
    },
    onText: (text) => collector.onText(text),
    onCloseTag(name) {
      collector.onCloseTag(name);
      if (name === 'row') completedRows.push(row);
      if (name !== 'c') return;
      const text = formatCell(collector.takeText());
      if (!isBlankCell(text)) row.cells.set(column, text);
      else if (hasFormula && cellAttributes.t !== 'str') row.uncomputedFormulaCount++;
    },
  });
  let byteCount = 0;
  for await (const chunkBytes of chunks) {
    byteCount += chunkBytes;
    onProgress?.(byteCount / (xlsx.getPartSize(sheet.path) ?? byteCount));
    if (completedRows.length > 0) yield completedRows.splice(0);
  }
}

/** `A7` is column 0 and `AB7` is column 27. */
function parseColumnIndex(reference: string): number {
  const letters = /^[A-Z]{0,4}/.exec(reference)?.[0] ?? '';
  return [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}
