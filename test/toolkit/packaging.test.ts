import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { gunzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import {
  auditBundle,
  dedupJsonl,
  makeManifest,
  mergeJsonl,
  sampleJsonl,
  shardJsonl,
  splitJsonl,
} from '../../src/index.ts';
import { toJsonl } from '../support/cli.ts';
import {
  createAssistantMessage,
  createChatRow,
  createContestRows,
  createSystemMessage,
  createUserMessage,
  createWorkspace,
} from './fixtures.ts';

const ids = (rows) => rows.map(({ id }) => id);
const createNumberedRows = (rows) => rows.map((row, id) => ({ ...row, id }));
const sha256 = (path) => createHash('sha256').update(readFileSync(path)).digest('hex');

async function getKeptIds(rows, options) {
  const workspace = createWorkspace(createNumberedRows(rows));
  await dedupJsonl(workspace.input, workspace.output, options);
  return ids(workspace.rows());
}

test('dedup by record ignores layout, key order and escapes, but no digit or type', async () => {
  const kept = [
    '{"a": "é", "b": {"x": 1, "y": 2}}',
    '{"n":9007199254740993}',
    '{"n":9007199254740992}',
    '{"g":0.5}',
    '{"g":"0.5"}',
    '{"s":"\\ud800"}',
    '{"s":"\\ud801"}',
  ];
  const workspace = createWorkspace(`${[...kept, '{"b":{"y":2,"x":1},"a":"\\u00e9"}'].join('\n')}\n`);
  const report = await dedupJsonl(workspace.input, workspace.output);
  assert.equal(workspace.text(), `${kept.join('\n')}\n`);
  assert.deepEqual(report.duplicate_examples, [{ line: 8, reason: 'duplicate' }]);
});

test('dedup by record keeps exactly the distinct values', async () => {
  const text = fc.string({ unit: fc.constantFrom('1', ':', '"', ']', '}', ','), maxLength: 2 });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      text,
      fc.constantFrom(1, 11, null),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(text, tie('value'), { maxKeys: 2 }),
    ),
  }));
  const rows = JSON.parse(JSON.stringify(await fc.sample(fc.record({ v: value }), { seed: 3, numRuns: 600 })));
  const workspace = createWorkspace(rows);
  await dedupJsonl(workspace.input, workspace.output);
  assert.deepEqual(
    workspace.rows(),
    rows.filter((row, index) => rows.findIndex((other) => isDeepStrictEqual(row, other)) === index),
  );
});

test('dedup by prompt and by code see every shape, images and tool calls, and empty keys never match', async () => {
  const picture = (url) =>
    createChatRow(
      [
        { type: 'text', text: 'What?' },
        { type: 'image_url', image_url: { url } },
      ],
      'A cat.',
    );
  const prompts = [
    createChatRow('Add one', 'x'),
    { instruction: 'Add one', output: 'y' },
    { conversations: [{ from: 'human', value: ' Add\n one' }] },
    { messages: [createSystemMessage('Be brief'), createUserMessage('Add one')] },
    picture('a.png'),
    picture('b.png'),
    { text: 'no prompt' },
    { text: 'no prompt' },
    { messages: [createSystemMessage('Be brief'), createUserMessage(''), createAssistantMessage('a')] },
    { messages: [createSystemMessage('Be brief'), createUserMessage(''), createAssistantMessage('b')] },
  ];
  assert.deepEqual(await getKeptIds(prompts, { by: 'prompt' }), [0, 2, 3, 4, 5, 6, 7, 8, 9]);
  assert.deepEqual(await getKeptIds(prompts, { by: 'prompt', normalized: true }), [0, 3, 4, 5, 6, 7, 8, 9]);
  const call = (id, city) => ({
    messages: [{ role: 'assistant', tool_calls: [{ id, function: { name: 'f', arguments: city } }] }],
  });
  const answers = [
    call('a', 'Oslo'),
    call('b', 'Oslo'),
    call('a', 'Rome'),
    createChatRow('Q', ''),
    createChatRow('Q', ''),
  ];
  assert.deepEqual(await getKeptIds(answers, { by: 'code' }), [0, 2, 3, 4]);
});

test('a long shared system prompt does not make rows near duplicates', async () => {
  const words = (prefix, count) => Array.from({ length: count }, (_, index) => prefix + index).join(' ');
  const row = (question) => ({
    messages: [
      createSystemMessage(words('rule', 500)),
      createUserMessage(question),
      createAssistantMessage(words('yes', 20)),
    ],
  });
  const rows = [row(words('a', 100)), row(words('b', 20)), row(words('c', 20)), row(`${words('a', 100)} Thanks.`)];
  assert.deepEqual(await getKeptIds(rows, { near: true }), [0, 1, 2]);
  assert.deepEqual(await getKeptIds(rows, { near: true, nearThreshold: 1 }), [0, 1, 2, 3]);
});

