// Text features of an interstitial: a challenge, login wall or unrendered shell that is served instead of a page.
import { hashHex } from '../text/hash.ts';
import { ParsedText } from '../text/parsed-text.ts';
import { isErrorPage } from '../text/quality/error-page.ts';
import { INTERSTITIAL_WORDS } from '../text/quality/error-words.ts';
import { PhraseSets } from '../text/quality/phrase-sets.ts';
import { readSentences } from '../text/quality/sentences.ts';
import { computeQualityFlags } from '../text/quality.ts';

/** Quality flags that describe a bad fetch or decode rather than the page. */
export const EXTRACTION_FAILURES = ['ERROR_PAGE', 'GARBLED_TEXT', 'COOKIE_BANNER', 'NAVIGATION_ONLY'];

const HASH_DIGITS = 7;
const HEADING_LINE = /^#{1,6} .*/gm;
/** Runs of printable ASCII. `WORD` ends at brackets, so that a link's label and its target are separate words. */
const LONG_TOKEN = /[!-~]{6,}/g;
const WORD = /[!-'*-Z^-~]+/g;

const MAX_INTERSTITIAL_WORDS = 150;
const MIN_MATCHED_WORDS = 2;
const MIN_MATCHED_FRACTION = 0.1;
const INTERSTITIAL_PHRASES = new PhraseSets({ wording: [INTERSTITIAL_WORDS] });

const removeIfVolatile = (token: string): string => (/[\d/]/.test(token) ? '' : token);
const hashToInteger = (text: string): number => Number.parseInt(hashHex(text, HASH_DIGITS), 16);

/** Hashes `text` without the request ids, timestamps, addresses and paths that make each copy unique. */
export const hashStableText = (text: string): number => hashToInteger(text.replace(LONG_TOKEN, removeIfVolatile));

/** Also ignores headings and short numbers: a login wall may keep each page's title, and a queue shows a position. */
export const hashTemplate = (text: string): number =>
  hashToInteger(text.replace(HEADING_LINE, '').replace(WORD, removeIfVolatile).trim());

/** Whether a short `text` has many of the words with which a site addresses a visitor whom it does not serve. */
function hasInterstitialWording(text: string): boolean {
  let wordCount = 0;
  let matchCount = 0;
  for (const { kind, words } of readSentences(new ParsedText(text))) {
    if (kind === 'links') continue;
    wordCount += words.wordCount;
    if (wordCount > MAX_INTERSTITIAL_WORDS) return false;
    if (kind !== 'verbatim') matchCount += INTERSTITIAL_PHRASES.countMatchedWords(words).wording;
  }
  return matchCount >= Math.max(MIN_MATCHED_WORDS, MIN_MATCHED_FRACTION * wordCount);
}

/**
 * Whether `text` is a menu, a cookie banner or worded like an interstitial, or has an error message in a paragraph or
 * as its `title`. Too lenient for a page that did not shrink.
 */
export const hasExtractionFailure = (text: string, title: string | null = null): boolean =>
  computeQualityFlags(text, 0).some((flag) => EXTRACTION_FAILURES.includes(flag)) ||
  hasInterstitialWording(text) ||
  [title ?? '', ...text.split('\n\n')].some((paragraph) => isErrorPage(paragraph));
