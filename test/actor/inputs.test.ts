import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readValues } from '../io/support.ts';
import { toJsonl } from '../support/cli.ts';
import { generatePages } from './pages.ts';
import { assertSucceeded, getChargedCounts, startSharedApify } from './support.ts';

const apify = await startSharedApify();

test('several datasets are read in order, once each, and deduplicated together', async () => {
  const pages = generatePages(12);
  const [first, second, third] = [pages.slice(0, 5), pages.slice(3, 9), pages.slice(9)].map(
    (rows) => apify.addDataset(rows).id,
  );
  const input = {
    datasetId: first,
    datasetIds: [second, first, third],
    exportFormat: 'parquet',
    exportFields: ['url'],
  };
  assert.deepEqual(await apify.validateInput(input), []);
  const run = await apify.run(input);
  assertSucceeded(run);
  assert.deepEqual(
    await readValues(run.store.bytes('cleaned.parquet')),
    pages.map(({ text, url }) => ({ text, url })),
  );
  assert.deepEqual([run.summary.sources.length, getChargedCounts(run)], [3, [14, 0]]);
});

test("an uploaded file is read with the run's token, and its URL's query is not stored", async () => {
  const pages = generatePages(4);
  const { id } = apify.addStore({ 'my(1).jsonl': toJsonl(pages) });
  const uploadedFile = `${apify.url}/v2/key-value-stores/${id}/records/my%281%29.jsonl?signature=canary`;
  const run = await apify.run({ uploadedFile }, { hasFullPermissions: true });
  assertSucceeded(run);
  assert.deepEqual(
    run.rows.map(({ text }) => text),
    pages.map(({ text }) => text),
  );
  assert.equal(run.rows[0].source_ref, `key-value-store:${id}/my(1).jsonl#0`);
});

test('an upload that the run may not open is downloaded like any URL, and an upload is one source', async () => {
  const uploadedFile = `${apify.url}/v2/key-value-stores/${apify.addStore({ a: '{}' }).id}/records/a`;
  // The mock API is on loopback, which the downloader refuses.
  assert.match((await apify.run({ uploadedFile })).message, /^BLOCKED_DESTINATION/);
  const both = await apify.run({ uploadedFile, datasetIds: ['a'] });
  assert.match(both.message, /datasetIds, uploadedFile: give only one source/);
});
