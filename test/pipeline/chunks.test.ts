import assert from 'node:assert/strict';
import { test } from 'node:test';
import { getEncoding } from 'js-tiktoken';
import { parseInput } from '../../src/actor/input.ts';
import { cleanRecords } from '../../src/index.ts';
import { createTempDirectory } from '../support/cli.ts';
import { generateText } from '../support/generated-text.ts';

const EMBEDDING = { chunking: true, embeddingText: true };
const generateLines = (count, formatLine) => Array.from({ length: count }, (_, index) => formatLine(index)).join('\n');
const HEADER = '| Route | Fare |\n|---|---|';
const TABLE = `${HEADER}\n${generateLines(30, (index) => `| Harbour to island ${index} | ${index + 2} euros |`)}`;
const CODE = generateLines(40, (index) => `ship(crate_${index})`);

async function createChunkRows(markdown, options, title = 'Ferries') {
  const records = [{ url: 'https://example.com/a', markdown, metadata: { title } }];
  return (await cleanRecords(records, { preset: 'website-content-crawler', ...EMBEDDING, ...options })).rows;
}

test('two sentences and an inline image are one chunk', async () => {
  const rows = await createChunkRows(`Go north. ![Map](data:image/png;base64,${'iVBORw0K'.repeat(1200)}) Turn left.`);
  assert.deepEqual(
    rows.map(({ text }) => text),
    ['Go north. ![Map](data:image/png;base64,) Turn left.'],
  );
});

test('embedding_text starts with the title and the heading path, without a repeat', async () => {
  const [row] = await createChunkRows('# Ferries\n\n## [Fares](/fares)\n\nAdults pay nine euros.');
  assert.equal(row.embedding_text, `Ferries > Fares\n\n${row.text}`);
  const [withSiteName] = await createChunkRows('# Fares\n\nAdults pay nine euros.', {}, 'Fares | Harbour');
  assert.equal(withSiteName.embedding_text, `Fares | Harbour\n\n${withSiteName.text}`);
  const [untitled] = await createChunkRows('Adults pay nine euros.', {}, null);
  assert.equal(untitled.embedding_text, untitled.text);
});

test('every chunk of a split table has its header once', async () => {
  const rows = await createChunkRows(TABLE, { chunkSize: 300 });
  assert.ok(rows.length > 3);
  assert.equal(rows[0].embedding_text, `Ferries\n\n${rows[0].text}`);
  for (const row of rows.slice(1)) assert.equal(row.embedding_text, `Ferries\n\n${HEADER}\n${row.text}`);
});

test('rows after a cell of several paragraphs get the header of their table', async () => {
  const markdown = `${HEADER}\n| North | Free.\n\n${generateText(1, 60)}\n\n |\n| South | 4 euros |`;
  const rows = await createChunkRows(markdown, { chunkSize: 300, chunkOverlap: 0 });
  assert.ok(rows.at(-1).embedding_text.endsWith(`${HEADER}\n |\n| South | 4 euros |`));
});

for (const [opening, prefix, closing] of [
  ['````python', '', '````'],
  ['> ~~~', '> ', '> ~~~'],
]) {
  test(`a split fence ${opening} is closed and reopened`, async () => {
    const markdown = `${opening}\n${CODE.replace(/^/gm, prefix)}\n${closing}`;
    const rows = await createChunkRows(markdown, { chunkSize: 200, chunkOverlap: 0 }, null);
    assert.ok(rows.length > 2);
    const bodies = rows.map(({ embedding_text: text }) => {
      assert.ok(text.startsWith(`${opening}\n`) && text.endsWith(`\n${closing}`), text);
      return text.slice(opening.length + 1, -closing.length - 1);
    });
    assert.equal(bodies.join('\n'), CODE.replace(/^/gm, prefix));
  });
}

test('chunkMaxTokens bounds embedding_text, also under a long title and a long header', async () => {
  const encoding = getEncoding('o200k_base');
  const markdown = `# Fares\n\n${generateText(1, 300)}\n\n${TABLE.replace('Route', generateText(2, 100).replace(/\n/g, ' '))}`;
  for (const row of await createChunkRows(markdown, { chunkMaxTokens: 128 }, generateText(3, 200))) {
    assert.equal(row.embedding_tokens, encoding.encode(row.embedding_text).length);
    assert.equal(row.tokens, encoding.encode(row.text).length);
    assert.ok(row.embedding_tokens <= 128 && !row.over_max_tokens);
    assert.match(row.embedding_text, /… > Fares\n\n/);
  }
});

