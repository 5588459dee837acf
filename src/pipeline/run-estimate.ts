import type { Source } from '../core/source.ts';
import { DuplicateIndex } from '../dedup/duplicate-index.ts';
import { parseRow } from '../io/row.ts';
import { renderEstimatePage } from '../report/estimate-page.ts';
import { REPORT_FILE } from '../report/run-header.ts';
import { isHttpError } from '../stages/http-error.ts';
import { Analyzer } from './analyzer.ts';
import type { Batch } from './input/batches.ts';
import { InputReader } from './input/input-reader.ts';
import { readRecord } from './input/presets.ts';
import type { Options } from './options.ts';
import { OrderedStage } from './ordered-stage.ts';
import { countBillableEvents } from './output/output-batches.ts';
import type { EstimateRow } from './output/row-types.ts';
import { writeRunFile } from './output/run-files.ts';
import { LIST_PRICES, NO_BILLABLE_COUNTS, type Runtime } from './runtime.ts';
import { buildRunContext } from './stage-runner.ts';
import type { Estimate, EstimateSummary } from './summary.ts';

/** This many records are cleaned and chunked. The chunk count of the rest is projected from their size. */
const SAMPLED_RECORD_COUNT = 2000;

/** Runs estimate mode: counts the billable records and projects the price. */
export async function runEstimate(
  sources: Source[],
  inputOptions: Options,
  runtime: Runtime,
): Promise<EstimateSummary> {
  await using input = new InputReader(sources, inputOptions, runtime);
  const options = await input.resolveOptions();
  const analyzer = await Analyzer.create(options, await buildRunContext(input, options));
  using index = new DuplicateIndex(options, runtime.spoolDirectory);
  const orderedStage = new OrderedStage(analyzer, index);
  const sample = { byteCount: 0, chunkCount: 0 };
  let byteCount = 0;
  let billableCount = 0;

  await input.forEachBatch(async (batch: Batch) => {
    const isSampled = options.chunking && batch.start < SAMPLED_RECORD_COUNT;
    if (isSampled) {
      const { results, error } = await orderedStage.processBatch(batch, '');
      if ((error as { code?: string } | undefined)?.code === 'STAGE_FAILED') throw error;
      sample.chunkCount += countBillableEvents(results).chunks;
    }
    let consumedRowCount = 0;
    try {
      for (const row of batch.rows) {
        const record = readRecord(parseRow(row), options);
        if (typeof record?.content === 'object' && !isHttpError(record)) billableCount++;
        byteCount += row.json.length;
        if (isSampled) sample.byteCount = byteCount;
        consumedRowCount++;
      }
    } finally {
      const inputRows = batch.rows.slice(0, consumedRowCount);
      await input.writeBatch({ inputRows, rows: [], billableCounts: NO_BILLABLE_COUNTS });
    }
  });

  const prices = runtime.billing?.prices ?? LIST_PRICES;
  const chunkCount = sample.byteCount > 0 ? Math.round((sample.chunkCount * byteCount) / sample.byteCount) : 0;
  const estimate: Estimate = {
    records_billable: billableCount,
    chunks_projected: options.chunking ? chunkCount : null,
    record_price_usd: prices.records,
    chunk_price_usd: prices.chunks,
    projected_price_usd: Math.round((billableCount * prices.records + chunkCount * prices.chunks) * 1e6) / 1e6,
  };
  const row: EstimateRow = { record_type: 'estimate', records_read: input.recordsRead, ...estimate };
  await input.writeBatch({ inputRows: [], rows: [JSON.stringify(row)], billableCounts: NO_BILLABLE_COUNTS });
  const summary: EstimateSummary = { mode: 'estimate', ...(await input.createSummary([REPORT_FILE])), ...estimate };
  await writeRunFile(runtime, REPORT_FILE, (file) => file.write(renderEstimatePage(summary)));
  await runtime.finish(summary);
  if (input.error) throw input.error;
  return summary;
}
