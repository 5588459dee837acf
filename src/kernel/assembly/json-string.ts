// Serializes a text as `JSON.stringify` does.

const QUOTE: u8 = 0x22;
const BACKSLASH: u8 = 0x5c;
/** For each byte below 0x10: the letter of its escape. Those from 0x10 to 0x1F have `u` too. */
const ESCAPE_LETTERS = 'uuuuuuuubtnufruu';
const HEX_DIGITS = '0123456789abcdef';

/** Writes the escape of `byte` at `output`, and returns the address after it. */
function writeEscape(byte: i32, output: usize): usize {
  const letter = byte >= 0x20 ? byte : ESCAPE_LETTERS.charCodeAt(byte < 0x10 ? byte : 0);
  store<u16>(output, <i32>BACKSLASH | (letter << 8));
  if (letter !== 0x75) return output + 2;
  store<u32>(output, 0x303030 | ((byte >> 4) << 16) | (HEX_DIGITS.charCodeAt(byte & 15) << 24), 2);
  return output + 6;
}

/**
 * Writes the number of code points of the text as an int32 at `output`, then the text as a JSON string, which takes up
 * to six times `length`. Returns the address after the string.
 */
export function writeJsonString(text: usize, length: usize, output: usize): usize {
  const end = text + length;
  let next = output + 5;
  let continuationCount = 0;
  store<u8>(output, QUOTE, 4);
  for (let address = text; address < end;) {
    const bytes = v128.load(address);
    v128.store(next, bytes);
    const isQuoting = v128.or(i8x16.eq(bytes, i8x16.splat(<i8>QUOTE)), i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)));
    // The zero byte after the text ends the last run.
    const stops = i8x16.bitmask(v128.or(isQuoting, i8x16.lt_u(bytes, i8x16.splat(0x20))));
    const continuations = i8x16.bitmask(i8x16.lt_s(bytes, i8x16.splat(<i8>0xc0)));
    if (stops === 0) {
      continuationCount += popcnt(continuations);
      address += 16;
      next += 16;
      continue;
    }
    continuationCount += popcnt(continuations & (stops - 1) & ~stops);
    address += ctz(stops);
    next += ctz(stops);
    if (address < end) next = inline.always(writeEscape(load<u8>(address++), next));
  }
  store<u8>(next, QUOTE);
  store<i32>(output, <i32>length - continuationCount);
  return next + 1;
}
