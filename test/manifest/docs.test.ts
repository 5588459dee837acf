import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { DELETION_BLOCKERS, ITEM_STATES } from '../../src/manifest/states.ts';
import { createIsolatedEnv, createTempDirectory, ROOT, readJsonl, writeJsonl } from '../support/cli.ts';
import { getNamedExample, installCleanllm } from '../support/docs.ts';
import { createPage, createWeeklyPlanner } from './support.ts';

test('the plan example of docs/rag.md runs twice', { skip: spawnSync('jq', ['--version']).error && 'needs jq' }, () => {
  const cwd = createTempDirectory();
  installCleanllm(cwd);
  const week = (pages) => {
    writeJsonl(join(cwd, 'crawl.jsonl'), pages);
    execFileSync('bash', ['--norc', '-ec', getNamedExample('plan', 'rag.md')], {
      cwd,
      env: createIsolatedEnv({ PATH: `${cwd}:${process.env.PATH}` }),
    });
    return readJsonl(join(cwd, 'plan/changes.jsonl')).map((row) => `${row.action} ${row.item_key}`);
  };
  assert.equal(week([createPage('a'), createPage('b')]).length, 2);
  assert.deepEqual(week([createPage('a'), createPage('c')]), [
    'upsert https://example.com/c#0',
    'delete https://example.com/b#0',
  ]);
});

test('the manual names every state, blocker, row field and plan field', async () => {
  const manual = readFileSync(join(ROOT, 'docs/manifest.md'), 'utf8');
  const { rows, plan } = await createWeeklyPlanner()([createPage('a')]);
  const names = [...ITEM_STATES, ...[DELETION_BLOCKERS, rows[0], plan, plan.deletion].flatMap(Object.keys)];
  assert.deepEqual(
    names.filter((name) => !manual.includes(`\`${name}\``)),
    [],
  );
});
