// Runs each case through this toolkit and through Python cleanllm, and fails on any difference that is not explained.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { isObject, type JsonObject } from '../../src/chat/index.ts';
import { findPythonCleanllm } from '../python-cleanllm.ts';
import { readDatasets, toChatRows, toJsonl } from '../toolkit-datasets.ts';
import type { Difference, ParityCase } from './case.ts';
import { CLEANING_CASES } from './cleaning-cases.ts';
import { CURATION_CASES } from './curation-cases.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { python: { type: 'string' }, only: { type: 'string', default: '' } },
});
if (positionals.length !== 1) {
  console.error('Usage: npm run check:parity -- DATASET_DIRECTORY [--python VENV/bin/python] [--only REGEX]');
  process.exit(2);
}
const PYTHON_COMMAND = [findPythonCleanllm(flags.python)];
const NODE_COMMAND = [process.execPath, join(import.meta.dirname, '../../src/cli.ts')];
/** Report keys that differ between runs. */
const METADATA_KEYS = /^(?:version|\w+_at|duration_seconds)$/;
const CLOSED_PORT = 'http://127.0.0.1:9';

function runTool(
  tool: string[],
  directory: string,
  parityCase: ParityCase,
  args: string[],
  data: string,
): number | null {
  mkdirSync(directory);
  for (const [name, text] of Object.entries({ 'data.jsonl': data, ...parityCase.files }))
    writeFileSync(join(directory, name), text);
  const env = {
    PATH: process.env.PATH,
    HOME: directory,
    HF_ENDPOINT: CLOSED_PORT,
    HF_HUB_OFFLINE: '1',
    OLLAMA_HOST: CLOSED_PORT,
  };
  const statuses = [...(parityCase.setupCommands ?? []), args].map(
    (line) => spawnSync(tool[0], [...tool.slice(1), ...line], { cwd: directory, env, stdio: 'ignore' }).status,
  );
  return statuses[statuses.length - 1];
}

function readOutput(path: string): unknown {
  if (!existsSync(path)) return undefined;
  const text = String(path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path));
  if (path.endsWith('.json')) return JSON.parse(text);
  const lines = text.split(/\r?\n/).filter(Boolean);
  return path.endsWith('.csv') ? lines : lines.map((line) => JSON.parse(line));
}

type FileDifference = Omit<Difference, 'dataset'>;

/** Keys that only we have are additions, and break no script. */
function* findKeyDifferences(path: string, python: unknown, ours: unknown): Generator<FileDifference> {
  const areLists = Array.isArray(python) && Array.isArray(ours) && python.length === ours.length;
  if (areLists || (isObject(python) && isObject(ours))) {
    for (const [key, value] of Object.entries(python as object)) {
      const childPath = path.endsWith(':') ? path + key : `${path}.${key}`;
      if (!METADATA_KEYS.test(key)) yield* findKeyDifferences(childPath, value, (ours as JsonObject)[key]);
    }
  } else if (!isDeepStrictEqual(python, ours ?? null) && !isRoundedDifferently(python, ours)) {
    yield { path, python, ours };
  }
}

/** Python rounds a half to even and JavaScript rounds it up, which can move the last decimal by one. */
function isRoundedDifferently(python: unknown, ours: unknown): boolean {
  if (typeof python !== 'number' || typeof ours !== 'number') return false;
  const decimals = Math.max(...[python, ours].map((number) => String(number).split('.')[1]?.length ?? 0));
  return decimals >= 2 && Math.abs(python - ours) < 1.5 * 10 ** -decimals;
}

function* findFileDifferences(name: string, python: unknown, ours: unknown): Generator<FileDifference> {
  if (name.endsWith('.json')) {
    if (python !== undefined) yield* findKeyDifferences(`${name}:`, python, ours);
  } else if (!Array.isArray(python) || !Array.isArray(ours) || python.length !== ours.length) {
    const [pythonRows, ourRows] = [python, ours].map((rows) => (rows as unknown[] | undefined)?.length);
    if (pythonRows !== ourRows) yield { path: `${name}:count`, python: pythonRows, ours: ourRows };
  } else {
    for (const [index, row] of python.entries()) {
      if (!isDeepStrictEqual(row, ours[index])) yield { path: `${name}:row`, python: row, ours: ours[index] };
    }
  }
}

