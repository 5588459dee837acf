import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getSegments, type JsonObject, readConversation } from '../../src/chat/index.ts';
import { decontaminateJsonl } from '../../src/index.ts';
import { Random } from '../../src/util/random.ts';
import { toJsonl } from '../toolkit-datasets.ts';
import { type AccuracyResult, readRows } from './support.ts';

const BENCHMARKS = ['gsm8k', 'humaneval', 'arc-challenge', 'arc-easy', 'mmlu'];
const PUNCTUATION = /[\p{P}\p{S}]/gu;

const PERTURBATIONS: ((text: string) => string)[] = [
  (text) => text.toUpperCase().replace(/[.,?]/g, ' ;'),
  (text) => text.toLowerCase().replace(PUNCTUATION, ''),
  (text) => text.replace(PUNCTUATION, ' ').replace(/\b\w/g, (letter) => letter.toUpperCase()),
];

interface Item {
  question?: string;
  prompt?: string;
  choices?: string[] | { text: string[] };
}

function formatItem({ question, prompt, choices = [] }: Item): string {
  const options = (Array.isArray(choices) ? choices : choices.text).map((text, index) => `(${'ABCDE'[index]}) ${text}`);
  return [question ?? prompt, ...options].join('\n');
}

function insertItem(text: string, baseRow: JsonObject): JsonObject {
  const row = structuredClone(baseRow);
  const conversation = readConversation(row);
  const segment = conversation && getSegments(conversation).find(({ turn }) => turn?.role === 'user');
  if (!segment) throw new Error('A row has no user turn to plant an item in.');
  segment.text = `${segment.text} Also, my homework says ${text} and I am stuck.`;
  return row;
}

/** Inserts every benchmark item, with each perturbation, in a row of the real sets, and checks the untouched rows too. */
export async function measureDecontamination(
  dataDirectory: string,
  cleanRows: JsonObject[],
  tempDirectory: string,
): Promise<AccuracyResult[]> {
  const benchmarkFiles = BENCHMARKS.map(
    (name) => [name, join(dataDirectory, 'benchmarks', `${name}.jsonl.gz`)] as const,
  );
  const findFlaggedLines = async (rows: JsonObject[]): Promise<Set<number>> => {
    const input = join(tempDirectory, 'planted.jsonl');
    writeFileSync(input, toJsonl(rows));
    const { matches } = await decontaminateJsonl(input, join(tempDirectory, 'kept.jsonl'), { benchmarkFiles });
    return new Set(matches.map(({ line }) => line));
  };
  const flagged = await findFlaggedLines(cleanRows);
  const baseRows = cleanRows.filter((_, index) => !flagged.has(index + 1));
  const random = new Random();
  const results: AccuracyResult[] = [];
  for (const name of BENCHMARKS) {
    const items = await readRows<Item>(dataDirectory, `benchmarks/${name}`);
    const rows = items.flatMap((item) =>
      PERTURBATIONS.map((perturb) => insertItem(perturb(formatItem(item)), baseRows[random.nextInt(baseRows.length)])),
    );
    const found = (await findFlaggedLines(rows)).size;
    results.push({
      description: `Planted ${name} items found`,
      measuredValue: `${found} of ${rows.length}`,
      target: 'all',
      met: found === rows.length,
    });
  }
  const percentage = (100 * flagged.size) / cleanRows.length;
  const measuredValue = `${flagged.size} of ${cleanRows.length} (${percentage.toFixed(2)}%)`;
  return [
    ...results,
    {
      description: 'Untouched rows flagged as contaminated',
      measuredValue: measuredValue,
      target: 'at most 0.1%',
      met: percentage <= 0.1,
    },
  ];
}
