// The list of words that reader.ts collects. A word's index is below `wordCount`.
import { LETTERS, MAX_SCRIPT_COUNT, WORDS, WORDS_BY_SCRIPT } from '../../language-layout';
import { region } from './tables';

// The fields of a record of 16 bytes.
const WEIGHT = WORDS;
const START = WORDS + 8;
const SCRIPT = WORDS + 12;
const IS_TERM = WORDS + 13;

let wordCount = 0;

export function getWordCount(): i32 {
  return wordCount;
}

/** Discards the words from `index` on. */
export function truncateWords(index: i32): void {
  wordCount = index;
}

/** The length of the words in `LETTERS`, with their spaces. */
export function getLetterCount(): i32 {
  return load<i32>(region + 16 * wordCount, START);
}

/** The address of the word's first letter. For `wordCount`, it is where the next word's letters are written. */
export function getWordStart(index: i32): usize {
  return region + LETTERS + 2 * load<i32>(region + 16 * index, START);
}

export function getWordEnd(index: i32): usize {
  return getWordStart(index + 1) - 2;
}

export function getWordScript(index: i32): u32 {
  return load<u8>(region + 16 * index, SCRIPT);
}

/** 1, except in scripts without spaces, where it is the estimated word count of the run of letters. */
export function getWordWeight(index: i32): f64 {
  return load<f64>(region + 16 * index, WEIGHT);
}

/** Whether the word may be a name or an item of a list: it has a capital letter, or a comma follows it. */
export function isTerm(index: i32): bool {
  return load<bool>(region + 16 * index, IS_TERM);
}

/** Adds the `length` letters at `getWordStart(wordCount)` to the list. */
export function appendWord(length: i32, script: u32, weight: f64, isTermWord: bool): void {
  const record = region + 16 * wordCount;
  store<u16>(getWordStart(wordCount) + 2 * length, 0x20);
  store<f64>(record, weight, WEIGHT);
  store<u8>(record, script, SCRIPT);
  store<bool>(record, isTermWord, IS_TERM);
  store<i32>(record, getLetterCount() + length + 1, START + 16);
  wordCount++;
}

/** Fills `WORDS_BY_SCRIPT`. */
export function countWordsByScript(): void {
  for (let offset = 0; offset < 8 * MAX_SCRIPT_COUNT; offset += 16)
    v128.store(region + offset, i8x16.splat(0), WORDS_BY_SCRIPT);
  for (let index = 0; index < wordCount; index++) {
    const sum = region + WORDS_BY_SCRIPT + 8 * getWordScript(index);
    store<f64>(sum, load<f64>(sum) + getWordWeight(index));
  }
}
