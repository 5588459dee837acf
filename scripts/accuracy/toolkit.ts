import { rejects } from 'node:assert/strict';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { getSegments, type JsonObject, readConversation, type Segment } from '../../src/chat/index.ts';
import * as toolkit from '../../src/index.ts';
import { findFencedCode } from '../../src/text/markdown.ts';
import { isJsonText, omitKeys } from '../../src/util/json.ts';
import { readDatasets, toJsonl } from '../toolkit-datasets.ts';
import { type AccuracyResult, runPeer } from './support.ts';
import { measureDecontamination } from './toolkit-decontamination.ts';

type Command = (input: string, output: string) => Promise<unknown>;
type Datasets = Map<string, JsonObject[]>;

const readJsonl = (path: string): JsonObject[] =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

async function writeScoredCopy(input: string, output: string): Promise<string> {
  await toolkit.scoreVerbosityJsonl(input, `${output}.scored`);
  return `${output}.scored`;
}

/** These select or annotate rows, so each row that they write must be one that they read. */
const createCopyingCommands = (dataDirectory: string): Record<string, Command> => ({
  dedup: toolkit.dedupJsonl,
  merge: (input, output) => toolkit.mergeJsonl([input], output),
  sample: (input, output) => toolkit.sampleJsonl(input, output, { numRows: 40 }),
  mix: (input, output) => toolkit.mixJsonl([input], output),
  'check-turns': (input, output) => toolkit.checkTurnsJsonl(input, { mode: 'flag', output }),
  'score-verbosity': toolkit.scoreVerbosityJsonl,
  filter: async (input, output) =>
    toolkit.filterJsonl(await writeScoredCopy(input, output), output, { maxFiller: 0.5 }),
  select: async (input, output) =>
    toolkit.selectJsonl(await writeScoredCopy(input, output), output, { top: '50%', sortBy: '_verbosity_score' }),
  decontaminate: (input, output) =>
    toolkit.decontaminateJsonl(input, output, {
      mode: 'flag',
      benchmarkFiles: [['gsm8k', join(dataDirectory, 'benchmarks/gsm8k.jsonl.gz')]],
    }),
});

const MASK = /"?\[(?:EMAIL|PHONE|SSN|CREDIT_CARD|IBAN|IP_ADDRESS|URL|SECRET)\]"?/;
const getFencedCode = (text: string): string[] => findFencedCode(text).map(({ start, end }) => text.slice(start, end));
const trimLineEnds = ({ text }: Segment): string => text.replace(/ +$/gm, '').trimEnd();

function preservesCodeAndData(before: Segment, after: Segment, dataset: string): boolean {
  if (before.isToolData) return before.text === after.text;
  // The answers of a code set are code without fences, or prose about it.
  if (dataset.includes('code') && before.turn?.role === 'assistant')
    return trimLineEnds(before) === trimLineEnds(after);
  return isDeepStrictEqual(getFencedCode(before.text), getFencedCode(after.text));
}

function hasOnlyMasks(before: Segment, after: Segment): boolean {
  const kept = after.text.split(MASK).map((part) => RegExp.escape(part));
  const isMasked = before.text === after.text || new RegExp(`^${kept.join('[^\\n]+?')}$`).test(before.text);
  return isMasked && isJsonText(before.text) === isJsonText(after.text);
}

/** These edit text, so each row must keep its structure, and each segment pass the check beside the command. */
const EDITING_COMMANDS: Record<string, [Command, typeof preservesCodeAndData]> = {
  fix: [toolkit.fixJsonl, preservesCodeAndData],
  repair: [toolkit.repairJsonl, preservesCodeAndData],
  'redact-pii': [toolkit.redactPiiJsonl, hasOnlyMasks],
};

function isIntact(
  before: JsonObject,
  after: JsonObject | undefined,
  check: (a: Segment, b: Segment) => boolean,
): boolean {
  const rows = structuredClone([before, after]);
  const [old, edited] = rows
    .map(readConversation)
    .map((conversation) => (conversation ? getSegments(conversation) : []));
  if (old.length !== edited.length || !old.every((segment, index) => check(segment, edited[index]))) return false;
  for (const segment of [...old, ...edited]) segment.text = '';
  return isDeepStrictEqual(rows[0], rows[1]);
}

const expectZero = (description: string, count: number, total: number): AccuracyResult => ({
  description: description,
  measuredValue: `${count} of ${total}`,
  target: '0',
  met: count === 0 && total > 0,
});

/** Runs commands on a dataset and records their outputs. */
class CommandRunner {
  readonly outputs = new Map<string, number>();
  readonly #directory: string;

  constructor(directory: string) {
    this.#directory = directory;
  }

