// The header rules that CSV and XLSX share.
import { CleanerError } from '../../core/errors.ts';
import { TEXT_FIELDS } from './text-fields.ts';

export interface TableRow {
  /** UTF-8 bytes as Latin-1 characters, so that invalid bytes reach `parseRow` instead of being replaced. */
  cells: string[];
  line: number;
  followsBlankLine: boolean;
}

export interface TableHeader {
  /** Trimmed and decoded. An unnamed column is ''. */
  names: string[];
  line: number;
  /** Whether it contains an expected field or a common text field. */
  isRecognized: boolean;
}

const MAX_ROWS_ABOVE_HEADER = 20;
export const SAMPLE_ROW_COUNT = 200;

export const isBlankCell = (cell: string): boolean => /^[ \t]*$/.test(cell);

/** `sample` is the header row and the non-blank rows below it. Returns undefined when all `records` are blank. */
export function findHeaderRow<Row extends TableRow>(
  records: Row[],
  expectedFields: string[],
): (TableHeader & { row: Row; sample: Row[] }) | undefined {
  const rows = records.filter((record) => getRowWidth(record) > 0).slice(0, SAMPLE_ROW_COUNT);
  if (rows.length === 0) return undefined;
  const knownNames = new Set([...expectedFields, ...TEXT_FIELDS].map((field) => field.toLowerCase()));
  const row = selectHeaderRow(rows, knownNames, records);
  const isRecognized = countKnownNames(row, knownNames) > 0;
  return { names: getColumnNames(row), line: row.line, isRecognized, row, sample: rows.slice(rows.indexOf(row)) };
}

export const isDataRow = (names: string[]): boolean =>
  names.some((name) => /@|:\/\/|(?:\S+ ){4}|[.!?]$/.test(name.slice(-200)));

/** The caller's own FIELD_MISSING error lists the column names, which for a table without a header are record content. */
export function assertNotData({ names, line, isRecognized }: TableHeader, expectedFields: string[]): void {
  if (isRecognized || expectedFields.length === 0 || !isDataRow(names)) return;
  throw new CleanerError(
    'FIELD_MISSING',
    `line ${line} looks like data rather than a header, and names none of these columns: ${expectedFields.slice(0, 2).join(', ')}`,
  );
}

/** Returns a unique key for each column, in the letter case of `requestedFields` where a name matches. */
export function createColumnKeys(names: string[], requestedFields: string[]): string[] {
  const expectedFields = requestedFields.length > 0 ? requestedFields : TEXT_FIELDS;
  const headerNames = new Set(names);
  const expectedByLowerCase = new Map(
    expectedFields.filter((field) => !headerNames.has(field)).map((field) => [field.toLowerCase(), field]),
  );
  const usedKeys = new Set<string>();
  return names.map((name, column) => {
    const preferredKey = expectedFields.includes(name) ? name : (expectedByLowerCase.get(name.toLowerCase()) ?? name);
    let key = preferredKey;
    while (key === '' || usedKeys.has(key) || (key !== name && headerNames.has(key)))
      key = `${key || 'column'}_${column + 1}`;
    usedKeys.add(key);
    return key;
  });
}

/** Skips titles, comments and rows of column group names. */
function selectHeaderRow<Row extends TableRow>(rows: Row[], knownNames: Set<string>, records: Row[]): Row {
  const modalWidth = findMode(rows.map(getRowWidth));
  const topRows = rows.slice(0, MAX_ROWS_ABOVE_HEADER);
  const isComment = (row: Row): boolean => /^(?:#|\/\/) \S/.test(row.cells[0]);
  const isFollowedByBlankRow = (row: Row): boolean => {
    const next = records[records.indexOf(row) + 1];
    return next !== undefined && (next.followsBlankLine || getRowWidth(next) === 0);
  };
  // Below the first full-width row, a cell with a known name such as "text" is data.
  const firstFullIndex = topRows.findIndex(
    (row) =>
      getRowWidth(row) === modalWidth &&
      !row.cells.slice(1, modalWidth).some(isBlankCell) &&
      !isComment(row) &&
      !isFollowedByBlankRow(row),
  );
  const candidates = firstFullIndex === -1 ? topRows : topRows.slice(0, firstFullIndex + 1);
  const rank = (row: Row): number => countKnownNames(row, knownNames) * 2 + Number(getRowWidth(row) >= modalWidth);
  const named = candidates.filter((row) => countKnownNames(row, knownNames) > 0).toSorted((a, b) => rank(b) - rank(a));
  return named[0] ?? candidates.find((row) => !isComment(row) && (modalWidth === 1 || getRowWidth(row) > 1)) ?? rows[0];
}

function getColumnNames({ cells }: TableRow): string[] {
  return cells.map((cell) =>
    Buffer.from(cell.replace(/^ +"(.*)"$/, '$1'), 'latin1')
      .toString()
      .trim(),
  );
}

const countKnownNames = (row: TableRow, knownNames: Set<string>): number =>
  getColumnNames(row).filter((name) => knownNames.has(name.toLowerCase())).length;

/** The cell count, excluding trailing blank cells. */
export const getRowWidth = ({ cells }: TableRow): number => cells.findLastIndex((cell) => !isBlankCell(cell)) + 1;

/** The most frequent value. Ties go to the largest. */
function findMode(values: number[]): number {
  const groups = [...Map.groupBy(values, (value) => value)];
  return groups.toSorted(([a, as], [b, bs]) => bs.length - as.length || b - a)[0][0];
}
