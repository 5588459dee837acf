import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanFiles } from '../../src/index.ts';
import { createIsolatedEnv, createTempDirectory, ROOT, readJson, runCleanllm, writeJsonl } from '../support/cli.ts';
import { generateText } from '../support/generated-text.ts';

test('a run takes more files than the process may have open', () => {
  const cwd = createTempDirectory();
  const files = Array.from({ length: 300 }, (_, i) =>
    writeJsonl(join(cwd, `${i}.jsonl`), [{ text: generateText(i, 12) }]),
  );
  const command = [process.execPath, join(ROOT, 'src/cli.ts'), 'clean', ...files, '--outdir', 'out'];
  execFileSync('sh', ['-c', 'ulimit -n 128 && exec "$@"', 'sh', ...command], { cwd, env: createIsolatedEnv() });
  assert.equal(readJson(join(cwd, 'out/SUMMARY.json')).records_kept, 300);
});

test('kept fields that every chunk repeats do not pile up in memory', async () => {
  const cwd = createTempDirectory();
  const html = '中'.padEnd(60_000, '<p>');
  const pages = Array.from({ length: 40 }, (_, i) => ({
    text: generateText(i, 400),
    html: i === 0 ? html.repeat(40) : html,
  }));
  const flags = ['--chunking', '--chunk-size', '100', '--chunk-overlap', '0', '--keep-fields', 'html'];
  const { code, stdout } = await runCleanllm(
    ['clean', writeJsonl(join(cwd, 'in.jsonl'), pages), '--outdir', 'out', ...flags],
    {
      cwd,
      env: { NODE_OPTIONS: '--max-old-space-size=128' },
    },
  );
  assert.equal(code, 0);
  assert.match(stdout, /40 kept as 1,\d{3} chunks/);
});

test('a text of many megabytes is rejected in little memory, unless it shrinks below the limit', async () => {
  const cwd = createTempDirectory();
  const texts = ['one  \ufb01ne line\n'.repeat(1_000_000), `one${' '.repeat(2_000_000)}two`];
  const file = writeJsonl(
    join(cwd, 'in.jsonl'),
    texts.map((text) => ({ text })),
  );
  const env = { NODE_OPTIONS: '--max-old-space-size=128' };
  const { stdout } = await runCleanllm(
    ['clean', file, '--outdir', 'out', '--max-chars', '200000', '--remove-boilerplate', '--workers', '2'],
    {
      cwd,
      env,
    },
  );
  assert.match(stdout, /1 kept, 1 rejected\.\n +Rejected: +TOO_LONG 1\n/);
});

test("a rerun removes the last clean run's files, even after an estimate in the same directory", async () => {
  const [outdir, file] = [
    createTempDirectory(),
    writeJsonl(join(createTempDirectory(), 'in.jsonl'), [{ text: generateText(1) }]),
  ];
  await cleanFiles(file, outdir, { chunking: true, exportFormat: 'rag-chunks' });
  for (let i = 0; i < 2; i++) await cleanFiles(file, outdir, { mode: 'estimate' });
  assert.ok(readdirSync(outdir).includes('chunks.jsonl'));
  const { exports } = await cleanFiles(file, outdir, { pii: 'mask' });
  assert.deepEqual(readdirSync(outdir).sort(), [...exports, 'SUMMARY.json', 'rows.jsonl'].sort());
});
