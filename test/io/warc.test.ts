import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { cleanFiles } from '../../src/index.ts';
import { createTempDirectory, readJsonl } from '../support/cli.ts';
import { generateText } from '../support/generated-text.ts';
import {
  assertFailure,
  concatBytes,
  createWarcRecord,
  createWarcResponse,
  readContent,
  readValues,
  writeTempFile,
} from './support.ts';

const PAGE_URL = 'https://example.com/é図';
const HTML = '<p>Паром уходит</p>';

test('HTML and text pages are cleaned, error pages are rejected, and other records are counted', async () => {
  const [first, second] = [1, 2].map((seed) => generateText(seed, 80).replaceAll(/\n+/g, ' '));
  const records = [
    createWarcRecord('warcinfo', '', 'software: test'),
    createWarcRecord('request', PAGE_URL, 'GET / HTTP/1.1\r\n\r\n'),
    createWarcResponse(`<${PAGE_URL}>`, `<title>Ferries</title><nav><a href="/">Home</a></nav><p>${first}</p>`),
    createWarcResponse('https://example.com/a.png', 'PNG', { 'Content-Type': 'image/png' }),
    createWarcResponse('https://example.com/old', 'Moved', { Location: '/' }, 301),
    createWarcResponse('https://example.com/gone', '<p>There is no such page here.</p>', undefined, 404),
    createWarcRecord('conversion', 'https://example.com/wet', second, { 'Content-Type': 'text/plain' }),
  ];
  const outdir = createTempDirectory();
  const summary = await cleanFiles(writeTempFile(concatBytes(...records.map((record) => gzipSync(record)))), outdir);
  assert.deepEqual(
    readJsonl(join(outdir, 'rows.jsonl')).map(({ url, title, text }) => [url, title, text.split('\n').at(-1)]),
    [
      [PAGE_URL, 'Ferries', first],
      ['https://example.com/wet', null, second],
    ],
  );
  assert.deepEqual([summary.sources[0].format, summary.reasons], ['warc', { HTTP_ERROR: 1 }]);
  assert.match(summary.warnings.join(), /not pages: 1 image\/png, 1 redirect/);
});

test('transfer encodings, content encodings and charsets are decoded, in chunks of any size', async () => {
  const toChunked = (bytes) =>
    concatBytes(
      '3\r\n',
      bytes.subarray(0, 3),
      `\r\n${(bytes.length - 3).toString(16)}\r\n`,
      bytes.subarray(3),
      '\r\n0\r\n\r\n',
    );
  const cp1251 = concatBytes('<p>', Buffer.from('cfe0f0eeec20f3f5eee4e8f2', 'hex'), '</p>');
  const bodies = [
    [toChunked(gzipSync(HTML)), { 'Content-Encoding': 'gzip', 'transfer-encoding': 'chunked' }],
    [brotliCompressSync(HTML), { 'Content-Encoding': 'br' }],
    [HTML, { 'Transfer-Encoding': 'chunked' }],
    [HTML, { 'Content-Encoding': 'gzip' }],
    [HTML, {}],
    [cp1251, { 'Content-Type': 'text/html; charset=windows-1251' }],
    [concatBytes('<meta charset=cp1251>', cp1251), { 'Content-Type': 'text/html' }],
  ];
  const warc = concatBytes(...bodies.map(([body, headers]) => createWarcResponse(PAGE_URL, body, headers)));
  for (const chunkBytes of [1, 50, 1 << 20]) {
    const pages = await readValues(warc, { chunkBytes });
    assert.deepEqual(
      pages.map(({ html }) => html?.slice(-HTML.length)),
      Array(bodies.length).fill(HTML),
    );
  }
});

test('a revisit and a page that inflates beyond 64 MB are rows without text', async () => {
  const revisit = createWarcRecord('revisit', PAGE_URL, 'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n');
  const body = concatBytes(...Array(65).fill(gzipSync(Buffer.alloc(1 << 20, 'a'))));
  const pages = await readValues(
    concatBytes(revisit, createWarcResponse(PAGE_URL, body, { 'Content-Encoding': 'gzip' })),
  );
  assert.deepEqual(
    pages.map(({ url, html }) => [url, html]),
    Array(2).fill([PAGE_URL, undefined]),
  );
  assert.match(pages[1].read_error, /64 MB/);
});

test('a malformed record is an error after the pages before it', async () => {
  const record = createWarcResponse(PAGE_URL, HTML);
  const cases = [
    [record.subarray(0, -10), /record 2 is truncated/],
    [record.subarray(0, 30), /record 2 is truncated/],
    ['stray text\r\n', /record 2 does not start where the previous Content-Length ends/],
    [`WARC/1.1\r\n${'X: y\r\n'.repeat(500_000)}`, /record 2 has more than 1 MB of headers/],
  ];
  for (const [malformed, message] of cases) {
    const result = await readContent(concatBytes(record, malformed), { chunkBytes: 100_000 });
    assert.equal(result.values.length, 1);
    assertFailure(result, 'SOURCE_PARSE_ERROR', message);
  }
});
