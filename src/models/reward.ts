import { type LibraryOptions, type Params, runOperation } from '../toolkit/operation.ts';
import { runInBatches } from './batches.ts';
import { type Dialogue, isAssistantPart, joinPartTexts } from './dialogue.ts';
import { createModelError } from './model-source.ts';
import { createModelOptions, DEFAULT_REWARD_MODEL } from './options.ts';
import { loadModel, type Model } from './runtime.ts';
import { createScoreFieldOption, defineScoreOperation, scoreOptions, scoreWithModel } from './score-operation.ts';
import type { ScoreReport, ScoreResult } from './score-rows.ts';
import { createSpecialTokenTemplate, encodeHead, encodeTail, splitTokenBudget } from './token-budget.ts';

/** Attention memory is quadratic in the length, so this limit applies even to models with a longer context. */
const MAX_TOKENS = 2048;

const OPTIONS = {
  ...scoreOptions,
  ...createModelOptions('reward model', DEFAULT_REWARD_MODEL),
  field: createScoreFieldOption('_rm_score'),
};

export const operation = defineScoreOperation({
  options: OPTIONS,
  examples: ['score-rm data.jsonl -o scored.jsonl', 'score-rm data.jsonl -o scored.jsonl --low-threshold 0'],
  run: scoreRewards,
});

export type RewardOptions = LibraryOptions<typeof OPTIONS>;

/** Adds `_rm_score`: the raw logit of a reward model for the last response, given the preceding turns. */
export const scoreRmJsonl = (input: string, output: string, options: RewardOptions = {}): Promise<ScoreReport> =>
  runOperation(operation, { ...options, input, output });

function scoreRewards(params: Params<typeof OPTIONS>): Promise<ScoreReport> {
  return scoreWithModel(params, {
    tool: 'score_rm',
    scoreField: params.field,
    loadModel: () => loadModel('text-classification', DEFAULT_REWARD_MODEL, params),
    computeScores: computeRewards,
  });
}

function computeRewards(
  model: Model,
  dialogues: Dialogue[],
  onProgress: (fraction: number) => void,
): Promise<ScoreResult[]> {
  const { tokenBudget, addSpecialTokens } = createSpecialTokenTemplate(model, 2, MAX_TOKENS);
  const pairs = dialogues.map((dialogue) => {
    const answerStart = dialogue.findLastIndex((part) => !isAssistantPart(part)) + 1;
    const question = encodeTail(model.tokenizer, joinPartTexts(dialogue.slice(0, answerStart)), tokenBudget);
    const answer = encodeHead(model.tokenizer, joinPartTexts(dialogue.slice(answerStart)), tokenBudget);
    const [questionLength, answerLength] = splitTokenBudget(question.length, answer.length, tokenBudget);
    const pair = addSpecialTokens(question.slice(question.length - questionLength), answer.slice(0, answerLength));
    return { ...pair, truncated: question.length + answer.length > tokenBudget };
  });
  // The logit is read directly: the text-classification pipeline would turn a single one into 1.
  return runInBatches(model, pairs, {
    outputNames: ['logits'],
    onProgress,
    readOutput({ values, isPerToken }, { truncated }) {
      if (isPerToken || values.length !== 1) {
        throw createModelError(`${model.name} is not a reward model: expected one logit for a question and an answer.`);
      }
      return { score: values[0], truncated };
    },
  });
}
