// Bad crawls that affect too few sources, or too small a site, to exceed `maxDeleteShare` and the limit of 20 sources.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { generatePages } from '../actor/pages.ts';
import { createTempDirectory } from '../support/cli.ts';
import { createPage, createWeeklyPlanner } from './support.ts';

const MENU = ['Home', 'Fares', 'Routes', 'Timetables', 'Groups', 'Freight', 'Jobs', 'Press', 'Contact']
  .map((label) => `- [${label}](/${label})`)
  .join('\n');
const FOOTER =
  'Island Ferries has carried passengers, bicycles, cattle and mail between the mainland and seven islands since 1921. ' +
  'Our newsletter brings seasonal timetables, walking routes, harbour festivals and stories from the crew.';
const addLayout = (body) => `${MENU}\n\n${body}\n\n${FOOTER}`;
const SITE = generatePages(14, { sections: 4, words: 40 }).map(({ text }, n) => createPage(`p${n}`, addLayout(text)));
/** Replaces the text of `count` pages, starting after the first. */
const replacePages = (count, getText) =>
  SITE.map((page, n) => (n >= 1 && n <= count ? { ...page, text: getText(n) } : page));
const getChangeCounts = ({ summary: { actions } }) => [actions.upsert, actions.delete];
const createChallenge = (n) => `Hetkinen, varmistamme että olet ihminen. Olet jonossa sijalla ${n * 37}.`;
const createPaywall = (n) => addLayout(`# Route ${'ABCDE'[n]}\n\nThis story is for the crew. Join us to read on.`);
const REDIRECTS = replacePages(3, () => addLayout(generatePages(1, { sections: 9, words: 40, seed: 2 })[0].text));

const BAD_CRAWLS = {
  'three challenges in an unknown wording': replacePages(3, createChallenge),
  'three redirects to a longer page': REDIRECTS,
  'three paywalls that keep their titles and the layout': replacePages(3, createPaywall),
  'one login wall inside the layout': replacePages(1, () => addLayout('You must be logged in to view this page.')),
  'one page of which only the menu was rendered': replacePages(1, () => MENU),
  'two challenges in an unknown wording': replacePages(2, (n) => `${createChallenge(1)} 8a1b2c${n}`),
  'one waiting room': replacePages(1, () => 'You are now in line. This page will refresh in a few seconds.'),
  'one paywall': replacePages(1, () =>
    addLayout('# Route A\n\nSubscribe for unlimited access. Already a member? Sign in.'),
  ),
  'one unknown challenge with a known title': SITE.with(1, {
    ...SITE[1],
    text: createChallenge(1),
    title: 'Just a moment...',
  }),
  'one garbled page': replacePages(1, () => '(cid:23)(cid:11) '.repeat(80)),
  'a challenge on the start page, and no other page': [createPage('p0', createChallenge(1))],
};

for (const options of [
  {},
  { chunking: true, chunkSize: 300 },
  { chunking: true, embeddingText: true, removeBoilerplate: true },
  { quality: 'reject', languages: ['en'] },
]) {
  test(`junk changes nothing, nor does the good crawl after it, with ${JSON.stringify(options)}`, async () => {
    const planWeek = createWeeklyPlanner(options);
    const first = await planWeek(SITE);
    assert.equal(first.summary.records_planned, SITE.length);
    for (const [description, crawl] of Object.entries(BAD_CRAWLS))
      assert.deepEqual((await planWeek(crawl)).entries, first.entries, description);
    const recovery = await planWeek(SITE);
    assert.deepEqual([getChangeCounts(recovery), recovery.summary.hold], [[0, 0], null]);
  });
}

test('the rest of the plan goes ahead, and maxDeleteShare 1 accepts the held sources', async () => {
  const planWeek = createWeeklyPlanner();
  await planWeek(SITE);
  const crawl = [...REDIRECTS.slice(0, 12), createPage('p12', `${SITE[12].text} Edited.`)];
  const { states, summary, files } = await planWeek(crawl);
  assert.deepEqual([states.p1, states.p12, states.p13], ['unknown', 'changed', 'removed']);
  assert.match(summary.hold.message, /^3 of 13 sources/);
  assert.doesNotMatch(files['REPORT.html'], /Deletion is blocked/);
  assert.deepEqual(getChangeCounts(await planWeek(crawl, { maxDeleteShare: 1 })), [3, 0]);
});

test('a language filter does not delete a page that shrank to a challenge in another language', async () => {
  const planWeek = createWeeklyPlanner({ languages: ['en'] });
  await planWeek(SITE);
  const { states, summary } = await planWeek(replacePages(1, createChallenge));
  assert.deepEqual([states.p1, summary.reasons], ['unknown', { LANGUAGE_FILTERED: 1 }]);
});

test('a small site whose crawl ends at one new URL keeps its pages, week after week', async () => {
  const planWeek = createWeeklyPlanner();
  await planWeek(SITE);
  const crawl = [createPage('gate', createPaywall(0)), createPage('gate/help', 'Ask the purser for a pass.')];
  for (let week = 0; week < 2; week++) {
    const { summary } = await planWeek(crawl);
    assert.deepEqual([summary.actions.delete, summary.hold.reason], [0, 'TOO_MANY_MISSING']);
  }
  assert.deepEqual(getChangeCounts(await planWeek(SITE)), [0, 2]);
});

test('redirects are held against a version 1 manifest, which has no sizes', async () => {
  const { files } = await createWeeklyPlanner()(SITE);
  const previousManifest = join(createTempDirectory(), 'manifest.jsonl');
  writeFileSync(previousManifest, files['NEXT_MANIFEST.jsonl'].replace('"version":2', '"version":1'));
  const planWeek = createWeeklyPlanner({ previousManifest, manifestStore: undefined });
  for (const crawl of [REDIRECTS, replacePages(10, createChallenge), [createPage('p0', createChallenge(1))]])
    assert.deepEqual(getChangeCounts(await planWeek(crawl)), [0, 0]);
});

for (const [description, previous, current, expectedCounts] of [
  [
    'a redesign',
    SITE,
    SITE.slice(3).map(({ url, text }) => ({ url, text: text.replace(MENU, '[Start](/)') })),
    [11, 3],
  ],
  ['a move to other URLs', SITE, SITE.map(({ url, text }) => ({ url: `${url}.html`, text })), [14, 14]],
  ['a page that is cut to a summary', SITE, replacePages(1, () => 'This route closed in May. Take the bus.'), [1, 0]],
  [
    'aliases of one page that become equal',
    replacePages(3, (n) => `${SITE[1].text} Tip of the day: ${'ABCD'[n]}.`),
    replacePages(3, () => SITE[1].text),
    [3, 0],
  ],
  [
    'a template edit on pages that differ only in a part number',
    replacePages(3, (n) => addLayout(`Part X-1000${n} is in stock.`)),
    replacePages(3, (n) => addLayout(`Part X-1000${n} is in stock now.`)),
    [3, 0],
  ],
]) {
  test(`${description} is not held`, async () => {
    const planWeek = createWeeklyPlanner();
    await planWeek(previous);
    const week = await planWeek(current);
    assert.deepEqual([week.summary.hold, getChangeCounts(week)], [null, expectedCounts]);
  });
}

test('the chunks of a page replace the item that a run without chunking stored for it', async () => {
  const planWeek = createWeeklyPlanner({ completeSnapshot: false });
  await planWeek(SITE.slice(0, 2));
  const { states } = await planWeek(SITE.slice(0, 1), { chunking: true, chunkSize: 300 });
  assert.deepEqual([states.p0, states['p0#0'], states.p1], ['removed', 'new', 'unknown']);
});
