import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanFiles, cleanRecords } from '../../src/run/local.ts';
import { createTempDirectory, ROOT, readJsonl, runCleanllm, toJsonl, writeJsonl } from '../support/cli.ts';
import {
  createActiveMarkup,
  createRecordsContaining,
  encodeAsLetters,
  extractMarks,
  extractSection,
  extractText,
  generateWords,
  renderReport,
} from './support.ts';

const SAMPLE = readJsonl(join(ROOT, 'sample/sample.jsonl'));
const readReport = (directory) => readFileSync(join(directory, 'REPORT.html'), 'utf8');
const generateRecords = (count, words) =>
  Array.from({ length: count }, (_, n) => ({ text: generateWords(`f${encodeAsLetters(n)}x`, words) }));
const sumHistogram = (markup) =>
  [...markup.matchAll(/aria-label="(\d+)"/g)].reduce((sum, [, count]) => sum + +count, 0);

test('the page of the sample gives the figures of its summary, and examples of every code', async () => {
  const { summary, files } = await cleanRecords(SAMPLE);
  const page = files['REPORT.html'];
  assert.ok(summary.exports.includes('REPORT.html'));
  assert.match(page, /<h1>Kept 255 of 300 records<\/h1>/);
  assert.match(
    extractText(extractSection(page, 'what-was-removed')),
    /Read 300 100% Exact duplicates 25 8.3% Near duplicates 20 6.7% Kept 255 85.0%/,
  );
  const examples = extractSection(page, 'examples').split('<details');
  for (const [code, count] of Object.entries({ ...summary.reasons, ...summary.quality_flags })) {
    assert.equal(
      examples.find((details) => details.includes(`<code>${code}<`)).match(/class="example"/g).length,
      Math.min(count, 3),
      code,
    );
  }
  assert.equal(sumHistogram(extractSection(page, 'duplicates')), 20);
  const profile = extractSection(page, 'what-the-data-holds');
  assert.equal(sumHistogram(profile), 255);
  assert.match(extractText(profile), new RegExp(`German de ${summary.languages.de} .* Email addresses 6 `));
  assert.match(extractText(page), /Personal data 36 unmasked in 36 kept records/);
});

test('the funnel counts a record once, however many flags reject it', async () => {
  const records = [
    { text: generateWords('a', 30) },
    { text: '#$% 12' },
    { text: '' },
    { text: {} },
    { text: 'x'.repeat(900) },
  ];
  const { summary, files } = await cleanRecords([...records, ...generateRecords(45, 20)], {
    quality: 'reject',
    maxChars: 800,
  });
  assert.ok(Object.keys(summary.quality_flags).length > 1);
  assert.match(
    extractText(extractSection(files['REPORT.html'], 'what-was-removed')),
    /Read 50 100% No text 1 2.0% Invalid text 1 2.0% Too long 1 2.0% Low quality 1 2.0% Kept 46 92.0%/,
  );
});

test('the least alike pair comes first, and a group gives one pair and lists its members', async () => {
  const page = await renderReport(
    [
      generateWords('a', 200),
      generateWords('b', 200),
      generateWords('a', 200, { 50: 'slight' }),
      generateWords('b', 200, { 20: 'red', 60: 'tan', 100: 'blue', 140: 'pink' }),
      generateWords('b', 200, { 99: 'unseen' }),
    ],
    { nearDupThreshold: 0.6 },
  );
  const pairs = extractSection(page, 'closest-calls');
  assert.match(extractText(pairs), /Kept record 1 Removed record 3 .* Kept record 0 Removed record 2 /);
  assert.deepEqual(extractMarks(pairs), ['bia', 'bda', 'beaa', 'beua', 'red', 'tan', 'blue', 'pink', 'aba', 'slight']);
  assert.doesNotMatch(pairs, /unseen/);
  assert.match(
    extractText(extractSection(page, 'duplicates')),
    /3 records .* Kept: record 1 .* record 3 .* record 4 .* 2 records/,
  );
});

test('in scripts without spaces, only the letters that differ are marked', async () => {
  const chinese = Array.from({ length: 300 }, (_, n) => String.fromCodePoint(0x5000 + n * 7)).join('');
  const thai = Array.from({ length: 300 }, (_, n) => String.fromCodePoint(0xe01 + (((n * n) % 307) % 46))).join('');
  const page = await renderReport([`${chinese}十本`, `${chinese}八本`, `${thai}กิน`, `${thai}กัน`]);
  assert.deepEqual(extractMarks(page).toSorted(), ['กั', 'กิ', '八', '十']);
});

test('a long page shows the places where it differs, and little else', async () => {
  const generateLongText = (changes) => generateWords('w', 20_000, changes).replace(/((?:\S+ ){12})/g, '$1\n');
  const pairs = extractSection(
    await renderReport([generateLongText(), generateLongText({ 7000: 'early', 19990: 'late' })]),
    'closest-calls',
  );
  assert.deepEqual(extractMarks(pairs), ['wkaaa', 'early', 'wettta', 'late']);
  assert.match(extractText(pairs), /… [^…]*wdttt\s+early wkaae [^…]*…/);
  assert.ok(pairs.length < 3000);
});

