// Splits words into eld's n-grams and finds them in the table.
import { MARK, POSTINGS, SLOT_BITS, SLOTS, WORD_END, WORD_START } from '../../language-layout';
import { keepLoads } from '../prefetch';
import { getCharacterClass, ngramTable } from './tables';

/** The size of an n-gram at `NGRAMS`. */
export const NGRAM_BYTES: usize = 8;

/** The UTF-8 length of the word that `splitNgrams` was last called with, with a separator after each part. */
export let splitByteCount = 0;

function isMark(codeUnit: u32): bool {
  return codeUnit >= 0x80 && getCharacterClass(codeUnit) === MARK;
}

/** The UTF-8 bytes of a code unit, the last one in the lowest bits. */
function encodeUtf8(codeUnit: u32): u32 {
  if (codeUnit < 0x80) return codeUnit;
  const lastBytes = ((codeUnit << 2) & 0x3f00) | (codeUnit & 0x3f);
  return codeUnit < 0x800 ? lastBytes | 0xc080 : ((codeUnit << 4) & 0xf0000) | lastBytes | 0xe08080;
}

/**
 * Writes the n-grams of the UTF-16 word from `start` to `end` at `output`: 4 UTF-8 bytes at every third byte, then the
 * last 4 bytes. A mark divides the word into parts. Returns the address after the last n-gram.
 */
export function splitNgrams(start: usize, end: usize, output: usize): usize {
  let ngram = output;
  let totalByteCount = 0;
  for (let address = start; address < end; address += 2) {
    let recentBytes: u64 = 0;
    let byteCount = 0;
    let ngramEnd = 4;
    for (; address < end && !isMark(load<u16>(address)); address += 2) {
      const codeUnit = <u32>load<u16>(address);
      const width = 1 + <i32>(codeUnit >= 0x80) + <i32>(codeUnit >= 0x800);
      recentBytes = (recentBytes << (8 * width)) | inline.always(encodeUtf8(codeUnit));
      byteCount += width;
      // The n-gram is kept only once a byte follows it. A branch here would be unpredictable.
      const isComplete = <i32>(byteCount > ngramEnd);
      store<u32>(ngram, <u32>(recentBytes >> (8 * (byteCount - ngramEnd))));
      store<u32>(ngram, <i32>(ngramEnd === 4) * WORD_START, 4);
      ngram += <usize>isComplete * NGRAM_BYTES;
      ngramEnd += isComplete * 3;
    }
    if (byteCount === 0) continue;
    store<u32>(ngram, <u32>recentBytes);
    store<u32>(ngram, (<i32>(byteCount <= 4) * WORD_START) | WORD_END, 4);
    ngram += NGRAM_BYTES;
    totalByteCount += byteCount + 1;
  }
  splitByteCount = totalByteCount;
  return ngram;
}

function getFirstSlotIndex(packedBytes: u32, boundaryFlags: u32): u32 {
  return ((packedBytes ^ (boundaryFlags << 30)) * 0x9e3779b1) >> (32 - SLOT_BITS);
}

/** Brings into the CPU cache the first slot of each n-gram from `start` to `end`, and the posting list that it names. */
export function prefetchNgrams(start: usize, end: usize): void {
  let bytes = 0;
  for (let ngram = start; ngram < end; ngram += NGRAM_BYTES) {
    const slot = ngramTable + 8 * inline.always(getFirstSlotIndex(load<u32>(ngram), load<u32>(ngram, 4)));
    const postings = ngramTable + 2 * (load<u32>(slot, SLOTS + 4) >> 2);
    bytes |= load<u8>(postings, POSTINGS) | load<u8>(postings, POSTINGS + 64);
  }
  keepLoads(bytes);
}

/** The address of the n-gram's slot, or of the empty slot where it belongs. */
export function findNgramSlot(packedBytes: u32, boundaryFlags: u32): usize {
  let index = getFirstSlotIndex(packedBytes, boundaryFlags);
  let slot = ngramTable + SLOTS + 8 * index;
  while (load<u32>(slot) !== 0 && (load<u32>(slot) !== packedBytes || (load<u32>(slot, 4) & 3) !== boundaryFlags)) {
    index = (index + 1) & ((1 << SLOT_BITS) - 1);
    slot = ngramTable + SLOTS + 8 * index;
  }
  return slot;
}

/** The address of the posting list of the n-gram at `ngram`, or 0 for an unknown n-gram. */
export function findPostings(ngram: usize): usize {
  const index = load<u32>(inline.always(findNgramSlot(load<u32>(ngram), load<u32>(ngram, 4))), 4) >> 2;
  return index === 0 ? 0 : ngramTable + POSTINGS + 2 * index;
}
