/** Runs the Actor with injected faults, and compares the result with a fault-free baseline. */
import assert from 'node:assert/strict';
import { Random } from '../../src/util/random.ts';
import { Apify } from '../support/apify.ts';
import { generateMessyPages, generatePages } from './pages.ts';

const FAULTS = [
  ...['kill-before', 'kill-after', 'kill-after', 'kill-after-and-wait', 'migrate'],
  ...['lose-request', 'lose-response', 'lose-response', 'fail-after', 'halve', 429, 500, 503],
];
const WEIGHTS = { items: 2, push: 6, charge: 6, write: 6 };
const MAX_FAULTS = 4;
const LATE_ITEM_COUNT = 400;
const LATE_ITEM_DELAY_MS = 600;
const SHARED_STORE = 'shared';
const CHUNKS = { chunking: true, chunkSize: 250, chunkOverlap: 20 };

const generatePreviousCrawl = () => generatePages(1100, { sections: 2 });
/** Some pages are edited, some move, some go and some are new. */
function generateCurrentCrawl() {
  const kept = generatePreviousCrawl().flatMap((page, index) => {
    if (index % 10 === 0) return { ...page, text: `${page.text} Edited.` };
    if (index % 10 === 1) return { ...page, url: `${page.url}/moved` };
    return index % 10 === 2 ? [] : page;
  });
  return [...kept, ...generatePages(150, { seed: 2 })];
}
const WEEKLY = { mode: 'manifest', completeSnapshot: true, manifestStoreName: SHARED_STORE };

/**
 * `earlier` generates the input of a run that populates the shared store first. With `firstChargeUsd`, a run with
 * faults starts under that limit and is resurrected without one.
 */
export const SCENARIOS = {
  clean: { rows: () => generateMessyPages(1700) },
  chunks: { rows: () => generateMessyPages(1200, { sections: 2 }), input: { ...CHUNKS, exportFormat: 'rag-chunks' } },
  'several parts': { rows: () => generatePages(20_600, { words: 4 }), input: { nearDedup: false, quality: 'off' } },
  budget: { rows: () => generateMessyPages(1500, { sections: 2 }), input: CHUNKS, maxChargeUsd: 0.15 },
  resurrected: { rows: () => generateMessyPages(1200, { sections: 2 }), input: CHUNKS, firstChargeUsd: 0.09 },
  file: { rows: () => generateMessyPages(1200), input: { pii: 'mask', maxRecords: 1100 }, isFile: true },
  manifest: { rows: generateCurrentCrawl, earlier: generatePreviousCrawl, input: WEEKLY },
  'manifest budget': {
    rows: generateCurrentCrawl,
    earlier: generatePreviousCrawl,
    input: { ...WEEKLY, ...CHUNKS },
    maxChargeUsd: 0.3,
  },
  index: {
    rows: () => generateMessyPages(1400),
    earlier: () => generateMessyPages(600),
    input: { dedupIndexStoreName: SHARED_STORE },
  },
};

/** Captures the outputs of a run, with its id removed from keys and contents. */
function captureRunState(run, shared) {
  const removeRunId = (bytes) => bytes.toString('latin1').replaceAll(run.id, 'RUN');
  const getRecords = (store) =>
    store.keys().flatMap((key) => (key === 'CHECKPOINT' ? [] : [[removeRunId(key), removeRunId(store.bytes(key))]]));
  // A segment's marker holds a checksum of the run's id.
  const sharedRecords = getRecords(shared).map(([key, content]) => [key, key.startsWith('segment-') ? '' : content]);
  return {
    exitStatus: [run.status, run.messages.at(-1)],
    charges: [run.getChargedCount('record-processed'), run.getChargedCount('chunk-written'), run.usd],
    rows: run.dataset.lines.join('\n'),
    ...Object.fromEntries([...getRecords(run.store), ...sharedRecords]),
  };
}

function assertChargedAfterRows(run) {
  const { rows } = run;
  const totals = { 'record-processed': 0, 'chunk-written': 0 };
  for (const { event, count, rows: length } of run.charges.filter(({ event }) => event in totals)) {
    totals[event] += count;
    const writtenRows = rows.slice(0, length);
    const chunks = writtenRows.filter((row) => row.record_type === 'chunk' || row.action === 'upsert').length;
    const records = new Set(writtenRows.flatMap((row) => row.source_ref ?? [])).size;
    // The previous manifest's entries are charged after the whole plan is written.
    const previous = length === rows.length ? (run.summary.previous_entries ?? 0) : 0;
    assert.ok(totals[event] <= (event === 'chunk-written' ? chunks : records + previous), `${event} before its rows`);
  }
}

