import { request } from 'undici';
import { CleanerError } from '../../core/errors.ts';
import { getErrorCode, throwIfAborted } from '../../io/file-errors.ts';
import { createModelError } from '../../models/model-source.ts';
import { HUB_MODEL_ID } from '../../tokenizer/hub-model.ts';
import { isRetryableStatus, retryWithBackoff } from '../../util/retry.ts';
import type { EmbeddingOptions } from '../options.ts';
import { type ChunkEmbedder, DEFAULT_BATCH_SIZE } from './embedder.ts';

/** Gateways put a prefix such as `openai/` before these names. */
const OPENAI_MODEL = /(?:^|\/)text-embedding-(?:3|ada)-/;
const OPENAI_ORIGIN = 'https://api.openai.com';
const OPENAI_MAX_INPUT_TOKENS = 8191;
const OPENAI_BATCH_SIZE = 256;
/** OpenAI allows 300,000 tokens in a request, and enforces that with an estimate that can exceed the exact count. */
const MAX_REQUEST_TOKENS = 200_000;
const MAX_ATTEMPTS = 8;
/** A wrong URL should fail within seconds, so an endpoint that has never answered gets fewer attempts. */
const MAX_FIRST_CONNECTION_ATTEMPTS = 3;
const INITIAL_RETRY_DELAY_MS = 500;

const STATUS_ADVICE: Record<number, string> = {
  400: 'Check embeddingModel, and that chunkMaxTokens and embeddingBatchSize are within its limits.',
  401: 'Set EMBEDDING_API_KEY to a valid key.',
  403: 'Set EMBEDDING_API_KEY to a key that may use this model.',
  404: 'Check embeddingUrl, which usually ends in /v1, and embeddingModel.',
  413: 'Lower embeddingBatchSize or chunkMaxTokens.',
  429: "Check the account's quota and rate limit.",
};

/** `status` is undefined if no complete response arrived. The message omits the body, which can quote the input. */
class RequestError extends CleanerError {
  readonly status: number | undefined;
  readonly retryAfter: string | undefined;

  constructor(detail: string, status?: number, retryAfter?: string) {
    super('MODEL_UNAVAILABLE', detail);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

export function createEndpointEmbedder(options: EmbeddingOptions, tokenizer?: string): ChunkEmbedder {
  const model = options.embeddingModel as string;
  const url = new URL(options.embeddingUrl as string);
  url.pathname = url.pathname.replace(/(?:\/embeddings)?\/*$/, '/embeddings');
  // OPENAI_API_KEY is often set globally, and must not reach another provider.
  const key = process.env.EMBEDDING_API_KEY || (url.origin === OPENAI_ORIGIN ? process.env.OPENAI_API_KEY : undefined);
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key.trim()}` }) };
  const isOpenAiModel = OPENAI_MODEL.test(model);
  const isHubModel = model.includes('/') && HUB_MODEL_ID.test(model);
  const ownTokenizer = tokenizer ?? (isOpenAiModel ? 'cl100k_base' : isHubModel ? model : undefined);
  let hasResponded = false;

  async function postRequest(body: string, signal: AbortSignal | undefined): Promise<string> {
    try {
      const response = await request(url, { method: 'POST', headers, body, signal });
      hasResponded = true;
      const { statusCode: status } = response;
      if (status === 200) return await response.body.text();
      await response.body.dump();
      const detail = `The embedding endpoint at ${url.host} answered HTTP ${status}. ${STATUS_ADVICE[status] ?? ''}`;
      throw new RequestError(detail.trim(), status, response.headers['retry-after']?.toString());
    } catch (error) {
      throwIfAborted(signal);
      if (error instanceof RequestError) throw error;
      throw new RequestError(`The request to the embedding endpoint at ${url.host} failed (${getErrorCode(error)}).`);
    }
  }

  return {
    modelId: model,
    tokenizer: ownTokenizer ?? 'cl100k_base',
    maxTokens: isOpenAiModel ? OPENAI_MAX_INPUT_TOKENS : undefined,
    batchLimits: {
      texts: options.embeddingBatchSize ?? (isOpenAiModel ? OPENAI_BATCH_SIZE : DEFAULT_BATCH_SIZE),
      tokens: MAX_REQUEST_TOKENS,
    },
    async embedTexts(texts, signal) {
      const body = JSON.stringify({ model, input: texts.map((text) => text.toWellFormed()) });
      let failureCount = 0;
      const responseText = await retryWithBackoff(() => postRequest(body, signal), {
        maxAttempts: MAX_ATTEMPTS,
        initialDelayMs: INITIAL_RETRY_DELAY_MS,
        isRetryable(error) {
          const { status } = error as RequestError;
          if (status !== undefined) return isRetryableStatus(status);
          return hasResponded || ++failureCount < MAX_FIRST_CONNECTION_ATTEMPTS;
        },
        getRetryAfter: (error) => (error as RequestError).retryAfter,
        signal,
      });
      const vectors = parseVectors(responseText, texts.length);
      if (vectors) return vectors;
      throw createModelError(
        `The endpoint at ${url.host} did not return one finite, non-zero embedding for each of ${texts.length} inputs.`,
      );
    },
    getWarnings: () =>
      ownTokenizer
        ? []
        : [`The tokenizer of ${model} is unknown, so tokens are counted in cl100k_base. Set tokenizer.`],
    async [Symbol.asyncDispose]() {},
  };
}

/** Returns the vectors in input order, or undefined if the response is invalid. */
function parseVectors(responseText: string, count: number): Float32Array[] | undefined {
  const vectors = new Array<Float32Array>(count);
  try {
    const { data } = JSON.parse(responseText) as { data: { index?: number; embedding: number[] }[] };
    if (data.length !== count) return undefined;
    // Some servers omit an `index` of 0, or all of them.
    for (const [position, { index = position, embedding }] of data.entries()) {
      const vector = Float32Array.from(embedding.map((value) => (typeof value === 'number' ? value : Number.NaN)));
      if (vector.every(Number.isFinite) && vector.some((value) => value !== 0)) vectors[index] = vector;
    }
  } catch {
    return undefined;
  }
  return Array.from(vectors.slice(0, count)).every(Boolean) ? vectors : undefined;
}
