import { VERSION } from '../core/version.ts';
import { assertDistinctPaths } from '../io/sinks/output-file.ts';
import type { Params } from '../toolkit/operation.ts';
import { createInputError } from '../toolkit/options/checks.ts';
import type { transformOptions } from '../toolkit/options/shared-options.ts';
import type { JsonObject } from '../toolkit/rows/json-values.ts';
import type { ParsedRow } from '../toolkit/rows/row-reader.ts';
import { type RowOutput, transformBatches, withFields } from '../toolkit/rows/row-writer.ts';
import { BatchProgress } from './batch-progress.ts';
import { type Dialogue, readDialogue, type UnscoredReason } from './dialogue.ts';
import { getJournalPath, Journal } from './journal.ts';

/** `details` holds additional output fields for the row. */
export type ScoreResult = { score: number; details?: JsonObject; truncated: boolean } | UnscoredReason;

export interface Scorer extends AsyncDisposable {
  model: string;
  device: string;
  /** The settings that determine the scores. A run resumes only if they are unchanged. */
  settings: object;
  score(dialogues: Dialogue[], onProgress: (fraction: number) => void): Promise<ScoreResult[]>;
}

export interface ScoringConfig {
  tool: string;
  scoreField: string;
  /** Maps each key of `details` to its output field. */
  detailFields?: Record<string, string>;
  /** The number of rows scored between journal writes, which bounds the work lost to an interruption. */
  rowsPerStep: number;
  load(): Promise<Scorer>;
  onScore?: (score: number) => void;
}

interface RowScoringParams extends Params<typeof transformOptions> {
  lowThreshold?: number;
  highThreshold?: number;
  resume: boolean;
}

export interface ScoreReport {
  tool: string;
  model: string;
  device: string;
  total_records: number;
  invalid_records: number;
  scored_records: number;
  /** Rows with a null score, by reason. */
  unscored_records: Partial<Record<UnscoredReason, number>>;
  /** Rows that were truncated before scoring. */
  truncated_records: number;
  /** Rows whose result came from an interrupted run. */
  resumed_records: number;
  dropped_records: number;
  written_records: number;
  min_score: number;
  mean_score: number;
  max_score: number;
}

/** Rounds to 5 significant digits; further digits vary with the processor and the batch. */
export const roundScore = (score: number): number => Number(score.toPrecision(5));

/** Adds a score, or null, to each row. */
export async function scoreRows(params: RowScoringParams, config: ScoringConfig): Promise<ScoreReport> {
  const { input, output } = params;
  const aggregator = new ScoreAggregator(params, config);
  const resumePath = getJournalPath(output);
  assertDistinctPaths([input], [output, resumePath]);
  const progress = new BatchProgress(params.onProgress);
  await using resources = new AsyncDisposableStack();
  let scorer: Scorer | undefined;
  let journal: Journal<ScoreResult> | undefined;

  async function scoreStep(rows: ParsedRow[], onProgress: (fraction: number) => void): Promise<ScoreResult[]> {
    // Loaded lazily, so that an invalid input path fails before the model is downloaded.
    scorer ??= resources.use(await config.load());
    if (resumePath && !journal) {
      const settings = { version: VERSION, field: config.scoreField, ...scorer.settings };
      journal = resources.use(await Journal.open<ScoreResult>(resumePath, settings, params.resume));
    }
    const replayed = (await journal?.replayResults(rows.map(({ json }) => json))) ?? [];
    aggregator.resumed += replayed.length;
    const pendingRows = rows.slice(replayed.length);
    const results = await scoreParsedRows(scorer, pendingRows, onProgress);
    journal?.appendResults(pendingRows.map(({ json }, index) => [json, results[index]]));
    return [...replayed, ...results];
  }

  const beforeCommit = async (): Promise<void> => {
    if (aggregator.scored > 0) return;
    await journal?.remove();
    const reasons = Object.entries(aggregator.unscored).map(([reason, count]) => `${reason}: ${count}`);
    throw createInputError(
      reasons.length ? `No row could be scored (${reasons.join(', ')}).` : 'The input has no rows.',
    );
  };
  const readerOptions = { ...params, onProgress: progress.reportBatch, beforeCommit };
  const counts = await transformBatches(input, output, readerOptions, async (rows) => {
    const outputs: RowOutput[] = [];
    while (outputs.length < rows.length) {
      const step = rows.slice(outputs.length, outputs.length + config.rowsPerStep);
      const results = await scoreStep(step, progress.createListener(step.length, outputs.length));
      outputs.push(...step.map((row, index) => aggregator.annotateRow(row, results[index])));
    }
    return outputs;
  });
  await journal?.remove();
  const { model, device } = scorer as Scorer;
  return {
    tool: config.tool,
    model,
    device,
    total_records: counts.total,
    invalid_records: counts.invalid,
    scored_records: aggregator.scored,
    unscored_records: aggregator.unscored,
    truncated_records: aggregator.truncated,
    resumed_records: aggregator.resumed,
    dropped_records: counts.total - counts.invalid - counts.written,
    written_records: counts.written,
    min_score: aggregator.min,
    mean_score: roundScore(aggregator.sum / aggregator.scored),
    max_score: aggregator.max,
  };
}

async function scoreParsedRows(
  scorer: Scorer,
  rows: ParsedRow[],
  onProgress: (fraction: number) => void,
): Promise<ScoreResult[]> {
  const dialogues = rows.map(({ value }) => readDialogue(value));
  const scorable = dialogues.filter((dialogue) => typeof dialogue !== 'string');
  const scores = (await scorer.score(scorable, onProgress)).values();
  return dialogues.map((dialogue) => {
    const result = typeof dialogue === 'string' ? dialogue : (scores.next().value as ScoreResult);
    if (typeof result === 'string') return result;
    return Number.isFinite(result.score) ? { ...result, score: roundScore(result.score) } : 'not_finite';
  });
}

/** Converts score results to output rows and aggregates their statistics. */
class ScoreAggregator {
  scored = 0;
  truncated = 0;
  resumed = 0;
  sum = 0;
  min = Infinity;
  max = -Infinity;
  readonly unscored: ScoreReport['unscored_records'] = {};
  readonly #config: ScoringConfig;
  readonly #low: number;
  readonly #high: number;

  constructor({ lowThreshold = -Infinity, highThreshold = Infinity }: RowScoringParams, config: ScoringConfig) {
    this.#config = config;
    this.#low = lowThreshold;
    this.#high = highThreshold;
  }

  annotateRow(row: ParsedRow, result: ScoreResult): RowOutput {
    const { scoreField, detailFields = {}, onScore } = this.#config;
    if (typeof result === 'string') {
      this.unscored[result] = (this.unscored[result] ?? 0) + 1;
      return withFields(
        row,
        Object.fromEntries([scoreField, ...Object.values(detailFields)].map((field) => [field, null])),
      );
    }
    const { score, details, truncated } = result;
    this.scored++;
    if (truncated) this.truncated++;
    this.sum += score;
    this.min = Math.min(this.min, score);
    this.max = Math.max(this.max, score);
    onScore?.(score);
    if (score < this.#low || score > this.#high) return undefined;
    const detailEntries = Object.entries(detailFields).map(([key, field]) => [field, details?.[key]]);
    return withFields(row, { [scoreField]: score, ...Object.fromEntries(detailEntries) });
  }
}
