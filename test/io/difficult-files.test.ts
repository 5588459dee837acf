import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { cleanFiles, cleanRecords, dedupJsonl } from '../../src/index.ts';
import { openSource } from '../../src/io/sources/open-source.ts';
import { createTempDirectory, ROOT, readJsonl, toJsonl } from '../support/cli.ts';
import { cleanOnInlineQueue } from '../support/inline-queue.ts';
import {
  assertFailure,
  concatBytes,
  readContent,
  readSource,
  readValues,
  startServer,
  writeTempFile,
} from './support.ts';

const getFixture = (name) => join(ROOT, 'test/fixtures/files', name);
const readFixture = (name, options) => readSource(openSource(getFixture(name), options));
const createSentence = (index) => `Ferry number ${index} leaves from pier ${index * 7} and returns before dark.`;
const TWO_RECORDS = [{ text: 'one' }, { text: 'two' }];

for (const name of ['padded-members.jsonl.gz', 'concatenated-arrays.json', 'unknown-wrapper.json', 'pipe.csv']) {
  test(`${name} has 30 records in clean and in the toolkit`, async () => {
    const directory = createTempDirectory();
    const summary = await cleanFiles(getFixture(name), directory, { workers: 1 });
    await dedupJsonl(getFixture(name), join(directory, 'out.jsonl'));
    assert.deepEqual([summary.records_kept, readJsonl(join(directory, 'out.jsonl')).length], [30, 30]);
  });
}

test('compressed members are read across zero padding of any length, and other bytes after it are an error', async () => {
  for (const compress of [gzipSync, zstdCompressSync]) {
    const [first, second] = TWO_RECORDS.map((record) => compress(toJsonl([record])));
    for (const [paddingBytes, chunkBytes] of [
      [1, 1],
      [3, first.length],
      [700, 64],
      [700, 1 << 20],
    ]) {
      const padding = Buffer.alloc(paddingBytes);
      assert.deepEqual(await readValues(concatBytes(first, padding, second, padding), { chunkBytes }), TWO_RECORDS);
      const result = await readContent(concatBytes(first, padding, '{"text":"two"}'), { chunkBytes });
      assertFailure(result, 'SOURCE_PARSE_ERROR', /corrupt/);
    }
  }
});

test('a Parquet page with a wrong checksum yields no rows', async () => {
  const result = await readFixture('bad-page-checksum.parquet');
  assertFailure(result, 'SOURCE_PARSE_ERROR', /page checksum does not match/);
  assert.deepEqual(result.values, []);
});

test('Parquet intervals and infinite timestamps are read', async () => {
  const intervals = (await readFixture('interval-column.parquet')).values.map(({ iv }) => iv);
  assert.deepEqual(intervals, Array(3).fill('P0M3DT0S'));
  const timestamps = (await readFixture('infinite-timestamp.parquet')).values.map((row) => row.valid_to);
  assert.deepEqual(timestamps, Array(3).fill('infinity'));
});

