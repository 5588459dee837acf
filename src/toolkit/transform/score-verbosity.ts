import { getResponseText, readConversation } from '../../chat/index.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { nonEmptyText, number, optional, withDefault } from '../options/declare-option.ts';
import { transformOptions } from '../options/shared-options.ts';
import type { JsonObject } from '../rows/json-values.ts';
import { defineRowMapper, LIGHT_MAPPER_BYTES } from '../rows/row-mapper.ts';
import { createFieldsEdit, type RowEdit, transformOnThreads } from '../rows/row-writer.ts';
import { roundTo } from '../rows/scores.ts';
import { computeFillerRatio } from '../rules/filler-phrases.ts';
import { countWords, measureRepetition } from '../rules/repetition.ts';

const scoreField = (score: string) => withDefault(nonEmptyText(), `_${score}_score`, `field for the ${score} score`);
const maxScore = (score: string) => optional(number({ min: 0 }), `drop rows with a higher ${score} score`);

const OPTIONS = {
  ...transformOptions,
  verbosityField: scoreField('verbosity'),
  repetitionField: scoreField('repetition'),
  fillerField: scoreField('filler'),
  maxVerbosity: maxScore('verbosity'),
  maxRepetition: maxScore('repetition'),
  maxFiller: maxScore('filler'),
};

export interface ScoreSpread {
  mean: number;
  p25: number;
  p50: number;
  p75: number;
}

export interface VerbosityReport {
  tool: 'score_verbosity';
  total_records: number;
  /** Rows written with all three scores. The quartiles describe these rows. */
  scored_records: number;
  /** Rows written with a null score, because they lack a prompt or an answer. */
  unscored_records: number;
  /** Rows that exceed a maximum, and invalid lines. */
  skipped_records: number;
  written_records: number;
  verbosity: ScoreSpread | null;
  repetition: ScoreSpread | null;
  filler: ScoreSpread | null;
}

type Scores = [verbosity: number | null, repetition: number | null, filler: number | null];

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['score-verbosity data.jsonl -o scored.jsonl'],
  run: scoreRows,
});

export type VerbosityOptions = LibraryOptions<typeof OPTIONS>;

/** Appends three scores to each row, and keeps the row's other bytes. */
export const scoreVerbosityJsonl = (
  input: string,
  output: string,
  options: VerbosityOptions = {},
): Promise<VerbosityReport> => runOperation(operation, { ...options, input, output });

export const rowMapper = defineRowMapper(
  import.meta.url,
  ({ verbosityField, repetitionField, fillerField }: Params<typeof OPTIONS>) =>
    (row): [Scores, RowEdit] => {
      const scores = computeScores(row.value);
      return [
        scores,
        createFieldsEdit(row, { [verbosityField]: scores[0], [repetitionField]: scores[1], [fillerField]: scores[2] }),
      ];
    },
  LIGHT_MAPPER_BYTES,
);

async function scoreRows(params: Params<typeof OPTIONS>): Promise<VerbosityReport> {
  const maxima = [params.maxVerbosity, params.maxRepetition, params.maxFiller].map((maximum) => maximum ?? Infinity);
  const columns: number[][] = [[], [], []];
  let hasAnswers = false;
  const beforeCommit = ({ written }: { written: number }): void => {
    if (written > 0 && !hasAnswers)
      throw createInputError('No row is a conversation with an answer, so none can be scored.');
  };
  const counts = await transformOnThreads(rowMapper, { ...params, beforeCommit }, ([scores, edit]) => {
    const [verbosity, , filler] = scores;
    hasAnswers ||= filler !== null;
    if (scores.some((score, index) => score !== null && score > maxima[index])) return undefined;
    if (verbosity !== null)
      for (let index = 0; index < scores.length; index++) columns[index].push(scores[index] as number);
    return edit;
  });
  const [verbosity, repetition, filler] = columns.map(summarizeScores);
  return {
    tool: 'score_verbosity',
    total_records: counts.total,
    scored_records: columns[0].length,
    unscored_records: counts.written - columns[0].length,
    skipped_records: counts.total - counts.written,
    written_records: counts.written,
    verbosity,
    repetition,
    filler,
  };
}

/** An answer that only calls tools has no words and scores 0, so that a later `filter` keeps it. */
function computeScores(row: JsonObject): Scores {
  const conversation = readConversation(row);
  if (!conversation?.turns.some((turn) => turn.role === 'assistant' && !turn.isEmpty)) return [null, null, null];
  const response = getResponseText(conversation).toLowerCase();
  const { words, repetition } = measureRepetition(response);
  let promptWords = 0;
  for (const turn of conversation.turns)
    if (turn.role === 'user' || turn.role === 'system') promptWords += countWords(turn.text);
  return [
    promptWords > 0 ? roundTo(words / promptWords, 4) : null,
    roundTo(repetition, 6),
    roundTo(computeFillerRatio(response), 4),
  ];
}

function summarizeScores(scores: number[]): ScoreSpread | null {
  if (scores.length === 0) return null;
  const sorted = new Float64Array(scores).sort();
  const getQuantile = (fraction: number): number => roundTo(sorted[Math.floor(sorted.length * fraction)], 4);
  return {
    mean: roundTo(scores.reduce((a, b) => a + b) / scores.length, 4),
    p25: getQuantile(0.25),
    p50: getQuantile(0.5),
    p75: getQuantile(0.75),
  };
}
