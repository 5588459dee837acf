import assert from 'node:assert/strict';
import { test } from 'node:test';
import { injectOnce, nth } from '../support/apify.ts';
import { parseJsonl } from '../support/cli.ts';
import { generateMessyPages, generatePages } from './pages.ts';
import { assertFailed, assertSucceeded, getChargedCounts, startSharedApify } from './support.ts';

const apify = await startSharedApify();
/** The third items request starts at row 2,100, so an event sent before it arrives in the middle of the run. */
const abortMidRun = () => injectOnce(nth('items', 3), 'abort');
const messyDataset = apify.addDataset(generateMessyPages(2700, { words: 12 }));
const getFiles = ({ store }) =>
  store.keys().flatMap((key) => (key === 'CHECKPOINT' ? [] : [[key, `${store.bytes(key)}`]]));

function assertStoppedCleanly(run, reason: string) {
  const { summary } = run;
  assert.equal(summary?.stop_reason, reason, run.log);
  assert.equal(parseJsonl(run.store.bytes('cleaned.jsonl')).length, summary.records_kept);
  assert.equal(run.rows.length, summary.records_kept);
  assert.deepEqual(getChargedCounts(run), [summary.records_read - (summary.reasons.NO_TEXT ?? 0), 0]);
  assert.ok(run.store.json('clusters.json'));
  assert.match(run.message, new RegExp(`Stopped early: ${reason}`));
}

test('the record cap stops a run, and resurrecting it changes nothing', async () => {
  const run = await apify.run({ datasetId: messyDataset.id, maxRecords: 620 });
  assertSucceeded(run);
  assertStoppedCleanly(run, 'RECORD_CAP_REACHED');
  assert.equal(run.summary.records_read, 620);
  assert.deepEqual(run.messages[0], { text: 'Read 500 records (80%)', isTerminal: false });

  const [callsBefore, { message }] = [run.calls.length, run];
  assertSucceeded(await run.resurrect());
  assert.deepEqual([...new Set(run.calls.slice(callsBefore).map(({ kind }) => kind))].sort(), [
    'read',
    'run',
    'status',
  ]);
  assert.equal(run.message, message);
});

const NO_TIME_LEFT = { env: { ACTOR_TIMEOUT_AT: new Date().toISOString() } };
const captureResults = (run) => [run.dataset.lines, getFiles(run), run.usd];

test('a run that stops at its timeout, then at its charge limit, ends like an uninterrupted one when resurrected', async () => {
  const input = { datasetId: messyDataset.id, maxRecords: 1400 };
  const [baseline, run] = await Promise.all([apify.run(input), apify.run(input, NO_TIME_LEFT)]);
  assertSucceeded(run);
  assertStoppedCleanly(run, 'TIMEOUT');
  assert.equal(run.summary.records_read, 500);

  assertSucceeded(await run.resurrect({ env: {}, maxChargeUsd: 0.08 }));
  assertStoppedCleanly(run, 'CHARGE_LIMIT');
  assert.match(run.message, /Resurrect the run with a higher maximum charge/);
  const callCount = run.calls.length;
  assertSucceeded(await run.resurrect());
  assert.ok(!run.calls.slice(callCount).some(({ kind }) => kind === 'items'), 'the same limit reads nothing');

  assertSucceeded(await run.resurrect({ maxChargeUsd: 1 }));
  assert.deepEqual(captureResults(run), captureResults(baseline));
});

test('an aborted run writes its files; resurrected, it ends as if it had not been aborted', async () => {
  // A timeout of 80 s is shorter than the default margin, and must not stop the run.
  const [baseline, run] = await Promise.all([
    apify.run({ datasetId: messyDataset.id }, { timeoutSecs: 80 }),
    apify.run({ datasetId: messyDataset.id }, { fault: abortMidRun() }),
  ]);
  assert.deepEqual([baseline.summary.stop_reason, baseline.summary.records_read], [null, 2700]);
  assertStoppedCleanly(run, 'ABORTED');
  assert.ok(run.summary.records_read < 2700);

  assertSucceeded(await run.resurrect());
  assert.deepEqual(
    [run.dataset.lines, getFiles(run), run.usd],
    [baseline.dataset.lines, getFiles(baseline), baseline.usd],
  );
});

test('a restart that finds the source, the input or the version changed fails, and charges no more', async () => {
  const dataset = apify.addDataset(generatePages(600));
  const killOnExport = (call, run) => void (call.key === 'cleaned.jsonl' && run.abort({ gracefully: false }));
  const run = await apify.run({ datasetId: dataset.id }, { fault: killOnExport });
  const delivered = [run.dataset.length, run.usd];
  const edit = (key, change) => run.store.set(key, JSON.stringify({ ...run.store.json(key), ...change }));
  const changes = {
    source: () => dataset.lines.splice(7, 1, dataset.lines[7].replace('Part', 'Port')),
    input: () => edit('INPUT', { pii: 'mask' }),
    version: () => edit('CHECKPOINT', { version: '0.0.1' }),
  };
  for (const [cause, change] of Object.entries(changes)) {
    change();
    assertFailed(await run.resurrect(), 'RUN_CHANGED');
    assert.match(run.message, new RegExp(`${cause} has changed`));
    assert.deepEqual([run.dataset.length, run.usd], delivered);
  }
});

