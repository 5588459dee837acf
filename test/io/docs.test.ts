import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { createTempDirectory, readJsonl } from '../support/cli.ts';
import { getCodeBlocks, runShell } from '../support/docs.ts';

test('the example in docs/files.md cleans a compressed spreadsheet export from standard input', async () => {
  const cwd = createTempDirectory();
  await runShell(getCodeBlocks('docs/files.md', 'sh')[0], cwd);
  const rows = readJsonl(join(cwd, 'out/rows.jsonl')).map((row) => [row.record_id, row.text]);
  assert.deepEqual(rows, [['007', 'The printer on the second floor jams when the paper is damp.']]);
});
