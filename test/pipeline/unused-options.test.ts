import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cleanRecords } from '../../src/index.ts';

const getWarnings = async (options) =>
  (await cleanRecords([{ url: 'https://example.com/a', text: 'The ferry leaves at noon.' }], options)).summary.warnings;

test('a warning names each changed option that has no effect', async () => {
  assert.deepEqual(await getWarnings({ completeSnapshot: true, chunkSize: 500, chunkOverlap: 150 }), [
    'These options have no effect outside manifest mode: completeSnapshot.',
    'These options have no effect without chunking: chunkSize.',
  ]);
  assert.deepEqual(await getWarnings({ mode: 'manifest', nearDupThreshold: 0.7, exportFormat: 'parquet' }), [
    'These options have no effect in manifest mode: nearDupThreshold, exportFormat.',
  ]);
  assert.deepEqual(await getWarnings({ mode: 'estimate', completeSnapshot: true, chunking: true, chunkSize: 500 }), []);
});
