// Times each toolkit command against Python cleanllm: whole processes, by wall time, pinned to the same cores.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, linkSync, mkdtempDisposableSync, openSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { JsonObject } from '../../src/chat/index.ts';
import { Random } from '../../src/util/random.ts';
import { findPythonCleanllm } from '../python-cleanllm.ts';
import { readDatasets, toChatRows } from '../toolkit-datasets.ts';
import { getTimingPrefix, parseTiming, printHeader, printRow, type Timing } from './timing.ts';
import type { BenchCase } from './toolkit-case.ts';
import { CLEANING_CASES } from './toolkit-cleaning.ts';
import { CURATION_CASES } from './toolkit-curation.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    megabytes: { type: 'string', default: '200' },
    entry: { type: 'string', default: join(import.meta.dirname, '../../dist/cli.js') },
    python: { type: 'string' },
    only: { type: 'string', default: '' },
    repeats: { type: 'string', default: '1' },
    cores: { type: 'string', default: '2' },
  },
});
if (positionals.length !== 1 || !existsSync(flags.entry)) {
  console.error(`Build first. Usage: npm run bench:toolkit -- DATASET_DIRECTORY [--python VENV/bin/python]
  [--megabytes 200] [--entry dist/cli.js] [--only REGEX] [--repeats 1] [--cores 2]`);
  process.exit(2);
}
const PYTHON = [findPythonCleanllm(flags.python)];
const OURS = [process.execPath, resolve(flags.entry)];
const SMALL_JOB_MEGABYTES = 0.05;
const CLOSED_PORT = 'http://127.0.0.1:9';
const coreCount = Number(flags.cores);
using tempDirectory = mkdtempDisposableSync(join(tmpdir(), 'cleanllm-bench-'));

type Chat = JsonObject & { messages: JsonObject[] };
const datasets = await readDatasets(positionals[0]);
const chats = new Random().shuffle([...datasets].flatMap(([name, rows]) => toChatRows(name, rows))) as Chat[];
const isPlain = ({ messages }: Chat): boolean =>
  messages.every(({ role, content }) => role !== 'tool' && typeof content === 'string');

/** Each copy of a row asks a slightly different question, so that a larger file is not merely one of duplicates. */
function createVariant(chat: Chat, copy: number, shape: BenchCase['input'], random: Random): object {
  const messages = chat.messages.map((message) =>
    message.role === 'user' ? { ...message, content: `${message.content} (${copy})` } : message,
  );
  const id = `${chat.id}-${copy}`;
  if (shape === 'sharegpt') {
    const from = (role: unknown): unknown => ({ user: 'human', assistant: 'gpt' })[role as string] ?? role;
    return { id, conversations: messages.map(({ role, content }) => ({ from: from(role), value: content })) };
  }
  const score = (): number => Math.round(random.nextFloat() * 1e4) / 1e4;
  return { ...chat, id, messages, ...(shape === 'scored' && { _ifd_score: score(), _rm_score: score() }) };
}

function getDataFile(shape: BenchCase['input'], megabytes: number): string {
  const path = join(tempDirectory.path, `${shape}-${megabytes}.jsonl`);
  if (existsSync(path)) return path;
  const rows = shape === 'sharegpt' ? chats.filter(isPlain) : chats;
  const random = new Random();
  const file = openSync(path, 'w');
  for (let index = 0, bytes = 0; bytes < megabytes * 1e6; index++) {
    const line = `${JSON.stringify(createVariant(rows[index % rows.length], Math.floor(index / rows.length), shape, random))}\n`;
    writeFileSync(file, line);
    bytes += Buffer.byteLength(line);
  }
  closeSync(file);
  return path;
}

