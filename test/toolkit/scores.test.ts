import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { filterJsonl, scoreVerbosityJsonl, selectJsonl } from '../../src/index.ts';
import { createChatRow, createToolCallRow, runOperation, writeInputFile } from '../support/chats.ts';
import { createTempDirectory, readJsonl } from '../support/cli.ts';

const SCORED = [0.3, 0.9, null, 1.2, 0.9, 0.1].map((score, id) => ({ id, _ifd_score: score, meta: { n: id } }));
const ids = ({ rows }) => rows.map(({ id }) => id);

function rawFile(name, content) {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, content);
  return path;
}

test('filter bounds are inclusive, and the log has the reason for each dropped row', async () => {
  const rejectedLog = join(createTempDirectory(), 'log.jsonl');
  assert.deepEqual(ids(await runOperation(filterJsonl, SCORED, { minIfd: 0.3, maxIfd: 0.9, rejectedLog })), [0, 1, 4]);
  const log = readJsonl(rejectedLog);
  assert.deepEqual(
    log.map((row) => row._rejection_reason),
    ['missing score _ifd_score', '_ifd_score 1.2 > max_ifd 0.9', '_ifd_score 0.1 < min_ifd 0.3'],
  );
  assert.deepEqual([log[0].meta, log[0]._rejected_by], [{ n: 2 }, 'filter']);
  assert.match(log[0]._rejected_at, /^\d{4}-.*Z$/);
});

test('filter reads nested fields, absent ones and the cells of a CSV file', async () => {
  assert.deepEqual(
    ids(await runOperation(filterJsonl, SCORED, { scoreExpr: '_ifd_score is None or meta.n > 4' })),
    [2, 5],
  );
  const csv = rawFile('in.csv', 'id,_rm_score\na,10\nb,9\nc,\n');
  assert.deepEqual(ids(await runOperation(filterJsonl, csv, { minRm: 9.5 })), ['a']);
});

test('a check that cannot run fails and writes nothing', async () => {
  const output = join(createTempDirectory(), 'out.jsonl');
  const input = writeInputFile(SCORED);
  await assert.rejects(filterJsonl(input, output, { minRm: 0 }), { code: 'FIELD_MISSING', message: /_rm_score/ });
  await assert.rejects(filterJsonl(input, output, { scoreExpr: 'typo > 0' }), /typo/);
  await assert.rejects(
    filterJsonl(input, output, { scoreExpr: 'len(id) > 0' }),
    /could not be evaluated for any row: len needs/,
  );
  await assert.rejects(
    filterJsonl(writeInputFile([{ _rm_score: 'high' }]), output, { minRm: 0 }),
    /could not be evaluated for any row/,
  );
  await assert.rejects(filterJsonl(input, output), /at least one rule/);
  await assert.rejects(filterJsonl(input, output, { minIfd: 0, rejectedLog: output }), /two outputs/);
  await assert.rejects(selectJsonl(input, output, { top: 1, sortBy: 'typo' }), /typo/);
  await assert.rejects(scoreVerbosityJsonl(input, output), /No row is a conversation/);
  for (const top of [0, -1, 1.5, '101%', 'ten'])
    await assert.rejects(selectJsonl(input, output, { top }), /top must be/);
  assert.ok(!existsSync(output));
});

test('select ranks by score, keeps ties in order and never takes an unscored row', async () => {
  assert.deepEqual(ids(await runOperation(selectJsonl, SCORED, { top: '50%' })), [3, 1, 4]);
  assert.deepEqual(
    ids(await runOperation(selectJsonl, SCORED, { top: 2, scoreExpr: '-abs(_ifd_score - 0.9)' })),
    [1, 4],
  );
  const all = await runOperation(selectJsonl, SCORED, { top: 99 });
  assert.deepEqual([ids(all), all.report.unscored_records], [[3, 1, 4, 0, 5], 1]);
});

test('rows keep their bytes, and an invalid line stops the run unless it is skipped', async () => {
  const best = '{ "s" : 2.50, "id": 12345678901234567890, "t": "\\u00e9\u2028" }';
  const input = rawFile('in.jsonl', `{"s":1}\n{"s":9\n\n${best}\n`);
  await assert.rejects(runOperation(selectJsonl, input, { top: 1, sortBy: 's' }), /line 2/);
  for (const [operation, options] of [
    [selectJsonl, { top: 1, sortBy: 's' }],
    [filterJsonl, { scoreExpr: 's > 2' }],
  ]) {
    const { output } = await runOperation(operation, input, { ...options, skipInvalid: true });
    assert.equal(readFileSync(output, 'utf8'), `${best}\n`);
  }
});

test('score-verbosity adds the three scores', async () => {
  const { rows, report } = await runOperation(scoreVerbosityJsonl, [
    createChatRow('two words', 'a b c d A b c d'),
    { instruction: 'Why?', output: 'It floats. In conclusion, yes. I hope this helps! Bye.' },
    createChatRow('你好', '你好，世界'),
    { messages: createToolCallRow().messages.slice(0, 2) },
    createChatRow('q', ' '),
  ]);
  assert.deepEqual(
    rows.map((row) => [row._verbosity_score, row._repetition_score, row._filler_score]),
    [
      [4, 0.25, 0],
      [10, 0, 0.5],
      [2.5, 0, 0],
      [0, 0, 0],
      [null, null, null],
    ],
  );
  assert.deepEqual([report.scored_records, report.unscored_records, report.verbosity.p50], [4, 1, 4]);
});

test('score-verbosity drops rows above a maximum and replaces old scores', async () => {
  const input = [createChatRow('q', 'a b c', { v: 99 }), createChatRow('q', 'a b c d')];
  const { rows } = await runOperation(scoreVerbosityJsonl, input, { maxVerbosity: 3, verbosityField: 'v' });
  assert.deepEqual(
    rows.map(({ v }) => v),
    [3],
  );
});
