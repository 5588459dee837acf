// The counts from which text/language/open-set.ts decides whether the words fit a language. Terms are no evidence.
import {
  ALPHABET,
  FOREIGN_WORD_SLOT_COUNT,
  FOREIGN_WORD_SLOTS,
  MARK,
  MAX_LANGUAGE_COUNT,
  NGRAMS,
  WORD_COUNTS,
  WORD_COUNTS_LENGTH,
} from '../../language-layout';
import { findPostings, NGRAM_BYTES, splitNgrams } from './ngrams';
import { getCharacterClass, region, writeObservations } from './tables';
import { getWordCount, getWordEnd, getWordScript, getWordStart, getWordWeight, isTerm } from './words';

/** A word that a page repeats is evidence only this many times. */
const MAX_WORD_REPEATS = 2;

/** How many of the n-grams from `NGRAMS` to `end` have a score in the language. */
function countScoredNgrams(end: usize, languageIndex: u32): i32 {
  let count = 0;
  for (let ngram = region + NGRAMS; ngram < end; ngram += NGRAM_BYTES) {
    let address = findPostings(ngram);
    if (address === 0) continue;
    do address += 2;
    while (load<u16>(address) !== 0 && (<u32>load<u16>(address) & (MAX_LANGUAGE_COUNT - 1)) !== languageIndex);
    count += <i32>(load<u16>(address) !== 0);
  }
  return count;
}

/** Counts an occurrence of the word whose n-grams are from `NGRAMS` to `end`. Returns its occurrences so far. */
function countOccurrence(end: usize): i32 {
  let hash: u32 = 0;
  for (let ngram = region + NGRAMS; ngram < end; ngram += NGRAM_BYTES) hash = (hash ^ load<u32>(ngram)) * 0x9e3779b1;
  const counter = region + WORD_COUNTS + ((hash >> 16) & (WORD_COUNTS_LENGTH - 1));
  const count = <i32>load<u8>(counter) + 1;
  store<u8>(counter, count);
  return count;
}

/** Writes to `OBSERVATIONS` how many n-grams the table has for `languageIndex`, of all but those of English terms. */
export function countKnownNgrams(script: u32, languageIndex: u32, englishIndex: u32): void {
  memory.fill(region + WORD_COUNTS, 0, WORD_COUNTS_LENGTH);
  let matched = 0;
  let total = 0;
  for (let word = 0; word < getWordCount(); word++) {
    if (getWordScript(word) !== script || isTerm(word)) continue;
    const end = splitNgrams(getWordStart(word), getWordEnd(word), region + NGRAMS);
    if (countOccurrence(end) > MAX_WORD_REPEATS) continue;
    const ngramCount = <i32>((end - region - NGRAMS) / NGRAM_BYTES);
    const knownCount = countScoredNgrams(end, languageIndex);
    if (knownCount < ngramCount && ngramCount > 1 && countScoredNgrams(end, englishIndex) === ngramCount) continue;
    matched += knownCount;
    total += ngramCount;
  }
  writeObservations(matched, total);
}

/** Never 0. */
function updateHash(hash: u32, codeUnit: u32): u32 {
  return (hash * 0x01000193 + codeUnit) | 0xc0000000;
}

function findForeignWordSlot(profile: usize, hash: u32): usize {
  let slot: usize;
  let index = hash;
  do slot = profile + FOREIGN_WORD_SLOTS + 4 * (index++ & (FOREIGN_WORD_SLOT_COUNT - 1));
  while (load<u32>(slot) !== 0 && load<u32>(slot) !== hash);
  return slot;
}

/** Adds the UTF-16 word from `start` to `end` to a profile, which holds fewer than `FOREIGN_WORD_SLOT_COUNT`. */
export function addForeignWord(profile: usize, start: usize, end: usize): void {
  let hash: u32 = 0;
  for (let address = start; address < end; address += 2) hash = updateHash(hash, load<u16>(address));
  store<u32>(findForeignWordSlot(profile, hash), hash);
}

/** Writes to `OBSERVATIONS` the number of words that are foreign to `profile` or its alphabet, and the weight of all. */
export function countForeignWords(script: u32, profile: usize): void {
  let foreignCount = 0;
  let totalWeight: f64 = 0;
  for (let word = 0; word < getWordCount(); word++) {
    if (getWordScript(word) !== script || isTerm(word)) continue;
    let hasForeignLetter = false;
    let hash: u32 = 0;
    for (let address = getWordStart(word), end = getWordEnd(word); address < end; address += 2) {
      const codeUnit = <u32>load<u16>(address);
      hash = updateHash(hash, codeUnit);
      const isInAlphabet = (<u32>load<u8>(profile + (codeUnit >> 3), ALPHABET) >> (codeUnit & 7)) & 1;
      if (!isInAlphabet && getCharacterClass(codeUnit) !== MARK) hasForeignLetter = true;
    }
    totalWeight += getWordWeight(word);
    foreignCount += <i32>(hasForeignLetter || load<u32>(findForeignWordSlot(profile, hash)) !== 0);
  }
  writeObservations(foreignCount, totalWeight);
}
