import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createPage, createPages, createWeeklyPlanner } from './support.ts';

const getBlockers = (week) => week.plan.deletion.blocked_reasons;
const getActions = (week) => week.rows.map((row) => row.action);
const filler = createPages(10, 'same');
const createSection = (n) => `## Part ${n}\n\n${`Step ${n} keeps the boat dry and the crew warm. `.repeat(4).trim()}`;
const createManual = (...parts) => createPage('manual', parts.map(createSection).join('\n\n'));
const CHUNKED = { chunking: true, chunkSize: 300, chunkOverlap: 30 };

describe('states', () => {
  test('new, changed, unchanged, removed and moved, with their actions, hashes and text', async () => {
    const run = createWeeklyPlanner();
    const first = await run([
      createPage('kept'),
      createPage('edited'),
      createPage('gone'),
      createPage('old', 'Wandering text.'),
    ]);
    const week = await run([
      createPage('now', 'Wandering text.'),
      createPage('kept'),
      createPage('edited', 'Rewritten.'),
      createPage('added'),
    ]);
    assert.deepEqual(
      week.rows.map((row) => [row.item_key.slice(20), row.state, row.action, row.embedding_reusable, row.text]),
      [
        ['kept', 'unchanged', 'none', true, null],
        ['now', 'moved', 'upsert', true, 'Wandering text.'],
        ['edited', 'changed', 'upsert', false, 'Rewritten.'],
        ['added', 'new', 'upsert', false, 'All about added.'],
        ['gone', 'removed', 'delete', true, null],
        ['old', 'removed', 'delete', true, null],
      ],
    );
    assert.equal(week.row('now').moved_from, 'https://example.com/old');
    assert.equal(week.row('old').moved_to, 'https://example.com/now');
    assert.equal(week.row('edited').previous_content_hash, first.row('edited').content_hash);
    assert.deepEqual(week.plan.embed_contents, [week.row('edited').content_hash, week.row('added').content_hash]);
    assert.deepEqual(week.plan.delete_contents, [first.row('edited').content_hash, first.row('gone').content_hash]);
    assert.deepEqual(week.summary.embeddings, { needed: 2, reused: 1 });
    assert.deepEqual(week.summary.characters, { total: 56, to_embed: 26, saved: 30 });
    assert.deepEqual(week.summary.example_keys.moved, ['https://example.com/now']);
    assert.equal(new Set(week.rows.map((row) => Object.keys(row).join())).size, 1, 'all rows have the same fields');
  });

  for (const change of [{ url: 'https://example.com/b' }, { title: 'Crew notice' }, { audience: 'staff' }]) {
    test(`a change of ${Object.keys(change)} alone is an upsert that reuses the embedding`, async () => {
      const run = createWeeklyPlanner({ idField: 'id', keepFields: ['audience'] });
      const record = createPage('a', 'The pier is closed.', { id: 'k', title: 'Notice', audience: 'public' });
      await run([record]);
      const { rows, plan } = await run([{ ...record, ...change }]);
      assert.deepEqual([rows[0].state, rows[0].action, rows[0].embedding_reusable], ['changed', 'upsert', true]);
      assert.deepEqual([plan.embed_contents, plan.delete_contents], [[], []]);
      assert.deepEqual((await run([{ ...record, ...change }])).states, { k: 'unchanged' });
    });
  }

  test('a change that normalization removes is no change', async () => {
    const run = createWeeklyPlanner();
    await run([createPage('a', 'Fine print.\nRead it.')]);
    assert.deepEqual((await run([createPage('a', 'Fine\u00a0 print.\r\nRead it. ')])).states, { a: 'unchanged' });
  });

  test('a new parser or chunker version asks for upserts, and leaves unseen items for later', async () => {
    for (const option of ['parserVersion', 'chunkerVersion']) {
      const run = createWeeklyPlanner({ completeSnapshot: false });
      await run([createPage('a'), createPage('b')], { [option]: '1' });
      const week = await run([createPage('a')], { [option]: '2' });
      assert.deepEqual(week.states, { a: 'reindex_required', b: 'unknown' });
      assert.deepEqual([week.row('a').text, week.row('a').embedding_reusable], ['All about a.', true]);
      assert.deepEqual((await run([createPage('a'), createPage('b')], { [option]: '2' })).states, {
        a: 'unchanged',
        b: 'reindex_required',
      });
    }
  });

  test('of two records with one id the first wins', async () => {
    const records = [
      { id: 'k1', text: 'Gate A is closed.' },
      { id: 'k1', text: 'Lunch is at one.' },
    ];
    const { rows, entries, plan, summary } = await createWeeklyPlanner({ idField: 'id' })(records);
    assert.deepEqual(
      rows.map((row) => [row.state, row.action]),
      [
        ['new', 'upsert'],
        ['conflict', 'review'],
      ],
    );
    assert.deepEqual(
      entries.map((entry) => entry.content_hash),
      [rows[0].content_hash],
    );
    assert.deepEqual(plan.embed_contents, [rows[0].content_hash]);
    assert.match(summary.warnings.join(), /locatorFields/);
  });

  test('501 chunks of one source, sent twice, are all unchanged', async () => {
    const run = createWeeklyPlanner({ locatorFields: ['n'] });
    const chunks = Array.from({ length: 501 }, (_, n) => createPage('book', `Page ${n}.`, { n }));
    await run(chunks);
    assert.deepEqual((await run(chunks)).summary.actions, { upsert: 0, delete: 0, none: 501, review: 0 });
  });

  test('locations that differ never share a key, and large ids keep their digits', async () => {
    const records = [
      ['a#b', 'c'],
      ['a', 'b#c'],
      ['a', 'b%23c'],
      [9007199254740993n, 0],
      [9007199254740992n, 0],
    ];
    const run = createWeeklyPlanner({ sourceIdField: 'doc.id', locatorFields: ['at'] });
    const { rows } = await run(records.map(([id, at]) => ({ doc: { id }, at, text: 'Same.' })));
    const keys = ['a#b#c', 'a#b%23c', 'a#b%2523c', '9007199254740993#0', '9007199254740992#0'];
    assert.deepEqual(
      rows.map((row) => row.item_key),
      keys,
    );
  });

  test('kept fields of a moved item come through as written', async () => {
    const run = createWeeklyPlanner({ keepFields: ['n'] });
    await run([createPage('a', 'Text.')]);
    const { n } = (await run([createPage('b', 'Text.', { n: 9007199254740993n })])).row('b').fields;
    assert.equal(JSON.stringify(n), '9007199254740993');
  });
});

