import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { decontaminateJsonl } from '../../src/index.ts';
import { NgramIndex } from '../../src/toolkit/select/decontaminate/ngram-index.ts';
import { createChatRow, createToolCall, runOperation, writeInputFile } from '../support/chats.ts';
import { createTempDirectory } from '../support/cli.ts';
import { createBenchmarkRoutes, ITEMS, startMockHub } from '../support/mock-hub.ts';

const words = (from, to) => Array.from({ length: to - from }, (_, index) => `w${from + index}`).join(' ');

/** The item that each text matches, or an empty string. */
async function matches(items, texts, options) {
  const rows = texts.map((text) => (typeof text === 'string' ? createChatRow(text, 'ok') : text));
  const flagged = await runOperation(decontaminateJsonl, rows, {
    benchmarkFiles: [['b', writeInputFile(items)]],
    mode: 'flag',
    ...options,
  });
  return flagged.rows.map((row) => row._contaminated_by);
}

test('a row counts when it covers over half of one item', async () => {
  const texts = [words(0, 10), words(0, 11), `${words(0, 8)} and ${words(12, 20)}`, words(0, 7)];
  assert.deepEqual(await matches([{ text: words(0, 20) }], texts), ['', 'b:1', 'b:1', '']);
  assert.deepEqual(await matches([{ text: words(0, 20) }], texts, { minCoverage: 0 }), ['b:1', 'b:1', 'b:1', '']);
});

test('an item matches regardless of case, punctuation, surrounding words and position', async () => {
  for (const [text, id] of [
    [ITEMS.gsm8k.question, 'b:1'],
    [ITEMS.humaneval.prompt, 'b:HumanEval/7'],
  ]) {
    const escaped = JSON.stringify({ q: text.replaceAll(' ', '\n') });
    const rows = [
      `Please help. ${text.toUpperCase()} Thanks!`,
      text.replace(/[^\w\s]|_/g, ''),
      text.replace(/[^\w\s]|_/g, ' '),
      { prompt: 'q', chosen: 'a', rejected: text },
      { messages: [{ role: 'assistant', tool_calls: [createToolCall('1', 'f', escaped)] }] },
    ];
    assert.deepEqual(await matches([ITEMS.gsm8k, ITEMS.humaneval], rows), Array(rows.length).fill(id));
  }
});

test('a short item matches whole, with its choices', async () => {
  const sum = { question: '4 + 3 =', choices: ['7', '1', '12', '43'] };
  const texts = [
    'BRASS is an alloy of: (a) gold (b) iron (c) copper and zinc (d) tin and lead',
    'Brass is an alloy of copper and zinc.',
    '4+3=? Options: A. 7 B. 1 C. 12 D. 43',
    'Of 43 pupils 12 left, 1 came, and 4 + 3 = 7 stayed.',
  ];
  assert.deepEqual(await matches([ITEMS.mmlu, sum], texts), ['b:1', '', 'b:2', '']);
});

test('an n-gram that many items share does not match by itself', async () => {
  const createQuestionRow = (thing) => `Which of the following is an example of ${thing}?`;
  const items = ['a fossil', 'a lever', 'a mixture'].map((thing) => ({ question: createQuestionRow(thing) }));
  assert.deepEqual(await matches(items, [createQuestionRow('a sonnet'), createQuestionRow('a lever')]), ['', 'b:2']);
});

test('the index agrees with a plain count', async () => {
  const text = fc.array(fc.nat(2), { maxLength: 12 });
  const property = fc.property(fc.array(text, { maxLength: 5 }), text, (texts, row) => {
    const expected = texts.flatMap((item, index) => {
      const isShared = (at) =>
        at >= 0 && at + 3 <= item.length && row.join('').includes(item.slice(at, at + 3).join(''));
      const covered = item.filter((_, at) => isShared(at) || isShared(at - 1) || isShared(at - 2)).length;
      return covered > 0 ? [[index, covered]] : [];
    });
    const overlaps = new NgramIndex(
      texts.map((item) => new Uint32Array(item)),
      3,
    ).findOverlaps(new Uint32Array(row));
    assert.deepEqual(
      overlaps.map(({ text, coveredWords }) => [text, coveredWords]),
      expected,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('the four benchmarks are fetched once and then read from the cache', async () => {
  await using hub = await startMockHub(createBenchmarkRoutes());
  const options = { endpoint: hub.url, cacheDir: createTempDirectory() };
  const rows = [ITEMS.mmlu, ITEMS.humaneval, ITEMS.gsm8k, ITEMS.arc, createChatRow('Hello', 'Hi')];
  await runOperation(decontaminateJsonl, rows, { ...options, cache: false, benchmarks: ['gsm8k'] });
  assert.deepEqual([readdirSync(options.cacheDir), hub.requests.length], [[], 1]);
  for (let run = 0; run < 2; run++) {
    const { report, rows: kept } = await runOperation(decontaminateJsonl, rows, options);
    const found = report.matches.map(({ line, benchmark, item }) => `${line} ${benchmark} ${item}`);
    assert.deepEqual(found, ['1 mmlu 1', '2 humaneval HumanEval/7', '3 gsm8k 1', '4 arc Made_1']);
    assert.deepEqual([kept, hub.requests.length], [[rows[4]], 6]);
  }
});

test('a benchmark that is not there fails the run, and files alone download nothing', async () => {
  await using hub = await startMockHub();
  const run = (options) =>
    runOperation(decontaminateJsonl, [createChatRow('q', 'a')], {
      endpoint: hub.url,
      cacheDir: createTempDirectory(),
      ...options,
    });
  await run({ benchmarkFiles: [['mine', writeInputFile([ITEMS.arc])]] });
  assert.deepEqual(hub.requests, []);
  await assert.rejects(run({ benchmarks: ['arc'] }), /arc could not be fetched.*--benchmark-file arc=/);
  await assert.rejects(run({ benchmarks: ['squad'] }), /must be one of/);
  for (const items of [[], [{ body: 'a b c' }], [{ text: 'Paris' }]])
    await assert.rejects(run({ benchmarkFiles: [['b', writeInputFile(items)]] }), { name: 'CleanerError' });
});
