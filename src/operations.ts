import type { OperationRegistry } from './toolkit/operation.ts';
import type { PipelineOptions, PipelineReport } from './toolkit/pipeline/run-pipeline.ts';

/** Every toolkit command, which is also a pipeline step type. Operations that can use a model come from `models/`. */
export const OPERATIONS: OperationRegistry = {
  scan: { summary: 'Count the problems in a fine-tuning file', load: () => import('./toolkit/inspect/scan.ts') },
  fix: {
    summary: 'Remove URLs, normalize whitespace, and redact or drop bad rows',
    load: () => import('./toolkit/transform/fix.ts'),
  },
  validate: { summary: 'Check every row against a schema', load: () => import('./toolkit/inspect/validate.ts') },
  dedup: { summary: 'Keep the first of each group of duplicates', load: () => import('./models/dedup.ts') },
  stats: { summary: 'Profile a dataset', load: () => import('./toolkit/inspect/stats.ts') },
  report: {
    summary: 'Summarize scan, stats and validate in one report',
    load: () => import('./toolkit/inspect/report.ts'),
  },
  compare: { summary: 'Show how two datasets or profiles differ', load: () => import('./toolkit/inspect/compare.ts') },
  gate: { summary: 'Fail when a report breaks your rules', load: () => import('./toolkit/inspect/gate.ts') },
  sample: { summary: 'Draw a random or stratified sample', load: () => import('./toolkit/select/sample.ts') },
  audit: {
    summary: 'Write a sample with a review sheet and a summary',
    load: () => import('./toolkit/package/audit.ts'),
  },
  shard: { summary: 'Split a file into numbered shards', load: () => import('./toolkit/package/shard.ts') },
  manifest: {
    summary: 'List the shards of a directory with checksums',
    load: () => import('./toolkit/package/shard-manifest.ts'),
  },
  convert: {
    summary: 'Convert between ShareGPT, Alpaca and ChatML',
    load: () => import('./toolkit/transform/convert.ts'),
  },
  merge: { summary: 'Concatenate several files', load: () => import('./toolkit/package/merge.ts') },
  split: { summary: 'Split into training and validation sets', load: () => import('./toolkit/package/split.ts') },
  filter: { summary: 'Keep rows by their scores', load: () => import('./toolkit/select/filter.ts') },
  decontaminate: {
    summary: 'Remove or flag rows that overlap a benchmark',
    load: () => import('./models/decontaminate.ts'),
  },
  'check-turns': {
    summary: 'Report errors in the structure of conversations',
    load: () => import('./toolkit/inspect/check-turns.ts'),
  },
  'score-verbosity': {
    summary: 'Score length, repetition and filler',
    load: () => import('./toolkit/transform/score-verbosity.ts'),
  },
  repair: {
    summary: 'Strip filler and repair the structure of conversations',
    load: () => import('./toolkit/transform/repair.ts'),
  },
  select: { summary: 'Keep the best rows by a score', load: () => import('./models/select.ts') },
  mix: { summary: 'Combine files by weight', load: () => import('./toolkit/package/mix.ts') },
  'redact-pii': { summary: 'Redact, flag or drop personal data', load: () => import('./models/redact-pii.ts') },
  preflight: {
    summary: 'Check a file against a training framework',
    load: () => import('./toolkit/inspect/preflight.ts'),
  },
  download: { summary: 'Fetch a Hugging Face dataset as JSONL', load: () => import('./toolkit/hub/download.ts') },
  'ifd-score': {
    summary: 'Score instruction-following difficulty with a language model',
    load: () => import('./models/ifd.ts'),
  },
  'score-rm': { summary: 'Score responses with a reward model', load: () => import('./models/reward.ts') },
  'score-token': { summary: 'Score token noise with a language model', load: () => import('./models/token-noise.ts') },
  'score-deita': {
    summary: 'Score complexity and quality with a model on Ollama',
    load: () => import('./models/deita.ts'),
  },
};

/** Throws if the pipeline file is invalid. A step that fails ends the run, and the report has its error. */
export async function runPipeline(configPath: string, options: PipelineOptions = {}): Promise<PipelineReport> {
  const { executePipeline } = await import('./toolkit/pipeline/run-pipeline.ts');
  return executePipeline(configPath, OPERATIONS, options);
}
