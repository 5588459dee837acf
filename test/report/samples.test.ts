import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { ReportSampleCollector } from '../../src/pipeline/output/report-samples.ts';
import { TextSpool } from '../../src/pipeline/output/text-spool.ts';
import { createRecordResult } from '../../src/pipeline/record-result.ts';
import { diffTexts } from '../../src/report/diff.ts';
import { renderPair } from '../../src/report/duplicate-pair.ts';
import { createTempDirectory } from '../support/cli.ts';
import { extractMarks, generateWords } from './support.ts';

const SEEDED = { seed: 9, numRuns: 100 };

function createResult(position, { text = `text ${position}`, first, similarity, flags = [], boilerplate }) {
  const analysis = {
    id: null,
    url: null,
    title: null,
    fingerprint: {},
    reasons: [],
    chars: text.length,
    stageData: { boilerplate },
  };
  const match = { reason: 'NEAR_DUPLICATE', similarity, first: { position: first, id: null, url: null, kept: true } };
  return createRecordResult(
    {
      ...analysis,
      annotations: { quality_flags: flags },
      outputBeforeDedup: { annotations: {}, stageData: analysis.stageData },
      textJson: Buffer.from(JSON.stringify(text)),
    },
    position,
    '',
    similarity && match,
  );
}

function collectSamples(results, texts) {
  const collector = new ReportSampleCollector(texts);
  for (const each of results) collector.add(each);
  return collector.samples;
}

test('shards that are cut anywhere and merged in any order give the samples of one run', async () => {
  const record = fc.record({
    first: fc.nat(15),
    similarity: fc.constantFrom(undefined, 0.875, 0.9375, 1),
    flags: fc.subarray(['TOO_SHORT', 'COOKIE_BANNER']),
    boilerplate: fc.subarray([
      ['1', 'Home'],
      ['2', 'Next: A'],
      ['2', 'Next: B'],
    ]),
    shard: fc.nat(3),
  });
  const toJson = (samples) => JSON.parse(JSON.stringify(samples));
  const property = fc.property(fc.array(record, { maxLength: 80, size: 'max' }), (records) => {
    const results = records.map((each, position) => createResult(position, each));
    const merged = new ReportSampleCollector();
    for (const shard of [2, 0, 3, 1])
      merged.merge(toJson(collectSamples(results.filter((_, index) => records[index].shard === shard))));
    assert.deepEqual(toJson(merged.samples), toJson(collectSamples(results)));
  });
  await fc.assert(property, SEEDED);
});

test('the spool holds the first and the latest texts in a file that stops growing', () => {
  const directory = createTempDirectory();
  const textAt = (position) => `${position} é漢😀\n`.padEnd(100_000, 'x');
  {
    using spool = new TextSpool(directory, 2);
    for (let position = 0; position < 100; position++)
      spool.add(position * 50, Buffer.from(JSON.stringify(textAt(position))));
    const retained = Array.from({ length: 100 }, (_, position) => position).filter((index) => spool.has(index * 50));
    for (const position of retained) assert.equal(spool.getText(position * 50), textAt(position));
    for (const position of [0, 15, 84, 99]) assert.ok(retained.includes(position));
    for (const position of [1, 50 * 50, 1e6]) assert.equal(spool.getText(position), undefined);
    assert.ok(statSync(join(directory, 'report-texts')).size <= 4 * 2 ** 20);
  }
  assert.deepEqual(readdirSync(directory), []);
});

test('a pair keeps its first text when the spool moves on, and a pair without one comes last', () => {
  using spool = new TextSpool(createTempDirectory(), 1);
  const results = Array.from({ length: 60 }, (_, index) => createResult(index, { text: `${index}`.padEnd(100_000) }));
  results[21] = createResult(21, { first: 20, similarity: 1 });
  results[59] = createResult(59, { first: 25, similarity: 0.875 });
  const { pairs } = collectSamples(results, spool);
  assert.ok(!spool.has(20));
  assert.deepEqual(
    pairs.map(({ first }) => [first.position, first.text?.trim()]),
    [
      [20, '20'],
      [25, undefined],
    ],
  );
});

test('differences cover both texts, and call nothing the same that is not', async () => {
  const piece = fc.constantFrom('one ', 'two', '. ', '\n', '\n\n', '  ', '漢', '。', 'กิ', '😀', 'e\u0301', '<');
  const text = fc.array(piece, { maxLength: 600, size: 'max' }).map((pieces) => pieces.join(''));
  const property = fc.property(text, text, text, (shared, a, b) => {
    const texts = [shared + a + shared, shared + b.slice(0, 40).toWellFormed() + shared];
    const spans = [...diffTexts(...texts)];
    for (const side of [0, 1]) assert.equal(spans.map((span) => span.texts[side]).join(''), texts[side]);
    for (const {
      isSame,
      texts: [first, second],
    } of spans) {
      assert.ok(first.isWellFormed() && second.isWellFormed());
      if (isSame) assert.equal(first.replace(/\s/g, ''), second.replace(/\s/g, ''));
    }
  });
  await fc.assert(property, SEEDED);
});

const renderComparison = (first, copy) =>
  renderPair({ similarity: 1, first: { id: '0', text: first }, copy: { id: '1', text: copy } }).markup;

test('one endless line is compared word by word, and so is one that was wrapped anew', () => {
  const line = generateWords('w', 20_000);
  const changed = generateWords('w', 20_000, { 399: 'edge', 15000: 'far' });
  const expected = ['wott', 'edge', 'webaaa', 'far'];
  assert.deepEqual(extractMarks(renderComparison(line, changed)), expected);
  assert.deepEqual(extractMarks(renderComparison(line, changed.replace(/((?:\S+ ){9}\S+) /g, '$1\n'))), expected);
});

test('texts that differ everywhere still give a short comparison', () => {
  const text = generateWords('w', 20_000);
  const everyTenth = text.replace(/((?:\S+ ){9})\S+ /g, '$1other ');
  assert.match(renderComparison(text, everyTenth), /They also differ further on/);
  for (const copy of [everyTenth, text.toUpperCase(), '<'.repeat(100_000)])
    assert.ok(renderComparison(text, copy).length < 12_000);
});
