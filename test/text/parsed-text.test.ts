import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hash128 } from '../../src/text/hash.ts';
import { computeWordHashes, ParsedText } from '../../src/text/parsed-text.ts';

const decodeUtf8 = (utf8) => utf8.decodeRange(0, utf8.length);

test('texts that are read alternately keep their own bytes and word hashes', () => {
  const texts = ['first text', 'zweiter Text, länger', '長'.repeat(400_000), '', '短'.repeat(390_000)];
  const parsed = texts.map((text) => new ParsedText(text));
  const wordHashes = parsed.map((item) => item.wordHashes);
  for (const index of [0, 1, 0, 2, 4, 3, 1, 2, 4]) {
    assert.equal(parsed[index].withUtf8(decodeUtf8), texts[index]);
    assert.deepEqual(hash128(parsed[index]), hash128(texts[index]));
    assert.deepEqual(wordHashes[index], computeWordHashes(texts[index]));
  }
});

test('many short texts keep their own bytes and words when the text area wraps around', () => {
  const parsed = Array.from({ length: 600 }, (_, index) => new ParsedText('wört '.repeat(index % 40)));
  for (let index = 0; index < parsed.length; index++) {
    for (const earlierIndex of [index, index >> 1, Math.max(0, index - 3)]) {
      assert.equal(parsed[earlierIndex].withUtf8(decodeUtf8), parsed[earlierIndex].text);
      assert.equal(
        parsed[earlierIndex].withUtf8((utf8) => utf8.wordCount),
        earlierIndex % 40,
      );
    }
  }
});

test('encoding another text inside withUtf8 does not overwrite the outer bytes', () => {
  for (const repeatCount of [1, 300_000]) {
    const [outerText, innerText] = ['outer'.repeat(repeatCount), 'inner'.repeat(repeatCount)];
    new ParsedText(outerText).withUtf8((outer) => {
      assert.ok(new ParsedText(innerText).withUtf8(decodeUtf8) === innerText);
      assert.ok(decodeUtf8(outer) === outerText);
    });
  }
});
