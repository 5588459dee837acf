import { LONG_NUMBER_FLAG, NEGATION_FLAGS, STRONG_FLAG, SYMBOL_FLAG } from '../kernel/digest-layout.ts';
import { combineHashes } from './combine-hashes.ts';
import { addDifference, type Comparison } from './comparison.ts';
import type { DigestSection } from './digest-section.ts';
import { TokenList } from './token-list.ts';
import type { AlignedRun, Gap } from './word-diff.ts';

/** A run may overshoot its true end by chance, so the tokens of its last words are compared with the following gap. */
export const RUN_END_MARGIN = 3;
/** The kind of number tokens, for `TokenList.getValues`. */
const NUMBER = 0;
/** An insertion of at most this many words is no sentence, so a number in it fills a blank of a template. */
const MAX_INSERTED_VALUE_WORDS = 3;
/** An edit of at most this many words changes a sentence instead of adding or removing one. */
const MAX_NEGATING_EDIT_WORDS = 3;
/** A key in Base64 or with hyphens consists of several words. */
const MAX_NUMBER_GROUPS = 8;
/** A text that lacks this many operators, and has none like them, was stripped of its punctuation or markup. */
const MIN_STRIPPED_OPERATORS = 3;

/** Whether the shorter list is a subsequence of the longer. */
function isAdditionOrRemoval(a: number[], b: number[]): boolean {
  const [part, whole] = a.length < b.length ? [a, b] : [b, a];
  let matchedCount = 0;
  for (const value of whole) if (value === part[matchedCount]) matchedCount++;
  return matchedCount === part.length;
}

const isStrong = (value: number): boolean => (value & STRONG_FLAG) !== 0;
const isShortNumber = (value: number): boolean => (value & LONG_NUMBER_FLAG) === 0;

/** Compares the numbers, symbols and negations of two aligned sections, and adds their differences to `comparison`. */
export class TokenComparer {
  readonly #earlier: TokenList;
  readonly #later: TokenList;
  readonly #hasEqualWordCounts: boolean;
  readonly #wordLength: number;
  readonly #comparison: Comparison;
  readonly #isShiftedByKind = new Map<number, boolean>();
  /** The operators between unchanged words that only the earlier section has, and only the later one. */
  readonly #removedOperators: number[] = [];
  readonly #addedOperators: number[] = [];

  constructor(earlier: DigestSection, later: DigestSection, comparison: Comparison) {
    this.#earlier = new TokenList(earlier);
    this.#later = new TokenList(later);
    this.#hasEqualWordCounts = earlier.wordCount === later.wordCount;
    this.#wordLength = later.wordLength;
    this.#comparison = comparison;
  }

  /** Compares the tokens at each word of a run. With `isCertain`, an added or removed operator counts too. */
  compareRun({ earlierStart, laterStart, length }: AlignedRun, isCertain: boolean): void {
    const earlier = this.#earlier;
    const later = this.#later;
    let i = earlier.findToken(earlierStart);
    let j = later.findToken(laterStart);
    for (;;) {
      const earlierOffset = earlier.getWordIndex(i) - earlierStart;
      const laterOffset = later.getWordIndex(j) - laterStart;
      const offset = Math.min(earlierOffset, laterOffset);
      if (offset >= length) return;
      if (earlierOffset === laterOffset && earlier.getValue(i) === later.getValue(j)) {
        const count = 1 + earlier.countEqualTokens(i + 1, earlierStart + length, later, j + 1);
        i += count;
        j += count;
        continue;
      }
      const earlierWord = earlierStart + offset;
      const laterWord = laterStart + offset;
      this.compareRanges(earlierWord, earlierWord + 1, laterWord, laterWord + 1);
      if (isCertain) this.#collectOperators(earlierWord, laterWord);
      i = earlier.findToken(earlierWord + 1);
      j = later.findToken(laterWord + 1);
    }
  }

