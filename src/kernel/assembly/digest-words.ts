// Finds the words that a digest treats specially: years, number words and negations.
import { SIGNIFICANT_WORD_SLOTS } from '../digest-layout';
import { HAS_DIGIT } from '../word-layout';

/** A slot holds a word's hash with its kind in these bits, or 0. */
const KIND_MASK: u32 = 3;

function getSlot(wordTable: usize, hash: u32): usize {
  return wordTable + 4 * (hash & (SIGNIFICANT_WORD_SLOTS - 1));
}

/** Inserts a word into `wordTable`, a zero-initialized hash table of `SIGNIFICANT_WORD_SLOTS` 32-bit slots. */
export function addSignificantWord(wordTable: usize, hash: u32, kind: u32): void {
  let probe = hash;
  while (load<u32>(getSlot(wordTable, probe)) !== 0) probe++;
  store<u32>(getSlot(wordTable, probe), (hash & ~KIND_MASK) | kind);
}

export function mayBeSignificant(wordTable: usize, hash: u32): bool {
  return load<u32>(inline.always(getSlot(wordTable, hash))) !== 0;
}

/** Returns the kind with which the word was added, or 0. */
export function getWordKind(wordTable: usize, hash: u32): u32 {
  let probe = hash;
  let entry: u32;
  do entry = load<u32>(inline.always(getSlot(wordTable, probe++)));
  while (entry !== 0 && (entry ^ hash) > KIND_MASK);
  return entry & KIND_MASK;
}

/** Writes the index of each word that may be a year from 1900 to 2099 to `output`, and returns their number. */
export function findYears(text: usize, words: usize, wordCount: i32, output: usize): i32 {
  let yearCount = 0;
  for (let index = 0; index < wordCount; index++) {
    const start = load<i32>(words + 8 * index);
    if (start >= 0) continue;
    const address = text + (start & ~HAS_DIGIT);
    const length = text + load<i32>(words + 8 * index, 4) - address;
    const century = load<u16>(address);
    // The Korean character for "year" continues the word.
    const hasYearLength = length === 4 || (length > 4 && load<u8>(address, 4) >= 0x80);
    if (hasYearLength && (century === 0x3931 || century === 0x3032)) store<i32>(output + 4 * yearCount++, index);
  }
  return yearCount;
}
