import assert from 'node:assert/strict';
import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { cleanFiles, dedupJsonl } from '../../src/index.ts';
import { openSource } from '../../src/io/sources/open-source.ts';
import { createTempDirectory, readJsonl, runCleanllm, toJsonl } from '../support/cli.ts';
import { generateText } from '../support/generated-text.ts';
import { cleanOnInlineQueue } from '../support/inline-queue.ts';
import { assertFailure, concatBytes, readSource, writeTree } from './support.ts';

const readUrls = async (location) => (await readSource(openSource(location))).values.map(({ url }) => url);
const readRows = (outdir) => readJsonl(join(outdir, 'rows.jsonl'));
const createPages = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, seed) => [`part-${seed % 3}/page-${seed}.md`, generateText(seed, 60)]),
  );
const CP1251_TEXT = Buffer.from('cfe0f0eeec20f3f5eee4e8f220eef220eff0e8f7e0ebe0', 'hex');

test('a stray file does not decide what kind of files a directory is read as', async () => {
  const rows = toJsonl([1, 2].map((seed) => ({ url: `row-${seed}`, text: generateText(seed, 60) })));
  assert.deepEqual(await readUrls(writeTree({ 'train.jsonl': rows, 'notes.txt': 'Exported on Monday.' })), [
    'row-1',
    'row-2',
  ]);
  const site = writeTree({ 'a.md': 'One', 'b.html': '<p>Two', 'sample.jsonl': rows });
  assert.deepEqual(await readUrls(site), ['a.md', 'b.html']);
});

test('each document is one record in path order, and other files are counted by extension', async () => {
  const [first, second, third] = [1, 2, 3].map((seed) => generateText(seed, 60));
  const root = writeTree({
    'guide/setup.MD': `# Setup\n\n${first}`,
    'about.txt': second,
    'guide/old.html.gz': gzipSync(`<title>Old page</title><nav><a href="/">Home</a></nav><main><p>${third}</p></main>`),
    '.git/notes.md': 'hidden',
    '.draft.md': 'hidden',
    'package.json': '{}',
    'a.png': '',
    'guide/b.png': '',
  });
  const outdir = join(root, 'out');
  // The second run must not read the first one's REPORT.html.
  for (let run = 0; run < 2; run++) {
    const { warnings } = await cleanFiles(root, outdir, { workers: 1 });
    assert.deepEqual(warnings, [`Skipped files of other kinds in ${root}: 2 .png, 1 .json.`]);
    assert.deepEqual(
      readRows(outdir).map(({ url, title, text }) => [url, title, text.split('\n').at(-1)]),
      [
        ['about.txt', null, second.split('\n').at(-1)],
        ['guide/old.html.gz', 'Old page', third.replaceAll(/\n+/g, ' ')],
        ['guide/setup.MD', 'Setup', first.split('\n').at(-1)],
      ],
    );
  }
  await assert.rejects(cleanFiles(root, root), /both an input and an output directory/);
});

test('the title is that of the front matter, or else the first heading outside code', async () => {
  const cases = [
    ['---\ntitle: Fares # draft\n---\n# Other', 'Fares'],
    ['\ufeff---\r\nid: 1\r\ntitle: "Fares: \\"new\\""\r\n---\r\n', 'Fares: "new"'],
    ["---\ntitle: 'It''s C#'\n---\n", "It's C#"],
    ['---\ntitle: >-\n  Fares and\n  passes\nid: 1\n---\n', 'Fares and passes'],
    ['+++\ntitle = "Fares"\n+++\n', 'Fares'],
    ['---\nsidebar:\n  title: Menu\n# comment\n---\n```\n# code\n```\n## **Fares**', 'Fares'],
    ['Fares\r=====\rText', 'Fares'],
    ['No heading.', null],
  ];
  for (const [content, expected] of cases) {
    const { values } = await readSource(openSource(writeTree({ 'a.md': content })));
    assert.deepEqual(values, [{ url: 'a.md', title: expected, text: content.replace('\ufeff', '') }]);
  }
});

test('a glob selects files, and URLs are relative to the directory that contains all inputs', async () => {
  const root = writeTree({ 'a/x.md': 'x', 'a/y.txt': 'y', 'a/deep/z.md': 'z', 'b/x.md': 'x', '[id]/p.md': 'p' });
  assert.deepEqual(await readUrls(`${root}/a/*.md`), ['x.md']);
  assert.deepEqual(await readUrls(`${root}/a/**/*.md`), ['deep/z.md', 'x.md']);
  assert.deepEqual(await readUrls(`${root}/{a,b}/x.*`), ['a/x.md', 'b/x.md']);
  assert.deepEqual(await readUrls(`${root}/[id]`), ['p.md']);
  assert.deepEqual(await readUrls(`${root}/[id]/*.md`), ['p.md']);
  assertFailure(await readSource(openSource(`${root}/*.csv`)), 'SOURCE_NOT_FOUND', /matches no file/);
  const { code } = await runCleanllm(['clean', 'a/deep', 'b/x.md', '--outdir', 'out', '--min-chars', '1'], {
    cwd: root,
  });
  assert.deepEqual([code, readRows(join(root, 'out')).map(({ url }) => url)], [0, ['a/deep/z.md', 'b/x.md']]);
});

