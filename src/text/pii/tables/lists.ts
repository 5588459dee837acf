// Tables of one column: a label, then one value per line.
import { findLineEnd, findLineStart } from '../../markdown.ts';
import type { CandidateLine } from '../candidate-lines.ts';
import { matchAt, testAt } from '../regexp.ts';
import { CUED_PHONE, NEXT_LINE_SECRET, SSN } from '../scan-flags.ts';
import { getColumnHint, type HintedCell, trimCell } from './columns.ts';

const LABEL = /^[ \t#*"']*([^\s:*"'#]{1,32}(?: [^\s:*"']{1,24}){0,3})[:*"' \r]*$/;
const BULLET = String.raw`[ \t]{0,16}(?:[-*+]|\d{1,3}\.) `;
const NUMBER_ITEM = new RegExp(
  String.raw`\n{1,2}(?:${BULLET}|[ \t]{0,16})(["']?[\d(][\d ()./-]{5,24}["']?)\r?(?![^\n])`,
  'y',
);
const SECRET_ITEM = new RegExp(String.raw`\n{1,2}${BULLET}(\S{1,256})\r?(?![^\n])`, 'y');
/** Without bullets, the next line may be the next label of a form, so the label must be one word that begins its paragraph. */
const BARE_SECRET_ITEM = /\n(?!`)([^\s:=]{1,256})\r?(?![^\n])/y;
const COLUMN_HEADER = /(?<=^|\n\r?\n|```[a-z]{0,12}\r?\n)\S+\r?\n/y;

/** Adds to `cells` the items of the lists that begin in or after one of `lines`. */
export function findListCells(text: string, lines: readonly CandidateLine[], cells: HintedCell[]): void {
  let listEnd = -1;
  for (const { start, flags } of lines) {
    if (start < listEnd) continue;
    // The trigger of a secret is in the label, and that of a number in the first item.
    if (flags & NEXT_LINE_SECRET) {
      listEnd = readList(text, start, SECRET_ITEM, cells);
      if (listEnd < 0 && testAt(COLUMN_HEADER, text, start)) listEnd = readList(text, start, BARE_SECRET_ITEM, cells);
    } else if (flags & (CUED_PHONE | SSN) && start > 1) {
      listEnd = readList(text, findLineStart(text, start - 2), NUMBER_ITEM, cells);
    }
  }
}

/** Returns the end of the list under the label at `labelStart`, or -1 if there is none. */
function readList(text: string, labelStart: number, itemPattern: RegExp, cells: HintedCell[]): number {
  const labelEnd = findLineEnd(text, labelStart);
  let match = matchAt(itemPattern, text, labelEnd);
  const name = match && LABEL.exec(text.slice(labelStart, labelEnd))?.[1];
  const hint = name ? getColumnHint(name) : undefined;
  let listEnd = -1;
  for (; hint && match; match = matchAt(itemPattern, text, listEnd)) {
    listEnd = itemPattern.lastIndex;
    const valueStart = match.index + match[0].lastIndexOf(match[1]);
    cells.push({ ...trimCell(text, valueStart, listEnd), hint, isLiteral: false });
  }
  return listEnd;
}
