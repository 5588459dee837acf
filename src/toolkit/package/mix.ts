import { existsSync } from 'node:fs';
import { Random } from '../../util/random.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { assertSingleStdin, createInputError } from '../options/checks.ts';
import {
  choice,
  integer,
  list,
  nonEmptyText,
  number,
  oneOf,
  optional,
  pair,
  required,
  withDefault,
} from '../options/declare-option.ts';
import { INPUT_HELP, outputFile, randomSeed, readOptions } from '../options/shared-options.ts';
import { RowReader } from '../rows/row-reader.ts';
import { RowSpool } from '../rows/row-spool.ts';
import { openOutput } from '../rows/row-writer.ts';
import { roundTo } from '../rows/scores.ts';

const MIX_STRATEGIES = ['weighted', 'round-robin', 'interleave'] as const;
export type MixStrategy = (typeof MIX_STRATEGIES)[number];

/** A location, or a location and its weight. */
export type MixSource = string | readonly [location: string, weight: number];

/** Parses `LOCATION[:WEIGHT]`. The name of an existing file is never split. */
function parseSource(argument: string): MixSource {
  const [, location, weight] = /^(.+):(-?\d*\.?\d+(?:e-?\d+)?)$/s.exec(argument) ?? [];
  return weight === undefined || existsSync(argument) ? argument : [location, Number(weight)];
}

const getLocation = (source: MixSource): string => (typeof source === 'string' ? source : source[0]);
const getWeight = (source: MixSource): number => (typeof source === 'string' ? 1 : source[1]);

const OPTIONS = {
  sources: required(
    list(
      oneOf(
        [nonEmptyText(), pair(nonEmptyText(), number({ min: 0 }))],
        'must be locations, each with an optional weight',
      ),
    ),
    INPUT_HELP,
    { argument: '<source[:weight]...>', role: 'input', parseItem: parseSource, getLocation },
  ),
  output: outputFile,
  total: optional(integer({ min: 1 }), 'rows to write (default: all, or the most that satisfy the weights)', {
    valueName: 'rows',
  }),
  strategy: withDefault(
    choice(MIX_STRATEGIES),
    'weighted',
    'row order: shuffled, one from each source in turn, or evenly spaced',
  ),
  seed: randomSeed,
  ...readOptions,
};

export interface MixReport {
  tool: 'mix';
  strategy: MixStrategy;
  seed: number;
  target_total: number;
  total_written: number;
  /** Requested rows that the sources lack. No row is repeated. */
  shortfall: number;
  invalid_records: number;
  sources: { path: string; weight: number; available: number; written: number; shortfall: number }[];
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: [
    'mix source1.jsonl:0.6 source2.jsonl:0.4 -o mixed.jsonl --total 10000',
    'mix source1.jsonl source2.jsonl -o mixed.jsonl --strategy round-robin',
  ],
  run: mixRows,
  validate({ sources }) {
    if (!sources.some((source) => getWeight(source) > 0))
      throw createInputError('Give at least one source with a weight above 0.');
    assertSingleStdin(sources.map(getLocation));
  },
});

export type MixOptions = LibraryOptions<typeof OPTIONS, 'sources' | 'output'>;

/** Samples each source without replacement, and writes the rows byte for byte. */
export const mixJsonl = (sources: readonly MixSource[], output: string, options: MixOptions = {}): Promise<MixReport> =>
  runOperation(operation, { ...options, sources, output });

