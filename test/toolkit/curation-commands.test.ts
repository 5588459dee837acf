import assert from 'node:assert/strict';
import { once } from 'node:events';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { createChatRow } from '../support/chats.ts';
import {
  createTempDirectory,
  parseJsonl,
  readJsonl,
  runCleanllm,
  startEntryPoint,
  toJsonl,
  writeJsonl,
} from '../support/cli.ts';
import { createBenchmarkRoutes, ITEMS, publishDataset, startMockHub } from '../support/mock-hub.ts';

const OWN_ITEM = 'the keeper of the north lighthouse trims the wick at dusk every day';
const CHATS = [
  createChatRow('Why does ice float?', 'It is less dense.'),
  createChatRow(ITEMS.gsm8k.question, '1800'),
  createChatRow(OWN_ITEM, 'He does.'),
  createChatRow('Mail ann@example.com', 'Sent.'),
  createChatRow('Hi', 'Hello.'),
];
const FIELDS = [
  '_ifd_score',
  '_rm_score',
  '_deita_score',
  '_token_noise_score',
  '_verbosity_score',
  '_repetition_score',
  '_filler_score',
];
const SCORES = [
  [0.9, 2, 9, 0.1, 1, 0, 0],
  [0.3, 0, 3, 0.2, 5, 0.3, 0.4],
  [0.2, 1, 2, 0.1, 9, 0, 0],
  [0.5, -1, 9, 0.5, 1, 0, 0.5],
  [0.1, null, 1, 0.1, 1, 0.9, 0],
];

const hub = await startMockHub(createBenchmarkRoutes());
publishDataset(hub, 'HuggingFaceH4/ultrachat_200k', [CHATS], { split: 'train_sft' });
publishDataset(hub, 'tatsu-lab/alpaca', [[{ instruction: 'q', input: '', output: 'a' }]]);
after(() => hub[Symbol.asyncDispose]());

function workspace(line = '') {
  const cwd = createTempDirectory();
  const sources = {
    sharegpt: [{ conversations: [{ from: 'human', value: 'q' }] }],
    alpaca: [{ instruction: 'q', output: 'a' }],
  };
  writeJsonl(join(cwd, 'data.jsonl'), sources[/--from (\w+)/.exec(line)?.[1]] ?? CHATS);
  writeJsonl(
    join(cwd, 'scored.jsonl'),
    SCORES.map((scores) => Object.fromEntries(scores.map((score, index) => [FIELDS[index], score]))),
  );
  writeJsonl(join(cwd, 'eval.jsonl'), [{ text: OWN_ITEM }]);
  for (const number of [1, 2, 3]) writeJsonl(join(cwd, `source${number}.jsonl`), CHATS);
  return cwd;
}

/** Runs a command line in a new directory, and gives the number of rows in its output, if it has one. */
async function runCommandLine(line) {
  const cwd = workspace(line);
  const args = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
  const { code, stdout, stderr } = await runCleanllm(args, { cwd, env: { HF_ENDPOINT: hub.url, HOME: cwd } });
  assert.deepEqual([code, stderr], [0, ''], stdout);
  return args.includes('-o') ? readJsonl(join(cwd, args[args.indexOf('-o') + 1])).length : undefined;
}

