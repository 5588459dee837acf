// The behavior that every store must have. `createTarget` returns an empty target.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { computeMockVector, createPage, MODEL, OTHER_MODEL, startEmbeddingServer, writeCrawl } from './support.ts';

const COMPLETE = { completeSnapshot: true };

export const WEEK_1 = writeCrawl([
  createPage('stable', [1, 2]),
  createPage('shifted', [3, 4]),
  createPage('shortened', [5, 6, 7]),
  createPage('old-address', [8]),
  createPage('removed', [9]),
]);
/** Only the sections 10 and 11 are new. */
export const WEEK_2 = writeCrawl([
  createPage('stable', [1, 2]),
  createPage('shifted', [10, 3, 4]),
  createPage('shortened', [5]),
  createPage('new-address', [8]),
  createPage('added', [11]),
]);

export function assertVectorsMatchTexts(rows, model = MODEL) {
  assert.ok(rows.length > 0);
  for (const row of rows) assert.deepEqual(row.vector, computeMockVector(row.embedding_text, model), row.item_key);
}

/** Returns the rows of a first sync into a new target. */
export async function readFreshRows(createTarget, input, options) {
  using server = await startEmbeddingServer();
  const target = await createTarget();
  await server.syncFiles(input, target, options);
  return await target.readRows();
}

