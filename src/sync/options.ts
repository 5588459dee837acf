import * as z from 'zod';
import { CleanerError } from '../core/errors.ts';
import { DEFAULT_EMBEDDING_MODEL, DEVICES } from '../models/options.ts';
import { type CleanOptions, EXPORT_OPTIONS, LOCAL_OPTIONS, type LocalOptions } from '../pipeline/options.ts';
import { parseOptions } from '../pipeline/parse-options.ts';
import { duplicatesStage } from '../stages/duplicates.ts';
import type { OptionRule, ShapeValues } from '../stages/support/stage-definition.ts';

/** OpenAI's limit on the inputs of one request. */
const MAX_BATCH_SIZE = 2048;

/** The options that determine how a text is embedded. */
const EMBEDDING_OPTIONS = {
  embeddingModel: z
    .string()
    .optional()
    .describe(
      `A Hugging Face id or directory with an ONNX model (default: ${DEFAULT_EMBEDDING_MODEL}), or the endpoint's model.`,
    ),
  embeddingUrl: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('An OpenAI-compatible API, such as https://api.openai.com/v1. Its key is read from EMBEDDING_API_KEY.'),
  embeddingBatchSize: z
    .int()
    .min(1)
    .max(MAX_BATCH_SIZE)
    .optional()
    .describe("Texts that are embedded and saved together. (default: 256 for OpenAI's models, else 32)"),
  embeddingPooling: z
    .enum(['mean', 'cls'])
    .optional()
    .describe("How a local model's token vectors are combined, as its model card says. Without it, mean."),
  workers: LOCAL_OPTIONS.workers.describe('CPU threads of a local model. By default one for each core.'),
  device: z.enum(DEVICES).optional().describe('Where a local model runs. Without it, auto, which prefers CUDA.'),
};

export const SYNC_OPTIONS = {
  table: z
    .string()
    .regex(/^[A-Za-z_][\w-]{0,47}$/, 'must be at most 48 letters, digits, _ or -, and start with a letter or _')
    .default('chunks')
    .describe('The table that holds the chunks.'),
  ...EMBEDDING_OPTIONS,
  reembed: z.boolean().default(false).describe('Embed every row of the table again, to change its model.'),
  dryRun: z.boolean().default(false).describe('Report the plan and the tokens to embed, and change nothing.'),
  report: z.string().optional().describe("Write the plan's HTML report to this file."),
};

/** The options of `clean` that `sync` sets itself, or that concern exports, duplicate removal and stored state. */
export const EXCLUDED_OPTIONS = [
  ...(Object.keys(EXPORT_OPTIONS) as (keyof typeof EXPORT_OPTIONS)[]),
  ...(Object.keys(duplicatesStage.options) as (keyof typeof duplicatesStage.options)[]),
  'mode',
  'chunking',
  'chunkDedup',
  'index',
  'previousManifest',
  'manifestStore',
  'previousManifestKey',
] as const;

export type EmbeddingOptions = z.input<z.ZodObject<typeof EMBEDDING_OPTIONS>>;
export type SyncOptions = Omit<CleanOptions, (typeof EXCLUDED_OPTIONS)[number]> &
  z.input<z.ZodObject<typeof SYNC_OPTIONS>>;
export type ParsedSyncOptions = LocalOptions & ShapeValues<typeof SYNC_OPTIONS>;

const EMBEDDING_RULES: OptionRule<ParsedSyncOptions>[] = [
  ({ embeddingUrl, embeddingModel }) =>
    embeddingUrl !== undefined && embeddingModel === undefined && 'embeddingUrl: needs embeddingModel',
  ...(['embeddingPooling', 'workers', 'device'] as const).map(
    (name) => (options: Partial<ParsedSyncOptions>) =>
      options.embeddingUrl !== undefined && options[name] !== undefined && `${name}: applies only to a local model`,
  ),
];

const FIXED_OPTIONS: CleanOptions = { mode: 'manifest', chunking: true };

export function parseSyncOptions(input: SyncOptions): ParsedSyncOptions {
  const excluded = EXCLUDED_OPTIONS.filter(
    (name) => ![undefined, FIXED_OPTIONS[name]].includes((input as CleanOptions)[name]),
  );
  if (excluded.length > 0)
    throw new CleanerError('INVALID_INPUT', excluded.map((name) => `${name}: does not apply to sync`).join('; '));
  const { stripLinks = true, embeddingText = true } = input;
  return parseOptions(
    { ...input, ...FIXED_OPTIONS, stripLinks, embeddingText },
    { ...LOCAL_OPTIONS, ...SYNC_OPTIONS },
    EMBEDDING_RULES,
  );
}
