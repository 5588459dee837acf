import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { cleanFiles } from '../../src/index.ts';
import { createTempDirectory, readJson, startEntryPoint, toJsonl } from '../support/cli.ts';
import { generateText } from '../support/generated-text.ts';
import { startServer, writeTempFile } from './support.ts';

const JSONL = toJsonl(Array.from({ length: 600 }, (_, seed) => ({ text: generateText(seed, 30) })));
const listTemporaryNames = (directory) => readdirSync(directory).filter((name) => name.startsWith('.cleanllm-'));

test('the first interrupt ends a download that stalls before or in its body', async () => {
  for (const sendsHeaders of [false, true]) {
    const requested = Promise.withResolvers();
    using server = await startServer((_request, response) =>
      sendsHeaders ? response.write('{', requested.resolve) : requested.resolve(),
    );
    const cwd = createTempDirectory();
    const { child, finished } = startEntryPoint(
      'src/cli.ts',
      ['clean', server.url, '--outdir', 'out', '--allow-private-hosts'],
      { cwd },
    );
    await requested.promise;
    child.kill('SIGINT');
    assert.deepEqual([(await finished).code, readdirSync(cwd)], [130, []]);
  }
});

/** Starts `clean` on a Hub file whose download never ends. */
async function startStalledRun(outdir) {
  using cleanup = new DisposableStack();
  const hub = await startServer((request, response) =>
    request.url.includes('/tree/')
      ? response.end('[{"type":"file","path":"a.jsonl","size":1,"oid":"a"}]')
      : response.write(JSONL),
  );
  cleanup.use(hub);
  const args = ['clean', 'hf://datasets/acme/ferries', '--outdir', outdir, '--workers', '1'];
  const run = startEntryPoint('src/cli.ts', args, { env: { HF_ENDPOINT: hub.url } });
  const hasWrittenRows = () => listTemporaryNames(outdir).some((name) => readdirSync(join(outdir, name)).length > 1);
  cleanup.defer(() => run.child.kill('SIGKILL'));
  while (!hasWrittenRows() && run.child.exitCode === null) await sleep(20);
  const resources = cleanup.move();
  return { ...run, [Symbol.dispose]: () => resources.dispose() };
}

test('an interrupt during a streamed download keeps the records that were processed', async () => {
  const outdir = createTempDirectory();
  using run = await startStalledRun(outdir);
  run.child.kill('SIGINT');
  const { code, stderr } = await run.finished;
  const { stop_reason, records_read } = readJson(join(outdir, 'SUMMARY.json'));
  assert.deepEqual([code, stop_reason, records_read], [3, 'ABORTED', 500], stderr);
});

test('a run removes the temporary directories of dead runs, and not those of live ones', async () => {
  const outdir = createTempDirectory();
  using run = await startStalledRun(outdir);
  run.child.kill('SIGKILL');
  await run.finished;
  const [deadName] = listTemporaryNames(outdir);
  const liveName = deadName.replace(`-${run.child.pid}-`, `-${process.ppid}-`);
  const [recentForeignName, oldForeignName] = ['.cleanllm-0-1-recent', '.cleanllm-0-1-old'];
  for (const name of [liveName, recentForeignName, oldForeignName]) mkdirSync(join(outdir, name));
  utimesSync(join(outdir, oldForeignName), 0, 0);
  await cleanFiles(writeTempFile(JSONL), outdir, { maxRecords: 1 });
  assert.deepEqual(listTemporaryNames(outdir).sort(), [recentForeignName, liveName].sort());
});
