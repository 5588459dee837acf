import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Apify, injectOnce, nth } from '../support/apify.ts';
import { generatePages } from './pages.ts';
import { assertFailed, assertSucceeded, getChargedCounts } from './support.ts';

const pages = generatePages(1200, { words: 8 });
const WEEKLY = { mode: 'manifest', completeSnapshot: true, manifestStoreName: 'weekly' };
const getUrls = (rows) => rows.map(({ url }) => url);

describe('eventually consistent datasets', { concurrency: 2 }, () => {
  test('late items are awaited, and items that never appear fail the run without deletions', async () => {
    await using apify = await Apify.start();
    const dataset = apify.addDataset(pages);
    const input = { ...WEEKLY, datasetId: dataset.id };
    const delay = () => dataset.delayLastItems(400, apify.now() + 800);
    const first = await apify.run(input, { fault: injectOnce(nth('items', 1), undefined, delay) });
    assertSucceeded(first);
    assert.equal(first.summary.states.new, 1200);

    dataset.delayLastItems(400, Infinity);
    const run = await apify.run(input);
    assertFailed(run, 'DOWNLOAD_FAILED');
    assert.match(run.message, /has 1200 items, but the API returned only 800/);
    const { deletion, actions, store_updated } = run.summary;
    assert.deepEqual([deletion.blocked_reasons, actions.delete, store_updated], [['SOURCE_ERROR'], 0, false]);

    dataset.delayLastItems(400, 0);
    assertSucceeded(await run.resurrect());
    assert.deepEqual([run.summary.states.unchanged, run.summary.store_updated], [1200, true]);
    assert.deepEqual(getChargedCounts(run), [2400, 0]);
  });

  test('items that even the count lacks when the run starts are read', async () => {
    await using apify = await Apify.start({ countLagMs: 5000 });
    const dataset = apify.addDataset(pages.slice(0, 30));
    dataset.push(pages.slice(30, 50), apify.now() + 5000, apify.now() + 5000);
    // Without the variable, the Actor uses its default for the real platform.
    const run = await apify.run({ datasetId: dataset.id }, { env: { DATASET_LAG_MS: undefined } });
    assert.deepEqual(getUrls(run.rows), getUrls(pages.slice(0, 50)), run.log);
  });

  for (const [countLagMs, itemLagMs] of [
    [1000, 1000],
    [200, 60_000],
  ]) {
    test(`a lost response duplicates no row, with the count ${countLagMs} ms and the items ${itemLagMs} ms late`, async () => {
      await using apify = await Apify.start({ countLagMs, itemLagMs });
      const fault = ({ kind, nth }) => (kind === 'push' ? { 1: 'halve', 2: 'lose-response' }[nth] : undefined);
      const run = await apify.run({ datasetId: apify.addDataset(pages).id }, { fault });
      assertSucceeded(run);
      assert.deepEqual(getUrls(run.rows), getUrls(pages));
    });
  }

  test('a JSON array is read where JSONL was requested', async () => {
    await using apify = await Apify.start({ ignoresItemFormat: true });
    const fault = injectOnce(nth('items', 2), 'halve');
    const run = await apify.run({ datasetId: apify.addDataset(pages).id }, { fault });
    assertSucceeded(run);
    assert.deepEqual(getUrls(run.rows), getUrls(pages));
  });
});
