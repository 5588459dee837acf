import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { computeKind, foldCase } from '../../scripts/build/character-classes.ts';
import { HAS_DIGIT } from '../../src/kernel/word-layout.ts';
import { getCharacterKind, LETTER_OR_MARK, NUMBER, UNSPACED } from '../../src/text/character-kinds.ts';
import { hash128, hashHex } from '../../src/text/hash.ts';
import { computeMinHash } from '../../src/text/minhash.ts';
import { mixHash32 } from '../../src/text/mix-hash.ts';
import { ParsedText } from '../../src/text/parsed-text.ts';

const fragment = fc.oneof(
  fc.constantFrom(
    'a',
    'Word',
    'ABCDEFGH',
    '7',
    ' ',
    ' ',
    '.',
    '\0',
    'é',
    'ß',
    'İ',
    'Да',
    '٣',
    '東',
    '𠮷',
    '😀',
    '\u0301',
    '\ud800',
  ),
  fc.string({ unit: 'binary', maxLength: 2 }),
);
const mixedText = fc.array(fragment, { maxLength: 120, size: 'max' }).map((parts) => parts.join(''));
const assertProperty = (predicate) => fc.assert(fc.property(mixedText, predicate), { seed: 1, numRuns: 300 });

function findExpectedWords(text) {
  const words = [];
  let word = null;
  let offset = 0;
  for (const character of text.toWellFormed()) {
    const codePoint = character.codePointAt(0);
    const kind = computeKind(codePoint);
    const end = offset + Buffer.byteLength(character);
    if (!(kind & (LETTER_OR_MARK | NUMBER)) || kind & UNSPACED) word = null;
    if (kind & UNSPACED) words.push({ start: offset, end, codePoints: [codePoint] });
    else if (kind & (LETTER_OR_MARK | NUMBER)) {
      word ??= words[words.push({ start: offset, codePoints: [] }) - 1];
      word.codePoints.push(...foldCase(codePoint));
      word.end = end;
      if (kind & NUMBER) word.start |= HAS_DIGIT;
    }
    offset = end;
  }
  return words;
}

const hashWord = ({ codePoints }) =>
  mixHash32(codePoints.reduce((hash, codePoint) => Math.imul(hash ^ codePoint, 0x01000193), 0x811c9dc5)) >>> 0;

function computeExpectedSignature(hashes) {
  const base = 0x9e3779b1;
  const shingles = Array.from({ length: Math.max(hashes.length - 4, 1) }, (_, first) =>
    mixHash32(hashes.slice(first, first + 5).reduce((sum, hash) => (Math.imul(sum, base) + hash) | 0, 0)),
  );
  return Uint16Array.from({ length: 128 }, (_, lane) => {
    const multiplier = mixHash32(Math.imul(2 * lane + 1, base)) | 1;
    const addend = mixHash32(Math.imul(2 * lane + 2, base));
    return mixHash32(Math.min(...shingles.map((shingle) => (Math.imul(shingle, multiplier) + addend) >>> 0)));
  });
}

test('word spans and hashes equal those of a character-by-character scan', () =>
  assertProperty((text) => {
    const parsed = new ParsedText(text);
    const hashes = parsed.wordHashes;
    const spans = parsed.withUtf8((utf8) => utf8.kernel.int32s.slice(utf8.findWords() / 4, utf8.hashesAddress / 4));
    const expected = findExpectedWords(text);
    assert.deepEqual(
      [...spans],
      expected.flatMap(({ start, end }) => [start, end]),
    );
    assert.deepEqual([...hashes], expected.map(hashWord));
  }));

test('a signature holds the minimum of each permutation over the shingles', async () => {
  const assertSignature = (text) => {
    const hashes = findExpectedWords(text).map(hashWord);
    assert.deepEqual(computeMinHash(text), hashes.length > 0 ? computeExpectedSignature(hashes) : undefined);
  };
  await assertProperty(assertSignature);
  assertSignature(Array.from({ length: 4200 }, (_, index) => `w${index}`).join(' '));
});

test("the kernel's XXH64 equals xxhash-wasm's", () =>
  assertProperty((text) => {
    const halves = [...new BigUint64Array(hash128(text).buffer)];
    assert.equal(halves.map((half) => half.toString(16).padStart(16, '0')).join(''), hashHex(text, 32));
  }));

test('the character table has the kind of every 37th code point', () => {
  for (let codePoint = 0; codePoint < 0x110000; codePoint += 37)
    assert.equal(getCharacterKind(codePoint), computeKind(codePoint));
});
