import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { choice, number, withDefault } from '../options/declare-option.ts';
import { inputFile, sourceOptions } from '../options/shared-options.ts';
import { type Issue, IssueLog } from '../reports/issue-log.ts';
import { defineRowMapper, LIGHT_MAPPER_BYTES } from '../rows/row-mapper.ts';
import { RowReader } from '../rows/row-reader.ts';
import { createSchemaValidator, DEFAULT_SCHEMA, SCHEMA_FIELDS, SCHEMAS, type Schema } from '../rules/row-schemas.ts';

const OPTIONS = {
  input: inputFile,
  schema: withDefault(choice(SCHEMAS), DEFAULT_SCHEMA, 'the schema that each row must match'),
  maxIssues: withDefault(number({ min: 0 }), 1000, 'errors to list with their line numbers; all are counted', {
    valueName: 'count',
  }),
  ...sourceOptions,
};

export interface ValidateReport {
  schema: Schema;
  /** False when a row is invalid, and when there is no row. */
  passed: boolean;
  total_rows: number;
  valid_rows: number;
  invalid_rows: number;
  error_counts: Record<string, number>;
  issues: Issue[];
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['validate data.jsonl --schema cp_sft_v1'],
  run: validateRows,
  getFailure: ({ passed, total_rows, invalid_rows, issues: [first] }) =>
    !passed &&
    (total_rows === 0
      ? 'the file has no rows'
      : `${invalid_rows} invalid rows${first ? `, first at line ${first.line} (${first.reason})` : ''}`),
});

export type ValidateOptions = LibraryOptions<typeof OPTIONS, 'input'>;

export const validateJsonl = (input: string, options: ValidateOptions = {}): Promise<ValidateReport> =>
  runOperation(operation, { ...options, input });

export const rowMapper = defineRowMapper(
  import.meta.url,
  ({ schema }: { schema: Schema }) => {
    const findSchemaErrors = createSchemaValidator(schema);
    // One string per row is cheaper to clone than an array.
    return ({ value }) => findSchemaErrors(value).join();
  },
  LIGHT_MAPPER_BYTES,
);

async function validateRows(params: Params<typeof OPTIONS>): Promise<ValidateReport> {
  const { input, schema, maxIssues } = params;
  const issues = new IssueLog(maxIssues);
  await using reader = await RowReader.open(input, {
    ...params,
    selectedFields: SCHEMA_FIELDS,
    skipInvalid: true,
    onInvalid: ({ line }, reason) => issues.add(line, reason),
  });
  let valid = 0;
  await reader.forEachResult(rowMapper, params, (errors, { line }) => {
    if (errors === '') valid++;
    else for (const error of errors.split(',')) issues.add(line, error);
  });
  const total = reader.totalRows;
  return {
    schema,
    passed: total > 0 && valid === total,
    total_rows: total,
    valid_rows: valid,
    invalid_rows: total - valid,
    error_counts: total === 0 ? { empty_file: 1 } : issues.counts,
    issues: issues.examples,
  };
}