/** The command lines that Python cleanllm documents, and the rows that each writes. */
const PYTHON_LINES = {
  'convert data.jsonl -o converted.jsonl --from sharegpt --to chatml': 1,
  'convert data.jsonl -o converted.jsonl --from alpaca --to sharegpt': 1,
  'filter scored.jsonl -o filtered.jsonl --min-ifd 0.3': 3,
  'filter scored.jsonl -o filtered.jsonl --min-rm 0.0': 3,
  'filter scored.jsonl -o filtered.jsonl --min-ifd 0.3 --min-rm 0.0': 2,
  'filter scored.jsonl -o filtered.jsonl --require-field _ifd_score --require-field _rm_score': 4,
  'filter scored.jsonl -o filtered.jsonl --max-verbosity 5.0 --max-repetition 0.3 --max-filler 0.4': 2,
  'filter scored.jsonl -o filtered.jsonl --min-deita 3.0 --max-token-noise 0.2': 2,
  'filter scored.jsonl -o filtered.jsonl --score-expr "_ifd_score * _rm_score > 0.5"': 1,
  'filter scored.jsonl -o filtered.jsonl --min-ifd 0.3 --rejected-log dropped.jsonl': 3,
  'filter scored.jsonl -o out.jsonl --max-verbosity 5.0 --max-repetition 0.3': 3,
  'decontaminate data.jsonl -o clean.jsonl': 4,
  'decontaminate data.jsonl -o clean.jsonl --benchmark mmlu --benchmark gsm8k': 4,
  'decontaminate data.jsonl -o clean.jsonl --mode flag': 5,
  'decontaminate data.jsonl -o clean.jsonl --n 10 --no-cache': 4,
  'decontaminate data.jsonl -o clean.jsonl --benchmark-file mybench=eval.jsonl': 4,
  'check-turns data.jsonl': undefined,
  'check-turns data.jsonl --report-json checks.json': undefined,
  'score-verbosity data.jsonl -o scored.jsonl': 5,
  'repair data.jsonl -o fixed.jsonl': 5,
  'repair data.jsonl -o fixed.jsonl --no-strip-sycophancy --no-strip-filler': 5,
  'repair data.jsonl -o fixed.jsonl --collapse-consecutive': 5,
  'select scored.jsonl -o selected.jsonl --top 5000': 4,
  'select scored.jsonl -o selected.jsonl --top 20%': 1,
  'select scored.jsonl -o selected.jsonl --top 5000 --sort-by _rm_score': 4,
  'select scored.jsonl -o selected.jsonl --top 5000 --score-expr "_ifd_score * _rm_score"': 4,
  'mix source1.jsonl:0.6 source2.jsonl:0.3 source3.jsonl:0.1 -o mixed.jsonl --total 10000': 15,
  'mix source1.jsonl source2.jsonl -o mixed.jsonl --strategy round-robin': 10,
  'redact-pii data.jsonl -o clean.jsonl --mode redact': 5,
  'redact-pii data.jsonl -o clean.jsonl --mode flag': 5,
  'redact-pii data.jsonl -o clean.jsonl --mode drop': 4,
  'preflight data.jsonl --framework trl': undefined,
  'preflight data.jsonl --framework axolotl': undefined,
  'preflight data.jsonl --framework torchtune': undefined,
  'preflight data.jsonl --framework unsloth': undefined,
  'preflight data.jsonl --framework trl --report-json preflight.json': undefined,
  'hf download tatsu-lab/alpaca -o alpaca.jsonl --schema alpaca --max-rows 5000': 1,
};

describe('command lines', { concurrency: 4 }, () => {
  for (const [line, rows] of Object.entries(PYTHON_LINES))
    test(line, async () => assert.equal(await runCommandLine(line), rows));
});

test('check-turns exits with 1 on a structural issue', async () => {
  assert.equal((await runCleanllm(['check-turns', '-'], { input: toJsonl([createChatRow('q', '')]) })).code, 1);
});

test('commands work in a pipe', async () => {
  let input = toJsonl(CHATS);
  const steps = [
    'redact-pii',
    'repair',
    'score-verbosity',
    'filter --max-verbosity 0.9',
    'select --top 1 --sort-by _verbosity_score',
    'convert --to alpaca',
  ];
  for (const step of steps) input = (await runCleanllm([...step.split(' '), '-', '-o', '-'], { input })).stdout;
  assert.deepEqual(
    parseJsonl(input).map(({ instruction }) => instruction),
    ['Mail [EMAIL]'],
  );
});

test('a closed pipe ends a command quietly', async () => {
  const input = toJsonl(Array(5000).fill(createChatRow('q', 'a '.repeat(100), { s: 1 })));
  for (const step of ['repair', 'filter --require-field s', 'select --top 100% --sort-by s', 'mix']) {
    const { child, finished } = startEntryPoint('src/cli.ts', [...step.split(' '), '-', '-o', '-'], { input });
    const stderr = [];
    child.stderr.on('data', (chunk) => stderr.push(chunk));
    finished.catch(() => {});
    child.stdout.destroy();
    const [code] = await once(child, 'close');
    assert.deepEqual([code, stderr.join('')], [0, ''], step);
  }
});
