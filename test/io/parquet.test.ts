import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { brotliCompressSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { openSource } from '../../src/io/sources/open-source.ts';
import { assertFailure, readContent, readSource, readValues, writeTempFile } from './support.ts';

const write = (options) => Buffer.from(parquetWriteBuffer(options));
const getFixturePath = (name) => `${import.meta.dirname}/../fixtures/files/${name}.parquet`;
const TEXTS = Array.from({ length: 50 }, (_, index) => `Text ${index} ${'é'.repeat(500)}`);
const columnData = [{ name: 'text', data: TEXTS, type: 'STRING' }];
const RECORDS = TEXTS.map((text) => ({ text }));

test('every codec is read, across row groups', async () => {
  const compressors = { GZIP: gzipSync, ZSTD: zstdCompressSync, BROTLI: brotliCompressSync };
  for (const codec of ['UNCOMPRESSED', 'SNAPPY', 'GZIP', 'ZSTD', 'BROTLI']) {
    const result = await readSource(
      openSource(writeTempFile(write({ columnData, codec, compressors, rowGroupSize: 7 }))),
    );
    assert.deepEqual([result.format, result.values, result.lines.at(-1)], ['parquet', RECORDS, 50]);
  }
});

test('a compressed file and a stream are read too', async () => {
  assert.deepEqual((await readSource(openSource(writeTempFile(gzipSync(write({ columnData })))))).values, RECORDS);
  assert.deepEqual(await readValues(write({ columnData }), { chunkBytes: 100 }), RECORDS);
});

test('values that JSON has no type for lose nothing', async () => {
  const columns = [
    ['id', { type: 'INT64' }, 9007199254740993n, '9007199254740993'],
    [
      'key',
      { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, converted_type: 'DECIMAL', precision: 38, scale: 0 },
      -(10n ** 30n) - 1n,
      `-1${'0'.repeat(29)}1`,
    ],
    ['price', { type: 'INT32', converted_type: 'DECIMAL', precision: 9, scale: 2 }, 0.05, '0.05'],
    ['at', { type: 'INT64', converted_type: 'TIMESTAMP_MICROS' }, 1700000000123456n, '"2023-11-14T22:13:20.123456Z"'],
    ['day', { type: 'INT32', converted_type: 'DATE' }, new Date('2024-02-29'), '"2024-02-29"'],
    ['old', { type: 'BYTE_ARRAY' }, Buffer.from('café'), '"café"'],
    ['image', { type: 'BYTE_ARRAY' }, Buffer.from([0xff, 0xd8]), '"/9g="'],
    ['more', { type: 'BYTE_ARRAY', converted_type: 'JSON' }, { a: [1] }, '{"a":[1]}'],
  ];
  const { texts } = await readContent(
    write({
      columnData: columns.map(([name, , value]) => ({ name, data: [value, null] })),
      schema: [
        { name: 'root', num_children: columns.length },
        ...columns.map(([name, type]) => ({ name, repetition_type: 'OPTIONAL', ...type })),
      ],
    }),
  );
  assert.deepEqual(texts, [
    `{${columns.map(([name, , , json]) => `"${name}":${json}`)}}`,
    `{${columns.map(([name]) => `"${name}":null`)}}`,
  ]);
});

test('a truncated file is a parse error, and the size cap counts uncompressed columns', async () => {
  const file = write({ columnData });
  assertFailure(await readContent(file.subarray(0, -20)), 'SOURCE_PARSE_ERROR', /Parquet.*truncated/);
  assertFailure(await readContent(file, { maxBytes: file.length * 2 }), 'FILE_TOO_LARGE', /uncompressed/);
});

test('a page header that lacks its lengths is a parse error, not an infinite loop', async () => {
  const file = write({ columnData: [{ name: 'text', data: ['ab', 'c,d', 'ef'], type: 'STRING' }] });
  const afterValueCount = file.indexOf(Buffer.from([0x5c, 0x15, 0x06])) + 3;
  file[afterValueCount] = 0x22;
  assertFailure(await readContent(file), 'SOURCE_PARSE_ERROR', /Parquet.*corrupt/);
});

test('nested decimals keep their digits, and a warning names each column with NaN or an infinity', async () => {
  const source = await openSource(getFixturePath('nested-decimals'));
  const { texts } = await readSource(source);
  const amount = '1234567890123456789012345678.0123456789';
  assert.deepEqual(texts, [
    `{"list":[${amount},null],"struct":{"a":-0.0500000000,"z":[[${amount}]]},"map":{"${amount}":${amount}},"structs":[{"a":${amount}}],"score":null,"vector":[null]}`,
    '{"list":[],"struct":{"a":null,"z":null},"map":{},"structs":[null],"score":null,"vector":[1]}',
    '{"list":null,"struct":null,"map":null,"structs":null,"score":1.5,"vector":null}',
  ]);
  assert.deepEqual(
    source.warnings.map((warning) => /the column (\w+) has NaN or infinite values/.exec(warning)?.[1]),
    ['score', 'vector'],
  );
});

for (const name of ['dictionary-pages-v1', 'delta-pages-v2']) {
  test(`a huge run or block length anywhere in ${name} does not hang the reader`, async () => {
    const file = readFileSync(getFixturePath(name));
    assert.equal((await readValues(file)).length, 24);
    const pagesEnd = file.length - 8 - file.readUInt32LE(file.length - 8);
    const results = new Set();
    for (let offset = 5; offset < pagesEnd - 5; offset++) {
      const corrupt = Buffer.from(file);
      corrupt.set([0xfe, 0xff, 0xff, 0xff, offset % 2 === 0 ? 0x0f : 0x07], offset);
      const { error, values } = await readContent(corrupt);
      results.add(error?.code ?? values.length);
    }
    assert.deepEqual(results.union(new Set([24])), new Set([24, 'SOURCE_PARSE_ERROR']));
  });
}
