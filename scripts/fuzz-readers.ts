// Runs the readers' properties on new random input: npm run fuzz:readers -- [--seconds 60] [--seed N]
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import * as fc from 'fast-check';
import { READER_PROPERTIES } from '../test/io/reader-properties.ts';

interface Task {
  name: keyof typeof READER_PROPERTIES;
  seed: number;
  durationMs: number;
}

const RUNS_PER_ROUND = 200;
const HANG_TIMEOUT_MS = 20_000;

async function runProperty({ name, seed, durationMs }: Task): Promise<void> {
  const deadline = performance.now() + durationMs;
  let rounds = 0;
  do await fc.assert(READER_PROPERTIES[name], { seed: seed + rounds++, numRuns: RUNS_PER_ROUND });
  while (performance.now() < deadline);
  console.log(`ok  ${name} (${rounds * RUNS_PER_ROUND} inputs)`);
}

/** In a worker, because only another thread can stop an endless loop. */
async function runInWorker(task: Task): Promise<void> {
  const worker = new Worker(import.meta.filename, { workerData: task });
  const signal = AbortSignal.timeout(Math.ceil(task.durationMs) + HANG_TIMEOUT_MS);
  try {
    await once(worker, 'exit', { signal });
  } catch (error) {
    console.log(`FAILED  ${task.name}`, signal.aborted ? '(it hangs)' : error);
    process.exitCode = 1;
    await worker.terminate();
  }
}

if (isMainThread) {
  const { values } = parseArgs({ options: { seconds: { type: 'string', default: '60' }, seed: { type: 'string' } } });
  const seed = Number(values.seed ?? Date.now() % 2 ** 30);
  const names = Object.keys(READER_PROPERTIES) as Task['name'][];
  console.log(`seed ${seed}`);
  for (const name of names)
    await runInWorker({ name, seed, durationMs: (Number(values.seconds) * 1000) / names.length });
} else {
  await runProperty(workerData);
}
