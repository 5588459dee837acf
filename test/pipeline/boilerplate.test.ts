import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanFiles, cleanRecords } from '../../src/index.ts';
import { createTempDirectory, ROOT, readJsonl, runCleanllm, toJsonl, writeJsonl } from '../support/cli.ts';
import { cleanWithRejected, generateText, summarizeDecisions } from '../support/generated-text.ts';
import { cleanOnInlineQueue } from '../support/inline-queue.ts';

const MENU = 'Skip to content\n- [Home](/)\n- [Prices](/prices)';
const FOOTER = 'We use cookies on this site.\n\n© 2026 Harbour Supplies';
const TERMS = 'Orders ship within three days, and returns are free for a month.';
const OPTIONS = { removeBoilerplate: true };

const generateBody = (seed) =>
  `# Page ${seed}\n\n${[1, 2, 3].map((i) => generateText(seed * 10 + i, 24)).join('\n\n')}`;
const BODIES = Array.from({ length: 8 }, (_, i) => generateBody(i));
const createSite = (texts, host = 'example.com') => texts.map((text, i) => ({ url: `https://${host}/${i}`, text }));
const addTemplate = (text) => `${MENU}\n\n${text}\n\n${FOOTER}`;
const cleanTexts = async (records, options) =>
  (await cleanWithRejected(records, { ...OPTIONS, ...options })).map((row) => row.text);

/** Returns a function that runs manifest mode on one store, and gives the state of each item. */
function createPlanner() {
  const options = { ...OPTIONS, mode: 'manifest', manifestStore: createTempDirectory(), sourceIdField: 'url' };
  return async (pages, moreOptions) =>
    (await cleanRecords(pages, { ...options, ...moreOptions })).rows.map((row) => row.state);
}

test("a site's menu and footer are removed, and only with the option", async () => {
  const pages = createSite(BODIES.map(addTemplate));
  assert.deepEqual(await cleanTexts(pages), BODIES);
  assert.equal((await cleanRecords(pages, OPTIONS)).summary.boilerplate_lines_removed, 40);
  assert.deepEqual(await cleanTexts(pages, { removeBoilerplate: false }), BODIES.map(addTemplate));
});

const NAVIGATION = {
  'a pager table': (i) =>
    `| Section ${i} | | |\n|---|---|---|\n| [Prev](${i - 1} "Oak ${i}") | Chapter ${i >> 1} | [Next](${i + 1}) |\n\n---`,
  'a menu table': () => '| [Shop](/shop) | [Help](/help) |\n|---|---|\n| [Jobs](/jobs) | [Press](/press) |',
  'a pager line with titles': (i) =>
    `Next: [Topic ${i + 1}](${i + 1}), Previous: [Topic ${i - 1}](${i - 1}), Up: [Guide](/)`,
  'pager links with arrows': (i) => `[← Topic ${i - 1}](${i - 1})\n\n[Topic ${i + 1} →](${i + 1})`,
  'pager cards': (i) => `[\n\nPrevious\n\nTopic ${i - 1}\n\n](${i - 1})`,
  'a breadcrumb trail': (i) => `[Home](/) > [Shelf ${i}](/shelf/${i}) > Page ${i}`,
  'a language bar': (i) => `Languages: [en](/en/${i}) | [${['fr', 'de', 'ja'][i % 3]}](/other/${i})`,
};
for (const [description, createNavigation] of Object.entries(NAVIGATION)) {
  test(`${description} is removed at both ends`, async () => {
    const texts = BODIES.map((body, i) => [createNavigation(i), body, createNavigation(i)].join('\n\n'));
    assert.deepEqual(await cleanTexts(createSite(texts)), BODIES);
  });
}

test('a repeated link inside the page is removed, and so is the heading of an emptied menu', async () => {
  const texts = BODIES.map((body, i) => {
    const top = `[top](https://example.com/${i}#top)`;
    const menu = `## Support\n\n- [Changelog](/changes)\n- [Report a bug](/bugs?page=${i})`;
    return [body, top, generateBody(i + 20), menu, generateBody(i + 40)].join('\n\n');
  });
  const expected = BODIES.map((body, i) => [body, generateBody(i + 20), generateBody(i + 40)].join('\n\n'));
  assert.deepEqual(await cleanTexts(createSite(texts)), expected);
});

