import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanRecords } from '../../src/index.ts';
import { createTempDirectory, readJsonl, runCleanllm, writeJsonl } from '../support/cli.ts';
import { cleanWithRejected, generateText, summarizeDecisions } from '../support/generated-text.ts';
import { ERROR_PAGES, TEXTS_ABOUT_ERRORS } from '../text/quality/error-pages.ts';

const SERIALS = 'ref A83920174 ref B99120038 ref C10293847 ref D56473829';
const createPage = (markdown, httpStatusCode) => ({
  url: `https://example.com/${httpStatusCode}`,
  markdown,
  crawl: { httpStatusCode },
});

/** The descriptions of the `texts` that get ERROR_PAGE. */
async function listErrorPages(texts, wrap = (text) => text) {
  const rows = await cleanWithRejected(Object.values(texts).map(wrap), { nearDedup: false });
  return Object.keys(texts).filter((_, index) => rows[index].quality_flags.includes('ERROR_PAGE'));
}

test('error pages are flagged, and texts about errors are not', async () => {
  assert.deepEqual(await listErrorPages(ERROR_PAGES), Object.keys(ERROR_PAGES));
  assert.deepEqual(await listErrorPages(TEXTS_ABOUT_ERRORS), []);
});

test("a soft 404 is flagged inside a site's menus, and a page under the same menus is not", async () => {
  const menu = Array.from({ length: 80 }, (_, i) => `- [${generateText(i, 2)}](https://example.com/shelf/${i})`).join(
    '\n',
  );
  const texts = {
    missing: '# Page not found\n\nThe page you are looking for has been moved.',
    listing: 'Please enable JavaScript.\n\n# All shelves',
    ...TEXTS_ABOUT_ERRORS,
  };
  const wrap = (text) => `${menu}\n\n${text}\n\n© 2027 Harbour Supplies. All rights reserved.`;
  assert.deepEqual(await listErrorPages(texts, wrap), ['missing']);
});

test('short pages with an error status are rejected whatever quality is, and are not billable', async () => {
  const pages = [
    createPage('# Not Found', 404),
    createPage('Try again later.', 503),
    createPage(`Forbidden ${'[home](https://example.com/a/b/c/d/e/f) '.repeat(100)}`, 403),
    createPage(generateText(1, 300), 500),
    createPage(ERROR_PAGES['a login form'], 200),
    createPage('You need to enable JavaScript', 304),
  ];
  const expected = [...Array(3).fill('HTTP_ERROR'), ...Array(3).fill('kept')];
  assert.deepEqual(summarizeDecisions(await cleanWithRejected(pages, { quality: 'off' })), expected);
  const { rows } = await cleanRecords(pages);
  assert.deepEqual(
    rows.map((row) => row.quality_flags.includes('ERROR_PAGE')),
    [false, true, true],
  );
  assert.equal((await cleanRecords(pages, { mode: 'estimate' })).summary.records_billable, 3);
});

test('a conversation that quotes an error is no error page', async () => {
  const messages = [
    { role: 'user', content: 'Write a short message for a missing page.' },
    { role: 'assistant', content: ERROR_PAGES['a playful 404'] },
  ];
  assert.deepEqual((await cleanWithRejected([{ messages }], { preset: 'chat' }))[0].quality_flags, []);
});

const THRESHOLD_CASES = [
  ['minAlphaRatio', 0, 'LOW_ALPHA_RATIO', 'May 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 next month'],
  ['maxSymbolRatio', 1, 'HIGH_SYMBOL_RATIO', '$$$ WIN $$$ ★★★ CASH ★★★ >>> click @@@ here'],
  ['maxDigitRatio', 0.8, 'HIGH_DIGIT_RATIO', SERIALS],
  ['maxRepeatedLineRatio', 0.9, 'REPEATED_LINES', 'Buy now and save\n'.repeat(6)],
  ['maxRepeatedNgramRatio', 1, 'REPEATED_NGRAMS', 'cheap oak garden chairs online '.repeat(120)],
  ['maxPlaceholderRatio', 1, 'PLACEHOLDER_TEXT', 'Lorem ipsum dolor sit amet.'],
  ['maxCookieRatio', 1, 'COOKIE_BANNER', 'We use cookies. Accept all'],
  ['maxGarbledRatio', 1, 'GARBLED_TEXT', '(cid:23)(cid:11) '.repeat(9)],
  ['maxLinkRatio', 1, 'NAVIGATION_ONLY', '[Oak](/1) | [Ash](/2) | [Elm](/3)'],
];
for (const [name, value, flag, text] of THRESHOLD_CASES) {
  test(`qualityThresholds.${name} controls ${flag}`, async () => {
    const isFlagged = async (options) => (await cleanWithRejected([text], options))[0].quality_flags.includes(flag);
    assert.equal(await isFlagged(), true);
    assert.equal(await isFlagged({ qualityThresholds: { [name]: value } }), false);
  });
}

test('invalid thresholds are refused by name', async () => {
  const clean = (options) => cleanRecords([SERIALS], options);
  await assert.rejects(clean({ qualityThresholds: { maxDigitRatio: 30 } }), /qualityThresholds\.maxDigitRatio/);
  await assert.rejects(clean({ qualityThresholds: { maxDigits: 0.5 } }), /qualityThresholds.*maxDigits/);
  await assert.rejects(clean({ quality: 'off', qualityThresholds: { maxDigitRatio: 1 } }), /has no effect/);
});

test('with quality reject, an index requires the same thresholds', async () => {
  const options = { quality: 'reject', index: createTempDirectory() };
  await cleanRecords([SERIALS], options);
  await cleanRecords([SERIALS], { ...options, qualityThresholds: { maxDigitRatio: 0.3 } });
  await assert.rejects(
    cleanRecords([SERIALS], { ...options, qualityThresholds: { maxDigitRatio: 1 } }),
    /qualityThresholds/,
  );
});

test('the command takes thresholds as name=number', async () => {
  const outdir = createTempDirectory();
  const command = [
    'clean',
    writeJsonl(join(createTempDirectory(), 'in.jsonl'), [{ text: SERIALS }]),
    '--outdir',
    outdir,
  ];
  await runCleanllm([...command, '--quality-thresholds', 'maxDigitRatio=0.9, maxLinkRatio=1']);
  assert.deepEqual(readJsonl(join(outdir, 'rows.jsonl'))[0].quality_flags, []);
  assert.match((await runCleanllm([...command, '--quality-thresholds', '0.9'])).stderr, /name=number/);
});