async function mixRows(params: Params<typeof OPTIONS>): Promise<MixReport> {
  const { sources, output, strategy, seed } = params;
  const locations = sources.map(getLocation);
  const weights = sources.map(getWeight);
  const fractions = weights.map((weight) => weight / sum(weights));

  await using file = await openOutput(output, locations);
  await using resources = new AsyncDisposableStack();
  using spool = new RowSpool();
  // Without `total` most rows are used, so sources that fit in the spool's buffer are read only once.
  let isSpooled = params.total === undefined;
  const inputs: { reader: RowReader; positions: number[]; firstIndex: number }[] = [];
  for (const location of locations) {
    const reader = resources.use(await RowReader.open(location, { ...params, rereadable: true, selectedFields: [] }));
    const positions: number[] = [];
    inputs.push({ reader, positions, firstIndex: spool.size });
    await reader.forEachRow(({ json }) => {
      positions.push(reader.totalRows - 1);
      isSpooled &&= spool.addIfInMemory(json);
    });
  }
  if (!isSpooled) spool.clearBuffer();
  const sizes = inputs.map(({ positions }) => positions.length);
  const labels = inputs.map(({ reader }) => reader.ref);

  const hasWeights = sources.some((source) => typeof source !== 'string');
  const target = params.total ?? (hasWeights ? computeMaxTotal(sizes, fractions, labels) : sum(sizes));
  const usesFractions = hasWeights || (strategy !== 'round-robin' && params.total !== undefined);
  const quotas = usesFractions ? apportion(target, fractions) : allocateRoundRobin(target, sizes);
  const random = new Random(seed);
  const sampled: number[][] = [];
  for (const [source, { reader, positions, firstIndex }] of inputs.entries()) {
    const rows = isSpooled ? positions.map((_, index) => firstIndex + index) : positions;
    const sampledRows = sampleInOrder(rows, quotas[source], random);
    sampled.push(isSpooled ? sampledRows : await spool.addFrom(reader, sampledRows));
  }
  const order = strategy === 'weighted' ? random.shuffle(sampled.flat()) : interleaveSources(sampled, strategy);
  await spool.writeTo(file, order);
  await file.commit();
  return {
    tool: 'mix',
    strategy,
    seed,
    target_total: target,
    total_written: order.length,
    shortfall: target - order.length,
    invalid_records: sum(inputs.map(({ reader }) => reader.invalidRows)),
    sources: labels.map((path, source) => ({
      path,
      weight: roundTo(fractions[source], 4),
      available: sizes[source],
      written: sampled[source].length,
      shortfall: quotas[source] - sampled[source].length,
    })),
  };
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function computeMaxTotal(sizes: number[], fractions: number[], labels: string[]): number {
  const empty = sizes.findIndex((size, source) => size === 0 && fractions[source] > 0);
  if (empty !== -1) throw createInputError(`${labels[empty]} has no rows, so no mix satisfies the weights.`);
  const limits = sizes.map((size, source) => (fractions[source] > 0 ? size / fractions[source] : Infinity));
  return Math.floor(roundTo(Math.min(...limits), 6));
}

/** Largest remainder method: returns integer quotas that sum to `total`. */
function apportion(total: number, fractions: number[]): number[] {
  const exact = fractions.map((fraction) => roundTo(fraction * total, 6));
  const quotas = exact.map(Math.floor);
  const byRemainder = [...exact.keys()].sort((a, b) => (exact[b] % 1) - (exact[a] % 1));
  for (const source of byRemainder.slice(0, total - sum(quotas))) quotas[source]++;
  return quotas;
}

/** Returns the quota of each source when rows are taken in turn and exhausted sources are skipped. */
function allocateRoundRobin(total: number, sizes: number[]): number[] {
  const quotas = sizes.map(() => 0);
  for (let remaining = Math.min(total, sum(sizes)), source = 0; remaining > 0; source = (source + 1) % sizes.length) {
    if (quotas[source] === sizes[source]) continue;
    quotas[source]++;
    remaining--;
  }
  return quotas;
}

/** Returns a uniform sample of `rows` in their original order (Knuth's algorithm S). */
function sampleInOrder(rows: number[], quota: number, random: Random): number[] {
  if (quota >= rows.length) return rows;
  const sampled: number[] = [];
  for (let index = 0; sampled.length < quota; index++) {
    if (random.nextFloat() * (rows.length - index) < quota - sampled.length) sampled.push(rows[index]);
  }
  return sampled;
}

/** Takes each row from the source with the lowest count (round-robin) or fraction (interleave) taken so far. */
function interleaveSources(sampled: number[][], strategy: MixStrategy): number[] {
  const taken = sampled.map(() => 0);
  const getPriority = (source: number): number => {
    if (taken[source] === sampled[source].length) return Infinity;
    return strategy === 'round-robin' ? taken[source] : (taken[source] + 0.5) / sampled[source].length;
  };
  return Array.from({ length: sum(sampled.map((rows) => rows.length)) }, () => {
    let next = 0;
    for (let source = 1; source < sampled.length; source++) if (getPriority(source) < getPriority(next)) next = source;
    return sampled[next][taken[next]++];
  });
}
