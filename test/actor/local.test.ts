import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { createTempDirectory, readJson, readJsonl, startEntryPoint, toJsonl } from '../support/cli.ts';
import { generatePages } from './pages.ts';

/** Creates a working directory whose local storage contains `files`. */
function createLocalStorage(files: Record<string, string>) {
  const cwd = createTempDirectory();
  const resolvePath = (path: string) => join(cwd, 'storage', path);
  const writeStorageFile = (path: string, content: string) => {
    mkdirSync(dirname(resolvePath(path)), { recursive: true });
    writeFileSync(resolvePath(path), content);
  };
  for (const [path, content] of Object.entries(files)) writeStorageFile(path, content);
  async function run(input?: object | string, env = {}) {
    if (input)
      writeStorageFile(
        'key_value_stores/default/INPUT.json',
        typeof input === 'string' ? input : JSON.stringify(input),
      );
    const { code, stdout, stderr } = await startEntryPoint('src/main.ts', [], { cwd, env }).finished;
    return { code, log: stdout + stderr };
  }
  return { resolvePath, run, readSummary: () => readJson(resolvePath('key_value_stores/default/SUMMARY.json')) };
}

test('with no input the sample is cleaned, and the log says where the results are', async () => {
  const { resolvePath, run, readSummary } = createLocalStorage({});
  const { code, log } = await run();
  assert.equal(code, 0, log);
  assert.ok(
    log.includes(resolvePath('datasets/default')) && log.includes(resolvePath('key_value_stores/default')),
    log,
  );
  const kept = readSummary().records_kept;
  const rows = readdirSync(resolvePath('datasets/default')).map((name) =>
    readJson(resolvePath(`datasets/default/${name}`)),
  );
  assert.equal(rows.length, kept);
  assert.deepEqual(
    readJsonl(resolvePath('key_value_stores/default/cleaned.jsonl')),
    rows.map(({ text }) => ({ text })),
  );
});

test('a dataset id names a local directory, large integers keep their digits, and a budget can be simulated', async () => {
  const items = generatePages(30).map(({ text }, index) => [
    `datasets/crawl/${`${index + 1}`.padStart(9, '0')}.json`,
    `{\n  "text": ${JSON.stringify(text)},\n  "post": 12345678901234567891\n}`,
  ]);
  const { resolvePath, run, readSummary } = createLocalStorage(Object.fromEntries(items));
  const env = { ACTOR_TEST_PAY_PER_EVENT: '1', ACTOR_MAX_TOTAL_CHARGE_USD: '0.002' };
  const { code, log } = await run({ datasetId: 'crawl', keepFields: ['post'] }, env);
  assert.equal(code, 0, log);
  assert.deepEqual([readSummary().stop_reason, readSummary().records_charged], ['CHARGE_LIMIT', 19]);
  assert.match(readFileSync(resolvePath('datasets/default/000000019.json'), 'utf8'), /"post": 12345678901234567891\b/);
});

test('a store id names a local directory, and a named manifest store persists from run to run', async () => {
  const { run, readSummary } = createLocalStorage({ 'key_value_stores/files/pages.jsonl': toJsonl(generatePages(20)) });
  const input = {
    keyValueStoreId: 'files',
    keyValueStoreKey: 'pages.jsonl',
    mode: 'manifest',
    manifestStoreName: 'weekly',
  };
  for (const state of ['new', 'unchanged']) {
    const { code, log } = await run(input);
    assert.equal(code, 0, log);
    assert.equal(readSummary().states[state], 20);
  }
});

test('a source in the default storage is refused before the SDK empties it', async () => {
  const { resolvePath, run } = createLocalStorage({ 'datasets/default/000000001.json': '{"text": "Keep me."}' });
  for (const input of [{ datasetId: 'default' }, { payload: { resource: { defaultDatasetId: 'default' } } }]) {
    const { code, log } = await run(input);
    assert.equal(code, 1);
    assert.match(log, /INVALID_INPUT: (d|defaultD)atasetId/);
    assert.ok(existsSync(resolvePath('datasets/default/000000001.json')));
  }
});

test('an input that is not JSON fails without being quoted, and does not clean the sample', async () => {
  const { code, log } = await createLocalStorage({}).run('{"sourceUrl": quokka}');
  assert.equal(code, 1);
  assert.match(log, /INVALID_INPUT/);
  assert.doesNotMatch(log, /quokka/);
});
