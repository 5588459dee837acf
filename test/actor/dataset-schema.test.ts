import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Ajv } from 'ajv';
import { serializeDatasetSchema } from '../../scripts/dataset-schema.ts';
import { truncateOversizedRow } from '../../src/actor/oversized-rows.ts';
import { cleanRecords } from '../../src/run/local.ts';
import { createWeeklyPlanner } from '../manifest/support.ts';
import { createTempDirectory, ROOT } from '../support/cli.ts';
import { generateMessyPages } from './pages.ts';

const schemaJson = readFileSync(join(ROOT, '.actor/dataset_schema.json'), 'utf8');
const { fields, views } = JSON.parse(schemaJson);

async function generateEveryKindOfRow() {
  const pages = generateMessyPages(50, { words: 150 }).map((page, id) => ({ ...page, id, title: 'Ferries' }));
  const records = [...pages, { id: 'a', text: 'Write to desk@example.org.' }, { id: 'b', text: '齉'.repeat(300) }];
  const pdfRows = [0, 1].map((chunk_index) => ({
    record_type: 'chunk',
    document_id: 'd',
    chunk_index,
    text: pages[chunk_index].text,
    page_start: 1,
    page_end: 2,
  }));
  const chunking = { chunking: true, chunkMaxTokens: 64, embeddingText: true, keepFields: ['id'] };
  const indexed = { index: createTempDirectory(), includeRejectedInDataset: true };
  const variantIndex = createTempDirectory();
  const planWeek = createWeeklyPlanner({ ...chunking, sourceIdField: 'id' });
  const runs = [
    await cleanRecords(records, { ...indexed, keepFields: ['id'] }),
    await cleanRecords(records.toReversed(), indexed),
    await cleanRecords([`${pages[0].text} It costs 1 euro.`], { index: variantIndex }),
    await cleanRecords([`${pages[0].text} It costs 2 euro.`], { index: variantIndex }),
    await cleanRecords(records, { includeRejectedInDataset: true, maxChars: 400, quality: 'off', pii: 'off' }),
    await cleanRecords(records, chunking),
    await cleanRecords(pdfRows, chunking),
    await cleanRecords([{ prompt: 'Name a tree.', completion: 'Oak.' }], { preset: 'chat' }),
    await cleanRecords(records, { mode: 'estimate' }),
    await cleanRecords(records, { mode: 'estimate', chunking: true }),
    await cleanRecords(pdfRows, { mode: 'manifest' }),
    await planWeek(records),
    await planWeek([{ ...records[0], id: 'moved' }, records[1], ...records.slice(1)]),
  ];
  const rows = runs.flatMap((run) => run.rows);
  return [
    ...rows,
    JSON.parse(truncateOversizedRow(Buffer.from(JSON.stringify({ ...rows[0], text: 'x'.repeat(5_000_000) })))),
  ];
}

test('the dataset schema is the generated one', () => {
  assert.ok(schemaJson === serializeDatasetSchema(), 'run `npm run generate:schemas`');
});

test('the schema accepts every kind of row, declares all their fields, and declares no others', async () => {
  const rows = await generateEveryKindOfRow();
  const validate = new Ajv({ allowUnionTypes: true }).compile({ ...fields, additionalProperties: false });
  for (const row of rows) assert.ok(validate(row), `see scripts/dataset-schema.ts: ${JSON.stringify(validate.errors)}`);
  const usedFields = new Set(rows.flatMap(Object.keys));
  assert.deepEqual([...new Set(Object.keys(fields.properties)).difference(usedFields)], []);
});

test('the views show only declared fields', () => {
  const shownFields = Object.values(views).flatMap((view) => view.transformation.fields);
  assert.deepEqual(
    shownFields.filter((name) => !(name in fields.properties)),
    [],
  );
});
