import assert from 'node:assert/strict';
import { test } from 'node:test';
import { getEncoding } from 'js-tiktoken';
import { cleanRecords } from '../../src/index.ts';
import { parseJsonl } from '../support/cli.ts';
import { cleanWithRejected, generateText, summarizeDecisions } from '../support/generated-text.ts';

const ENGLISH = 'The library opens at nine on weekdays, and everyone who lives in the town can borrow books there.';
const GERMAN = 'Die Bücherei öffnet werktags um neun Uhr, und alle Einwohner der Stadt können dort Bücher ausleihen.';
const o200k = getEncoding('o200k_base');

test('a kept row has the fields of the specification, in order', async () => {
  const { rows, files } = await cleanRecords([{ text: `${ENGLISH}  Ask desk@example.com.` }], { pii: 'mask' });
  const text = `${ENGLISH} Ask [EMAIL].`;
  assert.ok(rows[0].language_confidence > 0.9);
  assert.deepEqual(
    Object.entries(rows[0]),
    Object.entries({
      record_type: 'record',
      record_id: '0',
      source_ref: 'records#0',
      kept: true,
      reasons: [],
      cluster_id: null,
      duplicate_of: null,
      variant_of: null,
      similarity_estimate: null,
      language: 'en',
      language_confidence: rows[0].language_confidence,
      chars: text.length,
      tokens: o200k.encode(text).length,
      quality_flags: [],
      pii_counts: { email: 1 },
      text,
      url: null,
      title: null,
      fields: {},
    }),
  );
  assert.equal(files['cleaned.jsonl'], `${JSON.stringify({ text })}\n`);
});

test('a chunk row has the fields of the specification, in order, with offsets in code points', async () => {
  const text = `# Tides 🌊\n\n${generateText(1, 40)}\n\n## Ferries\n\n${generateText(2, 40)}`;
  const options = { chunking: true, chunkSize: 400, exportFormat: 'rag-chunks' };
  const { rows, files } = await cleanRecords([{ text, url: 'https://example.com/a' }], options);
  const second = text.slice(text.indexOf('## Ferries'));
  assert.match(`${rows[1].document_id} ${rows[1].chunk_id}`, /^[\da-f]{16} [\da-f]{24}$/);
  assert.deepEqual(
    Object.entries(rows[1]),
    Object.entries({
      record_type: 'chunk',
      document_id: rows[0].document_id,
      chunk_id: rows[1].chunk_id,
      chunk_index: 1,
      text: second,
      char_start: text.indexOf('## Ferries') - 1,
      char_end: text.length - 1,
      heading_path: ['Tides 🌊', 'Ferries'],
      page_start: null,
      page_end: null,
      approx_tokens: Math.ceil(second.length / 4),
      record_id: '0',
      source_url: 'https://example.com/a',
      tokens: o200k.encode(second).length,
      source_ref: 'records#0',
      title: null,
      language: 'en',
      quality_flags: [],
    }),
  );
  assert.deepEqual(parseJsonl(files['chunks.jsonl']), rows);
  assert.equal(files['cleaned.jsonl'], undefined);
});

test('chunk ids do not depend on position, and stay distinct when an id and a text repeat', async () => {
  const page = { id: 'k1', text: 'Gate A is closed.' };
  const options = { chunking: true, idField: 'id', exactDedup: false, nearDedup: false };
  const [alone] = (await cleanRecords([page], options)).rows;
  const { rows, summary } = await cleanRecords([{ id: 'k1', text: 'Lunch is at one.' }, page, page], options);
  assert.equal(rows[1].chunk_id, alone.chunk_id);
  assert.equal(new Set(rows.map((row) => row.chunk_id)).size, 3);
  assert.equal(new Set(rows.map((row) => row.source_ref)).size, 3);
  assert.match(summary.warnings[0], /^idField: 2 records repeat/);
});

test('a chunk that cannot fit chunkMaxTokens says so and is counted', async () => {
  const { rows, summary } = await cleanRecords(['𒀀𒈗'.repeat(40), ENGLISH], { chunking: true, chunkMaxTokens: 64 });
  assert.deepEqual(
    rows.map((row) => row.over_max_tokens),
    [true, undefined],
  );
  assert.equal(summary.chunks_over_max_tokens, 1);
});

