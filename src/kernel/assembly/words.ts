// Word spans and hashes. A hash is FNV-1a over case-folded code points, then mixed; users' indexes depend on its value.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers
import { FOLDING_SHIFT, HAS_FOLDING_LIST, LETTER_OR_MARK, NUMBER, UNSPACED } from '../character-table';
import { HAS_DIGIT } from '../word-layout';
import { matchAnyFlag, matchFlag, writeBitOffsets } from './bit-masks';
import { decodeMultibyte, getCharacterEntry, getUtf8Width } from './characters';

const FNV_OFFSET_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
/** `FNV_PRIME * FNV_PRIME_INVERSE` is 1 modulo 2^32. */
const FNV_PRIME_INVERSE = 0x359c449b;
const EACH_BYTE: u64 = 0x0101010101010101;
/** Entry `n` undoes `n` steps of FNV-1a over zero bytes. */
const INVERSE_POWERS = memory.data(4 * 8, 4);
for (let exponent = 0, power = 1; exponent < 8; exponent++, power *= FNV_PRIME_INVERSE)
  store<i32>(INVERSE_POWERS + 4 * exponent, power);

/** MurmurHash3's finalizer in each 32-bit lane. */
export function mixLanes(values: v128): v128 {
  let mixed = i32x4.mul(v128.xor(values, i32x4.shr_u(values, 16)), i32x4.splat(0x85ebca6b));
  mixed = i32x4.mul(v128.xor(mixed, i32x4.shr_u(mixed, 13)), i32x4.splat(0xc2b2ae35));
  return v128.xor(mixed, i32x4.shr_u(mixed, 16));
}

/** Writes the start and end offset of each word to `spans`, and returns the address after the last. */
function findSpans(text: usize, length: usize, kinds: usize, spans: usize): usize {
  let nextStart = spans;
  let nextEnd = spans + 4;
  let wordCarry: u64 = 0;
  let unspacedCarry: u64 = 0;
  for (let offset: usize = 0; offset <= length; offset += 64) {
    const inWord = inline.always(matchAnyFlag(kinds + offset, LETTER_OR_MARK | NUMBER | UNSPACED));
    const unspaced = inline.always(matchFlag(kinds + offset, UNSPACED));
    const afterWord = (inWord << 1) | wordCarry;
    let breaks = ~unspaced & ((unspaced << 1) | unspacedCarry);
    // An unspaced character is multibyte, and bit 6 is set only in its first byte.
    if (unspaced !== 0) breaks |= unspaced & inline.always(matchFlag(text + offset, 0x40));
    nextStart = inline.always(writeBitOffsets(inWord & (~afterWord | breaks), offset, nextStart, 8));
    nextEnd = inline.always(writeBitOffsets(afterWord & (~inWord | breaks), offset, nextEnd, 8));
    wordCarry = inWord >> 63;
    unspacedCarry = unspaced >> 63;
  }
  return nextStart;
}

/** Continues `initialHash` over the characters from `start` to `end`, and sets `HAS_DIGIT` at `span` if one is a digit. */
function hashCharacters(initialHash: i32, start: usize, end: usize, table: usize, span: usize): i32 {
  let hash = initialHash;
  let kinds = 0;
  for (let address = start; address < end;) {
    const lead = <u32>load<u8>(address);
    const codePoint = lead < 0x80 ? <i32>lead : inline.always(decodeMultibyte(address));
    const entry = inline.always(getCharacterEntry(table, codePoint));
    address += inline.always(getUtf8Width(lead));
    kinds |= entry;
    if (entry & HAS_FOLDING_LIST) {
      for (let item = table + 4 * (entry >> FOLDING_SHIFT); load<i32>(item) !== 0; item += 4)
        hash = (hash ^ load<i32>(item)) * FNV_PRIME;
    } else hash = (hash ^ (codePoint + (entry >> FOLDING_SHIFT))) * FNV_PRIME;
  }
  if (kinds & NUMBER) store<i32>(span, load<i32>(span) | HAS_DIGIT);
  return hash;
}

function hashFourBytes(initialHash: i32, bytes: u32): i32 {
  let hash = (initialHash ^ (bytes & 0xff)) * FNV_PRIME;
  hash = (hash ^ ((bytes >> 8) & 0xff)) * FNV_PRIME;
  hash = (hash ^ ((bytes >> 16) & 0xff)) * FNV_PRIME;
  return (hash ^ (bytes >> 24)) * FNV_PRIME;
}

/** Hashes ASCII eight bytes at a time, padded with zeros, so that no branch depends on a short word's length. */
function hashWord(text: usize, span: usize, table: usize): i32 {
  const end = text + load<usize>(span, 4);
  let address = text + load<usize>(span);
  let hash: i32 = FNV_OFFSET_BASIS;
  let padding: usize;
  do {
    padding = 8 - min<usize>(end - address, 8);
    const mask = <u64>-1 >> (8 * padding);
    const bytes = load<u64>(address);
    if (bytes & mask & (0x80 * EACH_BYTE)) return hashCharacters(hash, address, end, table, span);
    // Bit 5 is set in digits and lower-case letters, and bit 6 in letters only.
    const folded = (bytes | (0x20 * EACH_BYTE)) & mask;
    store<i32>(span, load<i32>(span) | select<i32>(HAS_DIGIT, 0, (~bytes & mask & (0x40 * EACH_BYTE)) !== 0));
    hash = inline.always(hashFourBytes(inline.always(hashFourBytes(hash, <u32>folded)), <u32>(folded >> 32)));
    address += 8;
  } while (address < end);
  return hash * load<i32>(4 * padding, INVERSE_POWERS);
}

/**
 * Returns the number of words. Writes to `output` two 32-bit values per word, its start offset combined with
 * `HAS_DIGIT` and its end offset, and after all of those each word's hash. `kinds` is the output of `classifyBytes`.
 */
export function findWords(text: usize, length: usize, kinds: usize, table: usize, output: usize): i32 {
  const hashes = findSpans(text, length, kinds, output);
  let hashesEnd = hashes;
  for (let span = output; span < hashes; span += 8, hashesEnd += 4)
    store<i32>(hashesEnd, inline.always(hashWord(text, span, table)));
  for (let address = hashes; address < hashesEnd; address += 16)
    v128.store(address, inline.always(mixLanes(v128.load(address))));
  return <i32>((hashes - output) >> 3);
}
