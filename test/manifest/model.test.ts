// Simulates many weeks of a changing site and of crawls that go wrong, and applies each plan to an in-memory index.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CleanerError } from '../../src/core/errors.ts';
import { ITEM_STATES } from '../../src/manifest/states.ts';
import { Random } from '../../src/util/random.ts';
import { createWeeklyPlanner, InMemoryIndex } from './support.ts';

const WEEKS = 50;
const SEEDS = Number(process.env.SEEDS ?? 2);
const SCOPES = ['docs', 'blog'];
const BAD_CRAWLS = ['partial', 'empty', 'tiny', 'capped', 'late', 'challenge', 'interstitial', 'outage'];

/** Exactly one chunk at size 120. */
const createPassage = (n) => `# Passage ${n}\n\nThe tide table for day ${n} hangs by the harbour door.`;

const createPdfChunks = (source_url, texts, title) =>
  texts.map((text, chunk_index) => ({ record_type: 'chunk', source_url, chunk_index, text, title }));

/** The input rows for a page of passages, and for a page that could not be fetched. */
const FEEDS = {
  'chunked pages': {
    options: { chunking: true, chunkSize: 120, chunkOverlap: 10 },
    createRows: (url, texts, title) => [{ url, markdown: texts.join('\n\n'), metadata: { title } }],
    createFailure: (url) => [{ url, markdown: 'Try again later.', crawl: { httpStatusCode: 503 } }],
  },
  'PDF chunks': {
    options: { preset: 'pdf-actor-chunks' },
    createRows: createPdfChunks,
    createFailure: (url) => [
      ...createPdfChunks(url, ['Half a page.']),
      { record_type: 'document', source_url: url, status: 'partial' },
    ],
  },
};

