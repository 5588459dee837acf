import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

export interface Timing {
  wall: number;
  cpu: number;
  /** The peak resident memory. NaN unless the process ran with `PRINT_PEAK_FLAG`. */
  peakMb: number;
}

export const PRINT_PEAK_FLAG = `--import=data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`;

const allowed = /Cpus_allowed_list:\s*(\S+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
/** The last cores are measured, which leaves the first to whatever else must run. */
export const CORES: number[] = allowed.split(',').flatMap((range) => {
  const [first, last = first] = range.split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, i) => first + i);
});

/** Put before a command, this pins it and makes it print its times last. */
export const getTimingPrefix = (cores: number): string[] => [
  ...['bash', '-c', 'TIMEFORMAT="times %3R %3U %3S"; time "$@"', '-'],
  ...['taskset', '-c', CORES.slice(-cores).join()],
];

export function parseTiming(log: string): Timing {
  const [wall, user, system] = (/times (\S+) (\S+) (\S+)\s*$/.exec(log) ?? []).slice(1).map(Number);
  // Worker threads print their peaks earlier.
  const peakKilobytes = Number(log.match(/(?<=peak )\d+/g)?.at(-1));
  return { wall, cpu: user + system, peakMb: (peakKilobytes * 1024) / 1e6 };
}

export async function timeCommand(command: string[], cores = 1, env: NodeJS.ProcessEnv = {}): Promise<Timing> {
  const [program, ...args] = [...getTimingPrefix(cores), ...command];
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'], env: { ...process.env, ...env } });
  const [log, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if (code !== 0) throw new Error(`${command.slice(0, 3).join(' ')} failed:\n${log.slice(-2000)}`);
  return parseTiming(log);
}

/** Interleaves the runs, so that a slow period affects all of them, and returns the median of each. */
export async function compareTimings<Name extends string>(
  repeats: number,
  runs: Partial<Record<Name, () => Promise<Timing>>>,
): Promise<Record<Name, Timing>> {
  const entries = Object.entries(runs).filter(([, run]) => run) as [Name, () => Promise<Timing>][];
  const times = entries.map((): Timing[] => []);
  for (let round = 0; round < repeats; round++)
    for (const [i, [, run]] of entries.entries()) times[i].push(await run());
  const median = (all: Timing[]): Timing => all.sort((a, b) => a.wall - b.wall)[(all.length - 1) >> 1];
  return Object.fromEntries(entries.map(([name], i) => [name, median(times[i])])) as Record<Name, Timing>;
}

export const printRow = (...cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);

export function printHeader(...names: string[]): void {
  console.log();
  printRow(...names);
  printRow(...names.map(() => '---'));
}
