import type { Row } from '../../core/source.ts';
import { assertDistinctPaths } from '../../io/sinks/output-file.ts';
import { editJsonText } from '../../util/json.ts';
import type { Params } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { choice, integer, nonEmptyText, number, withDefault } from '../options/declare-option.ts';
import { transformOptions } from '../options/shared-options.ts';
import { Counter } from '../reports/counter.ts';
import { isJsonObject, type JsonObject } from '../rows/json-values.ts';
import { defineRowMapper, LIGHT_MAPPER_BYTES, type MapRow } from '../rows/row-mapper.ts';
import type { ParsedRow } from '../rows/row-reader.ts';
import {
  applyEdit,
  createFieldsEdit,
  type RowEdit,
  type TransformOptions,
  transformBatches,
  transformOnThreads,
  UNCHANGED,
} from '../rows/row-writer.ts';
import { roundTo } from '../rows/scores.ts';
import { benchmarkOptions, loadBenchmarks } from './decontaminate/benchmarks.ts';
import type { Benchmark } from './decontaminate/items.ts';
import { type BenchmarkMatch, BenchmarkMatcher } from './decontaminate/matcher.ts';

const DECONTAMINATE_MODES = ['drop', 'flag'] as const;

export const decontaminateOptions = {
  ...transformOptions,
  ...benchmarkOptions,
  n: withDefault(integer({ min: 3 }), 8, 'words in an n-gram', { valueName: 'words' }),
  minCoverage: withDefault(
    number({ min: 0, max: 1 }),
    0.5,
    'a row matches if shared n-grams cover more than this fraction of an item',
    { valueName: 'fraction' },
  ),
  mode: withDefault(choice(DECONTAMINATE_MODES), 'drop', 'drop or flag the matching rows'),
  flagField: withDefault(nonEmptyText(), '_contaminated', 'field of flag mode; the item is written to NAME_by', {
    requires: 'mode',
  }),
};

/** A benchmark item that a row paraphrases. */
export interface Paraphrase {
  benchmark: string;
  item: string;
  similarity: number;
}

/** Creates a second pass, such as an embedding model, over the rows without an n-gram match. */
export type ParaphrasePass = (
  benchmarks: Benchmark[],
) => Promise<(rows: JsonObject[]) => Promise<(Paraphrase | undefined)[]>>;

export interface DecontaminateReport {
  tool: 'decontaminate';
  mode: (typeof DECONTAMINATE_MODES)[number];
  ngram_size: number;
  min_coverage: number;
  benchmarks_checked: string[];
  /** N-grams in each benchmark. */
  index_sizes: Record<string, number>;
  /** Items of fewer than three words, which cannot be matched. */
  unchecked_items: number;
  total_records: number;
  clean_records: number;
  contaminated_records: number;
  contamination_pct: number;
  written_records: number;
  invalid_json_records: number;
  benchmark_counts: Record<string, number>;
  matches: ({ line: number } & (BenchmarkMatch | Paraphrase))[];
}

type DecontaminateParams = Params<typeof decontaminateOptions> & TransformOptions;

interface RowResult {
  match?: BenchmarkMatch | Paraphrase;
  /** Undefined drops the row. */
  edit?: RowEdit;
}

function findOverlap(matcher: BenchmarkMatcher, { value }: ParsedRow): BenchmarkMatch | undefined {
  const match = matcher.match(extractRowText(value));
  return match && { ...match, coverage: roundTo(match.coverage, 4) };
}

function createResult(row: ParsedRow, match: RowResult['match'], { mode, flagField }: DecontaminateParams): RowResult {
  if (mode === 'drop') return match ? { match } : { edit: UNCHANGED };
  // Not null: a loader that first sees only nulls cannot infer the column type.
  const item = match ? `${match.benchmark}:${match.item}` : '';
  return { match, edit: createFieldsEdit(row, { [flagField]: match !== undefined, [`${flagField}_by`]: item }) };
}

