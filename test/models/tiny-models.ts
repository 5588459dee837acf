// Tiny ONNX models whose outputs can be computed analytically. They run on the real runtime.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createIsolatedEnv, createTempDirectory, writeJsonl } from '../support/cli.ts';
import { createByteTokenizer, createSpecialToken } from '../support/tokenizer.ts';
import { createFloatTensor, createIntegerTensor, encodeOnnxModel } from './onnx.ts';

// Library calls in these tests get the same loopback addresses and empty home as the command does.
Object.assign(process.env, createIsolatedEnv());

export const CONTEXT_LENGTH = 64;

export const createChatRow = (...texts) => ({
  messages: texts.map((content, turn) => ({ role: turn % 2 === 0 ? 'user' : 'assistant', content })),
});

/** Writes `rows` to an input file, and returns its path and an output path. */
export function createTestFiles(rows) {
  const dir = createTempDirectory();
  return { dir, input: writeJsonl(join(dir, 'data.jsonl'), rows), output: join(dir, 'out.jsonl') };
}

const createArray = (length, getValue) => Array.from({ length }, (_, index) => getValue(index));
const createOneHot = (length, hotIndex, value = 1) => createArray(length, (index) => (index === hotIndex ? value : 0));

function saveModel(config, tokenizer, tokenizerConfig, inputs, constants, nodes) {
  const dir = createTempDirectory();
  const save = (name, value) => writeFileSync(join(dir, name), JSON.stringify(value));
  save('config.json', { ...config, max_position_embeddings: CONTEXT_LENGTH });
  save('tokenizer.json', tokenizer);
  save('tokenizer_config.json', tokenizerConfig);
  // Like a real model, it fails on more tokens than it has positions for.
  const positions = {
    one: createIntegerTensor([], 1),
    positions: createFloatTensor(createArray(CONTEXT_LENGTH + 1, () => [0])),
  };
  const embedding = [
    ['position', 'CumSum', 'attention_mask', 'one'],
    ['position_embeddings', 'Gather', 'positions', 'position'],
    ['token_embeddings_table', 'Gather', 'words', 'input_ids'],
    ['embedded', 'Add', 'token_embeddings_table', 'position_embeddings'],
  ];
  mkdirSync(join(dir, 'onnx'));
  const model = encodeOnnxModel(['input_ids', 'attention_mask', ...inputs], { ...positions, ...constants }, [
    ...embedding,
    ...nodes,
  ]);
  writeFileSync(join(dir, 'onnx', 'model.onnx'), model);
  return dir;
}

const START = 256;
const SEEN_BONUS = 0.25;
const getPriorLogit = (byte) => (byte === 0x23 || (byte > 127 && byte < START) ? -15 : 0);

/** A byte-level model. Each earlier occurrence raises a byte's logit; `#` and non-ASCII bytes have a low prior. */
export function createLanguageModel() {
  return saveModel(
    { model_type: 'gpt2', n_layer: 0, n_head: 1, n_embd: 1 },
    createByteTokenizer('<|endoftext|>'),
    { tokenizer_class: 'GPT2Tokenizer', bos_token: '<|endoftext|>', eos_token: '<|endoftext|>' },
    [],
    {
      words: createFloatTensor(createArray(START + 1, (id) => createOneHot(START + 1, id, SEEN_BONUS))),
      prior: createFloatTensor([createArray(START + 1, getPriorLogit)]),
    },
    [
      ['seen', 'CumSum', 'embedded', 'one'],
      ['logits', 'Add', 'seen', 'prior'],
    ],
  );
}

/** The loss of each byte of `response` after `context` under `createLanguageModel`. */
export function computeExpectedLosses(context, response) {
  const seen = [START, ...Buffer.from(context)];
  return [...Buffer.from(response)].map((byte) => {
    const logits = createArray(
      START + 1,
      (id) => getPriorLogit(id) + SEEN_BONUS * seen.filter((other) => other === id).length,
    );
    seen.push(byte);
    return Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit), 0)) - logits[byte];
  });
}

