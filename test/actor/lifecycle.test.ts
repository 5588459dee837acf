import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { log } from 'apify';
import { Lifecycle } from '../../src/actor/lifecycle.ts';
import { runActor } from '../../src/actor/run-actor.ts';
import { ThroughputEstimator } from '../../src/actor/throughput-estimator.ts';
import { createDirectoryStore } from '../../src/io/store.ts';
import { createTempDirectory, readJson } from '../support/cli.ts';
import { generatePages } from './pages.ts';

log.setLevel(log.LEVELS.ERROR);
const HOUR_MS = 3_600_000;

function startRun(t, mode: string) {
  const clock = { ms: 0 };
  const messages = [];
  t.mock.method(Date, 'now', () => performance.timeOrigin + clock.ms);
  t.mock.method(performance, 'now', () => clock.ms);
  process.env.ACTOR_TIMEOUT_AT = new Date(performance.timeOrigin + HOUR_MS).toISOString();
  return { clock, messages, lifecycle: new Lifecycle({ setStatus: (message) => messages.push(message) }, mode) };
}

for (const [mode, marginMs, backlogMs] of [
  ['clean', 90_000, 0],
  ['manifest', 150_000, 0],
  ['manifest', 150_000, 400_000],
]) {
  test(`${mode} mode stops reading ${marginMs / 1000} s before the timeout, and ${backlogMs / 1000} s for its backlog`, (t) => {
    const { clock, lifecycle } = startRun(t, mode);
    clock.ms = HOUR_MS - marginMs - backlogMs - 1000;
    assert.equal(lifecycle.getStopReason(500, backlogMs), undefined);
    clock.ms += 2000;
    assert.equal(lifecycle.getStopReason(500, backlogMs), 'TIMEOUT');
  });
}

test('the status message shows progress and the time left, every ten seconds at most', (t) => {
  const { clock, messages, lifecycle } = startRun(t, 'clean');
  for (const [ms, fraction] of [
    [0, 0.01],
    [5000, 0.02],
    [20_000, 0.05],
    [470_000, 0.95],
  ]) {
    clock.ms = ms;
    lifecycle.reportProgress({ recordsRead: fraction * 100_000, fraction }, false);
  }
  assert.deepEqual(messages.slice(0, 2), ['Read 1,000 records (1%)', 'Read 5,000 records (5%, about 8 min left)']);
  assert.match(messages.slice(2).join(), /^Read 95,000 records \(95%, about 2[56] s left\)$/);
});

test('a manifest run with slow pushes stops early enough to push all of its plan', async (t) => {
  const { clock } = startRun(t, 'manifest');
  const named = createDirectoryStore(createTempDirectory());
  async function runWeek(crawl, msPerCharacter: number) {
    const directory = createTempDirectory();
    const defaultStore = createDirectoryStore(directory);
    const input = { mode: 'manifest', datasetId: 'crawl', manifestStoreName: 'weekly' };
    await defaultStore.write('INPUT', Buffer.from(JSON.stringify(input)));
    async function* rows() {
      for (const page of crawl) yield [{ json: Buffer.from(JSON.stringify(page)), line: 1 }];
    }
    const platform = {
      runId: `run-${crawl.length}`,
      defaultStore,
      getPricing: async () => ({ prices: {}, limitUsd: Infinity, chargedCounts: {} }),
      openDataset: async () => () => ({ ref: 'crawl', readRows: rows, async [Symbol.asyncDispose]() {} }),
      findOrCreateStore: async () => named,
      setStatus() {},
      appendRows(lines) {
        clock.ms += lines.join('').length * msPerCharacter;
      },
    };
    await runActor(platform, { aborted: new Promise(() => {}), beforeReboot: [] });
    return readJson(join(directory, 'SUMMARY'));
  }

  await runWeek(generatePages(4000), 0);
  // The unchanged pages show the throughput. The rows of the new pages and of the 2,000 unknown ones are written last.
  const { stop_reason, states } = await runWeek([...generatePages(2000), ...generatePages(8000, { seed: 2 })], 0.5);
  assert.deepEqual([stop_reason, states.unknown], ['TIMEOUT', 2000]);
  assert.ok(clock.ms > 0.7 * HOUR_MS && clock.ms < HOUR_MS, `it ended after ${clock.ms / 60_000} minutes`);
});

for (const stopReason of ['ABORTED', 'TIMEOUT']) {
  test(`${stopReason} ends a long replay, and the run can still be resurrected`, async (t) => {
    const { clock } = startRun(t, 'clean');
    const directory = createTempDirectory();
    const defaultStore = createDirectoryStore(directory);
    await defaultStore.write('INPUT', Buffer.from('{"datasetId":"crawl"}'));
    const pages = generatePages(3000, { words: 12 });
    const datasetRows = [];
    async function runOnce(onRow) {
      const abort = Promise.withResolvers();
      async function* readRows() {
        for (const [index, page] of pages.entries()) {
          onRow(index, abort.resolve);
          yield [{ json: Buffer.from(JSON.stringify(page)), line: 1 }];
        }
      }
      const platform = {
        isRestartable: true,
        defaultStore,
        getPricing: async () => ({ prices: {}, limitUsd: Infinity, chargedCounts: {} }),
        openDataset: async () => () => ({ ref: 'crawl', readRows, async [Symbol.asyncDispose]() {} }),
        setStatus() {},
        appendRows: (rows) => datasetRows.push(...rows),
      };
      return runActor(platform, { aborted: abort.promise, beforeReboot: [] });
    }

    await runOnce((index, abort) => index === 2700 && abort());
    let readCount = 0;
    const { message, hasFailed } = await runOnce((index, abort) => {
      readCount++;
      if (index === 0 && stopReason === 'ABORTED') abort();
      if (index === 700) clock.ms = stopReason === 'ABORTED' ? 6000 : HOUR_MS - 50_000;
    });
    assert.match(message, new RegExp(`${stopReason}, while reading again.*Resurrect`));
    assert.ok(hasFailed && readCount < 2000, `${readCount} records were read`);
    clock.ms = 0;
    await runOnce(() => {});
    assert.deepEqual([datasetRows.length, readJson(join(directory, 'SUMMARY')).stop_reason], [3000, null]);
  });
}

test('one stalled push, or many tiny ones, do not make a backlog look long', () => {
  const estimator = new ThroughputEstimator();
  const before = estimator.estimateDurationMs(300_000_000);
  estimator.addSample(300_000, 60_000);
  for (let push = 0; push < 10; push++) estimator.addSample(700, 200);
  assert.equal(estimator.estimateDurationMs(300_000_000), before);
});
