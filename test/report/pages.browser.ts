// Run with `npm run test:browser`. It needs Chromium.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { auditBundle, statsJsonl } from '../../src/index.ts';
import { createTempDirectory, ROOT, readJsonl, writeJsonl } from '../support/cli.ts';
import { launchBrowser } from './browser.ts';
import { createActiveMarkup, createChatsContaining, createRecordsContaining, renderReport } from './support.ts';

const pages = {};
const requestedPaths = [];
const server = createServer((request, response) => {
  requestedPaths.push(request.url);
  response.setHeader('content-type', 'text/html').end(pages[request.url.slice(1)]);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;

const directory = createTempDirectory();
const markup = createActiveMarkup(origin);
const chats = writeJsonl(join(directory, 'chats.jsonl'), createChatsContaining(markup));
const reportHtml = join(directory, 'page.html');
pages.clean = await renderReport(createRecordsContaining(markup), {
  idField: 'id',
  removeBoilerplate: true,
  keepFields: [markup],
});
pages.manifest = await renderReport(createRecordsContaining(markup), { mode: 'manifest', manifestScope: markup });
await statsJsonl(chats, { reportHtml });
pages.stats = readFileSync(reportHtml, 'utf8');
await auditBundle(chats, directory, { numRows: 2, stratify: ['source'], reportHtml });
pages.audit = readFileSync(reportHtml, 'utf8');
const MARKUP_PAGE_NAMES = Object.keys(pages);
pages.sample = await renderReport(readJsonl(join(ROOT, 'sample/sample.jsonl')));

const browser = await launchBrowser();
after(async () => {
  await browser.close();
  server.close();
});

/** Opens a page with every fold open, and notes its requests and complaints. */
async function openPage(t, url, options = {}) {
  const page = await browser.newPage(options);
  t.after(() => page.close());
  const events = [];
  page.on('request', (request) => events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  requestedPaths.length = 0;
  await page.goto(url, { waitUntil: 'networkidle' });
  await page.$$eval('details', (detailsList) => detailsList.map((details) => details.toggleAttribute('open', true)));
  return { page, events };
}

for (const name of MARKUP_PAGE_NAMES) {
  test(`${name}: users' markup is shown as text, and the page asks for nothing`, async (t) => {
    const { page, events } = await openPage(t, `${origin}/${name}`);
    assert.ok((await page.innerText('body')).includes(`<script>document.title='ran'</script>`));
    assert.equal(await page.locator('script, img, u, [onerror], a:not([href^="#"]), body meta').count(), 0);
    assert.doesNotMatch(await page.innerText('body'), /\u202e/);
    assert.match(await page.title(), /LLM Dataset Cleaner$/);
    assert.deepEqual(events, [`${origin}/${name}`]);
    assert.deepEqual(requestedPaths, [`/${name}`]);
  });
}

test('the policy alone would stop markup that was not escaped', async (t) => {
  const active = `<script>document.title='ran'</script><img src="${origin}/img"><link rel="stylesheet" href="${origin}/css">`;
  pages.tampered = pages.sample.replace('<main>', `<main>${active}`);
  const { page } = await openPage(t, `${origin}/tampered`);
  assert.notEqual(await page.title(), 'ran');
  assert.deepEqual(requestedPaths, ['/tampered']);
});

test('from a file and without scripts, folds open and pairs stand side by side', async (t) => {
  writeFileSync(reportHtml, pages.sample);
  const page = await browser.newPage({ javaScriptEnabled: false });
  t.after(() => page.close());
  await page.goto(pathToFileURL(reportHtml).href);
  const [first, copy] = await Promise.all([0, 1].map((n) => page.locator('.pair .text').nth(n).boundingBox()));
  assert.ok(first.y === copy.y && first.x + first.width <= copy.x);
  const example = page.locator('.example').first();
  assert.ok(!(await example.isVisible()));
  await page.locator('#examples summary').first().click();
  assert.ok(await example.isVisible());
});

test('no page is wider than a small phone', async (t) => {
  for (const name of [...MARKUP_PAGE_NAMES, 'sample']) {
    const { page } = await openPage(t, `${origin}/${name}`, { viewport: { width: 320, height: 640 } });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, name);
  }
});

/** Relative luminance, as WCAG 2 defines it. */
function computeLuminance(color) {
  const [red, green, blue] = color.match(/\d+/g).map((value) => {
    const channel = value / 255;
    return channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

for (const colorScheme of ['light', 'dark']) {
  test(`all text has a contrast of 4.5 or more in ${colorScheme}`, async (t) => {
    const { page } = await openPage(t, `${origin}/clean`, { colorScheme });
    const colors = await page.$$eval('body, body *', (elements) =>
      elements.map((element) => {
        let ancestor = element;
        while (getComputedStyle(ancestor).backgroundColor === 'rgba(0, 0, 0, 0)') ancestor = ancestor.parentElement;
        return [getComputedStyle(element).color, getComputedStyle(ancestor).backgroundColor];
      }),
    );
    assert.equal(computeLuminance(colors[0][1]) > 0.5, colorScheme === 'light');
    for (const pair of colors) {
      const [darker, lighter] = pair.map(computeLuminance).sort((a, b) => a - b);
      assert.ok((lighter + 0.05) / (darker + 0.05) >= 4.5, pair.join(' on '));
    }
  });
}
