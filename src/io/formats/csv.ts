import type { Row } from '../../core/source.ts';
import type { PeekableStream } from '../byte-stream.ts';
import { createInvalidUtf8Error, createParseError } from '../row.ts';
import { type CsvHeader, findCsvHeader } from './csv-header.ts';
import { type CsvRecord, CsvRecordParser } from './csv-records.ts';
import { createUnsupportedFormatError, type FormatHint } from './detect-format.ts';
import { assertNotData, createColumnKeys, isBlankCell, isDataRow } from './table-header.ts';

const HEAD_BYTES = [32 * 1024, 1024 * 1024];

/** One row per CSV record: an object of strings under the header's names. */
export async function* readCsv(
  input: PeekableStream,
  formatHint: FormatHint,
  expectedFields: string[],
): AsyncGenerator<Row[]> {
  const header = await readHeader(input, expectedFields);
  if (!header) return input.throwIfFailed();
  checkHeader(header, formatHint, expectedFields);
  const serializeRow = createRowSerializer(header, expectedFields);
  input.skip(header.offset);
  const parser = new CsvRecordParser(header.dialect, header.line);
  for (let isOpen = true; isOpen;) {
    const chunk = await input.read();
    isOpen = chunk !== undefined;
    const rows: Row[] = [];
    try {
      for (const record of await parser.parseChunk(chunk)) {
        if (record.line > header.line && !record.cells.every(isBlankCell)) rows.push(serializeRow(record));
      }
    } finally {
      if (rows.length > 0) yield rows;
    }
    if (parser.error) throw parser.error;
  }
}

async function readHeader(input: PeekableStream, expectedFields: string[]): Promise<CsvHeader | undefined> {
  for (const length of HEAD_BYTES) {
    const head = await input.peek(length);
    const header = await findCsvHeader(head, head.length < length, expectedFields);
    if (header || head.length < length) return header;
  }
  throw createParseError(1, 'starts no CSV header within the first megabyte');
}

function checkHeader(header: CsvHeader, formatHint: FormatHint, expectedFields: string[]): void {
  const { names, line, isRecognized } = header;
  if (names.some((name) => name.includes('\ufffd'))) throw createInvalidUtf8Error(line);
  if (!isRecognized && formatHint !== 'csv' && (names.length === 1 || isDataRow(names))) {
    throw createUnsupportedFormatError('plain text, or a table without a header row');
  }
  assertNotData(header, expectedFields);
}

function createRowSerializer({ names }: CsvHeader, expectedFields: string[]): (record: CsvRecord) => Row {
  const keys = createColumnKeys(names, expectedFields).map((key) =>
    Buffer.from(`${JSON.stringify(key)}:`).toString('latin1'),
  );
  return ({ cells, line }) => {
    let json = '';
    for (let column = 0; column < cells.length; column++) {
      const cell = cells[column];
      if (!names[column] && isBlankCell(cell)) continue;
      if (column >= keys.length) {
        throw createParseError(
          line,
          `has ${cells.length} cells but the header has ${keys.length}; quote cells that hold the separator`,
        );
      }
      json += `${json ? ',' : ''}${keys[column]}${JSON.stringify(cell)}`;
    }
    return { json: Buffer.from(`{${json}}`, 'latin1'), line };
  };
}
