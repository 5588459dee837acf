import { readConversation } from '../chat/index.ts';
import type { JsonObject } from '../toolkit/rows/json-values.ts';
import { type DedupTarget, getSimilarityText } from '../toolkit/rows/row-keys.ts';
import { runInBatches, type SequenceOutput } from './batches.ts';
import { createModelError } from './model-source.ts';
import { DEFAULT_EMBEDDING_MODEL, type ModelOptions } from './options.ts';
import { loadModel, type Model } from './runtime.ts';
import { createTextSupportCheck } from './text-support.ts';
import {
  createSpecialTokenTemplate,
  encodeHead,
  encodeTail,
  sliceHeadAndTail,
  splitTokenBudget,
} from './token-budget.ts';

/** The sequence length that the default model was trained with. */
const MAX_TOKENS = 256;

export const EMBEDDING_OUTPUT_NAMES = ['sentence_embedding', 'last_hidden_state', 'token_embeddings'];

export const MULTILINGUAL_MODEL = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';

/** A unit vector. Undefined for a blank or unsupported text, which matches nothing. */
export type Embedding = Float32Array | undefined;

export interface EmbeddingReport {
  model: string;
  device: string;
  /** Texts that were truncated to their head and tail. */
  truncated_texts: number;
  /** Texts that were blank or in a language that the model does not support. They match nothing. */
  unreadable_texts: number;
}

/** The selected `part` of a conversation, or all the text of any other row. */
export const getEmbeddingText = (row: JsonObject, part: DedupTarget): string =>
  sliceHeadAndTail(getSimilarityText(row, readConversation(row) ? part : 'record'), MAX_TOKENS);

export class Embedder implements AsyncDisposable {
  readonly model: Model;
  readonly #isSupportedText: (text: string, ids: number[]) => boolean;
  #counts = { embedded: 0, truncated: 0, unreadable: 0 };

  private constructor(model: Model) {
    this.model = model;
    this.#isSupportedText = createTextSupportCheck(model.tokenizer);
  }

  static async load(options: ModelOptions): Promise<Embedder> {
    return new Embedder(await loadModel('feature-extraction', DEFAULT_EMBEDDING_MODEL, options));
  }

  async embed(texts: string[], onProgress?: (fraction: number) => void): Promise<Embedding[]> {
    const { tokenBudget, addSpecialTokens } = createSpecialTokenTemplate(this.model, 1, MAX_TOKENS);
    const embeddings = new Map<string, { vector: Embedding; truncated: boolean }>();
    const inputs = [...new Set(texts)].flatMap((text) => {
      const { ids, truncated } = this.#encodeHeadAndTail(text, tokenBudget);
      const embedding = { vector: undefined as Embedding, truncated };
      embeddings.set(text, embedding);
      return this.#isSupportedText(text, ids) ? [{ ...addSpecialTokens(ids), embedding }] : [];
    });
    await runInBatches(this.model, inputs, {
      outputNames: EMBEDDING_OUTPUT_NAMES,
      onProgress,
      readOutput(result, { ids, embedding }) {
        embedding.vector = poolAndNormalize(result, ids.length);
      },
    });
    return texts.map((text) => {
      const { vector, truncated } = embeddings.get(text) ?? {};
      this.#counts[vector ? 'embedded' : 'unreadable']++;
      if (vector && truncated) this.#counts.truncated++;
      return vector;
    });
  }

  get report(): EmbeddingReport {
    const { truncated, unreadable } = this.#counts;
    return {
      model: this.model.name,
      device: this.model.device,
      truncated_texts: truncated,
      unreadable_texts: unreadable,
    };
  }

  resetCounts(): void {
    this.#counts = { embedded: 0, truncated: 0, unreadable: 0 };
  }

  /** Throws when no text was embedded, so that a run without comparisons is not reported as free of matches. */
  assertAnyEmbedded(sourceName = 'the input'): void {
    if (this.#counts.embedded > 0 || this.#counts.unreadable === 0) return;
    throw createModelError(
      `${this.model.name} can embed none of the texts of ${sourceName}: they are blank, contain media, or are in an unsupported language. ` +
        `For other languages, try --model ${MULTILINGUAL_MODEL}.`,
    );
  }

  /** Keeps the head and the tail, because rows often share a long prefix and differ in the final question. */
  #encodeHeadAndTail(text: string, tokenBudget: number): { ids: number[]; truncated: boolean } {
    const head = encodeHead(this.model.tokenizer, text, tokenBudget);
    if (head.length <= tokenBudget) return { ids: head, truncated: false };
    const tail = encodeTail(this.model.tokenizer, text, tokenBudget);
    const [headLength, tailLength] = splitTokenBudget(head.length, tail.length, tokenBudget);
    return { ids: [...head.slice(0, headLength), ...tail.slice(tail.length - tailLength)], truncated: true };
  }

  [Symbol.asyncDispose](): PromiseLike<void> {
    return this.model[Symbol.asyncDispose]();
  }
}

/** Mean-pools per-token output (pooled output is used as is), then applies L2 normalization. */
export function poolAndNormalize({ values, width, isPerToken }: SequenceOutput, tokenCount: number): Embedding {
  const vector = values.slice(0, width);
  for (let token = 1; isPerToken && token < tokenCount; token++) {
    for (let dimension = 0; dimension < width; dimension++) vector[dimension] += values[token * width + dimension];
  }
  const length = Math.hypot(...vector);
  return length > 0 ? vector.map((value) => value / length) : undefined;
}
