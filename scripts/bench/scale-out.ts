// Usage: npm run bench:queue -- CORPUS.jsonl[.gz]. Needs redis-server, a build, and about 8 GB of disk. Linux only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposableSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Random } from '../../src/util/random.ts';
import { Cluster, waitForOutput } from '../../test/support/queue.ts';
import { type Corpus, createCorpusLoaders, getPageText, readPages, writeCorpus } from './corpora.ts';
import { printHeader, printRow } from './timing.ts';

const CLI = resolve(import.meta.dirname, '../../dist/cli.js');
const PROJECTED_WORKERS = 64;
const SHARDS = 64;

using scratch = mkdtempDisposableSync(join(tmpdir(), 'cleanllm-bench-'));
const pages = await readPages(process.argv[2]);
const words = pages.slice(0, 2000).flatMap((page) => getPageText(page).match(/\b[a-z]{2,12}\b/g) ?? []);

/** Twenty words each. One in twenty is a copy of a recent record, and one in twenty a near copy. */
function* shortRecords(count: number): Generator<{ text: string }> {
  const random = new Random();
  const recent: string[] = [];
  for (let i = 0; i < count; i++) {
    const fresh = Array.from({ length: 20 }, () => words[random.nextInt(words.length)]).join(' ');
    const earlier = recent[random.nextInt(recent.length || 1)];
    if (i % 10 !== 9) recent[i % 100_000] = fresh;
    yield { text: i % 10 !== 9 || !earlier ? fresh : i % 20 === 9 ? earlier : `${earlier} too` };
  }
}

function peakMb(pid: number | undefined): number {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/** With one worker, the time from one task's start to the next is that task's. */
async function measure({ name, file, records, megabytes }: Corpus): Promise<void> {
  await using cluster = await Cluster.start();
  const worker = spawn(process.execPath, [CLI, 'worker', ...cluster.flags]);
  cluster.workers.push(worker);
  await waitForOutput(worker.stderr, /Waiting/);
  const marks = [{ phase: 'start', at: performance.now() }];
  worker.stderr.on('data', (text) => {
    for (const [, phase] of `${text}`.matchAll(/Started (\w+)/g)) marks.push({ phase, at: performance.now() });
  });
  const outdir = join(scratch.path, 'out');
  const shardBytes = `${Math.ceil((megabytes * 1e6) / SHARDS) + 1}`;
  const run = spawn(
    process.execPath,
    [CLI, 'clean', file, '--outdir', outdir, '--shard-bytes', shardBytes, ...cluster.flags],
    { stdio: ['ignore', 'ignore', 'inherit'] },
  );
  let peak = 0;
  const watch = setInterval(() => {
    peak = Math.max(peak, peakMb(run.pid), peakMb(worker.pid));
  }, 100);
  const [code] = await once(run, 'exit');
  clearInterval(watch);
  if (code !== 0) throw new Error('The run failed.');
  const ended = performance.now();

  const tasks = marks.map(({ phase, at }, i) => ({ phase, seconds: ((marks[i + 1]?.at ?? ended) - at) / 1000 }));
  const phases = [...Map.groupBy(tasks, ({ phase }) => phase).values()].map((own) => own.map(({ seconds }) => seconds));
  const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
  const total = sum(phases.map(sum));
  // Phases follow one another, and none is over before its longest task.
  const serial = sum(phases.map((own) => Math.max(...own)));
  const projected = sum(phases.map((own) => Math.max(...own, sum(own) / PROJECTED_WORKERS)));
  printRow(
    name,
    total.toFixed(1),
    ((total * 1e6) / records).toFixed(1),
    Math.round(peak),
    `${((100 * serial) / total).toFixed(1)}%`,
    `${(total / projected).toFixed(0)}×`,
  );
  rmSync(outdir, { recursive: true });
  rmSync(file);
}

printHeader(
  'Input',
  'Seconds, one worker',
  'µs a record',
  'Largest process, MB',
  'Serial share',
  `Projected for ${PROJECTED_WORKERS} workers`,
);
for (const count of [500_000, 5_000_000])
  await measure(await writeCorpus(scratch.path, `${count.toLocaleString('en-US')} short records`, shortRecords(count)));
await measure(await createCorpusLoaders(process.argv[2], pages, scratch.path).tenfold());
