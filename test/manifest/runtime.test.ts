// Runtime features that only the Actor has: a budget, a timeout and restarts.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import { createStreamSource } from '../../src/io/sources/open-source.ts';
import { createDirectoryStore } from '../../src/io/store.ts';
import { runManifest } from '../../src/manifest/run.ts';
import { parseOptions } from '../../src/pipeline/parse-options.ts';
import { createTempDirectory, readJson, toJsonl } from '../support/cli.ts';
import { createPage, createPages } from './support.ts';

/** `budget` is in chunks, and a record costs five. `persistedValues` survives a restart. */
function createTestRuntime(
  runId,
  { budget = Infinity, batches = Infinity, stop = 'TIMEOUT', persistedValues = new Map(), onFinish } = {},
) {
  const runtime = {
    runId,
    spoolDirectory: createTempDirectory(),
    threadCount: 1,
    outputBatches: [],
    files: {},
    reserved: { records: 0, chunks: 0 },
    charged: { records: 0, chunks: 0 },
    reserve(records, chunks) {
      if (records * 5 + chunks > budget) return false;
      budget -= records * 5 + chunks;
      runtime.reserved.records += records;
      runtime.reserved.chunks += chunks;
      return true;
    },
    getStopReason: () => (batches-- > 0 ? undefined : stop),
    getOrPersist: async (name, computeValue) =>
      persistedValues.getOrInsert(name, persistedValues.get(name) ?? (await computeValue())),
    async writeBatch({ inputRows, rows, billableCounts }) {
      runtime.outputBatches.push({ inputRowCount: inputRows.length, rows, billableCounts });
      for (const name of ['records', 'chunks']) {
        runtime.charged[name] += billableCounts[name];
        assert.ok(runtime.charged[name] <= runtime.reserved[name], 'only what was reserved is charged');
      }
    },
    async saveFile(name, path) {
      runtime.files[name] = readFileSync(path, 'utf8');
    },
    reportProgress() {},
    flushWrites: async () => runtime.charged,
    async finish(_summary, commitSharedState) {
      await onFinish?.();
      await commitSharedState?.();
    },
  };
  return Object.assign(runtime, { billing: runtime, restartState: runtime, setStopState() {} });
}

function createManifestStore() {
  const directory = createTempDirectory();
  return {
    directory,
    readLatestKey: () => readJson(join(directory, 'LATEST')).manifest_key,
    run(runtime, records, input = {}, more = {}) {
      const bytes = Buffer.from(typeof records === 'string' ? records : toJsonl(records));
      const source = createStreamSource('crawl.jsonl', async () => Readable.from([bytes]));
      const options = parseOptions({ mode: 'manifest', completeSnapshot: true, ...input }, {});
      return runManifest([source], options, runtime, { named: createDirectoryStore(directory), ...more });
    },
  };
}

test('records with text, previous entries and upserted chunks are charged, each after its rows', async () => {
  const { run } = createManifestStore();
  await run(createTestRuntime('1'), [...createPages(10), createPage('old', 'Wandering.')], { chunking: true });
  const runtime = createTestRuntime('2');
  const records = [
    ...createPages(9),
    createPage('p9', 'Edited.'),
    createPage('new', 'Wandering.'),
    createPage('blank', ''),
  ];
  const summary = await run(runtime, records, { chunking: true });
  assert.deepEqual([summary.records_charged, summary.chunks_charged], [11 + 11, 2]);
  assert.deepEqual(
    runtime.outputBatches.map(({ rows, billableCounts }) => [rows.length, billableCounts]),
    [
      [9, { records: 9, chunks: 0 }],
      [3, { records: 13, chunks: 2 }],
    ],
  );
});

test('previous entries are reserved first, so a small budget still gives a whole manifest', async () => {
  const { run } = createManifestStore();
  await run(createTestRuntime('1'), createPages(10));
  const summary = await run(createTestRuntime('2', { budget: 13 * 5 }), createPages(8, 'new'));
  assert.deepEqual([summary.stop_reason, summary.records_read, summary.records_charged], ['CHARGE_LIMIT', 3, 13]);
  assert.deepEqual([summary.states.new, summary.states.unknown, summary.next_entries], [3, 10, 13]);
  assert.deepEqual(summary.deletion.blocked_reasons, ['CHARGE_LIMIT']);
});

test('a budget below the previous entries charges nothing and loses nothing', async () => {
  const { run } = createManifestStore();
  const [first, second] = [createTestRuntime('1'), createTestRuntime('2', { budget: 9 * 5 })];
  await run(first, createPages(10));
  const summary = await run(second, createPages(2));
  assert.deepEqual([summary.stop_reason, summary.records_charged], ['CHARGE_LIMIT', 0]);
  assert.equal(second.files['NEXT_MANIFEST.jsonl'], first.files['NEXT_MANIFEST.jsonl']);
});