describe('shared content', () => {
  test('is embedded once, grouped, and deleted with its last reference', async () => {
    const run = createWeeklyPlanner();
    const first = await run([createPage('a', 'Shared.'), createPage('b', 'Shared.'), createPage('c')]);
    const { content_hash } = first.row('a');
    assert.equal(first.plan.embed_contents.length, 2);
    assert.deepEqual(first.plan.duplicate_groups, [
      { content_hash, item_keys: [createPage('a').url, createPage('b').url] },
    ]);
    assert.deepEqual((await run([createPage('b', 'Shared.'), createPage('c')])).plan.delete_contents, []);
    assert.deepEqual((await run([createPage('c')])).plan.delete_contents, [content_hash]);
  });

  test('one removed location accounts for one move', async () => {
    const run = createWeeklyPlanner();
    await run([createPage('a', 'Shared.')]);
    assert.deepEqual((await run([createPage('b', 'Shared.'), createPage('c', 'Shared.')])).states, {
      a: 'removed',
      b: 'moved',
      c: 'new',
    });
  });
});

describe('scopes', () => {
  test('another scope is left alone, and its embeddings are reusable', async () => {
    const run = createWeeklyPlanner();
    await run([createPage('doc', 'Shared.')], { manifestScope: 'docs' });
    const week = await run([createPage('post', 'Shared.')], { manifestScope: 'blog' });
    assert.deepEqual(week.states, { post: 'new', doc: 'other_scope' });
    assert.equal(week.row('post').embedding_reusable, true);
    assert.deepEqual((await run([createPage('other')], { manifestScope: 'blog' })).plan.delete_contents, []);
  });

  test('the same id in two scopes makes two items, permanently', async () => {
    const run = createWeeklyPlanner({ idField: 'id' });
    const [product, question] = [
      { id: 1, text: 'A kettle.' },
      { id: 1, text: 'Why boil?' },
    ];
    await run([product], { manifestScope: 'shop' });
    assert.deepEqual((await run([question], { manifestScope: 'faq' })).states, { '1@faq': 'new', 1: 'other_scope' });
    await run([{ id: 2, text: 'A pan.' }], { manifestScope: 'shop' });
    assert.deepEqual((await run([question], { manifestScope: 'faq' })).states, {
      '1@faq': 'unchanged',
      2: 'other_scope',
    });
  });

  test("an id that happens to end in the scope's name is not taken for another id", async () => {
    const run = createWeeklyPlanner({ idField: 'id', manifestScope: 'example.com' });
    const records = ['desk', 'desk@example.com'].map((id) => ({ id, text: `Ask ${id}.` }));
    await run(records);
    assert.deepEqual((await run(records)).states, { desk: 'unchanged', 'desk@example.com': 'unchanged' });
  });
});

