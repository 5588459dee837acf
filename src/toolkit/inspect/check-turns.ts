import { readConversation } from '../../chat/index.ts';
import { TURN_KEYS } from '../../chat/read-conversation.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { choice, nonEmptyText, optional, withDefault } from '../options/declare-option.ts';
import { inputFile, OUTPUT_FLAG, readOptions } from '../options/shared-options.ts';
import { Counter } from '../reports/counter.ts';
import { defineRowMapper, LIGHT_MAPPER_BYTES } from '../rows/row-mapper.ts';
import { RowReader } from '../rows/row-reader.ts';
import { createFieldsEdit, openOutput, UNCHANGED, writeEditedRow } from '../rows/row-writer.ts';
import { findTurnIssues, getIssueType, isStructuralIssue } from '../rules/turn-issues.ts';

const TURN_MODES = ['report', 'flag', 'drop'] as const;

const OPTIONS = {
  input: inputFile,
  mode: withDefault(
    choice(TURN_MODES),
    'report',
    'only report, list the issues in a field, or drop rows with a structural issue',
  ),
  output: optional(nonEmptyText(), 'file to write in flag and drop mode, or - for standard output', OUTPUT_FLAG),
  flagField: withDefault(nonEmptyText(), '_turn_issues', 'field that lists the issues in flag mode', {
    requires: 'mode',
  }),
  ...readOptions,
};

export interface CheckTurnsReport {
  tool: 'check_turns';
  mode: (typeof TURN_MODES)[number];
  /** False if any row has an issue other than `length_imbalance`, which is often intended. */
  passed: boolean;
  total_records: number;
  clean_records: number;
  flagged_records: number;
  dropped_records: number;
  invalid_records: number;
  total_issues: number;
  issue_type_counts: Record<string, number>;
  /** The first 1,000 flagged rows. */
  issues: { line: number; issues: string[] }[];
}

const MAX_LISTED_ROWS = 1000;

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['check-turns data.jsonl --report-json checks.json', 'check-turns data.jsonl --mode drop -o valid.jsonl'],
  run: checkRows,
  validate({ mode, output }) {
    if (mode !== 'report' && output === undefined) throw createInputError(`The mode ${mode} needs an output file.`);
  },
  getFailure: ({ mode, passed, flagged_records }) =>
    mode === 'report' && !passed && `${flagged_records} rows have issues`,
});

export type CheckTurnsOptions = LibraryOptions<typeof OPTIONS, 'input'>;

export const checkTurnsJsonl = (input: string, options: CheckTurnsOptions = {}): Promise<CheckTurnsReport> =>
  runOperation(operation, { ...options, input });

/** Returns undefined for a row that has no issue and needs no edit. */
export const rowMapper = defineRowMapper(
  import.meta.url,
  ({ mode, flagField }: Params<typeof OPTIONS>) =>
    (row) => {
      const issues = findTurnIssues(readConversation(row.value)?.turns);
      const hasFlagField = mode === 'flag' && (issues.length > 0 || Object.hasOwn(row.value, flagField));
      if (issues.length === 0 && !hasFlagField) return undefined;
      return { issues, edit: hasFlagField ? createFieldsEdit(row, { [flagField]: issues }) : UNCHANGED };
    },
  LIGHT_MAPPER_BYTES,
);

async function checkRows(params: Params<typeof OPTIONS>): Promise<CheckTurnsReport> {
  const { input, output, mode } = params;
  await using reader = await RowReader.open(input, { ...params, selectedFields: [...TURN_KEYS, params.flagField] });
  await using file = output === undefined ? undefined : await openOutput(output, [input]);
  const issueCounts = new Counter();
  const listedRows: CheckTurnsReport['issues'] = [];
  let flaggedCount = 0;
  let droppedCount = 0;

  await reader.forEachResult(
    rowMapper,
    params,
    (result, row) => {
      if (!result) return file?.writeLine(row.json);
      const { issues, edit } = result;
      for (const issue of issues) issueCounts.add(getIssueType(issue));
      if (issues.length > 0 && flaggedCount++ < MAX_LISTED_ROWS) listedRows.push({ line: row.line, issues });
      if (mode === 'drop' && issues.some(isStructuralIssue)) droppedCount++;
      else if (file) writeEditedRow(file, row, edit);
    },
    async () => file?.drain(),
  );
  if (reader.validRows === 0) throw createInputError(`${reader.ref} has no rows to check.`);
  await file?.commit();
  const counts = issueCounts.toObject();
  return {
    tool: 'check_turns',
    mode,
    passed: issueCounts.total === (counts.length_imbalance ?? 0),
    total_records: reader.totalRows,
    clean_records: reader.validRows - flaggedCount,
    flagged_records: flaggedCount,
    dropped_records: droppedCount,
    invalid_records: reader.invalidRows,
    total_issues: issueCounts.total,
    issue_type_counts: counts,
    issues: listedRows,
  };
}
