import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { decontaminateJsonl, dedupJsonl, selectJsonl } from '../../src/models/index.ts';
import { runPipeline } from '../../src/operations.ts';
import { readJsonl, writeJsonl } from '../support/cli.ts';
import { createChatRow, createEmbeddingModel, createTestFiles } from './tiny-models.ts';

const embedding = { model: createEmbeddingModel(), threads: 1 };
const semantic = { ...embedding, semantic: true };

async function runAndReadIds(operation, rows, options) {
  const { input, output } = createTestFiles(rows.map((row, id) => ({ id, ...row })));
  const report = await operation(input, output, options);
  return { report, ids: readJsonl(output).map(({ id }) => id) };
}

test('dedup keeps the first of the rows with similar embeddings', async () => {
  const rows = [
    createChatRow('buy a cheap car', 'red'),
    createChatRow('bake bread', 'red'),
    { instruction: 'Purchase inexpensive automobile', output: 'quick' },
    createChatRow('buy car', 'fence'),
    { text: 'cook a a a loaf' },
  ];
  const { ids, report } = await runAndReadIds(dedupJsonl, rows, semantic);
  assert.deepEqual(ids, [0, 1, 3]);
  assert.deepEqual(report.error_counts_by_reason, { semantic_duplicate: 2 });
  const getKeptIds = async (options) => (await runAndReadIds(dedupJsonl, rows, { ...semantic, ...options })).ids;
  assert.deepEqual(await getKeptIds({ semanticThreshold: 0.8 }), [0, 1]);
  assert.deepEqual(await getKeptIds({ semanticThreshold: 1 }), [0, 1, 3]);
  assert.deepEqual(await getKeptIds({ semanticBy: 'response' }), [0, 2, 3, 4]);
  assert.deepEqual(await getKeptIds({ by: 'record' }), [0, 1, 2, 3, 4]);
});

test('rows that differ in a number are kept, unless keepVariants is off', async () => {
  const rows = ['2 or 3', '4 or 3', '3 or 2'].map((numbers) =>
    createChatRow(`${'buy a cheap car '.repeat(3)}${numbers}`, 'a'),
  );
  assert.deepEqual((await runAndReadIds(dedupJsonl, rows, semantic)).ids, [0, 1]);
  assert.deepEqual((await runAndReadIds(dedupJsonl, rows, { ...semantic, keepVariants: false })).ids, [0]);
});

test('a pipeline dedup step with semantic: true runs the model', async () => {
  const { input, output } = createTestFiles([
    createChatRow('buy a cheap car', 'a'),
    createChatRow('purchase inexpensive automobile', 'a'),
  ]);
  const config = `${output}.pipeline.json`;
  writeFileSync(
    config,
    JSON.stringify({ version: 1, steps: [{ type: 'dedup', params: { input, output, ...semantic } }] }),
  );
  const { steps, warnings } = await runPipeline(config);
  assert.deepEqual([steps[0].summary.error_counts_by_reason, warnings], [{ semantic_duplicate: 1 }, []]);
  assert.equal(readJsonl(output).length, 1);
});

test('rows that differ in content that the model cannot embed are not duplicates', async () => {
  const createRowWithSystem = (text) => ({
    messages: [{ role: 'system', content: 'red fence '.repeat(20) }, ...createChatRow(text, 'a').messages],
  });
  const createRowWithImage = (url) =>
    createChatRow(
      [
        { type: 'text', text: 'which colour' },
        { type: 'image_url', image_url: { url } },
      ],
      'a',
    );
  const createLongRow = (ending) => createChatRow(`${'a '.repeat(5000)}${ending}`, 'a');
  const rows = [
    [createRowWithSystem('buy car'), createRowWithSystem('bake bread')],
    [createRowWithImage('one.png'), createRowWithImage('two.png')],
    [
      { ...createChatRow('which car', 'a'), images: ['one.png'] },
      { ...createChatRow('which car', 'a'), images: ['two.png'] },
    ],
    [createChatRow('สวัสดี ครับ', 'a'), createChatRow('ขอบคุณ มาก', 'a')],
    [createChatRow('', 'red'), createChatRow('', 'quick')],
    [createLongRow('paint'), createLongRow('quick')],
  ].flat();
  const { ids, report } = await runAndReadIds(dedupJsonl, rows, semantic);
  assert.deepEqual(ids, [...rows.keys()]);
  assert.deepEqual([report.semantic.truncated_texts, report.semantic.unreadable_texts], [2, 8]);
});

