import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanFiles } from '../../src/index.ts';
import { createTempDirectory, ROOT, readJson, readJsonl, runCleanllm, toJsonl, writeJsonl } from '../support/cli.ts';
import { createNearCopy, generateText } from '../support/generated-text.ts';

const createPages = (count, words = 12) => Array.from({ length: count }, (_, i) => ({ text: generateText(i, words) }));
const readDirectoryFiles = (directory) =>
  Object.fromEntries(readdirSync(directory).map((name) => [name, readFileSync(join(directory, name), 'utf8')]));

test('with no file, the sample is cleaned and what was planted in it is found', async () => {
  const cwd = createTempDirectory();
  const { code, stdout } = await runCleanllm(['clean', '--outdir', 'out', '--include-rejected-in-dataset'], { cwd });
  assert.equal(code, 0);
  assert.match(stdout, /^Read 300 records: 255 kept, 45 rejected\.\n/);
  assert.match(stdout, /Results in out\//);
  const planted = readJsonl(join(ROOT, 'sample/sample.jsonl')).map((record) => record.planted);
  readJsonl(join(cwd, 'out/rows.jsonl')).forEach((row, i) => {
    assert.equal(row.source_ref, `bundled-sample:sample.jsonl#${i}`);
    const found = [
      ...row.reasons.map((reason) => reason.toLowerCase()),
      ...Object.keys(row.pii_counts ?? {}),
      ...(row.quality_flags ?? []),
    ];
    assert.ok(planted[i] === 'none' ? found.length === 0 : found.includes(planted[i]), `record ${i}`);
  });
});

test('any number of threads writes the same bytes, up to a broken line', async () => {
  const cwd = createTempDirectory();
  const records = createPages(4200, 200).map(({ text }, i, all) => ({
    text: i % 7 === 6 ? createNearCopy(all[i >> 1].text) : `${text} n${i % 50}@example.com`,
  }));
  writeFileSync(
    join(cwd, 'in.jsonl'),
    `${toJsonl([...records, ...records.slice(0, 100)])}{broken}\n${toJsonl(records.slice(0, 600))}`,
  );
  for (const workers of ['1', '3']) {
    const flags = ['--workers', workers, '--chunking', '--pii', 'mask', '--include-rejected-in-dataset'];
    const { code, stderr } = await runCleanllm(['clean', 'in.jsonl', '--outdir', workers, ...flags], { cwd });
    assert.deepEqual([code, stderr], [2, 'SOURCE_PARSE_ERROR: line 4301 is not valid JSON\n']);
  }
  assert.equal(readJson(join(cwd, '3/SUMMARY.json')).records_read, 4300);
  assert.deepEqual(readDirectoryFiles(join(cwd, '3')), readDirectoryFiles(join(cwd, '1')));
});

test('several files and standard input make one run, and an error names its file', async () => {
  const cwd = createTempDirectory();
  writeJsonl(join(cwd, 'a.jsonl'), createPages(2));
  writeFileSync(join(cwd, 'b.csv'), `text\n${generateText(1, 12)}\n`);
  const input = `${toJsonl([{ text: 'Last words.' }])}{"text": secret}`;
  const { stderr } = await runCleanllm(
    ['clean', 'a.jsonl', 'b.csv', '-', '--outdir', 'out', '--include-rejected-in-dataset'],
    { cwd, input },
  );
  assert.equal(stderr, 'SOURCE_PARSE_ERROR: stdin: line 2 is not valid JSON\n');
  assert.deepEqual(
    readJsonl(join(cwd, 'out/rows.jsonl')).map((row) => [row.record_id, row.source_ref, row.duplicate_of]),
    [
      ['0', 'a.jsonl#0', null],
      ['1', 'a.jsonl#1', null],
      ['2', 'b.csv#0', '1'],
      ['3', 'stdin#0', null],
    ],
  );
});

test("flags win over the Actor's input file, whose storages need a local replacement", async () => {
  const cwd = createTempDirectory();
  writeJsonl(join(cwd, 'in.jsonl'), [{ body: 'Ask a@example.com' }, { body: 'Ask a@example.com' }]);
  writeFileSync(
    join(cwd, 'input.json'),
    JSON.stringify({
      datasetId: 'abc',
      textFields: ['body'],
      pii: 'off',
      exactDedup: true,
      nearDedup: false,
      idField: '',
    }),
  );
  const flags = ['--outdir', 'out', '--input', 'input.json', '--pii', 'mask', '--no-exact-dedup'];
  assert.match(
    (await runCleanllm(['clean', ...flags], { cwd })).stderr,
    /^INVALID_INPUT: datasetId: names a storage on Apify; give a file/,
  );
  await runCleanllm(['clean', 'in.jsonl', ...flags], { cwd });
  assert.deepEqual(readJsonl(join(cwd, 'out/cleaned.jsonl')), [{ text: 'Ask [EMAIL]' }, { text: 'Ask [EMAIL]' }]);
});

test('the record cap stops a run only when a record lies beyond it', async () => {
  const cwd = createTempDirectory();
  const file = writeJsonl(join(cwd, 'in.jsonl'), createPages(501));
  assert.equal((await cleanFiles(file, join(cwd, 'all'), { maxRecords: 501 })).stop_reason, null);
  const { code, stdout } = await runCleanllm(['clean', file, '--outdir', 'out', '--max-records', '500'], { cwd });
  assert.equal(code, 3);
  assert.match(stdout, /^Read 500 records.*Stopped early: RECORD_CAP_REACHED/);
});

test('long exports come in parts, and a rerun removes its own stale parts and nothing else', async () => {
  const cwd = createTempDirectory();
  const out = join(cwd, 'out');
  const options = { workers: 1, nearDedup: false };
  await cleanFiles(
    writeJsonl(
      join(cwd, 'long.jsonl'),
      Array.from({ length: 20_001 }, (_, i) => ({ text: `${i}` })),
    ),
    out,
    options,
  );
  assert.equal(readJsonl(join(out, 'cleaned-001.jsonl')).length, 20_000);
  assert.deepEqual(readJsonl(join(out, 'cleaned-002.jsonl')), [{ text: '20000' }]);
  writeFileSync(join(out, 'cleaned-007.jsonl'), 'mine');
  await cleanFiles(writeJsonl(join(cwd, 'short.jsonl'), createPages(1)), out, options);
  assert.deepEqual(
    readdirSync(out).filter((name) => /^(\.|cleaned)/.test(name)),
    ['cleaned-007.jsonl', 'cleaned.jsonl'],
  );
});

test('a run that cannot start leaves the last results alone, and an output is never an input', async () => {
  const cwd = createTempDirectory();
  const out = join(cwd, 'out');
  await cleanFiles(writeJsonl(join(cwd, 'in.jsonl'), createPages(3)), out);
  const before = readDirectoryFiles(out);
  writeFileSync(join(cwd, 'page.jsonl'), '<!doctype html><p>Hello');
  await assert.rejects(cleanFiles(join(cwd, 'page.jsonl'), out), { code: 'UNSUPPORTED_FORMAT' });
  await assert.rejects(cleanFiles(join(cwd, 'absent.jsonl'), out), { code: 'SOURCE_NOT_FOUND' });
  await assert.rejects(cleanFiles(join(out, 'cleaned.jsonl'), out), /is also an input/);
  assert.deepEqual(readDirectoryFiles(out), before);
  await assert.rejects(cleanFiles(join(cwd, 'in.jsonl'), join(cwd, 'new'), { textFields: ['body'] }), {
    code: 'FIELD_MISSING',
  });
  assert.equal(existsSync(join(cwd, 'new')), false);
});

test('an aborted run keeps what it has done', async () => {
  const cwd = createTempDirectory();
  const controller = new AbortController();
  const controls = { signal: controller.signal, onProgress: () => controller.abort() };
  const summary = await cleanFiles(writeJsonl(join(cwd, 'in.jsonl'), createPages(1200)), cwd, controls);
  assert.deepEqual([summary.stop_reason, readJsonl(join(cwd, 'cleaned.jsonl')).length], ['ABORTED', 500]);
});

test('after a broken line, the command says that the output directory holds the records before it', async () => {
  const input = `${toJsonl(createPages(3))}{broken}\n`;
  const { code, stdout, stderr } = await runCleanllm(['clean', '-', '--outdir', 'out'], {
    cwd: createTempDirectory(),
    input,
  });
  assert.deepEqual([code, stdout], [2, 'The 3 records before the error are in out/.\n']);
  assert.match(stderr, /^SOURCE_PARSE_ERROR: line 4 /);
});