describe('deletion', () => {
  test('needs completeSnapshot; without it a move is a reusable new item', async () => {
    const run = createWeeklyPlanner();
    const first = await run([createPage('a', 'Text.')]);
    const week = await run([createPage('b', 'Text.')], { completeSnapshot: false });
    assert.deepEqual([week.states, getBlockers(week)], [{ b: 'new', a: 'unknown' }, ['NOT_COMPLETE_SNAPSHOT']]);
    assert.equal(week.row('b').embedding_reusable, true);
    assert.deepEqual(week.entries[0], first.entries[0]);
  });

  test('is blocked by the record cap, but not by exactly maxRecords rows', async () => {
    const run = createWeeklyPlanner();
    await run(createPages(4));
    assert.deepEqual(getBlockers(await run(createPages(3), { maxRecords: 2 })), ['RECORD_CAP_REACHED']);
    assert.equal((await run(createPages(3), { maxRecords: 3 })).states.p3, 'removed');
  });

  test('is blocked by an empty input, and by one of nothing but 404 pages', async () => {
    const run = createWeeklyPlanner();
    await run([createPage('a')]);
    for (const records of [[], [createPage('a', 'Not found.', { crawl: { httpStatusCode: 404 } })]]) {
      const week = await run(records);
      assert.deepEqual([week.states, getBlockers(week)], [{ a: 'unknown' }, ['EMPTY_INPUT']]);
    }
  });

  for (const [before, after, options, isBlocked] of [
    [22, 2, {}, false],
    [23, 2, {}, true],
    [5, 1, {}, false],
    [6, 1, {}, true],
    [42, 21, {}, false],
    [43, 21, {}, true],
    [43, 1, { maxDeleteShare: 1 }, false],
    [100, 79, { maxDeleteShare: 0.2 }, true],
  ]) {
    test(`from ${before} sources to ${after} with ${JSON.stringify(options)} is ${isBlocked ? 'blocked' : 'allowed'}`, async () => {
      const run = createWeeklyPlanner(options);
      await run(createPages(before));
      const week = await run(createPages(after));
      assert.deepEqual(getBlockers(week), isBlocked ? ['TOO_MANY_MISSING'] : []);
      assert.equal(week.summary.actions.delete, isBlocked ? 0 : before - after);
    });
  }

  test('stays blocked when a wrong crawl is repeated, until it is allowed', async () => {
    const run = createWeeklyPlanner();
    await run(createPages(30));
    for (let week = 0; week < 3; week++)
      assert.deepEqual(getBlockers(await run(createPages(60, 'wrong'))), ['TOO_MANY_MISSING']);
    assert.equal((await run(createPages(60, 'wrong'), { maxDeleteShare: 1 })).summary.actions.delete, 30);
    assert.equal((await run(createPages(35, 'wrong'))).summary.actions.delete, 25);
  });

  const createErrorPage = (httpStatusCode) => createPage('manual', 'Sorry.', { crawl: { httpStatusCode } });
  for (const [reason, record, state] of [
    ['NO_TEXT', createPage('manual', ' '), 'unknown'],
    ['INVALID_TEXT', createPage('manual', { html: 'x' }), 'unknown'],
    ['TOO_LONG', createPage('manual', 'long '.repeat(300)), 'unknown'],
    ['HTTP_ERROR', createErrorPage(500), 'unknown'],
    ['HTTP_ERROR', createErrorPage('403'), 'unknown'],
    ['NO_SOURCE_ID', { text: createManual(1, 2).text }, 'unknown'],
    ['NOT_FOUND', createErrorPage(404), 'removed'],
    ['NOT_FOUND', createErrorPage(410), 'removed'],
  ]) {
    test(`a page with ${reason} leaves all its chunks ${state}`, async () => {
      const run = createWeeklyPlanner({ ...CHUNKED, maxChars: 1000 });
      await run([...filler, createManual(1, 2), createPage('gone')]);
      const { states, summary } = await run([...filler, record]);
      assert.deepEqual([states['manual#0'], states['manual#1'], states['gone#0']], [state, state, 'removed']);
      assert.deepEqual([summary.reasons, summary.example_refs], [{ [reason]: 1 }, { [reason]: ['records#10'] }]);
      assert.deepEqual([summary.records_read, summary.records_planned, summary.records_rejected], [11, 10, 1]);
    });
  }

  const book = [1, 2, 3].map((n) => createPage('book', `Part ${n}.`, { n }));
  const getDeletedKeys = (rows) => rows.filter((row) => row.action === 'delete').map((row) => row.item_key);

  test('a located record without text retains only itself', async () => {
    const run = createWeeklyPlanner({ locatorFields: ['n'] });
    await run([...filler, ...book]);
    const { states } = await run([...filler, book[0], createPage('book', '', { n: 2 })]);
    assert.deepEqual([states['book#2'], states['book#3']], ['unknown', 'removed']);
  });

  for (const [condition, records] of Object.entries({
    'a located record without text is all that is left of it': [createPage('book', '', { n: 1 })],
    'that record has a location that is new': [createPage('book', '', { n: 0 })],
    'one of its located records has an HTTP error': [book[0], { ...book[1], crawl: { httpStatusCode: 503 } }],
    'its records have lost their locator': book.map(({ n, ...record }) => record),
  })) {
    test(`nothing of a source is deleted when ${condition}`, async () => {
      const run = createWeeklyPlanner({ locatorFields: ['n'] });
      await run([...filler, ...book, createPage('gone')]);
      const { rows, plan } = await run([...filler, ...records]);
      assert.deepEqual([getDeletedKeys(rows), plan.deletion.sources_missing], [['https://example.com/gone#'], 1]);
    });
  }

  test('nothing of a source is deleted when locatorFields is forgotten', async () => {
    for (const chunking of [false, true]) {
      const run = createWeeklyPlanner();
      await run(book, { chunking, locatorFields: ['n'] });
      assert.deepEqual(getDeletedKeys((await run(book, { chunking })).rows), []);
    }
  });

  test('is blocked by unknown text without a source id', async () => {
    const run = createWeeklyPlanner();
    await run([createPage('a'), createPage('b')]);
    const week = await run([createPage('a'), { text: 'All about b, edited.' }]);
    assert.deepEqual([week.states.b, getBlockers(week)], ['unknown', ['UNIDENTIFIED_RECORDS']]);
  });

  test('a first run in which no record has a source id names the option to set', async () => {
    await assert.rejects(createWeeklyPlanner()([{ text: 'Whose?' }]), /FIELD_MISSING: .* a URL\. Set sourceIdField/);
  });
});