test('an invalid line stops a command and leaves no output, unless it is skipped', async () => {
  const workspace = createWorkspace('{"a":1}\n{"secret\n{"a":2}\n');
  const commands = [
    (options) => dedupJsonl(workspace.input, workspace.output, options),
    (options) => mergeJsonl([workspace.input], workspace.output, options),
    (options) => sampleJsonl(workspace.input, workspace.output, { numRows: 5, ...options }),
  ];
  for (const command of commands) {
    await assert.rejects(command({}), ({ message }) => /line 2 /.test(message) && !message.includes('secret'));
    assert.deepEqual(readdirSync(workspace.dir), ['data.jsonl']);
  }
  for (const command of commands) {
    assert.equal((await command({ skipInvalid: true })).invalid_json_rows, 1);
    assert.equal(workspace.text(), '{"a":1}\n{"a":2}\n');
  }
});

test('an output that is an input is refused', async () => {
  const { input, text, dir, path } = createWorkspace(createContestRows(2));
  await shardJsonl(input, dir);
  const attempts = [
    () => dedupJsonl(input, input),
    () => mergeJsonl([path('shard-00000.jsonl'), input], input),
    () => sampleJsonl(input, input, { numRows: 1 }),
    () => shardJsonl(path('shard-00000.jsonl'), dir, { size: 1 }),
    () => makeManifest(dir, input),
  ];
  for (const attempt of attempts) await assert.rejects(attempt, /is also an input/);
  assert.equal(text('data.jsonl'), toJsonl(createContestRows(2)));
});

test('merge joins files that lack a last line end, and dedups across them', async () => {
  const workspace = createWorkspace('{"a":1,"b":2}');
  workspace.write('more.jsonl', '{"b":2,"a":1}\r\n{"c":3}');
  const report = await mergeJsonl([workspace.input, workspace.path('more.jsonl')], workspace.output, { dedup: true });
  assert.equal(workspace.text(), '{"a":1,"b":2}\n{"c":3}\n');
  assert.deepEqual(report, { total_rows: 3, written_rows: 2, duplicate_rows: 1, invalid_json_rows: 0 });
});

test('a seed samples the same rows as in Python cleanllm', async () => {
  const rows = createNumberedRows(
    Array.from({ length: 50 }, (_, index) => createChatRow(`${index}`, 'x', { source: 'abc'[(index % 7) % 3] })),
  );
  const workspace = createWorkspace(rows);
  await sampleJsonl(workspace.input, workspace.output, { numRows: 5 });
  assert.deepEqual(ids(workspace.rows()), [8, 10, 17, 19, 35]);
  const report = await sampleJsonl(workspace.input, workspace.output, { numRows: 8, stratify: ['source'] });
  assert.deepEqual(ids(workspace.rows()), [6, 9, 17, 25, 31, 35, 44, 46]);
  assert.deepEqual(report.strata_counts_sampled, { a: 4, b: 2, c: 2 });
  await splitJsonl(workspace.input, workspace.dir, { ratio: 0.75 });
  assert.deepEqual(ids(workspace.rows('data_val.jsonl')), [2, 27, 37, 5, 34, 6, 8, 14, 15, 17, 1, 7, 40]);
});

test('sample is capped at the row count, and takes only valid rows under a schema', async () => {
  const workspace = createWorkspace([...createContestRows(3), createChatRow('Q', 'A')]);
  const report = await sampleJsonl(workspace.input, workspace.output, { numRows: 10, schema: 'cp_sft_v1' });
  assert.deepEqual([workspace.rows(), report.sampled_rows, report.invalid_schema_rows], [createContestRows(3), 3, 1]);
  await assert.rejects(sampleJsonl(workspace.input, workspace.output, { numRows: 1.5 }), /must be an integer/);
});

test('split loses nothing and keeps each prompt on one side', async () => {
  const rows = createNumberedRows(
    Array.from({ length: 300 }, (_, index) =>
      createChatRow(`Question${' '.repeat(1 + (index % 2))}${index % 101}`, `${index}`),
    ),
  );
  const workspace = createWorkspace(rows);
  await splitJsonl(workspace.input, workspace.dir);
  const [train, validation] = ['train', 'val'].map((side) => ids(workspace.rows(`data_${side}.jsonl`)));
  assert.deepEqual(
    [...train, ...validation].sort((a, b) => a - b),
    ids(rows),
  );
  assert.ok(Math.abs(train.length - 270) <= 1);
  const trained = new Set(train.map((id) => id % 101));
  assert.deepEqual(
    validation.filter((id) => trained.has(id % 101)),
    [],
  );

  const distinct = createWorkspace(createContestRows(100));
  await splitJsonl(distinct.input, distinct.dir, { ratio: 0.29, shuffle: false });
  assert.deepEqual(distinct.rows('data_train.jsonl'), createContestRows(29));
});

