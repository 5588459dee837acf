import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parquetMetadata } from 'hyparquet';
import { cleanFiles, cleanRecords, dedupJsonl } from '../../src/index.ts';
import { openSource } from '../../src/io/sources/open-source.ts';
import { createTempDirectory, readJsonl, toJsonl } from '../support/cli.ts';
import { generateText } from '../support/generated-text.ts';
import { readSource, readValues, writeTempFile } from './support.ts';

async function convert(jsonl, name) {
  const output = join(createTempDirectory(), name);
  await dedupJsonl(writeTempFile(jsonl, 'in.jsonl'), output);
  return { output, ...(await readSource(openSource(output))) };
}

test('the toolkit writes the format that the extension names', async () => {
  const records = [
    { id: '007', text: 'Tea, "iced";\n\tà la carte' },
    { id: '008', text: '' },
  ];
  const formats = {
    'a.parquet': 'parquet',
    'a.csv': 'csv',
    'a.TSV.gz': 'csv',
    'a.json': 'json',
    'a.jsonl': 'jsonl',
    'a.out': 'jsonl',
  };
  for (const [name, expected] of Object.entries(formats)) {
    const { format, values } = await convert(toJsonl(records), name);
    assert.deepEqual([format, values], [expected, records]);
    assert.deepEqual((await convert('', name)).values, []);
  }
});

test('an extension that names another format, and a URL, are refused before anything is written', async () => {
  const directory = createTempDirectory();
  const input = writeTempFile('{"text":"a"}\n');
  for (const name of ['a.xlsx', 'a.arrow', 'a.jsonl.bz2']) {
    await assert.rejects(dedupJsonl(input, join(directory, name)), /INVALID_INPUT: cannot write \.\w+ files/);
  }
  await assert.rejects(dedupJsonl(input, 'gs://bucket/a.jsonl'), /gs:\/\/ location cannot be used/);
  await assert.rejects(cleanFiles(input, directory, { index: 's3://bucket/index' }), /s3:\/\/ location cannot be used/);
  assert.deepEqual([readdirSync(directory), existsSync('gs:')], [[], false]);
});

test('CSV has a column for every field, nested values as JSON, and no formulas', async () => {
  const { output } = await convert('{"text":"=1+1","n":-1.0}\n{"text":"b","tags":["x",1],"n":null}\n', 'a.csv');
  assert.equal(readFileSync(output, 'utf8'), 'text,n,tags\n\'=1+1,-1.0,\nb,,"[""x"",1]"\n');
});

test('CSV keeps negative numbers that are strings', async () => {
  const { output } = await convert('{"a":"-5","b":"-1.5e-3","c":"-1,200.50","d":"-.5%","e":"-1+A1"}\n', 'a.csv');
  assert.equal(readFileSync(output, 'utf8'), 'a,b,c,d,e\n-5,-1.5e-3,"-1,200.50",-.5%,\'-1+A1\n');
});

test('Parquet keeps lists of structs, exact integers, and values without a common type', async () => {
  const lines = [
    '{"messages":[{"role":"user","content":"a"}],"id":9007199254740993,"score":1,"mixed":"a","tools":[{"parameters":{"x":1.50}}],"empty":{},"none":[]}',
    '{"messages":[{"role":"tool","content":null,"name":"f"}],"id":2,"score":0.5,"mixed":[123456789012345678901],"tools":[{"parameters":{"y":{}}}],"constructor":true}',
  ];
  const { output, texts } = await convert(lines.join('\n'), 'a.parquet');
  assert.deepEqual(texts, [
    '{"messages":[{"role":"user","content":"a","name":null}],"id":9007199254740993,"score":1,"mixed":"a","tools":[{"parameters":{"x":1.50}}],"empty":{},"none":[],"constructor":null}',
    '{"messages":[{"role":"tool","content":null,"name":"f"}],"id":2,"score":0.5,"mixed":[123456789012345678901],"tools":[{"parameters":{"y":{}}}],"empty":null,"none":null,"constructor":true}',
  ]);
  const { schema } = parquetMetadata(Uint8Array.from(readFileSync(output)).buffer);
  assert.deepEqual(
    schema.flatMap(({ name, converted_type }) => (converted_type === 'JSON' ? name : [])),
    ['mixed', 'parameters', 'empty'],
  );
});

test('exportFields adds the id, URL, title and kept fields, masked like the rows', async () => {
  const record = {
    key: 'k',
    url: 'https://example.com/a',
    title: 'Ask ann@example.com',
    tag: 7,
    text: generateText(1, 40),
  };
  const options = { exportFields: ['id', 'url', 'title', 'fields'], idField: 'key', keepFields: ['tag'], pii: 'mask' };
  const { files } = await cleanRecords([record], options);
  const expected = { text: record.text, id: 'k', url: record.url, title: 'Ask [EMAIL]', fields: { tag: 7 } };
  assert.deepEqual(JSON.parse(files['cleaned.jsonl']), expected);
  const parquet = await cleanRecords([record], { ...options, exportFormat: 'parquet' });
  assert.deepEqual(await readValues(parquet.binaryFiles['cleaned.parquet']), [expected]);
  await assert.rejects(
    cleanRecords([record], { ...options, exportFormat: 'none' }),
    /exportFields: needs the cleaned file/,
  );
});

test('Parquet parts share one schema, chunks are exported with chunking, and a rerun removes stale parts', async () => {
  const records = Array.from({ length: 20_001 }, (_, index) => ({
    text: `Record ${index}`,
    ...(index === 20_000 && { late: 1 }),
  }));
  const [input, outdir] = [writeTempFile(toJsonl(records)), createTempDirectory()];
  const options = { exportFormat: 'parquet', nearDedup: false, quality: 'off', workers: 1 };
  await cleanFiles(input, outdir, { ...options, keepFields: ['late'], exportFields: ['fields'] });
  const { values } = await readSource(openSource(join(outdir, 'cleaned-*.parquet')));
  assert.deepEqual([values.length, values[0].fields, values.at(-1).fields], [20_001, { late: null }, { late: 1 }]);

  await cleanFiles(input, outdir, { ...options, chunking: true, maxRecords: 3 });
  assert.deepEqual(
    readdirSync(outdir).filter((name) => name.endsWith('.parquet')),
    ['chunks.parquet'],
  );
  assert.deepEqual(
    (await readSource(openSource(join(outdir, 'chunks.parquet')))).values,
    readJsonl(join(outdir, 'rows.jsonl')),
  );
});
