import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { test } from 'node:test';
import { scoreIfdJsonl, scoreTokenJsonl } from '../../src/models/index.ts';
import { readJsonl, runCleanllm, startEntryPoint, writeJsonl } from '../support/cli.ts';
import { createChatResponse, startServer } from './mock-server.ts';
import { createChatRow, createLanguageModel, createTestFiles } from './tiny-models.ts';

const lm = { model: createLanguageModel(), threads: 1 };
const rows = Array.from({ length: 150 }, (_, index) => createChatRow(`question ${index}`, `answer ${index * index}`));

/** Stops a run once the first 128 rows are done. */
async function runInterrupted(score = scoreIfdJsonl) {
  const paths = createTestFiles(rows);
  const onProgress = (progress) => assert.ok(progress.rows <= 128, 'interrupted');
  await assert.rejects(score(paths.input, paths.output, { ...lm, onProgress }), /interrupted/);
  return paths;
}

test('a resumed run writes the bytes of an uninterrupted one, and leaves no journal', async () => {
  const baseline = createTestFiles(rows);
  const baselineReport = await scoreIfdJsonl(baseline.input, baseline.output, lm);
  const { input, output } = await runInterrupted();
  assert.equal(existsSync(output), false);
  assert.doesNotMatch(readFileSync(`${output}.resume`, 'utf8'), /question|answer/);
  assert.deepEqual(await scoreIfdJsonl(input, output, lm), { ...baselineReport, resumed_records: 128 });
  assert.deepEqual(readFileSync(output), readFileSync(baseline.output));
  assert.equal(existsSync(`${output}.resume`), false);
});

test('only journal entries that are still valid are replayed', async () => {
  const countResumedAfter = async (change, options, score = scoreIfdJsonl) => {
    const { input, output } = await runInterrupted(score);
    change(input, `${output}.resume`);
    const report = await score(input, output, { ...lm, ...options });
    assert.equal(report.scored_records, rows.length);
    return report.resumed_records;
  };
  const noop = () => {};
  assert.equal(await countResumedAfter((input) => writeJsonl(input, rows.with(70, createChatRow('new', 'row')))), 70);
  assert.equal(await countResumedAfter((_, journal) => truncateSync(journal, statSync(journal).size - 1)), 127);
  assert.equal(await countResumedAfter((_, journal) => appendFileSync(journal, '["torn\n')), 128);
  assert.equal(await countResumedAfter(noop, { lowThreshold: 0.9 }), 128);
  assert.equal(await countResumedAfter(noop, { model: createLanguageModel() }), 0);
  assert.equal(await countResumedAfter(noop, { resume: false }), 0);
  assert.equal(await countResumedAfter(noop, { noiseThreshold: 5 }, scoreTokenJsonl), 0);
});

test('a command that is killed twice requests only the remaining rows', async (t) => {
  const { input, output } = createTestFiles(rows.slice(0, 6));
  const requestedRows = [];
  const runs = [];
  const url = await startServer(t, async (_, body) => {
    const row = Number(/question (\d)/.exec(body)[1]);
    if (body.includes('Quality of the')) requestedRows.push(row);
    if (requestedRows.length === 3 || requestedRows.length === 6) {
      runs.at(-1).child.kill('SIGKILL');
      await runs.at(-1).finished;
    }
    return createChatResponse(row + 1);
  });
  const args = ['score-deita', input, '-o', output, '--ollama-url', url];
  for (let run = 0; run < 2; run++) {
    runs.push(startEntryPoint('src/cli.ts', args));
    await runs[run].finished;
  }
  assert.match((await runCleanllm(args)).stdout, /resumed_records +4/);
  assert.deepEqual(requestedRows, [0, 1, 2, 2, 3, 4, 4, 5]);
  assert.deepEqual(
    readJsonl(output).map((row) => row._deita_score),
    [1, 4, 9, 16, 25, 36],
  );
});
