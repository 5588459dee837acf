import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createIsolatedEnv, createTempDirectory, ROOT, readJson, readJsonl, writeJsonl } from '../support/cli.ts';
import { getNamedExample } from '../support/docs.ts';

test('the stage of docs/architecture.md needs only its file and an entry in the list', () => {
  const cwd = createTempDirectory();
  for (const name of ['src', 'package.json']) cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  for (const name of ['node_modules', 'dist']) symlinkSync(join(ROOT, name), join(cwd, name));
  writeFileSync(join(cwd, 'src/stages/max-lines.ts'), getNamedExample('built-in-stage', 'architecture.md'));
  const listPath = join(cwd, 'src/stages/index.ts');
  const list = readFileSync(listPath, 'utf8').replace('  qualityStage,\n', '$&  maxLinesStage,\n');
  writeFileSync(listPath, `import { maxLinesStage } from './max-lines.ts';\n${list}`);
  writeJsonl(join(cwd, 'in.jsonl'), [{ text: 'one\ntwo' }, { text: 'one\ntwo\nthree' }]);

  const args = ['src/cli.ts', 'clean', 'in.jsonl', '--outdir', 'out', '--max-lines', '2'];
  execFileSync(process.execPath, args, { cwd, env: createIsolatedEnv() });
  assert.partialDeepStrictEqual(readJsonl(join(cwd, 'out/rows.jsonl')), [{ line_count: 2 }]);
  const summary = readJson(join(cwd, 'out/SUMMARY.json'));
  assert.partialDeepStrictEqual(summary, { lines_total: 5, reasons: { TOO_MANY_LINES: 1 } });
});
