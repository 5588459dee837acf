// Needs rclone and redis-server on the PATH. RCLONE may name the rclone program.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { request as sendRequest } from 'node:http';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import {
  createIsolatedEnv,
  createTempDirectory,
  readJson,
  readJsonl,
  runCleanllm,
  startEntryPoint,
  toJsonl,
} from '../support/cli.ts';
import { generateText } from '../support/generated-text.ts';
import { Cluster, findFreePort, waitForOutput } from '../support/queue.ts';
import { concatBytes, createWarcResponse, startServer, writeTree } from './support.ts';

const createWarc = (firstSeed) =>
  concatBytes(
    ...Array.from({ length: 300 }, (_, index) =>
      gzipSync(
        createWarcResponse(`https://example.com/${firstSeed}/${index}`, `<p>${generateText(firstSeed + index)}</p>`),
      ),
    ),
  );
const LARGE_JSONL = toJsonl(Array.from({ length: 40 }, (_, id) => ({ id, text: generateText(id).repeat(700) })));

// The server stores each bucket as a directory.
const root = writeTree({
  'corpus/crawl/a.warc.gz': createWarc(0),
  'corpus/crawl/b.warc.gz': createWarc(200),
  'corpus/large.jsonl': LARGE_JSONL,
  'corpus/docs/logo.png': 'PNG',
  // More keys than one page of a listing has.
  ...Object.fromEntries(
    Array.from({ length: 1010 }, (_, seed) => [`corpus/docs/é ${seed % 2}/${seed}.md`, generateText(seed, 30)]),
  ),
  'results/keep.txt': 'unrelated',
  'results/foreign/.cleanllm.lock': 'otherhost-1 owner\n',
  'results/expired/.cleanllm.lock': 'otherhost-1 owner\n',
  'stage/block.mjs': `export default {
    name: 'block',
    version: 1,
    processDocument() {
      console.log('blocked');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    },
  };`,
});
utimesSync(join(root, 'results/expired/.cleanllm.lock'), 0, Date.now() / 1000 - 180);
const port = await findFreePort();
const serverArgs = [
  'serve',
  's3',
  root,
  '--addr',
  `127.0.0.1:${port}`,
  '--auth-key',
  'dummy,dummy-secret',
  '--config',
  '',
];
const server = spawn(process.env.RCLONE ?? 'rclone', serverArgs, { env: createIsolatedEnv() });
after(() => server.kill());
await Promise.race([
  waitForOutput(server.stderr, /Starting s3 server/),
  once(server, 'exit').then(() => Promise.reject(new Error('rclone did not start'))),
]);

const env = {
  AWS_ENDPOINT_URL: `http://127.0.0.1:${port}`,
  AWS_ACCESS_KEY_ID: 'dummy',
  AWS_SECRET_ACCESS_KEY: 'dummy-secret',
  AWS_REGION: 'us-east-1',
  AWS_EC2_METADATA_DISABLED: 'true',
};
const cwd = createTempDirectory();

async function runSuccessfully(args, overrides = {}) {
  const { code, stderr } = await runCleanllm(args, { cwd, env: { ...env, ...overrides } });
  assert.equal(code, 0, stderr);
}

test('WARC files from S3 give the same rows on the queue as locally, and as from disk', async () => {
  await runSuccessfully(['clean', 's3://corpus/crawl', '--outdir', 'local']);
  await using cluster = await Cluster.start();
  await Promise.all([cluster.addWorker(env), cluster.addWorker(env)]);
  await runSuccessfully(['clean', 's3://corpus/crawl/*.warc.gz', '--outdir', 's3://results/queued', ...cluster.flags]);
  await runSuccessfully(['clean', join(root, 'corpus/crawl'), '--outdir', 'disk']);
  assert.deepEqual(readJson(join(cwd, 'local/SUMMARY.json')).reasons, { EXACT_DUPLICATE: 100 });
  for (const name of ['rows.jsonl', 'cleaned.jsonl', 'rejected.jsonl', 'clusters.json', 'SUMMARY.json']) {
    assert.equal(
      readFileSync(join(root, 'results/queued', name), 'utf8'),
      readFileSync(join(cwd, 'local', name), 'utf8'),
    );
  }
  assert.deepEqual(readFileSync(join(cwd, 'disk/cleaned.jsonl')), readFileSync(join(cwd, 'local/cleaned.jsonl')));
  assert.deepEqual(readdirSync(cwd).sort(), ['disk', 'local']);
});

