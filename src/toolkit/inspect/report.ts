import { isStream } from '../../io/sources/resolve-inputs.ts';
import { DEFAULT_TOKENIZER } from '../../tokenizer/index.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { choice, optional } from '../options/declare-option.ts';
import { createReportJsonOption, inputFile, sourceOptions } from '../options/shared-options.ts';
import type { Distribution } from '../reports/histogram.ts';
import { inspectionOptions } from '../rules/fix-rules.ts';
import { SCHEMAS } from '../rules/row-schemas.ts';
import { type ScanReport, scanJsonl } from './scan.ts';
import { type StatsReport, statsJsonl } from './stats.ts';
import { type ValidateReport, validateJsonl } from './validate.ts';

const OPTIONS = {
  input: inputFile,
  schema: optional(choice(SCHEMAS), 'also validate each row against this schema'),
  ...inspectionOptions,
  ...sourceOptions,
  // Replaces the runner's option, to add Python cleanllm's spelling.
  reportJson: createReportJsonOption(['out']),
};

/** Has the keys of Python cleanllm's `report --out`. */
export interface HealthReport
  extends Pick<
      ScanReport,
      | 'preset'
      | 'total_rows'
      | 'valid_rows'
      | 'invalid_rows'
      | 'has_url_count'
      | 'error_counts'
      | 'forbidden_pattern_counts'
      | 'duplicate_estimate'
    >,
    Pick<
      StatsReport,
      | 'conversation_stats'
      | 'language_distribution'
      | 'natural_language_distribution'
      | 'response_length_stats'
      | 'response_length_buckets'
    > {
  conversation_structure_issue_count: number;
  code_quality: Record<
    'empty_assistant' | 'placeholder_only' | 'repetitive_response' | 'truncated_code' | 'no_code_response',
    number
  >;
  /** Exact `o200k_base` counts. */
  token_statistics: Distribution & Record<'rows_over_4096' | 'rows_over_8192', number>;
  schema_validation: ValidateReport | null;
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['report data.jsonl --schema basic_sft --report-json health.json'],
  run: createHealthReport,
  validate({ input }) {
    if (isStream(input)) throw createInputError('report reads its input several times; save it to a file first.');
  },
});

export type HealthReportOptions = LibraryOptions<typeof OPTIONS, 'input' | 'reportJson'>;

/** Combines `scan`, `stats` and, with `schema`, `validate`. Invalid rows are reported, and are not a failure. */
export const reportJsonl = (input: string, options: HealthReportOptions = {}): Promise<HealthReport> =>
  runOperation(operation, { ...options, input });

async function createHealthReport(params: Params<typeof OPTIONS>): Promise<HealthReport> {
  const {
    input,
    schema,
    encoding,
    allowPrivateHosts,
    workers,
    onProgress,
    preset,
    requiredKeys,
    forbiddenPatterns,
    minAssistantChars,
  } = params;
  const readerOptions = { encoding, allowPrivateHosts, workers, onProgress };
  const scan = await scanJsonl(input, {
    ...readerOptions,
    preset,
    requiredKeys,
    forbiddenPatterns,
    minAssistantChars,
    dupEstimate: true,
    tokenizer: DEFAULT_TOKENIZER,
  });
  const stats = await statsJsonl(input, { ...readerOptions, tokens: false });
  const { min, max, mean, p50, p90, p95, p99, rows_over_4096_tokens, rows_over_8192_tokens } = scan.token_count_stats;
  const quality = scan.code_quality;
  return {
    preset: scan.preset,
    total_rows: scan.total_rows,
    valid_rows: scan.valid_rows,
    invalid_rows: scan.invalid_rows,
    has_url_count: scan.has_url_count,
    error_counts: scan.error_counts,
    forbidden_pattern_counts: scan.forbidden_pattern_counts,
    duplicate_estimate: scan.duplicate_estimate,
    conversation_structure_issue_count: scan.error_counts.conversation_structure_issues,
    code_quality: {
      empty_assistant: quality.empty_assistant_count,
      placeholder_only: quality.placeholder_count,
      repetitive_response: quality.repetitive_response_count,
      truncated_code: quality.truncated_code_count,
      no_code_response: quality.no_code_response_count,
    },
    token_statistics: {
      min,
      max,
      mean,
      p50,
      p90,
      p95,
      p99,
      rows_over_4096: rows_over_4096_tokens,
      rows_over_8192: rows_over_8192_tokens,
    },
    language_distribution: stats.language_distribution,
    natural_language_distribution: stats.natural_language_distribution,
    response_length_stats: stats.response_length_stats,
    response_length_buckets: stats.response_length_buckets,
    conversation_stats: stats.conversation_stats,
    schema_validation: schema ? await validateJsonl(input, { ...readerOptions, schema }) : null,
  };
}
