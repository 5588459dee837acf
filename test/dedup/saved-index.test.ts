import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanFiles, cleanRecords } from '../../src/index.ts';
import { createTempDirectory, ROOT, readJsonl, toJsonl, writeJsonl } from '../support/cli.ts';
import { cleanWithRejected, createNearCopy, generateText, summarizeDecisions } from '../support/generated-text.ts';

const createPage = (name, text) => ({ url: `https://example.com/${name}`, text });
const getDecisions = async (records, options) => summarizeDecisions(await cleanWithRejected(records, options));
const findFile = (directory, prefix) =>
  join(
    directory,
    readdirSync(directory).find((name) => name.startsWith(prefix)),
  );

test("a later run rejects copies of an earlier run's records, and names the record and its run", async () => {
  const index = createTempDirectory();
  await cleanWithRejected([generateText(1), generateText(2)], { index });
  const rows = await cleanWithRejected(
    [generateText(3), generateText(2), createNearCopy(generateText(1)), generateText(3)],
    { index },
  );
  assert.deepEqual(summarizeDecisions(rows), ['kept', 'EXACT_DUPLICATE 1', 'NEAR_DUPLICATE 0', 'EXACT_DUPLICATE 0']);
  const run = rows[1].duplicate_of_run;
  assert.ok(readdirSync(index).includes(`segment-${run}-2.json`));
  assert.deepEqual(
    rows.map((row) => row.cluster_id),
    [null, `c1@${run}`, `c0@${run}`, 'c0'],
  );
  for (const name of readdirSync(index))
    assert.ok(!readFileSync(join(index, name), 'latin1').includes(generateText(1).slice(0, 20)));
});

test('a changed page is an update, also when it changes back; an unchanged one is a duplicate', async () => {
  const index = createTempDirectory();
  const [first, second] = [generateText(1), createNearCopy(generateText(1))];
  const weeks = [];
  for (const text of [first, first, second, second, first, first])
    weeks.push(...(await getDecisions([createPage('a', text)], { index })));
  assert.deepEqual(weeks, ['kept', 'EXACT_DUPLICATE 0', 'kept', 'EXACT_DUPLICATE 0', 'kept', 'EXACT_DUPLICATE 0']);
  assert.deepEqual(await getDecisions([createPage('b', createNearCopy(second))], { index }), ['NEAR_DUPLICATE 0']);
});

test('row numbers reused as ids do not pass a copy of another row off as an update', async () => {
  const options = { index: createTempDirectory(), idField: 'id' };
  await cleanWithRejected(
    [
      { id: 1, text: generateText(1) },
      { id: 2, text: generateText(2) },
    ],
    options,
  );
  const later = [
    { id: 1, text: createNearCopy(generateText(2)) },
    { id: 2, text: `${generateText(2)} More.` },
  ];
  assert.deepEqual(await getDecisions(later, options), ['NEAR_DUPLICATE 2', 'kept']);
});

test('read-only, the index keeps a test set out even under its own URLs, and does not grow', async () => {
  const index = createTempDirectory();
  const options = { index, dedupIndexReadOnly: true };
  await assert.rejects(cleanWithRejected([generateText(1)], options), { code: 'INVALID_INDEX' });
  await cleanWithRejected([createPage('a', generateText(1))], { index });
  const before = readdirSync(index);
  assert.deepEqual(await getDecisions([createPage('a', createNearCopy(generateText(1))), generateText(2)], options), [
    'NEAR_DUPLICATE 0',
    'kept',
  ]);
  assert.deepEqual(readdirSync(index), before);
});

test('two runs at once both add their records, and a segment without its marker is invisible', async () => {
  const index = createTempDirectory();
  await cleanWithRejected([generateText(3)], { index });
  rmSync(findFile(index, 'segment-'));
  await Promise.all([cleanWithRejected([generateText(1)], { index }), cleanWithRejected([generateText(2)], { index })]);
  assert.deepEqual(await getDecisions([generateText(1), generateText(2), generateText(3)], { index }), [
    'EXACT_DUPLICATE 0',
    'EXACT_DUPLICATE 0',
    'kept',
  ]);
});

