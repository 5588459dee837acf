import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { scoreIfdJsonl, scoreRmJsonl, scoreTokenJsonl } from '../../src/models/index.ts';
import { readJsonl } from '../support/cli.ts';
import {
  CONTEXT_LENGTH,
  computeExpectedLosses,
  createChatRow,
  createLanguageModel,
  createRewardModel,
  createTestFiles,
} from './tiny-models.ts';

const lm = { model: createLanguageModel(), threads: 1 };
const rm = { model: createRewardModel(), threads: 1 };

async function runScorer(score, rows, options) {
  const { input, output } = createTestFiles(rows);
  const report = await score(input, output, options);
  return { report, rows: readJsonl(output) };
}

const computeMean = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** Each argument is `[context, response]`. */
function computeExpectedIfd(...replies) {
  const conditioned = replies.flatMap(([context, reply]) => computeExpectedLosses(context, reply));
  return Math.exp(
    computeMean(conditioned) - computeMean(replies.flatMap(([, reply]) => computeExpectedLosses('', reply))),
  );
}

const assertClose = (actual, expected) => assert.ok(Math.abs(actual / expected - 1) < 1e-4, `${actual} ≠ ${expected}`);

test('IFD is the ratio of perplexities, in every row shape and independently of the other rows in the batch', async () => {
  const { rows, report } = await runScorer(
    scoreIfdJsonl,
    [
      createChatRow('say abab', 'abab'),
      { instruction: 'say', input: 'abab', output: 'abab' },
      {
        conversations: [
          { from: 'human', value: 'zzzzzzzzzzzz' },
          { from: 'gpt', value: 'abc' },
        ],
      },
      { prompt: 'say abab', chosen: 'abab', rejected: 'no' },
      createChatRow('one', 'two', 'three', 'tree', 'unanswered'),
    ],
    lm,
  );
  const expected = [
    computeExpectedIfd(['say abab\n', 'abab']),
    computeExpectedIfd(['say\n\nabab\n', 'abab']),
    computeExpectedIfd(['zzzzzzzzzzzz\n', 'abc']),
    computeExpectedIfd(['say abab\n', 'abab']),
    computeExpectedIfd(['one\n', 'two'], ['one\ntwo\nthree\n', 'tree']),
  ];
  for (const [index, row] of rows.entries()) assertClose(row._ifd_score, expected[index]);
  assert.equal(report.unhelped_records, 1);
  assert.equal(report.scored_records, 5);
});

test('a tool call is a reply', async () => {
  const call = { role: 'assistant', tool_calls: [{ id: '1', function: { name: 'f', arguments: '{"x":1}' } }] };
  const { rows } = await runScorer(scoreIfdJsonl, [{ messages: [{ role: 'user', content: 'x' }, call] }], lm);
  assertClose(rows[0]._ifd_score, computeExpectedIfd(['x\n', 'f({"x":1})']));
});

test('a long row keeps the end of its prompt and the start of its reply, and is counted', async () => {
  const { rows, report } = await runScorer(
    scoreIfdJsonl,
    [
      createChatRow(`${'z'.repeat(5000)}ab`, 'abc'),
      createChatRow('q', 'r'.repeat(5000)),
      createChatRow('p'.repeat(99), 'pr'.repeat(99)),
      createChatRow('q', 'r'.repeat(61)),
    ],
    lm,
  );
  assertClose(rows[0]._ifd_score, computeExpectedIfd([`${'z'.repeat(CONTEXT_LENGTH - 7)}ab\n`, 'abc']));
  assertClose(rows[1]._ifd_score, computeExpectedIfd(['q\n', 'r'.repeat(CONTEXT_LENGTH - 3)]));
  assertClose(rows[2]._ifd_score, computeExpectedIfd([`${'p'.repeat(30)}\n`, 'pr'.repeat(16)]));
  assert.equal(report.truncated_records, 3);
});

test('a row that cannot be scored gets null, is counted by reason, and is not dropped by a threshold', async () => {
  const input = [
    { text: 'plain' },
    createChatRow('q', ' '),
    createChatRow('', 'a'),
    createChatRow('say abab', 'abab'),
    createChatRow('zzzz', 'abc'),
  ];
  const { rows, report } = await runScorer(scoreIfdJsonl, input, { ...lm, lowThreshold: 0.9 });
  assert.deepEqual(
    rows.map((row) => row._ifd_score === null),
    [true, true, true, false],
  );
  assert.deepEqual(report.unscored_records, { not_a_conversation: 1, no_response: 1, no_instruction: 1 });
  assert.equal(report.dropped_records, 1);
});