function findDifferences(parityCase: ParityCase, dataset: string, rows: JsonObject[]): Difference[] {
  using temporaryDirectory = mkdtempDisposableSync(join(tmpdir(), 'cleanllm-parity-'));
  const data = toJsonl(rows.slice(0, parityCase.maxRows).map(parityCase.transformRow ?? ((row) => row)));
  const directories = [join(temporaryDirectory.path, 'python'), join(temporaryDirectory.path, 'ours')];
  const python = runTool(PYTHON_COMMAND, directories[0], parityCase, parityCase.pythonArgs ?? parityCase.args, data);
  const ours = runTool(NODE_COMMAND, directories[1], parityCase, parityCase.args, data);
  const differences: FileDifference[] = python === ours ? [] : [{ path: 'exit', python, ours }];
  for (const name of ['report.json', ...(parityCase.outputs ?? [])]) {
    const [pythonValue, ourValue] = directories.map((directory) => readOutput(join(directory, name)));
    const isExpected = name !== 'report.json' || parityCase.args.includes(name);
    if (isExpected && pythonValue === undefined && ourValue === undefined)
      differences.push({ path: `${name}:missing`, python, ours });
    differences.push(...findFileDifferences(name, pythonValue, ourValue));
  }
  return differences.map((difference) => ({ dataset, ...difference }));
}

/** Excerpts of both values around their first difference. */
function formatExcerpts({ python, ours }: Difference): string {
  const sortKeys = (_: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort()) : value;
  const [pythonValue, ourValue] = [python, ours].map((value) => JSON.stringify(value, sortKeys) ?? 'absent');
  let commonLength = 0;
  while (commonLength < pythonValue.length && pythonValue[commonLength] === ourValue[commonLength]) commonLength++;
  const excerptStart = Math.max(0, commonLength - 40);
  return `Python ${pythonValue.slice(excerptStart, excerptStart + 100)} | ours ${ourValue.slice(excerptStart, excerptStart + 100)}`;
}

const datasets = [...(await readDatasets(positionals[0]))].flatMap(([name, rows]): [string, JsonObject[]][] => [
  [name, rows],
  [`${name}-chat`, toChatRows(name, rows)],
]);
let runCount = 0;
let unexplainedCount = 0;
for (const parityCase of [...CLEANING_CASES, ...CURATION_CASES]) {
  const line = parityCase.args.join(' ');
  if (!new RegExp(flags.only).test(line)) continue;
  const selectedDatasets = datasets.filter(([name]) => parityCase.datasets.test(name));
  const differences = selectedDatasets.flatMap(([name, rows]) => findDifferences(parityCase, name, rows));
  const byReason = Map.groupBy(differences, (difference) => {
    const path = `${difference.dataset} ${difference.path}`;
    return parityCase.explanations?.find(
      ({ pathPattern, isApplicable }) => pathPattern.test(path) && (isApplicable?.(difference) ?? true),
    )?.reason;
  });
  const unexplainedDifferences = byReason.get(undefined) ?? [];
  const status =
    selectedDatasets.length === 0
      ? 'NO DATA'
      : unexplainedDifferences.length > 0
        ? 'DIFFERENT'
        : differences.length > 0
          ? 'explained'
          : 'same';
  console.log(`${status.padEnd(9)} ${line} (${selectedDatasets.length} sets)`);
  for (const [explanation, { length }] of byReason)
    if (explanation) console.log(`${String(length).padStart(12)}  ${explanation}`);
  for (const [path, pathDifferences] of Map.groupBy(
    unexplainedDifferences,
    ({ dataset, path }) => `${dataset} ${path}`,
  )) {
    console.log(`${String(pathDifferences.length).padStart(12)}  ?? ${path}: ${formatExcerpts(pathDifferences[0])}`);
  }
  runCount += selectedDatasets.length;
  unexplainedCount += unexplainedDifferences.length;
}
console.log(`\n${runCount} runs compared, ${unexplainedCount} differences unexplained.`);
process.exitCode = runCount === 0 || unexplainedCount > 0 ? 1 : 0;