test('an English model skips other languages, and fails when no text is supported', async () => {
  const letters = [...'abcdefghijklmnopqrstuvwxyzкогда'].flatMap((letter) => [letter, `##${letter}`]).slice(1);
  const polish = [
    'Gdzie mogę kupić tani car, który nie jest bardzo stary?',
    'Czy ten car był już wcześniej naprawiany przez mechanika?',
  ];
  const rows = [...polish, 'car когда', 'car года', 'buy a car', 'purchase a car'].map((text) =>
    createChatRow(text, 'a'),
  );
  const english = { semantic: true, model: createEmbeddingModel(...letters, '?', ',', 'nevertheless') };
  assert.deepEqual(
    (await runAndReadIds(dedupJsonl, rows, { ...english, semanticThreshold: 0.7 })).ids,
    [0, 1, 2, 3, 4],
  );
  const other = { semantic: true, model: createEmbeddingModel(...letters, '?', ',') };
  assert.deepEqual((await runAndReadIds(dedupJsonl, rows, { ...other, semanticThreshold: 0.7 })).ids, [0]);
  await assert.rejects(runAndReadIds(dedupJsonl, rows.slice(0, 4), english), /can embed none of the texts.*--model/);
});

test('decontaminate catches a reworded question that n-grams miss, from the cache too', async () => {
  const { dir, input, output } = createTestFiles([
    createChatRow('paint a fence', 'a', 'whereabouts purchase inexpensive automobile', 'a'),
    createChatRow('where buy a cheap car', 'a'),
    createChatRow('which is true', 'a'),
    createChatRow('which is true cook loaf fast', 'a'),
    { id: 'x1', body: 'whereabouts purchase inexpensive automobile' },
  ]);
  const items = [
    { text: 'สวัสดี ครับ ขอบคุณ' },
    { text: 'where buy a cheap car' },
    { question: 'which is true', choices: ['bake bread', 'quick'] },
  ];
  const cacheDir = join(dir, 'cache');
  const options = { benchmarkFiles: [['exam', writeJsonl(join(dir, 'exam.jsonl'), items)]], mode: 'flag', cacheDir };
  const getFlags = async (extraOptions) => {
    const report = await decontaminateJsonl(input, output, { ...options, ...extraOptions });
    return [report.semantic?.paraphrased_records, ...readJsonl(output).map((row) => row._contaminated_by)];
  };
  assert.deepEqual(await getFlags({}), [undefined, '', 'exam:2', '', '', '']);
  const expected = [3, 'exam:2', 'exam:2', '', 'exam:3', 'exam:2'];
  assert.deepEqual(await getFlags(semantic), expected);
  assert.equal(readdirSync(cacheDir).length, 1);
  assert.deepEqual(await getFlags({ ...semantic, onPreparation: () => assert.fail('embedded again') }), expected);
  const benchmarkFiles = [...options.benchmarkFiles, ['thai', writeJsonl(join(dir, 'thai.jsonl'), items.slice(0, 1))]];
  await assert.rejects(getFlags({ ...semantic, benchmarkFiles }), /none of the texts of the benchmark thai/);
});

test('select trades score for diversity', async () => {
  const prompts = ['buy car', 'purchase automobile', 'buy automobile', 'bake bread', 'ขอบคุณ', 'paint fence'];
  const rows = prompts.map((prompt, rank) => ({ ...createChatRow(prompt, 'a'), _rm_score: rank === 0 ? 1e6 : -rank }));
  const getSelectedIds = async (diversityWeight) =>
    (await runAndReadIds(selectJsonl, rows, { ...embedding, top: 3, diversityWeight })).ids;
  assert.deepEqual(await getSelectedIds(0), [0, 1, 2]);
  assert.deepEqual(await getSelectedIds(0.3), [0, 3, 1]);
  assert.deepEqual(await getSelectedIds(1), [0, 3, 5]);
});

test('a model option without its enabling flag, or out of range, is refused', async () => {
  const rows = [createChatRow('a', 'a')];
  await assert.rejects(runAndReadIds(dedupJsonl, rows, { semanticThreshold: 0.9 }), /no effect without semantic/);
  await assert.rejects(runAndReadIds(decontaminateJsonl, rows, embedding), /no effect without semantic/);
  await assert.rejects(runAndReadIds(dedupJsonl, rows, { ...semantic, semanticThreshold: 85 }), /at most 1/);
  await assert.rejects(runAndReadIds(selectJsonl, rows, { top: 1, diversityWeight: 2 }), /at most 1/);
  await assert.rejects(runAndReadIds(dedupJsonl, rows, { ...semantic, device: 'tpu' }), /auto, cpu, cuda, webgpu/);
});
