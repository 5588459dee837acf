import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { generateSample, serializeSample } from '../scripts/make-sample.ts';
import { findPii, PII_TYPES } from '../src/text/pii/index.ts';
import { computeQualityFlags, QUALITY_FLAGS } from '../src/text/quality.ts';

const read = (name) => readFileSync(new URL(`../sample/${name}`, import.meta.url), 'utf8');
const records = generateSample();

test('the script reproduces the bundled sample', () => {
  assert.equal(serializeSample(), read('sample.jsonl'));
  assert.equal(records.length, 300);
});

test('PROVENANCE.md counts what is planted', () => {
  const documented = [...read('PROVENANCE.md').matchAll(/^\| (`.+`) +\| (\d+)/gm)].flatMap(([, names, count]) =>
    names.split(', ').map((name) => [name.slice(1, -1), Number(count)]),
  );
  const actual = Object.entries(Object.groupBy(records, ({ planted }) => planted));
  assert.deepEqual(new Map(documented), new Map(actual.map(([name, group]) => [name, group.length])));
});

test('only planted duplicates resemble an earlier record', () => {
  const shingles = records.map(({ text }) => {
    const words = text.toLowerCase().match(/[\p{L}\d]+/gu);
    return new Set(words.slice(0, Math.max(1, words.length - 4)).map((_, at) => words.slice(at, at + 5).join(' ')));
  });
  for (const [position, { text, planted }] of records.entries()) {
    const own = shingles[position];
    const similarities = shingles.slice(0, position).map((other) => {
      const shared = own.intersection(other).size;
      return shared / (own.size + other.size - shared);
    });
    const closest = Math.max(0, ...similarities);
    assert.equal(records.findIndex((other) => other.text === text) < position, planted === 'exact_duplicate');
    assert.ok(planted.endsWith('_duplicate') ? closest >= 0.94 : closest < 0.6, `record ${position}: ${closest}`);
  }
});

test('personal data is where it was planted and nowhere else', () => {
  for (const { text, planted } of records) {
    const types = findPii(text, PII_TYPES).map(({ type }) => type);
    assert.deepEqual(types, PII_TYPES.includes(planted) ? [planted] : []);
  }
});

test('junk earns its quality flag and ordinary text earns none', () => {
  for (const { text, planted } of records) {
    const flags = computeQualityFlags(text, 50);
    assert.ok(QUALITY_FLAGS.includes(planted) ? flags.includes(planted) : flags.length === 0, `${planted}: ${flags}`);
  }
});
