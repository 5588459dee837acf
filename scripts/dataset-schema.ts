/** Generates the `fields` of Apify's dataset schema. Run as a script, it updates .actor/dataset_schema.json. */
import { readFileSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { ACTION_BY_STATE, ITEM_STATES } from '../src/manifest/states.ts';
import { STAGE_FIELDS } from '../src/pipeline/output/row-types.ts';

const SCHEMA_FILE = new URL('../.actor/dataset_schema.json', import.meta.url);

const [string, integer, number, boolean] = [z.string(), z.int(), z.number(), z.boolean()];
const [strings, object] = [z.array(string), z.looseObject({})];

/** The fields that no stage declares. */
const PIPELINE_FIELDS = {
  record_type: z.enum(['record', 'chunk', 'manifest_item', 'estimate']).describe('The kind of row.'),
  record_id: string.describe('The value of idField, or the position of the record.'),
  source_ref: string.describe('The source, and the position of the record in it.'),
  kept: boolean.describe('Whether the record was kept.'),
  reasons: strings.describe('Why the record was rejected.'),
  cluster_id: string.describe('The group of a duplicate.'),
  duplicate_of: string.describe("The id of the first record of a duplicate's group."),
  duplicate_of_run: string.describe('The earlier run that saw that record.'),
  variant_of: string.describe('The earlier record that this one resembles without being a copy of it.'),
  variant_of_run: string.describe('The earlier run that saw the record in variant_of.'),
  similarity_estimate: number.describe('The estimated similarity to that record, from 0 to 1.'),
  chars: integer.describe('The length of the text in code points.'),
  text: string.describe('The cleaned text. In a plan, only upserts have it.'),
  url: string.describe('The URL of the record.'),
  title: string.describe('The title of the record.'),
  fields: object.describe('The values of keepFields.'),
  oversized_fields: strings.describe('The fields that are null because the row was too large for a dataset.'),

  document_id: string.describe("A stable id of the chunk's document."),
  chunk_id: string.describe('A stable id of the chunk.'),
  chunk_index: integer.describe('The index of the chunk in its record.'),
  char_start: integer.describe("The offset of the chunk in its record's cleaned text."),
  char_end: integer.describe('The offset after the chunk.'),
  heading_path: strings.describe('The headings above the chunk.'),
  page_start: integer.describe('The first page of a PDF chunk.'),
  page_end: integer.describe('The last page of a PDF chunk.'),
  approx_tokens: integer.describe('The length of the chunk divided by four.'),
  source_url: string.describe("The URL of the chunk's record."),
  over_max_tokens: boolean.describe('Whether the chunk exceeds chunkMaxTokens.'),
  embedding_text: string.describe('The text to embed: the title, the headings and the chunk.'),
  embedding_tokens: integer.describe('The token count of embedding_text.'),

  item_key: string.describe('The key of the item in your index.'),
  source_id: string.describe('The page or document of the item.'),
  locator: object.describe('The values of locatorFields.'),
  manifest_scope: string.describe('The scope of the item.'),
  state: z.enum(ITEM_STATES).describe('How the item compares with the previous manifest.'),
  action: z.enum([...new Set(Object.values(ACTION_BY_STATE))]).describe('What to do in your index.'),
  content_hash: string.describe('The hash of the text to embed.'),
  previous_content_hash: string.describe('The content hash in the previous manifest.'),
  metadata_hash: string.describe('The hash of the URL, title, heading path, pages and kept fields.'),
  embedding_reusable: boolean.describe('Whether this content was embedded before.'),
  moved_from: string.describe('The previous key of a moved item.'),
  moved_to: string.describe('The new key of a moved item.'),

  records_read: integer.describe('The number of records in the source.'),
  records_billable: integer.describe('The number of records that a clean run would charge.'),
  chunks_projected: integer.describe('The projected number of chunks.'),
  record_price_usd: number.describe('The price of one record.'),
  chunk_price_usd: number.describe('The price of one chunk.'),
  projected_price_usd: number.describe('The projected price of a clean run, without the start fee.'),
};

/** Every field is nullable and has no bounds, because Apify rejects a whole push if one row is invalid. */
function createProperty(field: z.ZodType): object {
  const schema = z.toJSONSchema(field instanceof z.ZodNullable ? field.unwrap() : field, { target: 'draft-7' });
  return {
    type: [schema.type, 'null'],
    description: field.description,
    enum: schema.enum && [...schema.enum, null],
    items: schema.items,
  };
}

export function serializeDatasetSchema(): string {
  const { actorSpecification, views } = JSON.parse(readFileSync(SCHEMA_FILE, 'utf8'));
  const properties = Object.entries({ ...PIPELINE_FIELDS, ...STAGE_FIELDS }).map(([name, field]) => [
    name,
    createProperty(field),
  ]);
  const fields = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    type: 'object',
    properties: Object.fromEntries(properties),
    required: ['record_type'],
  };
  return `${JSON.stringify({ actorSpecification, fields, views }, null, 2)}\n`;
}

if (import.meta.main) writeFileSync(SCHEMA_FILE, serializeDatasetSchema());