/** Exit code 1 without a stack trace is a check that ran and found invalid rows. Any other failure throws. */
function timeInDirectory(command: string[], cwd: string): Timing {
  const env = { PATH: process.env.PATH, HOME: cwd, LC_ALL: 'C.UTF-8', HF_ENDPOINT: CLOSED_PORT, HF_HUB_OFFLINE: '1' };
  const [program, ...args] = [...getTimingPrefix(coreCount), ...command];
  const { status, stderr } = spawnSync(program, args, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status === 0 || (status === 1 && !/Traceback|\n {4}at /.test(stderr))) return parseTiming(stderr);
  throw new Error(`${command.join(' ')} failed:\n${stderr.slice(-2000)}`);
}

function timeFastestRun(command: string[], repeats: number, benchCase?: BenchCase, megabytes = 0): Timing {
  const timings = Array.from({ length: repeats }, () => {
    using directory = mkdtempDisposableSync(join(tempDirectory.path, 'run-'));
    if (benchCase) linkSync(getDataFile(benchCase.input, megabytes), join(directory.path, 'data.jsonl'));
    for (const [name, text] of Object.entries(benchCase?.files ?? {})) writeFileSync(join(directory.path, name), text);
    if (benchCase?.before) timeInDirectory([...OURS, ...benchCase.before], directory.path);
    return timeInDirectory(command, directory.path);
  });
  return timings.sort((a, b) => a.wall - b.wall)[0];
}

function timeBothTools(benchCase: BenchCase, megabytes: number, repeats: number): [ours: Timing, python: Timing] {
  const usesWorkers = benchCase.hasPythonWorkers && megabytes > SMALL_JOB_MEGABYTES;
  const pythonArgs = [...benchCase.args, ...(usesWorkers ? ['--workers', flags.cores] : [])];
  return [
    timeFastestRun([...OURS, ...benchCase.args], repeats, benchCase, megabytes),
    timeFastestRun([...PYTHON, ...pythonArgs], repeats, benchCase, megabytes),
  ];
}

const cases = [...CLEANING_CASES, ...CURATION_CASES].filter(({ name }) => new RegExp(flags.only).test(name));

console.log(`Seconds on ${coreCount} cores of ${cpus()[0]?.model}, Node ${process.version}`);
printHeader('Command', 'MB', 'Ours', 'Our CPU time', 'Python', 'Times faster (target 1)');
const ratios = cases.map((benchCase) => {
  const megabytes = Math.min(Number(flags.megabytes), benchCase.maxMegabytes ?? Number.POSITIVE_INFINITY);
  const [ours, python] = timeBothTools(benchCase, megabytes, Number(flags.repeats));
  const ratio = python.wall / ours.wall;
  const seconds = [ours.wall, ours.cpu, python.wall].map((value) => value.toFixed(2));
  printRow(benchCase.name, megabytes, ...seconds, `${ratio.toFixed(1)}${ratio >= 1 ? '' : ' (missed)'}`);
  return ratio;
});
const geometricMean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
console.log(`\nGeometric mean over all ${ratios.length} commands: ${geometricMean.toFixed(1)} (target 5)`);
const parseOnly = [process.execPath, join(import.meta.dirname, 'peers/parse-only.ts')];
const parseTime = timeFastestRun(
  [...parseOnly, getDataFile(undefined, Number(flags.megabytes))],
  Number(flags.repeats),
);
console.log(`Reading and JSON.parse alone, on one thread: ${parseTime.wall.toFixed(2)}`);

const bareNodeSeconds = timeFastestRun([process.execPath, '-e', '0'], 5).wall;
printHeader(
  `Small job (${SMALL_JOB_MEGABYTES * 1000} kB)`,
  'Ours',
  'Python',
  `Times a bare node (${bareNodeSeconds.toFixed(3)}; target 4)`,
);
for (const benchCase of [{ name: '--help', args: ['--help'] }, ...cases]) {
  const [ours, python] = timeBothTools(benchCase, SMALL_JOB_MEGABYTES, 3);
  printRow(benchCase.name, ours.wall.toFixed(3), python.wall.toFixed(3), (ours.wall / bareNodeSeconds).toFixed(1));
}