test('a file with nothing to score fails and leaves nothing', async () => {
  for (const [rows, message] of [
    [[], /no rows/],
    [[{ text: 'plain' }], /not_a_conversation: 1/],
  ]) {
    const { input, output } = createTestFiles(rows);
    await assert.rejects(scoreIfdJsonl(input, output, lm), { code: 'INVALID_INPUT', message });
    assert.equal(existsSync(output) || existsSync(`${output}.resume`), false);
  }
});

test('a scored row keeps its own bytes', async () => {
  const { input, output } = createTestFiles([]);
  writeFileSync(input, '{"id": 12345678901234567890,  "w": 1.0, "prompt": "q", "completion": "good"}\n');
  await scoreRmJsonl(input, output, rm);
  assert.equal(
    readFileSync(output, 'utf8'),
    '{"id": 12345678901234567890,  "w": 1.0, "prompt": "q", "completion": "good","_rm_score":1.505}\n',
  );
});

test('token noise is the fraction of high-loss response tokens, with their offsets in code points', async () => {
  const { rows } = await runScorer(
    scoreTokenJsonl,
    [createChatRow('## q', 'clean'), createChatRow('q', 'a😀b##', '#', 'é!')],
    lm,
  );
  assert.deepEqual([rows[0]._token_noise_score, rows[0]._token_noise_spans], [0, []]);
  assertClose(rows[1]._token_noise_score, 8 / 11);
  assert.deepEqual(rows[1]._token_noise_spans, [
    { turn: 1, start: 1, end: 2 },
    { turn: 1, start: 3, end: 5 },
    { turn: 3, start: 0, end: 1 },
  ]);
  const lenient = await runScorer(scoreTokenJsonl, [createChatRow('q', '##')], { ...lm, noiseThreshold: 30 });
  assert.equal(lenient.rows[0]._token_noise_score, 0);
});

test('the reward is the raw logit for the last reply', async () => {
  const input = [
    createChatRow('a', 'good good'),
    createChatRow('good', 'bad bad bad'),
    createChatRow('a', 'good', 'a', 'bad'),
    createChatRow('a', 'broken'),
  ];
  const { rows, report } = await runScorer(scoreRmJsonl, input, rm);
  assert.deepEqual(
    rows.map((row) => row._rm_score),
    [2.505, -2.485, -0.485, null],
  );
  assert.deepEqual(report.unscored_records, { not_finite: 1 });
  assert.deepEqual([report.min_score, report.mean_score, report.max_score], [-2.485, -0.155, 2.505]);
});

test('truncating a long question preserves the answer and the closing separator', async () => {
  const { rows, report } = await runScorer(
    scoreRmJsonl,
    [createChatRow(`bad ${'a '.repeat(500)}good`, 'good good'), createChatRow('a', 'good '.repeat(500))],
    rm,
  );
  assert.deepEqual(
    rows.map((row) => row._rm_score),
    [2.515, CONTEXT_LENGTH - 4 + 0.505],
  );
  assert.equal(report.truncated_records, 2);
});

test('a model for another task is refused', async () => {
  const { input, output } = createTestFiles([createChatRow('a', 'good')]);
  await assert.rejects(scoreRmJsonl(input, output, { model: createRewardModel(2) }), /is not a reward model/);
  await assert.rejects(scoreIfdJsonl(input, output, rm), /is not a language model/);
  assert.equal(existsSync(output), false);
});

test('progress rises while a batch is being scored', async () => {
  const reported = [];
  const rows = Array.from({ length: 200 }, (_, index) => createChatRow('a', 'good '.repeat(1 + (index % 50))));
  await runScorer(scoreRmJsonl, rows, { ...rm, onProgress: (progress) => reported.push(progress.rows) });
  assert.ok(new Set(reported).size > 8);
  assert.deepEqual(
    reported,
    reported.toSorted((a, b) => a - b),
  );
  assert.equal(reported.at(-1), 200);
});
