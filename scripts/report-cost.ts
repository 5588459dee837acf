// The fraction of a one-thread clean run that is spent on REPORT.html: report-cost.ts FILE [PRESET].
// It is read from a CPU profile, because two whole runs differ by more than the report costs.
import { mkdtempDisposable } from 'node:fs/promises';
import { Session } from 'node:inspector/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CleanOptions } from '../src/pipeline/options.ts';
import { cleanFiles } from '../src/run/local.ts';

const REPORT_CODE = /src\/(report\/|pipeline\/output\/(\w+-samples|clean-report|text-spool)\.ts)/;
const MAX_FRACTION = 0.1;

const [file, preset] = process.argv.slice(2);
if (!file) throw new Error('Usage: npm run bench:report -- FILE [PRESET]');
await using directory = await mkdtempDisposable(join(tmpdir(), 'cleanllm-'));
await import('../src/pipeline/run-clean.ts');
const session = new Session();
session.connect();
await session.post('Profiler.enable');
await session.post('Profiler.start');
await cleanFiles(file, directory.path, { preset: preset as CleanOptions['preset'], workers: 1 });
const { profile } = await session.post('Profiler.stop');

const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
const samples = { report: 0, rest: 0 };
function countSamples(id: number, isInReport: boolean): void {
  const { callFrame, hitCount = 0, children = [] } = nodes.get(id) as (typeof profile.nodes)[0];
  const isReport = isInReport || REPORT_CODE.test(callFrame.url);
  if (callFrame.functionName !== '(idle)') samples[isReport ? 'report' : 'rest'] += hitCount;
  for (const child of children) countSamples(child, isReport);
}
countSamples(profile.nodes[0].id, false);

const fraction = samples.report / (samples.report + samples.rest);
console.log(
  `The report takes ${(100 * fraction).toFixed(1)}% of the run (${samples.report} samples), without start-up.`,
);
if (fraction >= MAX_FRACTION) process.exitCode = 1;