describe('PDF rows', () => {
  const chunk = (name, chunk_index, text = `${name} ${chunk_index}`) => ({
    record_type: 'chunk',
    source_url: `https://example.com/${name}`,
    document_id: `id-${name}`,
    chunk_index,
    heading_path: ['Intro'],
    page_start: 3,
    text,
  });
  const document = (name, status) => ({ record_type: 'document', source_url: `https://example.com/${name}`, status });
  async function planSecondWeek(records) {
    const run = createWeeklyPlanner({ preset: 'pdf-actor-chunks' });
    await run([chunk('a', 0), chunk('a', 1), chunk('b', 0), chunk('b', 1)]);
    return run([chunk('b', 0), { record_type: 'table' }, document('b', 'success'), ...records]);
  }

  for (const status of ['failed', 'PARTIAL', 'skipped', 'truncated']) {
    test(`a ${status} document keeps its items, though its row comes after its chunks`, async () => {
      const week = await planSecondWeek([chunk('a', 0, 'What was page two.'), document('a', status)]);
      assert.deepEqual(week.states, { 'a#0': 'unknown', 'a#1': 'unknown', 'b#0': 'unchanged', 'b#1': 'removed' });
      assert.deepEqual([week.plan.embed_contents.length, week.plan.delete_contents.length], [0, 1]);
      assert.deepEqual([week.summary.records_skipped, week.summary.documents_failed], [3, 1]);
    });
  }

  test('a read that stops before the document row keeps the items of that document', async () => {
    const run = createWeeklyPlanner({ preset: 'pdf-actor-chunks' });
    await run([chunk('a', 0), chunk('b', 0)]);
    const week = await run([chunk('a', 0, 'Edited.'), chunk('b', 0, 'Cut.'), document('b', 'failed')], {
      maxRecords: 2,
    });
    assert.deepEqual(week.states, { 'a#0': 'changed', 'b#0': 'unknown' });
  });

  test('a document row without a status stops deletions, but not updates', async () => {
    const week = await planSecondWeek([chunk('a', 0, 'Edited.'), document('a', undefined)]);
    assert.deepEqual([week.states['a#0'], week.states['a#1']], ['changed', 'unknown']);
    const { locator, document_id, heading_path, page_start } = week.row('a#0');
    assert.deepEqual([locator, document_id, heading_path, page_start], [{ chunk_index: 0 }, 'id-a', ['Intro'], 3]);
  });

  test('a failed document that cannot be named blocks deletion; a new one that fails does not', async () => {
    const nameless = { record_type: 'document', document_id: 'id-a', status: 'failed' };
    assert.deepEqual(getBlockers(await planSecondWeek([nameless])), ['UNIDENTIFIED_RECORDS']);
    assert.deepEqual(getBlockers(await planSecondWeek([document('c', 'failed')])), []);
  });

  test('without URLs, a document whose id changed replaces its old items only if it did not fail', async () => {
    const createChunk = (name, text) => ({ ...chunk(name, 0, text), source_url: null });
    const createDocument = (name, status) => ({ record_type: 'document', document_id: `id-${name}`, status });
    for (const [records, expectedState] of [
      [[createDocument('a2', 'failed')], 'unknown'],
      [[createChunk('a2', 'Half of it.'), createDocument('a2', 'partial')], 'unknown'],
      [[createChunk('a2', 'All of it.'), createDocument('a2', 'success'), createDocument('b', 'failed')], 'removed'],
    ]) {
      const run = createWeeklyPlanner({ preset: 'pdf-actor-chunks' });
      await run([createChunk('a'), createChunk('b')]);
      assert.equal((await run([createChunk('b'), ...records])).states['id-a#0'], expectedState);
    }
  });
});

