import assert from 'node:assert/strict';
import { PRICES } from '../support/apify.ts';
import { generateMessyPages } from './pages.ts';

const CHUNKS_PER_PAGE = 3;
export const BUDGET_PAGES = 700;

/** Runs under a maximum charge that does not cover the input, and checks the charges against the outputs. */
export async function checkBudget(apify, maxChargeUsd: number, chunking: boolean) {
  const datasetId = apify.addDataset(generateMessyPages(BUDGET_PAGES, { sections: CHUNKS_PER_PAGE })).id;
  const input = { datasetId, chunking, chunkSize: 400, chunkOverlap: 0, includeRejectedInDataset: true };
  const run = await apify.run(input, { maxChargeUsd });
  assert.equal(run.status, 'SUCCEEDED', run.log);
  const { summary, rows } = run;
  assert.equal(summary.stop_reason, 'CHARGE_LIMIT');

  const billable = new Set(rows.filter((row) => !row.reasons?.includes('NO_TEXT')).map((row) => row.source_ref));
  const chunks = rows.filter((row) => row.record_type === 'chunk');
  assert.deepEqual([summary.records_charged, summary.chunks_charged], [billable.size, chunks.length]);
  assert.deepEqual(
    [run.getChargedCount('record-processed'), run.getChargedCount('chunk-written')],
    [billable.size, chunks.length],
  );
  assert.equal(chunks.length, chunking ? summary.records_kept * CHUNKS_PER_PAGE : 0, 'all of a record or none of it');
  assert.equal(run.store.bytes('cleaned.jsonl').toString().split('\n').length - 1, summary.records_kept);

  const toMicrodollars = (usd: number) => Math.round(usd * 1e6);
  const unspent = toMicrodollars(maxChargeUsd) - toMicrodollars(run.usd);
  const recordCost = toMicrodollars(PRICES['record-processed']);
  const maxRecordCost = recordCost + (chunking ? CHUNKS_PER_PAGE * toMicrodollars(PRICES['chunk-written']) : 0);
  assert.ok(billable.size === 0 || unspent >= recordCost, `only ${unspent} millionths of $${maxChargeUsd} are unspent`);
  assert.ok(unspent < recordCost + maxRecordCost, `$${maxChargeUsd} would have covered another record`);
}
