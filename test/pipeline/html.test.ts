import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanRecords } from '../../src/index.ts';
import { createTempDirectory, readJsonl, runCleanllm } from '../support/cli.ts';

const HTML = `<title>Opening hours | Town library</title><nav><a href="/">Home</a></nav>
  <h1>Opening hours</h1><p>We open at nine. See the <a href="map">map</a> or write to desk@example.com.</p>`;
const MARKDOWN =
  '# Opening hours\n\nWe open at nine. See the [map](https://example.com/visit/map) or write to [EMAIL].';
const URL = 'https://example.com/visit/';

test('htmlField is converted before the stages run, and gives the title', async () => {
  const records = [
    { url: URL, text: 'ignored', page: { body: HTML } },
    { title: 'Own', page: { body: '<p>Second</p>' } },
    { text: 'No HTML' },
  ];
  const { rows } = await cleanRecords(records, { htmlField: 'page.body', pii: 'mask' });
  assert.deepEqual(
    rows.map(({ text, title }) => [text, title]),
    [
      [MARKDOWN, 'Opening hours'],
      ['Second', 'Own'],
      ['No HTML', null],
    ],
  );
});

test('without htmlField, the html field is converted only for a row that has no text', async () => {
  const { rows } = await cleanRecords(
    [
      { url: URL, html: HTML },
      { text: 'Own <b>text</b>', html: HTML },
    ],
    { pii: 'mask' },
  );
  assert.deepEqual(
    rows.map(({ text }) => text),
    [MARKDOWN, 'Own <b>text</b>'],
  );
});

test('HTML without text, of another type or beyond the element limit is rejected, and the run goes on', async () => {
  const pages = Array.from({ length: 20 }, (_, index) => ({ body: `<p>Page ${index}</p>` }));
  const invalidPages = [
    { body: '<img src="a.png">' },
    { body: ['<p>a</p>'] },
    { body: `<svg>${'<g/>'.repeat(1_000_000)}` },
  ];
  const { rows } = await cleanRecords([...pages, ...invalidPages], {
    htmlField: 'body',
    includeRejectedInDataset: true,
  });
  assert.deepEqual(
    rows.slice(19).map(({ reasons }) => reasons),
    [[], ['NO_TEXT'], ['INVALID_TEXT'], ['INVALID_TEXT']],
  );
});

test('a missing htmlField, or one with the chat preset, is an error that names it', async () => {
  await assert.rejects(cleanRecords([{ body: HTML }], { htmlField: 'bdy' }), { code: 'FIELD_MISSING', message: /bdy/ });
  await assert.rejects(cleanRecords([], { htmlField: 'a', preset: 'chat' }), {
    code: 'INVALID_INPUT',
    message: /htmlField/,
  });
});

test('the command gives the same text for an HTML file and for --html-field on threads', async () => {
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'page.html'), HTML);
  writeFileSync(join(directory, 'rows.jsonl'), JSON.stringify({ body: HTML }));
  for (const [input, ...flags] of [['page.html'], ['rows.jsonl', '--html-field', 'body', '--workers', '2']]) {
    const output = join(directory, `${input}.out`);
    await runCleanllm(['clean', join(directory, input), '--outdir', output, '--pii', 'mask', ...flags]);
    assert.equal(readJsonl(join(output, 'cleaned.jsonl'))[0].text, MARKDOWN.replace(URL, ''));
  }
});
