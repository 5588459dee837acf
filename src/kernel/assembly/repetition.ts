// Counts whitespace-separated words and their repeated 4-grams. In a script without spaces each character is a word.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers
import { SPACE, UNSPACED } from '../character-table';
import { matchFlag, writeBitOffsets } from './bit-masks';

const GRAM_WORDS: usize = 4;
/** A word's record is its start and end offsets, which its hash later replaces. */
const WORD_BYTES: usize = 8;
const MULTIPLIER: u64 = 0x9e3779b97f4a7c15;
/** The low bits of a slot of the 4-gram table. */
const OCCURS_ONCE: u64 = 1;
const OCCURS_AGAIN: u64 = 2;

/** The bits of the 64 bytes at `address` whose signed value, after XOR with `flip`, exceeds `limit`. */
function matchAbove(address: usize, flip: i8, limit: i8): u64 {
  let mask: u64 = 0;
  for (let offset: usize = 0; offset < 64; offset += 16) {
    const bytes = v128.xor(v128.load(address + offset), i8x16.splat(flip));
    mask |= (<u64>i8x16.bitmask(i8x16.gt_s(bytes, i8x16.splat(limit)))) << offset;
  }
  return mask;
}

/** Writes the record of each word to `words`, and returns their number. Control characters separate words too. */
export function splitOnWhitespace(text: usize, length: usize, kinds: usize, words: usize): usize {
  let nextStart = words;
  let nextEnd = words + 4;
  let followsWord: u64 = 0;
  let followsUnspaced: u64 = 0;
  for (let offset: usize = 0; offset <= length; offset += 64) {
    const inText: u64 = length - offset < 64 ? ((<u64>1) << (length - offset)) - 1 : -1;
    const isPrintable = inline.always(matchAbove(text + offset, <i8>0x80, <i8>0xa0));
    const inWord = isPrintable & ~inline.always(matchFlag(kinds + offset, SPACE)) & inText;
    const unspaced = inline.always(matchFlag(kinds + offset, UNSPACED));
    let breaks = unspaced | (unspaced << 1) | followsUnspaced;
    // A continuation byte starts no character.
    if (breaks !== 0) breaks &= inline.always(matchAbove(text + offset, 0, <i8>0xbf));
    const afterWord = (inWord << 1) | followsWord;
    nextStart = inline.always(writeBitOffsets(inWord & (~afterWord | breaks), offset, nextStart, WORD_BYTES));
    nextEnd = inline.always(writeBitOffsets(afterWord & (~inWord | breaks), offset, nextEnd, WORD_BYTES));
    followsWord = inWord >> 63;
    followsUnspaced = unspaced >> 63;
  }
  return (nextStart - words) / WORD_BYTES;
}

function mixHash(value: u64): u64 {
  const product = value * MULTIPLIER;
  return product ^ (product >> 32);
}

function hashWord(start: usize, end: usize): u64 {
  let hash: u64 = 0;
  for (; end - start > 8; start += 8) hash = inline.always(mixHash(inline.always(mixHash(hash ^ load<u64>(start)))));
  return inline.always(mixHash(hash ^ (load<u64>(start) << (64 - 8 * <u64>(end - start)))));
}

/**
 * Returns the fraction of distinct 4-grams that occur more than once, among more than four records of
 * `splitOnWhitespace`. Overwrites them, and up to 32 bytes per word after them.
 */
export function measureRepeatedGrams(text: usize, words: usize, wordCount: usize): f64 {
  const table = words + wordCount * WORD_BYTES;
  for (let word = words; word < table; word += WORD_BYTES)
    store<u64>(word, inline.always(hashWord(text + load<usize>(word), text + load<usize>(word, 4))));
  const slotBits = 33 - clz(<u32>wordCount);
  const tableBytes = (<usize>8) << slotBits;
  memory.fill(table, 0, tableBytes);
  let distinctCount = 0;
  let repeatedCount = 0;
  for (let word = words; word + GRAM_WORDS * WORD_BYTES <= table; word += WORD_BYTES) {
    let gram = inline.always(mixHash(load<u64>(word)));
    gram = inline.always(mixHash(gram + load<u64>(word, 8)));
    gram = inline.always(mixHash(gram + load<u64>(word, 16)));
    gram = inline.always(mixHash(gram + load<u64>(word, 24))) | OCCURS_ONCE | OCCURS_AGAIN;
    let slot = <usize>(gram >> (64 - slotBits)) * 8;
    let entry = load<u64>(table + slot);
    while (entry !== 0 && (entry | OCCURS_AGAIN) !== gram) {
      slot = (slot + 8) & (tableBytes - 1);
      entry = load<u64>(table + slot);
    }
    distinctCount += <i32>(entry === 0);
    repeatedCount += <i32>(entry === (gram ^ OCCURS_AGAIN));
    store<u64>(table + slot, entry === 0 ? gram ^ OCCURS_AGAIN : gram);
  }
  return <f64>repeatedCount / <f64>distinctCount;
}
