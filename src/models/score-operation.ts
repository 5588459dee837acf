// The options and the model handling that the scoring operations share.
import type { LibraryOptions, Operation, OptionShape, Params } from '../toolkit/operation.ts';
import { createInputError } from '../toolkit/options/checks.ts';
import { boolean, nonEmptyText, number, optional, withDefault } from '../toolkit/options/declare-option.ts';
import { transformOptions } from '../toolkit/options/shared-options.ts';
import type { Dialogue } from './dialogue.ts';
import type { Model } from './runtime.ts';
import { type ScoreReport, type ScoreResult, type ScoringConfig, scoreRows } from './score-rows.ts';

const ROWS_PER_STEP = 64;

export const createHighThresholdOption = (aliases?: string[]) =>
  optional(number(), 'drop rows with a higher score', { valueName: 'score', aliases });

export const createScoreFieldOption = (defaultField: string) =>
  withDefault(nonEmptyText(), defaultField, 'field for the score');

/** The options of every scoring operation. */
export const scoreOptions = {
  ...transformOptions,
  lowThreshold: optional(number(), 'drop rows with a lower score; rows without a score are kept', {
    valueName: 'score',
  }),
  highThreshold: createHighThresholdOption(),
  resume: withDefault(boolean(), true, 'reuse the scores of an interrupted run', { isTuning: true }),
};

export type ScoreOptions = LibraryOptions<typeof scoreOptions>;
type ScoreParams = Params<typeof scoreOptions>;

/** `options` must include `scoreOptions`. */
export const defineScoreOperation = <Shape extends OptionShape, Report extends ScoreReport>(
  operation: Omit<Operation<Shape, Report>, 'validate'>,
): Operation<Shape, Report> => ({
  ...operation,
  validate(params) {
    const { lowThreshold = -Infinity, highThreshold = Infinity } = params as ScoreParams;
    if (highThreshold < lowThreshold)
      throw createInputError(`highThreshold must be at least lowThreshold (${lowThreshold}).`);
  },
});

interface ModelScoringConfig extends Omit<ScoringConfig, 'rowsPerStep' | 'load'> {
  loadModel(): Promise<Model>;
  computeScores(model: Model, dialogues: Dialogue[], onProgress: (fraction: number) => void): Promise<ScoreResult[]>;
  /** What determines the scores, besides the model's weights. */
  settings?: object;
}

/** Scores the rows with a local model. */
export const scoreWithModel = (
  params: ScoreParams,
  { loadModel, computeScores, settings, ...config }: ModelScoringConfig,
): Promise<ScoreReport> =>
  scoreRows(params, {
    ...config,
    rowsPerStep: ROWS_PER_STEP,
    async load() {
      const model = await loadModel();
      return {
        model: model.name,
        device: model.device,
        settings: { weights: model.version, ...settings },
        score: (dialogues, onProgress) => computeScores(model, dialogues, onProgress),
        [Symbol.asyncDispose]: () => model[Symbol.asyncDispose](),
      };
    },
  });
