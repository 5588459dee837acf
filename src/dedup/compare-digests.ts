import { CODES_PER_WORD, CONTEXT_LENGTH } from '../kernel/digest-layout.ts';
import { SHINGLE_WORDS } from '../text/minhash.ts';
import { combineHashes } from './combine-hashes.ts';
import { RUN_END_MARGIN, TokenComparer } from './compare-tokens.ts';
import { addDifference, type Comparison } from './comparison.ts';
import { CODED_HASH_MASK, isContrastChecksum, isContrastPattern, trimPattern } from './contrasting-words.ts';
import { DigestSection } from './digest-section.ts';
import { type AlignedRun, alignSections, findCodes, type Gap, measureGap } from './word-diff.ts';

const MIN_PASSAGE_WORDS = 32;
/** A passage that replaces another is always new at this length, as the short bodies of two pages under one menu are. */
const MIN_REPLACED_WORDS = 10;
/** A shorter insertion or removal is an edit within a sentence. */
const MIN_SENTENCE_WORDS = 5;
/** The measured similarity may be this far below the threshold, since the digest omits link targets. */
const SIMILARITY_TOLERANCE = 0.03;
/** A replacement changes five codes, but the first or last may be unchanged by chance. */
const MIN_PATTERN_CODES = 3;
/** Words that are replaced by the same other words this often are a name, such as a product's. */
const MIN_TERM_REPLACEMENTS = 3;
/** Below this length one changed word keeps a record, so one added or removed operator does too. */
const MIN_LONG_TEXT_WORDS = 60;
/** In a text without a title heading, the subject is named within this many words. */
const OPENING_WORDS = 12;
/** A prompt that quotes a passage has its question or instruction within this many words of its start or end. */
const QUESTION_WORDS = 12;
/** A shorter run may align by chance, so it does not interrupt a passage. */
const MIN_CERTAIN_RUN = 6;
/** Each search for a moved passage scans the earlier section. */
const MAX_MOVED_PASSAGES = 8;

const getCodesMask = (codeCount: number): number => 16 ** Math.min(codeCount, CODES_PER_WORD) - 1;

/** Compares one section of two digests, and adds its differences to `comparison`. */
class SectionComparer {
  readonly #earlier: DigestSection;
  readonly #later: DigestSection;
  readonly #tokens: TokenComparer;
  readonly #comparison: Comparison;
  /** How often each replacement has occurred, by its pattern. All sections of a record share the map. */
  readonly #replacementCounts: Map<number, number>;
  #matchedCount = 0;
  #movedPassageCount = 0;

  constructor(
    earlier: DigestSection,
    later: DigestSection,
    comparison: Comparison,
    replacementCounts: Map<number, number>,
  ) {
    this.#replacementCounts = replacementCounts;
    this.#earlier = earlier;
    this.#later = later;
    this.#tokens = new TokenComparer(earlier, later, comparison);
    this.#comparison = comparison;
  }

