import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseJsonl } from '../support/cli.ts';
import { generatePages } from './pages.ts';
import { assertSucceeded, getChargedCounts, startSharedApify } from './support.ts';

const apify = await startSharedApify();

test('a run that follows Website Content Crawler needs no input of its own', async () => {
  const crawled = generatePages(130).map(({ url, text }, index) => ({
    url,
    crawl: { loadedUrl: url, httpStatusCode: 200 },
    metadata: { title: `Page ${index}` },
    text: 'The same plain text.',
    markdown: text,
    debug: 'Not downloaded beyond the first rows.',
  }));
  const payload = { eventType: 'ACTOR.RUN.SUCCEEDED', resource: { defaultDatasetId: apify.addDataset(crawled).id } };
  const run = await apify.run({ payload }, { prices: null, hasFullPermissions: true });
  assertSucceeded(run);
  assert.deepEqual(
    run.rows.map(({ text, url, title }) => [text, url, title]),
    crawled.map(({ markdown, url, metadata }) => [markdown, url, metadata.title]),
  );
  assert.doesNotMatch(run.calls.findLast(({ kind }) => kind === 'items').query.get('fields'), /debug/);
  assert.equal(run.summary.records_charged, 0, 'an Actor that is not priced per event charges nothing');
});

test('a row too large for the dataset is truncated there and complete in a file, and other rows are unaffected', async () => {
  const sizes = [10, 6_000_000, 10, 3_000_000, 3_000_000];
  const rows = generatePages(sizes.length).map((page, index) => ({ ...page, raw: 'x'.repeat(sizes[index]) }));
  apify.addDataset(rows, 'heavy');
  const run = await apify.run({ datasetId: 'heavy', keepFields: ['raw'] });
  assertSucceeded(run);
  assert.deepEqual(
    run.rows.map(({ text, fields, oversized_fields }) => [text, fields?.raw.length ?? oversized_fields]),
    rows.map(({ text }, index) => [text, index === 1 ? ['fields'] : sizes[index]]),
  );
  assert.deepEqual(
    parseJsonl(run.store.bytes('oversized.jsonl')).map(({ fields }) => fields.raw.length),
    [6_000_000],
  );
  assert.match(run.summary.warnings.join(), /too large for the dataset/);
  assert.deepEqual(getChargedCounts(run), [5, 0]);
});

test('two concurrent runs both add to the duplicate index, and a third matches the records of both', async () => {
  const store = apify.addStore({}, 'seen');
  // More keys than one page of the listing holds, all sorted before the segments.
  for (let index = 0; index < 1100; index++) store.set(`note-${index}`, '');
  const [left, right, fresh] = [1, 2, 3].map((seed) => generatePages(40, { seed }));
  const createInput = (rows) => ({
    datasetId: apify.addDataset(rows).id,
    dedupIndexStoreName: 'seen',
    includeRejectedInDataset: true,
  });

  const bothWriting = Promise.withResolvers();
  let writers = 0;
  function waitForBothWriters({ key }) {
    if (!key?.startsWith('part-')) return undefined;
    if (++writers === 2) bothWriting.resolve(undefined);
    return bothWriting.promise;
  }
  const runs = await Promise.all(
    [left, right].map((rows) => apify.run(createInput(rows), { fault: waitForBothWriters })),
  );
  runs.forEach(assertSucceeded);

  const copies = [...left, ...right].map(({ text }) => ({ text }));
  const third = await apify.run(createInput([...copies, ...fresh]));
  assertSucceeded(third);
  assert.deepEqual(
    third.rows.map((row) => row.duplicate_of_run),
    [runs[0].id, runs[1].id, undefined].flatMap((id) => Array(40).fill(id)),
  );
});
