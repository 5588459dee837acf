import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanFiles, cleanRecords } from '../../src/run/local.ts';
import { createTempDirectory, readJsonl, runCleanllm, writeJsonl } from '../support/cli.ts';

const url = 'https://example.com/fares';
const title = 'Fares';
const markdown = '# Fares\n\nA return ticket to the island costs twelve euros.';
const text = 'Fares A return ticket to the island costs twelve euros.';

const CRAWLER_ROWS = {
  'Website Content Crawler': (httpStatusCode) => ({
    url,
    text,
    markdown,
    crawl: { httpStatusCode },
    metadata: { title },
  }),
  'its CSV export': (status) => ({ url, text, markdown, 'crawl/httpStatusCode': `${status}`, 'metadata/title': title }),
  'RAG Web Browser': (httpStatusCode) => ({ crawl: { httpStatusCode }, metadata: { url, title }, markdown }),
  Firecrawl: (statusCode) => ({ markdown, metadata: { sourceURL: url, title, statusCode } }),
  Crawl4AI: (status_code) => ({ url, status_code, markdown: { raw_markdown: markdown }, metadata: { title } }),
};

const pickLabels = (rows) => rows.map((row) => [row.text, row.url, row.title]);
const readLabels = async (records, options?) => pickLabels((await cleanRecords(records, options)).rows);

for (const [crawler, createRow] of Object.entries(CRAWLER_ROWS)) {
  test(`rows of ${crawler} are recognized without a preset, with their HTTP status`, async () => {
    assert.deepEqual(await readLabels([createRow(200)]), [[markdown, url, title]]);
    const { summary } = await cleanRecords([createRow(200), createRow(503)], { mode: 'manifest' });
    assert.deepEqual([summary.states.new, summary.reasons], [1, { HTTP_ERROR: 1 }]);
  });
}

test('a markdown field that holds a flag, a number or settings does not replace the text', async () => {
  for (const value of [true, 'false', 0, '0.15', { flavor: 'gfm' }])
    assert.deepEqual(await readLabels([{ url, title, text, markdown: value }]), [[text, url, title]]);
});

test('a Firecrawl row with only HTML has its URL and HTTP status', async () => {
  const createRow = (statusCode) => ({ html: `<p>${text}</p>`, metadata: { sourceURL: url, title, statusCode } });
  const { rows, summary } = await cleanRecords([createRow(503), createRow(200)]);
  assert.deepEqual([pickLabels(rows), summary.reasons], [[[text, url, title]], { HTTP_ERROR: 1 }]);
});

test("the command recognizes a crawler's CSV export beside a generic file", async () => {
  const cwd = createTempDirectory();
  writeJsonl(join(cwd, 'notes.jsonl'), [{ text: 'A note.', title: 'Note' }]);
  writeFileSync(
    join(cwd, 'crawl.csv'),
    `"markdown","metadata/title","text","url"\n"${markdown}","${title}","${text}","${url}"\n`,
  );
  const { code, stderr } = await runCleanllm(['clean', 'notes.jsonl', 'crawl.csv', '--outdir', 'out'], { cwd });
  assert.equal(code, 0, stderr);
  assert.deepEqual(pickLabels(readJsonl(join(cwd, 'out/rows.jsonl'))), [
    ['A note.', null, 'Note'],
    [markdown, url, title],
  ]);
});

test("Firecrawl's response is read from its data array", async () => {
  const directory = createTempDirectory();
  const response = { success: true, status: 'completed', total: 1, data: [CRAWLER_ROWS.Firecrawl(200)] };
  writeFileSync(join(directory, 'crawl.json'), JSON.stringify(response));
  await cleanFiles(join(directory, 'crawl.json'), directory);
  assert.deepEqual(pickLabels(readJsonl(join(directory, 'rows.jsonl'))), [[markdown, url, title]]);
});

test('a preset or textFields turns recognition off', async () => {
  const row = CRAWLER_ROWS['Website Content Crawler'](200);
  for (const options of [{ preset: 'generic' }, { textFields: ['text'] }])
    assert.deepEqual(await readLabels([row], options), [[text, url, null]]);
});

test('rows that only resemble those of a crawler or the PDF Actor are generic', async () => {
  assert.deepEqual(await readLabels([{ text, markdown: true }]), [[text, null, null]]);
  const { summary } = await cleanRecords([{ url, text, status_code: 404 }], { mode: 'manifest' });
  assert.equal(summary.states.new, 1);
  assert.deepEqual(await readLabels([{ record_type: 'document', document_id: 'a', text }]), [[text, null, null]]);
});

test("the PDF Actor's rows are recognized, so its chunks get their own keys and its tables are skipped", async () => {
  const chunks = [0, 1].map((chunk_index) => ({ record_type: 'chunk', source_url: url, chunk_index, text }));
  const { rows, summary } = await cleanRecords([{ record_type: 'table', text }, ...chunks], { mode: 'manifest' });
  assert.deepEqual([rows.map((row) => row.item_key), summary.records_skipped], [[`${url}#0`, `${url}#1`], 1]);
});

test('urlField and titleField name the labels, and a misspelled one gives a warning', async () => {
  const records = [{ text, link: url, page: { name: title } }];
  assert.deepEqual(await readLabels(records, { urlField: 'link', titleField: 'page.name' }), [[text, url, title]]);
  const { rows, summary } = await cleanRecords(records, { mode: 'manifest', urlField: 'link', titleField: 'name' });
  assert.equal(rows[0].item_key, url);
  assert.match(summary.warnings.join(), /^titleField: none of the first 1 records has the field name/);
});