test('a manifest run with no time left still delivers its whole plan, without deletions', async () => {
  const input = { mode: 'manifest', completeSnapshot: true, manifestStoreName: 'weekly' };
  assertSucceeded(await apify.run({ ...input, datasetId: apify.addDataset(generatePages(1200)).id }));
  const run = await apify.run({ ...input, datasetId: apify.addDataset(generatePages(1100)).id }, NO_TIME_LEFT);
  assertSucceeded(run);
  const { stop_reason, states, deletion } = run.summary;
  assert.deepEqual([stop_reason, deletion.blocked_reasons], ['TIMEOUT', ['TIMEOUT']]);
  assert.deepEqual([states.unchanged, states.unknown, run.rows.length], [500, 700, 1200]);
  assert.deepEqual(getChargedCounts(run), [1700, 0]);
  assert.ok(run.store.json('MANIFEST_PLAN.json') && run.store.bytes('NEXT_MANIFEST.jsonl'));
});

test('a resurrected manifest run completes its plan, and is charged like an uninterrupted one', async () => {
  const previousPages = generatePages(700, { sections: 2 });
  const currentPages = previousPages.flatMap((page, index) => {
    if (index % 7 === 0) return { ...page, text: `${page.text} Edited.` };
    if (index % 7 === 1) return { ...page, url: `${page.url}/moved` };
    return index % 7 === 2 ? [] : page;
  });
  const options = { mode: 'manifest', completeSnapshot: true, chunking: true, chunkSize: 200, chunkOverlap: 0 };
  const first = await apify.run({ ...options, datasetId: apify.addDataset(previousPages).id });
  const datasetId = apify.addDataset(currentPages).id;
  const input = { ...options, datasetId, previousManifestKeyValueStoreId: first.store.id };
  const [baseline, run] = await Promise.all([apify.run(input), apify.run(input, { maxChargeUsd: 0.16 })]);
  assert.deepEqual([run.summary.stop_reason, run.summary.actions.delete], ['CHARGE_LIMIT', 0], run.log);
  assert.ok(run.summary.records_read > 100 && run.summary.states.unknown > 100);

  await run.resurrect({ maxChargeUsd: 0.18 });
  assert.equal(run.summary.stop_reason, 'CHARGE_LIMIT');
  assertSucceeded(
    await run.resurrect({ maxChargeUsd: 1, fault: injectOnce(({ kind }) => kind === 'push', 'kill-after') }),
  );
  assert.deepEqual([getFiles(run), run.usd], [getFiles(baseline), baseline.usd]);
  const listChanges = ({ rows }) =>
    rows.flatMap(({ action, item_key, text }) => (action === 'none' ? [] : `${action} ${item_key} ${text}`)).sort();
  assert.deepEqual(listChanges(run), listChanges(baseline));
  const unknownKeys = run.rows.flatMap(({ state, item_key }) => (state === 'unknown' ? item_key : []));
  assert.equal(new Set(unknownKeys).size, unknownKeys.length);
});

test('a resurrected manifest run does not hold what its stopped plan delivered, so the next crawl repairs it', async () => {
  const pages = generatePages(700, { sections: 2 });
  const options = { mode: 'manifest', completeSnapshot: true, chunking: true, chunkSize: 200, chunkOverlap: 0 };
  const index = new Map();
  async function runWeek(crawl, runOptions = {}) {
    const input = { ...options, manifestStoreName: 'repaired', datasetId: apify.addDataset(crawl).id };
    const run = await apify.run(input, runOptions);
    if (run.summary.stop_reason) assertSucceeded(await run.resurrect({ env: {} }));
    for (const { action, item_key, text } of run.rows) {
      if (action === 'upsert') index.set(item_key, text);
      if (action === 'delete') assert.ok(index.delete(item_key));
    }
    return run.summary;
  }
  await runWeek(pages);
  const expected = new Map(index);
  // The first 500 pages have one of these, which looks like an edit.
  const crawl = pages.map((page, n) => (n % 250 === 249 || n > 690 ? { ...page, text: 'Sit tight, skipper.' } : page));
  const { hold, actions } = await runWeek(crawl.with(499, pages[499]), NO_TIME_LEFT);
  assert.deepEqual([hold.reason, actions.upsert], ['CONTENT_COLLAPSE', 1]);
  await runWeek(pages);
  assert.deepEqual(index, expected);
});
