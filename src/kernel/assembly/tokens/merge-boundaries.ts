// Finds offsets that no vocabulary token spans. The byte ranges between them merge independently. This makes Chinese and
// Japanese cacheable: a piece is a whole clause, which rarely recurs, but the ranges are words, which do.
import { SPANNING_FILTER, SPANNING_FILTER_BITS } from '../../token-layout';

/** The first byte of kana, Han, Hangul and all that follows them in Unicode. */
const FIRST_EAST_ASIAN_LEAD: u8 = 0xe3;

/** Hashes the 1 or 2 bytes before `address` and the 1 to 3 bytes from it on. */
function computeFilterBit(address: usize, bytesBefore: i32, bytesAfter: i32): u32 {
  const before = <u32>load<u16>(address - 2) >> (16 - 8 * bytesBefore);
  const after = load<u32>(address) & ((1 << (8 * bytesAfter)) - 1);
  return (((before * 0x85ebca6b) ^ after) * 0x9e3779b1) >> (32 - SPANNING_FILTER_BITS);
}

/** Returns a value whose lowest bit is the filter's. */
function readFilterBit(region: usize, address: usize, bytesBefore: i32, bytesAfter: i32): u32 {
  const bit = inline.always(computeFilterBit(address, bytesBefore, bytesAfter));
  return <u32>load<u8>(region + (bit >> 3), SPANNING_FILTER) >> (bit & 7);
}

export function addSpanningToken(region: usize, start: usize, end: usize): void {
  for (let address = start + 1; address < end; address++) {
    if (load<u8>(address) < FIRST_EAST_ASIAN_LEAD) continue;
    const bytesAfter = min(<i32>(end - address), 3);
    const bit = computeFilterBit(address, bytesAfter === 3 ? min(<i32>(address - start), 2) : 1, bytesAfter);
    const byte = region + SPANNING_FILTER + (bit >> 3);
    store<u8>(byte, <u32>load<u8>(byte) | (1 << (bit & 7)));
  }
}

/** The first merge boundary after `start`, or `end`. A false positive of the filter skips one, which affects only speed. */
export function findMergeBoundary(region: usize, start: usize, end: usize): usize {
  for (let block = start + 2; block < end; block += 16) {
    let leads = i8x16.bitmask(i8x16.ge_u(v128.load(block), i8x16.splat(<i8>FIRST_EAST_ASIAN_LEAD)));
    for (; leads !== 0; leads &= leads - 1) {
      const address = block + ctz(leads);
      if (address >= end) return end;
      // A token may start or end in the middle of a character.
      const isSpanned =
        inline.always(readFilterBit(region, address, 2, 3)) |
        inline.always(readFilterBit(region, address, 1, 3)) |
        inline.always(readFilterBit(region, address, 1, 2)) |
        inline.always(readFilterBit(region, address, 1, 1));
      if ((isSpanned & 1) === 0) return address;
    }
  }
  return end;
}