test('a timeout blocks deletion, and the next run continues from that plan', async () => {
  const { run } = createManifestStore();
  await run(createTestRuntime('1'), [createPage('gone')]);
  const { stop_reason, deletion, actions } = await run(createTestRuntime('2', { batches: 1 }), createPages(600));
  assert.deepEqual(
    [stop_reason, deletion.blocked_reasons, actions.upsert, actions.delete],
    ['TIMEOUT', ['TIMEOUT'], 500, 0],
  );
  assert.deepEqual((await run(createTestRuntime('3'), createPages(600))).actions, {
    upsert: 100,
    delete: 1,
    none: 500,
    review: 0,
  });
});

test('a run that fails or is aborted leaves the pointer where it was', async () => {
  const { run, readLatestKey } = createManifestStore();
  await run(createTestRuntime('1'), createPages(3));
  const failing = createTestRuntime('2');
  await assert.rejects(run(failing, `${toJsonl([createPage('new')])}{"url":`), /SOURCE_PARSE_ERROR: line 2/);
  assert.deepEqual(JSON.parse(failing.files['MANIFEST_PLAN.json']).deletion.blocked_reasons, ['SOURCE_ERROR']);
  assert.deepEqual(failing.charged, { records: 4, chunks: 0 });
  assert.equal(
    (await run(createTestRuntime('3', { batches: 1, stop: 'ABORTED' }), createPages(600))).store_updated,
    false,
  );
  assert.equal(readLatestKey(), 'MANIFEST-1.jsonl');
});

test('a restart just after the store was updated delivers and writes the same again', async () => {
  const { run, readLatestKey } = createManifestStore();
  await run(createTestRuntime('1'), [...createPages(700), createPage('old', 'Wandering.')]);
  const persistedValues = new Map();
  const [before, after] = [createTestRuntime('2', { persistedValues }), createTestRuntime('2', { persistedValues })];
  const records = [createPage('new', 'Wandering.'), ...createPages(600), createPage('added')];
  const summary = await run(before, records);
  assert.deepEqual([readLatestKey(), summary.actions.delete, summary.store_updated], ['MANIFEST-2.jsonl', 101, true]);
  assert.deepEqual(await run(after, records), summary);
  assert.deepEqual([after.outputBatches, after.files], [before.outputBatches, before.files]);
});

test('a restart that cannot read the source as far leaves the stored manifest as it was', async () => {
  const { run, directory } = createManifestStore();
  const persistedValues = new Map();
  const [before, after] = [createTestRuntime('1', { persistedValues }), createTestRuntime('1', { persistedValues })];
  await run(before, createPages(5));
  // The Actor's runtime detects an incomplete replay only in `flushWrites`.
  after.flushWrites = () => Promise.reject(new Error('RUN_CHANGED'));
  await assert.rejects(run(after, createPages(2)), /RUN_CHANGED/);
  assert.equal(readFileSync(join(directory, 'MANIFEST-1.jsonl'), 'utf8'), before.files['NEXT_MANIFEST.jsonl']);
});

test('a restart that finds another previous manifest fails before it delivers', async () => {
  const { run, directory } = createManifestStore();
  await run(createTestRuntime('1'), createPages(3));
  await run(createTestRuntime('2'), createPages(4));
  const persistedValues = new Map();
  const previous = (key) => ({ previous: { store: createDirectoryStore(directory), key }, named: undefined });
  await run(createTestRuntime('3', { persistedValues }), createPages(5), {}, previous('MANIFEST-1.jsonl'));
  const restarted = createTestRuntime('3', { persistedValues });
  await assert.rejects(run(restarted, createPages(5), {}, previous('MANIFEST-2.jsonl')), /RUN_CHANGED/);
  assert.deepEqual(restarted.outputBatches, []);
});

test('a run fails if another updated the store meanwhile, and leaves the pointer', async () => {
  const { run, readLatestKey } = createManifestStore();
  await run(createTestRuntime('1'), createPages(3));
  const slow = createTestRuntime('slow');
  const { writeBatch } = slow;
  slow.writeBatch = async (batch) => {
    slow.writeBatch = writeBatch;
    await run(createTestRuntime('fast'), createPages(5));
    return writeBatch(batch);
  };
  await assert.rejects(run(slow, createPages(4)), /STORE_CONFLICT.*Do not apply this plan/);
  assert.equal(readLatestKey(), 'MANIFEST-fast.jsonl');
});

test('the pointer is checked once more at the very end', async () => {
  const { run, readLatestKey } = createManifestStore();
  const slow = createTestRuntime('slow', { onFinish: () => run(createTestRuntime('fast'), createPages(5)) });
  await assert.rejects(run(slow, createPages(4)), { code: 'STORE_CONFLICT' });
  assert.equal(readLatestKey(), 'MANIFEST-fast.jsonl');
});

test('a plan that was never applied can be made again from the key before it', async () => {
  const { run, readLatestKey } = createManifestStore();
  const applied = await run(createTestRuntime('1'), createPages(3));
  const lost = await run(createTestRuntime('2'), createPages(5));
  assert.equal(lost.previous_manifest_key, applied.next_manifest_key);
  const again = await run(createTestRuntime('3'), createPages(6), {}, { previousKey: applied.next_manifest_key });
  assert.deepEqual([again.actions.upsert, readLatestKey()], [3, 'MANIFEST-3.jsonl']);
});