test('a directory of data files is read as their records, without its README and metadata', async () => {
  const root = writeTree({
    'README.md': '# Card',
    'dataset_info.json': '{}',
    'b.jsonl': toJsonl([{ text: 'two' }]),
    'a.csv': 'text\none\n',
  });
  const warnings = [];
  const output = join(createTempDirectory(), 'out.jsonl');
  await dedupJsonl(root, output, { onWarning: (message) => warnings.push(message) });
  assert.deepEqual(readJsonl(output), [{ text: 'one' }, { text: 'two' }]);
  assert.match(warnings.join(), /1 \.json, 1 \.md/);
  await assert.rejects(dedupJsonl(root, join(root, 'b.jsonl')), /is also an input/);
  writeFileSync(join(root, 'c.jsonl'), '{"text":"three"}\n{"text":\n');
  await assert.rejects(dedupJsonl(root, output, { onWarning() {} }), /c\.jsonl: line 2/);
  assertFailure(await readSource(openSource(writeTree({ 'a.pdf': '' }))), 'UNSUPPORTED_FORMAT', /1 \.pdf/);
});

test('a named .txt file is one record, unless it holds JSON or a table with a text column', async () => {
  const readFile = async (content) =>
    (await readSource(openSource(join(writeTree({ 'a.txt': content }), 'a.txt')))).values;
  for (const content of ['{"text":"one"}\n', Buffer.from('\ufefftext\tid\r\none\t7\r\n', 'utf16le'), 'text\none\n']) {
    assert.equal((await readFile(content))[0].text, 'one');
  }
  for (const text of [
    'Dear Ann, hello.\nBye, Bo\n',
    'Question\nWhy?\n',
    'Input, output\nThey differ.\n',
    '[1] A note',
  ]) {
    assert.deepEqual(await readFile(text), [{ url: 'a.txt', title: null, text }]);
  }
});

test('symbolic links are followed, each directory is read once, and loops end', async () => {
  const outside = writeTree({ 'shared.md': 'x' });
  const root = join(writeTree({ 'docs/v2/a.md': 'x', 'sibling.md': 'x' }), 'docs');
  const links = { latest: 'v2', 'v2/self': '.', 'v2/up': '../..', linked: outside };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
  symlinkSync(root, join(outside, 'back'));
  assert.deepEqual(await readUrls(root), ['linked/shared.md', 'v2/a.md']);
});

test('each document is decoded on its own, and one that cannot be is rejected and named', async () => {
  const root = writeTree({
    'a.html': concatBytes(
      '<!-- <meta charset="utf-8"> --><meta http-equiv=Content-Type content="text/html; charset=cp1251">',
      CP1251_TEXT,
    ),
    'b.txt': Buffer.from('café', 'latin1'),
    'c.md': Buffer.from('\ufeffcafé', 'utf16le'),
    'd.txt': CP1251_TEXT,
    'e.md': concatBytes('é\n', [0xe9]),
    'f.md': Buffer.from('no mark', 'utf16le'),
    'g.txt': '%PDF-1.7',
  });
  await using source = await openSource(root);
  const { values } = await readSource(source);
  assert.match(values[0].html, /Паром уходит/);
  assert.deepEqual(values.map(({ text }) => text).slice(1), [
    'café',
    'café',
    undefined,
    undefined,
    undefined,
    undefined,
  ]);
  assert.match(source.warnings.join(), /d\.txt \(line 1 .*encoding.*e\.md \(line 2 .*f\.md .*UTF-16.*g\.txt .*PDF/);
  await assert.rejects(
    cleanFiles(writeTree({ 'a.txt': CP1251_TEXT }), createTempDirectory()),
    /SOURCE_PARSE_ERROR.*encoding option/,
  );
});

test('in manifest mode a deleted file is removed, and an unreadable file or directory is not', async () => {
  const volume = writeTree({ 'mounted.md': generateText(99, 60) });
  const root = writeTree(createPages(6));
  symlinkSync(volume, join(root, 'volume'));
  const options = { mode: 'manifest', completeSnapshot: true, manifestStore: createTempDirectory(), workers: 1 };
  async function planDeletions() {
    const outdir = createTempDirectory();
    await cleanFiles(root, outdir, options);
    return readRows(outdir).flatMap((row) => (row.action === 'delete' ? row.source_id : []));
  }
  await planDeletions();
  rmSync(join(root, 'part-0/page-0.md'));
  writeFileSync(join(root, 'part-1/page-1.md'), CP1251_TEXT);
  rmSync(join(root, 'part-2/page-2.md'));
  symlinkSync('missing', join(root, 'part-2/page-2.md'));
  assert.deepEqual(await planDeletions(), ['part-0/page-0.md']);
  rmSync(volume, { recursive: true });
  assert.deepEqual(await planDeletions(), []);
});

test('the queue splits a directory into shards and writes the same files as a local run', async () => {
  const pages = createPages(40);
  const root = writeTree({ ...pages, 'z.md': pages['part-0/page-0.md'], 'bad.txt': CP1251_TEXT, 'a.png': '' });
  const [local, queued] = [createTempDirectory(), createTempDirectory()];
  const options = { exportFormat: 'parquet', exportFields: ['url'], workers: 1 };
  const expected = await cleanFiles(root, local, options);
  assert.deepEqual(await cleanOnInlineQueue([root], queued, { ...options, shardBytes: 3000 }), expected);
  assert.deepEqual([expected.reasons, expected.warnings.length], [{ EXACT_DUPLICATE: 1, NO_TEXT: 1 }, 2]);
  for (const name of ['rows.jsonl', 'cleaned.parquet', 'rejected.jsonl']) {
    assert.deepEqual(readFileSync(join(queued, name)), readFileSync(join(local, name)));
  }
});
