// Runs the model commands on the CPU and on a GPU, and compares what they write.
import type { JsonObject } from '../../src/toolkit/rows/json-values.ts';
import {
  CLI,
  exitWithUsage,
  getExportDirectory,
  getTempPath,
  LANGUAGE_MODEL,
  PAIR_MODEL,
  readJson,
  readRows,
  runProgram,
} from './common.ts';

const [input, modelsDirectory, device] = process.argv.slice(2);
if (!device) exitWithUsage('npm run check:devices -- ROWS.jsonl MODELS_DIR cuda|webgpu');

const TOLERANCE = 0.01;
const CASES = [
  { command: ['ifd-score', '--model', getExportDirectory(modelsDirectory, LANGUAGE_MODEL)], field: '_ifd_score' },
  { command: ['score-rm', '--model', getExportDirectory(modelsDirectory, PAIR_MODEL)], field: '_rm_score' },
  { command: ['dedup', '--semantic'] },
];

async function runOnDevice(command: string[], target: string): Promise<{ seconds: number; rows: JsonObject[] }> {
  const [output, report] = [getTempPath('out.jsonl'), getTempPath('report.json')];
  const seconds = runProgram(process.execPath, [
    CLI,
    ...command,
    input,
    '-o',
    output,
    '--device',
    target,
    '--report-json',
    report,
  ]);
  const { semantic, device: used = semantic.device } = readJson(report);
  if (used !== target) throw new Error(`${command[0]} ran on ${used}, not on ${target}`);
  return { seconds, rows: await readRows(output) };
}

/** The relative difference, or the absolute one for scores below 1, because reward scores can be near 0. */
const computeDifference = (a: unknown, b: unknown): number =>
  Math.abs(Number(a) - Number(b)) / Math.max(1, Math.abs(Number(a)));

console.log(`| Command | CPU, seconds | ${device}, seconds | Agreement |\n| --- | --- | --- | --- |`);
for (const { command, field } of CASES) {
  const [cpu, gpu] = [await runOnDevice(command, 'cpu'), await runOnDevice(command, device)];
  let agreement: string;
  if (field) {
    const maxDifference = Math.max(
      ...cpu.rows.map((row, index) => computeDifference(row[field], gpu.rows[index][field])),
    );
    if (!(maxDifference <= TOLERANCE)) process.exitCode = 1;
    agreement = `within ${(maxDifference * 100).toFixed(3)}%`;
  } else {
    const [onCpu, onGpu] = [cpu, gpu].map(({ rows }) => new Set(rows.map((row) => JSON.stringify(row))));
    const different = onCpu.symmetricDifference(onGpu).size;
    if (different > onCpu.size * TOLERANCE) process.exitCode = 1;
    agreement = `${different} of ${onCpu.size} kept rows differ`;
  }
  console.log(`| ${command[0]} | ${cpu.seconds.toFixed(1)} | ${gpu.seconds.toFixed(1)} | ${agreement} |`);
}
