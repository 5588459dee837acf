// Checks each model against PyTorch on 100 rows, and fails if one disagrees.
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { readConversation } from '../../src/chat/index.ts';
import { Embedder, getEmbeddingText } from '../../src/models/embedder.ts';
import { NameFinder } from '../../src/models/name-finder.ts';
import { DEFAULT_EMBEDDING_MODEL } from '../../src/models/options.ts';
import { similarity } from '../../src/models/vector-index.ts';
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
  readJson,
  readRows,
  runProgram,
  writeRows,
} from './common.ts';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { threads: { type: 'string' }, only: { type: 'string', multiple: true } },
});
const [dataDirectory, modelsDirectory] = positionals;
if (!modelsDirectory)
  exitWithUsage(
    'PYTHON=... npm run check:models -- DATA_DIR MODELS_DIR [--threads N] [--only language|pair|embeddings|names]',
  );
const threads = values.threads === undefined ? undefined : Number(values.threads);

const isSelected = (check: string): boolean => values.only?.includes(check) ?? true;

const ROWS_BY_FILE = {
  'alpaca-code.jsonl.gz': 25,
  'alpaca-roleplay.json.gz': 20,
  'messages-math.jsonl.gz': 20,
  'sharegpt-identity.jsonl.gz': 15,
  'sharegpt-tools.jsonl.gz': 10,
  'dpo.jsonl.gz': 10,
};
const rows = (
  await Promise.all(Object.entries(ROWS_BY_FILE).map(([file, count]) => readChatRows(dataDirectory, file, count)))
).flat();
const rowsFile = writeRows('rows.jsonl', rows);

function runReference(task: string, model: string, input: string) {
  runProgram(
    PYTHON,
    [REFERENCE, task, model, input, getTempPath('reference.json')],
    threads ? { OMP_NUM_THREADS: `${threads}` } : {},
  );
  return readJson(getTempPath('reference.json'));
}

function reportCheck(name: string, measurement: string, passed: boolean): void {
  console.log(`${passed ? 'ok    ' : 'FAILED'} ${name}: ${measurement}`);
  if (!passed) process.exitCode = 1;
}

async function compareScores(command: string, model: string, field: string, expected: number[]): Promise<void> {
  const files = [rowsFile, '-o', getTempPath('scored.jsonl'), '--report-json', getTempPath('report.json')];
  const settings = [
    '--model',
    getExportDirectory(modelsDirectory, model),
    ...(threads ? ['--threads', `${threads}`] : []),
  ];
  runProgram(process.execPath, [CLI, command, ...files, ...settings]);
  const scores = (await readRows(getTempPath('scored.jsonl'))).map((row) => (row[field] ?? Number.NaN) as number);
  const errors = expected.map((score, index) => (scores[index] === score ? 0 : Math.abs(scores[index] / score - 1)));
  const maxError = Math.max(...errors);
  const truncatedCount = readJson(getTempPath('report.json')).truncated_records;
  reportCheck(
    `${command} on ${model}`,
    `${scores.length} rows (${truncatedCount} truncated), largest difference ${(100 * maxError).toFixed(4)}%`,
    maxError <= 0.01,
  );
}

if (isSelected('language')) {
  const losses: { ifd: number; noise: number }[] = runReference('language_model', LANGUAGE_MODEL, rowsFile);
  await compareScores(
    'ifd-score',
    LANGUAGE_MODEL,
    '_ifd_score',
    losses.map(({ ifd }) => ifd),
  );
  await compareScores(
    'score-token',
    LANGUAGE_MODEL,
    '_token_noise_score',
    losses.map(({ noise }) => noise),
  );
}

if (isSelected('pair'))
  await compareScores('score-rm', PAIR_MODEL, '_rm_score', runReference('pair_classifier', PAIR_MODEL, rowsFile));

const writeTextsFile = (texts: string[]): string =>
  writeRows(
    'texts.jsonl',
    texts.map((text) => ({ text })),
  );

if (isSelected('embeddings')) {
  const texts = rows.map((row) => getEmbeddingText(row, 'record'));
  const expected: number[][] = runReference('embeddings', DEFAULT_EMBEDDING_MODEL, writeTextsFile(texts));
  await using embedder = await Embedder.load({ threads });
  const cosines = (await embedder.embed(texts)).map((vector, index) =>
    vector ? similarity(vector, Float32Array.from(expected[index])) : 0,
  );
  const lowest = Math.min(...cosines);
  const measurement = `${texts.length} rows (${embedder.report.truncated_texts} truncated), lowest cosine ${lowest.toFixed(6)}`;
  reportCheck(`embeddings on ${DEFAULT_EMBEDDING_MODEL}`, measurement, lowest > 0.999);
}

if (isSelected('names')) {
  const texts = rows.flatMap((row) => readConversation(row)?.turns.map(({ text }) => text) ?? []).filter(Boolean);
  const expected: (object[] | null)[] = runReference('names', NER_MODEL, writeTextsFile(texts));
  await using finder = await NameFinder.load({ model: getExportDirectory(modelsDirectory, NER_MODEL), threads });
  const found = await finder.findNames(texts);
  const compared = [...texts.keys()].filter((index) => expected[index]);
  const same = compared.filter((index) => isDeepStrictEqual(found[index], expected[index]));
  const spans = compared.flatMap((index) => expected[index]).length;
  const measurement = `the same spans in ${same.length} of ${compared.length} turns (${spans} spans; ${texts.length - compared.length} turns too long for the pipeline)`;
  reportCheck(`names on ${NER_MODEL}`, measurement, same.length === compared.length && spans > 0);
}
