import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { createTempDirectory, readJsonl, runCleanllm, toJsonl } from '../support/cli.ts';
import { startServer } from './support.ts';

const FILES = {
  'README.md': '# Card',
  'data/test 0.jsonl': toJsonl([{ text: 'test' }]),
  'data/train-0.jsonl': toJsonl([{ text: 'first' }]),
  'data/train-1.jsonl': toJsonl([{ text: 'second' }]),
};

/** A mock of the Hub's tree and resolve routes. A listing has two entries per page, and files redirect to `cdnUrl`. */
const createHubHandler = (cdnUrl) => (request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://hub.test');
  const [, route, path = ''] =
    /^(?:\/api)?\/datasets\/acme\/ferries\/(tree|resolve)\/(?:main|refs%2Fconvert%2Fparquet)\/?(.*)$/.exec(pathname) ??
    [];
  if (!route || request.headers.authorization !== 'Bearer dummy') return response.writeHead(401).end();
  if (route === 'resolve') return response.writeHead(302, { location: `${cdnUrl}/${path}` }).end();
  const isRecursive = searchParams.get('recursive') === 'true';
  const entries = Object.keys(FILES)
    .filter((name) => name.startsWith(path) && (isRecursive || !name.slice(path.length + 1).includes('/')))
    .map((name) => ({ type: 'file', path: name, size: FILES[name].length, oid: 'abc' }));
  const cursor = Number(searchParams.get('cursor'));
  const link = `<https://hub.test${pathname}?recursive=${isRecursive}&cursor=${cursor + 2}>; rel="next"`;
  response
    .writeHead(200, cursor + 2 < entries.length ? { link } : {})
    .end(JSON.stringify(entries.slice(cursor, cursor + 2)));
};

test('hf:// names a file, a glob or a whole dataset, and the token goes to the Hub only', async () => {
  using cdn = await startServer((request, response) => response.end(FILES[decodeURIComponent(request.url.slice(1))]));
  using hub = await startServer(createHubHandler(cdn.url));
  const cwd = createTempDirectory();
  const env = { HF_ENDPOINT: hub.url, HF_TOKEN: 'dummy' };
  const cases = [
    ['/data/train-1.jsonl', ['second']],
    ['@~parquet/data/train-*', ['first', 'second']],
    ['', ['test', 'first', 'second']],
  ];
  for (const [suffix, expected] of cases) {
    const { stderr } = await runCleanllm(['dedup', `hf://datasets/acme/ferries${suffix}`, '-o', 'out.jsonl'], {
      cwd,
      env,
    });
    assert.deepEqual(
      readJsonl(join(cwd, 'out.jsonl')).map(({ text }) => text),
      expected,
      stderr,
    );
    assert.equal(/Warning: Skipped .*1 \.md/.test(stderr), suffix === '');
  }
  assert.ok(cdn.requests.every(({ headers }) => headers.authorization === undefined));
  const { stderr } = await runCleanllm(['stats', 'hf://datasets/acme/ferries'], { cwd, env: { HF_ENDPOINT: hub.url } });
  assert.match(stderr, /^SOURCE_NOT_FOUND.*HF_TOKEN/);
});