test('an audit bundle is reproducible, safe in a spreadsheet, and never replaces a review', async () => {
  const workspace = createWorkspace(`\n${toJsonl([createChatRow('Q', 'A', { id: '=1+1', source: 'a,b' })])}`);
  const audit = (more = {}) => auditBundle(workspace.input, workspace.path('audit'), { numRows: 5, ...more });
  await audit();
  assert.equal(workspace.text('audit/audit_index.csv').split('\n')[1], `1,2,'=1+1,"a,b",,,false,2,,,,`);
  const { files } = workspace.json('audit/manifest.json');
  assert.equal(files.length, 4);
  for (const file of files) assert.equal(file.sha256, sha256(workspace.path(`audit/${file.path}`)));
  await audit();
  assert.deepEqual(workspace.json('audit/manifest.json').files, files);
  appendFileSync(workspace.path('audit/audit_index.csv'), 'a note');
  await assert.rejects(audit(), /audit_index\.csv was edited/);
  await audit({ overwrite: true });
  assert.deepEqual(workspace.json('audit/manifest.json').files, files);
});

test('sharding again replaces only the old shards, and only when it succeeds', async () => {
  const workspace = createWorkspace(createContestRows(5));
  const directory = workspace.path('shards');
  await shardJsonl(workspace.input, directory, { size: 1 });
  workspace.write('shards/notes.txt', 'mine');
  await shardJsonl(workspace.input, directory, { size: 3, gzip: true });
  const names = ['shard-00000.jsonl.gz', 'shard-00001.jsonl.gz'];
  appendFileSync(workspace.input, '{broken\n');
  await assert.rejects(shardJsonl(workspace.input, directory, { size: 1, gzip: true }), /line 6/);
  assert.deepEqual(readdirSync(directory).sort(), ['notes.txt', ...names]);
  assert.equal(
    names.map((name) => gunzipSync(readFileSync(`${directory}/${name}`))).join(''),
    toJsonl(createContestRows(5)),
  );

  workspace.write('shards/empty.jsonl', '');
  await makeManifest(directory, workspace.path('manifest.json'));
  const { shards, total_records } = workspace.json('manifest.json');
  assert.deepEqual(
    shards.map(({ records }) => records),
    [0, 3, 2],
  );
  assert.deepEqual([total_records, shards[1].sha256], [5, sha256(`${directory}/${names[0]}`)]);
  await assert.rejects(makeManifest(workspace.path('absent'), workspace.output), /SOURCE_NOT_FOUND/);
  assert.ok(!existsSync(workspace.output));
});

test('split never writes an empty set unless the ratio asks for one', async () => {
  const createRows = (count, getFields) =>
    Array.from({ length: count }, (_, index) => createChatRow('Tell a joke', `Joke ${index}`, getFields?.(index)));
  const getSizes = async (rows, options) => {
    const { input, dir } = createWorkspace(rows);
    const { train_count, val_count } = await splitJsonl(input, dir, options);
    return [train_count, val_count];
  };
  await assert.rejects(getSizes(createRows(100)), /All 100 rows have the same prompt.*--no-group-prompts/);
  await assert.rejects(getSizes(createRows(1)), /fewer than 2 rows/);
  assert.deepEqual(await getSizes(createRows(100), { groupPrompts: false }), [90, 10]);
  assert.deepEqual(await getSizes(createRows(100), { ratio: 1 }), [100, 0]);
  assert.deepEqual(await getSizes(createRows(100, (index) => ({ images: [`${index}.png`] }))), [90, 10]);
  assert.deepEqual(await getSizes([...createContestRows(5), ...createRows(95)], { shuffle: false }), [95, 5]);
  assert.deepEqual(await getSizes(createContestRows(3), { ratio: 0.1 }), [1, 2]);
});

test('a misspelled library option is an error, and any other unknown one a warning', async () => {
  const { input, output } = createWorkspace([{ id: 1 }]);
  await assert.rejects(mergeJsonl([input], output, { dedub: true }), /Did you mean dedup/);
  const warnings: string[] = [];
  await mergeJsonl([input], output, { compression: 'high', onWarning: (message) => warnings.push(message) });
  assert.deepEqual(warnings, ['Unknown option compression is ignored.']);
});