test('every record is accounted for, and a too long one carries no text', async () => {
  const invalidRecords = [
    { text: ' \u200b ' },
    { text: { nested: 'x' } },
    { text: '🌊'.repeat(201) },
    { text: '🌊'.repeat(200) },
    { text: GERMAN },
  ];
  const records = [...invalidRecords, ...Array.from({ length: 10 }, (_, i) => `${ENGLISH} ${generateText(i, 8)}`)];
  const { summary, files } = await cleanRecords(records, { maxChars: 200, languages: ['EN-us'] });
  assert.deepEqual(
    parseJsonl(files['rejected.jsonl']).map((row) => [
      row.reasons[0],
      row.chars,
      row.text !== null,
      row.language,
      row.tokens,
    ]),
    [
      ['NO_TEXT', null, false, null, null],
      ['INVALID_TEXT', null, false, null, null],
      ['TOO_LONG', 201, false, null, null],
      ['LANGUAGE_FILTERED', 200, true, null, null],
      ['LANGUAGE_FILTERED', GERMAN.length, true, 'de', null],
    ],
  );
  assert.deepEqual([summary.records_read, summary.records_kept, summary.records_rejected], [15, 10, 5]);
  assert.deepEqual(summary.languages, { en: 10, de: 1, unknown: 1 });
});

test('token figures are exact percentiles of the kept records', async () => {
  const texts = Array.from({ length: 200 }, (_, i) => `a${' a'.repeat(i)}`);
  const { summary } = await cleanRecords(texts, { nearDedup: false });
  assert.deepEqual(summary.tokens, { total: 20_100, p50: 100, p90: 180, p99: 198, max: 200 });
});

test('quality flags, rejects or is off, and so does personal data', async () => {
  const texts = ['Call +44 20 7946 0958.'];
  const [[flagged], [rejected], [off]] = await Promise.all(
    [{}, { quality: 'reject' }, { quality: 'off', pii: 'off' }].map((options) => cleanWithRejected(texts, options)),
  );
  assert.deepEqual([flagged.kept, flagged.text, flagged.pii_counts], [true, texts[0], { phone: 1 }]);
  assert.ok(flagged.quality_flags.includes('TOO_SHORT'));
  assert.deepEqual(rejected.reasons, flagged.quality_flags);
  assert.deepEqual([off.quality_flags, off.pii_counts], [null, null]);
});

test('with masking, no output holds a raw value', async () => {
  const email = 'canary@example.com';
  const text = `# Ask ${email}\n\n${ENGLISH}`;
  const record = {
    id: email,
    url: `https://example.com/?to=${encodeURIComponent(email)}`,
    title: email,
    extra: { deep: [email, 4111111111111111] },
  };
  const records = [text, text, `${GERMAN} ${email}`, `${text} ${'x'.repeat(300)}`].map((text) => ({ ...record, text }));
  for (const chunking of [false, true]) {
    const options = {
      pii: 'mask',
      idField: 'id',
      keepFields: ['extra'],
      languages: ['en'],
      maxChars: 300,
      chunking,
      includeRejectedInDataset: true,
    };
    const result = await cleanRecords(records, options);
    assert.doesNotMatch(JSON.stringify(result), /canary|4111/);
    assert.deepEqual(result.rows[0].fields, { extra: { deep: ['[EMAIL]', '[CARD]'] } });
    assert.match(result.rows[0].record_id, /^[\da-f]{24}$/);
    assert.deepEqual(result.summary.reasons, { EXACT_DUPLICATE: 1, LANGUAGE_FILTERED: 1, TOO_LONG: 1 });
  }
});

test('text fields are joined; a literal dotted key wins; numbers are text; large integers keep their digits', async () => {
  const record = {
    'a.b': 'literal',
    a: { b: 'nested', c: [{ d: 'deep' }] },
    n: 0,
    none: null,
    id: 12345678901234567890n,
  };
  const options = { textFields: ['a.b', 'none', 'a.c.0.d', 'n'], idField: 'id', keepFields: ['id', 'a.b', 'toString'] };
  const { rows, summary } = await cleanRecords([record], options);
  assert.equal(rows[0].text, 'literal\n\ndeep\n\n0');
  assert.equal(rows[0].record_id, '12345678901234567890');
  assert.equal(JSON.stringify(rows[0].fields), '{"id":12345678901234567890,"a.b":"literal","toString":null}');
  assert.deepEqual(summary.warnings, ['keepFields: none of the first 1 records has the field toString.']);
});

test('the crawler preset falls back from empty markdown to text', async () => {
  const pages = [
    { markdown: '# One', text: 'no' },
    { markdown: ' ', text: 'Two' },
    { markdown: null, text: 'Three' },
  ];
  const rows = await cleanWithRejected(
    pages.map((page) => ({ ...page, url: 'https://example.com/', metadata: { title: 'Home' } })),
    { preset: 'website-content-crawler' },
  );
  assert.deepEqual(
    rows.map((row) => row.text),
    ['# One', 'Two', 'Three'],
  );
  assert.deepEqual([rows[0].url, rows[0].title], ['https://example.com/', 'Home']);
});

