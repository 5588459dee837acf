// Properties of the text algorithms. The tests check a few hundred strings; `npm run fuzz:text` checks many more.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import * as fc from 'fast-check';
import { Tiktoken } from 'js-tiktoken/lite';
import { NEWER_THAN_TIKTOKEN } from '../../scripts/build/character-classes.ts';
import { countCodePoints } from '../../src/text/code-points.ts';
import { scanBlocks } from '../../src/text/markdown/blocks.ts';
import { findAllCode } from '../../src/text/markdown.ts';
import { containsImplausibleRun } from '../../src/text/normalize/mojibake.ts';
import { normalize } from '../../src/text/normalize.ts';
import { computeWordHashes } from '../../src/text/parsed-text.ts';
import { computeQualityFlags } from '../../src/text/quality.ts';
import { createTokenCounter, type Encoding } from '../../src/text/tokens.ts';

const FRAGMENTS = [
  ...[
    ' ',
    ' ',
    '  ',
    '    ',
    '\t',
    '\n',
    '\n',
    '\n\n',
    '\r',
    '\r\n',
    '\f',
    '\v',
    '\0',
    '\x85',
    '\xa0',
    '\u2028',
    '\u3000',
  ],
  ...['\ufeff', '\u200b', '\u200c', '\u200d', '\xad', '\ud83d', '\ude00', '\ufe0f'],
  ...[
    '```',
    '````',
    '~~~',
    '\n```\n',
    '`',
    '``',
    '｀',
    '> ',
    '- ',
    '1. ',
    '\n1.  ',
    '\n-   ',
    '\n---\n',
    '<pre>',
    '<!--',
    '[',
    'Ã',
    '©',
    'â€™',
    '\u202e',
    '# ',
    '|',
    '\\',
    '](',
    ')',
    '<a',
    '>',
    '/',
    '://',
  ],
  ...[
    "'",
    "'s",
    "'S",
    "'re",
    "'VE",
    "'Ll",
    "'d",
    "'ſ",
    'the',
    'The',
    'HTTP',
    'camelCase',
    'ǅ',
    'ʰ',
    'ß',
    'İ',
    'ΟΔΟΣ',
    'ς',
  ],
  ...['1', '2024', '٣', '²', '½', '①', '.', ',', '!?', '-----', '´', 'ﬁ', 'Ａ', 'ｶ', 'ﾞ', '<|endoftext|>'],
  ...[
    '\u0301',
    '\u0323',
    '\u0344',
    '\u0301'.repeat(15),
    '\u0f73',
    '\u1100',
    '\u1161',
    '\u11a8',
    'क़',
    'ि',
    'น้ำ',
    'ภาษา',
  ],
  ...[
    '中',
    '文件',
    '我们的',
    '，',
    '。',
    'です',
    'ありがとう',
    'データ',
    '한국어',
    '입니다',
    '𠮷',
    '😀',
    'привет',
    'مرحبا',
  ],
];

const createCodePointArbitrary = (min: number, max: number): fc.Arbitrary<string> =>
  fc.integer({ min, max }).map((codePoint) => String.fromCodePoint(codePoint));

/** Strings that are dense in the characters at which the scanners' rules change. */
export const edgeCaseText: fc.Arbitrary<string> = fc
  .array(
    fc.oneof(
      { weight: 12, arbitrary: fc.constantFrom(...FRAGMENTS) },
      createCodePointArbitrary(0, 0x7f),
      createCodePointArbitrary(0x80, 0x33ff),
      createCodePointArbitrary(0x4e00, 0x9fff),
      createCodePointArbitrary(0xa000, 0x1ffff),
    ),
    { maxLength: 60, size: 'max' },
  )
  .map((parts) => parts.join(''))
  // The references below follow Node's Unicode, not tiktoken's.
  .filter((text) => !NEWER_THAN_TIKTOKEN.test(text));

/** js-tiktoken, corrected for the two differences between JavaScript's regular expressions and tiktoken's. */
export function createReferenceCounter(encoding: Encoding): (text: string) => number {
  const ranks = createRequire(import.meta.url)(`js-tiktoken/ranks/${encoding}`);
  const pattern = ranks.pat_str
    .replaceAll('\\s', '\\p{White_Space}')
    .replaceAll('\\S', '\\P{White_Space}')
    .replaceAll("'S|", "'S|'ſ|");
  const tokenizer = new Tiktoken({ ...ranks, pat_str: pattern });
  return (text) => tokenizer.encode(text, [], []).length;
}

export function createTokenCountAssertion(encoding: Encoding): (text: string) => void {
  const reference = createReferenceCounter(encoding);
  return (text) => assert.equal(createTokenCounter(encoding)(text), reference(text));
}

export function assertNormalizationIsIdempotent(text: string): void {
  const normalized = normalize(text);
  assert.equal(normalize(normalized), normalized);
  assert.ok(normalized.isWellFormed());
  assert.doesNotMatch(normalized, /[[\p{Cc}\xad\u200b\ufeff]--[\t\n]]/v);
}

/** Whatever was folded or preserved, the visible characters decompose to the same ones. */
export function assertVisibleTextIsPreserved(text: string): void {
  fc.pre(!text.includes('\x1b[') && !containsImplausibleRun(text) && !/Ã\p{C}/u.test(text));
  const sortVisibleCharacters = (value: string): string =>
    [
      ...value
        .toWellFormed()
        .normalize('NFKD')
        .replace(/[\p{Cc}\s\xad\u200b\u202a-\u202e\u2060\u2066-\u2069]/gu, ''),
    ]
      .sort()
      .join('');
  assert.equal(sortVisibleCharacters(normalize(text)), sortVisibleCharacters(text));
}

const UNSPACED = String.raw`[[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]&&[\p{L}\p{M}]]`;
const WORD = new RegExp(String.raw`${UNSPACED}|[[\p{L}\p{M}\p{N}]--${UNSPACED}]+`, 'gv');

/** The definition of a word, written as a regular expression. */
export function splitReferenceWords(text: string): string[] {
  return text.match(WORD) ?? [];
}

export function assertWordsMatchReference(text: string): void {
  const expected = splitReferenceWords(text).flatMap((word) => [
    ...computeWordHashes(word.toLowerCase().replaceAll('i̇', 'i')),
  ]);
  assert.equal(expected.length, splitReferenceWords(text).length);
  assert.deepEqual([...computeWordHashes(text)], expected);
}

export function assertCodeRangesAreOrdered(text: string): void {
  let from = 0;
  for (const { start, end } of findAllCode(text)) {
    assert.ok(from <= start && start < end && end <= text.length);
    from = end;
  }
}

export function assertBlocksCoverText(text: string): void {
  let offset = 0;
  for (const { start, contentStart, end } of scanBlocks(text)) {
    assert.ok(offset <= start && start <= contentStart && contentStart <= end);
    assert.match(text.slice(offset, start), /^[ \t\r\n]*$/);
    assert.ok(start === 0 || text[start - 1] === '\n');
    assert.ok(end === text.length || text[end] === '\n');
    offset = end;
  }
  assert.match(text.slice(offset), /^[ \t\r\n]*$/);
}

export function assertCodePointCount(text: string): void {
  assert.equal(countCodePoints(text), [...text].length);
}

export function assertQualityIgnoresFencedCode(text: string): void {
  const fence = '`'.repeat(300);
  const prose = `Words\n${text}`;
  assert.deepEqual(computeQualityFlags(`${fence}\n${text}\n${fence}\n${prose}`, 0), computeQualityFlags(prose, 0));
}
