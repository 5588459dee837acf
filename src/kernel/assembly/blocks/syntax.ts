// The markers that start and end Markdown blocks. A function that finds the end of one returns 0 if there is none.
import { isSpace as isUnicodeSpace } from 'util/string';
import {
  ASTERISK,
  CARRIAGE_RETURN,
  COLON,
  findCodeUnit,
  GREATER_THAN,
  getCodeUnit,
  HASH,
  HYPHEN,
  isBlank,
  isBlankToLineEnd,
  LESS_THAN,
  LINE_FEED,
  OPEN_BRACKET,
  PIPE,
  PLUS,
  SPACE,
  skipRun,
  textLength,
} from './text';

const MAX_HEADING_LEVEL = 6;
const MAX_LIST_DIGITS = 9;
const MIN_BREAK_MARKS = 3;
const CLOSE_PAREN = 0x29;
const FULL_STOP = 0x2e;
const DIGIT_ONE = 0x31;
const BACKSLASH = 0x5c;
const CLOSE_BRACKET = 0x5d;

const MARKERS = '-+*_=#>`~<[|:0123456789';
const IS_MARKER = memory.data(0x80);
for (let index = 0; index < MARKERS.length; index++) store<bool>(MARKERS.charCodeAt(index), true, IS_MARKER);

/** Whether the character can start something other than a paragraph. */
export function isMarker(codeUnit: i32): bool {
  return codeUnit < 0x80 && load<bool>(codeUnit, IS_MARKER);
}

function isSeparator(codeUnit: i32): bool {
  return isBlank(codeUnit) || codeUnit === CARRIAGE_RETURN || codeUnit === LINE_FEED;
}

/** Only a non-empty item that is a bullet or is numbered 1 can interrupt a paragraph. */
export function findListMarkerEnd(start: i32, isInterrupting: bool): i32 {
  let last = start;
  while (last < start + MAX_LIST_DIGITS && <u32>(getCodeUnit(last) - 0x30) < 10) last++;
  const mark = getCodeUnit(last);
  const isValid =
    last === start ? mark === HYPHEN || mark === PLUS || mark === ASTERISK : mark === FULL_STOP || mark === CLOSE_PAREN;
  if (!isValid || !isSeparator(getCodeUnit(last + 1))) return 0;
  if (!isInterrupting) return last + 1;
  if (last > start && (last > start + 1 || getCodeUnit(start) !== DIGIT_ONE)) return 0;
  let contentStart = last + 1;
  while (isBlank(getCodeUnit(contentStart))) contentStart++;
  return isUnicodeSpace(getCodeUnit(contentStart)) ? 0 : last + 1;
}

export function findAtxMarkerEnd(start: i32): i32 {
  const end = skipRun(start, HASH);
  return end - start <= MAX_HEADING_LEVEL && isSeparator(getCodeUnit(end)) ? end : 0;
}

/** `start` is at an `=` or a hyphen. */
export function isSetextUnderline(start: i32): bool {
  return isBlankToLineEnd(skipRun(start, getCodeUnit(start)));
}

/** `start` is at a hyphen, an asterisk or an underscore. */
export function isThematicBreak(start: i32): bool {
  const mark = getCodeUnit(start);
  let markCount = 0;
  let offset = start;
  for (; getCodeUnit(offset) === mark || isBlank(getCodeUnit(offset)); offset++)
    markCount += <i32>(getCodeUnit(offset) === mark);
  offset += <i32>(getCodeUnit(offset) === CARRIAGE_RETURN);
  return markCount >= MIN_BREAK_MARKS && getCodeUnit(offset) === LINE_FEED;
}

/** Whether the rest of the line is the row below a table's header: pipes, hyphens, colons and whitespace. */
export function isDelimiterRow(start: i32): bool {
  let hasPipe = false;
  let hasHyphen = false;
  for (let offset = start; getCodeUnit(offset) !== LINE_FEED; offset++) {
    const codeUnit = getCodeUnit(offset);
    if (codeUnit === PIPE) hasPipe = true;
    else if (codeUnit === HYPHEN) hasHyphen = true;
    else if (codeUnit !== COLON && !isBlank(codeUnit) && !(hasHyphen && codeUnit === CARRIAGE_RETURN)) return false;
  }
  return hasPipe && hasHyphen;
}

/** Whether the `[` at `start` opens a label that a colon follows, which a link definition needs. */
export function isDefinitionLabel(start: i32): bool {
  for (let offset = start + 1; offset < textLength; offset++) {
    const codeUnit = getCodeUnit(offset);
    if (codeUnit === CLOSE_BRACKET) return getCodeUnit(offset + 1) === COLON;
    if (codeUnit === OPEN_BRACKET) break;
    offset += <i32>(codeUnit === BACKSLASH);
  }
  return false;
}

/** Whether the range has `<pre>`, or `<pre` and a space. */
export function containsPreTag(start: i32, end: i32): bool {
  for (
    let offset = findCodeUnit(LESS_THAN, start, end);
    offset < end;
    offset = findCodeUnit(LESS_THAN, offset + 1, end)
  ) {
    const isPre =
      getCodeUnit(offset + 1) === 0x70 && getCodeUnit(offset + 2) === 0x72 && getCodeUnit(offset + 3) === 0x65;
    if (isPre && (getCodeUnit(offset + 4) === SPACE || getCodeUnit(offset + 4) === GREATER_THAN)) return true;
  }
  return false;
}
