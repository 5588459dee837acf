import { CleanerError } from '../../core/errors.ts';
import { getFieldByPath } from '../../util/field-path.ts';
import type { Params } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { integer, noOp, number, oneOf, optional, required, text } from '../options/declare-option.ts';
import { transformOptions } from '../options/shared-options.ts';
import type { JsonObject } from '../rows/json-values.ts';
import { RowReader } from '../rows/row-reader.ts';
import { RowSpool } from '../rows/row-spool.ts';
import { openOutput } from '../rows/row-writer.ts';
import { FieldPresenceCheck, parseScore, roundTo } from '../rows/scores.ts';
import type { EvaluationFailure } from './expression/operations.ts';
import { parseExpression } from './expression/parse.ts';

export const selectOptions = {
  ...transformOptions,
  top: required(
    oneOf([text(), number()], 'must be a count or a percentage'),
    'rows to keep: a count, or a percentage such as 20%',
    { valueName: 'count' },
  ),
  sortBy: optional(text(), 'score to rank by (default: the first of _rm_score, _ifd_score, _deita_score)', {
    valueName: 'field',
  }),
  scoreExpr: optional(text(), "rank by this expression over the row's fields", { valueName: 'expression' }),
  // Selection is deterministic.
  seed: noOp(integer()),
};

type SelectParams = Params<typeof selectOptions>;

export function validateSelectParams(params: SelectParams): void {
  parseTop(params.top);
  createRankings(params);
}

export interface SelectReport {
  tool: 'select';
  total_records: number;
  target_k: number;
  selected_records: number;
  /** Rows without a score. They are never selected. */
  unscored_records: number;
  invalid_records: number;
  /** The requested ranking, or `auto`. `ranked_by` is the ranking that was used. */
  sort_by: string;
  ranked_by: string;
  diversity_weight: number;
  min_score: number;
  max_score: number;
  mean_score: number;
}

/** Selects rows by more than their score, such as by embedding diversity. */
export interface Chooser {
  /** Called for each row in order. */
  observeRow(row: JsonObject): void;
  /** `ranked` holds the positions of the rows that have a score, best first. */
  choose(ranked: Uint32Array, scores: number[], count: number): Promise<Uint32Array>;
}

const DEFAULT_SCORE_FIELDS = ['_rm_score', '_ifd_score', '_deita_score'];

/** A scoring function and its score for each row, or NaN for a row without one. */
interface Ranking {
  name: string;
  score(row: JsonObject): number | EvaluationFailure | undefined;
  scores: number[];
}

/** Writes the best rows, byte for byte, highest score first. Ties follow input order. */
export async function selectRows(params: SelectParams, chooser?: Chooser): Promise<SelectReport> {
  const { input, output } = params;
  const getTargetCount = parseTop(params.top);
  const { rankings, presenceCheck, selectedFields } = createRankings(params);
  await using reader = await RowReader.open(input, {
    ...params,
    rereadable: true,
    selectedFields: chooser ? undefined : selectedFields,
  });
  await using file = await openOutput(output, [input]);
  const positions: number[] = [];
  await reader.forEachRow((row) => {
    presenceCheck.observeRow(row.value);
    chooser?.observeRow(row.value);
    positions.push(reader.totalRows - 1);
    for (const ranking of rankings) {
      const score = ranking.score(row.value);
      ranking.scores.push(typeof score === 'number' ? score : Number.NaN);
    }
  });
  presenceCheck.assertAllPresent();
  const ranking = rankings.find(({ scores }) => scores.some((score) => !Number.isNaN(score)));
  if (!ranking) {
    const names = rankings.map(({ name }) => name).join(' or ');
    throw new CleanerError('FIELD_MISSING', `No row has a number for ${names}. Score the file first, or name a field.`);
  }

  const { scores } = ranking;
  const scored = new Uint32Array(scores.length).map((_, row) => row).filter((row) => !Number.isNaN(scores[row]));
  const target = getTargetCount(reader.validRows);
  const chosen = chooser
    ? await chooser.choose(selectTopRows(scored, scores, scored.length), scores, target)
    : selectTopRows(scored, scores, target);
  using spool = new RowSpool();
  await spool.writeTo(
    file,
    await spool.addFrom(
      reader,
      chosen.map((row) => positions[row]),
    ),
  );
  await file.commit();
  return {
    tool: 'select',
    total_records: reader.totalRows,
    target_k: target,
    selected_records: chosen.length,
    unscored_records: scores.length - scored.length,
    invalid_records: reader.invalidRows,
    sort_by: params.sortBy ?? params.scoreExpr ?? 'auto',
    ranked_by: ranking.name,
    diversity_weight: 0,
    ...summarizeScores(Array.from(chosen, (row) => scores[row])),
  };
}

/** A typed-array sort finds the cutoff score, so that the comparator sorts only the rows that reach it. */
function selectTopRows(rows: Uint32Array, scores: number[], count: number): Uint32Array {
  const ascending = new Float64Array(rows.length).map((_, index) => scores[rows[index]]).sort();
  const cutOff = ascending[Math.max(0, rows.length - count)];
  const candidates = rows.filter((row) => scores[row] >= cutOff);
  return candidates.sort((a, b) => scores[b] - scores[a] || a - b).subarray(0, count);
}

function parseTop(top: number | string): (rows: number) => number {
  const [, digits, percent] = /^(\d+(?:\.\d+)?) *(%?)$/.exec(String(top).trim()) ?? [];
  const amount = Number(digits);
  if (!(amount > 0) || (percent ? amount > 100 : !Number.isInteger(amount))) {
    throw createInputError('top must be an integer above 0, or a percentage up to 100% such as 20%.');
  }
  // Rounded first, so that 0.7% of 1,000 is 7 and not 6.999...
  return (rows) => (percent ? Math.max(1, Math.floor(roundTo((rows * amount) / 100, 6))) : Math.min(amount, rows));
}

function createRankings({ sortBy, scoreExpr }: SelectParams): {
  rankings: Ranking[];
  presenceCheck: FieldPresenceCheck;
  selectedFields: string[];
} {
  if (scoreExpr === undefined) {
    const names = sortBy === undefined ? DEFAULT_SCORE_FIELDS : [sortBy];
    const rankings = names.map(
      (name): Ranking => ({ name, score: (row) => parseScore(getFieldByPath(row, name)), scores: [] }),
    );
    return { rankings, presenceCheck: new FieldPresenceCheck([]), selectedFields: names };
  }
  if (sortBy !== undefined) throw createInputError('Give either a field to sort by or a score expression, not both.');
  const { fields, allFields, score } = parseExpression(scoreExpr);
  return {
    rankings: [{ name: scoreExpr, score, scores: [] }],
    presenceCheck: new FieldPresenceCheck(fields),
    selectedFields: allFields,
  };
}

function summarizeScores(scores: number[]): Pick<SelectReport, 'min_score' | 'max_score' | 'mean_score'> {
  const lowest = scores.reduce((a, b) => Math.min(a, b));
  const highest = scores.reduce((a, b) => Math.max(a, b));
  const mean = scores.reduce((a, b) => a + b) / scores.length;
  return { min_score: roundTo(lowest, 4), max_score: roundTo(highest, 4), mean_score: roundTo(mean, 4) };
}
