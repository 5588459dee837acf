// Writes the parts of a digest section that follow from its words alone; see ../digest-layout.ts.
import { UNSPACED } from '../character-table';
import { CHECKSUM_MASK, CODES_PER_WORD, ENDING_WORDS } from '../digest-layout';
import { HAS_DIGIT } from '../word-layout';
import { matchByte } from './bit-masks';
import { decodeMultibyte, getCharacterEntry } from './characters';
import { combineHashes } from './digest-tokens';

const MAX_TITLE_BYTES: usize = 80;
const SAMPLED_WORDS: usize = 16;
/** The typical number of characters in a word of Chinese or Japanese, and in one of Thai, Lao, Khmer or Burmese. */
const IDEOGRAPHIC_WORD_LENGTH = 2;
const ALPHABETIC_WORD_LENGTH = 5;

/** Returns the shingle codes of the four hashes at `address`. Nibble k of a hash enters the code k words later. */
function computeCodes(address: usize): v128 {
  let codes = v128.xor(v128.load(address), i32x4.shr_u(v128.load(address - 4), 4));
  codes = v128.xor(codes, i32x4.shr_u(v128.load(address - 8), 8));
  codes = v128.xor(codes, i32x4.shr_u(v128.load(address - 12), 12));
  return v128.and(v128.xor(codes, i32x4.shr_u(v128.load(address - 16), 16)), i32x4.splat(15));
}

/** Writes the codes of `count` word hashes, which four zeros precede. Returns the address after the codes. */
export function writeCodes(hashes: usize, count: i32, output: usize): usize {
  let address = output;
  for (let index = 0; index < count; index += CODES_PER_WORD, address += 4) {
    const low = inline.always(computeCodes(hashes + 4 * index));
    const codes = i16x8.narrow_i32x4_s(low, inline.always(computeCodes(hashes + 4 * index + 16)));
    const pairs = v128.or(codes, i32x4.shr_u(codes, 12));
    v128.store32_lane(address, v128.shuffle<i8>(pairs, pairs, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12), 0);
  }
  if (count & 7) store<u32>(address - 4, load<u32>(address - 4) & ((1 << (4 * count)) - 1));
  return address;
}

/** Returns the `TITLE` word of the header: 0 if the first line is long, is the only line, or has a date. */
export function encodeTitle(text: usize, length: usize, words: usize, wordCount: usize, firstDateStart: usize): u32 {
  let lineEnd = <usize>ctz(matchByte(text, 0x0a));
  if (lineEnd === 64) lineEnd += <usize>ctz(matchByte(text + 64, 0x0a));
  if (lineEnd >= min(MAX_TITLE_BYTES, length) || firstDateStart < lineEnd) return 0;
  let count: usize = 0;
  let hash: u32 = 0;
  for (; count < wordCount && load<usize>(words + 8 * count, 4) <= lineEnd; count++)
    hash = combineHashes(hash, load<u32>(words + 8 * wordCount + 4 * count));
  return (hash << 8) | <u32>count;
}

/** Returns a byte for each of the last `ENDING_WORDS` of `count` hashes, the last lowest. Four zeros precede them. */
export function encodeEnding(hashes: usize, count: i32): u32 {
  let ending: u32 = 0;
  for (let index = count - ENDING_WORDS; index < count; index++)
    ending = (ending << 8) | load<u8>(hashes + 4 * index, 3);
  return ending;
}

export function computeChecksum(hashes: usize, count: i32): u32 {
  let sums = i32x4.splat(0);
  let index = 0;
  for (; index + 4 <= count; index += 4) sums = v128.xor(sums, v128.load(hashes + 4 * index));
  const pairs = i64x2.extract_lane(sums, 0) ^ i64x2.extract_lane(sums, 1);
  let checksum = <u32>(pairs ^ (pairs >>> 32));
  for (; index < count; index++) checksum ^= load<u32>(hashes + 4 * index);
  return checksum & CHECKSUM_MASK;
}

/** Returns how many of the kernel's words make a word of the language: 1, unless a quarter of a sample is unspaced. */
export function estimateWordLength(text: usize, table: usize, words: usize, wordCount: usize): u32 {
  let sampleCount = 0;
  let unspacedCount = 0;
  let alphabeticCount = 0;
  for (let index: usize = 0; index < wordCount; index += 1 + wordCount / SAMPLED_WORDS, sampleCount++) {
    const address = text + (load<i32>(words + 8 * index) & ~HAS_DIGIT);
    if (load<u8>(address) < 0xe0 || !(getCharacterEntry(table, decodeMultibyte(address)) & UNSPACED)) continue;
    unspacedCount++;
    // These scripts lie below U+2000.
    if (load<u8>(address) < 0xe2) alphabeticCount++;
  }
  if (4 * unspacedCount <= sampleCount) return 1;
  return 2 * alphabeticCount > unspacedCount ? ALPHABETIC_WORD_LENGTH : IDEOGRAPHIC_WORD_LENGTH;
}
