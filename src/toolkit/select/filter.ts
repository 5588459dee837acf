import { assertDistinctPaths } from '../../io/sinks/output-file.ts';
import { getFieldByPath } from '../../util/field-path.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { list, nonEmptyText, number, optional, text, withDefault } from '../options/declare-option.ts';
import { transformOptions } from '../options/shared-options.ts';
import { formatTimestamp } from '../reports/report-file.ts';
import type { JsonObject } from '../rows/json-values.ts';
import { RowReader } from '../rows/row-reader.ts';
import { openOutput, withFields } from '../rows/row-writer.ts';
import { FieldPresenceCheck, parseScore } from '../rows/scores.ts';
import { EvaluationFailure } from './expression/operations.ts';
import { parseExpression } from './expression/parse.ts';

/** Maps each bound option to the field that it limits. */
const SCORE_BOUNDS = {
  minIfd: '_ifd_score',
  maxIfd: '_ifd_score',
  minRm: '_rm_score',
  maxRm: '_rm_score',
  minDeita: '_deita_score',
  maxDeita: '_deita_score',
  maxTokenNoise: '_token_noise_score',
  maxVerbosity: '_verbosity_score',
  maxRepetition: '_repetition_score',
  maxFiller: '_filler_score',
} as const;

export type ScoreBound = keyof typeof SCORE_BOUNDS;

const boundOptions = Object.fromEntries(
  Object.entries(SCORE_BOUNDS).map(([bound, field]) => [
    bound,
    optional(number(), `${bound.startsWith('min') ? 'lowest' : 'highest'} ${field} to keep`),
  ]),
) as Record<ScoreBound, ReturnType<typeof optional<ReturnType<typeof number>>>>;

const OPTIONS = {
  ...transformOptions,
  ...boundOptions,
  scoreExpr: optional(text(), "keep a row if this expression over the row's fields is true", {
    valueName: 'expression',
  }),
  requireFields: withDefault(list(text()), [], 'drop rows that lack this field', { flag: 'require-field' }),
  rejectedLog: optional(nonEmptyText(), 'write the dropped rows here, each with its reason', {
    valueName: 'file',
    role: 'output',
  }),
};

export interface FilterReport {
  tool: 'filter';
  total: number;
  written: number;
  dropped: number;
  invalid: number;
}

interface Rule {
  /** The fields that some row must have. */
  fields: string[];
  /** The fields that it reads, if it reads more than `fields`. */
  allFields?: string[];
  /** Returns undefined to keep the row, or an `EvaluationFailure` if the rule cannot be evaluated for it. */
  getRejectReason(row: JsonObject): string | EvaluationFailure | undefined;
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: [
    'filter scored.jsonl -o filtered.jsonl --min-ifd 0.3 --max-ifd 1 --rejected-log dropped.jsonl',
    'filter scored.jsonl -o filtered.jsonl --score-expr "_ifd_score * _rm_score > 0.5"',
  ],
  run: filterRows,
  validate: createRules,
});

export type FilterOptions = LibraryOptions<typeof OPTIONS>;

/** Keeps the rows that pass every rule, byte for byte. Bounds are inclusive. */
export const filterJsonl = (input: string, output: string, options: FilterOptions = {}): Promise<FilterReport> =>
  runOperation(operation, { ...options, input, output });

async function filterRows(params: Params<typeof OPTIONS>): Promise<FilterReport> {
  const { input, output } = params;
  const rules = createRules(params);
  const presenceCheck = new FieldPresenceCheck(rules.flatMap((rule) => rule.fields));
  const rejectionFields = { _rejected_by: 'filter', _rejected_at: formatTimestamp() };
  assertDistinctPaths([input], [output, params.rejectedLog]);
  const logFields = params.rejectedLog === undefined ? [] : ['_rejection_reason', ...Object.keys(rejectionFields)];
  const selectedFields = rules.flatMap((rule) => rule.allFields ?? rule.fields).concat(logFields);
  await using reader = await RowReader.open(input, { ...params, selectedFields });
  await using keptFile = await openOutput(output, [input]);
  await using rejectedFile =
    params.rejectedLog === undefined ? undefined : await openOutput(params.rejectedLog, [input]);

  let dropped = 0;
  let failureCount = 0;
  let lastFailure = '';
  await reader.forEachRow(
    (row) => {
      presenceCheck.observeRow(row.value);
      let reason: string | EvaluationFailure | undefined;
      for (const rule of rules) reason ??= rule.getRejectReason(row.value);
      if (reason === undefined) return keptFile.writeLine(row.json);
      dropped++;
      if (reason instanceof EvaluationFailure) {
        failureCount++;
        reason = lastFailure = reason.reason;
      }
      rejectedFile?.writeLine(withFields(row, { _rejection_reason: reason, ...rejectionFields }));
    },
    () => Promise.all([keptFile.drain(), rejectedFile?.drain()]),
  );
  presenceCheck.assertAllPresent();
  if (failureCount > 0 && failureCount === reader.validRows)
    throw createInputError(`The rules could not be evaluated for any row: ${lastFailure}.`);
  await rejectedFile?.commit();
  await keptFile.commit();
  return {
    tool: 'filter',
    total: reader.totalRows,
    written: reader.validRows - dropped,
    dropped,
    invalid: reader.invalidRows,
  };
}

function createRules(params: Params<typeof OPTIONS>): Rule[] {
  const rules = params.requireFields.map(createRequiredFieldRule);
  for (const bound of Object.keys(SCORE_BOUNDS) as ScoreBound[]) {
    if (params[bound] !== undefined) rules.push(createScoreBoundRule(bound, params[bound]));
  }
  if (params.scoreExpr !== undefined) rules.push(createExpressionRule(params.scoreExpr));
  if (rules.length === 0)
    throw createInputError('Give at least one rule: a score bound, a required field or an expression.');
  return rules;
}

function createRequiredFieldRule(field: string): Rule {
  const reason = `missing required field ${field}`;
  return {
    fields: [field],
    getRejectReason: (row) => ((getFieldByPath(row, field) ?? null) === null ? reason : undefined),
  };
}

function createScoreBoundRule(bound: ScoreBound, limit: number): Rule {
  const field = SCORE_BOUNDS[bound];
  const missing = new EvaluationFailure(`missing score ${field}`);
  const isMinimum = bound.startsWith('min');
  const violation = `${isMinimum ? '<' : '>'} ${bound.replace(/[A-Z]/g, '_$&').toLowerCase()} ${limit}`;
  return {
    fields: [field],
    getRejectReason(row) {
      const score = parseScore(row[field]);
      if (score === undefined) return missing;
      return (isMinimum ? score < limit : score > limit) ? `${field} ${score} ${violation}` : undefined;
    },
  };
}

function createExpressionRule(source: string): Rule {
  const { fields, allFields, test } = parseExpression(source);
  const falseReason = `score_expr is false: ${source}`;
  return {
    fields,
    allFields,
    getRejectReason(row) {
      const result = test(row);
      return result instanceof EvaluationFailure ? result : result ? undefined : falseReason;
    },
  };
}
