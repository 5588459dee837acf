import { type RewrittenText, rewriteText } from './rewritten-text.ts';

/** The contents of a character class: the soft hyphen, and zero-width and direction characters. */
export const INVISIBLE_CHARACTERS = '\u00ad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff';
/** The contents of a character class: Arabic, Persian, Devanagari, Bengali, Thai, Myanmar and full-width digits. */
export const NON_ASCII_DIGITS = '٠-٩۰-۹०-९০-৯๐-๙၀-၉０-９';
const DIGIT_ZEROS = [...NON_ASCII_DIGITS.matchAll(/.(?=-)/g)].map(([zero]) => zero.charCodeAt(0));
const INVISIBLE = new RegExp(`[${INVISIBLE_CHARACTERS}]`);
/** The other references that `ESCAPE` matches are invisible characters. */
const NAMED_REFERENCES: Record<string, string> = { '&nbsp;': ' ', '&commat;': '@' };

const PERCENT_PREFIX = '%(?:25){0,3}';
const CONTINUATION_BYTE = `${PERCENT_PREFIX}[89ab][\\da-f]`;
const ESCAPE = new RegExp(
  [
    // A percent sign before a long number is SQL's wildcard, or a real percent sign.
    String.raw`(?!(?<=')%[3-6]\d{3}|%(?:3\d|4[1-9]|5\d|6[1-9])\d)${PERCENT_PREFIX}(?:0[9ad]|[2-7][\da-f]|[cd][\da-f]${CONTINUATION_BYTE}|e[\da-f]${CONTINUATION_BYTE}${CONTINUATION_BYTE})`,
    String.raw`\\{1,2}(?:[-_.+@():*!#]|u[\da-f]{4})|\\[nrt]`,
    String.raw`&(?:#\d{2,4}|#x[\da-f]{2,4}|commat|nbsp|zwnj|zwj|lrm|rlm|shy);`,
    String.raw`[${INVISIBLE_CHARACTERS}${NON_ASCII_DIGITS}\u00a0\u2002-\u200a\u2010-\u2013\u202f\u2212\u3000（）＋－．＠-Ｚ＿ａ-ｚ]`,
  ].join('|'),
  'gi',
);

const MAX_CACHE_SIZE = 10_000;
const charactersBySequence = new Map<string, string>();

/** Decodes escape sequences. Returns undefined if `original` has none. */
export function unescapeText(original: string): RewrittenText | undefined {
  if (charactersBySequence.size >= MAX_CACHE_SIZE) charactersBySequence.clear();
  return rewriteText(original, ESCAPE, ([match]) =>
    charactersBySequence.getOrInsertComputed(match, (sequence) => foldCharacter(decodeEscape(sequence))),
  );
}

function decodeEscape(sequence: string): string {
  switch (sequence[0]) {
    case '%':
      return Buffer.from(sequence.replace(/%(?:25)*(?=..)/g, ''), 'hex').toString();
    case '\\':
      if (sequence.length > 5) return String.fromCharCode(Number.parseInt(sequence.slice(-4), 16));
      return /[nrt]$/.test(sequence) ? '\n' : sequence.slice(-1);
    case '&':
      if (sequence[1] === '#') return String.fromCharCode(Number(`0${sequence.slice(2, -1)}`));
      return NAMED_REFERENCES[sequence.toLowerCase()] ?? '';
    default:
      return sequence;
  }
}

function foldCharacter(character: string): string {
  if (character < '\u00a0') return character;
  if (INVISIBLE.test(character)) return '';
  const digit = DIGIT_ZEROS.map((zero) => character.charCodeAt(0) - zero).find((value) => value >= 0 && value <= 9);
  if (digit !== undefined) return String(digit);
  return /[\u2010-\u2013\u2212]/.test(character) ? '-' : character.normalize('NFKC');
}
