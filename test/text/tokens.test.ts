import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import * as fc from 'fast-check';
import { createTokenCounter, ENCODINGS } from '../../src/text/tokens.ts';
import { createTokenCountAssertion, edgeCaseText } from '../support/text-properties.ts';

// Counted by OpenAI's tiktoken, in the order of ENCODINGS. js-tiktoken is too slow for these, or differs.
const KNOWN_COUNTS = [
  ['nothing', '', [0, 0]],
  ['an unbroken run', 'ACGT'.repeat(40_000), [80000, 80000]],
  ['one letter repeated', 'a'.repeat(200_000), [25000, 25000]],
  ['a long run of spaces', `a${' '.repeat(200_000)}b`, [1565, 1565]],
  ['unspaced Chinese', '图书馆延长开放时间'.repeat(20_000), [140000, 200000]],
  ['a text larger than the shared buffer', 'Grüße, 世界! '.repeat(100_000), [400003, 800002]],
  ['a BOM and NEL as tiktoken does', 'a \ufeff\ufeff b \x85\x85c\ufeff.', [11, 11]],
  ['letters that tiktoken classifies as symbols', 'a\u{323b0}the \u{11db0}.the', [13, 13]],
];

for (const [index, encoding] of ENCODINGS.entries()) {
  describe(encoding, () => {
    const assertTokenCount = createTokenCountAssertion(encoding);

    test('counts special tokens as ordinary text', () => assertTokenCount('Each sample ends in <|endoftext|> here.'));

    test('counts source code, also from the cache', () => {
      const source = readFileSync(import.meta.filename, 'utf8');
      assertTokenCount(source);
      assertTokenCount(source);
    });

    test('counts clauses of Chinese, Japanese and Korean', () => {
      assertTokenCount(
        '社区图书馆将在下个月延长开放时间方便居民借阅。東京タワーへようこそ、ありがとうございました。도서관이용시간을연장합니다',
      );
    });

    test('counts any text as the reference does', async () => {
      await fc.assert(fc.property(edgeCaseText, assertTokenCount), { seed: 1, numRuns: 600 });
    });

    for (const [description, text, counts] of KNOWN_COUNTS) {
      test(`counts ${description}`, () => assert.equal(createTokenCounter(encoding)(text), counts[index]));
    }

    test('splits texts that cross the 64-byte windows of the splitter as the reference does', async () => {
      const commonFragment = fc.constantFrom(
        ...[
          'a',
          'the',
          'B',
          'Cd',
          'é',
          'Я',
          'да',
          '中',
          '1',
          '2345',
          ' ',
          ' ',
          '  ',
          '\t',
          '\n',
          '\r\n',
          '.',
          '(',
          '—',
          '😀',
        ],
      );
      const rareFragment = fc.constantFrom(
        "'",
        "'s",
        "'LL",
        '/',
        '\u0301',
        '\u00a0',
        '٣',
        '\0',
        '-'.repeat(70),
        'слово'.repeat(3),
      );
      const fragment = fc.oneof({ arbitrary: commonFragment, weight: 8 }, { arbitrary: rareFragment, weight: 1 });
      const text = fc.array(fragment, { minLength: 30, maxLength: 120, size: 'max' }).map((parts) => parts.join(''));
      await fc.assert(fc.property(text, assertTokenCount), { seed: 1, numRuns: 300 });
    });
  });
}
