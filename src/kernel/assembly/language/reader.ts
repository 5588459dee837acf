// Collects the first words of a text's prose, a passage at a time.
import {
  LATIN,
  MARK,
  MARKUP_OPENER,
  MAX_PROSE_LENGTH,
  NON_PROSE_SYMBOL,
  READ_EVERYTHING,
  READ_SENTENCES,
  WORDS_PER_LETTER,
} from '../../language-layout';
import { getEntry, region } from './tables';
import {
  BACKTICK,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  findFenceEnd,
  getClassAt,
  getCodeUnit,
  isIdentifier,
  LINE_FEED,
  matchesAt,
  OPEN_ANGLE,
  OPEN_BRACE,
  OPEN_BRACKET,
  skipDelimited,
  skipHtml,
  skipIdentifierTail,
  skipLinkTarget,
  startsUrl,
  TAB,
  textLength,
} from './text';
import { appendWord, getLetterCount, getWordCount, getWordStart, truncateWords } from './words';

/** A longer line is split into passages, since a whole page is sometimes one line. */
const MAX_PASSAGE_LENGTH = 200;
/** A longer run of letters is skipped, except in scripts without spaces, where it is split. */
const MAX_WORD_LENGTH = 70;
const MIN_SENTENCE_WORDS: f64 = 5;
const APOSTROPHE = 0x27;
const COMMA = 0x2c;
const CURLY_APOSTROPHE = 0x2019;

let mode = READ_SENTENCES;
let position = 0;
let weightedWordCount: f64 = 0;
let isTextSkipped = false;

// Counters of the current passage.
let passageWords: f64 = 0;
let linkedWords: f64 = 0;
let wordsBeforeLink: f64 = 0;
let capitalizedWords = 0;
let symbolCount = 0;

function discardWords(): void {
  truncateWords(0);
  weightedWordCount = 0;
}

/** Discards the words and continues from the start of the text, in one of the `READ_` modes. */
export function restartProse(readMode: i32): void {
  mode = readMode;
  position = 0;
  isTextSkipped = false;
  discardWords();
}

/** Whether a less restrictive mode would have read more text. */
export function hasSkippedText(): bool {
  return isTextSkipped;
}

/** Adds passages until there are `minLength` characters, or the text ends. Returns the sum of the words' weights. */
export function readProse(minLength: i32): f64 {
  while (position < textLength && getLetterCount() < minLength) {
    const firstWord = getWordCount();
    const isIndented = getCodeUnit(position) === TAB || matchesAt(position, '    ');
    readPassage(min(getLetterCount() + MAX_PASSAGE_LENGTH, MAX_PROSE_LENGTH));
    if (mode !== READ_SENTENCES || isSentence(isIndented)) {
      weightedWordCount += passageWords;
    } else if (getWordCount() > firstWord) {
      isTextSkipped = true;
      truncateWords(firstWord);
    }
  }
  return weightedWordCount;
}

/** Discards the words and continues outside code, `distance` characters later or at 40% of the remaining text. */
export function skipProse(distance: i32): void {
  const target = position + min(distance, <i32>floor(0.4 * <f64>(textLength - position)));
  const limit = min(target + MAX_PASSAGE_LENGTH, textLength);
  let lineEnd = target;
  while (lineEnd < limit && getCodeUnit(lineEnd) !== LINE_FEED) lineEnd++;
  position = lineEnd < limit ? lineEnd + 1 : target;
  position = max(position, findFenceEnd(position));
  discardWords();
}

function isSentence(isIndented: bool): bool {
  return (
    passageWords - linkedWords >= MIN_SENTENCE_WORDS &&
    linkedWords < 0.75 * passageWords &&
    <f64>capitalizedWords < 0.7 * passageWords &&
    <f64>symbolCount <= (isIndented ? 0.1 : 0.3) * passageWords
  );
}

/** Reads to the end of the line, or until the words have `maxLength` characters. */
function readPassage(maxLength: i32): void {
  passageWords = linkedWords = wordsBeforeLink = 0;
  capitalizedWords = symbolCount = 0;
  let offset = position;
  while (offset < textLength) {
    const codeUnit = getCodeUnit(offset);
    const entry = getEntry(codeUnit);
    if ((entry & 0xff) < <u32>MARK) {
      offset = readWord(offset, entry & 0xff);
      if (getLetterCount() >= maxLength) break;
    } else if (entry & MARKUP_OPENER && mode !== READ_EVERYTHING) {
      offset = skipMarkup(offset, codeUnit);
    } else {
      symbolCount += <i32>((entry & NON_PROSE_SYMBOL) !== 0);
      offset++;
      if (codeUnit === LINE_FEED) break;
    }
  }
  position = offset;
}

/** Appends the word at `start` unless it is an identifier. Returns the offset after it. */
function readWord(start: i32, script: u32): i32 {
  const letters = getWordStart(getWordCount()) - 2 * start;
  let caseDifference: u32 = 0;
  let offset = start;
  for (; offset < start + MAX_WORD_LENGTH; offset++) {
    let codeUnit = getCodeUnit(offset);
    const entry = getEntry(codeUnit);
    if ((entry & 0xff) === script) {
      caseDifference |= codeUnit ^ (entry >> 16);
      codeUnit = entry >> 16;
    } else if ((entry & 0xff) !== MARK) {
      if ((codeUnit !== APOSTROPHE && codeUnit !== CURLY_APOSTROPHE) || getClassAt(offset + 1) !== script) break;
      codeUnit = APOSTROPHE;
    }
    store<u16>(letters + 2 * offset, codeUnit);
  }
  const length = offset - start;
  const wordsPerLetter = load<f64>(region + 8 * script, WORDS_PER_LETTER);
  if (length === MAX_WORD_LENGTH && wordsPerLetter === 0) {
    while (getClassAt(offset) === script) offset++;
    return offset;
  }
  if (script === LATIN && (mode === READ_EVERYTHING ? startsUrl(offset) : isIdentifier(start, offset))) {
    isTextSkipped = true;
    return skipIdentifierTail(offset);
  }
  const weight = wordsPerLetter === 0 ? 1 : wordsPerLetter * <f64>length;
  appendWord(length, script, weight, caseDifference !== 0 || getCodeUnit(offset) === COMMA);
  passageWords += weight;
  capitalizedWords += <i32>(caseDifference !== 0);
  return offset;
}

function skipMarkup(offset: i32, codeUnit: i32): i32 {
  if (codeUnit === OPEN_BRACKET || codeUnit === CLOSE_BRACKET) {
    const end = codeUnit === CLOSE_BRACKET ? skipLinkTarget(offset + 1) : offset + 1;
    if (end > offset + 1) linkedWords += passageWords - wordsBeforeLink;
    wordsBeforeLink = passageWords;
    return end;
  }
  isTextSkipped = true;
  if (codeUnit === OPEN_ANGLE) return skipHtml(offset);
  if (codeUnit === OPEN_BRACE) return skipDelimited(offset, OPEN_BRACE, CLOSE_BRACE);
  if (getCodeUnit(offset + 1) === codeUnit && getCodeUnit(offset + 2) === codeUnit) {
    const end = findFenceEnd(offset);
    if (end >= 0) return end;
  }
  // Some people type a backtick for an apostrophe.
  const isInlineCode = codeUnit === BACKTICK && getClassAt(offset - 1) !== LATIN;
  return isInlineCode ? skipDelimited(offset, BACKTICK, BACKTICK) : offset + 1;
}