export function defineStoreTests(createTarget) {
  test('an update embeds only new text and equals a fresh sync, and a repeated run writes nothing', async () => {
    using server = await startEmbeddingServer();
    const target = await createTarget();
    await server.syncFiles(WEEK_1, target, COMPLETE);
    server.texts.length = 0;
    const summary = await server.syncFiles(WEEK_2, target, COMPLETE);
    assert.deepEqual(
      server.texts.map((text) => text.split('\n')[0]),
      ['Guide > Section 10', 'Guide > Section 11'],
    );
    assert.partialDeepStrictEqual(summary, {
      status: 'applied',
      dimension: 16,
      rows: { upserted: 5, deleted: 4, total: 8 },
      embeddings: { computed: 2, saved: 6 },
    });
    const rows = await target.readRows();
    assert.deepEqual(rows, await readFreshRows(createTarget, WEEK_2));
    assertVectorsMatchTexts(rows);
    assert.partialDeepStrictEqual(rows[0], {
      item_key: 'https://example.com/added#0',
      url: 'https://example.com/added',
      title: 'Guide',
      heading_path: ['Section 11'],
      text: createPage('added', [11]).text,
    });

    const version = await target.getVersion();
    await server.syncFiles(WEEK_2, target, COMPLETE);
    assert.equal(server.texts.length, 2);
    assert.deepEqual(await target.getVersion(), version);
  });

  test('a dry run changes nothing and predicts the real run', async () => {
    using server = await startEmbeddingServer();
    const target = await createTarget();
    for (const input of [WEEK_1, WEEK_2]) {
      const [version, requestCount] = [await target.getVersion(), server.requests.length];
      const { rows, embeddings } = await server.syncFiles(input, target, { ...COMPLETE, dryRun: true });
      assert.deepEqual([await target.getVersion(), server.requests.length], [version, requestCount]);
      assert.partialDeepStrictEqual(await server.syncFiles(input, target, COMPLETE), { rows, embeddings });
    }
  });

  test('text, keys and field names with SQL, NUL or lone surrogates are stored as data', async () => {
    using server = await startEmbeddingServer();
    const [target, table] = [await createTarget(), 'Select-1'];
    const sql = `'); DROP TABLE "Select-1"; -- \\u0000 $1`;
    const pages = [
      createPage(`${sql}\0`, [1], { title: `${sql}\0\ud800`, [sql]: { list: [1.5, '\0'] } }),
      // Longer than the limit of a B-tree key.
      createPage(Array.from({ length: 200 }, () => crypto.randomUUID()).join(''), [2]),
    ];
    const options = { ...COMPLETE, table, keepFields: [sql] };
    await server.syncFiles(writeCrawl(pages), target, options);
    const [row] = await target.readRows(table);
    assert.deepEqual(
      [row.item_key, row.title, row.fields],
      [`https://example.com/${sql}\ufffd#0`, `${sql}\ufffd\ufffd`, { [sql]: { list: [1.5, '\ufffd'] } }],
    );
    assert.equal((await server.syncFiles(writeCrawl(pages), target, options)).plan.states.unchanged, 2);
    await server.syncFiles(writeCrawl([pages[1]]), target, options);
    assert.deepEqual(
      (await target.readRows(table)).map(({ url }) => url),
      [pages[1].url],
    );
  });

  test('another model is refused, and reembed replaces the vectors of all scopes', async () => {
    using server = await startEmbeddingServer();
    const target = await createTarget();
    const blog = writeCrawl([createPage('blog', [20], { author: { name: 'Ann' } })]);
    await server.syncFiles(blog, target, { manifestScope: 'blog', keepFields: ['author'] });
    const [blogRow] = await target.readRows();
    await server.syncFiles(WEEK_1, target, COMPLETE);
    const options = { ...COMPLETE, embeddingModel: OTHER_MODEL };
    await assert.rejects(server.syncFiles(WEEK_2, target, options), /INVALID_INDEX.*3-small, not of.*--reembed/);

    assert.equal((await server.syncFiles(WEEK_2, target, { ...options, reembed: true })).embeddings.computed, 9);
    const rows = await target.readRows();
    assert.equal(rows.length, 9);
    assertVectorsMatchTexts(rows, OTHER_MODEL);
    assert.deepEqual({ ...rows.find(({ id }) => id === blogRow.id), vector: blogRow.vector }, blogRow);
    assert.equal((await server.syncFiles(WEEK_1, target, options)).embeddings.computed, 3);
    assertVectorsMatchTexts(await target.readRows(), OTHER_MODEL);
  });

  test('a table that sync did not create is refused, and a dropped table is rebuilt', async () => {
    using server = await startEmbeddingServer();
    const target = await createTarget();
    await target.createForeignTable();
    await assert.rejects(server.syncFiles(WEEK_1, target, { reembed: true }), /was not created by sync/);
    for (const embeddingModel of [MODEL, OTHER_MODEL]) {
      await target.dropTable();
      assert.equal((await server.syncFiles(WEEK_1, target, { embeddingModel })).rows.upserted, 9);
      assertVectorsMatchTexts(await target.readRows(), embeddingModel);
    }
  });

  test('a second run at the same time is refused', async () => {
    using server = await startEmbeddingServer();
    const target = await createTarget();
    let secondRun: { code: number; stderr: string } | undefined;
    server.intercept = async () => {
      server.intercept = undefined;
      secondRun = await server.runSyncCommand(WEEK_2, target);
    };
    await server.syncFiles(WEEK_1, target);
    assert.equal(secondRun.code, 2);
    assert.match(secondRun.stderr, /^STORE_CONFLICT: another sync is updating the table chunks/);
    assert.deepEqual(await target.readRows(), await readFreshRows(createTarget, WEEK_1));
  });

  test('an interrupted run changes no row, and its embeddings outlast an empty crawl', async () => {
    using server = await startEmbeddingServer();
    const target = await createTarget();
    const controller = new AbortController();
    const summary = await server.syncFiles(WEEK_1, target, {
      embeddingBatchSize: 2,
      signal: controller.signal,
      onProgress: ({ phase, count }) => phase === 'embedding' && count === 4 && controller.abort(),
    });
    assert.partialDeepStrictEqual(summary, { status: 'stopped', embeddings: { computed: 4 } });
    assert.deepEqual(await target.readRows(), []);
    await server.syncFiles(writeCrawl([]), target);
    await server.syncFiles(WEEK_1, target);
    assert.equal(server.texts.length, 9);
    assertVectorsMatchTexts(await target.readRows());
  });
}
