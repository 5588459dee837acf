// The UTF-16 text of the block scanner. Offsets count code units, and line feeds follow the text.
import { PADDING_BYTES, TEXT_ADDRESS } from '../../block-layout';

export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const SPACE = 0x20;
export const HASH = 0x23;
export const ASTERISK = 0x2a;
export const PLUS = 0x2b;
export const HYPHEN = 0x2d;
export const COLON = 0x3a;
export const LESS_THAN = 0x3c;
export const EQUALS = 0x3d;
export const GREATER_THAN = 0x3e;
export const OPEN_BRACKET = 0x5b;
export const UNDERSCORE = 0x5f;
export const BACKTICK = 0x60;
export const PIPE = 0x7c;
export const TILDE = 0x7e;

export let textLength = 0;

export function openText(length: i32): void {
  textLength = length;
  for (let offset = 0; offset < PADDING_BYTES; offset += 16)
    v128.store(2 * length + offset, i16x8.splat(<i16>LINE_FEED), TEXT_ADDRESS);
}

export function getCodeUnit(offset: i32): i32 {
  return load<u16>(2 * offset, TEXT_ADDRESS);
}

/** The offset of the first `codeUnit` from `start` to `end`, or `end`. */
export function findCodeUnit(codeUnit: i32, start: i32, end: i32): i32 {
  const expected = i16x8.splat(<i16>codeUnit);
  for (let offset = start; offset < end; offset += 16) {
    const low = i16x8.eq(v128.load(2 * offset, TEXT_ADDRESS), expected);
    const high = i16x8.eq(v128.load(2 * offset, TEXT_ADDRESS + 16), expected);
    const matches = i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
    if (matches !== 0) return min(offset + ctz(matches), end);
  }
  return end;
}

export function findLineStart(offset: i32): i32 {
  let start = offset;
  while (start > 0 && getCodeUnit(start - 1) !== LINE_FEED) start--;
  return start;
}

/** The end of the run of `codeUnit` at `start`, which must not be a line feed. */
export function skipRun(start: i32, codeUnit: i32): i32 {
  let offset = start;
  while (getCodeUnit(offset) === codeUnit) offset++;
  return offset;
}

export function isBlank(codeUnit: i32): bool {
  return codeUnit === SPACE || codeUnit === TAB;
}

/** Whether only spaces, tabs and carriage returns lie between `start` and the end of its line. */
export function isBlankToLineEnd(start: i32): bool {
  let offset = start;
  while (isBlank(getCodeUnit(offset)) || getCodeUnit(offset) === CARRIAGE_RETURN) offset++;
  return getCodeUnit(offset) === LINE_FEED;
}

/** The end of the spaces, tabs and block quote markers at `start`. */
export function skipQuotedIndentation(start: i32): i32 {
  let offset = start;
  while (isBlank(getCodeUnit(offset)) || getCodeUnit(offset) === GREATER_THAN) offset++;
  return offset;
}
