// Kills and bad crawls, on generated pages and on two releases of the Apache documentation.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { parseJsonl, ROOT } from '../support/cli.ts';
import { assertVectorsMatchTexts, readFreshRows, WEEK_1, WEEK_2 } from './store-suite.ts';
import { createKillEnv, OTHER_MODEL, startEmbeddingServer, writeCrawl } from './support.ts';

const DATA_DIRECTORY = process.env.DATA_DIR ?? join(ROOT, '../shared/data');
const [RELEASE_1, RELEASE_2] = ['2.4.68', '2.4.72'].map((name) =>
  join(DATA_DIRECTORY, `sites/apache-${name}.jsonl.gz`),
);
const COMPLETE = { completeSnapshot: true };
const SEED = Number(process.env.SEED ?? 1);

const getSearchableUrls = (rows) => new Set(rows.filter(({ vector }) => vector).map(({ url }) => url));

function assertLivePagesPresent(rows, rowsBefore, rowsAfter) {
  const liveUrls = getSearchableUrls(rowsBefore).intersection(getSearchableUrls(rowsAfter));
  assert.ok(liveUrls.size > 0);
  assert.deepEqual([...liveUrls.difference(getSearchableUrls(rows))], []);
}

export function defineRecoveryTests(createTarget) {
  for (const [name, flags, options] of [
    ['an update', [], {}],
    [
      'a change of model',
      ['--reembed', '--embedding-model', OTHER_MODEL],
      { reembed: true, embeddingModel: OTHER_MODEL },
    ],
  ]) {
    test(`${name} that is killed after any write is finished without embedding a text twice`, async () => {
      const expectedRows = await readFreshRows(createTarget, WEEK_2, options);
      for (let writeCount = 1; ; writeCount++) {
        using server = await startEmbeddingServer();
        const target = await createTarget();
        await server.syncFiles(WEEK_1, target);
        const rowsBefore = await target.readRows();
        server.texts.length = 0;
        const { code } = await server.runSyncCommand(
          WEEK_2,
          target,
          ['--complete-snapshot', ...flags],
          createKillEnv(writeCount),
        );
        if (code !== null) return assert.deepEqual([code, writeCount > 4], [0, true]);
        const rows = await target.readRows();
        assertLivePagesPresent(rows, rowsBefore, expectedRows);
        // Repeating `reembed` after it has finished is a request to embed everything again.
        const error = await server
          .syncFiles(WEEK_2, target, { ...COMPLETE, ...options, reembed: false })
          .catch((error) => error);
        if (error instanceof Error) {
          assert.deepEqual(rows, rowsBefore);
          await server.syncFiles(WEEK_2, target, { ...COMPLETE, ...options });
        }
        assert.deepEqual(await target.readRows(), expectedRows, `after ${writeCount} writes`);
        assert.equal(new Set(server.texts).size, server.texts.length);
      }
    });
  }

  test('the rows of a killed run are undone if the next input is the old one', async () => {
    using server = await startEmbeddingServer();
    const target = await createTarget();
    await server.syncFiles(WEEK_1, target);
    const expectedRows = await target.readRows();
    // The third write is the upsert.
    assert.equal((await server.runSyncCommand(WEEK_2, target, ['--complete-snapshot'], createKillEnv(3))).code, null);
    await server.syncFiles(WEEK_1, target, COMPLETE);
    assert.deepEqual(await target.readRows(), expectedRows);
  });

  let freshRows: object[];

  test('Apache: the update equals a fresh sync, and neither a repeat nor a challenge week changes a row', async (t) => {
    using server = await startEmbeddingServer();
    const target = await createTarget();
    freshRows ??= await readFreshRows(createTarget, RELEASE_2);
    await server.syncFiles(RELEASE_1, target, COMPLETE);
    const rowsBefore = await target.readRows();
    server.texts.length = 0;

    let isRunning = true;
    const update = server.runSyncCommand(RELEASE_2, target, ['--complete-snapshot']).finally(() => {
      isRunning = false;
    });
    while (isRunning) assertLivePagesPresent(await target.readRows(), rowsBefore, freshRows);
    const { stdout } = await update;
    t.diagnostic(stdout);
    const knownTexts = new Set(rowsBefore.map((row) => row.embedding_text));
    const newTexts = new Set(freshRows.map((row) => row.embedding_text)).difference(knownTexts);
    assert.deepEqual(server.texts.toSorted(), [...newTexts].sort());
    assert.match(stdout, new RegExp(`computed, ${(freshRows.length - newTexts.size).toLocaleString('en')} saved`));
    assert.deepEqual(await target.readRows(), freshRows);
    assertVectorsMatchTexts(freshRows);

    const version = await target.getVersion();
    assert.equal((await server.syncFiles(RELEASE_2, target, COMPLETE)).plan.hold, null);
    const pages = parseJsonl(gunzipSync(readFileSync(RELEASE_2)));
    // The second text is in no phrase list.
    for (const challenge of [
      'Just a moment... Checking your browser before accessing the site. Enable JavaScript and cookies to continue.',
      'Our gatekeeper is weighing your visit and will let you through shortly.',
    ]) {
      const input = writeCrawl(
        pages.map((page, index) => ({ ...page, markdown: `${challenge} Ray ID: 8f3a${1e6 + index}c2d91e07` })),
      );
      assert.equal((await server.syncFiles(input, target, COMPLETE)).plan.hold?.reason, 'CONTENT_COLLAPSE');
    }
    assert.equal(server.texts.length, newTexts.size);
    assert.deepEqual(await target.getVersion(), version);
  });

  test(`Apache: SIGKILL at seeded points (SEED=${SEED}) gives the same table, and no text is embedded twice`, async () => {
    using server = await startEmbeddingServer();
    const target = await createTarget();
    freshRows ??= await readFreshRows(createTarget, RELEASE_2);
    let state = SEED;
    const getRandomCount = (max) => {
      state = (state * 48271) % 2147483647;
      return 1 + (state % max);
    };
    const runUntilKilled = async (input, writeCount) => {
      const flags = ['--complete-snapshot', '--embedding-batch-size', '2048'];
      assert.equal((await server.runSyncCommand(input, target, flags, createKillEnv(writeCount))).code, null);
    };
    // The first four writes save embeddings, and the seventh to the ninth of both runs together write rows.
    const firstCount = getRandomCount(4);
    await runUntilKilled(RELEASE_1, firstCount);
    await runUntilKilled(RELEASE_1, 6 - firstCount + getRandomCount(3));
    await server.syncFiles(RELEASE_1, target, COMPLETE);
    const rowsBefore = await target.readRows();
    await runUntilKilled(RELEASE_2, 1 + getRandomCount(3));
    assertLivePagesPresent(await target.readRows(), rowsBefore, freshRows);
    await server.syncFiles(RELEASE_2, target, COMPLETE);
    assert.deepEqual(await target.readRows(), freshRows);
    assert.equal(new Set(server.texts).size, server.texts.length);
  });
}
