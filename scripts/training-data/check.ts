// Compares training files with Python: they load in `datasets`, the token counts are equal row by row, and
// `preflight --tokenizer` fails exactly the rows on which the chat template raises in transformers.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readConversation } from '../../src/chat/index.ts';
import { cleanFiles, preflightJsonl } from '../../src/index.ts';
import { loadTokenizer } from '../../src/tokenizer/index.ts';
import {
  CLI,
  exitWithUsage,
  getTempPath,
  PYTHON,
  readJson,
  readRows,
  runProgram,
  writeRows,
} from '../models/common.ts';

/** The sets that go through the `finetune_pipeline` recipe together. */
const SETS_BY_KIND = {
  sft: [
    'finetune/alpaca-code.jsonl.gz',
    'finetune/alpaca-roleplay.json.gz',
    'finetune/messages-agent.jsonl.gz',
    'finetune/messages-math.jsonl.gz',
    'finetune/messages-tools.jsonl.gz',
    'finetune/sharegpt-identity.jsonl.gz',
    'finetune/sharegpt-tools.jsonl.gz',
    'chat-shapes/dolly.jsonl.gz',
  ],
  preference: ['finetune/dpo.jsonl.gz', 'chat-shapes/sharegpt-dpo.json.gz'],
  kto: ['chat-shapes/kto.json.gz'],
};
/** These are checked as they are, because a text template raises on their parts, and after the `chat` preset. */
const PART_LIST_SETS = ['bedrock-tools', 'typed-parts'];

const { positionals, values: flags } = parseArgs({
  allowPositionals: true,
  options: {
    tokenizer: { type: 'string', default: 'HuggingFaceTB/SmolLM2-135M-Instruct' },
    'max-rows': { type: 'string', default: 'Infinity' },
  },
});
const [dataDirectory] = positionals;
if (!dataDirectory) exitWithUsage('PYTHON=... npm run check:training-data -- DATA_DIR [--tokenizer ID] [--max-rows N]');

async function writeInputFile(name: string, sets: string[]): Promise<string> {
  const rowLists = await Array.fromAsync(sets, (set) => readRows(join(dataDirectory, set)));
  return writeRows(
    `${name}.jsonl`,
    rowLists.flatMap((rows) => rows.slice(0, Number(flags['max-rows']))),
  );
}

/** Returns the label and path of each file to check. */
async function writeTrainingFiles(): Promise<[label: string, path: string][]> {
  const files: [string, string][] = [];
  const config = getTempPath('pipeline.json');
  runProgram(process.execPath, [CLI, 'recipes', 'write', 'finetune_pipeline', '-o', config]);
  for (const [kind, sets] of Object.entries(SETS_BY_KIND)) {
    const outdir = getTempPath(kind);
    const settings = [
      `input_path=${await writeInputFile(kind, sets)}`,
      `outdir=${outdir}`,
      `vars.benchmark_files=${join(dataDirectory, 'benchmarks/gsm8k.jsonl.gz')}`,
    ];
    runProgram(process.execPath, [
      CLI,
      'run',
      '--config',
      config,
      ...settings.flatMap((setting) => ['--set', setting]),
    ]);
    for (const split of ['train', 'val']) files.push([`${kind}, ${split}`, join(outdir, `data_${split}.jsonl`)]);
  }
  for (const name of PART_LIST_SETS) {
    const [input, outdir] = [await writeInputFile(name, [`chat-shapes/${name}.jsonl.gz`]), getTempPath(name)];
    await cleanFiles(input, outdir, { preset: 'chat', workers: 1 });
    files.push([`${name}, unconverted`, input], [`${name}, chat preset`, join(outdir, 'cleaned.jsonl')]);
  }
  return files;
}

const files = await writeTrainingFiles();
const referencePath = getTempPath('reference.json');
runProgram(PYTHON, [
  join(import.meta.dirname, 'reference.py'),
  flags.tokenizer,
  referencePath,
  ...files.map(([, path]) => path),
]);
const references: (string | (number | null)[])[] = readJson(referencePath);
const tokenizer = await loadTokenizer(flags.tokenizer);

console.log('| File | Rows | Raise in Python | Fail preflight | Verdicts differ | Tokens | Counts differ |');
console.log('|---|---|---|---|---|---|---|');
for (const [fileIndex, [label, path]] of files.entries()) {
  const expectedCounts = references[fileIndex];
  const rows = await readRows(path);
  if (typeof expectedCounts === 'string' || expectedCounts.length !== rows.length) {
    console.log(`| ${label} | ${rows.length} | does not load: ${String(expectedCounts).slice(0, 40)} |`);
    process.exitCode = 1;
    continue;
  }
  const report = await preflightJsonl(path, { framework: 'trl', tokenizer: flags.tokenizer });
  const failedLines = new Set(report.issues.map(({ line }) => line));
  const raisingLines = new Set(expectedCounts.flatMap((count, index) => (count === null ? index + 1 : [])));
  const verdictMismatchCount = failedLines.symmetricDifference(raisingLines).size;
  const countMismatchCount = rows.filter((row, index) => {
    const conversation = readConversation(row);
    const expected = expectedCounts[index];
    return expected !== null && (conversation && tokenizer.countConversation(conversation)) !== expected;
  }).length;
  const tokenTotal = expectedCounts.reduce((sum: number, count) => sum + (count ?? 0), 0);
  const cells = [
    rows.length,
    raisingLines.size,
    report.invalid_rows,
    verdictMismatchCount,
    tokenTotal,
    countMismatchCount,
  ];
  console.log(`| ${label} | ${cells.join(' | ')} |`);
  if (verdictMismatchCount + countMismatchCount > 0) process.exitCode = 1;
}
