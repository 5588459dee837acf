import * as z from 'zod';
import type { Stage } from '../core/stage.ts';
import { STAGES } from '../stages/index.ts';
import {
  describeOption,
  type Shape,
  type ShapeValues,
  type SharedOptions,
} from '../stages/support/stage-definition.ts';
import type { StageOptionShape } from './stage-types.ts';

export const PLATFORM_MAX_RECORDS = 500_000;

const fieldNames = z.array(z.string().min(1));

export const READING_OPTIONS = {
  preset: z
    .enum(['generic', 'website-content-crawler', 'pdf-actor-chunks', 'chat'])
    .optional()
    .meta(
      describeOption(
        'Input preset',
        'Where the text is. Without a preset or textFields, crawler pages and PDF chunk rows are recognized.',
      ),
    ),
  textFields: fieldNames
    .min(1)
    .default(['text'])
    .meta(
      describeOption(
        'Text fields',
        'Generic preset: fields joined with a blank line. Dotted paths reach nested fields.',
      ),
    ),
  htmlField: z
    .string()
    .optional()
    .meta(
      describeOption(
        'HTML field',
        'Field with HTML, whose main content is converted to Markdown. Without it, a row with no text uses its html field.',
      ),
    ),
  idField: z
    .string()
    .optional()
    .meta(describeOption('ID field', 'Field that becomes record_id. Without it, the position does.')),
  urlField: z.string().optional().meta(describeOption('URL field', "Field with the record's URL, if it is not url.")),
  titleField: z
    .string()
    .optional()
    .meta(describeOption('Title field', "Field with the record's title, if it is not title.")),
  keepFields: fieldNames
    .default([])
    .meta(describeOption('Fields to keep', 'Fields copied into each row, under fields.')),
  encoding: z
    .string()
    .optional()
    .meta(
      describeOption(
        'File encoding',
        'Such as windows-1251. UTF-8, UTF-16 and Windows-1252 are recognized without it.',
      ),
    ),
  mode: z
    .enum(['clean', 'estimate', 'manifest'])
    .default('clean')
    .meta(
      describeOption('Mode', 'Clean the records, count and price them for free, or plan an update of a RAG index.'),
    ),
  maxRecords: z.int().min(1).optional().meta(describeOption('Record cap', 'Stop after reading this many records.')),
};

export const EXPORT_OPTIONS = {
  exportFormat: z
    .enum(['text-jsonl', 'rag-chunks', 'parquet', 'none'])
    .default('text-jsonl')
    .meta(
      describeOption(
        'Export file',
        'cleaned.jsonl, chunks.jsonl (needs chunking), Parquet (cleaned.parquet, or chunks.parquet with chunking), or none.',
      ),
    ),
  exportFields: z
    .array(z.enum(['id', 'url', 'title', 'fields']))
    .default([])
    .meta(
      describeOption(
        'Export fields',
        'What each row of the cleaned file has besides its text. "fields" is the object of kept fields.',
      ),
    ),
  includeRejectedInDataset: z
    .boolean()
    .default(false)
    .meta(
      describeOption(
        'Rejected rows in the dataset',
        'Also write rejected records as rows. rejected.jsonl always has them.',
      ),
    ),
};

export const MANIFEST_OPTIONS = {
  manifestScope: z
    .string()
    .default('default')
    .meta(describeOption('Scope', 'The part of your index that this input covers. Other scopes are left alone.')),
  completeSnapshot: z
    .boolean()
    .default(false)
    .meta(
      describeOption(
        'The input is complete',
        'Allow items of this scope that are missing from the input to be deleted.',
      ),
    ),
  maxDeleteShare: z
    .number()
    .min(0)
    .max(1)
    .default(0.5)
    .meta(
      describeOption(
        'Largest share to delete',
        'Hold the plan when more than this share of the sources vanish or lose their text. 1 accepts any change.',
      ),
    ),
  sourceIdField: z
    .string()
    .optional()
    .meta(describeOption('Source ID field', 'What names a page or document. By default the ID field, else the URL.')),
  locatorFields: fieldNames
    .optional()
    .meta(describeOption('Locator fields', 'What tells the items of one source apart, such as chunk_index.')),
  parserVersion: z
    .string()
    .optional()
    .meta(describeOption('Parser version', 'Change it to have every item upserted again.')),
  chunkerVersion: z
    .string()
    .optional()
    .meta(describeOption('Chunker version', 'Change it to have every item upserted again.')),
};

/** Returns the options of the built-in stages in one section of Console's form, or in all of them. */
export const getStageOptions = (section?: (typeof STAGES)[number]['section']): Shape =>
  Object.assign({}, ...STAGES.flatMap((stage) => (!section || stage.section === section ? stage.options : [])));

/** The options that the Actor, the command and the library share. */
export const OPTIONS = {
  ...READING_OPTIONS,
  ...(getStageOptions() as StageOptionShape),
  ...EXPORT_OPTIONS,
  ...MANIFEST_OPTIONS,
};

/** The options that only the command and the library take. */
export const LOCAL_OPTIONS = {
  stages: z
    .array(z.custom<string | URL | Stage>((value) => Boolean(value), 'must be a module path or a stage object'))
    .default([])
    .meta(describeOption('Stages', 'A module whose default export is a stage of your own. Repeatable.')),
  workers: z
    .int()
    .min(1)
    .max(256)
    .optional()
    .meta(describeOption('Threads', 'Threads that analyze records. By default one for each core, up to 8.')),
  index: z
    .string()
    .optional()
    .meta(describeOption('Duplicate index', 'Directory in which runs remember their records.')),
  previousManifest: z
    .string()
    .optional()
    .meta(describeOption('Previous manifest', 'The NEXT_MANIFEST.jsonl of the last run.')),
  manifestStore: z
    .string()
    .optional()
    .meta(describeOption('Manifest store', 'Directory that keeps the manifest from run to run.')),
  previousManifestKey: z
    .string()
    .optional()
    .meta(
      describeOption(
        'Previous manifest key',
        'A manifest in the manifest store to compare with, in place of its latest.',
      ),
    ),
  maxFileBytes: z
    .int()
    .min(1)
    .optional()
    .meta(describeOption('File size cap', 'Maximum bytes of a file, once decompressed.')),
  allowPrivateHosts: z
    .boolean()
    .default(false)
    .meta(describeOption('Allow private hosts', 'Let URLs point at private and local addresses.')),
};

export type Options = ShapeValues<typeof OPTIONS> & Pick<SharedOptions, 'userStages'>;
export type LocalOptions = ShapeValues<typeof OPTIONS & typeof LOCAL_OPTIONS>;
export type CleanOptions = z.input<z.ZodObject<typeof OPTIONS & typeof LOCAL_OPTIONS>>;
