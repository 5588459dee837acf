import type { Row } from '../../core/source.ts';
import { DEFAULT_TOKENIZER, TOKENIZER_DESCRIPTION } from '../../tokenizer/index.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { choice, integer, nonEmptyText, optional, required, toggle, withDefault } from '../options/declare-option.ts';
import { inputFile, readOptions } from '../options/shared-options.ts';
import { Counter } from '../reports/counter.ts';
import { defineRowMapper, getRowValue, LIGHT_MAPPER_BYTES } from '../rows/row-mapper.ts';
import { RowReader } from '../rows/row-reader.ts';
import { ColumnTypes, type MixedColumn } from './preflight/column-types.ts';
import type { ReportIssue, Severity } from './preflight/findings.ts';
import { checkRow, FRAMEWORKS, type Framework, getRowKind } from './preflight/frameworks.ts';
import { OPENAI_MIN_EXAMPLES } from './preflight/openai.ts';
import { createSequenceCheck } from './preflight/sequences.ts';

const OPTIONS = {
  input: inputFile,
  framework: required(choice(FRAMEWORKS), 'the trainer that will read the file'),
  strict: toggle('fail on warnings too'),
  contextLength: optional(integer({ min: 1 }), 'warn of rows with more tokens', { valueName: 'tokens' }),
  tokenizer: withDefault(
    nonEmptyText(),
    DEFAULT_TOKENIZER,
    `${TOKENIZER_DESCRIPTION}; a model's chat template renders every row`,
    { valueName: 'name' },
  ),
  ...readOptions,
};

/** `line` is null for an issue of the whole file. */
export interface PreflightIssue {
  line: number | null;
  reason: string;
  tokens?: number;
}

export interface PreflightReport {
  framework: Framework;
  passed: boolean;
  total_rows: number;
  valid_rows: number;
  invalid_rows: number;
  error_counts: Record<string, number>;
  /** The first 1,000 errors. */
  issues: PreflightIssue[];
  warning_counts: Record<string, number>;
  /** The first 1,000 warnings. */
  warnings: PreflightIssue[];
  mixed_columns: MixedColumn[];
}

const MAX_LISTED_ISSUES = 1000;

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['preflight data.jsonl --framework trl --context-length 4096 --strict'],
  run: checkFile,
  getFailure: ({ passed, error_counts }) =>
    !passed &&
    Object.entries(error_counts)
      .map(([reason, count]) => `${reason} (${count})`)
      .join(', '),
});

export type PreflightOptions = LibraryOptions<typeof OPTIONS, 'input'>;

/** Checks a file against what a framework accepts. An invalid line is reported as an error. */
export const preflightJsonl = (input: string, options: PreflightOptions): Promise<PreflightReport> =>
  runOperation(operation, { ...options, input });

type Finding = Parameters<ReportIssue>;

/** Only the row's kind, if it has no finding and no new column type. */
type RowResult =
  string | undefined | { kind?: string; rowFindings: Finding[]; sequenceFindings: Finding[]; hasNewTypes: boolean };

export const rowMapper = defineRowMapper(
  import.meta.url,
  async (params: Params<typeof OPTIONS>) => {
    const checkSequences = await createSequenceCheck(params);
    // A row whose column types all occurred in earlier rows of this thread cannot be the first to mix a column.
    let seenColumns = new ColumnTypes();
    let previousLine = 0;
    return ({ value, line }): RowResult => {
      if (line <= previousLine) seenColumns = new ColumnTypes();
      previousLine = line;
      const rowFindings: Finding[] = [];
      const sequenceFindings: Finding[] = [];
      const checkedRow = checkRow(value, params.framework, (...finding) => rowFindings.push(finding));
      const kind = getRowKind(checkedRow);
      seenColumns.add(value, line);
      checkSequences(checkedRow, (...finding) => sequenceFindings.push(finding));
      const hasNewTypes = seenColumns.wasChanged;
      return hasNewTypes || rowFindings.length + sequenceFindings.length > 0
        ? { kind, rowFindings, sequenceFindings, hasNewTypes }
        : kind;
    };
  },
  LIGHT_MAPPER_BYTES,
);

async function checkFile(params: Params<typeof OPTIONS>): Promise<PreflightReport> {
  const { input, framework } = params;
  const errors = { counts: new Counter(), listed: [] as PreflightIssue[] };
  const warnings = { counts: new Counter(), listed: [] as PreflightIssue[] };
  const recordIssue = (severity: Severity, issue: PreflightIssue): void => {
    const { counts, listed } = severity === 'error' || (severity === 'warning' && params.strict) ? errors : warnings;
    counts.add(issue.reason);
    if (listed.length < MAX_LISTED_ISSUES) listed.push(issue);
  };

  const columns = new ColumnTypes();
  const mixedColumns: MixedColumn[] = [];
  const rowKinds = new Set<string>();
  let validRows = 0;
  const visit = (result: RowResult, row: Row): void => {
    if (typeof result !== 'object' && (!result || rowKinds.has(result))) return void validRows++;
    const {
      kind,
      rowFindings = [],
      sequenceFindings = [],
      hasNewTypes = false,
    } = typeof result === 'object' ? result : { kind: result };
    const { line } = row;
    const errorsBefore = errors.counts.total;
    const reasons = new Set<string>();
    const reportOnce: ReportIssue = (severity, reason, details) => {
      if (!reasons.has(reason)) recordIssue(severity, { line, reason, ...details });
      reasons.add(reason);
    };
    for (const finding of rowFindings) reportOnce(...finding);
    if (kind && !rowKinds.has(kind) && rowKinds.add(kind).size > 1) reportOnce('warning', `mixed_row_kinds:${kind}`);
    for (const mixed of hasNewTypes ? columns.add(getRowValue(row), line) : []) {
      mixedColumns.push(mixed);
      // OpenAI reads the lines one by one, without Arrow.
      recordIssue(framework === 'openai' ? 'advice' : 'warning', { line, reason: `mixed_column_types:${mixed.field}` });
    }
    for (const finding of sequenceFindings) reportOnce(...finding);
    if (errors.counts.total === errorsBefore) validRows++;
  };
  await using reader = await RowReader.open(input, {
    ...params,
    skipInvalid: true,
    onInvalid: ({ line }) => recordIssue(params.skipInvalid ? 'advice' : 'error', { line, reason: 'invalid_json' }),
  });
  await reader.forEachResult(rowMapper, params, visit);
  if (reader.validRows === 0) recordIssue('error', { line: null, reason: 'no_rows' });
  else if (framework === 'openai' && reader.validRows < OPENAI_MIN_EXAMPLES) {
    recordIssue('error', { line: null, reason: 'too_few_examples' });
  }
  return {
    framework,
    passed: errors.counts.total === 0,
    total_rows: reader.totalRows,
    valid_rows: validRows,
    invalid_rows: reader.totalRows - validRows,
    error_counts: errors.counts.toObject(),
    issues: errors.listed,
    warning_counts: warnings.counts.toObject(),
    warnings: warnings.listed,
    mixed_columns: mixedColumns,
  };
}
