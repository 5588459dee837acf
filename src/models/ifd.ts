import { type LibraryOptions, type Params, runOperation } from '../toolkit/operation.ts';
import type { Dialogue } from './dialogue.ts';
import { createModelOptions, DEFAULT_LANGUAGE_MODEL } from './options.ts';
import type { Model } from './runtime.ts';
import { createScoreFieldOption, defineScoreOperation, scoreOptions, scoreWithModel } from './score-operation.ts';
import type { ScoreReport, ScoreResult } from './score-rows.ts';
import { computeResponseLosses, encodePassage, isolateResponse, loadLanguageModel } from './token-losses.ts';

const OPTIONS = {
  ...scoreOptions,
  ...createModelOptions('language model', DEFAULT_LANGUAGE_MODEL),
  field: createScoreFieldOption('_ifd_score'),
};

export interface IfdReport extends ScoreReport {
  /** Rows with a score of 1 or more: the instruction did not lower the perplexity of the response. */
  unhelped_records: number;
}

export const operation = defineScoreOperation({
  options: OPTIONS,
  examples: ['ifd-score data.jsonl -o scored.jsonl', 'ifd-score data.jsonl -o scored.jsonl --low-threshold 0.3'],
  run: scoreIfd,
});

export type IfdOptions = LibraryOptions<typeof OPTIONS>;

/**
 * Adds `_ifd_score`: the perplexity of the responses given their context, divided by their unconditioned perplexity.
 */
export const scoreIfdJsonl = (input: string, output: string, options: IfdOptions = {}): Promise<IfdReport> =>
  runOperation(operation, { ...options, input, output });

async function scoreIfd(params: Params<typeof OPTIONS>): Promise<IfdReport> {
  let highIfdCount = 0;
  const report = await scoreWithModel(params, {
    tool: 'score_ifd',
    scoreField: params.field,
    loadModel: () => loadLanguageModel(params),
    computeScores: computeIfdScores,
    onScore(score) {
      if (score >= 1) highIfdCount++;
    },
  });
  return { ...report, unhelped_records: highIfdCount };
}

async function computeIfdScores(
  model: Model,
  dialogues: Dialogue[],
  onProgress: (fraction: number) => void,
): Promise<ScoreResult[]> {
  const passages = dialogues.map((dialogue) => encodePassage(model, dialogue));
  const unconditionedPassages = passages.flatMap((passage) =>
    passage.responses.map((response) => isolateResponse(passage, response)),
  );
  const losses = await computeResponseLosses(model, [...passages, ...unconditionedPassages], onProgress);
  const unconditionedLosses = losses.splice(passages.length);
  return passages.map(({ responses, truncated }, index) => {
    const conditioned = losses[index].flat();
    const unconditioned = unconditionedLosses.splice(0, responses.length).flat(2);
    return { score: Math.exp(computeMean(conditioned) - computeMean(unconditioned)), truncated };
  });
}

const computeMean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