describe('chunking', () => {
  test('a section added at the top needs one embedding', async () => {
    const run = createWeeklyPlanner(CHUNKED);
    await run([createManual(1, 2, 3)]);
    const { rows, summary } = await run([createManual(0, 1, 2, 3)]);
    assert.deepEqual(
      rows.map((row) => [row.chunk_index, row.heading_path[0], row.embedding_reusable]),
      [
        [0, 'Part 0', false],
        [1, 'Part 1', true],
        [2, 'Part 2', true],
        [3, 'Part 3', true],
      ],
    );
    const { tokens } = rows[0];
    assert.deepEqual(summary.tokens, { total: 4 * tokens, to_embed: tokens, saved: 3 * tokens });
  });

  test('a page that was read replaces all its chunks, even where deletion is blocked', async () => {
    for (const options of [{}, { completeSnapshot: false }, { maxRecords: 1 }]) {
      const run = createWeeklyPlanner(CHUNKED);
      await run([createManual(1, 2, 3), createPage('other')]);
      const { states, plan } = await run([createManual(1), createPage('other')], options);
      assert.deepEqual(
        [states['manual#0'], states['manual#1'], states['manual#2']],
        ['unchanged', 'removed', 'removed'],
      );
      assert.equal(plan.delete_contents.length, 2);
    }
  });

  test('a located record replaces only its own chunks', async () => {
    const run = createWeeklyPlanner({ ...CHUNKED, locatorFields: ['n'], completeSnapshot: false });
    await run([0, 1].map((n) => ({ ...createManual(1, 2), n })));
    const { states } = await run([{ ...createManual(1), n: 0 }]);
    assert.deepEqual(
      [states['manual#0#1'], states['manual#1#0'], states['manual#1#1']],
      ['removed', 'unknown', 'unknown'],
    );
  });

  test('a renamed parent heading upserts the chunks below it with their embeddings', async () => {
    const run = createWeeklyPlanner(CHUNKED);
    const createGuide = (heading) => createPage('guide', `# ${heading}\n\n${createManual(1, 2).text}`);
    await run([createGuide('Sailing')]);
    const { state, embedding_reusable, heading_path } = (await run([createGuide('Rowing')])).row('guide#1');
    assert.deepEqual([state, embedding_reusable, heading_path], ['changed', true, ['Rowing', 'Part 2']]);
  });

  test('a longer second copy of a page adds no chunk', async () => {
    assert.deepEqual(getActions(await createWeeklyPlanner(CHUNKED)([createManual(1), createManual(1, 2)])), [
      'upsert',
      'review',
      'review',
    ]);
  });
});

