// Scores the words of one script as eld does.
import { MAX_LANGUAGE_COUNT, NGRAMS, SCORE_SHIFT, SCORES } from '../../language-layout';
import { findPostings, NGRAM_BYTES, prefetchNgrams, splitByteCount, splitNgrams } from './ngrams';
import { region } from './tables';
import { getWordCount, getWordEnd, getWordScript, getWordStart } from './words';

/** eld counts a repeated n-gram once per window of about this size, and its scores are calibrated for that. */
const WINDOW_BYTES = 350;

/** Fills `SCORES` for the words in `script`. Returns their n-gram count, without the repeats in a window. */
export function scoreWords(script: u32): i32 {
  for (let offset = 0; offset < 4 * MAX_LANGUAGE_COUNT; offset += 16)
    v128.store(region + offset, i8x16.splat(0), SCORES);
  let ngramCount = 0;
  for (let word = 0; word < getWordCount();) {
    let end = region + NGRAMS;
    for (let byteCount = 0; word < getWordCount() && byteCount <= WINDOW_BYTES; word++) {
      if (getWordScript(word) !== script) continue;
      end = splitNgrams(getWordStart(word), getWordEnd(word), end);
      byteCount += splitByteCount;
    }
    ngramCount += scoreWindow(region + NGRAMS, end);
  }
  return ngramCount;
}

/** Adds the n-grams from `start` to `end` to `SCORES`, and overwrites them. Returns their count without repeats. */
function scoreWindow(start: usize, end: usize): i32 {
  prefetchNgrams(start, end);
  for (let ngram = start; ngram < end; ngram += NGRAM_BYTES) store<usize>(ngram, inline.always(findPostings(ngram)));
  let ngramCount = 0;
  let listsEnd = start;
  for (let ngram = start; ngram < end; ngram += NGRAM_BYTES) {
    const postings = load<usize>(ngram);
    if (postings === 0) {
      ngramCount++;
      continue;
    }
    // The scratch element is 1 for a list that is already among those from `start` to `listsEnd`.
    store<usize>(listsEnd, postings);
    listsEnd += 4 - 4 * <usize>load<u16>(postings);
    store<u16>(postings, 1);
  }
  const scores = region + SCORES;
  for (let list = start; list < listsEnd; list += 4) {
    let address = load<usize>(list);
    store<u16>(address, 0);
    for (let posting = <u32>load<u16>(address, 2); posting !== 0; posting = load<u16>(address, 2)) {
      const score = scores + 4 * (posting & (MAX_LANGUAGE_COUNT - 1));
      store<u32>(score, load<u32>(score) + (posting >> SCORE_SHIFT));
      address += 2;
    }
    ngramCount++;
  }
  return ngramCount;
}
