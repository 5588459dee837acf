import { text } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { Actor } from 'apify';
import * as z from 'zod';
import { CleanerError } from '../core/errors.ts';
import type { Store } from '../io/store.ts';
import { OPTIONS, type Options, PLATFORM_MAX_RECORDS } from '../pipeline/options.ts';
import { parseOptions } from '../pipeline/parse-options.ts';
import { describeOption, type OptionRule } from '../stages/support/stage-definition.ts';
import { ENCODING_OPTION } from '../stages/tokens.ts';
import { isObject } from '../util/json.ts';

const storageIdSchema = z
  .string()
  .regex(/^((\w[\w.-]{0,99})?[~/])?[\w-]{1,100}$/, 'is not the ID or name of a storage');
const storeNameSchema = z
  .string()
  .regex(/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/i, 'takes up to 63 letters, digits and inner hyphens');
const recordKeySchema = z.string().regex(/^(?!\.+$)[\w!.'()-]{1,256}$/, 'is not a key of a key-value store');

const MAX_DATASETS = 100;
export const SOURCE_FIELDS = {
  datasetId: storageIdSchema
    .optional()
    .meta(describeOption('Dataset to clean', 'Give one source. With none, a free sample is cleaned.')),
  datasetIds: z
    .array(storageIdSchema)
    .max(MAX_DATASETS)
    .optional()
    .meta(describeOption('More datasets', 'Read in this order after datasetId, and deduplicated together.')),
  uploadedFile: z
    .string()
    .optional()
    .meta(
      describeOption('Upload a file', 'JSONL, JSON, CSV, XLSX, Parquet or WARC, or one Markdown, text or HTML file.'),
    ),
  keyValueStoreId: storageIdSchema
    .optional()
    .meta(describeOption('Key-value store', 'The store that holds the file to clean.')),
  keyValueStoreKey: recordKeySchema.optional().meta(describeOption('Record key', 'The key of that file in the store.')),
  sourceUrl: z
    .string()
    .optional()
    .meta(
      describeOption(
        'File URL',
        'The public URL of a JSONL, JSON, CSV, XLSX, Parquet or WARC file, also as .gz or .zst.',
      ),
    ),
};

export const INDEX_FIELDS = {
  dedupIndexStoreName: storeNameSchema
    .optional()
    .meta(describeOption('Duplicate index', 'Name of a store in which runs remember their records.')),
};

export const MANIFEST_FIELDS = {
  manifestStoreName: storeNameSchema
    .optional()
    .meta(describeOption('Manifest store', 'Name of a store that keeps the manifest from run to run.')),
  previousManifestKeyValueStoreId: storageIdSchema
    .optional()
    .meta(
      describeOption(
        'Store of the previous manifest',
        "The last run's key-value store, when no manifest store is named.",
      ),
    ),
  previousManifestKey: recordKeySchema
    .optional()
    .meta(
      describeOption('Key of the previous manifest', "By default NEXT_MANIFEST.jsonl, or the manifest store's latest."),
    ),
};

const MAX_CHARS = 200_000;
const MAX_CHARS_WITH_CHUNKING = 5_000_000;

export const PLATFORM_LIMITS = {
  tokenizer: ENCODING_OPTION,
  maxRecords: OPTIONS.maxRecords
    .unwrap()
    .max(PLATFORM_MAX_RECORDS)
    .default(100_000)
    .meta({ ...OPTIONS.maxRecords.meta() }),
  maxChars: OPTIONS.maxChars
    .unwrap()
    .max(MAX_CHARS_WITH_CHUNKING)
    .optional()
    .meta(
      describeOption(
        'Maximum characters',
        'Longer records are rejected as TOO_LONG. By default and at most 200,000 on Apify, or 5,000,000 with chunking.',
      ),
    ),
};

const ACTOR_FIELDS = {
  ...SOURCE_FIELDS,
  ...INDEX_FIELDS,
  ...MANIFEST_FIELDS,
  ...PLATFORM_LIMITS,
  /** Added by an Apify integration when another Actor's run triggers this one. */
  payload: z.object({ resource: z.object({ defaultDatasetId: storageIdSchema.optional() }).optional() }).optional(),
};

export type ActorInput = Options & z.output<z.ZodObject<typeof ACTOR_FIELDS>>;

const isFieldValid = (input: Partial<ActorInput>, name: keyof ActorInput): boolean => name in input;
export const hasExplicitSource = (input: Partial<ActorInput>): boolean =>
  Boolean(
    input.datasetId ?? input.keyValueStoreId ?? input.sourceUrl ?? input.uploadedFile ?? input.datasetIds?.length,
  );

const RULES: OptionRule<ActorInput>[] = [
  (input) => {
    const names = [
      input.datasetId ? 'datasetId' : 'datasetIds',
      'uploadedFile',
      'keyValueStoreId',
      'sourceUrl',
    ] as const;
    const given = names.filter((name) => input[name]?.length);
    return given.length > 1 && `${given.join(', ')}: give only one source`;
  },
  (input) =>
    input.keyValueStoreId &&
    isFieldValid(input, 'keyValueStoreKey') &&
    !input.keyValueStoreKey &&
    'keyValueStoreKey: is required with keyValueStoreId',
  (input) =>
    input.keyValueStoreKey &&
    isFieldValid(input, 'keyValueStoreId') &&
    !input.keyValueStoreId &&
    'keyValueStoreId: is required with keyValueStoreKey',
  ({ maxChars = 0, chunking }) =>
    maxChars > MAX_CHARS && chunking === false && `maxChars: must be at most ${MAX_CHARS} without chunking`,
  ({ sourceUrl }) => sourceUrl && !URL.canParse(sourceUrl) && 'sourceUrl: is not a URL',
  ({ uploadedFile }) => uploadedFile && !URL.canParse(uploadedFile) && 'uploadedFile: is not a URL',
  (input) =>
    input.payload &&
    !input.payload.resource?.defaultDatasetId &&
    !hasExplicitSource(input) &&
    'payload: names no dataset, and no other source is given',
  ({ manifestStoreName, previousManifestKeyValueStoreId: id }) =>
    manifestStoreName && id && 'manifestStoreName, previousManifestKeyValueStoreId: give only one',
  (input) =>
    input.previousManifestKey &&
    !input.manifestStoreName &&
    !input.previousManifestKeyValueStoreId &&
    'previousManifestKey: needs manifestStoreName or previousManifestKeyValueStoreId',
  ({ mode, manifestStoreName, previousManifestKeyValueStoreId: id }) =>
    mode === 'clean' &&
    (manifestStoreName ?? id) &&
    `${id ? 'previousManifestKeyValueStoreId' : 'manifestStoreName'}: needs mode manifest`,
  ({ mode, dedupIndexStoreName }) =>
    mode === 'manifest' && dedupIndexStoreName && 'dedupIndexStoreName: manifest mode removes no duplicates',
  ({ dedupIndexReadOnly, dedupIndexStoreName }) =>
    dedupIndexReadOnly && !dedupIndexStoreName && 'dedupIndexReadOnly: needs dedupIndexStoreName',
  // The sample must never modify a user's duplicate index or manifest.
  (input) =>
    !hasExplicitSource(input) &&
    !input.payload &&
    (input.manifestStoreName ?? input.dedupIndexStoreName ?? input.previousManifestKeyValueStoreId) &&
    'datasetId: a source is required with a duplicate index or a previous manifest',
];

export function parseInput(rawInput: unknown): ActorInput {
  // The platform adds the default of `textFields` to every input, so that value does not imply the generic preset.
  const hasDefaultTextFields = isObject(rawInput) && isDeepStrictEqual(rawInput.textFields, ['text']);
  const input = parseOptions(
    hasDefaultTextFields ? { ...rawInput, textFields: null } : (rawInput ?? {}),
    ACTOR_FIELDS,
    RULES,
  );
  input.maxChars ??= input.chunking ? MAX_CHARS_WITH_CHUNKING : MAX_CHARS;
  return hasExplicitSource(input) ? input : { ...input, datasetId: input.payload?.resource?.defaultDatasetId };
}

/**
 * Replaces `Actor.getInput`, which logs the JSON parser's message (it quotes the input) and locally ignores the error.
 */
export async function readInput(ownStore: Store): Promise<unknown> {
  const record = await ownStore.read(Actor.config.get('inputKey') ?? 'INPUT');
  const content = record && (await text(record));
  try {
    return content?.trim() ? JSON.parse(content) : {};
  } catch {
    throw new CleanerError('INVALID_INPUT', 'the input could not be read as JSON');
  }
}
