// The rows of an INSERT statement that names its columns.
import { matchAt, testAt } from '../regexp.ts';
import { getColumnHint, type HintedCell } from './columns.ts';

export const VALUES_KEYWORD = /(?<=\)\s{0,16})VALUES\s{0,16}\(/gi;
const COLUMN_NAMES = /(?<=\(([\w\s,"`[\].]{1,2048})\)\s{0,16})/y;
/** A string or another expression, then the separator. A call has one level of parentheses. */
const VALUE =
  /\s{0,64}(?:N?'((?:[^'\\\n]|\\.|''){0,4096})'|"([^"\n]{0,4096})"|(\d{1,20})|(?:[^(),]|\([^()]{0,256}\)){1,256}?)\s{0,64}([,)])/dy;
const NEXT_ROW = /\s{0,16},\s{0,64}\(/y;

/** Adds to `cells` the strings and integers of the columns that have a hint. */
export function findInsertedCells(text: string, cells: HintedCell[]): void {
  for (let match = matchAt(VALUES_KEYWORD, text, 0); match; match = VALUES_KEYWORD.exec(text)) {
    const names = matchAt(COLUMN_NAMES, text, match.index)?.[1].split(',') ?? [];
    const hints = names.map((name) => getColumnHint(name.replace(/[\s"`[\]]/g, '')));
    if (!hints.some(Boolean)) continue;
    let column = 0;
    let offset = VALUES_KEYWORD.lastIndex;
    for (let value = matchAt(VALUE, text, offset); value; value = matchAt(VALUE, text, offset)) {
      offset = VALUE.lastIndex;
      const hint = hints[column++];
      const range = value.indices?.slice(1, 4).find(Boolean);
      if (hint && range) cells.push({ start: range[0], end: range[1], hint, isLiteral: true });
      if (value[4] === ',') continue;
      if (!testAt(NEXT_ROW, text, offset)) break;
      [column, offset] = [0, NEXT_ROW.lastIndex];
    }
    VALUES_KEYWORD.lastIndex = offset;
  }
}
