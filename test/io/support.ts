import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { CleanerError } from '../../src/core/errors.ts';
import { parseRow } from '../../src/io/row.ts';
import { createStreamSource } from '../../src/io/sources/open-source.ts';
import { createTempDirectory } from '../support/cli.ts';

export const concatBytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

export function writeTempFile(content, name = 'data') {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, content);
  return path;
}

/** Reads a source to its end or its first error, then closes it. */
export async function readSource(pendingSource, parse = parseRow) {
  const result = { rows: [], values: [], error: undefined, format: undefined, encoding: undefined };
  try {
    await using source = await pendingSource;
    for await (const rows of source.readRows()) {
      for (const row of rows) {
        result.values.push(parse(row));
        result.rows.push(row);
      }
    }
    Object.assign(result, { format: source.format, encoding: source.encoding });
  } catch (error) {
    if (!(error instanceof CleanerError)) throw error;
    result.error = error;
  }
  return { ...result, lines: result.rows.map((row) => row.line), texts: result.rows.map((row) => `${row.json}`) };
}

/** Reads content that arrives in chunks of `chunkBytes`. */
export function readContent(content, { chunkBytes = 1 << 20, parse = parseRow, ...options } = {}) {
  const bytes = Buffer.from(content);
  function* splitChunks() {
    for (let start = 0; start < bytes.length; start += chunkBytes) yield bytes.subarray(start, start + chunkBytes);
  }
  return readSource(
    createStreamSource('test', async () => Readable.from(splitChunks()), options),
    parse,
  );
}

export async function readValues(content, options = {}) {
  const { values, error } = await readContent(content, options);
  assert.ifError(error);
  return values;
}

export function assertFailure({ error }, code, message) {
  assert.equal(error?.code, code, error?.message);
  assert.match(error.message, message);
}

/** An HTTP server on loopback that records its requests. */
export async function startServer(handler) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handler(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    port,
    requests,
    url: `http://127.0.0.1:${port}`,
    [Symbol.dispose]() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Writes `files`, given by relative path, to a new directory. */
export function writeTree(files) {
  const root = createTempDirectory();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

export function createWarcRecord(type, url, block, headers = {}) {
  const fields = { 'WARC-Type': type, 'WARC-Target-URI': url, ...headers, 'Content-Length': Buffer.byteLength(block) };
  return concatBytes(formatHeaders('WARC/1.1', fields), block, '\r\n\r\n');
}

export const createWarcResponse = (url, body, headers = { 'Content-Type': 'text/html' }, status = 200) =>
  createWarcRecord('response', url, concatBytes(formatHeaders(`HTTP/1.1 ${status} X`, headers), body));

const formatHeaders = (firstLine, headers) =>
  [firstLine, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`), '', ''].join('\r\n');
