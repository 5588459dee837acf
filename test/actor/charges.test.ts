import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PRICES } from '../support/apify.ts';
import { checkBudget } from './budgets.ts';
import { generatePages } from './pages.ts';
import { assertSucceeded, getChargedCounts, startSharedApify } from './support.ts';

const apify = await startSharedApify();
const START_FEE = PRICES['apify-actor-start'];
const getEventChargeUsd = (run) => (run.usd - START_FEE).toFixed(6);
const generateRecords = (count, getText) => Array.from({ length: count }, (_, id) => ({ id, text: getText(id) }));
const MINIMAL_STAGES = { nearDedup: false, quality: 'off', pii: 'off' };

test('50,000 pages cost $5.00, and their 200,000 chunks $4.00 more', async () => {
  const separator = '='.repeat(60);
  const datasetId = apify.addDataset(
    generateRecords(50_000, (id) => [id, 2, 3, 4].map((n) => `${n}${separator}`).join('\n\n')),
  ).id;
  const input = { datasetId, ...MINIMAL_STAGES, chunking: true, chunkSize: 100, chunkOverlap: 0, exportFormat: 'none' };
  const run = await apify.run(input, { discardsOutputs: true });
  assertSucceeded(run);
  assert.deepEqual(getChargedCounts(run), [50_000, 200_000]);
  assert.equal(getEventChargeUsd(run), '9.000000');
  assert.equal((run.summary.records_charged * PRICES['record-processed']).toFixed(2), '5.00');
  assert.equal((run.summary.chunks_charged * PRICES['chunk-written']).toFixed(2), '4.00');
});

test('10,000 chunks against a manifest of 10,000 cost $2.00', async () => {
  const input = {
    mode: 'manifest',
    idField: 'id',
    datasetId: apify.addDataset(generateRecords(10_000, (id) => `Item ${id}`)).id,
  };
  const first = await apify.run({ ...input, previousManifestKeyValueStoreId: '' });
  assert.equal(getEventChargeUsd(first), '1.000000', first.log);
  const second = await apify.run({ ...input, previousManifestKeyValueStoreId: first.store.id });
  assert.equal(getEventChargeUsd(second), '2.000000', second.log);
  assert.equal(second.summary.states.unchanged, 10_000);
});

test('the charge stays below the limit, and equals what SUMMARY says and what was delivered', async () => {
  // Nothing fits; exactly one batch of 500 does; the limit falls inside a record's chunks.
  await Promise.all([
    checkBudget(apify, 0.0002, false),
    checkBudget(apify, 0.04915, false),
    checkBudget(apify, 0.08503, true),
  ]);
});

test('HTTP errors and repeated chunks are free', async () => {
  const text = 'The harbour office is open every morning, and the staff there will help you to find a berth.';
  const createRow = (path, markdown, httpStatusCode) => ({
    url: `https://a.example/${path}`,
    markdown,
    crawl: { httpStatusCode },
  });
  const rows = [
    createRow('a', text, 200),
    createRow('b', '# Not Found', 404),
    createRow('c', '# Bad Gateway', 502),
    createRow('d', text, 200),
  ];
  const input = {
    preset: 'website-content-crawler',
    exactDedup: false,
    nearDedup: false,
    chunking: true,
    chunkDedup: true,
  };
  const run = await apify.run({ ...input, datasetId: apify.addDataset(rows).id });
  assertSucceeded(run);
  assert.deepEqual([run.summary.records_read, run.summary.records_kept], [4, 2]);
  assert.deepEqual(getChargedCounts(run), [2, 1]);
});

test('the sample is free, whatever the limit', async () => {
  const run = await apify.run({ chunking: true }, { maxChargeUsd: 0.001 });
  assertSucceeded(run);
  assert.deepEqual([run.summary.records_read, run.summary.records_charged, run.usd], [300, 0, START_FEE]);
  assert.ok(run.rows.length >= run.summary.records_kept);
});

test("an estimate is free, and uses the platform's prices", async () => {
  const prices = { ...PRICES, 'record-processed': 0.002 };
  const run = await apify.run({ mode: 'estimate', datasetId: apify.addDataset(generatePages(30)).id }, { prices });
  assertSucceeded(run);
  assert.deepEqual(
    run.rows.map((row) => [row.record_type, row.projected_price_usd]),
    [['estimate', 0.06]],
  );
  assert.match(`${run.store.bytes('REPORT.html')}`, /Cleaning 30 records would cost \$0\.06/);
  assert.equal(run.usd, START_FEE);
});

test('skipped rows and rows without readable text are free; duplicates and long records are not', async () => {
  const createChunkRow = (text) => ({ record_type: 'chunk', text });
  const texts = [
    ...generatePages(10).map(({ text }) => text),
    'Twice.',
    'Twice.',
    'long '.repeat(200),
    '',
    { not: 'text' },
  ];
  const rows = [...texts.map(createChunkRow), { record_type: 'document' }, { record_type: 'table', text: 'a | b' }];
  const prices = { ...PRICES, 'apify-default-dataset-item': 0.00001 };
  const run = await apify.run(
    { datasetId: apify.addDataset(rows).id, preset: 'pdf-actor-chunks', maxChars: 500 },
    { prices },
  );
  assertSucceeded(run);
  assert.deepEqual(run.summary.reasons, { EXACT_DUPLICATE: 1, INVALID_TEXT: 1, NO_TEXT: 1, TOO_LONG: 1 });
  assert.deepEqual(getChargedCounts(run), [13, 0]);
  assert.match(run.log, /apify-default-dataset-item, which bills every row/);
});

test('HTTP error responses are free in manifest mode too', async () => {
  const statuses = [200, 503, 200, 404, 200];
  const pages = generatePages(5).map((page, index) => ({ ...page, crawl: { httpStatusCode: statuses[index] } }));
  const run = await apify.run({ datasetId: apify.addDataset(pages).id, mode: 'manifest', chunking: true });
  assertSucceeded(run);
  assert.deepEqual(run.summary.reasons, { HTTP_ERROR: 1, NOT_FOUND: 1 });
  assert.deepEqual(getChargedCounts(run), [3, 3]);
});