const CONTENT = {
  'code and data tables': () =>
    '```sh\nnpm install\n```\n\n    indented code\n\n| Key | Use |\n|---|---|\n| port | listens |',
  'a table whose labels are links': (i) =>
    `| [Status:](/terms#status) | Stable since release ${i} |\n|---|---|\n| [File:](/terms#file) | mod_${i}.c |`,
  'a price and a stock label': (i) => `Price: $${10 + (i % 2)}.${i}0\n\n${i < 5 ? 'In stock' : 'Sold out'}`,
  'an author and a date': (i) => `Author: [Ana](/ana)\n\nLast updated 2026-03-1${i}`,
  'a download link': (i) => `[Download](/files/${i}.pdf)\n\n[Watch](https://video.example/watch?v=${i})`,
  'a line that introduces code': (i) => `Examples of correct code for this rule:\n\n\`\`\`js\nlet x = ${i};\n\`\`\``,
  'the last line of a wrapped sentence': (i) =>
    `Command ${i} takes the usual options and more. For details, see\n[Options](/options).`,
};
for (const [description, createContent] of Object.entries(CONTENT)) {
  test(`content stays: ${description}`, async () => {
    const texts = BODIES.map((body, i) => `${body}\n\n${createContent(i)}`);
    assert.deepEqual(await cleanTexts(createSite(texts.map(addTemplate))), texts);
  });
}

test('prose and headings inside a page stay, however often they repeat', async () => {
  const texts = BODIES.map(
    (body, i) => `${body}\n\n## Notes\n\nRestart the server after each change.\n\n${generateBody(i + 50)}`,
  );
  assert.deepEqual(await cleanTexts(createSite(texts)), texts);
});

test("another site's pages, and many versions of one page, keep their lines", async () => {
  const other = createSite([addTemplate(generateBody(99))], 'other.example');
  assert.equal((await cleanTexts([...createSite(BODIES.map(addTemplate)), ...other])).at(-1), other[0].text);
  const versions = Array.from({ length: 12 }, (_, i) => `Version ${i} of the guide\n\n${generateBody(1)}`);
  assert.deepEqual(await cleanTexts(createSite(versions)), versions);
});

test('three pages are enough, and two are not', async () => {
  const pages = createSite(BODIES.map(addTemplate));
  assert.deepEqual(await cleanTexts(pages.slice(0, 3)), BODIES.slice(0, 3));
  assert.deepEqual(await cleanTexts(pages.slice(0, 2)), BODIES.slice(0, 2).map(addTemplate));
});

test('a repeated line of prose stays on the first page only', async () => {
  const texts = await cleanTexts(createSite(BODIES.map((body) => addTemplate(`${body}\n\n${TERMS}`))));
  assert.deepEqual(texts, [`${BODIES[0]}\n\n${TERMS}`, ...BODIES.slice(1)]);
});

const countKeptTerms = async (pages, options) =>
  (await cleanRecords(pages, { ...OPTIONS, ...options })).rows.filter(({ text }) => text.includes(TERMS)).length;

test('a repeated line of prose stays on a page that the filters keep', async () => {
  const english = 'The harbour office is open every morning, and the staff there will help you to find a berth.';
  const german = 'Das Hafenbüro ist jeden Morgen geöffnet, und die Mitarbeiter helfen Ihnen gern bei der Suche. ';
  const createPages = (firstBody) =>
    createSite(
      [firstBody, ...BODIES.map((_, i) => `# Berth ${i}\n\n${english} Ask for berth ${i}.`)].map(
        (body) => `${body}\n\n${TERMS}`,
      ),
    );
  assert.equal(await countKeptTerms(createPages(german.repeat(8)), { languages: ['en'] }), 1);
  assert.equal(await countKeptTerms(createPages('1234 5678 '.repeat(40)), { quality: 'reject' }), 1);
});

test('a repeated line of prose survives on a site whose sampled pages are duplicates', async () => {
  const bodies = Array.from({ length: 40 }, (_, i) => `# Page ${i}\n\n${generateText(i, 200)}`);
  const texts = Array.from({ length: 3000 }, (_, i) => `${bodies[i < 40 ? 0 : i % 40]}\n\n${TERMS}`);
  assert.equal(await countKeptTerms(createSite(texts)), 1);
});

test('no page is reduced to its title', async () => {
  const stubs = [`# Shipping\n\n${TERMS}`, '# Gallery', 'Gallery'];
  const pages = createSite([...BODIES.map((body) => `${body}\n\n${TERMS}`), ...stubs].map(addTemplate));
  assert.deepEqual((await cleanTexts(pages)).slice(-3), [stubs[0], addTemplate(stubs[1]), addTemplate(stubs[2])]);
});

test('boilerplate is removed before duplicates are detected', async () => {
  const menu = Array.from({ length: 30 }, (_, i) => `- [${generateText(900 + i, 40)}](/${i})`).join('\n');
  const copies = createSite([...BODIES.map((body) => `${body}\n\n${menu}`), BODIES[3]]);
  assert.equal(summarizeDecisions(await cleanWithRejected(copies, OPTIONS)).at(-1), 'EXACT_DUPLICATE 3');
});

