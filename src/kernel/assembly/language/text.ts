// The UTF-16 text that reader.ts reads, and the functions that find the end of its markup. Offsets count code units.
import { IDENTIFIER_SYMBOL, IDENTIFIER_TAIL } from '../../language-layout';
import { getCharacterClass, getEntry } from './tables';

export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const SPACE = 0x20;
export const OPEN_ANGLE = 0x3c;
export const OPEN_BRACKET = 0x5b;
export const CLOSE_BRACKET = 0x5d;
export const BACKTICK = 0x60;
export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
const EXCLAMATION_MARK = 0x21;
const OPEN_PAREN = 0x28;
const CLOSE_PAREN = 0x29;
const FULL_STOP = 0x2e;
const SLASH = 0x2f;
const COLON = 0x3a;
const CLOSE_ANGLE = 0x3e;
const QUESTION_MARK = 0x3f;
const UNDERSCORE = 0x5f;

let text: usize = 0;
export let textLength = 0;
let fences: usize = 0;
let fenceCount = 0;

/** The text has `TEXT_PADDING` spaces on each side. `fencesAddress` has int32 pairs: the ranges of fenced code, in order. */
export function openProse(textAddress: usize, length: i32, fencesAddress: usize, count: i32): void {
  text = textAddress;
  textLength = length;
  fences = fencesAddress;
  fenceCount = count;
}

export function getCodeUnit(offset: i32): i32 {
  return load<u16>(text + 2 * offset);
}

export function getClassAt(offset: i32): u32 {
  return getCharacterClass(getCodeUnit(offset));
}

function isLowerCaseAscii(codeUnit: i32): bool {
  return <u32>(codeUnit - 0x61) < 26;
}

/** Whether the lower-case ASCII string `expected` is at `offset`, in any letter case. */
export function matchesAt(offset: i32, expected: string): bool {
  for (let index = 0; index < expected.length; index++) {
    const codeUnit = expected.charCodeAt(index);
    if ((getCodeUnit(offset + index) | (isLowerCaseAscii(codeUnit) ? 0x20 : 0)) !== codeUnit) return false;
  }
  return true;
}

/** The end of the fenced code that contains `offset`, or -1. */
export function findFenceEnd(offset: i32): i32 {
  let low = 0;
  for (let high = fenceCount; low < high;) {
    const middle = (low + high) >> 1;
    if (load<i32>(fences + 8 * middle, 4) <= offset) low = middle + 1;
    else high = middle;
  }
  return low < fenceCount && load<i32>(fences + 8 * low) <= offset ? load<i32>(fences + 8 * low, 4) : -1;
}

/** The offset of the next `first` or `second` in the line, or the end of the line. */
function findInLine(start: i32, first: i32, second: i32): i32 {
  let offset = start;
  for (; offset < textLength; offset++) {
    const codeUnit = getCodeUnit(offset);
    if (codeUnit === first || codeUnit === second || codeUnit === LINE_FEED) break;
  }
  return offset;
}

function skipRepeated(start: i32, codeUnit: i32): i32 {
  let offset = start;
  while (getCodeUnit(offset) === codeUnit) offset++;
  return offset;
}

/** Skips a run of `opener`, the content and a run of `closer`, within one line: inline code or a template tag. */
export function skipDelimited(start: i32, opener: i32, closer: i32): i32 {
  return skipRepeated(findInLine(skipRepeated(start, opener), closer, closer), closer);
}

/** Skips `(url)` or `[label]`. Returns `start` if neither is there. */
export function skipLinkTarget(start: i32): i32 {
  const opener = getCodeUnit(start);
  if (opener !== OPEN_PAREN && opener !== OPEN_BRACKET) return start;
  const closer = opener === OPEN_PAREN ? CLOSE_PAREN : CLOSE_BRACKET;
  const end = findInLine(start + 1, closer, closer);
  return end + <i32>(getCodeUnit(end) === closer);
}

/** The offset after the next `terminator`, which starts with a symbol, or the end of the text. */
function skipPast(start: i32, terminator: string): i32 {
  const first = terminator.charCodeAt(0);
  for (let offset = start; offset < textLength; offset++) {
    if (getCodeUnit(offset) === first && matchesAt(offset, terminator)) return offset + terminator.length;
  }
  return textLength;
}

function isTagName(offset: i32, name: string): bool {
  const next = getCodeUnit(offset + name.length);
  return (next === SPACE || next === CLOSE_ANGLE) && matchesAt(offset, name);
}

/** Skips the comment, the element without prose, the tag or the lone `<` at `start`. */
export function skipHtml(start: i32): i32 {
  const name = start + 1;
  if (matchesAt(name, '!--')) return skipPast(name + 3, '-->');
  if (isTagName(name, 'script')) return skipPast(name, '</script>');
  if (isTagName(name, 'style')) return skipPast(name, '</style>');
  if (isTagName(name, 'pre')) return skipPast(name, '</pre>');
  if (isTagName(name, 'nav')) return skipPast(name, '</nav>');
  const first = getCodeUnit(name);
  const isTag =
    isLowerCaseAscii(first | 0x20) || first === SLASH || first === EXCLAMATION_MARK || first === QUESTION_MARK;
  if (!isTag) return name;
  const end = findInLine(name, OPEN_ANGLE, CLOSE_ANGLE);
  return end + <i32>(getCodeUnit(end) === CLOSE_ANGLE);
}

export function startsUrl(wordEnd: i32): bool {
  return getCodeUnit(wordEnd) === COLON && getCodeUnit(wordEnd + 1) === SLASH;
}

/** Whether a Latin word is part of a URL or of an identifier such as `a.b`, `a_b`, `a/b`, `a1` or `a()`. */
export function isIdentifier(start: i32, end: i32): bool {
  const after = getCodeUnit(end);
  if ((getEntry(getCodeUnit(start - 1)) | getEntry(after)) & IDENTIFIER_SYMBOL || after === OPEN_PAREN) return true;
  if (after === FULL_STOP || after === UNDERSCORE) return isLowerCaseAscii(getCodeUnit(end + 1));
  return startsUrl(end);
}

export function skipIdentifierTail(start: i32): i32 {
  let offset = start;
  while (getEntry(getCodeUnit(offset)) & IDENTIFIER_TAIL) offset++;
  return offset;
}
