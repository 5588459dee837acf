import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { scoreRmJsonl } from '../../src/models/index.ts';
import { createTempDirectory, ROOT, readJsonl, runCleanllm, startEntryPoint, writeJsonl } from '../support/cli.ts';
import { createChatResponse, startServer } from './mock-server.ts';
import {
  createChatRow,
  createEmbeddingModel,
  createLanguageModel,
  createNerModel,
  createRewardModel,
  createTestFiles,
} from './tiny-models.ts';

const REWARD_ID = 'OpenAssistant/reward-model-deberta-v3-large-v2';
const BUILDS = {
  'onnx-community/gpt2-ONNX': createLanguageModel(),
  'Xenova/all-MiniLM-L6-v2': createEmbeddingModel(),
  'Xenova/bert-base-NER': createNerModel(),
};
const ROWS = [
  createChatRow('buy a cheap car', 'good, Ann'),
  createChatRow('purchase inexpensive automobile', 'bad'),
  createChatRow('bake bread', 'good'),
];

/** The Hub with the tiny models under the default names, and Ollama. */
const startMockServer = (t) =>
  startServer(t, (url) => {
    if (url === '/api/chat') return createChatResponse(3);
    const [, id, file] = /^\/(.+)\/resolve\/main\/(.+)$/.exec(url) ?? [];
    return BUILDS[id] && existsSync(join(BUILDS[id], file)) ? [200, readFileSync(join(BUILDS[id], file))] : [404, ''];
  });

/** Writes a model in the directory layout of `optimum-cli export onnx`. */
function writeExportedModel(directory) {
  cpSync(createRewardModel(), directory, { recursive: true });
  renameSync(join(directory, 'onnx', 'model.onnx'), join(directory, 'model.onnx'));
}

const manual = readFileSync(join(ROOT, 'docs', 'models.md'), 'utf8');

test('every command line of the manual runs on the default models', async (t) => {
  const { dir } = createTestFiles(ROWS);
  const url = await startMockServer(t);
  const env = { HOME: dir, HF_ENDPOINT: url, OLLAMA_HOST: url };
  writeExportedModel(join(dir, '.cleanllm', 'models', REWARD_ID));
  writeJsonl(join(dir, 'eval.jsonl'), [{ text: 'cook a loaf' }]);
  const createFieldCheck = (field) => (rows) => rows.every((row) => typeof row[field] === 'number');
  const checks = {
    'ifd-score': createFieldCheck('_ifd_score'),
    'score-token': createFieldCheck('_token_noise_score'),
    'score-rm': createFieldCheck('_rm_score'),
    'score-deita': createFieldCheck('_deita_score'),
    filter: createFieldCheck('_ifd_score'),
    dedup: (rows) => rows.length === 2,
    decontaminate: (rows) => rows.length === 2,
    select: (rows) => rows.length === 3,
    'redact-pii': (rows) => rows[0].messages[1].content === 'good, [PERSON]',
  };
  const lines = manual.match(/(?<=^cleanllm ).*/gm).map((line) => line.split(' '));
  assert.deepEqual(new Set(lines.map(([command]) => command)), new Set(Object.keys(checks)));
  for (const args of lines) {
    const { code, stderr } = await runCleanllm(args, { cwd: dir, env });
    assert.deepEqual([code, stderr], [0, ''], args.join(' '));
    assert.ok(checks[args[0]](readJsonl(join(dir, args[args.indexOf('-o') + 1]))), args.join(' '));
  }

  // The Hub endpoint is unreachable in this environment, so the models load from the cache.
  const script = /```js\n(.*?)```/s
    .exec(manual)[1]
    .replace('llm-dataset-cleaner', pathToFileURL(join(ROOT, 'src/models/index.ts')));
  writeFileSync(join(dir, 'example.mjs'), script);
  const example = await startEntryPoint(relative(ROOT, join(dir, 'example.mjs')), [], { cwd: dir, env: { HOME: dir } })
    .finished;
  assert.deepEqual([example.stderr, example.stdout], ['', '3 2\n']);
  const args = ['redact-pii', 'data.jsonl', '-o', '-', '--mode', 'redact', '--use-spacy'];
  assert.match((await runCleanllm(args, { cwd: dir, env: { HOME: dir } })).stdout, /\[PERSON\]/);
});

test('a model with no ONNX build gets the export command of the manual, and runs after the export', async (t) => {
  const { dir, input, output } = createTestFiles(ROWS);
  const env = { HOME: dir, HF_ENDPOINT: await startMockServer(t) };
  const args = ['score-rm', input, '-o', output, '--model', REWARD_ID, '--low-threshold', '0.0'];
  const { code, stderr } = await runCleanllm(args, { env });
  assert.equal(code, 2);
  const command = stderr.trim().split('\n').at(-1).trim();
  assert.ok(manual.includes(command.replace(dir, '~')), command);
  writeExportedModel(command.split(' ').at(-1));
  assert.equal((await runCleanllm(args, { env })).code, 0);
  assert.equal(readJsonl(output).length, 2);
});

test('a device is used or refused, never replaced silently', async () => {
  const { input, output } = createTestFiles(ROWS);
  const { code, stdout, stderr } = await runCleanllm([
    'score-rm',
    input,
    '-o',
    output,
    '--model',
    createRewardModel(),
    '--device',
    'cuda',
  ]);
  assert.match(code === 0 ? stdout : stderr, code === 0 ? /device +cuda/ : /The device cuda cannot be used here/);
});

test('a missing or incomplete model is reported by name', async () => {
  const { input, output } = createTestFiles(ROWS);
  const createCorruptModel = (corrupt) => {
    const directory = createRewardModel();
    corrupt(directory);
    return directory;
  };
  const cases = [
    ['./no/such/directory', /neither a directory nor a Hugging Face id/],
    ['someone/some-model', /The Hub cannot be reached/],
    [createTempDirectory(), /has no model\.onnx\. To export it:\n.*optimum-cli export onnx/],
    [createCorruptModel((directory) => rmSync(join(directory, 'tokenizer.json'))), /has no tokenizer\.json/],
    [
      createCorruptModel((directory) => writeFileSync(join(directory, 'onnx', 'model.onnx'), 'version 1')),
      /cannot be loaded as/,
    ],
  ];
  for (const [model, message] of cases) {
    await assert.rejects(scoreRmJsonl(input, output, { model }), { code: 'MODEL_UNAVAILABLE', message });
  }
});

test('without the runtime a model command says what to install, and the others run', async () => {
  const { dir, input, output } = createTestFiles(ROWS);
  const hook = `import { registerHooks } from 'node:module';
    registerHooks({ resolve: (name, context, next) => next(name.replace('@huggingface/', 'absent-'), context) });`;
  writeFileSync(join(dir, 'uninstall.mjs'), hook);
  const env = { NODE_OPTIONS: `--import ${pathToFileURL(join(dir, 'uninstall.mjs'))}` };
  const { code, stderr } = await runCleanllm(['dedup', input, '-o', output, '--semantic'], { env });
  assert.equal(code, 2);
  assert.match(stderr, /^MISSING_DEPENDENCY: .* is not installed.*\n {2}npm install @huggingface\/transformers\n$/);
  assert.equal((await runCleanllm(['dedup', input, '-o', output], { env })).code, 0);
  assert.equal((await startEntryPoint('src/models/index.ts', [], { env }).finished).code, 0);
});