test('a site that first appears late is cleaned, equally by every executor and from standard input', async () => {
  const early = Array.from({ length: 5100 }, (_, i) => ({ url: `https://early.example/${i}`, text: `Entry ${i}` }));
  const pages = [...early, ...createSite(BODIES.map((body) => addTemplate(`${body}\n\n${TERMS}`)))];
  const input = writeJsonl(join(createTempDirectory(), 'pages.jsonl'), pages);
  const [local, queued, piped] = [createTempDirectory(), createTempDirectory(), createTempDirectory()];
  await cleanFiles(input, local, { ...OPTIONS, workers: 2 });
  await cleanOnInlineQueue([input], queued, OPTIONS);
  await runCleanllm(['clean', '-', '--outdir', piped, '--remove-boilerplate'], { input: toJsonl(pages) });
  const readTexts = (directory) => readJsonl(join(directory, 'rows.jsonl')).map(({ text }) => text);
  assert.deepEqual(readTexts(local).slice(-7), BODIES.slice(1));
  assert.deepEqual(readTexts(piped), readTexts(local));
  for (const name of ['rows.jsonl', 'REPORT.html']) {
    assert.equal(readFileSync(join(queued, name), 'utf8'), readFileSync(join(local, name), 'utf8'), name);
  }
});

test('records from a generator are cleaned', async () => {
  assert.deepEqual(await cleanTexts(createSite(BODIES.map(addTemplate)).values()), BODIES);
});

test('an index and a manifest store the model, so a later small run gives the same hashes', async () => {
  const pages = createSite(BODIES.map(addTemplate));
  const options = { ...OPTIONS, index: createTempDirectory() };
  await cleanWithRejected(pages, options);
  assert.deepEqual(summarizeDecisions(await cleanWithRejected(pages.slice(0, 1), options)), ['EXACT_DUPLICATE 0']);
  const plan = createPlanner();
  await plan(pages);
  assert.equal((await plan(pages.slice(0, 1)))[0], 'unchanged');
});

test('a footer that changes between runs changes no page', async () => {
  const plan = createPlanner();
  const createWeek = (footer) => createSite(BODIES.map((body) => `${MENU}\n\n${body}\n\n${footer}`));
  await plan(createWeek('© 2026 Harbour Supplies\n\nGenerated on 28 December 2026'));
  const nextYear = createWeek('© 2027 Harbour Supplies\n\nGenerated on 4 January 2027');
  assert.equal((await plan(nextYear.slice(0, 1)))[0], 'unchanged');
  const redesigned = createWeek('[Imprint](/imprint) | [Privacy](/privacy)\n\nCopyright Harbour Group');
  assert.deepEqual(await plan(redesigned), Array(8).fill('unchanged'));
});

test('a line that only becomes more frequent stays, so unchanged pages stay unchanged', async () => {
  const plan = createPlanner();
  const createWeek = (count) =>
    createSite(BODIES.map((body, i) => addTemplate(i < count ? `${body}\n\n${TERMS}` : body)));
  await plan(createWeek(3));
  assert.deepEqual(await plan(createWeek(8)), [...Array(3).fill('unchanged'), ...Array(5).fill('changed')]);
});

test('a line of prose moves to another page only when a complete snapshot lacks its page', async () => {
  const plan = createPlanner();
  const pages = createSite(BODIES.map((body) => `${body}\n\n${TERMS}`));
  await plan(pages);
  assert.ok(!(await plan(pages.slice(1))).includes('changed'));
  assert.deepEqual(await plan(pages.slice(1), { completeSnapshot: true }), [
    ...Array(6).fill('unchanged'),
    'changed',
    'removed',
  ]);
});

test('the message of error pages is not learned, so they are still recognized', async () => {
  const challenges = BODIES.map(
    (_, i) =>
      `Checking your browser before accessing the site.\n\nRay ID: 8a1b${i}\n\nPerformance and security by Cloudflare`,
  );
  const rows = await cleanWithRejected(createSite(challenges), { ...OPTIONS, nearDedup: false });
  assert.deepEqual(
    rows.map(({ text, quality_flags }) => [text, quality_flags]),
    challenges.map((text) => [text, ['ERROR_PAGE']]),
  );
});

test('a manifest and an index of release 0.1.0 find no change', async () => {
  const fixtures = join(ROOT, 'test/fixtures/boilerplate-v1');
  const pages = readJsonl(join(fixtures, 'pages.jsonl'));
  const { rows } = await cleanRecords(pages, {
    ...OPTIONS,
    mode: 'manifest',
    previousManifest: join(fixtures, 'manifest.jsonl'),
  });
  assert.deepEqual(
    rows.map(({ state }) => state),
    Array(9).fill('unchanged'),
  );
  const index = createTempDirectory();
  cpSync(join(fixtures, 'index'), index, { recursive: true });
  const decisions = summarizeDecisions(await cleanWithRejected(pages, { ...OPTIONS, index }));
  assert.deepEqual(
    decisions,
    pages.map((_, position) => `EXACT_DUPLICATE ${position}`),
  );
});
