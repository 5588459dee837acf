import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { createStreamSource, openSource } from '../../src/io/sources/open-source.ts';
import { createTempDirectory, toJsonl } from '../support/cli.ts';
import { assertFailure, concatBytes, readContent, readSource, readValues, writeTempFile } from './support.ts';

const RECORDS = Array.from({ length: 30_000 }, (_, id) => ({ id, text: `Record number ${id * 7919} of the file` }));
const JSONL = toJsonl(RECORDS);
const countRows = async (source) => (await Array.fromAsync(source.readRows())).flat().length;

test('the first line that is not ASCII decides the encoding, however late it comes', async () => {
  const result = await readSource(
    openSource(writeTempFile(concatBytes(JSONL, '"', [0x80, 0xe9], '"\n"', [0xc3, 0xa9], '"'))),
  );
  assert.deepEqual([result.encoding, result.values.slice(-2)], ['windows-1252', ['€é', 'Ã©']]);
  assert.deepEqual(await readValues(Buffer.from('text\ncafé', 'latin1')), [{ text: 'café' }]);
  const long = { text: `a${'図'.repeat(50_000)}` };
  assert.deepEqual(await readValues(JSON.stringify([long])), [long]);
});

test('bad bytes later in UTF-8 are an error with the line', async () => {
  const result = await readContent(concatBytes('{"a":"é"}\n{"a":"', [0xe9], '"}\n'));
  assert.deepEqual(result.values, [{ a: 'é' }]);
  assertFailure(result, 'SOURCE_PARSE_ERROR', /line 2 is not valid UTF-8.*encoding option/);
});

test('another Latin code page is refused, and Western text is not', async () => {
  // The bytes of Windows-1250 and Windows-1254, written as their Latin-1 characters.
  for (const text of [
    'Pøívoz odjí dí v poledne, dìti zdarma',
    'Prom odp³ywa w po³udnie z pó³nocy',
    'A hajó délben elõször Gyõr után áll és vár',
    'Vapur kýyýdan öðlen kalkýyor, düþük ücret',
  ])
    assertFailure(await readContent(Buffer.from(`text\n"${text}"`, 'latin1')), 'SOURCE_PARSE_ERROR', /windows-1250/);
  for (const text of [
    'Così lunedì è già più tardi',
    'Færgen går før søndag på øen',
    'Þýðing á íslensku er góð',
    'O 1º navio põe 3 m³ de água nas estações',
  ])
    assert.deepEqual(await readValues(Buffer.from(`text\n${text}`, 'latin1')), [{ text }]);
});

test('the encoding option overrides the rule', async () => {
  const result = await readContent(concatBytes('text\n', [0xe4, 0xe0]), { encoding: 'CP1251' });
  assert.deepEqual([result.encoding, result.values], ['windows-1251', [{ text: 'да' }]]);
  const withoutBom = Buffer.from('{"a":1}\n', 'utf16le');
  assertFailure(await readContent(withoutBom), 'UNSUPPORTED_FORMAT', /UTF-16 without a byte order mark/);
  assert.deepEqual(await readValues(withoutBom, { encoding: 'utf-16' }), [{ a: 1 }]);
  assertFailure(await readContent('{}', { encoding: 'morse' }), 'INVALID_INPUT', /encoding/);
});

for (const [name, compress] of Object.entries({ gzip: gzipSync, zstd: zstdCompressSync })) {
  test(`${name} is detected by content, and concatenated files are read to the end`, async () => {
    const path = writeTempFile(concatBytes(compress(JSONL), compress('{"last":true}')), 'misnamed.csv');
    assert.deepEqual((await readSource(openSource(path))).values, [...RECORDS, { last: true }]);
  });

  test(`truncated or corrupt ${name} gives its whole rows and then an error`, async () => {
    const cut = await readContent(concatBytes(compress(JSONL), compress('{"last":true}').subarray(0, 8)), {
      maxBytes: 1e7,
    });
    assert.equal(cut.values.length, RECORDS.length);
    assertFailure(cut, 'SOURCE_PARSE_ERROR', /truncated/);
    assertFailure(
      await readContent(concatBytes(compress(JSONL), '{"appended":true}\n')),
      'SOURCE_PARSE_ERROR',
      /corrupt/,
    );
  });

  test(`the size cap counts ${name} uncompressed, before any row`, async () => {
    const path = writeTempFile(compress(JSONL));
    assert.equal((await readSource(openSource(path, { maxBytes: JSONL.length }))).values.length, RECORDS.length);
    const result = await readSource(openSource(path, { maxBytes: JSONL.length - 1 }));
    assertFailure(result, 'FILE_TOO_LARGE', /limit of 1.\d MB/);
    assert.deepEqual(result.values, []);
  });
}

