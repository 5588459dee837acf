import { readConversation } from '../../chat/index.ts';
import { assertDistinctPaths } from '../../io/sinks/output-file.ts';
import { countCodePoints } from '../../text/code-points.ts';
import { isEncoding, loadTokenizer } from '../../tokenizer/index.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { boolean, withDefault } from '../options/declare-option.ts';
import { htmlReportFile, inputFile } from '../options/shared-options.ts';
import { Counter } from '../reports/counter.ts';
import { type Distribution, Histogram } from '../reports/histogram.ts';
import { type Issue, IssueLog } from '../reports/issue-log.ts';
import { defineRowMapper, getRowValue } from '../rows/row-mapper.ts';
import { RowReader } from '../rows/row-reader.ts';
import {
  countRowTokens,
  detectRowCodeLanguage,
  getDialogueText,
  getTrainingTexts,
  sumLengths,
} from '../rows/row-text.ts';
import { createSchemaValidator, DEFAULT_SCHEMA, type Schema } from '../rules/row-schemas.ts';
import { DialogueProfile, type DialogueStats } from './stats/dialogue-profile.ts';
import { FieldProfile, type FieldStats } from './stats/field-profile.ts';
import { createProfileOptions, topValueCount } from './stats/profile-options.ts';

const OPTIONS = {
  input: inputFile,
  topK: topValueCount,
  language: withDefault(boolean(), true, 'detect natural languages'),
  reportHtml: htmlReportFile('write the statistics as one HTML page'),
  ...createProfileOptions(),
};

export interface StatsReport extends FieldStats, DialogueStats {
  total_lines_seen: number;
  valid_json_rows: number;
  invalid_json_rows: number;
  empty_lines: number;
  schema: Schema | null;
  keys: string[];
  top_k: number;
  schema_counts: {
    schema: Schema;
    valid_schema_rows: number;
    invalid_schema_rows: number;
    schema_error_counts_by_reason: Record<string, number>;
  };
  /** Characters in the training texts of each row. */
  length_stats: Distribution & { total: number };
  /**
   * `chat_template_rows`, present for a model's tokenizer, counts the rows that were rendered with its chat template.
   */
  token_stats:
    | (Distribution & {
        tokenizer: string;
        chat_template_rows?: number;
        total: number;
        bucket_counts: Record<string, number>;
      })
    | null;
  /** Programming languages. */
  language_distribution: Record<string, number>;
  natural_language_distribution: Record<string, number> | null;
  error_counts_by_reason: Record<string, number>;
  issue_examples: Issue[];
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['stats data.jsonl --keys source --report-json stats.json'],
  run: computeStats,
});

export type StatsOptions = LibraryOptions<typeof OPTIONS, 'input'>;

export const statsJsonl = (input: string, options: StatsOptions = {}): Promise<StatsReport> =>
  runOperation(operation, { ...options, input });

/** The expensive measurements. The profiles of fields and turns are collected on the main thread. */
export const rowMapper = defineRowMapper(import.meta.url, async (params: Params<typeof OPTIONS>) => {
  const [tokenizer, languageModule] = await Promise.all([
    params.tokens && loadTokenizer(params.tokenizer),
    params.language && import('../../text/language/index.ts'),
  ]);
  return ({ value: row }) => {
    const conversation = readConversation(row);
    return {
      characterCount: sumLengths(getTrainingTexts(row, conversation), countCodePoints),
      codeLanguage: detectRowCodeLanguage(row, conversation) ?? 'unknown',
      tokenCount: tokenizer ? countRowTokens(tokenizer, row, conversation) : undefined,
      language:
        languageModule && (languageModule.detectLanguage(getDialogueText(row, conversation)).language ?? 'unknown'),
    };
  };
});

export async function computeStats(params: Params<typeof OPTIONS>): Promise<StatsReport> {
  const { input, schema, keys, topK, tokenizer } = params;
  assertDistinctPaths([input], [params.reportHtml]);
  const findSchemaErrors = createSchemaValidator(schema ?? DEFAULT_SCHEMA);
  const fields = new FieldProfile(keys);
  const dialogue = new DialogueProfile();
  const [lengths, tokens] = [new Histogram(), new Histogram()];
  const [codeLanguages, languages, schemaErrors] = [new Counter(), new Counter(), new Counter()];
  const issues = new IssueLog();
  let invalidBySchema = 0;
  let renderedRowCount = 0;

  await using reader = await RowReader.open(input, {
    ...params,
    skipInvalid: true,
    onInvalid: ({ line }, reason) => issues.add(line, reason),
  });
  await reader.forEachResult(
    rowMapper,
    params,
    ({ characterCount, codeLanguage, tokenCount, language }, encodedRow) => {
      const row = getRowValue(encodedRow);
      const errors = findSchemaErrors(row);
      for (const error of errors) schemaErrors.add(error);
      if (errors.length > 0) invalidBySchema++;
      if (errors.length > 0 && schema) issues.add(encodedRow.line, `schema:${errors[0]}`);
      fields.add(row);
      dialogue.add(row, readConversation(row));
      lengths.add(characterCount);
      codeLanguages.add(codeLanguage);
      if (tokenCount) tokens.add(tokenCount.count);
      if (tokenCount?.isRendered) renderedRowCount++;
      if (language) languages.add(language);
    },
  );

  const bucket_counts = tokens.countBuckets([0, 512, 2048, 4096, 8192]);
  const report: StatsReport = {
    total_lines_seen: reader.totalRows + reader.blankLines,
    valid_json_rows: reader.validRows,
    invalid_json_rows: reader.invalidRows,
    empty_lines: reader.blankLines,
    schema: schema ?? null,
    keys,
    top_k: topK,
    schema_counts: {
      schema: schema ?? DEFAULT_SCHEMA,
      valid_schema_rows: reader.validRows - invalidBySchema,
      invalid_schema_rows: invalidBySchema,
      schema_error_counts_by_reason: schemaErrors.toObject(),
    },
    ...fields.stats,
    ...dialogue.stats,
    length_stats: { total: lengths.total, ...lengths.summarize() },
    token_stats: params.tokens
      ? {
          tokenizer,
          ...(!isEncoding(tokenizer) && { chat_template_rows: renderedRowCount }),
          total: tokens.total,
          ...tokens.summarize(),
          bucket_counts,
        }
      : null,
    language_distribution: codeLanguages.toObject(),
    natural_language_distribution: params.language ? languages.toObject() : null,
    error_counts_by_reason: issues.counts,
    issue_examples: issues.examples,
  };
  if (params.reportHtml)
    await (await import('../reports/report-html.ts')).writeStatsPage(params.reportHtml, input, report);
  return report;
}
