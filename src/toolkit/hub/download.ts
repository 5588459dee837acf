import { readConversation } from '../../chat/index.ts';
import { CleanerError } from '../../core/errors.ts';
import type { Row } from '../../core/source.ts';
import { parseRow } from '../../io/row.ts';
import { createRequestOptions, type Hub, resolveHubEndpoint } from '../../io/sources/hub-client.ts';
import { openUrlSource } from '../../io/sources/open-source.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import {
  choice,
  integer,
  nonEmptyText,
  optional,
  required,
  text,
  toggle,
  withDefault,
} from '../options/declare-option.ts';
import { hubEndpoint, outputFile } from '../options/shared-options.ts';
import { isJsonObject } from '../rows/json-values.ts';
import { openOutput, withFields } from '../rows/row-writer.ts';

const EXPECTED_SCHEMAS = ['auto', 'sharegpt', 'alpaca', 'basic_sft'] as const;

export type HubSchema = 'basic_sft' | 'sharegpt' | 'alpaca' | 'prompt_completion' | 'preference' | 'text' | 'unknown';

const OPTIONS = {
  dataset: required(text(), 'its name on the Hub; a private or gated dataset needs HF_TOKEN in the environment', {
    argument: '<dataset>',
  }),
  output: outputFile,
  split: withDefault(nonEmptyText(), 'train', 'split to fetch'),
  config: optional(nonEmptyText(), 'config to fetch, if the dataset has several and none is named default'),
  schema: withDefault(choice(EXPECTED_SCHEMAS), 'auto', 'fail unless the rows have this schema'),
  maxRows: optional(integer({ min: 1 }), 'stop after this many rows', { valueName: 'count' }),
  allowPartial: toggle('accept a dataset of which the Hub exports only the first 5 GB'),
  endpoint: hubEndpoint,
  token: optional(text(), 'access token (default: HF_TOKEN)', { isLibraryOnly: true }),
};

export interface DownloadReport {
  dataset: string;
  config: string;
  split: string;
  schema_detected: HubSchema;
  rows_written: number;
  /** Whether the Hub's export lacks part of the dataset. */
  partial: boolean;
  output_path: string;
}

const SCHEMA_BY_SHAPE = {
  messages: 'basic_sft',
  sharegpt: 'sharegpt',
  gemini: 'unknown',
  alpaca: 'alpaca',
  'prompt-completion': 'prompt_completion',
  preference: 'preference',
  'openai-preference': 'preference',
} as const;

export function detectHfSchema(row: unknown): HubSchema {
  const shape = readConversation(row)?.shape;
  if (shape) return SCHEMA_BY_SHAPE[shape];
  return isJsonObject(row) && typeof row.text === 'string' ? 'text' : 'unknown';
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['download HuggingFaceH4/ultrachat_200k -o data.jsonl --split train_sft'],
  run: downloadSplit,
  validate({ dataset }) {
    if (!/^\w[\w.-]*(?:\/\w[\w.-]*)?$/.test(dataset)) throw createInputError('dataset must have the form owner/name.');
  },
});

export type DownloadOptions = LibraryOptions<typeof OPTIONS, 'dataset' | 'output'>;

/** Writes one split of a Hugging Face dataset as JSONL. A row without an `id` gets its index as the id. */
export const downloadFromHub = (
  dataset: string,
  output: string,
  options: DownloadOptions = {},
): Promise<DownloadReport> => runOperation(operation, { ...options, dataset, output });

async function downloadSplit(params: Params<typeof OPTIONS>): Promise<DownloadReport> {
  const { dataset, output, split, schema: expected, maxRows = Infinity, token = process.env.HF_TOKEN } = params;
  const hub: Hub = { endpoint: resolveHubEndpoint(params.endpoint), token };
  const { listSplitFiles } = await import('./split-files.ts');
  await using file = await openOutput(output, []);
  const { config, urls, isPartial } = await listSplitFiles(hub, dataset, params.config, split);
  const refusesPartial = isPartial && !params.allowPartial;
  if (refusesPartial && maxRows === Infinity) throw createPartialExportError();

  let schema: HubSchema = 'unknown';
  let written = 0;
  const writeRow = (row: Row): void => {
    const value = parseRow(row);
    if (!isJsonObject(value)) throw new CleanerError('SOURCE_PARSE_ERROR', `row ${written + 1} is not an object`);
    if (written === 0) schema = detectHfSchema(value);
    if (expected !== 'auto' && schema !== expected)
      throw createInputError(`The dataset's schema is ${schema}, not ${expected}.`);
    file.writeLine(value.id === undefined ? withFields({ ...row, value }, { id: String(written) }) : row.json);
    written++;
  };
  for (const [index, url] of urls.entries()) {
    if (written === maxRows) break;
    await using source = await openUrlSource(url, createRequestOptions(hub, url));
    for await (const rows of source.readRows()) {
      rows.slice(0, maxRows - written).forEach(writeRow);
      await file.drain();
      params.onProgress?.({ rows: written, share: (index + (source.getProgress?.() ?? 0)) / urls.length });
      if (written === maxRows) break;
    }
  }
  if (refusesPartial && written < maxRows) throw createPartialExportError();
  await file.commit();
  return {
    dataset,
    config,
    split,
    schema_detected: schema,
    rows_written: written,
    partial: isPartial,
    output_path: output,
  };
}

const createPartialExportError = (): CleanerError =>
  new CleanerError(
    'DOWNLOAD_FAILED',
    'The Hub exports only the first 5 GB of this dataset. Use --allow-partial to take them.',
  );
