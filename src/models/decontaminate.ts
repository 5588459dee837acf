import { defineOperation, type LibraryOptions, type Params, runOperation } from '../toolkit/operation.ts';
import { getBenchmarkCacheDirectory } from '../toolkit/select/decontaminate/benchmarks.ts';
import * as toolkit from '../toolkit/select/decontaminate.ts';
import { BatchProgress } from './batch-progress.ts';
import type { EmbeddingReport } from './embedder.ts';
import { createSemanticOptions } from './options.ts';

const OPTIONS = {
  ...toolkit.decontaminateOptions,
  ...createSemanticOptions('also match rows that paraphrase an item'),
};

export interface DecontaminateReport extends toolkit.DecontaminateReport {
  /** `paraphrased_records` counts the rows matched by embedding but not by n-grams. */
  semantic?: EmbeddingReport & { threshold: number; paraphrased_records: number };
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: [
    'decontaminate data.jsonl -o clean.jsonl --benchmark mmlu --benchmark gsm8k',
    'decontaminate data.jsonl -o flagged.jsonl --benchmark-file mybench=eval.jsonl --mode flag',
  ],
  run: (params): Promise<DecontaminateReport> =>
    params.semantic ? decontaminateSemantically(params) : toolkit.decontaminateRows(params),
});

export type DecontaminateOptions = LibraryOptions<typeof OPTIONS>;

/** Drops or flags rows that contain a benchmark item and, with `semantic`, rows that paraphrase one. */
export const decontaminateJsonl = (
  input: string,
  output: string,
  options: DecontaminateOptions = {},
): Promise<DecontaminateReport> => runOperation(operation, { ...options, input, output });

async function decontaminateSemantically(params: Params<typeof OPTIONS>): Promise<DecontaminateReport> {
  const threshold = params.semanticThreshold;
  const [{ Embedder }, { createParaphraseFinder }] = await Promise.all([
    import('./embedder.ts'),
    import('./paraphrases.ts'),
  ]);
  await using embedder = await Embedder.load(params);
  const progress = new BatchProgress(params.onProgress);
  const readOptions = {
    ...params,
    onProgress: progress.reportBatch,
    beforeCommit: () => embedder.assertAnyEmbedded(),
  };
  const report = await toolkit.decontaminateRows(readOptions, async (benchmarks) => {
    const cacheDirectory = getBenchmarkCacheDirectory(params);
    const findParaphrases = await createParaphraseFinder(
      embedder,
      benchmarks,
      threshold,
      cacheDirectory,
      params.onPreparation,
    );
    return (rows) => findParaphrases(rows, progress.createListener(rows.length));
  });
  const paraphrasedCount = report.matches.filter((match) => 'similarity' in match).length;
  return { ...report, semantic: { ...embedder.report, threshold, paraphrased_records: paraphrasedCount } };
}
