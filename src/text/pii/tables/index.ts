// Tables inside a text whose headers say what their cells contain.
import type { CandidateLine } from '../candidate-lines.ts';
import { rewriteText } from '../rewritten-text.ts';
import { ESCAPED, SQL_VALUES, TABLE_ROW } from '../scan-flags.ts';
import type { HintedCell } from './columns.ts';
import { findDelimitedCells } from './delimited.ts';
import { findListCells } from './lists.ts';
import { findInsertedCells } from './sql.ts';

export type { HintedCell };

/** The quotes around a string in JSON or in code end its first and last row. */
const STRING_SYNTAX = /\\(?:r\\n|[nt"])|"(?=\s{0,16}[,})]|$)/g;
const CHARACTERS_BY_ESCAPE: Record<string, string> = { '\\t': '\t', '\\"': '"' };

/** The hinted cells, ordered by their start, of the tables that have one of `lines` as a row. */
export function findHintedCells(text: string, lines: readonly CandidateLine[]): HintedCell[] {
  const cells: HintedCell[] = [];
  findDelimitedCells(text, lines, cells);
  findListCells(text, lines, cells);
  if (lines.some(({ flags }) => flags & SQL_VALUES)) findInsertedCells(text, cells);
  for (const line of lines) if (line.flags & (TABLE_ROW | ESCAPED)) findCellsInString(text, line, cells);
  return cells.sort((a, b) => a.start - b.start);
}

/** Adds the cells of a table that is written in one line, as a string with escaped line feeds. */
function findCellsInString(text: string, { start, end }: CandidateLine, cells: HintedCell[]): void {
  const line = text.slice(start, end);
  const table =
    line.includes('\\n') && rewriteText(line, STRING_SYNTAX, ([match]) => CHARACTERS_BY_ESCAPE[match] ?? '\n');
  if (!table) return;
  const rows = Array.from(table.text.matchAll(/.+/g), ({ index, 0: row }) => ({
    start: index,
    end: index + row.length,
    flags: TABLE_ROW,
  }));
  const tableCells: HintedCell[] = [];
  findDelimitedCells(table.text, rows, tableCells);
  for (const cell of tableCells.sort((a, b) => a.start - b.start)) {
    cells.push({
      ...cell,
      start: start + table.getOriginalOffset(cell.start),
      end: start + table.getOriginalOffset(cell.end),
    });
  }
}
