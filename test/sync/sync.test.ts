import assert from 'node:assert/strict';
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createProgressFormatter } from '../../src/cli/commands/sync.ts';
import { embedQueries, syncFiles } from '../../src/index.ts';
import { CONTEXT_LENGTH, createEmbeddingModel } from '../models/tiny-models.ts';
import { createTempDirectory, runCleanllm } from '../support/cli.ts';
import { assertVectorsMatchTexts, WEEK_1, WEEK_2 } from './store-suite.ts';
import { createLanceTarget, createPage, startEmbeddingServer, writeCrawl } from './support.ts';

test('the command syncs a directory that contains its index, with masking and a report', async () => {
  using server = await startEmbeddingServer();
  const target = createLanceTarget();
  const directory = join(target.url, '..');
  writeFileSync(
    join(directory, 'a.md'),
    '# Help\n\nSee [the desk](https://example.com/desk) or write to ann@example.com.',
  );
  writeFileSync(join(directory, 'b.md'), '# Ferries\n\nThe ferry leaves the north pier at noon.');
  const flags = ['--pii', 'mask', '--complete-snapshot', '--report', join(directory, 'REPORT.html')];
  const first = await server.runSyncCommand(directory, target, flags, {
    EMBEDDING_API_KEY: 'key',
    OPENAI_API_KEY: 'other',
  });
  assert.match(
    first.stdout,
    /^Read 2 records: 2 rows upserted, 0 deleted\.\n.*\n {2}Embeddings: +2 \(\d+ tokens\) computed, 0 saved\n/,
  );
  assert.equal(first.stderr, '');
  assert.partialDeepStrictEqual(server.requests[0], {
    path: '/v1/embeddings',
    headers: { authorization: 'Bearer key' },
  });
  assert.match(server.texts[0], /^Help\n\n# Help\n\nSee the desk or write to [^@]+$/);
  assert.match(readFileSync(join(directory, 'REPORT.html'), 'utf8'), /north pier/);

  rmSync(join(directory, 'a.md'));
  appendFileSync(join(directory, 'b.md'), ' It returns at six.');
  const second = await server.runSyncCommand(directory, target, flags, { OPENAI_API_KEY: 'other' });
  assert.match(second.stdout, /^Read 1 records: 1 rows upserted, 1 deleted/);
  assert.equal(server.requests[1].headers.authorization, undefined);
});

test('missing pages stay without completeSnapshot, and a source error changes no row', async () => {
  using server = await startEmbeddingServer();
  const target = createLanceTarget();
  await server.syncFiles(WEEK_1, target);
  // Only the two surplus chunks of the shortened page are deleted.
  assert.deepEqual((await server.syncFiles(WEEK_2, target)).rows, { upserted: 5, deleted: 2, total: 10 });
  const rows = await target.readRows();
  const truncated = writeCrawl([createPage('stable', [30])]);
  appendFileSync(truncated, '{"url": "https://exa');
  await assert.rejects(server.syncFiles(truncated, target, { completeSnapshot: true }), /SOURCE_PARSE_ERROR/);
  assert.deepEqual(await target.readRows(), rows);
});

test('the boilerplate model is stored in the target, so a partial crawl leaves its pages unchanged', async () => {
  using server = await startEmbeddingServer();
  const target = createLanceTarget();
  const pages = Array.from({ length: 30 }, (_, seed) => createPage(`p${seed}`, [seed])).map((page) => ({
    ...page,
    text: `${page.text}\n\nCopyright 2026 Example Ltd. All rights reserved.`,
  }));
  await server.syncFiles(writeCrawl(pages), target, { removeBoilerplate: true });
  assert.doesNotMatch(server.texts.join(), /Copyright/);
  const { plan } = await server.syncFiles(writeCrawl(pages.slice(0, 1)), target, { removeBoilerplate: true });
  assert.equal(plan.states.unchanged, 1);
});

test('a local model sizes chunks in its own tokens, and is identified by its weights', async () => {
  const target = createLanceTarget();
  const embeddingModel = createEmbeddingModel();
  const configPath = join(embeddingModel, 'tokenizer_config.json');
  writeFileSync(
    configPath,
    JSON.stringify({ ...JSON.parse(readFileSync(configPath)), model_max_length: CONTEXT_LENGTH }),
  );
  const input = writeCrawl([
    { url: 'https://example.com/cars', text: 'buy cheap red car '.repeat(40) },
    { url: 'https://example.com/bread', text: 'bake quick bread' },
  ]);
  const summary = await syncFiles(input, target.url, { embeddingModel });
  assert.deepEqual(summary.warnings, []);
  const rows = await target.readRows();
  const tokenCounts = rows.map(({ embedding_text }) => embedding_text.split(/\s+/).length + 2);
  assert.ok(rows.length > 3 && Math.max(...tokenCounts) <= CONTEXT_LENGTH);
  assert.deepEqual([rows[0].vector], await embedQueries(['cook fast loaf'], { embeddingModel }));

  const movedModel = createTempDirectory();
  cpSync(embeddingModel, movedModel, { recursive: true });
  assert.equal((await syncFiles(input, target.url, { embeddingModel: movedModel })).rows.upserted, 0);
  for (const options of [{ embeddingModel: createEmbeddingModel('more') }, { embeddingModel, embeddingPooling: 'cls' }])
    await assert.rejects(syncFiles(input, target.url, options), /pass --reembed/);
  await assert.rejects(syncFiles(input, target.url, { embeddingModel, chunkMaxTokens: 65 }), /must be at most 64/);
  // This model's vector for [CLS] is zero.
  await assert.rejects(embedQueries(['car'], { embeddingModel, embeddingPooling: 'cls' }), /a vector that is zero/);
});

test('a request is repeated after Retry-After, and has at most embeddingBatchSize inputs', async () => {
  using server = await startEmbeddingServer();
  const target = createLanceTarget();
  const times = [];
  server.intercept = () => times.push(Date.now()) === 1 && [429, {}, { 'retry-after': '1' }];
  await server.syncFiles(WEEK_1, target, { embeddingBatchSize: 4 });
  assert.ok(times[1] - times[0] >= 990);
  assert.deepEqual(
    server.requests.map(({ body }) => body.input.length),
    [4, 4, 4, 1],
  );
  assertVectorsMatchTexts(await target.readRows());
});

test("a request stays below OpenAI's 300,000 tokens", async () => {
  using server = await startEmbeddingServer();
  const pages = Array.from({ length: 50 }, (_, index) => ({
    url: `/${index}`,
    text: `${index}${' word'.repeat(7000)}`,
  }));
  await server.syncFiles(writeCrawl(pages), createLanceTarget(), { chunkSize: 40_000, chunkMaxTokens: 8191 });
  assert.deepEqual(
    server.requests.map(({ body }) => body.input.length),
    [28, 22],
  );
});

test('an error or an invalid response of the endpoint changes no row and quotes no text', async () => {
  using server = await startEmbeddingServer();
  const target = createLanceTarget();
  await server.syncFiles(WEEK_1, target);
  const rows = await target.readRows();
  const createResponse = (...embeddings) => [
    200,
    { data: embeddings.map((embedding, index) => ({ index, embedding })) },
  ];
  const valid = rows[0].vector;
  for (const [response, expected] of [
    [[401, { error: 'Section 10' }], /answered HTTP 401\. Set EMBEDDING_API_KEY to a valid key\.$/],
    [[200, 'Section 10'], /each of 2 inputs\.$/],
    [createResponse(valid), /each of 2 inputs/],
    [createResponse(valid, [...valid.slice(1), null]), /each of 2 inputs/],
    [
      createResponse(
        valid,
        valid.map(() => 0),
      ),
      /each of 2 inputs/,
    ],
    [createResponse([1, 2], [3, 4]), /dimension 2, but the others have 16/],
  ]) {
    server.intercept = () => response;
    await assert.rejects(server.syncFiles(WEEK_2, target), expected);
  }
  assert.deepEqual(await target.readRows(), rows);
});

test('invalid options are refused before the target is created', async () => {
  using server = await startEmbeddingServer();
  const target = createLanceTarget();
  for (const [options, expected] of [
    [{ table: 'a"; DROP TABLE b' }, /table: must be/],
    [{ table: '../a' }, /table: must be/],
    [{ exportFormat: 'parquet', mode: 'clean' }, /exportFormat: does not apply to sync; mode: does not/],
    [{ embeddingModel: undefined }, /embeddingUrl: needs embeddingModel/],
    [{ device: 'cpu' }, /device: applies only to a local model/],
    [{ piii: 'mask' }, /piii: is not an option/],
    [{ report: WEEK_1 }, /INVALID_INPUT/],
  ])
    await assert.rejects(server.syncFiles(WEEK_1, target, options), expected);
  await assert.rejects(server.syncFiles([], target), /needs at least one input/);
  await assert.rejects(server.syncFiles(WEEK_1, { url: 'mysql://127.0.0.1:9/a' }), /to: must be a local directory/);
  assert.equal(existsSync(target.url), false);
});

test('a missing client names its install command', async () => {
  const hook = join(createTempDirectory(), 'hide-packages.mjs');
  writeFileSync(
    hook,
    `import { registerHooks } from 'node:module';
     registerHooks({ resolve: (name, context, next) => next(/^(pg|@lancedb.*)$/.test(name) ? 'absent-package' : name, context) });`,
  );
  const flags = ['--embedding-url', 'http://127.0.0.1:9', '--embedding-model', 'any'];
  for (const [target, packages] of [
    [createLanceTarget().url, '@lancedb/lancedb apache-arrow'],
    ['postgres://127.0.0.1:9/a', 'pg'],
  ]) {
    const { stderr } = await runCleanllm(['sync', WEEK_1, '--to', target, ...flags], {
      env: { NODE_OPTIONS: `--import=${hook}` },
    });
    assert.match(stderr, new RegExp(`^MISSING_DEPENDENCY: .* is not installed.*\n  npm install ${packages}\n$`));
  }
});

test('progress shows the time left in the current phase', () => {
  const formatProgress = createProgressFormatter();
  assert.equal(formatProgress({ phase: 'planning', count: 500, fraction: undefined }, 0), '500 records read');
  assert.equal(formatProgress({ phase: 'embedding', count: 0, fraction: 0 }, 9000), '0 chunks embedded, 0%');
  assert.equal(
    formatProgress({ phase: 'embedding', count: 32, fraction: 0.25 }, 19_000),
    '32 chunks embedded, 25%, 30 s left',
  );
});
