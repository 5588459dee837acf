import { defineOperation, type LibraryOptions, type Params, parseOptions, runOperation } from '../operation.ts';
import { assertSingleStdin, createInputError } from '../options/checks.ts';
import { nonEmptyText, required, toggle } from '../options/declare-option.ts';
import { readJsonObject, redactLocation } from '../reports/report-file.ts';
import { getOwnValue, isJsonObject, type JsonObject } from '../rows/json-values.ts';
import { roundTo } from '../rows/scores.ts';
import { createProfileOptions, topValueCount } from './stats/profile-options.ts';

const OPTIONS = {
  left: required(nonEmptyText(), 'the earlier report of `stats`', { argument: '<old>', role: 'input' }),
  right: required(nonEmptyText(), 'the later report', { argument: '<new>', role: 'input' }),
  fromJsonl: toggle('the inputs are datasets, which are profiled first'),
  topK: topValueCount,
  ...createProfileOptions('fromJsonl'),
};

export interface Change {
  old: number | null;
  new: number | null;
  /** Null if either side has no value. */
  delta: number | null;
}

export interface Changes {
  [name: string]: Change | Changes;
}

export interface DistributionChange {
  keys_old_count: number;
  keys_new_count: number;
  added_categories: Record<string, number>;
  removed_categories: Record<string, number>;
  changed_categories: Record<string, number>;
  top_increases: (Change & { category: string })[];
  top_decreases: (Change & { category: string })[];
}

const COUNTS = ['total_lines_seen', 'valid_json_rows', 'invalid_json_rows', 'empty_lines'] as const;

export interface CompareReport {
  top_k: number;
  compared_sections: string[];
  counts_diff: Record<(typeof COUNTS)[number], Change>;
  schema_counts_diff: {
    schema: { old: unknown; new: unknown };
    valid_schema_rows: Change;
    invalid_schema_rows: Change;
  };
  schema_error_counts_diff: Changes;
  key_coverage_diff: Changes;
  distributions_diff: Record<string, DistributionChange>;
  structural_stats_diff: Changes;
  error_counts_diff: Changes;
  length_stats_diff: Changes;
  token_stats_diff: Changes;
  response_length_stats_diff: Changes;
  warnings: string[];
}

export type CompareFilesReport = CompareReport & Record<'input_mode' | 'left_input_path' | 'right_input_path', string>;

export const operation = defineOperation({
  options: OPTIONS,
  examples: [
    'compare old_stats.json new_stats.json --report-json compare.json',
    'compare old.jsonl new.jsonl --from-jsonl',
  ],
  run: compareInputs,
  validate: ({ left, right }) => assertSingleStdin([left, right]),
});

export type CompareOptions = LibraryOptions<typeof OPTIONS, 'left' | 'right'>;

export const compareFiles = (left: string, right: string, options: CompareOptions = {}): Promise<CompareFilesReport> =>
  runOperation(operation, { ...options, left, right });

async function compareInputs({ left, right, ...params }: Params<typeof OPTIONS>): Promise<CompareFilesReport> {
  const loadStats = async (location: string): Promise<object> => {
    if (params.fromJsonl)
      return (await import('./stats.ts')).computeStats({ ...params, input: location, language: false });
    const description = 'a report of `stats` (for datasets, use --from-jsonl)';
    const report = await readJsonObject(location, description);
    if (typeof report.valid_json_rows !== 'number') throw createInputError(`${location} should be ${description}.`);
    return report;
  };
  return {
    input_mode: params.fromJsonl ? 'jsonl' : 'stats_json',
    left_input_path: redactLocation(left),
    right_input_path: redactLocation(right),
    ...compareStats(await loadStats(left), await loadStats(right), params.topK),
  };
}

