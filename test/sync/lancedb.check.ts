// The tests of store-suite.ts run against LanceDB in lancedb.test.ts. The example downloads the default model.
import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { createTempDirectory, ROOT } from '../support/cli.ts';
import { getNamedExample, runShell } from '../support/docs.ts';
import { defineRecoveryTests } from './recovery-suite.ts';
import { createLanceTarget } from './support.ts';

defineRecoveryTests(createLanceTarget);

const DOCUMENTS = {
  'billing.md':
    '# Billing\n\n## Invoices\n\nInvoices are issued on the first day of each month and sent as PDF files.\n',
  'refunds.md': '# Refunds\n\nIf you cancel within 30 days of purchase, we return the full payment to your card.\n',
  'account.md': '# Account\n\n## Passwords\n\nReset a forgotten password with the link on the sign-in page.\n',
};

test("the example of docs/sync.md goes from a directory to the query's chunk, with the default model", async () => {
  const cwd = createTempDirectory();
  mkdirSync(join(cwd, 'docs'));
  for (const [name, text] of Object.entries(DOCUMENTS)) writeFileSync(join(cwd, 'docs', name), text);
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  const program = getNamedExample('query', 'sync.md');
  const entryPoint = pathToFileURL(join(ROOT, 'src/index.ts'));
  writeFileSync(join(cwd, 'query.mjs'), program.replace("'llm-dataset-cleaner'", `'${entryPoint}'`));
  const env = {
    ...process.env,
    PATH: `${cwd}:${process.env.PATH}`,
    HOME: homedir(),
    HF_ENDPOINT: process.env.HF_ENDPOINT,
  };
  assert.match(await runShell(getNamedExample('sync', 'sync.md'), cwd, env), /^Read 3 records: 3 rows upserted/);
  assert.equal(await runShell('node query.mjs', cwd, env), program.match(/(?<=; \/\/ ).*\n/)[0]);
});
