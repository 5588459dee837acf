import { mapOnThreads } from '../../util/map-on-threads.ts';
import type { Analyzer, RowAnalysis } from '../analyzer.ts';
import type { Batch } from '../input/batches.ts';
import type { Options } from '../options.ts';
import type { RunContext } from '../stage-runner.ts';
import { analyzeRows, WORKER_URL } from './worker.ts';

/** A smaller input is finished before a worker thread could start. */
const BYTES_BEFORE_THREADS = 2 * 1024 * 1024;
const RECORDS_BEFORE_THREADS = 5000;

export interface AnalyzedBatch extends Batch {
  /** The analyses that were computed in advance: for no row, a prefix of the rows, or all. */
  analyses?: RowAnalysis[];
}

export interface ThreadSettings {
  analyzer: Analyzer;
  options: Options;
  context: RunContext;
  threadCount: number;
}

/** Yields batches in input order, with the analyses that threads have computed in advance. */
export async function* analyzeOnThreads(
  batches: AsyncIterable<Batch>,
  { analyzer, options, context, threadCount }: ThreadSettings,
): AsyncGenerator<AnalyzedBatch> {
  const mappedBatches = mapOnThreads(batches, {
    workerUrl: WORKER_URL,
    threadCount,
    isLargeInput: (bytesSeen, { start }) => bytesSeen > BYTES_BEFORE_THREADS || start >= RECORDS_BEFORE_THREADS,
    getTaskFields: ({ start }) => ({ options, context, start }),
    mapInline: ({ rows, start }) => analyzeRows(analyzer, rows, start),
  });
  for await (const { batch, results } of mappedBatches) yield { ...batch, analyses: results };
}
