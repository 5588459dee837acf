import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { cleanRecords } from '../../src/run/local.ts';
import { createTempDirectory, ROOT, readJsonl, runCleanllm } from '../support/cli.ts';
import { createWeeklyPlanner } from './support.ts';

// Releases 0.1.0 (version 1) and 0.2.0 (version 2) wrote these from the inputs beside them. Users hold such files, so
// never regenerate them.
const getFixturePaths = (version: number) =>
  ['', '-input'].map((suffix) => join(ROOT, `test/fixtures/manifest-v${version}${suffix}.jsonl`));
const [FIXTURE, INPUT] = getFixturePaths(1);
const manifest = readFileSync(FIXTURE, 'utf8');
const lines = manifest.trimEnd().split('\n');

function planAgainst(content, name = 'NEXT_MANIFEST.jsonl') {
  const previousManifest = join(createTempDirectory(), name);
  writeFileSync(previousManifest, content);
  return cleanRecords(readJsonl(INPUT), { mode: 'manifest', manifestScope: 'pages', pii: 'mask', previousManifest });
}

const SCOPES = {
  pages: { pii: 'mask' },
  chunks: { chunking: true, chunkSize: 200, chunkOverlap: 30, parserVersion: 'p1', chunkerVersion: 'c1' },
};

for (const version of [1, 2]) {
  for (const [manifestScope, options] of Object.entries(SCOPES)) {
    test(`a version ${version} manifest is read, and its ${manifestScope} still hash the same`, async () => {
      const [previousManifest, input] = getFixturePaths(version);
      const common = { mode: 'manifest', completeSnapshot: true, keepFields: ['audience'] };
      const { summary } = await cleanRecords(readJsonl(input), {
        ...common,
        previousManifest,
        manifestScope,
        ...options,
      });
      assert.deepEqual(summary.actions, { upsert: 0, delete: 0, none: 8, review: 0 });
      assert.ok(summary.states.unchanged >= 3 && summary.states.other_scope >= 3);
    });
  }
}

test('a manifest holds no text', async () => {
  const { files, rows } = await cleanRecords(readJsonl(INPUT), { mode: 'manifest' });
  assert.match(rows[0].text, /north pier/);
  assert.doesNotMatch(files['NEXT_MANIFEST.jsonl'], /north pier/);
});

test('a manifest may have been compressed, or saved with a BOM and CRLF', async () => {
  for (const planned of [planAgainst(gzipSync(manifest), 'm.jsonl.gz'), planAgainst(`\uFEFF${lines.join('\r\n')}`)]) {
    assert.equal((await planned).summary.states.unchanged, 3);
  }
});

test('a manifest cut at any point is refused', async () => {
  const lineEnds = [...manifest.trimEnd().matchAll(/\n/g)].map((match) => match.index + 1);
  for (const length of [0, 1, 40, ...lineEnds, ...lineEnds.map((end) => end + 30), manifest.length - 2]) {
    await assert.rejects(planAgainst(manifest.slice(0, length)), { code: 'INVALID_MANIFEST' }, `at ${length}`);
  }
  await assert.rejects(planAgainst(gzipSync(manifest).subarray(0, -20), 'm.jsonl.gz'), { code: 'INVALID_MANIFEST' });
});

for (const [fault, content, message] of [
  ['a later version', manifest.replace('"version":1', '"version":3'), /unknown format version/],
  ['another file', readFileSync(INPUT), /is not a NEXT_MANIFEST\.jsonl/],
  [
    'a negative length',
    readFileSync(getFixturePaths(2)[0], 'utf8').replace('"chars":', '"chars":-'),
    /line 2: chars must/,
  ],
  ['no header', lines.slice(1).join('\n'), /is not a NEXT_MANIFEST\.jsonl/],
  ['two manifests joined', manifest + manifest, new RegExp(`corrupt at line ${lines.length + 1}`)],
  ['a repeated entry', `${manifest}${lines[1]}\n`, /repeats an item key/],
  ['a shortened hash', manifest.replace(/"content_hash":"./, '"content_hash":"'), /line 2: content_hash must be 32/],
]) {
  test(`${fault} is refused with its cause`, () => assert.rejects(planAgainst(content), message));
}

test('a named manifest that is missing fails the command, and never means a first run', async () => {
  const [cwd, manifestStore] = [createTempDirectory(), createTempDirectory()];
  mkdirSync(join(cwd, 'dangling'));
  writeFileSync(join(cwd, 'dangling/LATEST'), '{"manifest_key":"MANIFEST-1.jsonl"}');
  for (const flags of [
    ['--previous-manifest', 'last/NEXT_MANIFEST.jsonl'],
    ['--manifest-store', manifestStore, '--previous-manifest-key', 'MANIFEST-1.jsonl'],
    ['--manifest-store', 'dangling'],
  ]) {
    const { code, stderr } = await runCleanllm(['clean', INPUT, '--outdir', 'out', '--mode', 'manifest', ...flags], {
      cwd,
    });
    assert.equal(code, 2);
    assert.match(stderr, /INVALID_MANIFEST: the previous manifest \S+ is not there/);
    assert.ok(!existsSync(join(cwd, 'out')));
  }
});

test('a store whose pointer is corrupt is no first run either', async () => {
  const manifestStore = createTempDirectory();
  writeFileSync(join(manifestStore, 'LATEST'), '{"manif');
  await assert.rejects(cleanRecords(readJsonl(INPUT), { mode: 'manifest', manifestStore }), /LATEST/);
});

test('a store of release 0.1.0 migrates without upserts, and from then on detects metadata changes', async () => {
  const manifestStore = createTempDirectory();
  writeFileSync(join(manifestStore, 'MANIFEST-old.jsonl'), manifest);
  const pointer = '{"manifest_key":"MANIFEST-old.jsonl","previous_manifest_key":null,"run_id":"old"}';
  writeFileSync(join(manifestStore, 'LATEST'), pointer);
  const planWeek = createWeeklyPlanner({ manifestStore, manifestScope: 'pages', pii: 'mask' });
  const withTitle = (title) => readJsonl(INPUT).map((page) => ({ ...page, title }));

  const migrated = await planWeek(withTitle('Ferry'));
  assert.deepEqual(migrated.summary.actions, { upsert: 0, delete: 0, none: 8, review: 0 });
  assert.match(migrated.files['NEXT_MANIFEST.jsonl'], /^\{"format":"[^"]+","version":2,/);
  assert.deepEqual(
    migrated.entries.map(({ metadata_hash, chars, ...entry }) => [entry, metadata_hash !== null, chars !== null]),
    lines.slice(1).map((line, index) => [JSON.parse(line), index < 3, index < 3]),
  );
  assert.deepEqual((await planWeek(withTitle('Boat'))).summary.embeddings, { needed: 0, reused: 3 });
});

test('a version 1 manifest has no sizes, but pages that become one text are still held', async () => {
  const junk = readJsonl(INPUT).map(({ url }) => ({ url, text: 'Sit tight, skipper.' }));
  const { summary } = await cleanRecords(junk, { mode: 'manifest', manifestScope: 'pages', previousManifest: FIXTURE });
  assert.deepEqual([summary.hold.reason, summary.actions.upsert], ['CONTENT_COLLAPSE', 0]);
});
