import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cleanRecords } from '../../src/index.ts';
import { generateText } from '../support/generated-text.ts';

test('a plan is the same on one thread and on three, also with values that cannot be sent between threads', async () => {
  const pages = Array.from({ length: 1600 }, (_, index) => ({
    url: `https://example.com/${index}`,
    text: generateText(index, 40),
    serial: index === 1100 ? 2n ** 64n : index,
    padding: 'x'.repeat(9000),
  }));
  const options = { mode: 'manifest', chunking: true, chunkSize: 200, chunkOverlap: 0, keepFields: ['serial'] };
  const [expected, actual] = await Promise.all([1, 3].map((workers) => cleanRecords(pages, { ...options, workers })));
  assert.equal(expected.summary.records_planned, pages.length);
  assert.deepEqual([actual.rows, actual.files], [expected.rows, expected.files]);
});
