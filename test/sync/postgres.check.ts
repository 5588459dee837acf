import assert from 'node:assert/strict';
import { test } from 'node:test';
import { getNamedExample } from '../support/docs.ts';
import { startPostgres } from './postgres.ts';
import { defineRecoveryTests } from './recovery-suite.ts';
import { defineStoreTests, WEEK_1, WEEK_2 } from './store-suite.ts';
import { OTHER_MODEL, startEmbeddingServer } from './support.ts';

const createTarget = await startPostgres();

defineStoreTests(createTarget);
defineRecoveryTests(createTarget);

test('the SQL of docs/sync.md finds a chunk, and its index survives a change of model', async () => {
  using server = await startEmbeddingServer();
  const target = await createTarget();
  await server.syncFiles(WEEK_1, target);
  const [createIndex, select] = getNamedExample('sql', 'sync.md').split(';');
  await target.runQuery(createIndex);
  await server.syncFiles(WEEK_2, target, { reembed: true, embeddingModel: OTHER_MODEL });
  const [{ vector, url, text }] = await target.readRows();
  assert.deepEqual((await target.runQuery(select.replace('$1', `'[${vector}]'`)))[0], { url, text });
  assert.equal((await target.runQuery("SELECT 1 FROM pg_indexes WHERE indexdef LIKE '%hnsw%'")).length, 1);
});

test('a database error names its cause, and not the password', async () => {
  using server = await startEmbeddingServer();
  const { url } = await createTarget();
  const { code, stderr } = await server.runSyncCommand(WEEK_1, { url: `${url}_absent` });
  assert.equal(code, 2);
  assert.match(stderr, /^OUTPUT_FAILED: PostgreSQL error 3D000: database "\w+" does not exist\n$/);
});
