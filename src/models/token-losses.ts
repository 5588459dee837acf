import { runInBatches } from './batches.ts';
import { type Dialogue, type DialoguePart, isAssistantPart, joinPartTexts } from './dialogue.ts';
import { createModelError } from './model-source.ts';
import { DEFAULT_LANGUAGE_MODEL, type ModelOptions } from './options.ts';
import { loadModel, type Model, type Sequence } from './runtime.ts';
import { encodeHead, encodeTail, splitTokenBudget } from './token-budget.ts';

/** GPT-2's context length. It also limits models with a longer context, to bound memory. */
const MAX_TOKENS = 1024;

/** The token range of one response in a passage. */
export interface ResponseSpan {
  part: DialoguePart;
  start: number;
  end: number;
}

export interface Passage extends Sequence {
  responses: ResponseSpan[];
  truncated: boolean;
}

export async function loadLanguageModel(options: ModelOptions): Promise<Model> {
  const model = await loadModel('text-generation', DEFAULT_LANGUAGE_MODEL, options);
  if (model.tokenizer.startId !== undefined) return model;
  await model[Symbol.asyncDispose]();
  throw createModelError(`${model.name} is not a language model: its tokenizer has no start or end token.`);
}

/**
 * Encodes the start token, then the parts separated by line feeds. Each response is tokenized separately, so its tokens
 * are the same with and without context. Overflow is truncated from the start of the first prompt and from the end of
 * the passage.
 */
export function encodePassage({ tokenizer, maxTokens }: Model, dialogue: Dialogue): Passage {
  const tokenBudget = Math.min(maxTokens, MAX_TOKENS) - 1;
  const lineFeed = tokenizer.encode('\n');
  const firstResponseIndex = dialogue.findIndex(isAssistantPart);
  const prompt = [
    ...encodeTail(tokenizer, joinPartTexts(dialogue.slice(0, firstResponseIndex)), tokenBudget),
    ...lineFeed,
  ];
  const rest: number[] = [];
  const responses: ResponseSpan[] = [];
  for (const part of dialogue.slice(firstResponseIndex)) {
    if (rest.length > tokenBudget) break;
    if (rest.length > 0) rest.push(...lineFeed);
    const start = rest.length;
    rest.push(...encodeHead(tokenizer, part.text, tokenBudget).slice(0, tokenBudget + 1));
    if (isAssistantPart(part)) responses.push({ part, start, end: rest.length });
  }

  const [promptLength, restLength] = splitTokenBudget(prompt.length, rest.length, tokenBudget);
  const shift = 1 + promptLength;
  return {
    ids: [tokenizer.startId as number, ...prompt.slice(-promptLength), ...rest.slice(0, restLength)],
    responses: responses
      .map(({ part, start, end }) => ({ part, start: shift + start, end: shift + Math.min(end, restLength) }))
      .filter(({ start, end }) => start < end),
    truncated: promptLength < prompt.length || restLength < rest.length,
  };
}

/** A passage of the start token and one response, without its context. */
export function isolateResponse({ ids }: Passage, { part, start, end }: ResponseSpan): Passage {
  const responses = [{ part, start: 1, end: 1 + end - start }];
  return { ids: [ids[0], ...ids.slice(start, end)], responses, truncated: false };
}

/** Returns the loss of each token in nats, indexed by passage, response and token. */
export function computeResponseLosses(
  model: Model,
  passages: Passage[],
  onProgress: (fraction: number) => void,
): Promise<number[][][]> {
  // Position i predicts token i + 1, so the last token to be scored is not fed in.
  const inputs = passages.map((passage) => ({
    ids: passage.ids.slice(0, (passage.responses.at(-1)?.end ?? 2) - 1),
    passage,
  }));
  return runInBatches(model, inputs, {
    outputNames: ['logits'],
    onProgress,
    readOutput({ values, width, isPerToken }, { passage: { ids, responses } }) {
      if (!isPerToken || ids.some((id) => id >= width))
        throw createModelError(`${model.name} is not a language model.`);
      return responses.map(({ start, end }) =>
        ids.slice(start, end).map((id, offset) => {
          const logits = values.subarray((start + offset - 1) * width, (start + offset) * width);
          return logSumExp(logits) - logits[id];
        }),
      );
    },
  });
}

/** A lookup table replaces `Math.exp`, which would run once per vocabulary entry per token. */
const STEPS_PER_NAT = 256;
const NEGATIVE_EXP_TABLE = Float64Array.from({ length: 32 * STEPS_PER_NAT }, (_, step) =>
  Math.exp(-step / STEPS_PER_NAT),
);

/** Exact to about 1e-5. */
function logSumExp(logits: Float32Array): number {
  let maxLogit = -Infinity;
  for (let id = 0; id < logits.length; id++) if (logits[id] > maxLogit) maxLogit = logits[id];
  let sum = 0;
  for (let id = 0; id < logits.length; id++) {
    const gap = maxLogit - logits[id];
    if (gap >= 32) continue;
    const step = (gap * STEPS_PER_NAT) | 0;
    sum += NEGATIVE_EXP_TABLE[step] * (1 - gap + step / STEPS_PER_NAT);
  }
  return maxLogit + Math.log(sum);
}
