import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { describeSummary } from '../../src/run/describe-summary.ts';
import { generatePages } from '../actor/pages.ts';
import { ERROR_PAGES } from '../text/quality/error-pages.ts';
import { createPage, createWeeklyPlanner } from './support.ts';

const describePier = (n) => `Pier ${n} has ${n + 2} berths, and its own ticket office by gate ${n * 3}. `.repeat(6);
const createSite = (count, getText = describePier) =>
  Array.from({ length: count }, (_, n) => createPage(`p${n}`, getText(n)));
const countChanges = ({ summary: { actions }, plan }) => [actions.upsert, actions.delete, plan.delete_contents.length];
const CHALLENGE = 'Just a moment... Checking your browser.';

describe('error pages', () => {
  for (const options of [{}, { chunking: true, chunkSize: 200 }, { quality: 'reject', languages: ['en'] }]) {
    test(`a week of bot challenges changes nothing and says why, with ${JSON.stringify(options)}`, async () => {
      const planWeek = createWeeklyPlanner(options);
      const first = await planWeek(
        createSite(30, (n) => `The ferry from pier ${n} leaves at noon and returns before dark.`),
      );
      assert.equal(first.summary.records_planned, 30);
      const week = await planWeek(createSite(30, () => CHALLENGE));
      assert.deepEqual([countChanges(week), week.entries], [[0, 0, 0], first.entries]);
      assert.deepEqual([week.summary.reasons, week.summary.hold.reason], [{ ERROR_PAGE: 30 }, 'CONTENT_COLLAPSE']);
    });
  }

  test('one error page replaces nothing and adds nothing, and the rest of the plan goes ahead', async () => {
    const planWeek = createWeeklyPlanner();
    const site = createSite(10);
    await planWeek([...site, createPage('gone')]);
    for (const [kind, text] of Object.entries(ERROR_PAGES)) {
      const { states, summary } = await planWeek([createPage('p0', text), createPage('new', text), ...site.slice(1)]);
      assert.deepEqual([states.p0, states.new, summary.deletion.allowed], ['unknown', undefined, true], kind);
    }
  });

  test('garbled text under quality reject is a failed fetch, not a removed page', async () => {
    const planWeek = createWeeklyPlanner({ quality: 'reject' });
    const text = 'The ferry leaves the north pier at noon and returns before dark.';
    await planWeek(['a', 'b', 'c'].map((name) => createPage(name, text)));
    const week = await planWeek([
      createPage('a', text),
      createPage('b', '(cid:23)(cid:11)'.repeat(9)),
      createPage('c', 'Short.'),
    ]);
    assert.deepEqual(week.states, { a: 'unchanged', b: 'unknown', c: 'removed' });
  });
});

