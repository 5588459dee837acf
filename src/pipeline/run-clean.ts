import type { Source } from '../core/source.ts';
import type { Store } from '../io/store.ts';
import { hash128 } from '../text/hash.ts';
import { HashTable } from '../util/hash-table.ts';
import { Analyzer } from './analyzer.ts';
import { finalizeRun } from './finalize-run.ts';
import { InputReader } from './input/input-reader.ts';
import type { Options } from './options.ts';
import { OrderedStage } from './ordered-stage.ts';
import { Clusters } from './output/clusters.ts';
import { ExportSink } from './output/export-sink.ts';
import { countBillableEvents, splitByOutputSize } from './output/output-batches.ts';
import { ReportSampleCollector } from './output/report-samples.ts';
import { serializeResults } from './output/serialize.ts';
import { TextSpool } from './output/text-spool.ts';
import { openPersistentIndex } from './persistent-index.ts';
import { createRunStats, updateRunStats } from './run-stats.ts';
import type { Runtime } from './runtime.ts';
import { buildRunContext } from './stage-runner.ts';
import type { CleanSummary } from './summary.ts';
import { type AnalyzedBatch, analyzeOnThreads } from './threads/pool.ts';

/** Runs clean mode. If a source fails partway, the outputs of the earlier records are written before it throws. */
export async function runClean(
  sources: Source[],
  inputOptions: Options,
  runtime: Runtime,
  indexStore?: Store,
): Promise<CleanSummary> {
  await using input = new InputReader(sources, inputOptions, runtime);
  const options = await input.resolveOptions();
  const persistentIndex = await openPersistentIndex(indexStore, input, options, runtime);
  using index = persistentIndex.index;
  const context = await buildRunContext(input, options, persistentIndex.context);
  const analyzer = await Analyzer.create(options, context);
  const orderedStage = new OrderedStage(analyzer, index, runtime.billing);
  await using exportSink = new ExportSink(runtime, options);
  const stats = createRunStats();
  using clusters = new Clusters(runtime.spoolDirectory);
  using texts = new TextSpool(runtime.spoolDirectory);
  const sampleCollector = new ReportSampleCollector(options.exactDedup || options.nearDedup ? texts : undefined);
  const chunkCounts = new HashTable();
  const idCounts = new HashTable();
  let repeatedIdCount = 0;

  async function processBatch(batch: AnalyzedBatch): Promise<void> {
    const batchResult = await orderedStage.processBatch(batch, input.refs[batch.source]);
    const { results, consumedRowCount } = batchResult;
    stats.records_skipped += consumedRowCount - results.length;
    for (const result of results) {
      const { analysis, recordId, duplicate } = result;
      updateRunStats(stats, result);
      sampleCollector.add(result);
      if (duplicate) clusters.add(recordId, analysis.url, duplicate);
      if (analysis.id !== null && idCounts.incrementCount(hash128(analysis.id)) > 0) repeatedIdCount++;
    }
    let startIndex = 0;
    for (const slice of splitByOutputSize(results)) {
      const last = slice.at(-1);
      const endIndex = last && last !== results.at(-1) ? last.position + 1 - batch.start : consumedRowCount;
      const lines = serializeResults(slice, options, (chunk) => chunkCounts.incrementCount(chunk.hash));
      await exportSink.writeBatch(lines);
      await input.writeBatch({
        inputRows: batch.rows.slice(startIndex, endIndex),
        rows: lines.rows,
        billableCounts: countBillableEvents(slice),
      });
      startIndex = endIndex;
    }
    if (batchResult.isOutOfBudget) input.stopReason = 'CHARGE_LIMIT';
    if (batchResult.error) throw batchResult.error;
  }

  await input.forEachBatch(processBatch, (batches) =>
    analyzeOnThreads(batches, { analyzer, options, context, threadCount: runtime.threadCount }),
  );

  const summary = await finalizeRun(runtime, options, await input.createSummary(await exportSink.commitOutput()), {
    stats,
    clusters,
    repeatedIdCount,
    samples: sampleCollector.samples,
    readText: (position) => texts.getText(position),
  });
  await runtime.finish(summary, () => persistentIndex.save(context));
  if (input.error) throw input.error;
  return summary;
}