  /** A token is replaced if each range has one that the other lacks. A pure addition or removal is no replacement. */
  compareRanges(earlierStart: number, earlierEnd: number, laterStart: number, laterEnd: number): void {
    for (const kind of [NUMBER, SYMBOL_FLAG]) {
      let earlierValues = this.#earlier.getValues(earlierStart, earlierEnd, kind);
      let laterValues = this.#later.getValues(laterStart, laterEnd, kind);
      // Hyphens, slashes and emphasis come and go with the words that are inserted or removed.
      if (kind === SYMBOL_FLAG && earlierEnd - earlierStart !== laterEnd - laterStart)
        [earlierValues, laterValues] = [earlierValues.filter(isStrong), laterValues.filter(isStrong)];
      if (isAdditionOrRemoval(earlierValues, laterValues) || this.#isOnlyShifted(kind)) continue;
      const known = new Set(earlierValues);
      const newValues = laterValues.filter((value) => !known.has(value));
      addDifference(this.#comparison, kind === NUMBER ? 'number' : 'symbol', newValues.reduce(combineHashes, 0));
    }
  }

  /** If the last gap cuts the later section off inside a checksum or key, the remainder is no other number. */
  ignoreTruncatedNumber({ earlierStart, earlierLength, laterStart, laterLength, isAtEnd }: Gap): void {
    if (!isAtEnd || laterLength > 0 || earlierLength === 0) return;
    const distance = laterStart - this.#later.lastWordIndex;
    if (distance > MAX_NUMBER_GROUPS) return;
    const [earlierValue = 0] = this.#earlier.getValues(earlierStart - distance, earlierStart - distance + 1, NUMBER);
    if (!isShortNumber(earlierValue)) this.#later.removeLastToken();
  }

  /** Tests whether a gap adds a number, puts words in a number's place, or negates a sentence. */
  checkGap(gap: Gap): void {
    const { earlierLength, laterStart, laterLength, replacedWordCount, isAtEnd } = gap;
    const addedWordCount = laterLength - earlierLength;
    const isInnerInsertion = laterStart > 0 && !isAtEnd && addedWordCount > 0;
    const isTruncation = isAtEnd && addedWordCount < 0;
    if ((replacedWordCount > 0 || isInnerInsertion) && addedWordCount <= MAX_INSERTED_VALUE_WORDS) {
      const [earlierValues, laterValues] = this.#getGapValues(gap, NUMBER).map((values) =>
        values.filter(isShortNumber),
      );
      const isReplacedByWords =
        replacedWordCount > 0 &&
        !isTruncation &&
        -addedWordCount <= MAX_INSERTED_VALUE_WORDS &&
        laterValues.filter(isStrong).length < earlierValues.filter(isStrong).length;
      if (laterValues.length > earlierValues.length || isReplacedByWords)
        addDifference(this.#comparison, 'number', laterValues.reduce(combineHashes, 0));
    }
    // Truncation can remove a negation, or cut a word down to one: "past" to "pas".
    if (!isTruncation && replacedWordCount + Math.abs(addedWordCount) <= MAX_NEGATING_EDIT_WORDS * this.#wordLength) {
      const [earlierValues, laterValues] = this.#getGapValues(gap, NEGATION_FLAGS);
      if (earlierValues.length !== laterValues.length) addDifference(this.#comparison, 'negation', gap.earlierStart);
    }
  }

  /** Call this after the last `compareRun`. */
  checkOperators(): void {
    const [removed, added] = [this.#removedOperators, this.#addedOperators];
    if (removed.length + added.length === 0 || this.#isOnlyShifted(SYMBOL_FLAG)) return;
    const hasNone = (tokens: TokenList, values: number[]): boolean =>
      new Set(values).isDisjointFrom(new Set(tokens.getAllValues(SYMBOL_FLAG)));
    const isStripped =
      removed.length + added.length >= MIN_STRIPPED_OPERATORS &&
      hasNone(this.#later, removed) &&
      hasNone(this.#earlier, added);
    if (!isStripped) addDifference(this.#comparison, 'symbol', [...removed, ...added].reduce(combineHashes, 0));
  }

  #collectOperators(earlierWord: number, laterWord: number): void {
    const earlierValues = this.#earlier.getValues(earlierWord, earlierWord + 1, SYMBOL_FLAG).filter(isStrong);
    const laterValues = this.#later.getValues(laterWord, laterWord + 1, SYMBOL_FLAG).filter(isStrong);
    for (const value of new Set(earlierValues).difference(new Set(laterValues))) this.#removedOperators.push(value);
    for (const value of new Set(laterValues).difference(new Set(earlierValues))) this.#addedOperators.push(value);
  }

  /** Lines that differ only in tokens align with each other, so removing one shifts all later tokens of the list. */
  #isOnlyShifted(kind: number): boolean {
    if (this.#hasEqualWordCounts) return false;
    return this.#isShiftedByKind.getOrInsertComputed(kind, () =>
      isAdditionOrRemoval(this.#earlier.getAllValues(kind), this.#later.getAllValues(kind)),
    );
  }

  /** Returns each section's token values of one `kind` in the gap, and in the last words of the run before it. */
  #getGapValues(gap: Gap, kind: number): [earlier: number[], later: number[]] {
    const { earlierStart, earlierLength, laterStart, laterLength } = gap;
    const margin = Math.min(RUN_END_MARGIN, earlierStart, laterStart);
    return [
      this.#earlier.getValues(earlierStart - margin, earlierStart + earlierLength, kind),
      this.#later.getValues(laterStart - margin, laterStart + laterLength, kind),
    ];
  }
}
