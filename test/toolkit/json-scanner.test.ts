import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { parseNumber, parseNumberExactly, parseRow, parseRowExactly } from '../../src/io/row.ts';
import { hashJsonBytes, hashJsonValue } from '../../src/kernel/json-hasher.ts';
import { JsonParser } from '../../src/kernel/json-parser.ts';
import { hashRow } from '../../src/toolkit/rows/key-hash.ts';
import { isObject } from '../../src/util/json.ts';
import { computeJsonKey } from '../../src/util/json-key.ts';

const KEYS = ['a', 'é', 'q"', '', '__proto__'];
const parser = new JsonParser({ maxDepth: 256, parseNumber });
const exactParser = new JsonParser({ maxDepth: 256, parseNumber: parseNumberExactly });
const selectingParser = new JsonParser({ maxDepth: 256, parseNumber, selectedKeys: KEYS });
const toRow = (json) => ({ json: Buffer.from(json), line: 1 });
const escapeNonAscii = (json) =>
  json.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const LONE_SURROGATE_ESCAPE = /\\ud[89a-f]/;

function assertAgreesWithParseRow(json) {
  const row = toRow(json);
  let expected: unknown;
  try {
    expected = parseRow(row);
  } catch {}
  const actual = parser.parseObject(row.json);
  const selection = selectingParser.parseObject(row.json);
  if (!isObject(expected)) return assert.deepEqual([actual, selection], [undefined, undefined], `${json}`);
  assert.equal(hashRow(row), hashJsonValue(expected), `${json}`);
  if (actual === undefined) return assert.match(JSON.stringify(expected), LONE_SURROGATE_ESCAPE);
  assert.deepEqual(actual, expected);
  assert.deepEqual(
    Object.entries(selection),
    Object.entries(expected).filter(([key]) => KEYS.includes(key)),
  );
  assert.equal(JSON.stringify(exactParser.parseObject(row.json)), JSON.stringify(parseRowExactly(row)));
}

test('the parser agrees with JSON.parse after any one byte is changed', () => {
  const object = fc.dictionary(fc.constantFrom(...KEYS, 'b'), fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }));
  const replacement = fc.oneof(fc.constantFrom(...Buffer.from('"\\{}[],:0-+.eE u\t\0')), fc.nat(255));
  const property = fc.property(object, fc.nat(2), fc.nat(), replacement, (value, layout, offset, byte) => {
    const json = JSON.stringify(value, null, layout);
    const bytes = Buffer.from(layout === 2 ? escapeNonAscii(json) : json);
    const index = offset % bytes.length;
    assertAgreesWithParseRow(bytes);
    assertAgreesWithParseRow(bytes.subarray(0, index));
    assertAgreesWithParseRow(Buffer.concat([bytes.subarray(0, index), bytes.subarray(index + 1)]));
    assertAgreesWithParseRow(bytes.fill(byte, index, index + 1));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('numbers, escapes, literals, repeated keys and the depth limit', () => {
  const numbers = '-0 -0.0 -1 01 1. .5 1e 1e+ 1E-2 - +1 1.0e5 1.50 100 0.000001 0.0000001 1e999 12345678901234567890';
  const others = String.raw`tru truee nul false fals NaN "\u00e" "\u00eG" "\x" "\/" "\u0000" "\ud83d\uDE00" [1,] [,]`;
  const loneSurrogates = String.raw`"\ud83d" "\ude00\ud83d" "\ud83d\u0041" "\ud83d\u00"`;
  for (const value of `${numbers} ${others} ${loneSurrogates}`.split(' ')) assertAgreesWithParseRow(`{"a":${value}}`);
  const texts = ['{"a":1,"b":2,"a":3}', '{"\\u0061":3}', '{"a":1,}', '{} x', '{}\0', ' { } ', '\ufeff{}', '[]', ''];
  for (const text of [...texts, '{"a":"\ufeffb","2":0,"1":0}']) assertAgreesWithParseRow(text);
  const nest = (depth) => Buffer.from(`{"b":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`);
  assert.deepEqual([selectingParser.parseObject(nest(256)), selectingParser.parseObject(nest(257))], [{}, undefined]);
});

test('short strings stay distinct when they evict each other and after an invalid row', () => {
  const strings = Array.from({ length: 10_000 }, (_, index) => `s${index % 7000}${'\0'.repeat(index % 3)}`);
  assert.equal(parser.parseObject(Buffer.from('{"a":["first","second"],}')), undefined);
  assertAgreesWithParseRow(JSON.stringify({ a: ['first', 'second', ...strings] }));
});

test('two values have one hash exactly when they have one key', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab \n\u00a0\u3000é1'), maxLength: 2 });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.constantFrom(1, 0, true, false, null),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(text, tie('value'), { maxKeys: 2 }),
    ),
  }));
  const values: unknown[] = [];
  fc.assert(
    fc.property(value, (item) => void values.push(item)),
    { seed: 1, numRuns: 10_000 },
  );
  for (const collapses of [false, true]) {
    const normalize = (text) => (collapses ? text.replace(/\s+/g, ' ').trim() : text);
    const pairs = values.map((item) => [computeJsonKey(item, normalize), hashJsonValue([item], collapses)]);
    const countDistinct = (select) => new Set(pairs.map(select)).size;
    assert.equal(
      countDistinct(([key]) => key),
      countDistinct(String),
    );
    assert.equal(
      countDistinct(([, hash]) => hash),
      countDistinct(String),
    );
  }
});

test('collapsing treats exactly the characters of \\s as whitespace, at any offset', () => {
  const expectedHash = hashJsonValue(['a b']);
  for (let code = 0; code <= 0xffff; code++) {
    const character = String.fromCharCode(code);
    assert.equal(hashJsonValue([`a${character}b`], true) === expectedHash, /\s/.test(character), `${code}`);
  }
  const text = fc.string({ unit: fc.constantFrom('word', 'a', ' ', ' ', 'abcdefghijklmno', '\n', '\u2003', '語') });
  const property = fc.property(text, (text) => {
    assert.equal(hashJsonValue([text], true), hashJsonValue([text.replace(/\s+/g, ' ').trim()]));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a row that is large or has many keys has the hash of its reordered copy', () => {
  for (const count of [5000, 50_000]) {
    const entries = Array.from({ length: count }, (_, index) => [`key${index}`, 'é']);
    const [row, copy] = [entries, entries.toReversed()].map((list) => toRow(JSON.stringify(Object.fromEntries(list))));
    assert.equal(hashJsonBytes(row.json, 256), undefined);
    assert.equal(hashRow(row), hashRow(copy));
    assert.notEqual(hashRow(row), hashJsonValue(Object.fromEntries(entries.slice(1))));
  }
});
