import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanRecords } from '../../src/run/local.ts';
import { createTempDirectory, runCleanllm, writeJsonl } from '../support/cli.ts';
import { createPage, createPages, createWeeklyPlanner } from './support.ts';

test('of two concurrent runs on one store one fails, and no scope is forgotten when it is repeated', async () => {
  const planWeek = createWeeklyPlanner();
  const planScope = (manifestScope) => planWeek([createPage(manifestScope)], { manifestScope });
  const [docs, blog] = await Promise.allSettled(['docs', 'blog'].map(planScope));
  assert.deepEqual([docs.value.summary.store_updated, blog.reason.code], [true, 'STORE_CONFLICT']);
  assert.deepEqual((await planScope('blog')).states, { blog: 'new', docs: 'other_scope' });
});

test('the command is refused while another process uses the store, and writes nothing', async () => {
  const cwd = createTempDirectory();
  writeJsonl(join(cwd, 'crawl.jsonl'), createPages(3));
  const command = ['clean', 'crawl.jsonl', '--mode', 'manifest', '--manifest-store', 'store', '--outdir', 'out'];
  async function* readWhileCommandRuns() {
    const { code, stderr } = await runCleanllm(command, { cwd });
    assert.deepEqual([code, existsSync(join(cwd, 'out'))], [2, false]);
    assert.match(stderr, /STORE_CONFLICT/);
    yield createPage('a');
  }
  const { summary } = await cleanRecords(readWhileCommandRuns(), {
    mode: 'manifest',
    manifestStore: join(cwd, 'store'),
  });
  assert.equal(summary.store_updated, true);
});
