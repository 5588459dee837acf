// Tables in Markdown, CSV or TSV.
import { findLineEnd, findLineStart, findMatchEnd, type Range } from '../../markdown.ts';
import type { CandidateLine } from '../candidate-lines.ts';
import type { FieldHint } from '../field-names.ts';
import { ESCAPED, TABLE_ROW } from '../scan-flags.ts';
import { getColumnHint, type HintedCell, trimCell } from './columns.ts';

interface Header {
  hints: (FieldHint | undefined)[];
  isLiteral: boolean;
}

/** The name of a CSV column: up to five words, without the punctuation of prose or code. */
const COLUMN_NAME = String.raw` ?["']?[^\s\d"',;|=:(){}[\]<>.!?][^\s"',;|=:(){}[\]<>!?]{0,31}(?: [^\s"',;|=:{}[\]<>!?]{1,24}){0,4}["']? ?`;
/** A header may follow the start of a string or of an array of rows. A list of parameters ends in a comma too, but has spaces. */
const CSV_HEADER = new RegExp(
  String.raw`^(?<prefix>[^,;\t]{0,64}?(?:[:=(] ?(?:"""|'''|["'\x60])|\[(?=["']))|[ >]*)(?:${COLUMN_NAME})?(?:[,;\t]${COLUMN_NAME})+(?:(?:\],?)?\r?$|[,;\t]\r?$(?<!, .*))`,
);
/** The brackets of a row that is an array, and the quotes that end a string. */
const ROW_START = /[\s>]*\[*/y;
const ROW_END = /(?:(?<=["'\d])\]{1,2}[,;]?|(?:"""|'''|\x60);?)\r?$/;
/** Prose and code have a space after each comma, and code is indented. */
const PARAMETER_LIST = /[,;] \w|^\t/;
/** A Markdown delimiter row, or a border that a database client draws. */
const RULE_ROW = /^[\s>]*[-+=:|][+:| \t]*[-=][-+=:|\s]*$/;
/** A table with such a column lists accounts, and not, for example, the fields of a schema. */
const ACCOUNT_COLUMN = /^(?:user|login|e-?mail|account)|^(?:(?:first|last|full).?)?name$/i;
/** In the order in which they are tried. */
const CELLS_BY_DELIMITER: Record<string, RegExp> = {
  '|': /(?:\\\||[^|])*/y,
  '\t': /[^\t]*/y,
  ';': / ?"(?:[^"]|"")*" ?(?![^;\r])|[^;]*/y,
  ',': / ?"(?:[^"]|"")*" ?(?![^,\r])|[^,]*/y,
};
const DELIMITERS = Object.keys(CELLS_BY_DELIMITER);
/** A row of CSV whose quoted cells contain line feeds. */
const MULTILINE_ROW = /(?:[^"\n]{0,1024}(?<![^,;\n"])"[^"]{0,1024}"){1,64}[^"\n]*(?![^\n])/y;
/** A longer line is no row of a table. */
const MAX_ROW_LENGTH = 1 << 16;

/** Adds to `cells` the hinted cells of the tables that have one of `lines` as a row. */
export function findDelimitedCells(text: string, lines: readonly CandidateLine[], cells: HintedCell[]): void {
  const tableEnds = DELIMITERS.map(() => -1);
  for (const { start, end, flags } of lines) {
    const line = text.slice(start, end);
    // Most lines with a comma are prose, so CSV needs a trigger of its own.
    const delimiterCount = flags & (TABLE_ROW | ESCAPED) ? DELIMITERS.length : 1;
    for (let index = 0; index < delimiterCount; index++) {
      const delimiter = DELIMITERS[index];
      if (start <= tableEnds[index] || line.length > MAX_ROW_LENGTH || !line.includes(delimiter)) continue;
      tableEnds[index] = readTable(text, findTableStart(text, start, delimiter), delimiter, cells);
    }
  }
}

function isRow(line: string, delimiter: string): boolean {
  return line.length <= MAX_ROW_LENGTH && (line.includes(delimiter) || (delimiter === '|' && RULE_ROW.test(line)));
}

function findTableStart(text: string, rowStart: number, delimiter: string): number {
  let start = rowStart;
  while (start > 0) {
    const previousStart = findLineStart(text, start - 1);
    if (!isRow(text.slice(previousStart, start - 1), delimiter)) break;
    start = previousStart;
  }
  return start;
}

/** Adds the hinted cells of the consecutive rows from `tableStart` on to `cells`, and returns the end of the last row. */
function readTable(text: string, tableStart: number, delimiter: string, cells: HintedCell[]): number {
  const isMarkdown = delimiter === '|';
  let header: Header | undefined;
  let headerShape: string | undefined;
  let previousRow = '';
  let rowCount = 0;
  for (let start = tableStart, end = start; start < text.length; start = end + 1) {
    end = (header && !isMarkdown && findMatchEnd(MULTILINE_ROW, text, start)) || findLineEnd(text, start);
    const row = text.slice(start, end);
    if (!isRow(row, delimiter)) return start - 1;
    if (isMarkdown && RULE_ROW.test(row)) {
      // The header is the first row, or follows a line of prose that contains a pipe.
      if (!header && rowCount === 2) header = readHeader(previousRow, delimiter);
      continue;
    }
    const ranges = header ? splitCells(row, delimiter) : [];
    if (header && (isMarkdown || ranges.length === header.hints.length)) {
      const { hints, isLiteral } = header;
      for (const [column, range] of ranges.entries()) {
        const hint = hints[column];
        if (hint) cells.push({ start: start + range.start, end: start + range.end, hint, isLiteral });
      }
    } else if (!isMarkdown) {
      const prefix = CSV_HEADER.exec(row)?.groups?.prefix;
      if (prefix === undefined) continue;
      // Below a header of the same shape, a row of words is data.
      const names = row.slice(prefix.length);
      const shape = `${names.split(delimiter).length} ${PARAMETER_LIST.test(names)}`;
      if (shape !== headerShape) header = readHeader(names, delimiter);
      headerShape = shape;
    } else if (rowCount === 0) {
      header = readHeader(row, delimiter);
    }
    previousRow = row;
    rowCount++;
  }
  return text.length;
}

/** Returns undefined if no column has a hint. */
function readHeader(row: string, delimiter: string): Header | undefined {
  const names = splitCells(row, delimiter).map(({ start, end }) => row.slice(start, end));
  const hints = names.map(getColumnHint);
  if (!hints.some(Boolean)) return undefined;
  const isSpaced = delimiter !== '|' && PARAMETER_LIST.test(row);
  return { hints, isLiteral: !isSpaced && names.some((name) => ACCOUNT_COLUMN.test(name)) };
}

function splitCells(row: string, delimiter: string): Range[] {
  const pattern = CELLS_BY_DELIMITER[delimiter];
  const isMarkdown = delimiter === '|';
  const content = isMarkdown ? row : row.replace(ROW_END, '');
  const cells: Range[] = [];
  const firstStart = findMatchEnd(isMarkdown ? /[\s>]*\|/y : ROW_START, content, 0);
  for (let start = firstStart, end = start; start <= content.length; start = end + 1) {
    end = findMatchEnd(pattern, content, start);
    cells.push(trimCell(content, start, end));
  }
  return cells;
}
