// Heuristics after Gopher (Rae et al., 2021) and C4 (Raffel et al., 2020), applied to prose alone.
import { countCodePoints } from './code-points.ts';
import { ParsedText, type TextInput } from './parsed-text.ts';
import { isErrorPage } from './quality/error-page.ts';
import { isGarbled, MAX_WEIGHT_PER_SUSPECT } from './quality/garbled-text.ts';
import { isNavigationOnly } from './quality/navigation.ts';
import { PhraseCoverage } from './quality/phrase-coverage.ts';
import { PhraseSets } from './quality/phrase-sets.ts';
import { measureProse } from './quality/prose-counts.ts';
import { hasRepeatedNgrams } from './quality/repeated-ngrams.ts';
import { extractProse } from './quality/sentences.ts';
import { COOKIE_PHRASES, PLACEHOLDER_PHRASES } from './quality/stock-phrases.ts';
import { DEFAULT_THRESHOLDS, type QualityThresholds } from './quality/thresholds.ts';

export const QUALITY_FLAGS = [
  'TOO_SHORT',
  'LOW_ALPHA_RATIO',
  'HIGH_SYMBOL_RATIO',
  'HIGH_DIGIT_RATIO',
  'REPEATED_LINES',
  'PLACEHOLDER_TEXT',
  'COOKIE_BANNER',
  'ERROR_PAGE',
  'GARBLED_TEXT',
  'REPEATED_NGRAMS',
  'NAVIGATION_ONLY',
] as const;
export type QualityFlag = (typeof QUALITY_FLAGS)[number];

/** The approximate number of English letters that convey as much as one character of these scripts. */
const HAN_WEIGHT = 3;
const SYLLABLE_WEIGHT = 2;
const HAN = /\p{sc=Han}/u;
const SYLLABLE = /[\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}ー]/u;

const MIN_LINES_FOR_REPEATS = 3;
/** Glyph names such as `/G23` have no suspect character, but many digits. */
const MIN_GLYPH_NAME_DIGIT_RATIO = 0.2;

/** One search for all these phrases spares most texts the rules that need one of them. */
const STOCK_PHRASES = new PhraseSets({ required: [COOKIE_PHRASES.required, PLACEHOLDER_PHRASES.required] });
const PLACEHOLDER_COVERAGE = new PhraseCoverage(PLACEHOLDER_PHRASES);
const COOKIE_COVERAGE = new PhraseCoverage(COOKIE_PHRASES);

/** The flags of a normalized text, in the order of `QUALITY_FLAGS`. */
export function computeQualityFlags(
  input: TextInput,
  minChars: number,
  limits: QualityThresholds = DEFAULT_THRESHOLDS,
): QualityFlag[] {
  const parsed = ParsedText.from(input);
  const { text, wordCount } = parsed;
  const counts = measureProse(parsed);
  const { unspacedLetters, digits, symbols, punctuation, letteredWords } = counts;
  const letters = counts.spacedLetters + unspacedLetters;
  const characters = letters + digits + symbols + punctuation;
  // An unspaced letter counts twice: these scripts need fewer letters, which would raise every other ratio.
  const size = characters + unspacedLetters;
  // Without any word, rules and asterisks are symbols rather than Markdown.
  const hasOnlySymbols = text !== '' && wordCount === 0;
  const exceeds = (part: number, total: number, maxRatio: number): boolean => part > maxRatio * total;

  const flags: QualityFlag[] = [];
  if (isShorterThan(text, minChars)) flags.push('TOO_SHORT');
  const alphaRatio = hasOnlySymbols ? 0 : unspacedLetters > characters / 2 ? 1 : letteredWords / counts.words;
  if (alphaRatio < limits.minAlphaRatio) flags.push('LOW_ALPHA_RATIO');
  const symbolRatio = hasOnlySymbols ? 1 : Math.max(symbols, (symbols + punctuation) / 2) / size;
  if (symbolRatio > limits.maxSymbolRatio) flags.push('HIGH_SYMBOL_RATIO');
  if (exceeds(digits, size, limits.maxDigitRatio)) flags.push('HIGH_DIGIT_RATIO');
  // By count and by size, so that neither a recurring short label nor one long repeat is enough.
  const lineCount = counts.distinctLines + counts.repeatedLines;
  if (
    lineCount >= MIN_LINES_FOR_REPEATS &&
    exceeds(counts.repeatedLines, lineCount, limits.maxRepeatedLineRatio) &&
    exceeds(counts.repeatedLineBytes, counts.distinctLineBytes + counts.repeatedLineBytes, limits.maxRepeatedLineRatio)
  ) {
    flags.push('REPEATED_LINES');
  }
  if (STOCK_PHRASES.countMatchedWords(parsed).required > 0) {
    if (PLACEHOLDER_COVERAGE.exceedsRatio(parsed, letteredWords, limits.maxPlaceholderRatio))
      flags.push('PLACEHOLDER_TEXT');
    if (COOKIE_COVERAGE.exceedsRatio(parsed, letteredWords, limits.maxCookieRatio)) flags.push('COOKIE_BANNER');
  }
  if (isErrorPage(parsed, counts)) flags.push('ERROR_PAGE');
  const mayBeGarbled =
    exceeds(digits, characters, MIN_GLYPH_NAME_DIGIT_RATIO) ||
    exceeds(counts.suspects * MAX_WEIGHT_PER_SUSPECT, characters, limits.maxGarbledRatio);
  if (mayBeGarbled && isGarbled(extractProse(parsed), limits.maxGarbledRatio)) flags.push('GARBLED_TEXT');
  if (hasRepeatedNgrams(parsed, characters, limits.maxRepeatedNgramRatio)) flags.push('REPEATED_NGRAMS');
  if (isNavigationOnly(parsed, counts, limits.maxLinkRatio)) flags.push('NAVIGATION_ONLY');
  return flags;
}

function isShorterThan(text: string, minChars: number): boolean {
  if (text.length >= 2 * minChars || countCodePoints(text) >= minChars) return false;
  let weight = 0;
  for (const character of text) {
    weight +=
      character < '\u1100' ? 1 : HAN.test(character) ? HAN_WEIGHT : SYLLABLE.test(character) ? SYLLABLE_WEIGHT : 1;
  }
  return weight < minChars;
}
