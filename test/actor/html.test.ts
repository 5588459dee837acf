import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertSucceeded, startSharedApify } from './support.ts';

const apify = await startSharedApify();

test('the Actor converts the htmlField of a dataset', async () => {
  const page = { url: 'https://example.com/a', body: '<nav><a href="/">Home</a></nav><h1>Hours</h1><p>From nine.</p>' };
  const run = await apify.run({ datasetId: apify.addDataset([page]).id, htmlField: 'body' });
  assertSucceeded(run);
  assert.deepEqual(
    run.rows.map(({ title, text }) => [title, text]),
    [['Hours', '# Hours\n\nFrom nine.']],
  );
});