test('a prefix of documents is read in full, and a rerun replaces only its own files', async () => {
  await runSuccessfully(['clean', 's3://corpus/docs/', '--outdir', 's3://results']);
  const { records_kept, warnings } = readJson(join(root, 'results/SUMMARY.json'));
  assert.deepEqual([records_kept, warnings], [1010, ['Skipped files of other kinds in s3://corpus/docs/: 1 .png.']]);
  assert.equal(readJsonl(join(root, 'results/rows.jsonl'))[0].url, 'é 0/0.md');

  await runSuccessfully([
    'clean',
    's3://corpus/docs/é 1/1.md',
    '--outdir',
    's3://results/',
    '--export-format',
    'parquet',
  ]);
  assert.deepEqual(
    readdirSync(join(root, 'results'))
      .filter((name) => /^cleaned|^keep/.test(name))
      .sort(),
    ['cleaned.parquet', 'keep.txt'],
  );
  await runSuccessfully(['dedup', 's3://results/cleaned.parquet', '-o', 'one.jsonl']);
  assert.deepEqual(readJsonl(join(cwd, 'one.jsonl')), [{ text: generateText(1, 30) }]);
  const { stderr } = await runCleanllm(['clean', 's3://results/cleaned.parquet', '--outdir', 's3://results'], {
    cwd,
    env,
  });
  assert.match(stderr, /is also an input/);
});

test('an output prefix is locked while its run is alive, or until the lease of another machine expires', async () => {
  const getArgs = (prefix) => ['clean', '--outdir', `s3://results/${prefix}`, '--workers', '1'];
  const assertRefused = async (prefix) =>
    assert.match((await runCleanllm(getArgs(prefix), { cwd, env })).stderr, /^OUTPUT_FAILED: another run is writing/);
  const { child, finished } = startEntryPoint(
    'src/cli.ts',
    [...getArgs('locked'), '--stage', join(root, 'stage/block.mjs')],
    { cwd, env },
  );
  try {
    await waitForOutput(child.stdout, /blocked/);
    await assertRefused('locked');
  } finally {
    child.kill('SIGKILL');
    await finished;
  }
  await assertRefused('foreign');
  for (const prefix of ['locked', 'expired']) {
    await runSuccessfully(getArgs(prefix));
    assert.ok(!readdirSync(join(root, 'results', prefix)).includes('.cleanllm.lock'));
  }
});

/** Forwards requests to the server, and drops the connection in the middle of the first object that is read. */
function startFaultyProxy(onDrop) {
  let hasDropped = false;
  return startServer((request, response) => {
    const { method, url: path, headers } = request;
    const upstreamRequest = sendRequest({ host: '127.0.0.1', port, method, path, headers }, (upstream) => {
      response.writeHead(upstream.statusCode, upstream.headers);
      if (method !== 'GET' || hasDropped) return void upstream.pipe(response);
      hasDropped = true;
      upstream.once('data', (chunk) => {
        upstream.destroy();
        onDrop?.();
        response.write(chunk, () => request.socket.end());
      });
    });
    request.pipe(upstreamRequest);
  });
}

test('a dropped download resumes at its offset, and a large output is uploaded in parts', async () => {
  using proxy = await startFaultyProxy();
  await runSuccessfully(['dedup', 's3://corpus/large.jsonl', '-o', 's3://results/large.jsonl'], {
    AWS_ENDPOINT_URL: proxy.url,
  });
  assert.ok(readFileSync(join(root, 'results/large.jsonl'), 'utf8') === LARGE_JSONL);
  assert.equal(proxy.requests.filter(({ headers }) => headers.range).length, 1);
  assert.ok(proxy.requests.some(({ url }) => url.includes('partNumber=2')));
});

test('an object that is replaced during a read is an error', async () => {
  using proxy = await startFaultyProxy(() =>
    writeFileSync(join(root, 'corpus/large.jsonl'), LARGE_JSONL.replace('"id":0', '"id":7')),
  );
  const { stderr } = await runCleanllm(['stats', 's3://corpus/large.jsonl'], {
    cwd,
    env: { ...env, AWS_ENDPOINT_URL: proxy.url },
  });
  assert.match(stderr, /^DOWNLOAD_FAILED.*the object changed during the run/);
});

test('a missing object or bucket and wrong credentials are named before anything is written', async () => {
  const cases = [
    [['s3://corpus/absent.jsonl', 'none'], {}, /^SOURCE_NOT_FOUND: s3:\/\/corpus\/absent\.jsonl matches no file/],
    [['s3://absent/a.jsonl', 'none'], {}, /^SOURCE_NOT_FOUND.*no such bucket/],
    [['s3://corpus/crawl', 's3://absent/out'], {}, /^OUTPUT_FAILED: cannot write s3:\/\/absent\/out.*no such bucket/],
    [['s3://corpus/crawl', 'none'], { AWS_SECRET_ACCESS_KEY: 'canary' }, /^DOWNLOAD_FAILED.*access is denied/],
  ];
  for (const [[input, outdir], overrides, message] of cases) {
    const { code, stderr } = await runCleanllm(['clean', input, '--outdir', outdir], {
      cwd,
      env: { ...env, ...overrides },
    });
    assert.match(stderr, message);
    assert.deepEqual([code, readdirSync(cwd).includes('none')], [2, false]);
  }
});
