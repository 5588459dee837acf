import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanFiles } from '../../src/run/local.ts';
import { createTempDirectory } from '../support/cli.ts';

test('with no input, the bundled sample gets a plan', async () => {
  const { states, example_keys, embeddings, reasons } = await cleanFiles([], createTempDirectory(), {
    mode: 'manifest',
  });
  assert.deepEqual([states.new, example_keys.new[0], reasons], [299, 'notice-0', { ERROR_PAGE: 1 }]);
  assert.equal(embeddings.needed, 274, 'its 25 exact duplicates need no embedding');
});

test('a forgotten input never brings the sample into a real store', async () => {
  const path = join(createTempDirectory(), 'real');
  for (const [option, mode] of Object.entries({
    manifestStore: 'manifest',
    previousManifest: 'manifest',
    index: 'clean',
  })) {
    const run = cleanFiles([], createTempDirectory(), { mode, [option]: path });
    await assert.rejects(run, new RegExp(`INVALID_INPUT: ${option}: needs an input`));
  }
  assert.ok(!existsSync(path));
});
