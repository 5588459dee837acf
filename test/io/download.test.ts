import assert from 'node:assert/strict';

import { test } from 'node:test';
import { brotliCompressSync, deflateSync, gzipSync, zstdCompressSync } from 'node:zlib';

import { openSource, openUrlSource } from '../../src/io/sources/open-source.ts';
import { isPublicAddress } from '../../src/io/sources/public-address.ts';

import { assertFailure, readSource, startServer } from './support.ts';

// Every name resolves to loopback, so even a broken guard reaches nothing but the test's own server.
const network = { resolve: async () => ['127.0.0.1'], initialRetryDelayMs: 0 };
const asPublic = { ...network, isPublic: (address) => address === '127.0.0.1' };
const CONTENT = '{"text":"one"}\n';
const sendContent = (_request, response) => response.end(CONTENT);
const redirect = (response, location) => response.writeHead(302, { location }).end('Moved');

async function fetchFrom(handle, options = {}) {
  using server = await startServer(handle);
  const url = `http://canary.test:${server.port}/canary?token=canary`;
  const result = await readSource(openSource(url, { ...options, network: { ...asPublic, ...options.network } }));
  assert.doesNotMatch(result.error?.message ?? '', /canary|127\.0/);
  return { ...result, requests: server.requests };
}

test('only public addresses pass the check', () => {
  const refused = `0.0.0.0 10.1.2.3 100.100.100.200 127.8.8.8 168.63.129.16 169.254.169.254 172.31.0.1 192.0.0.192 192.168.1.1
    198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2001::1 2001:db8::1
    2002:a00:1:: fd00:ec2::254 fe80::1%eth0 fec0::1 ff02::1 host`;
  assert.deepEqual(refused.split(/\s+/).filter(isPublicAddress), []);
  assert.ok(['93.184.216.34', '172.32.0.1', '2606:2800:220:1::1'].every(isPublicAddress));
});

test('loopback is blocked in every spelling, and nothing is sent', async () => {
  using server = await startServer(sendContent);
  for (const host of ['127.0.0.1', '127.1', '2130706433', '0x7f.0.0.1', '[::ffff:127.0.0.1]', 'files.test']) {
    const result = await readSource(openSource(`http://${host}:${server.port}/a`, { network }));
    assertFailure(result, 'BLOCKED_DESTINATION', /the URL resolves to a private/);
  }
  assert.equal(server.requests.length, 0);
  assert.deepEqual((await readSource(openSource(server.url, { allowPrivateHosts: true }))).values, [{ text: 'one' }]);
});

test('credentials and other schemes are blocked even where private hosts are allowed', async () => {
  using server = await startServer(sendContent);
  const open = (url) => readSource(openUrlSource(url, { allowPrivateHosts: true }));
  assertFailure(await open(`http://me:pw@127.0.0.1:${server.port}/`), 'BLOCKED_DESTINATION', /user name or password/);
  assertFailure(await open(`ftp://127.0.0.1:${server.port}/`), 'BLOCKED_DESTINATION', /not http or https/);
  assertFailure(await open(import.meta.url), 'BLOCKED_DESTINATION', /not http or https/);
  assertFailure(await open(import.meta.filename), 'INVALID_INPUT', /not a valid URL/);
  assert.equal(server.requests.length, 0);
});

test('the checked address is the one connected to, and one private address among several blocks the host', async () => {
  let lookups = 0;
  const resolve = async () => [lookups++ === 0 ? '127.0.0.1' : '127.0.0.2'];
  const { values, requests } = await fetchFrom(sendContent, { network: { resolve } });
  assert.deepEqual([values, lookups], [[{ text: 'one' }], 1]);
  assert.match(requests[0].headers.host, /^canary\.test:/);
  const mixed = await fetchFrom(sendContent, { network: { resolve: async () => ['127.0.0.1', '127.0.0.2'] } });
  assertFailure(mixed, 'BLOCKED_DESTINATION', /private/);
});

test('every redirect is checked', async () => {
  using inner = await startServer(sendContent);
  let checks = 0;
  const firstHostOnlyPublic = { network: { isPublic: () => checks++ === 0 } };
  const redirectTo = (location) => (_request, response) => redirect(response, location);
  assertFailure(
    await fetchFrom(redirectTo(inner.url), firstHostOnlyPublic),
    'BLOCKED_DESTINATION',
    /a redirect resolves to a private/,
  );
  assertFailure(
    await fetchFrom(redirectTo(`http://me@127.0.0.1:${inner.port}`)),
    'BLOCKED_DESTINATION',
    /a redirect contains/,
  );
  assertFailure(await fetchFrom(redirectTo(import.meta.url)), 'BLOCKED_DESTINATION', /a redirect is not http/);
  assertFailure(await fetchFrom(redirectTo('/again')), 'DOWNLOAD_FAILED', /more than 10 times/);
  assert.equal(inner.requests.length, 0);
});