const SPECIAL = ['[PAD]', '[UNK]', '[CLS]', '[SEP]'];

/** `getTokenValues` returns the embedding table row of a token. */
function createWordPieceModel(words, config, getTokenValues, inputs, constants, nodes) {
  const vocabulary = [...SPECIAL, 'a', ...words];
  return saveModel(
    { model_type: 'bert', ...config },
    {
      added_tokens: SPECIAL.map(createSpecialToken),
      normalizer: { type: 'BertNormalizer', clean_text: true, handle_chinese_chars: true, lowercase: true },
      pre_tokenizer: { type: 'BertPreTokenizer' },
      post_processor: { type: 'BertProcessing', cls: ['[CLS]', 2], sep: ['[SEP]', 3] },
      decoder: { type: 'WordPiece', prefix: '##' },
      model: {
        type: 'WordPiece',
        unk_token: '[UNK]',
        continuing_subword_prefix: '##',
        vocab: Object.fromEntries(vocabulary.map((word, id) => [word, id])),
      },
    },
    { tokenizer_class: 'BertTokenizer', pad_token: '[PAD]', unk_token: '[UNK]' },
    inputs,
    { words: createFloatTensor(vocabulary.map(getTokenValues)), ...constants },
    nodes,
  );
}

const REWARDS = { good: 1, bad: -1, broken: Number.NaN, '[SEP]': 0.5 };

/** Adds up `good` and `bad` in the answer, and a hundredth of those in the question. The two separators add 0.505. */
export const createRewardModel = (outputs = 1) =>
  createWordPieceModel(
    ['good', 'bad', 'broken'],
    {},
    (word) => createArray(outputs, () => REWARDS[word] ?? 0),
    ['token_type_ids'],
    {
      sides: createFloatTensor([[0.01], [1]]),
      axis: createIntegerTensor([1], 1),
      shape: createIntegerTensor([2], -1, outputs),
    },
    [
      ['side', 'Gather', 'sides', 'token_type_ids'],
      ['weighted', 'Mul', 'embedded', 'side'],
      ['total', 'ReduceSum', 'weighted', 'axis'],
      ['logits', 'Reshape', 'total', 'shape'],
    ],
  );

const SYNONYM_GROUPS = [
  'buy purchase',
  'car automobile',
  'cheap inexpensive',
  'where whereabouts',
  'bake cook',
  'bread loaf',
  'quick fast',
  'paint colour',
  'fence railing',
  'red crimson',
  'which',
  'is',
  'true',
].map((words) => words.split(' '));

/** Each synonym group is one dimension. The padding embedding is large, so pooling over it would fail a test. */
export const createEmbeddingModel = (...moreWords) =>
  createWordPieceModel(
    [...SYNONYM_GROUPS.flat(), ...moreWords],
    {},
    (word) =>
      createOneHot(
        SYNONYM_GROUPS.length + 1,
        word === '[UNK]'
          ? SYNONYM_GROUPS.length
          : word === '[PAD]'
            ? 0
            : SYNONYM_GROUPS.findIndex((words) => words.includes(word)),
        word === '[PAD]' ? 100 : 1,
      ),
    [],
    {},
    [['last_hidden_state', 'Identity', 'embedded']],
  );

const LABELS = ['O', 'B-PER', 'I-PER', 'B-ORG', 'B-LOC', 'B-MISC'];
const TAGS = {
  ann: 'B-PER',
  zoe: 'B-PER',
  lee: 'I-PER',
  '##son': 'O',
  acme: 'B-ORG',
  paris: 'B-LOC',
  french: 'B-MISC',
  user: 'B-PER',
};

export const createNerModel = (labels = LABELS) =>
  createWordPieceModel(
    Object.keys(TAGS),
    { id2label: { ...labels } },
    (word) => createOneHot(LABELS.length, LABELS.indexOf(TAGS[word] ?? 'O')),
    [],
    {},
    [['logits', 'Identity', 'embedded']],
  );
