import { type CsvDialect, type CsvRecord, CsvRecordParser } from './csv-records.ts';
import { CARRIAGE_RETURN, LINE_FEED } from './json-bytes.ts';
import { findHeaderRow, getRowWidth, type TableHeader } from './table-header.ts';

export interface CsvHeader extends TableHeader {
  dialect: CsvDialect;
  /** The byte offset of the header row. */
  offset: number;
  /** Whether every sampled row has the header's width. */
  isRectangular: boolean;
}

/** Tab-separated corpora often use no quoting at all, so a quote in them is only text. */
const DIALECTS: CsvDialect[] = [
  { delimiters: [','], quoted: true },
  { delimiters: [';'], quoted: true },
  { delimiters: ['\t'], quoted: true },
  { delimiters: ['\t'], quoted: false },
  { delimiters: ['|'], quoted: true },
];

/** Parses `head` with each dialect and returns the best header. Undefined when there are only blank rows. */
export async function findCsvHeader(
  head: Buffer,
  isWholeFile: boolean,
  expectedFields: string[],
): Promise<CsvHeader | undefined> {
  const [declaration = '', declared] = /^"?sep=(.)"?[,;\t|]*(?:\r\n?|\n)/i.exec(head.toString('latin1', 0, 256)) ?? [];
  const table = head.subarray(declaration.length);
  let best: { header: CsvHeader; score: number } | undefined;
  for (const dialect of declared ? [{ delimiters: [declared], quoted: true }] : DIALECTS) {
    const parser = new CsvRecordParser(dialect, declared ? 2 : 1);
    const records = [...(await parser.parseChunk(table)), ...(isWholeFile ? await parser.parseChunk() : [])];
    const found = findHeaderRow(records, expectedFields);
    if (!found && parser.error && !best) throw parser.error;
    if (!found) continue;
    const { row, names, isRecognized, sample } = found;
    const matchingRows = sample.filter(
      (row) => row.cells.length >= names.findLastIndex(Boolean) + 1 && getRowWidth(row) <= names.length,
    );
    const matchRatio = matchingRows.length / (sample.length + Number(parser.error !== undefined));
    const header: CsvHeader = {
      dialect: addSpacedDelimiter(dialect, row),
      names,
      line: row.line,
      offset: declaration.length + skipLineTerminators(table, records[records.indexOf(row) - 1]?.end ?? 0),
      isRecognized,
      isRectangular: matchRatio === 1,
    };
    const score = scoreHeader(header, matchRatio);
    if (!best || score > best.score) best = { header, score };
  }
  return best?.header;
}

/** In order of weight: a known name, more than one column, rows as long as the header, and more columns. */
function scoreHeader({ names, isRecognized, dialect }: CsvHeader, matchRatio: number): number {
  // The unquoted dialect never fails to parse, so it is eligible only if every row matches the header's width.
  if (!dialect.quoted && (names.length === 1 || matchRatio < 1)) return -1;
  return Number(isRecognized) * 4 + Number(names.length > 1) * 2 + matchRatio + Math.min(names.length, 100) / 1e5;
}

function skipLineTerminators(bytes: Buffer, offset: number): number {
  while (bytes[offset] === LINE_FEED || bytes[offset] === CARRIAGE_RETURN) offset++;
  return offset;
}

/** In `id, text` the space belongs to the separator, also before a quoted cell. */
function addSpacedDelimiter(dialect: CsvDialect, { cells }: CsvRecord): CsvDialect {
  const [delimiter] = dialect.delimiters;
  const isSpaced = cells.slice(1).some((cell) => cell.startsWith(' '));
  return isSpaced ? { ...dialect, delimiters: [`${delimiter} `, delimiter] } : dialect;
}