test('a first record far back in standard input is shown, though nothing is exported', async () => {
  const records = [
    ...generateRecords(300, 150),
    { text: generateWords('a', 200) },
    ...generateRecords(1500, 150).slice(300),
  ];
  records.push({ text: generateWords('a', 200, { 1: 'changed' }) });
  const outdir = createTempDirectory();
  const { code } = await runCleanllm(['clean', '-', '--outdir', outdir, '--export-format', 'none'], {
    input: toJsonl(records),
  });
  assert.equal(code, 0);
  assert.deepEqual(extractMarks(readReport(outdir)), ['ae', 'changed']);
  assert.deepEqual(readdirSync(outdir).sort(), [
    'REPORT.html',
    'SUMMARY.json',
    'clusters.json',
    'rejected.jsonl',
    'rows.jsonl',
  ]);
});

test('the page says why it has no text of a first record', async () => {
  const index = join(createTempDirectory(), 'index');
  await renderReport([generateWords('a', 200)], { index });
  const later = await renderReport([generateWords('a', 200, { 9: 'changed' })], { index });
  assert.match(
    extractText(later),
    /Kept record 0 of run \S+ Removed record 0 This record is from an earlier run.* changed /,
  );

  const huge = [generateWords('b', 160_000), generateWords('b', 160_000, { 9: 'changed' })];
  assert.match(await renderReport(huge, { maxChars: 2e6 }), /This record is too long/);
});

test('with masking on, no raw value is anywhere on the page', async () => {
  const values = ['ana.ruiz@example.org', '+44 20 7946 0958', '203.0.113.77'];
  const records = createRecordsContaining(values.join(', '));
  const options = { idField: 'id', removeBoilerplate: true };
  const [raw, masked] = [
    await renderReport(records, options),
    await renderReport(records, { ...options, pii: 'mask' }),
  ];
  for (const id of ['closest-calls', 'duplicates', 'examples', 'boilerplate']) {
    assert.ok(extractSection(raw, id).includes(values[0]), id);
    assert.ok(extractSection(masked, id).includes('[EMAIL]'), id);
  }
  const plan = await renderReport(records, { mode: 'manifest', pii: 'mask' });
  assert.match(plan, /\[EMAIL]/);
  for (const page of [masked, plan]) assert.doesNotMatch(page, /ruiz|7946|113\.77/);
});

test('a pair that differs only in masked values says so', async () => {
  const page = await renderReport(
    ['ana', 'bo'].map((name) => `${generateWords('a', 200)} ${name}@example.org`),
    { pii: 'mask' },
  );
  assert.match(extractSection(page, 'closest-calls'), /No word differs/);
});

test("users' markup is escaped, and the policy allows only the page's own style", async () => {
  const markup = createActiveMarkup('http://127.0.0.1:9');
  const page = await renderReport(createRecordsContaining(markup), {
    idField: 'id',
    removeBoilerplate: true,
    keepFields: [markup],
  });
  assert.doesNotMatch(page, /<script|<img|<i>|<b>bold|<!--|<meta http-equiv="refresh|href="j|\u202e/);
  assert.ok(extractText(page).includes(markup.replace('\u202e', '⟨U+202E⟩')));
  const [, style] = page.match(/<style>(.*?)<\/style>/s);
  assert.ok(page.includes(`content="default-src 'none'; style-src 'sha256-${hash('sha256', style, 'base64')}';`));
});

test('the lines removed as boilerplate are listed with their counts', async () => {
  const pages = generateRecords(12, 40).map(
    ({ text }, n) => `Home | Shop | Help\n${text}${n < 8 ? '\nAll rights reserved' : ''}`,
  );
  const page = await renderReport(pages, { removeBoilerplate: true });
  assert.match(
    extractText(extractSection(page, 'boilerplate')),
    /Removed 20 lines .* 12 Home \| Shop \| Help 8 All rights reserved/,
  );
  assert.equal(extractSection(await renderReport(pages), 'boilerplate'), '');
});

test('an early stop, a warning, a broken source and an empty one are said at the top', async () => {
  const extractHeader = (page) => extractText(page.match(/<header>.*<\/header>/s)[0]);
  const sameIdRecords = generateRecords(5, 20).map((record) => ({ ...record, id: 'same' }));
  const stopped = extractHeader(await renderReport(sameIdRecords, { maxRecords: 3, idField: 'id' }));
  assert.match(stopped, /stopped early.*RECORD_CAP_REACHED.*first 3 records.*2 records repeat the id/);

  const directory = createTempDirectory();
  writeFileSync(join(directory, 'in.jsonl'), `${toJsonl(generateRecords(2, 20))}{"text": secret\n{}\n`);
  await assert.rejects(cleanFiles(join(directory, 'in.jsonl'), directory));
  assert.match(extractHeader(readReport(directory)), /could not be read to its end.*SOURCE_PARSE_ERROR.*line 3/);
  assert.doesNotMatch(readReport(directory), /secret/);

  const empty = await renderReport([]);
  assert.match(extractHeader(empty), /Kept 0 of 0 records.*holds no records/);
  assert.doesNotMatch(empty, /NaN|undefined|Infinity/);
});

