// Writes one section of a digest; see ../digest-layout.ts.
import {
  CHECKSUM,
  ENDING,
  HEADING_HASH,
  IS_BARE_PROMPT,
  LONG_NUMBER_FLAG,
  NEGATION_FLAGS,
  NEGATION_START,
  NEGATION_WORD,
  NUMBER_WORD,
  NUMBERS_HASH,
  OPERATORS_HASH,
  SECTION_HEADER_LENGTH,
  STRONG_FLAG,
  TITLE,
  TOKEN_COUNT,
  TOKEN_HASH_MASK,
  WORD_COUNT,
  WORD_LENGTH_SHIFT,
} from '../digest-layout';
import { HAS_DIGIT } from '../word-layout';
import { computeChecksum, encodeEnding, encodeTitle, estimateWordLength, writeCodes } from './digest-codes';
import { hasDashAsSign, hasLeadingPoint, isListMarker, joinsDigitGroups, readSeparator } from './digest-numbers';
import {
  addToken,
  combineHashes,
  countPlainBytes,
  hasOperator,
  resetTokens,
  scanGap,
  skipEnd,
  suffixHash,
  symbolsHash,
  tokensEnd,
} from './digest-tokens';
import { getWordKind, mayBeSignificant } from './digest-words';

/** Stands for every number in shingles, so that texts that differ only in numbers align word for word. */
const NUMBER_WORD_HASH: u32 = 0x2545f491;
/** Stands for every negation, so that `do not` and `don't` differ in one word. */
const NEGATION_WORD_HASH: u32 = 0x6c8e9cf5;
const MAX_SHORT_NUMBER_BYTES: usize = 20;

/**
 * Copies hashes from `hashes` to `output` for as long as the words from the span `firstSpan` on add no token: they have
 * no digit, are not significant, and follow a plain gap. The first gap starts at `gapOffset`. Returns the count.
 */
function copyPlainWords(
  text: usize,
  gapOffset: u32,
  firstSpan: usize,
  maxCount: usize,
  hashes: usize,
  wordTable: usize,
  output: usize,
): usize {
  let previousEnd = gapOffset;
  let count: usize = 0;
  for (; count < maxCount; count++) {
    const hash = load<u32>(hashes + 4 * count);
    // `HAS_DIGIT` makes this exceed any count of bytes.
    const gapLength = load<u32>(firstSpan + 8 * count) - previousEnd;
    if (gapLength > inline.always(countPlainBytes(text + previousEnd))) break;
    if (inline.always(mayBeSignificant(wordTable, hash))) break;
    store<u32>(output + 4 * count, hash);
    previousEnd = load<u32>(firstSpan + 8 * count, 4);
  }
  return count;
}

function isAfterDigit(words: usize, index: usize): bool {
  return index > 0 && load<i32>(words + 8 * index - 8) < 0;
}

/** Returns the index of the first word from `firstIndex` on that starts at or after `offset`, or else `wordCount`. */
function findWord(words: usize, wordCount: usize, firstIndex: usize, offset: usize): usize {
  let index = firstIndex;
  while (index < wordCount && <usize>(load<i32>(words + 8 * index) & ~HAS_DIGIT) < offset) index++;
  return index;
}

/** Returns the index of the first word from `firstIndex` on of the date at `date`, or `wordCount` after the last date. */
function findDateWord(words: usize, wordCount: usize, firstIndex: usize, date: usize): usize {
  return load<i32>(date) < 0 ? wordCount : findWord(words, wordCount, firstIndex, load<usize>(date));
}

/**
 * `words` is the output of `findWords`, and `wordTable` that of `addSignificantWord`. `dates` holds the start and end
 * offset of each date, and then -1. The first heading is the byte range from `headingStart` to `headingEnd`. `scratch`
 * has room for `wordCount + 4` hashes. Writes the section to `output`, and returns its length in 32-bit words.
 */
