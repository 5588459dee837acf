import assert from 'node:assert/strict';
import { cpSync, existsSync, globSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { getOptionRows } from '../scripts/options-table.ts';
import { cleanRecords } from '../src/index.ts';
import { startServer } from './models/mock-server.ts';
import { createEmbeddingModel } from './models/tiny-models.ts';
import { createChatRow } from './support/chats.ts';
import { createTempDirectory, ROOT, readJson, readJsonl, writeJsonl } from './support/cli.ts';
import { getCodeBlocks, getNamedExample, readPage, runModule, runShell } from './support/docs.ts';
import { createNearCopy, generateText } from './support/generated-text.ts';

const PAGES = globSync(['README.md', 'docs/*.md'], { cwd: ROOT });
const FERRIES = {
  url: 'https://example.com/ferries',
  markdown: '# Ferries\n\nThe ferry leaves the north pier at noon. Book your seat at desk@example.com.',
  metadata: { title: 'Ferries' },
};

function createInputDirectory() {
  const cwd = createTempDirectory();
  const chats = [1, 3, 1].map((seed) => createChatRow(generateText(seed, 9), generateText(seed + 1)));
  writeJsonl(join(cwd, 'crawl.jsonl'), [FERRIES]);
  writeJsonl(join(cwd, 'chats.jsonl'), chats);
  writeJsonl(join(cwd, 'january.jsonl'), [{ text: generateText(1) }]);
  writeJsonl(join(cwd, 'february.jsonl'), [{ text: createNearCopy(generateText(1)) }, { text: generateText(2) }]);
  return cwd;
}

/** Runs a shell example of the README, where the package and its peers are already installed. */
const runReadmeExample = (name, cwd, env) =>
  runShell(
    getNamedExample(name, '../README.md')
      .replaceAll(/^npm install .*|^npx /gm, '')
      .replace('node_modules/llm-dataset-cleaner/dist/main.js', `"${join(ROOT, 'src/main.ts')}"`),
    cwd,
    env,
  );

/** Starts a mock Hub that serves a tiny embedding model under every id, and returns the environment that selects it. */
async function startModelHub(t) {
  const model = createEmbeddingModel();
  const url = await startServer(t, (path) => {
    const file = join(model, path.replace(/.*\/resolve\/main\//, ''));
    return existsSync(file) ? [200, readFileSync(file)] : [404, ''];
  });
  return { HF_ENDPOINT: url };
}

test('README: the first run cleans the sample', async () => {
  const cwd = createTempDirectory();
  await runReadmeExample('first-run', cwd);
  assert.ok(existsSync(join(cwd, 'out/REPORT.html')) && readJsonl(join(cwd, 'out/cleaned.jsonl')).length > 200);
});

test('README: a directory is synced, updated and queried', async (t) => {
  const [cwd, env] = [createTempDirectory(), await startModelHub(t)];
  mkdirSync(join(cwd, 'docs'));
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  writeFileSync(join(cwd, 'docs/car.md'), 'buy a cheap car');
  writeFileSync(join(cwd, 'docs/bread.html'), '<p>bake bread</p>');
  assert.match(await runReadmeExample('sync', cwd, env), /2 rows upserted, 0 deleted/);
  rmSync(join(cwd, 'docs/car.md'));
  assert.match(await runReadmeExample('sync', cwd, env), /0 rows upserted, 1 deleted/);
  assert.equal(await runModule(getNamedExample('query', '../README.md'), cwd, env), 'bread.html bake bread\n');
});

test('README: the Actor plans two weeks of a crawl', async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, 'input.json'), getNamedExample('actor-input', '../README.md'));
  const runWeek = async (seeds) => {
    const pages = seeds.map((seed) => ({ url: `https://example.com/${seed}`, markdown: generateText(seed, 60) }));
    writeJsonl(join(cwd, 'crawl.jsonl'), pages);
    await runReadmeExample('actor-run', cwd);
    const rows = globSync(join(cwd, 'storage/datasets/default/*.json')).map((path) => readJson(path));
    return rows.map((row) => `${row.action} ${row.item_key.slice(-3)} ${Boolean(row.embedding_text)}`).sort();
  };
  assert.deepEqual(await runWeek([1, 2]), ['upsert 1#0 true', 'upsert 2#0 true']);
  assert.deepEqual(await runWeek([1, 3]), ['delete 2#0 false', 'none 1#0 false', 'upsert 3#0 true']);
});

