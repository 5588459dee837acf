// Full dates and timestamps. Copies of a page often differ in them, so they do not count as numbers.

import { HAS_DIGIT } from '../kernel/word-layout.ts';
import type { EncodedText } from '../text/encoded-text.ts';

const DAY = String.raw`(?:0?[1-9]|[12]\d|3[01])`;
const MONTH = '(?:0?[1-9]|1[0-2])';
const MONTH_NAME =
  '(?:j[aä]n|f[eé][bv]|m[aä][aey]?r|a[pbv]r|m[ae][iyg]|ju[nil]|giu|lug|a(?:ug|go|oû)|se[pt]|o[ckt]t|out|nov' +
  String.raw`|d[eéi][cz]|ene|gen|янв|фев|ма[ряй]|апр|ию[нл]|авг|сен|окт|ноя|дек)\p{L}{0,7}\.?`;
const WEEKDAY = '(?:mon|tues|wednes|thurs|fri|satur|sun)day';
const ORDINAL_DAY = String.raw`${DAY}(?:st|nd|rd|th|er|\.)?`;
const TIME =
  String.raw`(?:(?:T|,?\s+(?:(?:at|um|à|-)\s+)?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*[ap]m\b)?` +
  String.raw`(?:Z|\s*(?:(?:UTC|GMT)\s*)?[+-]\d\d:?\d\d)?)?`;

/** Matches from the year on. With dots, both parts need two digits, because `2024.1.2` may be a version. */
const YEAR_FIRST = new RegExp(
  String.raw`^\d{4}(?:[-/]${MONTH}[-/]${DAY}|\.(?=\d\d\.\d\d)${MONTH}\.${DAY}` +
    String.raw`|\s*[年년]\s*${MONTH}\s*[月월]\s*${DAY}\s*[日일])(?!\d)${TIME}`,
  'iu',
);
/** Matches up to the year. */
const DAY_AND_MONTH = new RegExp(
  String.raw`(?<![\p{L}\d.])(?:${WEEKDAY},?\s+)?(?:${DAY}[-/.]${DAY}[-/.]|${MONTH_NAME}\s+${ORDINAL_DAY},?\s+` +
    String.raw`|${ORDINAL_DAY}(?:\s+|-)(?:(?:de|of)\s+)?${MONTH_NAME}(?:,?\s+(?:de\s+)?|-))$`,
  'iu',
);
const YEAR_LAST = new RegExp(String.raw`^\d{4}(?![\p{L}\d])${TIME}`, 'iu');

const MAX_WORDS_BEFORE_YEAR = 4;
const MAX_WORDS_AFTER_YEAR = 12;
const MAX_CONTEXT_BYTES = 60;

const NO_RANGES: readonly number[] = [];

/** Returns the byte range of each full date, with any time after it, as a flat list of starts and ends. */
export function findDateRanges(utf8: EncodedText): readonly number[] {
  const { kernel, wordCount } = utf8;
  const { functions, int32s, scratchAddress } = kernel;
  const yearCount = functions.findYears(utf8.address, utf8.findWords(), wordCount, scratchAddress);
  if (yearCount === 0) return NO_RANGES;
  const spansIndex = utf8.findWords() / 4;
  const ranges: number[] = [];
  for (let year = 0; year < yearCount; year++) {
    const word = int32s[scratchAddress / 4 + year];
    const start = int32s[spansIndex + 2 * word] & ~HAS_DIGIT;
    const contextEnd = int32s[spansIndex + 2 * Math.min(word + MAX_WORDS_AFTER_YEAR, wordCount - 1) + 1];
    const after = utf8.decodeRange(start, Math.min(contextEnd, start + MAX_CONTEXT_BYTES));
    let prefix = '';
    let suffix = YEAR_FIRST.exec(after)?.[0];
    if (!suffix) {
      const contextStart = int32s[spansIndex + 2 * Math.max(0, word - MAX_WORDS_BEFORE_YEAR)] & ~HAS_DIGIT;
      const before = utf8.decodeRange(Math.max(contextStart, start - MAX_CONTEXT_BYTES), start);
      prefix = DAY_AND_MONTH.exec(before)?.[0] ?? '';
      if (prefix) suffix = YEAR_LAST.exec(after)?.[0];
    }
    if (suffix) ranges.push(start - Buffer.byteLength(prefix), start + Buffer.byteLength(suffix));
  }
  return ranges;
}
