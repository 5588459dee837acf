/** Runs the shell examples of the docs against the mock API. Requires bash, curl and jq. */
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { Apify, injectOnce, isWriteOf } from '../support/apify.ts';
import { createIsolatedEnv, createTempDirectory, readJson, readJsonl } from '../support/cli.ts';
import { getNamedExample, writeCommand } from '../support/docs.ts';
import { generatePages } from './pages.ts';

/** Each week removes ten pages, adds ten and edits one in seven. */
const generateCrawl = (week: number) =>
  generatePages(100)
    .slice(week * 10, week * 10 + 40)
    .map(({ url, text }, index) => ({ url, markdown: index % 7 === 0 ? `${text} Week ${week}.` : text }));

function runRecipe(apify, cwd: string, recipe: string, env = {}) {
  const script = getNamedExample('api-functions', 'apify.md') + getNamedExample(recipe, 'apify.md');
  const settings = { APIFY_API: `${apify.url}/v2`, APIFY_TOKEN: 'token', CLEANER: 'me~llm-dataset-cleaner', ...env };
  return promisify(execFile)('bash', ['-c', script], { cwd, env: createIsolatedEnv(settings) });
}

/** Returns a function that runs the weekly recipe for one week and applies its plan to an in-memory index. */
function createWeeklyJob(apify) {
  const cwd = createTempDirectory();
  const index = new Map();
  return async (week: number, { applies = true } = {}) => {
    rmSync(join(cwd, 'plan'), { recursive: true, force: true });
    writeCommand(cwd, 'apply-plan', `#!/bin/sh\nexit ${applies ? 0 : 9}\n`);
    const execution = runRecipe(apify, cwd, 'api-weekly', { DATASET_ID: apify.addDataset(generateCrawl(week)).id });
    if (!applies) return assert.rejects(execution, { code: 9 });
    await execution;
    for (const { action, item_key, text } of readJsonl(join(cwd, 'plan/changes.jsonl'))) {
      if (action === 'upsert') index.set(item_key, text);
      else assert.ok(index.delete(item_key));
    }
    assert.deepEqual(index, new Map(generateCrawl(week).map(({ url, markdown }) => [`${url}#0`, markdown])));
    return readJson(join(cwd, 'plan/MANIFEST_PLAN.json')).states;
  };
}

test('the named store lasts through a kill just after it is updated, and a plan that was never applied', async () => {
  await using apify = await Apify.start();
  const runWeek = createWeeklyJob(apify);
  await runWeek(0);

  apify.runOptions = { fault: injectOnce(isWriteOf('LATEST'), 'kill-after') };
  assert.equal((await runWeek(1)).new, 10);
  assert.equal([...apify.runs.values()].at(-1).boots, 2);

  await runWeek(2, { applies: false });
  assert.equal((await runWeek(3)).new, 20);
  assert.equal((await runWeek(4)).new, 10);
});

test('the weekly recipe refuses a store whose first plan was never applied', async () => {
  await using apify = await Apify.start();
  const runWeek = createWeeklyJob(apify);
  await runWeek(0, { applies: false });
  await assert.rejects(runWeek(1), /Choose a new store name/);
});

test('a crawl is cleaned through the REST API', async () => {
  await using apify = await Apify.start();
  const cwd = createTempDirectory();
  apify.otherActors.set('apify~website-content-crawler', () => [...generateCrawl(0), ...generateCrawl(0)]);
  await runRecipe(apify, cwd, 'api-clean', { SITE: 'https://example.com/' });
  assert.deepEqual(
    readJsonl(join(cwd, 'cleaned.jsonl')),
    generateCrawl(0).map(({ markdown }) => ({ text: markdown })),
  );
});

test("the integration's input cleans the crawl that it follows", async () => {
  await using apify = await Apify.start();
  const { id } = apify.addDataset(generateCrawl(0));
  const input = JSON.parse(getNamedExample('integration', 'apify.md').replace('{{resource.defaultDatasetId}}', id));
  assert.deepEqual(await apify.validateInput(input), []);
  const run = await apify.run({ ...input, payload: { resource: { defaultDatasetId: id } } });
  assert.deepEqual(
    run.rows.map((row) => row.source_url),
    generateCrawl(0).map(({ url }) => url),
    run.log,
  );
});
