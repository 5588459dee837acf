// Benchmarks each model command against Python cleanllm, sequentially on all cores. Run it on an idle machine.
import { availableParallelism, cpus } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { readConversation } from '../../src/chat/index.ts';
import { Embedder } from '../../src/models/embedder.ts';
import { DEFAULT_EMBEDDING_MODEL } from '../../src/models/options.ts';
import type { JsonObject } from '../../src/toolkit/rows/json-values.ts';
import { Random } from '../../src/util/random.ts';
import {
  CLI,
  exitWithUsage,
  getExportDirectory,
  getTempPath,
  LANGUAGE_MODEL,
  NER_MODEL,
  PAIR_MODEL,
  PYTHON,
  REFERENCE,
  readChatRows,
  readRows,
  runProgram,
  writeRows,
} from './common.ts';

const { positionals, values: flags } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string' },
    scale: { type: 'string', default: '1' },
    'ollama-url': { type: 'string', default: 'http://localhost:11434' },
    'ollama-model': { type: 'string' },
  },
});
const [dataDirectory, modelsDirectory] = positionals;
if (!modelsDirectory) {
  exitWithUsage(
    'PYTHON=... npm run bench:models -- DATA_DIR MODELS_DIR [--only COMMAND] [--scale N] [--ollama-model NAME] [--ollama-url URL]',
  );
}

// Everything is fetched first, so that neither tool is timed on the network.
const FETCH = `import sys, huggingface_hub as hub
for name in sys.argv[1:]: hub.snapshot_download(name, allow_patterns=["*.json", "*.txt", "model.safetensors"])`;
runProgram(PYTHON, ['-c', FETCH, LANGUAGE_MODEL, PAIR_MODEL, NER_MODEL, DEFAULT_EMBEDDING_MODEL]);
await (await Embedder.load({}))[Symbol.asyncDispose]();
const OFFLINE = { HF_HUB_OFFLINE: '1' };

/** Python cleanllm 4.0.0 ends `dedup --semantic` with this, as it prints its summary after the work is done. */
const SUMMARY_CRASH = "KeyError: 'total_rows'";

const random = new Random();
const files = ['alpaca-code.jsonl.gz', 'alpaca-roleplay.json.gz', 'messages-math.jsonl.gz'];
const pool = random
  .shuffle((await Promise.all(files.map((file) => readChatRows(dataDirectory, file, 1000)))).flat())
  .map((row) => ({ ...row, _rm_score: random.nextFloat() }));
const questions = (await readRows(join(dataDirectory, 'benchmarks', 'gsm8k.jsonl.gz'))).slice(0, 100);
const benchmark = writeRows(
  'benchmark.jsonl',
  questions.map(({ question }) => ({ text: question })),
);

interface Case {
  command: string;
  rows: number;
  sharedArgs?: string[];
  ours?: string[];
  theirs?: string[];
  /** The Python tool's model, if it differs from ours. */
  note?: string;
}

const createModelArgs = (id: string) => ({
  ours: ['--model', getExportDirectory(modelsDirectory, id)],
  theirs: ['--model', id],
});
const cases: Case[] = [
  { command: 'ifd-score', rows: 24, ...createModelArgs(LANGUAGE_MODEL) },
  { command: 'score-token', rows: 32, ...createModelArgs(LANGUAGE_MODEL) },
  { command: 'score-rm', rows: 250, ...createModelArgs(PAIR_MODEL) },
  { command: 'dedup --semantic', rows: 800 },
  {
    command: 'decontaminate --semantic',
    rows: 600,
    sharedArgs: ['--benchmark-file', `gsm8k=${benchmark}`, '--no-cache'],
  },
  { command: 'select --diversity-weight 0.3', rows: 800, sharedArgs: ['--top', '20%', '--sort-by', '_rm_score'] },
  {
    command: 'redact-pii --use-spacy',
    rows: 60,
    ours: createModelArgs(NER_MODEL).ours,
    note: "spaCy's en_core_web_sm",
  },
];
if (flags['ollama-model']) {
  const [sharedArgs, url] = [['--model', flags['ollama-model']], flags['ollama-url']];
  cases.push({
    command: 'score-deita',
    rows: 10,
    sharedArgs,
    ours: ['--ollama-url', url],
    theirs: ['--base-url', url],
  });
}

interface Timing {
  totalSeconds: number;
  startupSeconds: number;
}

/** A single-row run measures the start-up time. It runs second, so that a cold disk cache cannot inflate the rate. */
function measureTiming(rows: number, runOnRows: (rows: JsonObject[]) => number): Timing {
  const totalSeconds = runOnRows(pool.slice(0, rows + 1));
  return { totalSeconds, startupSeconds: runOnRows(pool.slice(-1)) };
}

function printResultRow(name: string, rows: number, ours: Timing, theirs: Timing): void {
  const computeRate = ({ totalSeconds, startupSeconds }: Timing): number =>
    totalSeconds > startupSeconds ? rows / (totalSeconds - startupSeconds) : Number.NaN;
  const cells = [ours, theirs].map(
    (timing) => `${computeRate(timing).toFixed(1)} (${timing.startupSeconds.toFixed(1)} s)`,
  );
  const ratios = [computeRate(ours) / computeRate(theirs), theirs.totalSeconds / ours.totalSeconds].map(
    (ratio) => `${ratio.toFixed(2)}×`,
  );
  console.log(`| ${[name, rows, ...cells, ...ratios].join(' | ')} |`);
}

console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}. Rows per second after start-up, and the start-up time.\n`,
);
console.log(
  '| Command | Rows | This tool | Python cleanllm | Ratio | Ratio with start-up |\n|---|---|---|---|---|---|',
);
for (const { command, sharedArgs = [], ours = [], theirs = [], note, ...size } of cases) {
  if (flags.only && !command.startsWith(flags.only)) continue;
  const rows = Math.min(pool.length - 2, Math.ceil(size.rows * Number(flags.scale)));
  const createArgs = (input: JsonObject[]): string[] => [
    ...command.split(' '),
    writeRows('in.jsonl', input),
    '-o',
    getTempPath('out.jsonl'),
    ...sharedArgs,
  ];
  const ourTiming = measureTiming(rows, (input) =>
    runProgram(process.execPath, [CLI, ...createArgs(input), ...ours], OFFLINE),
  );
  const theirTiming = measureTiming(rows, (input) =>
    runProgram(join(dirname(PYTHON), 'cleanllm'), [...createArgs(input), ...theirs], OFFLINE, SUMMARY_CRASH),
  );
  printResultRow(`\`${command}\`${note ? `, against ${note}` : ''}`, rows, ourTiming, theirTiming);
  if (!note) continue;
  const sameModel = measureTiming(rows, (input) => {
    const texts = input.flatMap((row) => readConversation(row)?.turns.map(({ text }) => ({ text })) ?? []);
    return runProgram(
      PYTHON,
      [REFERENCE, 'names', NER_MODEL, writeRows('in.jsonl', texts), getTempPath('out.json')],
      OFFLINE,
    );
  });
  printResultRow(`\`${command}\`, against the same model in a transformers pipeline`, rows, ourTiming, sameModel);
}