test('boilerplate is remembered, so a small crawl hashes as the large one did', async () => {
  const menu = 'Home | Timetables | Fares | Lost property | Contact the harbour office';
  const site = Array.from({ length: 40 }, (_, n) =>
    createPage(
      `p${n}`,
      `${menu}\n\n${`Pier ${n} has ${n + 2} berths, and its own ticket office by gate ${n * 3}. `.repeat(5)}`,
    ),
  );
  const run = createWeeklyPlanner({ removeBoilerplate: true, completeSnapshot: false });
  assert.match((await run(site)).rows[0].text, /^Pier 0/);
  assert.equal((await run(site.slice(0, 1))).states.p0, 'unchanged');
});

describe('personal data', () => {
  const createContactPage = (address) =>
    createPage('contact', `# Ask ${address}\n\nWrite to ${address}.`, { title: address, by: address });

  test('is masked before hashing, and reaches no output', async () => {
    const run = createWeeklyPlanner({ pii: 'mask', chunking: true, keepFields: ['by'] });
    const first = await run([createContactPage('desk@example.org')]);
    assert.equal(first.rows[0].text, '# Ask [EMAIL]\n\nWrite to [EMAIL].');
    assert.doesNotMatch(JSON.stringify(first), /desk@/);
    assert.deepEqual(getActions(await run([createContactPage('sales@example.org')])), ['none']);
  });

  test('in an id stays in the keys, and out of SUMMARY', async () => {
    const { rows, summary } = await createWeeklyPlanner({ pii: 'mask', idField: 'id' })([
      { id: 'desk@example.org', text: 'Hello.' },
    ]);
    assert.equal(rows[0].item_key, 'desk@example.org');
    assert.doesNotMatch(JSON.stringify(summary), /desk@/);
  });
});
