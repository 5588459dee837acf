import { CODES_PER_WORD, ENDING_WORDS } from '../kernel/digest-layout.ts';
import { SHINGLE_WORDS } from '../text/minhash.ts';
import type { DigestSection } from './digest-section.ts';

/** A run of words with equal shingle codes in two sections. */
export interface AlignedRun {
  earlierStart: number;
  laterStart: number;
  length: number;
}

/** The shingle codes between two runs. */
export interface Gap {
  earlierStart: number;
  earlierLength: number;
  laterStart: number;
  laterLength: number;
  isAtEnd: boolean;
  /** The codes that differ only because they include the words before them. */
  unchangedWordCount: number;
  /** The number of words that have a counterpart in the other section. Zero for a pure insertion or removal. */
  replacedWordCount: number;
}

const GRAM_MASK = 0xffff;

/** For each value of four codes, where it first occurs after the mismatch. Entries of other searches are stale. */
const earlierGrams = new Float64Array(GRAM_MASK + 1);
const laterGrams = new Float64Array(GRAM_MASK + 1);
/** Stored distances are offset by this value, which rises past all of them after each search. */
let searchBase = 1;

function countEqualCodes(earlier: DigestSection, later: DigestSection, i: number, j: number, limit = Infinity): number {
  const maxLength = Math.min(earlier.wordCount - i, later.wordCount - j, limit);
  for (let length = 0; length < maxLength; length += CODES_PER_WORD) {
    const difference = earlier.readCodes(i + length) ^ later.readCodes(j + length);
    if (difference !== 0) return Math.min(maxLength, length + ((31 - Math.clz32(difference & -difference)) >>> 2));
  }
  return Math.max(0, maxLength);
}

/** Returns the nearest indexes at or after `i` and `j` at which the sections agree again, or else the start of `last`. */
function findAnchor(
  earlier: DigestSection,
  later: DigestSection,
  i: number,
  j: number,
  last: AlignedRun,
): [number, number] {
  const { earlierStart: earlierEnd, laterStart: laterEnd } = last;
  // With so few codes on one side, the rest is one insertion or removal.
  if (Math.min(earlierEnd - i, laterEnd - j) < SHINGLE_WORDS) return [earlierEnd, laterEnd];
  const maxDistance = Math.max(earlierEnd - i, laterEnd - j);
  const base = searchBase;
  searchBase += maxDistance;
  for (let distance = 0; distance < maxDistance; distance++) {
    // The number of pairs grows with the distance, so a farther anchor must be longer to exclude chance.
    const minLength = distance < 8 ? 4 : distance < 64 ? 6 : 8;
    const earlierGram = i + distance < earlierEnd ? earlier.readCodes(i + distance) & GRAM_MASK : -1;
    const laterGram = j + distance < laterEnd ? later.readCodes(j + distance) & GRAM_MASK : -1;
    if (earlierGram >= 0 && earlierGrams[earlierGram] < base) earlierGrams[earlierGram] = base + distance;
    if (laterGram >= 0 && laterGrams[laterGram] < base) laterGrams[laterGram] = base + distance;
    if (laterGram >= 0 && earlierGrams[laterGram] >= base) {
      const anchor = i + earlierGrams[laterGram] - base;
      if (countEqualCodes(earlier, later, anchor, j + distance, minLength) === minLength) return [anchor, j + distance];
    }
    if (earlierGram >= 0 && laterGrams[earlierGram] >= base) {
      const anchor = j + laterGrams[earlierGram] - base;
      if (countEqualCodes(earlier, later, i + distance, anchor, minLength) === minLength) return [i + distance, anchor];
    }
  }
  return [earlierEnd, laterEnd];
}

/** Returns how many of the last `ENDING_WORDS` words are equal, counted from the end. */
function countEqualEndingWords(earlier: DigestSection, later: DigestSection): number {
  const difference = earlier.ending ^ later.ending;
  return difference === 0 ? ENDING_WORDS : (31 - Math.clz32(difference & -difference)) >>> 3;
}

/** Returns the common suffix that does not overlap a common prefix of `prefixLength`. It may be empty. */
function findLastRun(earlier: DigestSection, later: DigestSection, prefixLength: number): AlignedRun {
  const maxLength = earlier.ending === later.ending ? Math.min(earlier.wordCount, later.wordCount) - prefixLength : 0;
  let length = 0;
  for (const step of [CODES_PER_WORD, 1]) {
    while (
      length + step <= maxLength &&
      countEqualCodes(earlier, later, earlier.wordCount - length - step, later.wordCount - length - step, step) === step
    )
      length += step;
  }
  return { earlierStart: earlier.wordCount - length, laterStart: later.wordCount - length, length };
}

/**
 * A greedy word diff in linear time. Returns the runs in order; the first starts at the start of both sections and
 * the last ends at their ends, so either may be empty.
 */
export function alignSections(earlier: DigestSection, later: DigestSection): AlignedRun[] {
  const runs: AlignedRun[] = [{ earlierStart: 0, laterStart: 0, length: countEqualCodes(earlier, later, 0, 0) }];
  let [i, j] = [runs[0].length, runs[0].length];
  const last = findLastRun(earlier, later, i);
  while (i < earlier.wordCount || j < later.wordCount) {
    let [earlierStart, laterStart] = findAnchor(earlier, later, i, j, last);
    if (earlierStart === last.earlierStart) {
      runs.push(last);
      break;
    }
    while (earlierStart > i && laterStart > j && countEqualCodes(earlier, later, earlierStart - 1, laterStart - 1, 1)) {
      earlierStart--;
      laterStart--;
    }
    const maxLength = Math.min(last.earlierStart - earlierStart, last.laterStart - laterStart);
    const length = countEqualCodes(earlier, later, earlierStart, laterStart, maxLength);
    runs.push({ earlierStart, laterStart, length });
    [i, j] = [earlierStart + length, laterStart + length];
  }
  return runs;
}

export function measureGap(earlier: DigestSection, later: DigestSection, run: AlignedRun, next: AlignedRun): Gap {
  const [earlierStart, laterStart] = [run.earlierStart + run.length, run.laterStart + run.length];
  const [earlierLength, laterLength] = [next.earlierStart - earlierStart, next.laterStart - laterStart];
  const isAtEnd = next.length === 0;
  // The four shingles after a change include its last words. Some of them may be equal by chance.
  const unchangedWordCount = isAtEnd ? countEqualEndingWords(earlier, later) : SHINGLE_WORDS - 1;
  const pairedLength = Math.min(earlierLength, laterLength) - unchangedWordCount;
  const replacedWordCount = Math.max(pairedLength, Number(earlierLength === laterLength));
  return { earlierStart, earlierLength, laterStart, laterLength, isAtEnd, unchangedWordCount, replacedWordCount };
}

/** Returns the index in `earlier` at which `length` words of `later` occur from `laterStart` on, or -1. */
export function findCodes(earlier: DigestSection, later: DigestSection, laterStart: number, length: number): number {
  const firstCodes = later.readCodes(laterStart);
  for (let index = 0; index + length <= earlier.wordCount; index++) {
    if (earlier.readCodes(index) !== firstCodes) continue;
    // Only the first occurrence is tested, which keeps a repetitive text linear.
    return countEqualCodes(earlier, later, index, laterStart, length) === length ? index : -1;
  }
  return -1;
}