test("README: preference pairs get TRL's layout", async () => {
  const cwd = createTempDirectory();
  const pair = { instruction: 'When is low tide?', chosen: 'At noon.', rejected: 'Never.' };
  writeJsonl(join(cwd, 'pairs.jsonl'), [pair, pair]);
  await runReadmeExample('preference', cwd);
  assert.deepEqual(readJsonl(join(cwd, 'train.jsonl')), [
    {
      prompt: [{ role: 'user', content: pair.instruction }],
      chosen: [{ role: 'assistant', content: pair.chosen }],
      rejected: [{ role: 'assistant', content: pair.rejected }],
    },
  ]);
});

test('docs/rag.md: the crawl is synced, and gives the printed chunk row', async (t) => {
  const cwd = createInputDirectory();
  assert.match(await runShell(getNamedExample('sync', 'rag.md'), cwd, await startModelHub(t)), /1 rows? upserted/);
  await runShell(getNamedExample('chunks', 'rag.md'), cwd);
  const expectedRow = JSON.parse(getNamedExample('chunk-row', 'rag.md'));
  assert.partialDeepStrictEqual(readJsonl(join(cwd, 'out/rows.jsonl')), [expectedRow]);
});

test('docs/training-data.md: the recipe and the chat preset write training files', async () => {
  const cwd = createTempDirectory();
  const rows = Array.from({ length: 20 }, (_, index) =>
    createChatRow(
      `When does ferry ${index} leave the north pier?`,
      `It leaves ${index} minutes after noon, and you should be there a little before that.`,
    ),
  );
  for (const name of ['data.jsonl', 'chats.jsonl']) writeJsonl(join(cwd, name), [...rows, rows[0]]);
  writeJsonl(join(cwd, 'eval.jsonl'), [{ text: generateText(1, 12) }]);
  await runShell(['recipe', 'chat-preset'].map((name) => getNamedExample(name, 'training-data.md')).join(''), cwd);
  const outputs = ['prepared/data_train.jsonl', 'prepared/data_val.jsonl', 'out/cleaned.jsonl'];
  assert.deepEqual(
    outputs.map((path) => readJsonl(join(cwd, path)).length),
    [19, 1, 20],
  );
});

test('docs/large-corpus.md: shards become Parquet, and an index spans two runs', async () => {
  const cwd = createInputDirectory();
  cpSync(join(ROOT, 'sample/sample.jsonl'), join(cwd, 'shards/sample.jsonl'));
  await runShell(['corpus', 'index'].map((name) => getNamedExample(name, 'large-corpus.md')).join(''), cwd);
  assert.ok(existsSync(join(cwd, 'corpus/cleaned.parquet')));
  assert.deepEqual(readJson(join(cwd, 'february/SUMMARY.json')).reasons, { NEAR_DUPLICATE: 1 });
});

test('the examples of docs/library.md print what their comments say', async () => {
  const blocks = getCodeBlocks('docs/library.md', 'js');
  const stageModule = getNamedExample('stage', 'library.md');
  const programs = blocks.filter((code) => code !== stageModule);
  assert.equal(programs.length, 4);
  for (const code of programs) {
    const cwd = createInputDirectory();
    writeFileSync(join(cwd, 'no-drafts.mjs'), stageModule);
    assert.equal(await runModule(code, cwd), code.match(/(?<=; \/\/ ).*\n/g).join(''));
  }
});

test('docs/clean.md has the current options (npm run generate:schemas), and every key of rows and SUMMARY', async () => {
  const page = readPage('docs/clean.md').replace(/ +/g, ' ');
  assert.deepEqual(
    getOptionRows().filter((row) => !page.includes(row.replace(/ +/g, ' '))),
    [],
  );
  const results = await Promise.all(
    [{}, { chunking: true }, { mode: 'estimate' }].map((options) => cleanRecords([generateText(1)], options)),
  );
  const keys = results.flatMap(({ rows, summary }) => Object.keys({ ...rows[0], ...summary }));
  assert.deepEqual(
    keys.filter((key) => !page.includes(`\`${key}\``)),
    [],
  );
});

test('every link between the pages leads to a file and a heading', () => {
  const getAnchors = (page) =>
    readPage(page)
      .match(/^#+ .*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/^#+ |[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  const broken = PAGES.flatMap((page) =>
    [...readPage(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(ROOT, target)) && (!anchor || getAnchors(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  assert.deepEqual(broken, []);
});

test('every npm script that the pages name exists', () => {
  const { scripts } = readJson(join(ROOT, 'package.json'));
  const names = PAGES.flatMap((page) => readPage(page).match(/(?<=npm run )[\w:-]+|(?<=`)test:[\w-]+/g) ?? []);
  assert.ok(names.length > 0);
  assert.deepEqual(
    names.filter((name) => !(name in scripts)),
    [],
  );
});
