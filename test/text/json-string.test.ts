import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { parseSerializedText, serializeText } from '../../src/text/json-string.ts';
import { ParsedText } from '../../src/text/parsed-text.ts';
import { edgeCaseText } from '../support/text-properties.ts';

function assertSerialized(text) {
  const { json, codePointCount } = serializeText(new ParsedText(text));
  assert.ok(Buffer.from(JSON.stringify(text)).equals(json));
  assert.equal(codePointCount, [...text].length);
  assert.equal(parseSerializedText(json), text);
}

test('a serialized text has the bytes of JSON.stringify, and its length in code points', () => {
  fc.assert(fc.property(edgeCaseText, assertSerialized), { seed: 22, numRuns: 1000 });
});

test('every control character, lone surrogates and a text above the kernel capacity are serialized', () => {
  const ascii = String.fromCharCode(...Array(0x80).keys());
  for (const text of ['', ascii, '\ufeffa\ud83d"\ude00', '\0'.repeat(2 ** 20), 'é"😀'.repeat(200_000)])
    assertSerialized(text);
});
