// test/fixtures/release-0.1.0 holds files that release 0.1.0 wrote, and the examples of its docs that need no server
// or model. Its manifests and page indexes are opened in manifest/format.test.ts and dedup/saved-index.test.ts.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT, readJsonl, toJsonl } from './support/cli.ts';
import { runLines } from './support/command-lines.ts';
import { runModule } from './support/docs.ts';
import { cleanWithRejected, generateText, summarizeDecisions } from './support/generated-text.ts';
import { createContestRows, createWorkspace } from './toolkit/fixtures.ts';

const RELEASE = join(ROOT, 'test/fixtures/release-0.1.0');

function createExampleWorkspace() {
  const rows = createContestRows(40);
  const workspace = createWorkspace(rows);
  cpSync(RELEASE, workspace.dir, { recursive: true });
  for (const name of ['chats.jsonl', 'source1.jsonl', 'source2.jsonl']) workspace.write(name, toJsonl(rows));
  workspace.write('scored.jsonl', toJsonl(rows.map((row) => ({ ...row, _ifd_score: 0.5, _rm_score: 1 }))));
  workspace.write('crawl.jsonl', toJsonl([{ url: 'https://example.com/', markdown: generateText(1) }]));
  for (const name of ['january.jsonl', 'february.jsonl', 'eval.jsonl'])
    workspace.write(name, { text: generateText(2) });
  const tickets = rows.map(({ id }) => `Ferry ${id},When does it leave?,At noon.\n`);
  workspace.write('tickets.csv', `Subject,Question,Agent reply\n${tickets.join('')}`);
  return workspace;
}

test("the commands of release 0.1.0's docs run", () => {
  const workspace = createExampleWorkspace();
  const lines = readFileSync(join(RELEASE, 'commands.txt'), 'utf8').trim().split('\n');
  assert.match(runLines(workspace.dir, lines), /Gate result: PASS/);
  assert.equal(workspace.rows('train.jsonl').length, 40);
});

test("the programs of release 0.1.0's docs print what they printed", async () => {
  const { dir } = createExampleWorkspace();
  const expectedOutputs = [
    'The ferry leaves the north pier at noon. Book a seat at [EMAIL].\n{ NEAR_DUPLICATE: 1 }\ncleaned.jsonl,rejected.jsonl,clusters.json,REPORT.html\n',
    'null\nSOURCE_NOT_FOUND\n',
    'pass\n',
    'true\n',
  ];
  for (const [index, expected] of expectedOutputs.entries()) {
    assert.equal(await runModule(readFileSync(join(RELEASE, `example-${index + 1}.mjs`), 'utf8'), dir), expected);
  }
});

for (const recipe of ['cp_pipeline_basic', 'cp_pipeline_cp_portable', 'cp_pipeline_fast_audit']) {
  test(`the pipeline file ${recipe} of release 0.1.0 runs`, () => {
    const { dir } = createExampleWorkspace();
    const output = runLines(dir, [`run --config ${recipe}.json --set input_path=data.jsonl --set outdir=result`]);
    assert.match(output, /Steps run: (\d) of \1/);
    assert.equal(readJsonl(join(dir, 'result/audit_bundle/audit_sample.jsonl')).length, 40);
  });
}

test('a masked index of conversations from release 0.1.0 matches each of them exactly', async () => {
  const options = { index: join(RELEASE, 'chat-index'), dedupIndexReadOnly: true, preset: 'chat', pii: 'mask' };
  const rows = await cleanWithRejected(readJsonl(join(RELEASE, 'conversations.jsonl')), options);
  assert.deepEqual(
    summarizeDecisions(rows),
    [0, 1, 2, 3].map((position) => `EXACT_DUPLICATE ${position}`),
  );
});

test('an index of format version 2 finds copies and variants of the records that it was made from', async () => {
  const index = join(ROOT, 'test/fixtures/index-v2');
  const texts = readJsonl(join(index, 'records.jsonl')).map(({ text }) => text);
  const decide = async (records) =>
    summarizeDecisions(await cleanWithRejected(records, { index, dedupIndexReadOnly: true }));
  assert.deepEqual(
    await decide(texts),
    texts.map((_, position) => `EXACT_DUPLICATE ${position}`),
  );
  assert.deepEqual(
    await decide(texts.map((text) => `${text} !`)),
    texts.map((_, position) => `NEAR_DUPLICATE ${position}`),
  );
  const variants = [
    ['29', '49'],
    ['<', '>'],
    ['👍', '👎'],
  ].map(([from, to]) => texts.at(-1).replace(from, to));
  assert.deepEqual(await decide(variants), ['kept', 'kept', 'kept']);
});
