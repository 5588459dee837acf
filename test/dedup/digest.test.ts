import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { computeDigest } from '../../src/dedup/digest.ts';
import { DigestSection } from '../../src/dedup/digest-section.ts';
import { TokenList } from '../../src/dedup/token-list.ts';
import { CHECKSUM_MASK, CONTEXT_LENGTH, NEGATION_FLAGS, SYMBOL_FLAG } from '../../src/kernel/digest-layout.ts';
import { computeWordHashes } from '../../src/text/parsed-text.ts';

const [NUMBER_HASH, NEGATION_HASH] = [0x2545f491, 0x6c8e9cf5];
const toPlainWord = (text) => ({ text, hash: computeWordHashes(text)[0] });

/** Each element has the hash that stands for it in shingles and the kind of its token, if it has these. */
const element = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom('river', 'Straße', 'a', 'internationalization', '图').map(toPlainWord) },
  fc.constantFrom(
    { text: 'never', hash: NEGATION_HASH, kind: NEGATION_FLAGS },
    { text: '(42)', hash: NUMBER_HASH, kind: 0 },
    { text: '(seven)', hash: NUMBER_HASH, kind: 0 },
    { text: 'March 3, 2024', hash: NUMBER_HASH },
    { text: '<=', kind: SYMBOL_FLAG },
    { text: '👍', kind: SYMBOL_FLAG },
    { text: '[](/docs/v2/a+b(not)/a-long-path-of-several-vectors)' },
  ),
);
const separator = fc.constantFrom(' ', ', ', '; "', '?\n\n', ' `_ ', ' '.repeat(40), '。 ');

test('the codes, checksum and tokens of a digest equal those of a plain computation', () => {
  const property = fc.property(fc.array(fc.tuple(element, separator), { maxLength: 60, size: 'max' }), (parts) => {
    const text = parts.map(([{ text }, separator]) => text + separator).join('');
    const section = new DigestSection(computeDigest([text]), CONTEXT_LENGTH);
    const hashes = [];
    const expectedTokens = [];
    for (const [{ hash, kind }] of parts) {
      if (kind !== undefined) expectedTokens.push([hashes.length, kind]);
      if (hash !== undefined) hashes.push(hash);
    }
    const computeCode = (index) =>
      [0, 1, 2, 3, 4].reduce((code, distance) => code ^ ((hashes[index - distance] ?? 0) >>> (4 * distance)), 0) & 15;
    assert.deepEqual(
      Array.from({ length: section.wordCount }, (_, index) => section.readCodes(index) & 15),
      hashes.map((_, index) => computeCode(index)),
    );
    assert.equal(section.checksum, hashes.reduce((a, b) => a ^ b, 0) & CHECKSUM_MASK);
    const tokens = new TokenList(section);
    assert.deepEqual(
      Array.from(section.tokens, (value, index) => [tokens.getWordIndex(index), value & NEGATION_FLAGS]),
      expectedTokens,
    );
  });
  fc.assert(property, { seed: 22, numRuns: 400 });
});
