import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { findCandidates } from '../../../src/text/normalize/candidates.ts';
import { ParsedText } from '../../../src/text/parsed-text.ts';

const scanText = (text) => new ParsedText(text).withUtf8(findCandidates);
const findOffsets = (text, pattern) => Array.from(text.matchAll(pattern), ({ index }) => index);
const checkProperty = (parts, check) =>
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 60, size: 'max' }), (items) => check(items.join(''))),
    { seed: 1, numRuns: 1000 },
  );

test('whitespace offsets are UTF-16 offsets of trailing blanks and of runs after text', () => {
  checkProperty([' ', '\t', '\n', 'a', 'word', 'é', '中', '😀', '\ud800'], (text) =>
    assert.deepEqual(
      [...scanText(text).whitespaceOffsets],
      findOffsets(text, /[ \t](?=\n)|(?<=[^ \t\n])[ \t](?=[ \t])/g),
    ),
  );
});

test('each flag is set exactly if the text has what its rule needs', () => {
  const oracles = {
    mayContainDataUri: [['data', 'a', ':', 'é'], (text) => text.includes('data:')],
    mayContainMojibake: [['Ã', '©', 'word ', '中', 'x', '😀'], (text) => text.includes('Ã©')],
  };
  for (const [flag, [parts, getExpected]] of Object.entries(oracles)) {
    checkProperty(parts, (text) => assert.equal(scanText(text)[flag], getExpected(text)));
  }
  for (let length = 0; length < 34; length++) {
    const containsInvisible = (character) => scanText('a'.repeat(length) + character).mayContainInvisibleCharacters;
    assert.ok(['\0', '\r', '\x1f', '\x7f', '\x85', '\u200b', '\udc00', '\u{e0041}'].every(containsInvisible));
    assert.ok(!['', '\t', '\n', '~', 'é', '\u200d', '😀'].some(containsInvisible));
  }
});

test('every line that NFC or a fold changes has a foldable offset', () => {
  const parts = [...'\n\n\ne😀é\u0301\u0316\u0315\u0e48\u0e38\u1100\u1161\u11a8가\u09c7\u09be\u212b\u{2f800}\xa0…'];
  checkProperty(parts, (text) => {
    const { foldableOffsets } = scanText(text);
    for (const { 0: line, index } of text.matchAll(/.+/g)) {
      if (line.normalize('NFKC') === line) continue;
      assert.ok(foldableOffsets.some((offset) => offset >= index && offset < index + line.length));
    }
  });
  assert.equal(scanText('café привет 中文 한국어 ที่').foldableOffsets.length, 0);
});