test('an unused Parquet list column is not decoded, and a used one counts towards the size cap', async () => {
  const path = writeTempFile(
    Buffer.from(
      parquetWriteBuffer({
        columnData: [
          { name: 'text', data: Array.from({ length: 50 }, (_, index) => createSentence(index)) },
          { name: 'token_ids', data: Array(50).fill(Array(512).fill(7)) },
        ],
        schema: [
          { name: 'root', num_children: 2 },
          { name: 'text', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' },
          { name: 'token_ids', converted_type: 'LIST', repetition_type: 'OPTIONAL', num_children: 1 },
          { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
          { name: 'element', type: 'INT32', repetition_type: 'OPTIONAL' },
        ],
      }),
    ),
  );
  const options = { maxFileBytes: 100_000, workers: 1 };
  assert.equal((await cleanFiles(path, createTempDirectory(), options)).records_read, 50);
  await assert.rejects(cleanFiles(path, createTempDirectory(), { ...options, keepFields: ['token_ids'] }), {
    code: 'FILE_TOO_LARGE',
  });
  await assert.rejects(
    cleanFiles(path, createTempDirectory(), { textFields: ['body'] }),
    /Fields found: text, token_ids/,
  );
});

test('one invalid line before UTF-8 lines is an error that names it', async () => {
  const result = await readFixture('invalid-first-line.jsonl');
  assertFailure(result, 'SOURCE_PARSE_ERROR', /line 1 is not valid UTF-8.*encoding option/);
  assert.deepEqual(result.values, []);
  const sparseAccents = toJsonl(Array(5).fill({ text: `${'plain words '.repeat(50)}café` }));
  const late = await readContent(concatBytes('{"a":1}\n\n{"a":"', [0xe9], '"}\n', sparseAccents));
  assertFailure(late, 'SOURCE_PARSE_ERROR', /line 3 is not valid UTF-8/);
});

for (const [name, encoding, start] of [
  ['cp1251.csv', 'windows-1251', 'Паром уходит'],
  ['sjis.csv', 'shift_jis', 'フェリーは正午に'],
]) {
  test(`${name} is refused without an encoding, and read with the option or an HTTP charset`, async () => {
    assertFailure(await readFixture(name), 'SOURCE_PARSE_ERROR', /line 2 .*encoding option/);
    const { values } = await readFixture(name, { encoding });
    assert.ok(values.length > 0 && values.every(({ text }) => text.startsWith(start)));
    using server = await startServer((_request, response) =>
      response
        .writeHead(200, { 'content-type': `text/csv; charset="${encoding}"` })
        .end(readFileSync(getFixture(name))),
    );
    assert.deepEqual((await readSource(openSource(server.url, { allowPrivateHosts: true }))).values, values);
  });
}

test('a byte order mark overrides a declared charset, and an unknown charset is ignored', async () => {
  assert.deepEqual(await readValues('\ufeff{"a":"é"}', { contentType: 'text/plain; charset=latin1' }), [{ a: 'é' }]);
  assert.deepEqual(await readValues('{"a":"é"}', { contentType: 'text/plain; charset=binary' }), [{ a: 'é' }]);
});

test('records are found under any key of a wrapper, also nested and beside other arrays', async () => {
  const wrappers = [
    { tickets: TWO_RECORDS },
    { title: 'Export', url: 'https://example.com', faq: TWO_RECORDS },
    { response: { numFound: 2, docs: TWO_RECORDS }, took: 3 },
    { content: TWO_RECORDS, page: 1 },
    { columns: [{ name: 'text' }], posts: TWO_RECORDS, links: [{ rel: 'next' }] },
  ];
  for (const wrapper of wrappers) {
    for (const indent of [0, 2]) {
      const options = { name: 'a.json', expectedFields: ['text', 'url', 'title'] };
      assert.deepEqual(await readValues(JSON.stringify(wrapper, null, indent), options), TWO_RECORDS);
    }
  }
  const twoSplits = JSON.stringify({ splits: { train: TWO_RECORDS, test: TWO_RECORDS } });
  assertFailure(await readContent(twoSplits), 'SOURCE_PARSE_ERROR', /second array of records/);
});

test('literal quotes in TSV never merge rows', async () => {
  const rows = '1\t"We sail at noon.\n2\tClosed.\n3\tThe pipe measures 12"\n';
  const texts = (await readValues(`id\ttext\n${rows}`)).map(({ text }) => text);
  assert.deepEqual(texts, ['"We sail at noon.', 'Closed.', 'The pipe measures 12"']);
  const afterSample = await readContent(`id\ttext\n${'0\tOpen all day.\n'.repeat(5000)}${rows}`);
  assertFailure(afterSample, 'SOURCE_PARSE_ERROR', /line 5002 opens a quote/);
  const code = 'def f():\n\treturn 1';
  assert.deepEqual(await readValues(`id\ttext\n1\t"${code}"\n`), [{ id: '1', text: code }]);
});

test('blank text in one row of four is rejected, and the other rows are cleaned', async () => {
  for (const blank of ['', '  ', null]) {
    const records = Array.from({ length: 40 }, (_, index) => ({ text: index % 4 ? createSentence(index) : blank }));
    const { summary } = await cleanRecords(records, { workers: 1 });
    assert.deepEqual([summary.records_kept, summary.reasons, summary.warnings], [30, { NO_TEXT: 10 }, []]);
    await assert.rejects(cleanRecords(Array(5).fill({ text: blank })), { code: 'FIELD_MISSING' });
  }
});

test('text that moves to another field after the first rows is named in a warning, also on the queue', async () => {
  const records = Array.from({ length: 2200 }, (_, index) => ({
    [index < 200 ? 'text' : 'content']: createSentence(index),
  }));
  const path = writeTempFile(toJsonl(records), 'in.jsonl');
  for (const clean of [cleanFiles, cleanOnInlineQueue]) {
    const { warnings } = await clean([path], createTempDirectory(), { workers: 1 });
    assert.match(warnings.join(), /NO_TEXT have text in another field: 2000 in content/);
  }
});
