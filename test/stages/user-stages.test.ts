import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanFiles, cleanFilesOnQueue, cleanRecords } from '../../src/index.ts';
import { createChatRow } from '../support/chats.ts';
import { createTempDirectory, parseJsonl, readJson, readJsonl, runCleanllm, writeJsonl } from '../support/cli.ts';
import { generateText, summarizeDecisions } from '../support/generated-text.ts';
import { cleanOnInlineQueue } from '../support/inline-queue.ts';
import { diffDirectories } from '../support/queue.ts';

const createStage = (processDocument, name = 'mine', version = 1) => ({ name, version, processDocument });

function writeStageModule(body, name = 'mine') {
  const path = join(createTempDirectory(), `${name}.mjs`);
  writeFileSync(path, `export default { name: '${name}', version: 1, processDocument(document) {\n${body}\n} };`);
  return path;
}

const writeTexts = (count) =>
  writeJsonl(
    join(createTempDirectory(), 'in.jsonl'),
    Array.from({ length: count }, (_, index) => ({ text: generateText(index % (count - 9), 8) })),
  );

test('stages give the same bytes inline, on threads and on the queue', async () => {
  const file = writeTexts(6000);
  const stages = [
    writeStageModule('if (document.position % 7 === 0) return { rejectReason: "SEVENTH" };', 'first'),
    writeStageModule('document.annotations.seen_at = document.position; return { text: document.text + "!" };'),
  ];
  const [inline, threaded, queued] = [createTempDirectory(), createTempDirectory(), createTempDirectory()];
  const { code } = await runCleanllm([
    'clean',
    file,
    '--outdir',
    threaded,
    '--workers',
    '2',
    ...stages.flatMap((path) => ['--stage', path]),
  ]);
  await cleanFiles(file, inline, { stages, workers: 1 });
  await cleanOnInlineQueue([file], queued, { stages });
  assert.equal(code, 0);
  assert.deepEqual([diffDirectories(inline, threaded), diffDirectories(inline, queued)], [[], []]);
  assert.equal(readJson(join(inline, 'SUMMARY.json')).reasons.SEVENTH, 858);
  assert.deepEqual(readJsonl(join(inline, 'rejected.jsonl'))[0].reasons, ['SEVENTH']);
  assert.ok(
    readJsonl(join(inline, 'rows.jsonl')).every((row) => `${row.seen_at}` === row.record_id && row.text.endsWith('!')),
  );
  assert.match(readFileSync(join(inline, 'REPORT.html'), 'utf8'), /SEVENTH/);
});

test('a stage sees normalized, unmasked text, and its text and annotations are masked', async () => {
  const stage = createStage(({ text, annotations }) => {
    annotations.copy = text;
    return text.startsWith('Drop') ? { rejectReason: 'DROPPED' } : { text: `${text} or bob@example.com` };
  });
  const records = ['Write   to ann@example.com', 'Drop ann@example.com'];
  const { rows, files } = await cleanRecords(records, { stages: [stage], pii: 'mask', chunking: true });
  assert.partialDeepStrictEqual(rows, [{ text: 'Write to [EMAIL] or [EMAIL]', copy: 'Write to [EMAIL]' }]);
  assert.partialDeepStrictEqual(parseJsonl(files['rejected.jsonl']), [{ text: 'Drop [EMAIL]', copy: 'Drop [EMAIL]' }]);
  assert.doesNotMatch(Object.values(files).join(), /@example/);
});

test('the duplicate check sees edits, and a rejected record removes no other', async () => {
  const stage = createStage(({ text, row }) => (row.draft ? { rejectReason: 'DRAFT' } : { text: text.slice(0, 3) }));
  const records = [{ text: 'abc', draft: true }, { text: 'abc 1' }, { text: 'abc 2' }];
  const { rows } = await cleanRecords(records, { stages: [stage], includeRejectedInDataset: true });
  assert.deepEqual(summarizeDecisions(rows), ['DRAFT', 'kept', 'EXACT_DUPLICATE 1']);
});