const getSourceId = (location) => location.replace(/#\d+$/, '');

class Site {
  pages = new Map();
  version = 1;

  constructor(random) {
    this.random = random;
    for (let n = 0; n < 40; n++) this.addPage();
  }

  // Both scopes draw on the same few URLs and passages, so keys and contents collide often.
  createText = () => createPassage(this.random.nextInt(300));

  addPage(texts = Array.from({ length: 1 + this.random.nextInt(4) }, this.createText)) {
    this.pages.set(`https://example.com/${this.random.nextInt(120)}`, { texts, title: 'Tides' });
  }

  advanceWeek() {
    const { random, pages } = this;
    for (const [url, page] of [...pages]) {
      const event = random.nextInt(25);
      if (event === 0) page.texts.splice(random.nextInt(page.texts.length), 1, this.createText());
      if (event === 1) page.texts.unshift(this.createText());
      if (event === 2 && page.texts.length > 1) page.texts.pop();
      if (event === 3 || event === 4) pages.delete(url);
      if (event === 4 || event === 5) this.addPage([...page.texts]);
      if (event === 6) page.title = `Tides ${random.nextInt(100)}`;
    }
    for (let n = 0; n < 2; n++) this.addPage();
    if (random.nextInt(8) === 0) this.version++;
  }

  /** Returns the title and text at each location of the pages with these URLs. */
  getItems(urls = this.pages.keys()) {
    const getEntries = (url, { texts, title }) => texts.map((text, n) => [`${url}#${n}`, `${title}: ${text}`]);
    return new Map([...urls].flatMap((url) => getEntries(url, this.pages.get(url))));
  }

  /** Returns the rows of one crawl, the URLs that it really read, and those that failed. */
  crawl(feed, kind, indexed) {
    const { random } = this;
    const [records, repeats, readUrls, failedUrls] = [[], [], new Set(), new Set()];
    for (const [index, [url, { texts, title }]] of [...this.pages].entries()) {
      if (kind === 'empty' || (kind === 'partial' && random.nextInt(3) === 0) || (kind === 'tiny' && index > 1))
        continue;
      const isBlocked = index % 5 > 0;
      const isSporadicFailure = failedUrls.size < 2 && index > 12 && random.nextInt(15) === 0;
      if (isBlocked && kind === 'challenge') {
        records.push(...feed.createRows(url, ['Just a moment... Checking your browser.'], 'Just a moment...'));
      } else if (isBlocked && kind === 'interstitial') {
        const ticket = `a${random.nextInt(1e9)}ffff`;
        records.push(...feed.createRows(url, [`Sit tight, skipper. Your ticket is ${ticket} and the gate is shut.`]));
      } else if ((kind === 'outage' || isSporadicFailure) && indexed.has(`${url}#0`)) {
        failedUrls.add(url);
        records.push(...feed.createFailure(url));
      } else {
        readUrls.add(url);
        records.push(...feed.createRows(url, texts, title));
        if (random.nextInt(30) === 0) repeats.push(...feed.createRows(url, [this.createText()], title));
      }
    }
    const options = { completeSnapshot: kind !== 'partial', parserVersion: `${this.version}` };
    if (kind === 'capped') {
      // The cap falls inside a last page, so all others were read but the run cannot know that.
      const [first, ...rest] = feed.createRows('https://example.com/beyond', [this.createText(), this.createText()]);
      options.maxRecords = records.length + repeats.length;
      repeats.push(first, ...rest);
    }
    return { records: [...records, ...repeats], options, readUrls, failedUrls };
  }
}

/** Yields half of the records and then fails, as a dataset does whose last items never appear. */
async function* readWithLateItems(records) {
  yield* records.slice(0, records.length >> 1);
  throw new CleanerError('DOWNLOAD_FAILED', 'the last items are late');
}

/** What the index must hold after a crawl whose pages are either read correctly or known to have failed. */
function getExpectedItems(before, readItems, { readUrls, failedUrls }, isDeletionAllowed, isChunked) {
  const isKept = (url) => failedUrls.has(url) || !(isDeletionAllowed || (isChunked && readUrls.has(url)));
  return new Map([...before.entries().filter(([location]) => isKept(getSourceId(location))), ...readItems]);
}

async function simulateWeeks(feed, seed, observed) {
  const random = new Random(seed);
  const planWeek = createWeeklyPlanner(feed.options);
  const index = new InMemoryIndex();
  const scopes = SCOPES.map((name) => ({ name, site: new Site(random), lastKind: undefined }));

  for (let week = 0; week < WEEKS; week++) {
    const scope = scopes[random.nextInt(scopes.length)];
    const { name, site, lastKind } = scope;
    const kind = (lastKind && BAD_CRAWLS[random.nextInt(2 * BAD_CRAWLS.length)]) ?? 'complete';
    scope.lastKind = kind;
    site.advanceWeek();
    const [before, otherScopeBefore] = [name, SCOPES.find((other) => other !== name)].map(index.getScopeItems);
    const crawl = site.crawl(feed, kind, before);
    const options = { ...crawl.options, manifestScope: name };
    if (kind === 'late') {
      // The plan is not applied. The following weeks show that the store did not advance.
      await assert.rejects(planWeek(readWithLateItems(crawl.records), options), { code: 'DOWNLOAD_FAILED' });
      continue;
    }

    const { rows, plan, entries } = await planWeek(crawl.records, options);
    for (const code of [...rows.map((row) => row.state), ...plan.deletion.blocked_reasons]) observed.add(code);
    const actions = rows.map((row) => row.action);
    assert.ok(!actions.slice(actions.indexOf('delete') >>> 0).includes('upsert'), 'upserts come first');
    index.apply(rows, plan);
    assert.deepEqual(new Map(entries.map((entry) => [entry.item_key, entry.content_hash])), index.getContentHashes());
    assert.deepEqual(index.getScopeItems(SCOPES.find((other) => other !== name)), otherScopeBefore);

    const [after, live] = [index.getScopeItems(name), site.getItems()];
    for (const [location, item] of after)
      assert.ok([before.get(location), live.get(location)].includes(item), `${kind} wrote junk to ${location}`);
    const { allowed, sources_missing } = plan.deletion;
    // A crawl that claims to be complete may lack up to 20 sources.
    if (kind !== 'tiny' || sources_missing > 20) {
      const deletedLive = before.keys().filter((location) => live.has(location) && !after.has(location));
      assert.deepEqual([...deletedLive], [], `${kind} deleted live items`);
    }

    const isPdf = feed.options.preset === 'pdf-actor-chunks';
    const isCollapse = plan.hold?.message.includes('lost most of their text');
    if (['challenge', 'interstitial'].includes(kind)) assert.equal(plan.hold.reason, 'CONTENT_COLLAPSE');
    else if (!isCollapse && !(isPdf && kind === 'capped'))
      assert.deepEqual(after, getExpectedItems(before, site.getItems(crawl.readUrls), crawl, allowed, !isPdf), kind);
    if (['partial', 'empty', 'capped'].includes(kind)) assert.ok(!allowed);
    if (kind === 'complete' && sources_missing <= 20) {
      assert.ok(allowed, `a good week after ${lastKind} converges`);
      observed.add(`recovery from ${lastKind}`);
    }

    const again = await planWeek(crawl.records, options);
    assert.deepEqual([again.plan.actions.upsert, again.plan.actions.delete, again.entries], [0, 0, entries]);
  }
}

for (const [name, feed] of Object.entries(FEEDS)) {
  test(`an index that applies every plan follows the site: ${name}`, async () => {
    const observed = new Set();
    for (let seed = 1; seed <= SEEDS; seed++) await simulateWeeks(feed, seed, observed);
    const recoveries = ['late', 'challenge', 'interstitial', 'outage'].map((kind) => `recovery from ${kind}`);
    const expected = new Set([...ITEM_STATES, 'TOO_MANY_MISSING', 'CONTENT_COLLAPSE', ...recoveries]);
    assert.deepEqual([...expected.difference(observed)], []);
  });
}
