// Mixes paraphrased benchmark questions into training rows, and measures the recall and precision of `decontaminate`.
import { join } from 'node:path';
import { decontaminateJsonl } from '../../src/models/index.ts';
import { exitWithUsage, getTempPath, readChatRows, readRows, writeRows } from './common.ts';

const [dataDirectory, paraphrasesFile] = process.argv.slice(2);
if (!paraphrasesFile) exitWithUsage('npm run check:paraphrases -- DATA_DIR PARAPHRASES (JSONL: benchmark, line, text)');

const NAMES = ['gsm8k', 'humaneval', 'arc-challenge', 'arc-easy', 'mmlu'];
const benchmarkFiles = NAMES.map((name) => [name, join(dataDirectory, 'benchmarks', `${name}.jsonl.gz`)] as const);
const paraphrases = await readRows(paraphrasesFile);
// The maths rows are GSM8K's training questions: the same style as its test questions, and not contamination.
const files = ['messages-math.jsonl.gz', 'alpaca-code.jsonl.gz', 'alpaca-roleplay.json.gz', 'dpo.jsonl.gz'];
const unrelatedRows = (await Promise.all(files.map((file) => readChatRows(dataDirectory, file, 1000)))).flat();
const planted = paraphrases.map(({ text }) => ({ messages: [{ role: 'user', content: text }] }));
const input = writeRows('rows.jsonl', [...planted, ...unrelatedRows]);

const THRESHOLDS = [0.9, 0.85, 0.8, 0.75];
const options = { benchmarkFiles, semantic: true, semanticThreshold: Math.min(...THRESHOLDS) };
const { matches } = await decontaminateJsonl(input, getTempPath('clean.jsonl'), options);

console.log(`${planted.length} paraphrases among ${unrelatedRows.length} ordinary rows\n`);
console.log('| Check | Paraphrases caught | Ordinary rows caught | Recall | Precision |\n|---|---|---|---|---|');
for (const threshold of [Infinity, ...THRESHOLDS]) {
  const detected = matches.filter((match) => !('similarity' in match) || match.similarity >= threshold);
  const truePositives = detected.filter(({ line }) => line <= planted.length).length;
  const percentages = [truePositives / planted.length, truePositives / detected.length].map((ratio) =>
    Number.isNaN(ratio) ? '' : `${Math.round(100 * ratio)}%`,
  );
  const name = threshold === Infinity ? 'n-grams alone' : `\`--semantic\` at ${threshold}`;
  console.log(`| ${[name, truePositives, detected.length - truePositives, ...percentages].join(' | ')} |`);
}