  compare(threshold: number): void {
    const [earlier, later, comparison] = [this.#earlier, this.#later, this.#comparison];
    if (earlier.headingHash !== 0 && later.headingHash !== 0 && earlier.headingHash !== later.headingHash) {
      addDifference(comparison, 'heading', later.headingHash);
    }
    const isShort = Math.min(earlier.wordCount, later.wordCount) < MIN_LONG_TEXT_WORDS;
    if (isShort && earlier.operatorsHash !== later.operatorsHash)
      addDifference(comparison, 'symbol', later.operatorsHash);
    const runs = alignSections(earlier, later);
    const gaps = runs.slice(1).map((next, index) => measureGap(earlier, later, runs[index], next));
    if (hasDifferentTitle(earlier, later, runs)) addDifference(comparison, 'heading', later.titleHash);
    if (hasDifferentOpening(gaps)) addDifference(comparison, 'opening', later.readCodes(runs[0].length));
    // The last words enter too few codes for the alignment to notice each change.
    if (later.isBarePrompt && earlier.ending !== later.ending && runs[runs.length - 1].length > 0)
      addDifference(comparison, 'passage', later.ending);
    this.#compareAlignment(runs, gaps);
    if (earlier.wordCount === later.wordCount && gaps.length <= 1) this.#checkOnlyReplacement(gaps[0]);
    // Token values have 15 bits. Where nothing else differs, the 32-bit hash of all numbers excludes a collision.
    const isIdentical = runs.length === 1 && earlier.tokens.length === later.tokens.length;
    if (
      isIdentical &&
      earlier.numbersHash !== later.numbersHash &&
      earlier.tokens.every((token, i) => token === later.tokens[i])
    ) {
      addDifference(comparison, 'number', later.numbersHash);
    }
    const unionCount = earlier.wordCount + later.wordCount - this.#matchedCount;
    if (this.#matchedCount < (threshold - SIMILARITY_TOLERANCE) * unionCount) addDifference(comparison, 'wording');
  }

  #compareAlignment(runs: AlignedRun[], gaps: Gap[]): void {
    if (gaps.length > 0) this.#tokens.ignoreTruncatedNumber(gaps[gaps.length - 1]);
    const isCopyEdited = gaps.some((gap) => isCopyEdit(gap, this.#later.wordLength));
    let passageStart = 0;
    for (const [index, run] of runs.entries()) {
      this.#matchedCount += run.length;
      const [next, gap] = [runs[index + 1], gaps[index]];
      // The last run also covers the symbols after the last word.
      const length = next ? Math.max(0, run.length - RUN_END_MARGIN) : run.length + 1;
      const isCertain = index === 0 || run.length >= MIN_CERTAIN_RUN;
      this.#tokens.compareRun({ ...run, length }, isCertain);
      if (!next) break;
      const [earlierEnd, laterEnd] = [next.earlierStart + Number(gap.isAtEnd), next.laterStart + Number(gap.isAtEnd)];
      this.#tokens.compareRanges(run.earlierStart + length, earlierEnd, run.laterStart + length, laterEnd);
      this.#tokens.checkGap(gap);
      // A replaced word changes five shingles, even if some of their codes are equal by chance.
      if (gap.earlierLength === gap.laterLength && !gap.isAtEnd)
        this.#matchedCount -= Math.max(0, SHINGLE_WORDS - gap.laterLength);
      if (gap.replacedWordCount > 0) this.#checkReplacement(gap, isCopyEdited);
      if (isCertain) passageStart = gap.laterStart;
      const endsPassage = next.length >= MIN_CERTAIN_RUN || index + 2 === runs.length;
      if (endsPassage) this.#checkPassage(passageStart, next.laterStart - gap.unchangedWordCount);
      if (gap.isAtEnd) break;
    }
    this.#tokens.checkOperators();
  }

  /** Tests whether a gap replaces several words, part of a question, a recurring name, or a word by its opposite. */
  #checkReplacement(gap: Gap, isCopyEdited: boolean): void {
    const [later, comparison] = [this.#later, this.#comparison];
    const { earlierLength, laterStart, laterLength, replacedWordCount } = gap;
    const questionWordCount = later.isBarePrompt ? QUESTION_WORDS : 0;
    if (laterStart < questionWordCount) addDifference(comparison, 'opening', later.readCodes(laterStart));
    const isInEnding = laterStart + laterLength > later.wordCount - questionWordCount;
    if (isInEnding || replacedWordCount >= MIN_REPLACED_WORDS || (!isCopyEdited && isRewrite(gap, later.wordLength)))
      addDifference(comparison, 'passage', later.readCodes(laterStart));
    if (Math.min(earlierLength, laterLength) < MIN_PATTERN_CODES) return;
    const pattern = this.#computeReplacementPattern(gap);
    const count = (this.#replacementCounts.get(pattern) ?? 0) + 1;
    this.#replacementCounts.set(pattern, count);
    if (count === MIN_TERM_REPLACEMENTS || isContrastPattern(pattern)) addDifference(comparison, 'term', pattern);
  }

  /** If words are replaced in one place only, the checksums tell what the codes can miss: which word, and if only one. */
  #checkOnlyReplacement(gap: Gap | undefined): void {
    const checksum = this.#earlier.checksum ^ this.#later.checksum;
    if (checksum !== 0 && isContrastChecksum(checksum)) addDifference(this.#comparison, 'term', checksum);
    if (!gap || this.#later.wordLength > 1) return;
    const expectedPattern = trimPattern(checksum & CODED_HASH_MASK) & getCodesMask(gap.laterLength);
    if (this.#computeReplacementPattern(gap) !== expectedPattern)
      addDifference(this.#comparison, 'passage', this.#later.readCodes(gap.laterStart));
  }

  /** Returns a value that depends on the replaced words and their replacement, and not on the words around them. */
  #computeReplacementPattern({ earlierStart, earlierLength, laterStart, laterLength }: Gap): number {
    const [earlier, later] = [this.#earlier, this.#later];
    if (earlierLength === laterLength)
      return (earlier.readCodes(earlierStart) ^ later.readCodes(laterStart)) & getCodesMask(laterLength);
    // The following words are at different offsets, so they cancel only in the XOR of all codes.
    let parity = 0;
    for (let index = 0; index < earlierLength; index++) parity ^= earlier.readCodes(earlierStart + index);
    for (let index = 0; index < laterLength; index++) parity ^= later.readCodes(laterStart + index);
    return combineHashes(combineHashes(1, laterLength - earlierLength), parity & 15);
  }

  /** Tests whether the unaligned words from `start` up to `end` of the later section are a new passage. */
  #checkPassage(start: number, end: number): void {
    if (end - start < MIN_PASSAGE_WORDS) return;
    // A moved passage has other words before it, and its last words may have aligned by chance.
    const [laterStart, length] = [start + SHINGLE_WORDS - 1, end - start - SHINGLE_WORDS + 1 - RUN_END_MARGIN];
    const canSearch = this.#movedPassageCount++ < MAX_MOVED_PASSAGES;
    const earlierStart = canSearch ? findCodes(this.#earlier, this.#later, laterStart, length) : -1;
    if (earlierStart >= 0) {
      this.#matchedCount += length;
      this.#tokens.compareRun({ earlierStart, laterStart, length }, false);
    } else addDifference(this.#comparison, 'passage', this.#later.readCodes(start));
  }
}

/** Whether words are inserted or removed within a sentence. Such a text was edited, and its rewrites are rewording. */
const isCopyEdit = ({ earlierLength, laterLength, replacedWordCount }: Gap, wordLength: number): boolean =>
  replacedWordCount === 0 && Math.abs(laterLength - earlierLength) < MIN_SENTENCE_WORDS * wordLength;

/** Whether a phrase replaces a phrase. With more words on one side, a sentence was added or removed beside a word. */
function isRewrite(
  { earlierLength, laterLength, unchangedWordCount, replacedWordCount }: Gap,
  wordLength: number,
): boolean {
  const longerWordCount = Math.max(earlierLength, laterLength) - unchangedWordCount;
  return replacedWordCount >= 2 * wordLength && longerWordCount < MIN_REPLACED_WORDS * wordLength;
}

/** Whether one first line replaces the other. If a line was added or removed, the words after them are not aligned. */
function hasDifferentTitle(earlier: DigestSection, later: DigestSection, runs: AlignedRun[]): boolean {
  if (earlier.titleWordCount === 0 || later.titleWordCount === 0 || earlier.titleHash === later.titleHash) return false;
  const bodyRun = runs.find(({ laterStart, length }) => laterStart + length > later.titleWordCount + SHINGLE_WORDS);
  return !bodyRun || bodyRun.earlierStart - bodyRun.laterStart === earlier.titleWordCount - later.titleWordCount;
}

/** Whether words of the opening are replaced and something else differs too. One changed word alone may be a typo. */
function hasDifferentOpening([first, second]: Gap[]): boolean {
  return second !== undefined && first.laterStart < OPENING_WORDS && first.replacedWordCount > 0;
}

/** Decides whether the later of two similar records is a copy of the earlier one, or a variant. */
export function compareDigests(earlier: Uint32Array, later: Uint32Array, threshold: number): Comparison {
  const comparison: Comparison = { difference: undefined, variantKey: 0 };
  if (earlier[0] !== later[0] || earlier[1] !== later[1]) addDifference(comparison, 'context', later[0]);
  const replacementCounts = new Map<number, number>();
  let [earlierOffset, laterOffset] = [CONTEXT_LENGTH, CONTEXT_LENGTH];
  while (earlierOffset < earlier.length && laterOffset < later.length) {
    const [earlierSection, laterSection] = [
      new DigestSection(earlier, earlierOffset),
      new DigestSection(later, laterOffset),
    ];
    new SectionComparer(earlierSection, laterSection, comparison, replacementCounts).compare(threshold);
    // A replacement in the prompt that recurs even once in the answer is a name.
    for (const [pattern, count] of replacementCounts)
      replacementCounts.set(pattern, Math.max(count, MIN_TERM_REPLACEMENTS - 1));
    [earlierOffset, laterOffset] = [earlierSection.end, laterSection.end];
  }
  return comparison;
}
