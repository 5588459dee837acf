/** Apify's input schema, made from the options. Run as a script, it writes .actor/input_schema.json. */
import { writeFileSync } from 'node:fs';
import * as z from 'zod';
import { INDEX_FIELDS, MANIFEST_FIELDS, PLATFORM_LIMITS, SOURCE_FIELDS } from '../src/actor/input.ts';
import { EXPORT_OPTIONS, getStageOptions, MANIFEST_OPTIONS, READING_OPTIONS } from '../src/pipeline/options.ts';

type Shape = Record<string, z.ZodType>;

const { preset, mode, ...fieldOptions } = READING_OPTIONS;
const { datasetId, ...fileFields } = SOURCE_FIELDS;
const { dedupIndexReadOnly, ...duplicateOptions } = getStageOptions('duplicates');
const { removeBoilerplate, ...filterOptions } = getStageOptions('filters');
const { chunking, stripLinks, embeddingText, chunkDedup, ...outputOptions } = getStageOptions('output');

/** Console draws these checkboxes as one group. */
const RAG_OPTIONS = { chunking, removeBoilerplate, stripLinks, embeddingText, chunkDedup };
const RAG_GROUP = {
  groupCaption: 'For RAG: switch on all five',
  groupDescription: 'Chunks without menus, link targets or repeats, each with an embedding_text that stands alone.',
};

/** Console shows the first fields at once, and folds each section that has a caption. */
const SECTIONS: [caption: string | undefined, Shape][] = [
  [undefined, { datasetId, preset, mode, ...RAG_OPTIONS }],
  ['Several datasets, or a file', fileFields],
  ['Fields and record cap', { ...fieldOptions, ...getStageOptions('reading') }],
  ['Duplicates', { ...duplicateOptions, ...INDEX_FIELDS, dedupIndexReadOnly }],
  ['Language, quality and personal data', filterOptions],
  ['Tokens, chunks and files', { ...outputOptions, ...EXPORT_OPTIONS }],
  ['Manifest mode', { ...MANIFEST_FIELDS, ...MANIFEST_OPTIONS }],
];

/** An Actor with limited permissions may read only the storages that such fields name. */
const RESOURCE_TYPES: Record<string, string> = {
  datasetId: 'dataset',
  datasetIds: 'dataset',
  keyValueStoreId: 'keyValueStore',
  previousManifestKeyValueStoreId: 'keyValueStore',
};

/** The titles that Console shows for the values of each enum option. */
const CHOICE_TITLES: Record<string, Record<string, string>> = {
  preset: {
    generic: 'Your own text fields',
    'website-content-crawler': 'Crawler pages',
    'pdf-actor-chunks': 'PDF to Markdown & RAG Chunks',
    chat: 'Conversations',
  },
  mode: { clean: 'Clean', estimate: 'Estimate: the price, free of charge', manifest: 'Manifest: plan an index update' },
  quality: { off: 'Off', flag: 'Flag: keep the record', reject: 'Reject: remove the record' },
  pii: { off: 'Off', flag: 'Flag: count it', mask: 'Mask: replace it with a placeholder' },
  piiTypes: {
    email: 'Email addresses',
    phone: 'Phone numbers',
    iban: 'IBANs',
    card: 'Payment card numbers',
    ipv4: 'IPv4 addresses',
    ipv6: 'IPv6 addresses',
    ssn: 'US Social Security numbers',
    secret: 'Passwords, keys and tokens',
  },
  tokenizer: { o200k_base: 'o200k_base (GPT-4o and later)', cl100k_base: 'cl100k_base (GPT-4, text-embedding-3)' },
  exportFormat: {
    'text-jsonl': 'Text as JSONL',
    'rag-chunks': 'Chunks as JSONL',
    parquet: 'Parquet',
    none: 'No export file',
  },
  exportFields: { id: 'ID', url: 'URL', title: 'Title', fields: 'Kept fields' },
};

function getChoices(name: string, values: unknown[]): object {
  const enumTitles = values.map((value) => CHOICE_TITLES[name]?.[`${value}`]);
  if (enumTitles.includes(undefined)) throw new Error(`CHOICE_TITLES.${name} needs a title for each of: ${values}`);
  return { enum: values, enumTitles };
}

function getEditor(name: string, { type, enum: choices, items }: z.core.JSONSchema.JSONSchema): object {
  if (name in RESOURCE_TYPES)
    return { editor: 'resourcePicker', resourceType: RESOURCE_TYPES[name], resourcePermissions: ['READ'] };
  if (name === 'uploadedFile') return { editor: 'fileupload' };
  if (type === 'string') return choices ? { editor: 'select', ...getChoices(name, choices) } : { editor: 'textfield' };
  if (type === 'object') return { editor: 'json' };
  if (type !== 'array') return {};
  return items.enum
    ? { editor: 'select', items: { type: 'string', ...getChoices(name, items.enum) } }
    : { editor: 'stringList' };
}

/** Patterns are left to the Actor, which takes an empty string for "not given". */
function createProperty(name: string, option: z.ZodType): object {
  const schema = z.toJSONSchema(option, { io: 'input' });
  const { title, description, type, minimum, maximum, minItems } = schema;
  return {
    title,
    description,
    type,
    ...getEditor(name, schema),
    minimum,
    maximum: maximum === Number.MAX_SAFE_INTEGER ? undefined : maximum,
    minItems,
    default: schema.default,
  };
}

export function serializeInputSchema(): string {
  const properties = SECTIONS.flatMap(([sectionCaption, shape]) =>
    Object.entries(shape).map(([name, option], index) => [
      name,
      {
        ...createProperty(name, (PLATFORM_LIMITS as Shape)[name] ?? option),
        ...(index === 0 && { sectionCaption }),
        ...(name === 'chunking' && RAG_GROUP),
      },
    ]),
  );
  const schema = {
    title: 'LLM Dataset Cleaner',
    description: 'Every field is optional. With no source, a bundled sample is cleaned free of charge.',
    type: 'object',
    schemaVersion: 1,
    properties: Object.fromEntries(properties),
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}

if (import.meta.main) writeFileSync(new URL('../.actor/input_schema.json', import.meta.url), serializeInputSchema());