test("the PDF preset skips other rows and passes a chunk's origin through", async () => {
  const origin = { document_id: 'd1', heading_path: ['Guide', 'Setup'], page_start: 3, page_end: 4 };
  const records = [
    { record_type: 'document' },
    { record_type: 'chunk', text: `## Setup\n\n${ENGLISH}`, ...origin },
    { record_type: 'table' },
  ];
  const { rows, summary } = await cleanRecords(records, { preset: 'pdf-actor-chunks', chunking: true });
  assert.partialDeepStrictEqual(rows[0], { ...origin, source_ref: 'records#1' });
  assert.deepEqual(rows[0].heading_path, origin.heading_path);
  assert.deepEqual([summary.records_read, summary.records_skipped], [3, 2]);
  assert.deepEqual((await cleanWithRejected(records, { preset: 'pdf-actor-chunks' }))[0].fields, origin);
});

test('code, superscripts, Thai and ZWNJ come through unchanged, and special tokens are text', async () => {
  const texts = [
    '~~~python\nfor n in xs:\n    if n:\n        show(n)\n~~~',
    '10² m, ดื่มน้ำ',
    'کتاب\u200cها',
    'Each sample ends in <|endoftext|> here.',
    'upper\u2028lower',
  ];
  for (const chunking of [false, true]) {
    const rows = await cleanWithRejected(texts.slice(0, 4), { chunking });
    assert.deepEqual(
      rows.map((row) => row.text),
      texts.slice(0, 4),
    );
    assert.equal(rows[3].tokens, o200k.encode(texts[3], [], []).length);
  }
  assert.deepEqual(summarizeDecisions(await cleanWithRejected(texts.slice(4))), ['kept']);
});

test('an estimate counts what a run would charge', async () => {
  const records = [...Array.from({ length: 30 }, (_, i) => generateText(i % 20, 400)), ''];
  const { summary: real } = await cleanRecords(records, { chunking: true });
  const { rows } = await cleanRecords(records, { chunking: true, mode: 'estimate' });
  assert.deepEqual(rows, [
    {
      record_type: 'estimate',
      records_read: 31,
      records_billable: 30,
      chunks_projected: real.chunks_written,
      record_price_usd: 0.0001,
      chunk_price_usd: 0.00002,
      projected_price_usd: (300 + 2 * real.chunks_written) / 1e5,
    },
  ]);
});

test('INVALID_INPUT names every bad field at once', async () => {
  const options = {
    pii: 'hide',
    nearDupThreshold: 2,
    languages: ['en', 'xx'],
    chunkSize: 100,
    exportFormat: 'rag-chunks',
    chunkMaxTokens: 10,
    pi: 'mask',
  };
  await assert.rejects(cleanRecords([], options), ({ code, detail }) => {
    assert.equal(code, 'INVALID_INPUT');
    const named = detail.split('; ').map((problem) => problem.split(':')[0]);
    assert.deepEqual(named.sort(), [
      'chunkMaxTokens',
      'chunkOverlap',
      'exportFormat',
      'languages[1]',
      'nearDupThreshold',
      'pi',
      'pii',
    ]);
    return true;
  });
});

test('FIELD_MISSING comes above a fifth of the first records, lists the fields and suggests the preset', async () => {
  const pages = (missingCount) =>
    Array.from({ length: 10 }, (_, i) =>
      i < missingCount ? { url: 'u', markdown: 'secret' } : { text: generateText(i) },
    );
  assert.equal((await cleanRecords(pages(2), { preset: 'generic' })).summary.records_kept, 8);
  await assert.rejects(cleanRecords(pages(3), { preset: 'generic' }), {
    message:
      'FIELD_MISSING: 3 of the first 10 records have no text in text. Fields found: url, markdown, text. Set preset to website-content-crawler.',
  });
});

test('a numeric id or text is the same with and without kept fields', async () => {
  const records = [
    { id: JSON.rawJSON('7.0'), text: JSON.rawJSON('2.50') },
    { id: 2n ** 64n, text: 'Gate A' },
  ];
  for (const keepFields of [[], ['id']]) {
    const rows = await cleanWithRejected(records, { idField: 'id', keepFields });
    assert.deepEqual(
      rows.map((row) => `${row.record_id} ${row.text}`),
      ['7 2.5', '18446744073709551616 Gate A'],
    );
  }
});
