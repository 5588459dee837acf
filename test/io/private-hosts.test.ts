import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { decontaminateJsonl, runPipeline } from '../../src/index.ts';
import { createTempDirectory, runCleanllm, writeJsonl } from '../support/cli.ts';
import { startServer } from './support.ts';

const QUESTION = 'From which pier does the ferry leave?';
const ROW = {
  text: QUESTION,
  messages: [
    { role: 'user', content: QUESTION },
    { role: 'assistant', content: 'The north one.' },
  ],
};
const serveRow = () => startServer((_, response) => response.end(`${JSON.stringify(ROW)}\n`));

test('clean and the toolkit reach a private host only when asked, and say how to ask', async () => {
  using server = await serveRow();
  for (const command of [['clean', '--outdir', 'out'], ['stats']]) {
    const args = [...command, `${server.url}/rows.jsonl`];
    const before = server.requests.length;
    const refused = await runCleanllm(args, { cwd: createTempDirectory() });
    assert.deepEqual([refused.code, server.requests.length], [2, before]);
    assert.match(refused.stderr, /BLOCKED_DESTINATION.*--allow-private-hosts/);
    assert.equal((await runCleanllm([...args, '--allow-private-hosts'], { cwd: createTempDirectory() })).code, 0);
  }
});

test('a benchmark file and a pipeline step reach a private host only when allowed', async () => {
  using server = await serveRow();
  const [directory, url] = [createTempDirectory(), `${server.url}/rows.jsonl`];
  const input = writeJsonl(join(directory, 'in.jsonl'), [ROW]);
  const check = (options) =>
    decontaminateJsonl(input, join(directory, 'out.jsonl'), { benchmarkFiles: [['own', url]], ...options });
  await assert.rejects(check(), { code: 'BLOCKED_DESTINATION' });
  await assert.doesNotReject(check({ allowPrivateHosts: true }));

  for (const [allow_private_hosts, status] of [
    [false, 'failed'],
    [true, 'success'],
  ]) {
    const config = join(directory, 'pipeline.json');
    const step = { name: 'check', type: 'stats', params: { input: url, allow_private_hosts } };
    writeFileSync(config, JSON.stringify({ version: 1, steps: [step] }));
    assert.equal((await runPipeline(config)).overall_status, status);
  }
});
