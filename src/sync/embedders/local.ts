import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { isAbsolute } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { CleanerError } from '../../core/errors.ts';
import { runInBatches } from '../../models/batches.ts';
import { EMBEDDING_OUTPUT_NAMES, MULTILINGUAL_MODEL, poolAndNormalize } from '../../models/embedder.ts';
import { createModelError, resolveModelSource } from '../../models/model-source.ts';
import { DEFAULT_EMBEDDING_MODEL } from '../../models/options.ts';
import { loadModel, type Model } from '../../models/runtime.ts';
import { createTextSupportCheck } from '../../models/text-support.ts';
import { createSpecialTokenTemplate, encodeHead } from '../../models/token-budget.ts';
import { readTokenizerFiles } from '../../tokenizer/tokenizer-files.ts';
import { formatCount } from '../../util/format-number.ts';
import type { EmbeddingOptions } from '../options.ts';
import { type ChunkEmbedder, DEFAULT_BATCH_SIZE } from './embedder.ts';

/** The default model was trained on 256 tokens, although its tokenizer_config.json allows 512. */
const DEFAULT_MODEL_MAX_TOKENS = 256;
/** Single chunks of code or numbers often look like another language, so only a larger fraction is reported. */
const MAX_UNSUPPORTED_FRACTION = 0.2;

export async function createLocalEmbedder(options: EmbeddingOptions, tokenizer?: string): Promise<ChunkEmbedder> {
  if (tokenizer !== undefined)
    throw new CleanerError('INVALID_INPUT', 'tokenizer: needs embeddingUrl; a local model uses its own tokenizer');
  const { embeddingModel = DEFAULT_EMBEDDING_MODEL, embeddingPooling = 'mean', device, workers } = options;
  const source = resolveModelSource(embeddingModel, 'feature-extraction');
  const { model_max_length: configuredLimit } = (await readTokenizerFiles(source.location)).config;
  const maxTokens = source.name === DEFAULT_EMBEDDING_MODEL ? DEFAULT_MODEL_MAX_TOKENS : toTokenLimit(configuredLimit);
  // A directory can be moved, and its weights can be replaced, so its path does not identify the model.
  const name = isAbsolute(source.location) ? `onnx-sha256:${await hashFile(source.weightsPath)}` : source.name;
  const counts = { embedded: 0, truncated: 0, unsupported: 0 };
  let model: Model | undefined;

  return {
    modelId: embeddingPooling === 'mean' ? name : `${name} (${embeddingPooling} pooling)`,
    tokenizer: source.location,
    maxTokens,
    batchLimits: { texts: options.embeddingBatchSize ?? DEFAULT_BATCH_SIZE, tokens: Infinity },
    async embedTexts(texts) {
      model ??= await loadModel('feature-extraction', embeddingModel, { device, threads: workers });
      const { tokenizer } = model;
      const { tokenBudget, addSpecialTokens } = createSpecialTokenTemplate(model, 1, maxTokens ?? Infinity);
      const isSupportedText = createTextSupportCheck(tokenizer);
      const sequences = texts.map((text) => {
        const ids = encodeHead(tokenizer, text, tokenBudget);
        counts.embedded++;
        if (ids.length > tokenBudget) counts.truncated++;
        if (!isSupportedText(text, ids)) counts.unsupported++;
        return addSpecialTokens(ids.slice(0, tokenBudget));
      });
      return runInBatches(model, sequences, {
        outputNames: EMBEDDING_OUTPUT_NAMES,
        readOutput(output, { ids }) {
          const vector = poolAndNormalize(output, embeddingPooling === 'cls' ? 1 : ids.length);
          if (!vector) throw createModelError(`${source.name} returned a vector that is zero or not finite.`);
          return vector;
        },
      });
    },
    getWarnings: () => [
      ...(counts.truncated > 0
        ? [`Chunks above the model's token limit, embedded without their end: ${formatCount(counts.truncated)}.`]
        : []),
      ...(counts.unsupported > counts.embedded * MAX_UNSUPPORTED_FRACTION
        ? [
            `${formatCount(counts.unsupported)} of ${formatCount(counts.embedded)} chunks are in a language that ` +
              `${source.name} does not support. Try --reembed --embedding-model ${MULTILINGUAL_MODEL}.`,
          ]
        : []),
    ],
    [Symbol.asyncDispose]: async () => await model?.[Symbol.asyncDispose](),
  };
}

/** A tokenizer without a limit has a `model_max_length` of about 1e30. */
const toTokenLimit = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) ? (value as number) : undefined;

async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex').slice(0, 16);
}
