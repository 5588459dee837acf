// Collects the flags of matches by line, and converts the lines' byte addresses to UTF-16 offsets.
import { LINE_FIELD_COUNT } from '../../trigger-layout';

const LINE_FEED = 0x0a;
export const LINE_BYTES: usize = 4 * LINE_FIELD_COUNT;
// The fields of a line.
export const LINE_END = 4;
export const LINE_FLAGS = 8;

function matchLineFeeds(address: usize): i32 {
  return i8x16.bitmask(i8x16.eq(v128.load(address), i8x16.splat(<i8>LINE_FEED)));
}

/** Writes to `line` the addresses of the start and the end of the line at `address`, and `flags`. */
export function writeLine(line: usize, address: usize, flags: u32, text: usize, textEnd: usize): void {
  let start = address;
  while (start > text && matchLineFeeds(start - 16) === 0) start -= 16;
  if (start > text) start -= <usize>clz(matchLineFeeds(start - 16) << 16);
  let end = address;
  while (end < textEnd && matchLineFeeds(end) === 0) end += 16;
  store<usize>(line, max(start, text));
  store<usize>(line, min(end + <usize>ctz(matchLineFeeds(end)), textEnd), LINE_END);
  store<u32>(line, flags, LINE_FLAGS);
}

/** The number of UTF-16 code units of the characters from `start` to `end`. */
function countCodeUnits(start: usize, end: usize): u32 {
  let count: u32 = 0;
  const lastContinuation = i8x16.splat(<i8>0xbf);
  const lastThreeByteLead = i8x16.splat(<i8>0xef);
  for (let address = start; address < end; address += 16) {
    const bytes = v128.load(address);
    const inRange = (1 << (<i32>min<usize>(end - address, 16))) - 1;
    count += popcnt(i8x16.bitmask(i8x16.gt_s(bytes, lastContinuation)) & inRange);
    count += popcnt(i8x16.bitmask(i8x16.gt_u(bytes, lastThreeByteLead)) & inRange);
  }
  return count;
}

/** Replaces the addresses in the lines from `lines` to `linesEnd` by offsets in UTF-16 code units from `text`. */
export function convertLineOffsets(lines: usize, linesEnd: usize, text: usize, isAscii: bool): void {
  let previous = text;
  let offset: u32 = 0;
  for (let line = lines; line < linesEnd; line += LINE_BYTES) {
    for (let field = line; field <= line + LINE_END; field += LINE_END) {
      const address = load<usize>(field);
      offset += isAscii ? <u32>(address - previous) : countCodeUnits(previous, address);
      store<u32>(field, offset);
      previous = address;
    }
  }
}
