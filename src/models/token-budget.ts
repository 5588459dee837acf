import { createModelError } from './model-source.ts';
import type { Model, Sequence, Tokenizer } from './runtime.ts';

/** A practical upper bound on token length, used to skip text that cannot fit the token limit. */
const MAX_CHARS_PER_TOKEN = 32;

/** Encodes a prefix of `text` that yields more than `limit` tokens if the whole text does. */
export const encodeHead = (tokenizer: Tokenizer, text: string, limit: number): number[] =>
  tokenizer.encode(text.slice(0, (limit + 1) * MAX_CHARS_PER_TOKEN));

export const encodeTail = (tokenizer: Tokenizer, text: string, limit: number): number[] =>
  tokenizer.encode(text.slice(-(limit + 1) * MAX_CHARS_PER_TOKEN));

/** The text that `encodeHead` and `encodeTail` can consume, copied so that a long `text` can be garbage-collected. */
export function sliceHeadAndTail(text: string, limit: number): string {
  const length = (limit + 1) * MAX_CHARS_PER_TOKEN;
  return text.length <= 2 * length ? text : [text.slice(0, length), text.slice(-length)].join('\n');
}

/** Splits `tokenBudget` between two texts. Each gets at least half, plus what the other does not use. */
export function splitTokenBudget(
  firstLength: number,
  secondLength: number,
  tokenBudget: number,
): [first: number, second: number] {
  const firstBudget = Math.min(firstLength, Math.max(Math.floor(tokenBudget / 2), tokenBudget - secondLength));
  return [firstBudget, Math.min(secondLength, tokenBudget - firstBudget)];
}

export interface SpecialTokenTemplate {
  /** The maximum number of text tokens, excluding special tokens. */
  tokenBudget: number;
  /** The number of special tokens before the first text. */
  offset: number;
  addSpecialTokens(...texts: number[][]): Sequence;
}

/**
 * Adds special tokens to one or two texts that the caller has truncated. The tokenizer's own truncation removes the
 * closing token and can remove the whole second text.
 */
export function createSpecialTokenTemplate(model: Model, textCount: 1 | 2, maxTokens: number): SpecialTokenTemplate {
  const probe = 'a';
  const probeIds = model.tokenizer.encode(probe);
  const template = model.tokenizer.encodeWithSpecialTokens(probe, textCount === 2 ? probe : undefined);
  const slots = [...template.ids.keys()].filter((index) => template.ids[index] === probeIds[0]);
  if (probeIds.length !== 1 || slots.length !== textCount) {
    throw createModelError(`The tokenizer of ${model.name} is not supported.`);
  }
  return {
    tokenBudget: Math.min(model.maxTokens, maxTokens) - (template.ids.length - textCount),
    offset: slots[0],
    addSpecialTokens(...texts) {
      const parts = template.ids.map((id, index) => texts[slots.indexOf(index)] ?? [id]);
      return { ids: parts.flat(), typeIds: parts.flatMap((part, index) => part.map(() => template.typeIds[index])) };
    },
  };
}