/** Returns the differences between two reports of `stats`. */
export function compareStats(oldStats: object, newStats: object, topK = 10): CompareReport {
  parseOptions({ topK: topValueCount }, { topK });
  const getSections = (...path: string[]): [JsonObject, JsonObject] => [
    getObjectByPath(oldStats, path),
    getObjectByPath(newStats, path),
  ];
  const [before, after] = getSections();
  const [oldSchema, newSchema] = getSections('schema_counts');
  const [oldTokens, newTokens] = getSections('token_stats');
  const warnings: string[] = [];
  const schema = { old: oldSchema.schema ?? null, new: newSchema.schema ?? null };
  if (schema.old !== schema.new) warnings.push('The two sides were not checked against the same schema.');
  if (oldTokens.tokenizer !== newTokens.tokenizer)
    warnings.push('The two sides were not counted with the same tokenizer.');
  const distributions = unionKeys(...getSections('distributions')).map((key) => {
    if (!getSections('distributions').every((side) => Object.hasOwn(side, key))) {
      warnings.push(`Only one side has a distribution of ${key}.`);
    }
    return [key, diffDistribution(...getSections('distributions', key), topK)];
  });
  // A name that is absent from a table of counts has the count 0.
  const schemaErrors = getSections('schema_counts', 'schema_error_counts_by_reason');
  return {
    top_k: topK,
    compared_sections: ['counts', 'schema_counts', 'key_coverage', 'distributions', 'structural_stats', 'error_counts'],
    counts_diff: Object.fromEntries(
      COUNTS.map((name) => [name, diffNumbers(before[name], after[name])]),
    ) as CompareReport['counts_diff'],
    schema_counts_diff: {
      schema,
      valid_schema_rows: diffNumbers(oldSchema.valid_schema_rows, newSchema.valid_schema_rows),
      invalid_schema_rows: diffNumbers(oldSchema.invalid_schema_rows, newSchema.invalid_schema_rows),
    },
    schema_error_counts_diff: diffObjects(...schemaErrors, schema.old === schema.new ? 0 : null),
    key_coverage_diff: diffObjects(...getSections('key_coverage')),
    distributions_diff: Object.fromEntries(distributions),
    structural_stats_diff: {
      ...diffObjects(...getSections('structural_stats')),
      message_role_counts: diffObjects(...getSections('structural_stats', 'message_role_counts'), 0),
    },
    error_counts_diff: diffObjects(...getSections('error_counts_by_reason'), 0),
    length_stats_diff: diffObjects(...getSections('length_stats')),
    token_stats_diff: diffObjects(oldTokens, newTokens),
    response_length_stats_diff: diffObjects(...getSections('response_length_stats')),
    warnings,
  };
}

function getObjectByPath(report: object, path: string[]): JsonObject {
  const value = path.reduce<unknown>((part, key) => isJsonObject(part) && getOwnValue(part, key), report);
  return isJsonObject(value) ? value : {};
}

const unionKeys = (before: JsonObject, after: JsonObject): string[] => Object.keys({ ...before, ...after });

function diffNumbers(before: unknown, after: unknown, defaultValue: number | null = null): Change {
  const [old, current] = [before, after].map((value) => (typeof value === 'number' ? value : defaultValue));
  return { old, new: current, delta: old === null || current === null ? null : roundTo(current - old, 6) };
}

/** Compares every number in two objects, recursively. A missing number counts as `defaultValue`. */
function diffObjects(before: JsonObject, after: JsonObject, defaultValue: number | null = null): Changes {
  return Object.fromEntries(
    unionKeys(before, after).flatMap((name): [string, Change | Changes][] => {
      const values = [getOwnValue(before, name), getOwnValue(after, name)] as const;
      if (values.some(isJsonObject))
        return [[name, diffObjects(getObjectByPath(before, [name]), getObjectByPath(after, [name]), defaultValue)]];
      return values.some((value) => typeof value === 'string') ? [] : [[name, diffNumbers(...values, defaultValue)]];
    }),
  );
}

function diffDistribution(before: JsonObject, after: JsonObject, topK: number): DistributionChange {
  const entries = unionKeys(before, after).map((category) => ({
    category,
    ...(diffNumbers(getOwnValue(before, category), getOwnValue(after, category), 0) as Record<keyof Change, number>),
  }));
  const toCountTable = (selected: typeof entries, property: keyof Change): Record<string, number> =>
    Object.fromEntries(selected.map((entry) => [entry.category, entry[property]]));
  const getTopChanges = (sign: number): typeof entries =>
    entries
      .filter(({ delta }) => delta * sign > 0)
      .sort((a, b) => sign * (b.delta - a.delta))
      .slice(0, topK);
  return {
    keys_old_count: Object.keys(before).length,
    keys_new_count: Object.keys(after).length,
    added_categories: toCountTable(
      entries.filter((entry) => entry.old === 0),
      'new',
    ),
    removed_categories: toCountTable(
      entries.filter((entry) => entry.new === 0),
      'old',
    ),
    changed_categories: toCountTable(
      entries.filter((entry) => entry.old && entry.new && entry.delta),
      'delta',
    ),
    top_increases: getTopChanges(1),
    top_decreases: getTopChanges(-1),
  };
}
