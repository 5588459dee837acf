// Needs redis-server on the PATH. With CRAWL naming a crawl in JSONL, that is used in place of generated pages.
import assert from 'node:assert/strict';
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import { createTempDirectory, readJson, runCleanllm, startEntryPoint, toJsonl, writeJsonl } from '../support/cli.ts';
import { getNamedExample, runShell } from '../support/docs.ts';
import { generateText } from '../support/generated-text.ts';
import { Cluster, diffDirectories, findFreePort, generateQueuePages, waitForOutput } from '../support/queue.ts';

const SHARDS = 16;
const SHORT_TIMEOUT = ['--queue-timeout', '8'];
const cwd = createTempDirectory();
const shards = Array.from({ length: SHARDS }, (_, i) => `shard-${i}.jsonl.gz`);
const FLAGS = [
  '--preset',
  'website-content-crawler',
  '--chunking',
  '--pii',
  'mask',
  '--languages',
  'en',
  '--id-field',
  'url',
  '--export-format',
  'rag-chunks',
];
const local = join(cwd, 'local');

before(async () => {
  const lines = (
    process.env.CRAWL ? gunzipSync(readFileSync(process.env.CRAWL)).toString() : generateQueuePages()
  ).split(/(?<=\n)/);
  const size = Math.ceil(lines.length / SHARDS);
  for (const [i, name] of shards.entries())
    writeFileSync(join(cwd, name), gzipSync(lines.slice(i * size, (i + 1) * size).join(''), { level: 1 }));
  await runCleanllm(['clean', ...shards, '--outdir', local, ...FLAGS], { cwd });
  const { reasons } = readJson(join(local, 'SUMMARY.json'));
  assert.ok(reasons.EXACT_DUPLICATE > 100 && reasons.NEAR_DUPLICATE > 100 && reasons.LANGUAGE_FILTERED > 100);
});

const startCoordinator = (cluster, outdir) =>
  startEntryPoint('src/cli.ts', ['clean', ...shards, '--outdir', outdir, ...FLAGS, ...cluster.flags], { cwd });

async function assertSameAsLocal(run, outdir, expected = local) {
  const { code, stderr } = await run.finished;
  assert.deepEqual([code, stderr], [0, '']);
  assert.deepEqual(diffDirectories(expected, outdir), []);
  assert.equal(existsSync(join(outdir, '.cleanllm-queue')), false);
}

for (const workers of [1, 2, 3]) {
  test(`${workers} workers write the bytes of the local run`, async () => {
    await using cluster = await Cluster.start(workers);
    const outdir = createTempDirectory();
    await assertSameAsLocal(startCoordinator(cluster, outdir), outdir);
  });
}

test('the bytes are the same when a worker is killed in each phase', async () => {
  await using cluster = await Cluster.start(1, SHORT_TIMEOUT);
  const outdir = createTempDirectory();
  const run = startCoordinator(cluster, outdir);
  for (const phase of ['analyze 3', 'exact', 'near', 'resolve', 'repeats', 'write 2', 'assemble']) {
    const worker = cluster.workers.at(-1);
    const started = waitForOutput(worker.stderr, new RegExp(`Started ${phase}`)).then(() => worker.kill('SIGKILL'));
    assert.equal(await Promise.race([started, run.finished]), true, phase);
    await cluster.addWorker();
  }
  await assertSameAsLocal(run, outdir);
});

test('a killed coordinator resumes without analyzing again', async () => {
  await using cluster = await Cluster.start(1, SHORT_TIMEOUT);
  const [worker] = cluster.workers;
  const outdir = createTempDirectory();
  const first = startCoordinator(cluster, outdir);
  await waitForOutput(worker.stderr, /Started near/);
  first.child.kill('SIGKILL');
  let log = '';
  worker.stderr.on('data', (text) => {
    log += text;
  });
  await assertSameAsLocal(startCoordinator(cluster, outdir), outdir);
  assert.match(log, /Started write/);
  assert.doesNotMatch(log, /Started analyze/);
});

test('a run outlives a restart of Redis that loses every job', async () => {
  await using cluster = await Cluster.start(2, SHORT_TIMEOUT);
  const outdir = createTempDirectory();
  const run = startCoordinator(cluster, outdir);
  await Promise.race(cluster.workers.map((worker) => waitForOutput(worker.stderr, /Started analyze 5/)));
  await cluster.killServer();
  await sleep(1000);
  await cluster.startServer();
  await assertSameAsLocal(run, outdir);
});

