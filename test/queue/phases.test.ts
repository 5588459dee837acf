import assert from 'node:assert/strict';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanFiles } from '../../src/index.ts';
import { createTempDirectory } from '../support/cli.ts';
import { cleanOnInlineQueue } from '../support/inline-queue.ts';
import { diffDirectories, generateQueuePages } from '../support/queue.ts';

function writePages() {
  const path = join(createTempDirectory(), 'pages.jsonl');
  writeFileSync(path, generateQueuePages(600));
  return path;
}

for (const options of [
  { includeRejectedInDataset: true },
  { chunking: true, pii: 'mask', languages: ['en'], idField: 'url', exportFormat: 'rag-chunks' },
  { removeBoilerplate: true, exactDedup: false, nearDupThreshold: 0.7, quality: 'reject' },
  { chunking: true, chunkDedup: true, embeddingText: true, stripLinks: true },
  { nearDedup: false, exportFormat: 'none' },
]) {
  test(`the phases write the bytes of a local run with ${JSON.stringify(options)}`, async () => {
    const [files, expected, actual] = [[writePages()], createTempDirectory(), createTempDirectory()];
    const allOptions = { preset: 'website-content-crawler', workers: 1, ...options };
    const { records_rejected } = await cleanFiles(files, expected, allOptions);
    await cleanOnInlineQueue(files, actual, allOptions);
    assert.ok(records_rejected > 50);
    assert.deepEqual(diffDirectories(expected, actual), []);
  });
}

test('an invalid line in a later shard is reported with its line number in the file', async () => {
  const path = writePages();
  appendFileSync(path, '{invalid}\n');
  await assert.rejects(cleanOnInlineQueue([path], createTempDirectory(), { preset: 'website-content-crawler' }), {
    message: `SOURCE_PARSE_ERROR: ${path}: line 601 is not valid JSON`,
  });
});
