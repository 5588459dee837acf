import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dot, env, pipeline } from '@huggingface/transformers';
import { getModelCacheDirectory } from '../../../src/models/model-source.ts';
import { hashHex } from '../../../src/text/hash.ts';

export const MINILM = 'Xenova/all-MiniLM-L6-v2';
/** The sequence length at which sentence-transformers truncates for this model. */
export const MINILM_MAX_TOKENS = 256;
const VECTOR_DIRECTORY = join(tmpdir(), 'cleanllm-minilm-vectors');

env.cacheDir = getModelCacheDirectory();
if (process.env.HF_ENDPOINT) env.remoteHost = process.env.HF_ENDPOINT;
const { model, tokenizer } = await pipeline('feature-extraction', MINILM, {
  dtype: 'fp32',
  session_options: { intraOpNumThreads: 1 },
});

/** The model's own count, with `[CLS]` and `[SEP]`. */
export const countMiniLmTokens = (text: string): number => tokenizer.encode(text).length;

/** The mean of the token vectors, normalized. Each result is cached in a file, because a run takes minutes. */
async function embedText(text: string): Promise<number[]> {
  const path = join(VECTOR_DIRECTORY, `${hashHex(text, 32)}.json`);
  if (existsSync(path)) return JSON.parse(readFileSync(path, 'utf8'));
  const output = await model(tokenizer(text, { truncation: true, max_length: MINILM_MAX_TOKENS }));
  const [vector] = output.last_hidden_state.mean(1).normalize(2, -1).tolist();
  mkdirSync(VECTOR_DIRECTORY, { recursive: true });
  writeFileSync(path, JSON.stringify(vector));
  return vector;
}

/** The cosine similarity of each document to each query. */
export async function scoreWithMiniLm(queries: string[], documents: string[]): Promise<Float64Array[]> {
  const documentVectors = await Array.fromAsync(documents, embedText);
  const queryVectors = await Array.fromAsync(queries, embedText);
  return queryVectors.map((query) => Float64Array.from(documentVectors, (document) => dot(query, document)));
}