test('plain JSONL is split by bytes, parts are numbered alike, and a late Windows-1252 line is read right', async () => {
  await using cluster = await Cluster.start(2);
  const directory = createTempDirectory();
  writeJsonl(
    join(directory, 'in.jsonl'),
    Array.from({ length: 21_000 }, (_, i) => ({ text: `Row ${i % 20_500}` })),
  );
  for (const late of ['', '{"text":"Caf\xe9"}\n']) {
    appendFileSync(join(directory, 'in.jsonl'), late, 'latin1');
    const [expected, outdir] = [createTempDirectory(), createTempDirectory()];
    await runCleanllm(['clean', 'in.jsonl', '--outdir', expected], { cwd: directory });
    assert.ok(readdirSync(expected).includes('cleaned-002.jsonl'));
    const split = Promise.race(cluster.workers.map((worker) => waitForOutput(worker.stderr, /Started analyze 4/)));
    await assertSameAsLocal(
      startEntryPoint(
        'src/cli.ts',
        ['clean', 'in.jsonl', '--outdir', outdir, '--shard-bytes', '90001', ...cluster.flags],
        {
          cwd: directory,
        },
      ),
      outdir,
      expected,
    );
    await split;
  }
});

test('a broken shard fails the run with its name and line; repairing it or a setting is noticed', async () => {
  await using cluster = await Cluster.start(1);
  const directory = createTempDirectory();
  const rows = (from) =>
    toJsonl(Array.from({ length: 700 }, (_, i) => ({ text: `${generateText(from + i, 20)} a@example.com` })));
  writeFileSync(join(directory, 'a.jsonl'), rows(0));
  writeFileSync(join(directory, 'b.jsonl'), `${rows(700)}{canary}\n`);
  const createArguments = (outdir, ...extraFlags) => [
    'clean',
    'a.jsonl',
    'b.jsonl',
    '--outdir',
    join(directory, outdir),
    ...extraFlags,
  ];
  for (const bytes of [1e6, statSync(join(directory, 'a.jsonl')).size / 3]) {
    const { code, stderr } = await runCleanllm(createArguments('out', ...cluster.flags, '--shard-bytes', `${bytes}`), {
      cwd: directory,
    });
    assert.deepEqual([code, stderr], [2, 'SOURCE_PARSE_ERROR: b.jsonl: line 701 is not valid JSON\n']);
  }
  writeFileSync(join(directory, 'b.jsonl'), rows(600));
  await runCleanllm(createArguments('expected', '--pii', 'mask'), { cwd: directory });
  await assertSameAsLocal(
    startEntryPoint('src/cli.ts', createArguments('out', '--pii', 'mask', ...cluster.flags), { cwd: directory }),
    join(directory, 'out'),
    join(directory, 'expected'),
  );
});

test('no worker, or no server, gives a message', async () => {
  await using cluster = await Cluster.start(0, ['--queue-timeout', '2']);
  assert.match(
    (await startCoordinator(cluster, createTempDirectory()).finished).stderr,
    /^QUEUE_FAILED: no worker for 2 s/,
  );
  const flags = ['--queue', `redis://:secret@127.0.0.1:${await findFreePort()}`, '--queue-timeout', '1'];
  for (const { code, stderr } of [
    await startCoordinator({ flags }, createTempDirectory()).finished,
    await runCleanllm(['worker', ...flags]),
  ]) {
    assert.equal(code, 2);
    assert.match(stderr, /QUEUE_FAILED: the server at 127.0.0.1:\d+ did not answer for 1 s/);
    assert.doesNotMatch(stderr, /secret/);
  }
});

test('the example of docs/large-corpus.md runs', async () => {
  await using cluster = await Cluster.start();
  const directory = createTempDirectory();
  mkdirSync(join(directory, 'shards'));
  copyFileSync(join(cwd, shards[0]), join(directory, 'shards', shards[0]));
  assert.match(
    await runShell(getNamedExample('queue', 'large-corpus.md'), directory, { REDIS_URL: cluster.flags[1] }),
    /^Read \d+ records/,
  );
});
