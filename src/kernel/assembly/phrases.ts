// Finds phrases in a sequence of word hashes.
import { FILTER_LENGTH, HASH_MULTIPLIER, MAX_SET_COUNT, OCCUPIED, SLOT_MASK, SLOTS } from '../phrase-layout';

// For each set, the addresses of the first word of its latest match and after the last.
const MATCH_STARTS = memory.data(4 * MAX_SET_COUNT, 4);
const MATCH_ENDS = memory.data(4 * MAX_SET_COUNT, 4);

/** The second value of the prefix's slot, or 0 if no phrase starts with it. */
function findPrefix(table: usize, hash: i32): i32 {
  const slotMask = load<i32>(table, 4 * SLOT_MASK);
  let index = hash;
  let slot: usize;
  do slot = table + 4 * SLOTS + 8 * (index++ & slotMask);
  while (load<i32>(slot, 4) !== 0 && load<i32>(slot) !== hash);
  return load<i32>(slot, 4);
}

/** Counts the phrases that start at `start`. `matchedSets` has the sets that have a count; the result has all. */
function matchPhrases(start: usize, end: usize, table: usize, matchedSets: i32, counts: usize): i32 {
  let allSets = matchedSets;
  let hash = 0;
  for (let word = start; word < end; word += 4) {
    hash = hash * HASH_MULTIPLIER + load<i32>(word);
    const entry = inline.always(findPrefix(table, hash));
    if (entry === 0) break;
    for (let sets = entry & ~OCCUPIED; sets !== 0; sets &= sets - 1) {
      const offset = <usize>ctz(sets) * 4;
      const hasCount = (allSets & sets & -sets) !== 0;
      const previousEnd = hasCount ? load<usize>(offset, MATCH_ENDS) : start;
      if (start < previousEnd && start !== load<usize>(offset, MATCH_STARTS)) continue;
      const addedCount = <i32>((word + 4 - max(start, previousEnd)) >> 2);
      store<i32>(counts + offset, (hasCount ? load<i32>(counts + offset) : 0) + addedCount);
      store<usize>(offset, start, MATCH_STARTS);
      store<usize>(offset, word + 4, MATCH_ENDS);
    }
    allSets |= entry & ~OCCUPIED;
  }
  return allSets;
}

/**
 * Returns a bit for each set of `table` that has a phrase among the words, and for those sets writes the number of words
 * inside a phrase to the int32 array `counts`. Within a set, matches are leftmost-longest and do not overlap.
 */
export function countPhraseWords(hashes: usize, wordCount: i32, table: usize, counts: usize): i32 {
  const end = hashes + 4 * wordCount;
  let matchedSets = 0;
  for (let word = hashes; word < end; word += 4) {
    if ((load<u32>(table + 4 * (load<u32>(word) & (FILTER_LENGTH - 1))) >> load<u32>(word, 4)) & 1)
      matchedSets = matchPhrases(word, end, table, matchedSets, counts);
  }
  return matchedSets;
}