test('editText edits each turn of a conversation', async () => {
  const stage = createStage((document) => document.editText((text) => text.toUpperCase()));
  const { files } = await cleanRecords([createChatRow('Where?', 'Here.')], { preset: 'chat', stages: [stage] });
  assert.deepEqual(parseJsonl(files['cleaned.jsonl']), [createChatRow('WHERE?', 'HERE.')]);
});

test('manifest mode applies stages, languages and quality rejection', async () => {
  const pages = [
    generateText(1),
    `DRAFT ${generateText(2)}`,
    'Die Bücherei öffnet am Montag um neun Uhr und schließt am späten Abend wieder.',
    'This page is very short indeed.',
  ].map((text, index) => ({ url: `https://example.com/${index}`, text }));
  const stage = createStage(({ text, annotations }) => {
    annotations.team = 'docs';
    return { rejectReason: text.startsWith('DRAFT') ? 'DRAFT' : undefined };
  });
  const options = { mode: 'manifest', stages: [stage], languages: ['en'], quality: 'reject' };
  const { rows, summary } = await cleanRecords(pages, options);
  assert.deepEqual(
    rows.map(({ url, fields }) => [url, fields]),
    [['https://example.com/0', { team: 'docs' }]],
  );
  assert.deepEqual(summary.reasons, { DRAFT: 1, LANGUAGE_FILTERED: 1, TOO_SHORT: 1 });
});

test('a stage that throws fails the run with its name and the position, and without the text', async () => {
  const file = writeTexts(3000);
  const stages = [writeStageModule('if (document.position === 2500) throw new RangeError(document.text);')];
  const detail = 'stage mine failed on the record at position 2500: it threw RangeError at mine.mjs:2';
  await assert.rejects(cleanFiles(file, createTempDirectory(), { stages }), { code: 'STAGE_FAILED', detail });
  await assert.rejects(cleanOnInlineQueue([file], createTempDirectory(), { stages }), { detail: `${file}: ${detail}` });
});

for (const [processDocument, expected] of [
  [async () => {}, /must be synchronous/],
  [() => true, /must return undefined/],
  [() => ({ reject: 'X' }), /must return undefined/],
  [() => ({ text: 7 }), /must be a string, not number/],
  [({ text }) => ({ rejectReason: `${text}\n` }), /rejectReason must be a code/],
  [({ annotations }) => void Object.assign(annotations, { kept: false }), /annotation kept is the name of a built-in/],
]) {
  test(`a stage that breaks the contract is named: ${expected.source}`, () =>
    assert.rejects(cleanRecords(['Some text'], { stages: [createStage(processDocument)] }), {
      code: 'STAGE_FAILED',
      message: expected,
    }));
}

test('invalid stages are refused before the run', async () => {
  const cleanWith = (...stages) => cleanRecords(['Some text'], { stages });
  await assert.rejects(cleanWith('./absent.mjs'), /INVALID_INPUT: stages: .\/absent.mjs is not a file/);
  await assert.rejects(cleanWith({ name: 'x' }), /needs a numeric version, a processDocument function/);
  await assert.rejects(
    cleanWith(
      createStage(() => {}),
      createStage(() => {}),
    ),
    /two stages have the name mine/,
  );
  const queueOptions = { queue: 'redis://127.0.0.1:9', stages: [createStage(() => {})] };
  await assert.rejects(cleanFilesOnQueue([writeTexts(10)], createTempDirectory(), queueOptions), /must be a module/);
});

test('a saved index requires the same stages and versions', async () => {
  const index = createTempDirectory();
  const cleanWith = (...stages) => cleanRecords([generateText(1)], { index, stages });
  await cleanWith(createStage(() => {}));
  await assert.rejects(cleanWith(createStage(() => {}, 'mine', 2)), /stages \["mine@1"\], not \["mine@2"\]/);
  await assert.rejects(cleanWith(), { code: 'INVALID_INDEX' });
});