export function writeDigestSection(
  text: usize,
  length: usize,
  table: usize,
  words: usize,
  wordCount: usize,
  wordTable: usize,
  dates: usize,
  headingStart: usize,
  headingEnd: usize,
  isBarePrompt: bool,
  scratch: usize,
  output: usize,
): usize {
  const textEnd = text + length;
  const hashes = words + 8 * wordCount;
  const tokens = output + 4 * SECTION_HEADER_LENGTH;
  resetTokens(tokens);
  // The hashes of the words that get a code: none for a link target, and one for a date.
  const codedHashes = scratch + 16;
  v128.store(scratch, i32x4.splat(0));
  let codeCount = 0;
  const firstHeadingWord = findWord(words, wordCount, 0, headingStart);
  const headingWordsEnd = findWord(words, wordCount, firstHeadingWord, headingEnd);
  let headingHash: u32 = 0;
  // The values of `codeCount` after the latest word of the heading, and after the latest word of a number.
  let headingCodeCount = -1;
  let numberCodeCount = -1;
  let nextDate = dates;
  let dateWord = findDateWord(words, wordCount, 0, dates);
  let allNumbersHash: u32 = 0;
  // The hash of the latest number, and the address after its token.
  let numberHash: u32 = 0;
  let numberTokenEnd: usize = 0;

  for (let index: usize = 0; index < wordCount; index++) {
    while (dateWord < index) {
      nextDate += 8;
      dateWord = findDateWord(words, wordCount, dateWord, nextDate);
    }
    const plainEnd = min(dateWord, index < headingWordsEnd ? max(index, firstHeadingWord) : wordCount);
    const gapOffset = index === 0 ? 0 : load<u32>(words + 8 * index - 4);
    const plainCount = inline.always(
      copyPlainWords(
        text,
        gapOffset,
        words + 8 * index,
        plainEnd - index,
        hashes + 4 * index,
        wordTable,
        codedHashes + 4 * codeCount,
      ),
    );
    codeCount += <i32>plainCount;
    index += plainCount;
    if (index === wordCount) break;

    let hash = load<u32>(hashes + 4 * index);
    let kind = inline.always(getWordKind(wordTable, hash));
    if (kind === NEGATION_START && index + 1 < wordCount)
      kind = getWordKind(wordTable, combineHashes(hash, load<u32>(hashes + 4 * index, 4)));
    const hasDigit = load<i32>(words + 8 * index) < 0;
    const isNumber = hasDigit || kind === NUMBER_WORD;
    const start = text + <usize>(load<i32>(words + 8 * index) & ~HAS_DIGIT);
    const end = text + load<usize>(words + 8 * index, 4);
    const gapStart = index === 0 ? text : text + load<usize>(words + 8 * index - 4);
    const firstGapByte = load<u8>(gapStart);
    const isAfterNumber = numberCodeCount === codeCount;
    const continuesNumber = isNumber && isAfterNumber && joinsDigitGroups(gapStart, start);
    // What precedes a number and is part of its value: a separator, or else a sign and a decimal point.
    let prefix = continuesNumber ? readSeparator(gapStart, start, end) : 0;
    if (start > gapStart + <usize>(firstGapByte === 0x20) && prefix !== 0x2d && prefix !== 0x2f) {
      const pointLength = <usize>(hasDigit && hasLeadingPoint(text, gapStart, start));
      const gapEnd = start - pointLength;
      let sign = scanGap(text, textEnd, gapStart, gapEnd, table, codeCount, isAfterDigit(words, index), isNumber);
      if (hasDigit && hasDashAsSign(text, gapStart, gapEnd)) sign = 0x2d;
      prefix |= (sign << 8) | ((<u32>pointLength) << 16);
      if (headingCodeCount === codeCount && suffixHash !== 0) headingHash = combineHashes(headingHash, suffixHash) | 1;
      if (start < skipEnd) {
        numberCodeCount = -1;
        index = inline.always(findWord(words, wordCount, index, skipEnd - text)) - 1;
        continue;
      }
    }

    const isInHeading = index >= firstHeadingWord && index < headingWordsEnd;
    if (isInHeading) {
      headingHash = combineHashes(headingHash, hash) | 1;
      headingCodeCount = codeCount + 1;
    }
    if (index === dateWord && !isInHeading) {
      index = findWord(words, wordCount, index + 1, load<usize>(nextDate, 4)) - 1;
      hash = NUMBER_WORD_HASH;
    } else if (isNumber) {
      if (!isListMarker(text, start, end)) {
        if (!continuesNumber || numberTokenEnd !== tokensEnd) {
          addToken(codeCount, 0);
          numberTokenEnd = tokensEnd;
          numberHash = 0;
        }
        numberHash = combineHashes(combineHashes(numberHash, prefix), hash);
        numberCodeCount = codeCount + 1;
        const flags = (hasDigit ? STRONG_FLAG : 0) | (end - start > MAX_SHORT_NUMBER_BYTES ? LONG_NUMBER_FLAG : 0);
        store<u32>(
          tokensEnd - 4,
          (load<u32>(tokensEnd - 4) & ~TOKEN_HASH_MASK) | flags | (numberHash & TOKEN_HASH_MASK),
        );
        const previousHash = load<u32>(codedHashes + 4 * codeCount - 4);
        allNumbersHash = combineHashes(combineHashes(allNumbersHash, previousHash), numberHash);
      }
      hash = NUMBER_WORD_HASH;
    } else if (kind === NEGATION_WORD) {
      addToken(codeCount, NEGATION_FLAGS);
      hash = NEGATION_WORD_HASH;
    }
    store<u32>(codedHashes + 4 * codeCount++, hash);
  }
  const lastWordEnd = wordCount === 0 ? text : text + load<usize>(hashes - 4);
  scanGap(text, textEnd, lastWordEnd, textEnd, table, codeCount, isAfterDigit(words, wordCount), false);
  if (headingCodeCount === codeCount && suffixHash !== 0) headingHash = combineHashes(headingHash, suffixHash) | 1;

  store<u32>(output, codeCount, 4 * WORD_COUNT);
  store<u32>(output, (tokensEnd - tokens) >>> 2, 4 * TOKEN_COUNT);
  store<u32>(output, headingHash, 4 * HEADING_HASH);
  store<u32>(output, allNumbersHash, 4 * NUMBERS_HASH);
  store<u32>(output, hasOperator ? symbolsHash | 1 : 0, 4 * OPERATORS_HASH);
  store<u32>(output, encodeTitle(text, length, words, wordCount, load<usize>(dates)), 4 * TITLE);
  store<u32>(output, encodeEnding(codedHashes, codeCount), 4 * ENDING);
  const wordLength = estimateWordLength(text, table, words, wordCount);
  const properties = (wordLength << WORD_LENGTH_SHIFT) | (isBarePrompt ? IS_BARE_PROMPT : 0);
  store<u32>(output, computeChecksum(codedHashes, codeCount) | properties, 4 * CHECKSUM);
  return (writeCodes(codedHashes, codeCount, tokensEnd) - output) >>> 2;
}
