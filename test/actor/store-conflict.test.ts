import assert from 'node:assert/strict';
import { test } from 'node:test';
import { injectOnce } from '../support/apify.ts';
import { generatePages } from './pages.ts';
import { assertFailed, assertSucceeded, startSharedApify } from './support.ts';

const apify = await startSharedApify();
const createInput = (manifestStoreName: string, seed: number) => ({
  mode: 'manifest',
  manifestStoreName,
  manifestScope: `scope-${seed}`,
  datasetId: apify.addDataset(generatePages(20, { seed })).id,
});

test('of two runs that reach the manifest store together, one updates it and the other fails', async () => {
  const store = apify.addStore({ 'LOCK-killed.json': JSON.stringify({ expires_at: Date.now() - 1 }) }, 'together');
  const bothArrived = Promise.withResolvers();
  let arrivalCount = 0;
  function waitForBothRuns({ kind, key }) {
    if (kind !== 'write' || !key.startsWith('LOCK-')) return undefined;
    if (++arrivalCount === 2) bothArrived.resolve(undefined);
    return bothArrived.promise;
  }
  const runs = await Promise.all(
    [1, 2].map((seed) => apify.run(createInput('together', seed), { fault: waitForBothRuns })),
  );
  const [winner, loser] = runs[0].status === 'SUCCEEDED' ? runs : runs.toReversed();
  assertSucceeded(winner);
  assertFailed(loser, 'STORE_CONFLICT');
  assert.deepEqual([winner.summary.store_updated, loser.summary.store_updated], [true, false]);
  assert.match(loser.store.bytes('REPORT.html').toString(), /Do not apply this plan/);
  assert.equal(store.json('LATEST').run_id, winner.id);
  assert.deepEqual(
    store.keys().filter((key) => key.startsWith('LOCK-')),
    ['LOCK-killed.json'],
  );
});

test('a run whose pointer is overwritten at once fails, and leaves no SUMMARY that claims an update', async () => {
  const store = apify.addStore({}, 'overwritten');
  const overwrite = () => store.set('LATEST', JSON.stringify({ manifest_key: 'MANIFEST-other.jsonl' }));
  const isVerification = ({ kind, key }) => kind === 'read' && key === 'LATEST' && store.records.has('LATEST');
  const run = await apify.run(createInput('overwritten', 1), {
    fault: injectOnce(isVerification, undefined, overwrite),
  });
  assertFailed(run, 'STORE_CONFLICT');
  assert.equal(run.summary, undefined);
});