describe('content collapse', () => {
  const createInterstitial = (n) => `Sit tight, skipper. Ticket 8f3a${n}c2d4 for /p${n}/index is in the queue. `;

  for (const [description, getText] of Object.entries({
    'lose most of their text': (n) => `Pier ${n}`,
    'become one text of the same length': (n) => createInterstitial(n).repeat(5),
  })) {
    test(`sources that ${description} are held, week after week, until the change is accepted`, async () => {
      const planWeek = createWeeklyPlanner({ chunking: true, chunkSize: 200, chunkOverlap: 0 });
      const first = await planWeek(createSite(12));
      for (let repeat = 0; repeat < 2; repeat++) {
        const week = await planWeek(createSite(10, getText));
        assert.deepEqual([countChanges(week), week.entries], [[0, 0, 0], first.entries]);
        assert.deepEqual(week.summary.deletion.blocked_reasons, ['CONTENT_COLLAPSE']);
      }
      const accepted = await planWeek(createSite(10, getText), { maxDeleteShare: 1 });
      assert.deepEqual([accepted.summary.hold, accepted.summary.states.unknown], [null, 0]);
      assert.equal(accepted.states['p11#0'], 'removed');
    });
  }

  test('real edits go through, and new pages with similar junk do not', async () => {
    const planWeek = createWeeklyPlanner();
    await planWeek(createSite(10));
    const { states } = await planWeek([
      ...createSite(8, createInterstitial),
      createPage('p8', `${describePier(8)} Edited.`),
      createPage('real', describePier(20)),
      createPage('junk', `${createInterstitial(21)} You are number 7.`),
    ]);
    const { p0, p8, p9, real, junk } = states;
    assert.deepEqual([p0, p8, p9, real, junk], ['unknown', 'changed', 'unknown', 'new', 'unknown']);
  });

  test('junk that a filter rejects is held too, and pages that are only filtered are deleted', async () => {
    const planWeek = createWeeklyPlanner();
    const site = createSite(10, (n) => generatePages(1, { seed: n + 1, words: n < 8 ? 30 : 90 })[0].text);
    await planWeek(site);
    const filter = { quality: 'reject', minChars: 300 };
    const held = await planWeek([...createSite(8, (n) => `Pier ${n}`), ...site.slice(8)], filter);
    assert.deepEqual([held.summary.hold.reason, held.summary.actions.delete], ['CONTENT_COLLAPSE', 0]);
    const { summary } = await planWeek(site, filter);
    assert.deepEqual([summary.hold, summary.actions.delete], [null, 8]);
  });

  test('SUMMARY, the status line and the top of the report say so, and how to accept the change', async () => {
    const planWeek = createWeeklyPlanner();
    await planWeek(createSite(10));
    const { summary, files } = await planWeek(createSite(10, createInterstitial));
    const [reportHeader, reportBody] = files['REPORT.html'].split('<main>');
    for (const text of [JSON.stringify(summary.hold), describeSummary(summary)[0], reportHeader])
      assert.match(text, /CONTENT_COLLAPSE.*10 of 10 sources.*maxDeleteShare 1/);
    assert.match(reportBody, /Held back.*Sit tight, skipper/s);
    assert.doesNotMatch(files['REPORT.html'], /Embedding saved/);
  });

  for (const [description, previous, current, isHeld] of [
    [
      'half of the sources shrink',
      createSite(10),
      createSite(10, (n) => (n < 5 ? `Pier ${'ABCDE'[n]}` : describePier(n))),
      false,
    ],
    ['both pages of a tiny site shrink', createSite(2), createSite(2, (n) => `Pier ${n}`), false],
    ['every page is rewritten', createSite(30), createSite(30, (n) => describePier(n + 50)), false],
    [
      'copies of one page change together',
      createSite(30, () => 'Old notice.'),
      createSite(30, () => 'New notice.'),
      false,
    ],
    ['all of a partial crawl is junk', createSite(40), createSite(4, createInterstitial), true],
    [
      'a quarter of a large site is junk',
      createSite(100),
      createSite(100, (n) => (n < 25 ? createInterstitial(n) : describePier(n))),
      true,
    ],
  ]) {
    test(`a plan is ${isHeld ? 'held' : 'not held'} when ${description}`, async () => {
      const planWeek = createWeeklyPlanner({ completeSnapshot: false });
      await planWeek(previous);
      const { summary } = await planWeek(current);
      assert.deepEqual([summary.hold !== null, summary.actions.upsert === 0], [isHeld, isHeld]);
    });
  }

  test('a partial input of documents that all get the same cover page is no collapse', async () => {
    const planWeek = createWeeklyPlanner({ locatorFields: ['n'], completeSnapshot: false });
    const createParts = (n, getText) => createSite(10, getText).map((page) => ({ ...page, n }));
    await planWeek([0, 1, 2, 3, 4].flatMap((n) => createParts(n, (document) => describePier(10 * n + document))));
    const week = await planWeek([
      ...createParts(0, () => describePier(99).slice(0, 200)),
      ...createParts(1, (document) => describePier(10 + document)),
    ]);
    assert.deepEqual([week.summary.hold, week.summary.actions.upsert], [null, 10]);
  });
});