/** A third of the faults target the last batch and the final writes. */
function createFaultSchedule(seed: number, calls, faults: unknown[]) {
  const random = new Random(seed);
  const kinds = [...new Set(calls.map(({ kind }) => kind))].sort();
  const weighted = kinds.flatMap((kind) => Array(WEIGHTS[kind] ?? 1).fill(kind));
  return Array.from({ length: 1 + random.nextInt(MAX_FAULTS) }, () => {
    const kind = weighted[random.nextInt(weighted.length)];
    const count = calls.filter((call) => call.kind === kind).length;
    const fromEnd = random.nextInt(random.nextInt(3) === 0 ? Math.ceil(count / 4) : count);
    return { kind, nth: count - fromEnd, fault: faults[random.nextInt(faults.length)] };
  });
}

export async function openScenario(name: keyof typeof SCENARIOS) {
  const { rows, earlier, input: options, maxChargeUsd, firstChargeUsd, isFile } = SCENARIOS[name];
  const apify = await Apify.start();
  const shared = apify.addStore({}, SHARED_STORE);
  const settings = { includeRejectedInDataset: true, ...options };
  if (earlier) await apify.run({ ...settings, datasetId: apify.addDataset(earlier()).id });
  const before = [...shared.records];
  const dataset = apify.addDataset(rows());
  const source = isFile
    ? {
        keyValueStoreId: apify.addStore({ 'pages.jsonl': dataset.lines.join('\n') }).id,
        keyValueStoreKey: 'pages.jsonl',
      }
    : { datasetId: dataset.id };

  async function runScenario(injectFault?, itemLagMs = 0) {
    apify.options.itemLagMs = itemLagMs;
    // The last items of the source appear shortly after the run first asks for items.
    const fault = (call, run) => {
      if (itemLagMs && call.kind === 'items' && call.nth === 1)
        dataset.delayLastItems(LATE_ITEM_COUNT, apify.now() + LATE_ITEM_DELAY_MS);
      return injectFault?.(call, run);
    };
    shared.records.clear();
    for (const [key, record] of before) shared.records.set(key, record);
    const run = await apify.run(
      { ...settings, ...source },
      { maxChargeUsd: (injectFault && firstChargeUsd) ?? maxChargeUsd, fault },
    );
    const isStopped = () => run.status === 'ABORTED' || (firstChargeUsd && run.summary?.stop_reason === 'CHARGE_LIMIT');
    while (isStopped()) await run.resurrect({ fault, maxChargeUsd });
    apify.runs.delete(run.id);
    return { run, state: captureRunState(run, shared) };
  }

  // An aborted run modifies the shared store, so scenarios that use it are never aborted.
  const faults = earlier ? FAULTS : [...FAULTS, 'abort', 'abort'];
  const baseline = await runScenario();
  assert.equal(baseline.run.status, 'SUCCEEDED', baseline.run.log);
  assert.equal(baseline.run.summary.stop_reason === 'CHARGE_LIMIT', maxChargeUsd !== undefined);
  assert.ok(baseline.run.summary.records_read > 500, 'a scenario needs more than one batch');

  return {
    baseline: baseline.run,
    /** Takes a seed or a list of faults. Returns the faults that were injected. */
    async check(plan: number | { kind: string; nth?: number; key?: string; fault: unknown }[]) {
      const pendingFaults =
        typeof plan === 'number' ? createFaultSchedule(plan, baseline.run.calls, faults) : [...plan];
      const injected = [];
      // Pushed items appear before their count for even seeds, and after it otherwise.
      const itemLagMs = apify.options.countLagMs * (plan % 2 === 0 ? 0.5 : 5);
      const { run, state } = await runScenario((call) => {
        const index = pendingFaults.findIndex(
          ({ kind, nth = 0, key = '' }) => kind === call.kind && nth <= call.nth && (call.key ?? '').startsWith(key),
        );
        if (index < 0) return undefined;
        const [{ fault }] = pendingFaults.splice(index, 1);
        injected.push({ fault, at: `${call.kind} ${call.key ?? call.nth}` });
        return fault;
      }, itemLagMs);
      const differing = Object.keys({ ...state, ...baseline.state }).filter(
        (key) => JSON.stringify(state[key]) !== JSON.stringify(baseline.state[key]),
      );
      assert.deepEqual(differing, [], `${differing} differ after ${JSON.stringify(injected)}\n${run.log}`);
      assertChargedAfterRows(run);
      return injected;
    },
    [Symbol.asyncDispose]: () => apify[Symbol.asyncDispose](),
  };
}