test('the page is small, and the same for any number of threads', async () => {
  const ids = { id: 'i'.repeat(2000), url: 'u'.repeat(2000), title: 't'.repeat(2000) };
  const originals = generateRecords(600, 200).map((record) => ({ ...record, ...ids }));
  const copies = originals.map((record, n) => ({ ...record, text: `${record.text} ${'more '.repeat(n % 9)}` }));
  const input = writeJsonl(join(createTempDirectory(), 'in.jsonl'), [...originals, ...copies]);
  const [one, three] = [createTempDirectory(), createTempDirectory()];
  await cleanFiles(input, one, { workers: 1, idField: 'id' });
  await cleanFiles(input, three, { workers: 3, idField: 'id' });
  assert.equal(readReport(one), readReport(three));
  assert.equal(readReport(one).match(/class="pair"/g).length, 8);
  assert.ok(readReport(one).length < 60_000);
});

test("a manifest's page gives the plan, the savings, and why nothing is deleted", async () => {
  const options = { mode: 'manifest', manifestStore: join(createTempDirectory(), 'store') };
  const createPages = (...names) =>
    names.map((name) => ({ url: `https://example.com/${name[0]}`, text: name.padEnd(10, '.') }));
  const first = await renderReport(createPages('a', 'b', 'c', 'd'), options);
  assert.match(extractText(first), /Upsert 4 items, delete none .* first run/);
  assert.doesNotMatch(first, /blocked/);

  const partial = extractText(await renderReport(createPages('a', 'b', 'c2', 'e'), options));
  assert.match(partial, /Deletion is blocked: completeSnapshot is not set. The input lacks 1 of the scope’s 4 sources/);
  assert.match(partial, /Embeddings needed 2 20 characters Embedding saved 50.0% 20 characters/);
  assert.match(partial, /New upsert 1 20.0% Changed upsert 1 20.0% Unchanged leave 2 40.0% Unknown leave 1 20.0%/);

  const gone = { url: 'https://example.com/e', text: 'Gone', crawl: { httpStatusCode: 404 } };
  const complete = extractText(
    await renderReport([...createPages('a', 'b', 'c2'), gone], { ...options, completeSnapshot: true }),
  );
  assert.match(complete, /Upsert 0 items, delete 2 .* Removed 2 items .*example.com\/d.* Not found 1 record left out/);
  assert.doesNotMatch(complete, /blocked/);
});

test('the page shows sample chunks as they will be embedded, and counts every chunk by size', async () => {
  const records = generateRecords(12, 200).map((record, n) => ({ ...record, title: `Guide ${encodeAsLetters(n)}` }));
  const { rows, files } = await cleanRecords(records, { chunking: true, chunkSize: 400, embeddingText: true });
  const section = extractSection(files['REPORT.html'], 'what-was-kept');
  const shown = [...section.matchAll(/<div class="text">(.*?)<\/div>/gs)].map(([, text]) => text);
  assert.equal(new Set(shown).size, 6);
  for (const text of shown) assert.ok(rows.some((row) => row.embedding_text === text));
  assert.equal(sumHistogram(section), rows.length);
  assert.match(extractText(section), new RegExp(` to ${Math.max(...rows.map((row) => row.embedding_tokens))}; `));
});

test('without chunking the page shows kept records, and never a rejected one', async () => {
  const section = extractSection(
    await renderReport([generateWords('a', 30), '#$% 12'], { quality: 'reject' }),
    'what-was-kept',
  );
  assert.ok(section.includes(generateWords('a', 30)));
  assert.doesNotMatch(section, /#\$%/);
});

test('masks are shown in their context, by type, only when masking is on', async () => {
  const records = [`${generateWords('a', 60)} write to ana@example.org today`, 'Call +44 20 7946 0958 after noon'];
  const section = extractSection(await renderReport(records, { pii: 'mask' }), 'masks');
  assert.deepEqual(extractMarks(section).sort(), ['[EMAIL]', '[PHONE]']);
  assert.match(extractText(section), /Email addresses 1 masked record 0 ….* write to \[EMAIL\] today/);
  assert.equal(extractSection(await renderReport(records), 'masks'), '');
});

test("a user stage's reason has its own funnel step and examples", async () => {
  const stage = {
    name: 'drafts',
    version: 1,
    processDocument: ({ text }) => (text.startsWith('DRAFT') ? { rejectReason: 'DRAFT_PAGE' } : undefined),
  };
  const page = await renderReport([`DRAFT ${generateWords('a', 30)}`, generateWords('b', 30), 'Short'], {
    stages: [stage],
    quality: 'reject',
  });
  assert.match(extractText(extractSection(page, 'what-was-removed')), /DRAFT_PAGE 1 33.3% Low quality 1 33.3% Kept 1/);
  assert.match(extractText(extractSection(page, 'examples')), /DRAFT_PAGE 1 removed .* DRAFT aa /);
});
