// The other tests run the sources. These compare the build with them, wherever bundling changes how a module loads.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createTempDirectory, ROOT, startEntryPoint, toJsonl } from './support/cli.ts';

async function runInDirectory(entry, inputs, commands) {
  const cwd = createTempDirectory();
  for (const [name, content] of Object.entries(inputs)) writeFileSync(join(cwd, name), content);
  for (const command of commands) {
    const { code, stderr } = await startEntryPoint(entry, command.split(' '), { cwd }).finished;
    assert.equal(code, 0, stderr);
  }
  const names = readdirSync(join(cwd, 'out')).filter((name) => /\.(jsonl|parquet)$/.test(name));
  assert.ok(names.length > 0);
  return names.map((name) => [name, readFileSync(join(cwd, 'out', name), 'latin1')]);
}

async function assertSameOutputs(inputs, ...commands) {
  const runs = ['dist/cli.js', 'src/cli.ts'].map((entry) => runInDirectory(entry, inputs, commands));
  assert.deepEqual(...(await Promise.all(runs)));
}

test('the built command loads the HTML converter, readers and writers on demand', async () => {
  const inputs = {
    'page.html': `<main><h1>Tides</h1><p>${'The tide is low in the harbour. '.repeat(20)}</p></main>`,
    'rows.csv': 'text\n"Write to ann@example.org, please."\n',
  };
  await assertSameOutputs(inputs, 'clean page.html rows.csv --outdir out --pii mask --export-format parquet');
});

test('the built command runs clean and a toolkit command on two threads', async () => {
  const rows = Array.from({ length: 7000 }, (_, index) => ({ text: `Row ${index} is by u${index}@example.org.` }));
  await assertSameOutputs(
    { 'rows.jsonl': toJsonl(rows) },
    'clean rows.jsonl --outdir out --workers 2',
    'redact-pii rows.jsonl -o out/redacted.jsonl --workers 2',
  );
});

test('each module that a worker thread imports has a built file with the same exports, as has the library', async () => {
  for (const path of ['index', 'pipeline/threads/worker', 'queue/processor', 'toolkit/transform/redact-pii']) {
    const [built, source] = await Promise.all([import(`../dist/${path}.js`), import(`../src/${path}.ts`)]);
    assert.deepEqual(Object.keys(built), Object.keys(source));
  }
});

test('the built command is executable, as a link from npm link needs', { skip: process.platform === 'win32' }, () => {
  assert.match(execFileSync(join(ROOT, 'dist/cli.js'), ['--version'], { encoding: 'utf8' }), /^\d+\.\d+\.\d+/);
});