test('masking covers the title, a link label and a heading whose markup splits a value', async () => {
  const markdown = '# **canary**@example.com\n\nWrite to [canary](/a)@example.org.';
  const [row] = await createChunkRows(markdown, { pii: 'mask', stripLinks: true }, 'canary@example.net');
  assert.deepEqual([row.title, row.heading_path], ['[EMAIL]', ['[EMAIL]']]);
  assert.match(row.embedding_text, /^\[EMAIL\]\n\n.*Write to \[EMAIL\]\.$/s);
});

test('stripLinks applies before counting, and also to rejected rows', async () => {
  const text = 'See [the fares](https://example.com/fares) ![](a.png) today.';
  const records = [text, text, '![](b.png)'];
  const options = { stripLinks: true, includeRejectedInDataset: true };
  const { rows } = await cleanRecords(records, options);
  assert.deepEqual(
    rows.map((row) => [row.text, row.chars, row.tokens, row.reasons]),
    [
      ['See the fares today.', 20, 5, []],
      ['See the fares today.', 20, null, ['EXACT_DUPLICATE']],
      ['', 0, null, ['NO_TEXT']],
    ],
  );
});

test('chunkDedup drops later copies of a chunk, and changes no other row', async () => {
  const footer = `# Terms\n\n${generateText(9, 80)}`;
  const records = [1, 2, 3].map((seed) => `${footer}\n\n# Page\n\n${generateText(seed, 200)}\n\n${footer}`);
  const all = await cleanRecords(records, { chunking: true });
  const unique = await cleanRecords(records, { chunking: true, chunkDedup: true });
  const expected = all.rows.filter((row, index) => all.rows.findIndex(({ text }) => text === row.text) === index);
  assert.deepEqual(unique.rows, expected);
  assert.deepEqual([unique.summary.duplicate_chunks_dropped, unique.summary.chunks_written], [5, expected.length]);
  const { summary } = await cleanRecords(records, { chunking: true, chunkDedup: true, mode: 'estimate' });
  assert.equal(summary.chunks_projected, expected.length);
});

test('in manifest mode, a new title needs a new embedding only with embeddingText', async () => {
  for (const embeddingText of [true, false]) {
    const options = { mode: 'manifest', embeddingText, manifestStore: createTempDirectory() };
    await createChunkRows('Adults pay nine euros.', options, 'Fares');
    const [unchanged] = await createChunkRows('Adults pay nine euros.', options, 'Fares');
    assert.deepEqual([unchanged.state, unchanged.embedding_text], ['unchanged', undefined]);
    const [row] = await createChunkRows('Adults pay nine euros.', options, 'Prices');
    assert.equal(row.embedding_reusable, !embeddingText);
    assert.equal(row.embedding_text, embeddingText ? 'Prices\n\nAdults pay nine euros.' : undefined);
  }
});

for (const [options, name] of [
  [{ embeddingText: true }, 'embeddingText'],
  [{ chunkDedup: true }, 'chunkDedup'],
  [{ chunkDedup: true, chunking: true, mode: 'manifest' }, 'chunkDedup'],
  [{ stripLinks: true, preset: 'chat' }, 'stripLinks'],
]) {
  test(`${JSON.stringify(options)} is refused`, async () => {
    await assert.rejects(cleanRecords(['a'], options), new RegExp(`INVALID_INPUT: ${name}: `));
  });
}

test('a long page is kept locally, and by the Actor with chunking', async () => {
  const { summary } = await cleanRecords([generateText(1, 60_000)], { chunking: true });
  assert.ok(summary.records_kept === 1 && summary.chunks_written > 200_000 / 1500);
  const inputs = [{}, { chunking: true }, { chunking: true, maxChars: 300_000 }];
  assert.deepEqual(
    inputs.map((input) => parseInput(input).maxChars),
    [200_000, 5_000_000, 300_000],
  );
  assert.throws(() => parseInput({ chunking: true, maxChars: 5_000_001 }), /maxChars/);
});