const createMapRow =
  (matcher: BenchmarkMatcher, params: DecontaminateParams): MapRow<RowResult> =>
  (row) =>
    createResult(row, findOverlap(matcher, row), params);

export const rowMapper = defineRowMapper(
  import.meta.url,
  (config: DecontaminateParams & { items: Benchmark[] }) =>
    createMapRow(new BenchmarkMatcher(config.items, config.n, config.minCoverage), config),
  LIGHT_MAPPER_BYTES,
);

/** Drops or flags the rows that contain a benchmark item. */
export async function decontaminateRows(
  params: DecontaminateParams,
  paraphrasePass?: ParaphrasePass,
): Promise<DecontaminateReport> {
  const { input, output, mode, n, minCoverage, benchmarkFiles } = params;
  assertDistinctPaths([input, ...benchmarkFiles.map(([, location]) => location)], [output]);
  const benchmarks = await loadBenchmarks(params);
  const matcher = new BenchmarkMatcher(benchmarks, n, minCoverage);
  if (matcher.uncheckedItems === benchmarks.reduce((total, { items }) => total + items.length, 0)) {
    throw createInputError('No benchmark item has three words or more, so there is nothing to check against.');
  }

  const matches: DecontaminateReport['matches'] = [];
  const benchmarkCounts = new Counter();
  const recordMatch = ({ match, edit }: RowResult, { line }: Row): RowEdit | undefined => {
    if (match) {
      matches.push({ line, ...match });
      benchmarkCounts.add(match.benchmark);
    }
    return edit;
  };
  // The main thread reuses its matcher.
  const mapper: typeof rowMapper = { ...rowMapper, create: () => createMapRow(matcher, params) };
  const findParaphrases = await paraphrasePass?.(benchmarks);
  const counts = findParaphrases
    ? await transformBatches(input, output, params, async (rows) => {
        const overlaps = rows.map((row) => findOverlap(matcher, row));
        const unmatchedRows = rows.filter((_, index) => !overlaps[index]).map(({ value }) => value);
        const paraphrases = (await findParaphrases(unmatchedRows)).values();
        return rows.map((row, index) => {
          const edit = recordMatch(createResult(row, overlaps[index] ?? paraphrases.next().value, params), row);
          return applyEdit(row, edit);
        });
      })
    : await transformOnThreads(mapper, { ...params, items: benchmarks }, recordMatch);
  const checkedCount = counts.total - counts.invalid;
  return {
    tool: 'decontaminate',
    mode,
    ngram_size: n,
    min_coverage: minCoverage,
    benchmarks_checked: benchmarks.map(({ name }) => name),
    index_sizes: Object.fromEntries(matcher.ngramCounts),
    unchecked_items: matcher.uncheckedItems,
    total_records: counts.total,
    clean_records: checkedCount - matches.length,
    contaminated_records: matches.length,
    contamination_pct: roundTo((100 * matches.length) / Math.max(1, checkedCount), 2),
    written_records: counts.written,
    invalid_json_records: counts.invalid,
    benchmark_counts: benchmarkCounts.toObject(),
    matches,
  };
}

const LABEL_KEYS = new Set(['role', 'from', 'type', 'tools']);

/** Concatenates every string of a row of any shape, except role names and tool schemas. */
function extractRowText(value: unknown): string {
  if (typeof value === 'string') return `${value.includes('\\') ? decodeJsonStrings(value) : value}\n`;
  let text = '';
  if (Array.isArray(value)) for (const item of value) text += extractRowText(item);
  else if (isJsonObject(value)) for (const key in value) if (!LABEL_KEYS.has(key)) text += extractRowText(value[key]);
  return text;
}

/** JSON inside a string escapes a line feed as `\n`, whose letter would become part of the next word. */
function decodeJsonStrings(text: string): string {
  const parts: string[] = [];
  editJsonText(text, (part) => {
    parts.push(part);
    return part;
  });
  return parts.join('\n');
}