test('an index that is damaged, newer, or made with other settings is refused', async () => {
  const damages = [
    ['part-', (bytes) => bytes.fill(7, 20, 21), /damaged record, part-/],
    ['segment-', (bytes) => bytes.subarray(0, 50), /damaged record, segment-/],
    ['segment-', (bytes) => `${bytes}`.replace('"sequence":1', '"sequence":2'), /damaged record, segment-/],
    ['segment-', (bytes) => `${bytes}`.replace('"version":2', '"version":99'), /format version/],
  ];
  for (const [prefix, damage, message] of damages) {
    const index = createTempDirectory();
    await cleanWithRejected([generateText(1)], { index });
    await assert.rejects(
      cleanWithRejected([generateText(1)], { index, nearDupThreshold: 0.7 }),
      /nearDupThreshold 0.85, not 0.7/,
    );
    writeFileSync(findFile(index, prefix), damage(readFileSync(findFile(index, prefix))));
    await assert.rejects(cleanWithRejected([generateText(1)], { index }), { code: 'INVALID_INDEX', message });
  }
});

test('an index of format version 1 still matches the records that it was made from', async () => {
  const texts = readJsonl(join(ROOT, 'test/fixtures/index-v1/records.jsonl')).map(({ text }) => text);
  const options = { index: join(ROOT, 'test/fixtures/index-v1'), dedupIndexReadOnly: true };
  assert.deepEqual(
    await getDecisions(texts, options),
    texts.map((_, i) => `EXACT_DUPLICATE ${i}`),
  );
  const rows = await cleanWithRejected(
    texts.map((text) => `${text} !`),
    options,
  );
  assert.deepEqual(
    rows.map((row) => [row.duplicate_of, row.similarity_estimate]),
    texts.map((_, i) => [`${i}`, 1]),
  );
});

test("an exact copy of an earlier run's near duplicate names the first of the group, as in one run", async () => {
  const index = createTempDirectory();
  const [, near] = await cleanWithRejected([generateText(1), createNearCopy(generateText(1))], { index });
  const [copy] = await cleanWithRejected([createNearCopy(generateText(1))], { index });
  assert.deepEqual([copy.duplicate_of, copy.similarity_estimate], ['0', near.similarity_estimate]);
});

test('a run that failed or was interrupted can be repeated without losing its first records', async () => {
  const [index, outdir, file] = [createTempDirectory(), createTempDirectory(), join(createTempDirectory(), 'in.jsonl')];
  const lines = toJsonl(Array.from({ length: 600 }, (_, i) => ({ text: generateText(i, 12) })));
  writeFileSync(file, `${lines}{broken}\n`);
  await assert.rejects(cleanFiles(file, outdir, { index }), { code: 'SOURCE_PARSE_ERROR' });
  writeFileSync(file, lines);
  const stop = new AbortController();
  const stopped = await cleanFiles(file, outdir, { index, signal: stop.signal, onProgress: () => stop.abort() });
  assert.deepEqual([stopped.stop_reason, stopped.records_kept], ['ABORTED', 500]);
  assert.equal((await cleanFiles(file, outdir, { index })).records_kept, 600);
});

const writeTexts = (texts) =>
  writeJsonl(
    join(createTempDirectory(), 'in.jsonl'),
    texts.map((text) => ({ text })),
  );
const readKeptTexts = (outdir) => readJsonl(join(outdir, 'cleaned.jsonl')).map(({ text }) => text);

test('repeating a run into its output directory supersedes it, also after later runs', async () => {
  const [index, outdir] = [createTempDirectory(), createTempDirectory()];
  const texts = [1, 2, 3, 4].map((seed) => generateText(seed));
  const file = writeTexts(texts.slice(0, 3));
  await cleanFiles(writeTexts([texts[0]]), createTempDirectory(), { index });
  for (let repeat = 0; repeat < 3; repeat++) {
    await cleanFiles(file, outdir, { index });
    assert.deepEqual(readKeptTexts(outdir), texts.slice(1, 3));
    await cleanWithRejected([createNearCopy(texts[1]), generateText(10 + repeat)], { index });
  }
  appendFileSync(file, toJsonl([{ text: texts[3] }]));
  await cleanFiles(file, outdir, { index });
  assert.deepEqual(readKeptTexts(outdir), texts.slice(1));
  assert.equal((await cleanRecords(texts, { index })).summary.records_kept, 0);
});

test('a repeat removes the files of the run that it supersedes, unless it fails', async () => {
  const [index, outdir] = [createTempDirectory(), createTempDirectory()];
  await cleanRecords([generateText(0)], { index });
  writeFileSync(join(index, 'notes.txt'), 'Not part of the index.');
  const otherFiles = readdirSync(index);
  const file = writeTexts(Array.from({ length: 1100 }, (_, i) => generateText(i + 1, 12)));
  await cleanFiles(file, outdir, { index });
  const firstFiles = readdirSync(index);
  await cleanFiles(file, outdir, { index });
  const secondFiles = readdirSync(index);
  assert.deepEqual([secondFiles.length, secondFiles.filter((name) => firstFiles.includes(name))], [5, otherFiles]);
  appendFileSync(file, '{broken}\n');
  await assert.rejects(cleanFiles(file, outdir, { index }), { code: 'SOURCE_PARSE_ERROR' });
  assert.deepEqual(readdirSync(index), secondFiles);
});