test('the size cap holds for plain files and streams', async () => {
  assertFailure(await readSource(openSource(writeTempFile(JSONL), { maxBytes: 100 })), 'FILE_TOO_LARGE', /100 bytes/);
  assertFailure(await readContent(JSONL, { maxBytes: 100 }), 'FILE_TOO_LARGE', /100 bytes/);
});

test('files of other kinds are named', async () => {
  const zip = (entry) => concatBytes('PK\x03\x04', Buffer.alloc(26), entry);
  const tar = concatBytes('a.jsonl'.padEnd(257, '\0'), 'ustar\0', Buffer.alloc(249), JSONL);
  const kinds = [
    [zip('a.jsonl'), /an archive/],
    [gzipSync(tar), /an archive/],
    [zip('mimetype'), /an OpenDocument file/],
    ['%PDF-1.7\n', /a PDF/],
    ['\ufeff\n<!DOCTYPE html>\n<script>\n{"a":1}\n</script>', /a web page/],
    ['<div>Sign in</div>\n', /a web page/],
    ['version https://git-lfs.github.com/spec/v1\n', /Git LFS/],
    [concatBytes([0x89], 'PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01'), /an image/],
    [concatBytes('SQLite format 3', [0, 16, 0, 1, 1]), /binary/],
  ];
  for (const [content, kind] of kinds) {
    for (const name of ['a', 'a.jsonl', 'a.csv'])
      assertFailure(await readContent(content, { name }), 'UNSUPPORTED_FORMAT', kind);
  }
  assertFailure(
    await readContent('It was late, and the rain had not stopped.\nWe left.\n'),
    'UNSUPPORTED_FORMAT',
    /plain text/,
  );
});

test('headers that start like a file signature are headers', async () => {
  for (const name of ['PK', 'PAR1', 'Rar!', 'ARROW1', '[id]', '<id>']) {
    assert.deepEqual(await readValues(`${name},text\r\n1,a\r\n`, { name: 'a.csv' }), [{ [name]: '1', text: 'a' }]);
  }
});

test('an empty file has no rows', async () => {
  for (const content of ['', '\ufeff', ' \r\n', '[]', 'id,text\n', gzipSync('')]) {
    for (const name of ['a', 'a.csv']) assert.deepEqual(await readValues(content, { name }), []);
  }
});

test('file system errors name the path and the cause', async () => {
  assertFailure(
    await readSource(openSource(join(createTempDirectory(), 'gone.csv'))),
    'SOURCE_NOT_FOUND',
    /gone.csv: there is no such file/,
  );
  assertFailure(await readSource(openSource(createTempDirectory())), 'SOURCE_NOT_FOUND', /matches no file/);
});

test('a file can be read again after a read that stopped early, and reports its progress', async () => {
  await using source = await openSource(writeTempFile(gzipSync(JSONL)));
  for await (const _ of source.readRows()) break;
  const fractions = [];
  for await (const _ of source.readRows()) fractions.push(source.getProgress());
  assert.ok(fractions.every((fraction, index) => fraction >= (fractions[index - 1] ?? 0) && fraction <= 1));
  assert.equal(await countRows(source), RECORDS.length);
  assert.equal(source.getProgress(), 1);
});

test('a named pipe is read once, or again when asked for', { skip: process.platform === 'win32' }, async () => {
  for (const rereadable of [true, false]) {
    const path = join(createTempDirectory(), 'pipe');
    execFileSync('mkfifo', [path]);
    const writing = writeFile(path, gzipSync(JSONL));
    await using source = await openSource(path, { rereadable });
    assert.equal(await countRows(source), RECORDS.length);
    if (rereadable) assert.equal(await countRows(source), RECORDS.length);
    else await assert.rejects(countRows(source), /can be read only once/);
    await writing;
  }
});

test('a stream that fails yields its rows, then an error without the message of the stream', async () => {
  async function* generateChunks() {
    yield '{"a":1}\n{"a":';
    throw Object.assign(new Error('canary'), { code: 'ECONNRESET' });
  }
  const result = await readSource(
    createStreamSource('store', async () => Readable.from(generateChunks(), { highWaterMark: 0 })),
  );
  assert.deepEqual(result.values, [{ a: 1 }]);
  assertFailure(result, 'DOWNLOAD_FAILED', /ended prematurely \(ECONNRESET\)$/);
});
