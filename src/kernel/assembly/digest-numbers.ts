// Reads the punctuation that is part of a number's value.

const POINT: u32 = 0x2e;
const COMMA: u32 = 0x2c;

function isWhitespace(start: usize, end: usize): bool {
  for (let address = start; address < end; address++) if (load<u8>(address) > 0x20) return false;
  return true;
}

/** Whether the word is the `1.` of an ordered list, whose items are renumbered when one is added. */
export function isListMarker(text: usize, start: usize, end: usize): bool {
  if (end - start > 2 || load<u8>(end) !== POINT || load<u8>(end, 1) !== 0x20) return false;
  let address = start;
  while (address > text && load<u8>(address - 1) === 0x20) address--;
  return address > text && load<u8>(address - 1) === 0x0a;
}

/** Whether the digit groups on both sides of the gap are one token, so that none is hashed alone. */
export function joinsDigitGroups(gapStart: usize, gapEnd: usize): bool {
  return gapEnd <= gapStart + 1 || isWhitespace(gapStart, gapEnd);
}

/**
 * Returns the separator before the digit group from `start` to `end`, or 0 for whitespace and thousands separators. A
 * decimal comma is a point. Before three digits a point and a comma differ, because `1.500` need not equal `1,500`.
 */
export function readSeparator(gapStart: usize, start: usize, end: usize): u32 {
  const separator = <u32>load<u8>(gapStart);
  if (start === gapStart || separator <= 0x20) return 0;
  if (end - start === 3 && (separator === COMMA || separator === 0x27 || separator === 0x5f)) return 0;
  return separator === COMMA ? POINT : separator;
}

/** Whether the number at `start` begins with its decimal point, as `.5` does, but neither `v.5` nor `...5`. */
export function hasLeadingPoint(text: usize, gapStart: usize, start: usize): bool {
  if (start === gapStart || load<u8>(start - 1) !== POINT) return false;
  return start - 1 === text || (start - 1 > gapStart && load<u8>(start - 2) !== POINT);
}

/** Whether a dash from U+2010 to U+2013 is the minus sign of the number at `start`. After a word it is a hyphen. */
export function hasDashAsSign(text: usize, gapStart: usize, start: usize): bool {
  if (start < gapStart + 3 + <usize>(gapStart > text)) return false;
  return (load<u32>(start - 3) & 0xfcffff) === 0x9080e2;
}
