// UTF-8 decoding and character classification. Texts are valid UTF-8, followed by a zero byte and padding.
import { BLOCK_BITS, BLOCK_MASK, LETTER, LOWER, NEWLINE, NUMBER, OTHER, SPACE, UPPER } from '../character-table';

/** The number of bytes of the character whose first byte is `lead`. */
export function getUtf8Width(lead: u32): usize {
  return 1 + <usize>(lead >= 0xc0) + <usize>(lead >= 0xe0) + <usize>(lead >= 0xf0);
}

/** The code point of the character of two to four bytes at `address`. */
export function decodeMultibyte(address: usize): i32 {
  const bytes = load<i32>(address);
  const twoBytes = ((bytes & 0x1f) << 6) | ((bytes >> 8) & 0x3f);
  if ((bytes & 0xff) < 0xe0) return twoBytes;
  const threeBytes = ((twoBytes & 0x3ff) << 6) | ((bytes >> 16) & 0x3f);
  return (bytes & 0xff) < 0xf0 ? threeBytes : (threeBytes << 6) | ((bytes >> 24) & 0x3f);
}

export function getCharacterEntry(table: usize, codePoint: i32): i32 {
  return load<i32>(table + 4 * (load<i32>(table + 4 * (codePoint >> BLOCK_BITS)) + (codePoint & BLOCK_MASK)));
}

/** All ones in the lanes of `bytes` that are from `first` to `last`. */
export function matchRange(bytes: v128, first: i8, last: i8): v128 {
  return i8x16.lt_s(i8x16.add(bytes, i8x16.splat(<i8>0x80 - first)), i8x16.splat(<i8>0x81 + last - first));
}

/** The kind of each ASCII lane. */
function classifyAscii(bytes: v128): v128 {
  const isNewline = v128.or(i8x16.eq(bytes, i8x16.splat(0x0a)), i8x16.eq(bytes, i8x16.splat(0x0d)));
  const isSpace = v128.or(inline.always(matchRange(bytes, 0x09, 0x0d)), i8x16.eq(bytes, i8x16.splat(0x20)));
  let kinds = v128.or(v128.and(isNewline, i8x16.splat(<i8>NEWLINE)), v128.and(isSpace, i8x16.splat(<i8>SPACE)));
  kinds = v128.or(kinds, v128.and(inline.always(matchRange(bytes, 0x30, 0x39)), i8x16.splat(<i8>NUMBER)));
  kinds = v128.or(kinds, v128.and(inline.always(matchRange(bytes, 0x41, 0x5a)), i8x16.splat(<i8>(LETTER | UPPER))));
  kinds = v128.or(kinds, v128.and(inline.always(matchRange(bytes, 0x61, 0x7a)), i8x16.splat(<i8>(LETTER | LOWER))));
  return v128.or(kinds, v128.and(i8x16.eq(kinds, i8x16.splat(0)), i8x16.splat(<i8>OTHER)));
}

/** Writes the kind of each byte's character to `kinds`, followed by 64 zeros. */
export function classifyBytes(text: usize, length: usize, table: usize, kinds: usize): void {
  for (let offset: usize = 0; offset < length; offset += 16)
    v128.store(kinds + offset, inline.always(classifyAscii(v128.load(text + offset))));
  for (let block: usize = 0; block < length; block += 32) {
    const leadLimit = i8x16.splat(<i8>0xc0);
    const low = i8x16.bitmask(i8x16.ge_u(v128.load(text + block), leadLimit));
    const high = i8x16.bitmask(i8x16.ge_u(v128.load(text + block, 16), leadLimit));
    for (let leads = low | (high << 16); leads !== 0; leads &= leads - 1) {
      const offset = block + ctz(leads);
      if (offset >= length) break;
      const codePoint = inline.always(decodeMultibyte(text + offset));
      const kindPair = (inline.always(getCharacterEntry(table, codePoint)) & 0xff) * 0x101;
      // Two overlapping stores cover two to four bytes.
      store<u16>(kinds + offset, kindPair);
      store<u16>(kinds + offset + <usize>(codePoint > 0x7ff) + <usize>(codePoint > 0xffff), kindPair);
    }
  }
  for (let offset = length; offset < length + 64; offset += 16) v128.store(kinds + offset, i8x16.splat(0));
}