  async run(label: string, command: Command, rows: JsonObject[]): Promise<JsonObject[]> {
    const [input, output] = [join(this.#directory, 'input.jsonl'), join(this.#directory, `${label}.jsonl`)];
    writeFileSync(input, toJsonl(rows));
    await command(input, output);
    const written = readJsonl(output);
    if (written.length > 0) this.outputs.set(output, written.length);
    return written;
  }
}

async function measureCorruption(
  dataDirectory: string,
  datasets: Datasets,
  runner: CommandRunner,
): Promise<AccuracyResult[]> {
  const results: AccuracyResult[] = [];
  const total = [...datasets.values()].flat().length;
  for (const [name, [command, check]] of Object.entries(EDITING_COMMANDS)) {
    let corruptedCount = 0;
    for (const [dataset, rows] of datasets) {
      const written = await runner.run(`${dataset}-${name}`, command, rows);
      corruptedCount += rows.filter(
        (row, index) => !isIntact(row, written[index], (a, b) => check(a, b, dataset)),
      ).length;
    }
    results.push(expectZero(`Rows that ${name} damages`, corruptedCount, total));
  }
  const commands = createCopyingCommands(dataDirectory);
  let [changed, copied] = [0, 0];
  for (const [dataset, rows] of datasets) {
    const originals = new Set(rows.map((row) => JSON.stringify(row)));
    for (const [name, command] of Object.entries(commands)) {
      for (const row of await runner.run(`${dataset}-${name}`, command, rows)) {
        copied++;
        if (!originals.has(JSON.stringify(omitKeys(row, ...Object.keys(row).filter((key) => key[0] === '_')))))
          changed++;
      }
    }
  }
  return [...results, expectZero(`Rows changed by ${Object.keys(commands).join(', ')}`, changed, copied)];
}

/** Every row of these sets has tool calls or several exchanges, which Alpaca cannot represent. */
const UNCONVERTIBLE = new Set(['messages-agent-alpaca', 'messages-tools-alpaca']);

async function measureConversion(datasets: Datasets, runner: CommandRunner): Promise<AccuracyResult> {
  const formats = { alpaca: 'alpaca', sharegpt: 'sharegpt', messages: 'chatml' } as const;
  const withCanonicalKeys = ({ response, ...row }: JsonObject): JsonObject =>
    response === undefined ? row : { ...row, output: response };
  let [changed, converted] = [0, 0];
  for (const [dataset, rows] of datasets) {
    const sourceFormat = formats[readConversation(rows[0])?.shape as keyof typeof formats];
    for (const to of sourceFormat ? Object.values(formats).filter((format) => format !== sourceFormat) : []) {
      let refused = new Set<number>();
      const convert: Command = async (input, output) => {
        refused = new Set(
          (await toolkit.convertJsonl(input, output, { to, skipInvalid: true })).refused.map(({ line }) => line),
        );
      };
      if (UNCONVERTIBLE.has(`${dataset}-${to}`)) {
        await rejects(runner.run(`${dataset}-${to}`, convert, rows), /No row can be converted/);
        continue;
      }
      const convertedRows = await runner.run(`${dataset}-${to}`, convert, rows);
      const restoredRows = await runner.run(
        `${dataset}-${to}-back`,
        (input, output) => toolkit.convertJsonl(input, output, { to: sourceFormat }),
        convertedRows,
      );
      const accepted = rows.filter((_, index) => !refused.has(index + 1));
      converted += accepted.length;
      changed += accepted.filter(
        (row, index) => !isDeepStrictEqual(withCanonicalKeys(row), restoredRows[index]),
      ).length;
    }
  }
  return expectZero('Rows that differ after a conversion round trip', changed, converted);
}

function measureLoading(outputs: Map<string, number>): AccuracyResult {
  const description = 'Outputs that Hugging Face datasets does not load whole';
  const loaded = runPeer<(number | string)[]>('datasets', 'toolkit-datasets.py', [...outputs.keys()]);
  if (!loaded)
    return { description: description, measuredValue: 'not run: PYTHON has no datasets', target: '0', met: undefined };
  return expectZero(
    description,
    [...outputs.values()].filter((rows, index) => rows !== loaded[index]).length,
    outputs.size,
  );
}

export async function measure(dataDirectory: string): Promise<AccuracyResult[]> {
  using tempDirectory = mkdtempDisposableSync(join(tmpdir(), 'cleanllm-accuracy-'));
  const datasets = await readDatasets(join(dataDirectory, 'finetune'));
  const runner = new CommandRunner(tempDirectory.path);
  return [
    ...(await measureCorruption(dataDirectory, datasets, runner)),
    await measureConversion(datasets, runner),
    measureLoading(runner.outputs),
    ...(await measureDecontamination(dataDirectory, [...datasets.values()].flat(), tempDirectory.path)),
  ];
}