test('headers follow a redirect within the origin and no further', async () => {
  using store = await startServer(sendContent);
  using hub = await startServer((request, response) => redirect(response, request.url === '/a' ? '/b' : store.url));
  const options = { headers: { Authorization: 'Bearer t' }, allowPrivateHosts: true };
  const { values } = await readSource(openSource(`${hub.url}/a`, options));
  const tokens = [...hub.requests, ...store.requests].map((request) => request.headers.authorization);
  assert.deepEqual(tokens, ['Bearer t', 'Bearer t', undefined]);
  assert.deepEqual(values, [{ text: 'one' }]);
});

test('a URL is fetched once, read again from disk, and labelled without its query', async () => {
  using server = await startServer(sendContent);
  await using source = await openSource(`${server.url}/a.jsonl?token=t#part`, { allowPrivateHosts: true });
  for (let pass = 0; pass < 2; pass++) assert.equal((await Array.fromAsync(source.readRows())).flat().length, 1);
  assert.deepEqual(
    [source.ref, server.requests.map(({ url }) => url)],
    [`${server.url}/a.jsonl`, ['/a.jsonl?token=t']],
  );
});

test('content encodings are decoded, also around a compressed file', async () => {
  const encoders = {
    gzip: gzipSync,
    br: brotliCompressSync,
    deflate: deflateSync,
    zstd: zstdCompressSync,
    'utf-8': (bytes) => bytes,
  };
  for (const [name, encode] of Object.entries(encoders)) {
    const { values } = await fetchFrom((_request, response) =>
      response.writeHead(200, { 'content-encoding': name, 'content-type': 'text/html' }).end(encode(gzipSync(CONTENT))),
    );
    assert.deepEqual(values, [{ text: 'one' }], name);
  }
});

test('transient failures are retried, and permanent ones report their status', async () => {
  let requests = 0;
  const flaky = await fetchFrom((request, response) => {
    if (++requests === 1) request.socket.destroy();
    else response.writeHead(requests === 2 ? 429 : 200).end(CONTENT);
  });
  assert.deepEqual(flaky.values, [{ text: 'one' }]);
  const fetchStatus = (status) => fetchFrom((_request, response) => response.writeHead(status).end(CONTENT));
  assertFailure(await fetchStatus(503), 'DOWNLOAD_FAILED', /HTTP 503/);
  assertFailure(await fetchStatus(403), 'DOWNLOAD_FAILED', /HTTP 403.*private or has expired/);
  assertFailure(await fetchStatus(206), 'DOWNLOAD_FAILED', /HTTP 206/);
  assertFailure(await fetchStatus(404), 'SOURCE_NOT_FOUND', /HTTP 404/);
  const resolve = () => Promise.reject(Object.assign(new Error('canary.test'), { code: 'ENOTFOUND' }));
  assertFailure(await fetchFrom(sendContent, { network: { resolve } }), 'DOWNLOAD_FAILED', /host name is not known/);
});

test('a truncated body gives no rows', async () => {
  for (const headers of [{ 'content-length': 999 }, {}, { 'content-encoding': 'gzip' }]) {
    const body = headers['content-encoding'] ? gzipSync(CONTENT) : CONTENT;
    const sendTruncated = (request, response) =>
      response.writeHead(200, headers).write(body, () => request.socket.end());
    const result = await fetchFrom(sendTruncated);
    assertFailure(result, 'DOWNLOAD_FAILED', /closed before the whole file/);
    assert.deepEqual(result.values, []);
  }
});

test('a transfer that stops or falls below the minimum throughput times out', async () => {
  const sendSlowly = (_request, response) => {
    const timer = setInterval(() => response.write(' '), 10);
    response.on('close', () => clearInterval(timer));
  };
  const servers = [() => {}, (_request, response) => response.write(CONTENT), sendSlowly];
  const results = await Promise.all(servers.map((handle) => fetchFrom(handle, { network: { stallTimeoutMs: 100 } })));
  for (const result of results) assertFailure(result, 'DOWNLOAD_FAILED', /stalled/);
});

test('the size cap holds for a declared length, an endless body and after decompression', async () => {
  const big = Buffer.alloc(100_000, CONTENT);
  const servers = [
    (_request, response) => response.writeHead(200, { 'content-length': 1e12 }).flushHeaders(),
    (_request, response) => response.write(big),
    (_request, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(big)),
    (_request, response) => response.end(gzipSync(big)),
  ];
  for (const handle of servers)
    assertFailure(await fetchFrom(handle, { maxBytes: 50_000 }), 'FILE_TOO_LARGE', /50000 bytes/);
});
