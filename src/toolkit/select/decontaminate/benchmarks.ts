import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, parse } from 'node:path';
import { CleanerError } from '../../../core/errors.ts';
import { writeFileAtomically } from '../../../io/sinks/output-file.ts';
import { resolveHubEndpoint } from '../../../io/sources/hub-client.ts';
import type { Params } from '../../operation.ts';
import { boolean, choice, list, nonEmptyText, optional, pair, withDefault } from '../../options/declare-option.ts';
import { hubEndpoint } from '../../options/shared-options.ts';
import type { ReadOptions } from '../../rows/row-reader.ts';
import { type Benchmark, type BenchmarkItem, readItems } from './items.ts';

/** Each benchmark's dataset on the Hub, and the configs whose test splits it consists of. */
const HUB_BENCHMARKS = {
  mmlu: ['cais/mmlu', ['all']],
  humaneval: ['openai/openai_humaneval', ['openai_humaneval']],
  gsm8k: ['openai/gsm8k', ['main']],
  arc: ['allenai/ai2_arc', ['ARC-Challenge', 'ARC-Easy']],
} as const;

export type BenchmarkName = keyof typeof HUB_BENCHMARKS;
const BENCHMARK_NAMES = Object.keys(HUB_BENCHMARKS) as BenchmarkName[];

type BenchmarkFile = readonly [name: string, location: string];

/** Parses `NAME=FILE`. Without a name, the file's base name is used. */
function parseBenchmarkFile(argument: string): BenchmarkFile {
  const [, name, location] = /^([^=/\\]+)=(.+)$/s.exec(argument) ?? [];
  return name ? [name, location] : [parse(argument).name.split(/[.?]/)[0], argument];
}

export const benchmarkOptions = {
  benchmarks: withDefault(
    list(choice(BENCHMARK_NAMES)),
    [],
    'benchmark to check; by default all four, or none with --benchmark-file',
    { flag: 'benchmark', isCommaSeparated: true },
  ),
  // Several files may share a name. A file named like a published benchmark replaces its download.
  benchmarkFiles: withDefault(
    list(pair(nonEmptyText(), nonEmptyText())),
    [],
    'your own items, with a text field or a published layout',
    {
      flag: 'benchmark-file',
      valueName: 'name=file',
      role: 'input',
      parseItem: parseBenchmarkFile,
      getLocation: ([, location]: BenchmarkFile) => location,
    },
  ),
  cache: withDefault(boolean(), true, 'read or write cached benchmarks'),
  cacheDir: optional(nonEmptyText(), 'directory of cached benchmarks (default: ~/.cleanllm/benchmarks)', {
    valueName: 'directory',
  }),
  endpoint: hubEndpoint,
};

type BenchmarkOptions = Params<typeof benchmarkOptions> & Pick<ReadOptions, 'allowPrivateHosts'>;

export async function loadBenchmarks(options: BenchmarkOptions): Promise<Benchmark[]> {
  const { benchmarks, benchmarkFiles } = options;
  const names = benchmarks.length > 0 || benchmarkFiles.length > 0 ? benchmarks : BENCHMARK_NAMES;
  const byName = new Map<string, BenchmarkItem[]>();
  for (const [name, location] of benchmarkFiles) {
    byName.set(
      name,
      (byName.get(name) ?? []).concat(await readItems(location, { allowPrivateHosts: options.allowPrivateHosts })),
    );
  }
  for (const name of names) if (!byName.has(name)) byName.set(name, await fetchBenchmarkItems(name, options));
  return Array.from(byName, ([name, items]) => ({ name, items }));
}

/** Undefined if caching is off. */
export const getBenchmarkCacheDirectory = ({ cache, cacheDir }: BenchmarkOptions): string | undefined =>
  cache ? (cacheDir ?? join(homedir(), '.cleanllm', 'benchmarks')) : undefined;

async function fetchBenchmarkItems(name: BenchmarkName, options: BenchmarkOptions): Promise<BenchmarkItem[]> {
  const cacheDir = getBenchmarkCacheDirectory(options);
  const cachePath = cacheDir && join(cacheDir, `${name}.items.jsonl`);
  if (cachePath && existsSync(cachePath)) return readItems(cachePath);

  const endpoint = resolveHubEndpoint(options.endpoint);
  const [dataset, configs] = HUB_BENCHMARKS[name];
  let items: BenchmarkItem[] = [];
  try {
    for (const config of configs) {
      const url = `${endpoint}/datasets/${dataset}/resolve/main/${config}/test-00000-of-00001.parquet`;
      // Private hosts are allowed, because the endpoint may be a mirror on the local network.
      items = items.concat(await readItems(url, { allowPrivateHosts: true, waitsForRateLimit: true }));
    }
  } catch (error) {
    if (!(error instanceof CleanerError)) throw error;
    const advice = `To work offline, pass its test set as --benchmark-file ${name}=FILE.`;
    throw new CleanerError(error.code, `The benchmark ${name} could not be fetched (${error.detail}). ${advice}`);
  }
  if (cachePath) await writeFileAtomically(cachePath, items.map((item) => `${JSON.stringify(item)}\n`).join(''));
  return items;
}