test('a run that is loading a segment while a repeat removes it loads the new one', async () => {
  const [index, outdir, file] = [createTempDirectory(), createTempDirectory(), writeTexts([generateText(1)])];
  await cleanFiles(file, outdir, { index });
  // Rows 500 to 1,000 are read after the markers and before the parts.
  async function* generateRecords() {
    yield generateText(1);
    for (let i = 0; i < 900; i++) yield generateText(i, 6);
    await cleanFiles(file, outdir, { index });
  }
  const [row] = await cleanWithRejected(generateRecords(), { index });
  assert.ok(readdirSync(index).includes(`segment-${row.duplicate_of_run}-1.json`));
});

test('another input into the same output directory is compared with the earlier run', async () => {
  const [index, outdir] = [createTempDirectory(), createTempDirectory()];
  await cleanFiles(writeTexts([generateText(1), generateText(2)]), outdir, { index });
  await cleanFiles(writeTexts([generateText(1), generateText(3)]), outdir, { index });
  assert.deepEqual(readKeptTexts(outdir), [generateText(3)]);
});

test('a run whose records all match one earlier run names that run', async () => {
  const index = createTempDirectory();
  await cleanRecords([generateText(1), generateText(2)], { index });
  const { rows, summary } = await cleanRecords([generateText(2)], { index, includeRejectedInDataset: true });
  assert.match(summary.warnings[0], new RegExp(`1 of 1 are duplicates of run ${rows[0].duplicate_of_run} `));
});

test('two runs cannot share an output directory', async () => {
  const [file, outdir] = [writeTexts([generateText(1)]), createTempDirectory()];
  const results = await Promise.allSettled([cleanFiles(file, outdir), cleanFiles(file, outdir)]);
  assert.match(
    results.map(({ reason }) => reason?.message).join(''),
    /^OUTPUT_FAILED: another run is writing to [^:]*$/,
  );
  assert.equal((await cleanFiles(file, outdir)).records_kept, 1);
});

test('variants are kept across runs, and their copies are found', async () => {
  const index = createTempDirectory();
  const texts = Array.from(
    { length: 200 },
    (_, i) => `${generateText(1, 900)} It costs ${i} euros. ${generateText(2, 900)}`,
  );
  await cleanRecords(texts.slice(0, -1), { index });
  const rows = await cleanWithRejected([texts.at(-1), ...[90, 100, 110].map((i) => createNearCopy(texts[i]))], {
    index,
  });
  assert.deepEqual(summarizeDecisions(rows), ['kept', 'NEAR_DUPLICATE 90', 'NEAR_DUPLICATE 100', 'NEAR_DUPLICATE 110']);
  assert.deepEqual([rows[0].variant_of, rows[0].variant_of_run], ['0', rows[1].duplicate_of_run]);
});

test('an index without digests cannot serve a run that keeps variants', async () => {
  const index = createTempDirectory();
  await cleanRecords([generateText(1)], { index });
  await cleanRecords([generateText(2)], { index, keepVariants: false });
  await assert.rejects(cleanRecords([generateText(3)], { index }), /made with keepVariants false/);
});

test('an index that cannot fit in memory is refused with the memory that it needs', async () => {
  const index = createTempDirectory();
  await cleanRecords([generateText(1)], { index });
  const marker = findFile(index, 'segment-');
  renameSync(marker, marker.replace(/-1\.json$/, '-900000000000.json'));
  await assert.rejects(cleanRecords([generateText(2)], { index }), /holds 900,000,000,000 records and needs [\d,]+ MB/);
});

test('a run adds to an index of format version 1', async () => {
  const index = createTempDirectory();
  cpSync(join(ROOT, 'test/fixtures/index-v1'), index, { recursive: true });
  const [{ text }] = readJsonl(join(index, 'records.jsonl'));
  assert.deepEqual(await getDecisions([text, generateText(1)], { index }), ['EXACT_DUPLICATE 0', 'kept']);
  assert.deepEqual(await getDecisions([text, generateText(1)], { index }), ['EXACT_DUPLICATE 0', 'EXACT_DUPLICATE 1']);
});
