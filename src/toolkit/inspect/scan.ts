import { readConversation } from '../../chat/index.ts';
import { hashJsonValue } from '../../kernel/json-hasher.ts';
import { countCodePoints } from '../../text/code-points.ts';
import { loadTokenizer, TOKENIZER_DESCRIPTION } from '../../tokenizer/index.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import {
  boolean,
  choice,
  integer,
  nonEmptyText,
  noOp,
  optional,
  text,
  toggle,
  unsupported,
  withDefault,
} from '../options/declare-option.ts';
import { inputFile, sourceOptions } from '../options/shared-options.ts';
import { Counter } from '../reports/counter.ts';
import { computeRatio, type Distribution, Histogram } from '../reports/histogram.ts';
import { type Issue, IssueLog } from '../reports/issue-log.ts';
import { hashRow, JsonHashInterner } from '../rows/key-hash.ts';
import { defineRowMapper } from '../rows/row-mapper.ts';
import { RowReader } from '../rows/row-reader.ts';
import {
  countRowTokens,
  detectRowCodeLanguage,
  getComplexityTier,
  getTrainingTexts,
  sumLengths,
} from '../rows/row-text.ts';
import { writeJsonFile } from '../rows/row-writer.ts';
import {
  inspectionOptions,
  NO_IFD_HEURISTIC,
  NO_SYNTHETIC_HEURISTIC,
  type ResolvedRules,
  resolveRules,
} from '../rules/fix-rules.ts';
import { PII_PATTERNS, PORTABILITY_PATTERNS } from '../rules/forbidden-patterns.ts';
import { PatternRedactor } from '../rules/pattern-redactor.ts';
import { type CodeQuality, DefectCounter, findDefects } from '../rules/row-inspector.ts';

const SCAN_SCOPES = ['auto', 'code', 'content', 'full'] as const;
const CHARACTERS_PER_TOKEN = 4;

const TEMPLATE_TOKENS = Object.entries({
  chatml: '<|im_start|>',
  llama2: '[INST]',
  llama3: '<|start_header_id|>',
  gemma: '<start_of_turn>',
  phi3: '<|user|>',
});

const NO_STATE = 'scan keeps no state between runs.';

const OPTIONS = {
  input: inputFile,
  ...inspectionOptions,
  dupEstimate: toggle('count rows that repeat an earlier row'),
  pii: toggle('count rows with personal data'),
  scanScope: withDefault(
    choice(SCAN_SCOPES),
    'auto',
    'search for patterns in answers (code), all turns (content) or all strings (full)',
    { valueName: 'part' },
  ),
  tokenizer: optional(
    nonEmptyText(),
    `count tokens exactly, instead of one per four characters: ${TOKENIZER_DESCRIPTION}`,
    { valueName: 'name' },
  ),
  chatTemplates: toggle("count rows that contain a chat template's special tokens"),
  complexityStats: toggle('count short, medium and long rows'),
  ...sourceOptions,
  fullTextScan: toggle('the same as --scan-scope full', { isHidden: true }),
  report: optional(nonEmptyText(), "write the report with Python cleanllm's top-level counts", {
    isHidden: true,
    role: 'output',
  }),
  dupEstimateStrategy: noOp(text()),
  dupEstimateCheckpointEvery: noOp(integer()),
  dupEstimateStateDb: unsupported(text(), NO_STATE),
  dupEstimateCheckpoint: unsupported(text(), NO_STATE),
  dupEstimateResume: unsupported(boolean(), NO_STATE),
  ifdScores: unsupported(boolean(), NO_IFD_HEURISTIC),
  syntheticDetection: unsupported(boolean(), NO_SYNTHETIC_HEURISTIC),
};

export interface ScanReport {
  preset: string | null;
  total_rows: number;
  valid_rows: number;
  invalid_rows: number;
  has_url_count: number;
  error_counts: Record<string, number>;
  forbidden_pattern_counts: Record<string, number>;
  code_quality: CodeQuality;
  /** Programming languages. */
  language_guess_counts: Record<string, number>;
  token_count_stats: Distribution &
    Record<`rows_over_${4096 | 8192 | 16384}_tokens`, number> & {
      tokenizer: string;
      bucket_counts: Record<string, number>;
    };
  issue_examples: Issue[];
  duplicate_estimate: { duplicate_records: number; unique_records: number } | null;
  pii?: { total_rows_with_pii: number; pii_counts: Record<string, number> };
  chat_templates?: { counts: Record<string, number>; dominant: string | null; mixed: boolean };
  complexity_distribution?: { counts: Record<string, number>; pct: Record<string, number | null> };
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['scan data.jsonl --preset security_scan --dup-estimate'],
  run: scanRows,
});

export type ScanOptions = LibraryOptions<typeof OPTIONS, 'input'>;

/** Counts what `fix` would find, and changes nothing. */
export const scanJsonl = (input: string, options: ScanOptions = {}): Promise<ScanReport> =>
  runOperation(operation, { ...options, input });

function resolveScanRules(params: Params<typeof OPTIONS>): ResolvedRules {
  const rules = resolveRules(params);
  const scope = params.fullTextScan && params.scanScope === 'auto' ? 'full' : params.scanScope;
  // Without a preset or a pattern, a scan counts the portability patterns.
  const patterns = params.preset || rules.patterns.length > 0 ? rules.patterns : PORTABILITY_PATTERNS;
  return { ...rules, patterns: scope === 'auto' ? patterns : patterns.map((pattern) => ({ ...pattern, scope })) };
}

export const rowMapper = defineRowMapper(import.meta.url, async (params: Params<typeof OPTIONS>) => {
  const rules = resolveScanRules(params);
  const redactor = new PatternRedactor(rules.patterns);
  const piiFinder = params.pii ? new PatternRedactor(PII_PATTERNS) : undefined;
  const tokenizer = params.tokenizer && (await loadTokenizer(params.tokenizer));
  return (parsedRow) => {
    const row = parsedRow.value;
    const conversation = readConversation(row);
    const texts = getTrainingTexts(row, conversation);
    const characterCount = sumLengths(texts, countCodePoints);
    const measurements = {
      characterCount,
      defects: findDefects(row, conversation, texts, rules),
      language: detectRowCodeLanguage(row, conversation) ?? 'unknown',
      tokenCount: tokenizer
        ? countRowTokens(tokenizer, row, conversation).count
        : Math.max(1, Math.floor(characterCount / CHARACTERS_PER_TOKEN)),
      idHash: row.id !== undefined && row.id !== null && hashJsonValue([row.id]),
      rowHash: params.dupEstimate && hashRow(parsedRow),
      template:
        params.chatTemplates &&
        (TEMPLATE_TOKENS.find(([, token]) => texts.some((text) => text.includes(token)))?.[0] ?? 'generic'),
    };
    // Redaction mutates the row, so it runs last and the personal data search gets a copy.
    piiFinder?.redact(JSON.parse(JSON.stringify(row)), undefined);
    redactor.redact(row, conversation);
    return Object.assign(measurements, {
      piiPatterns: [...(piiFinder?.matchedPatterns ?? [])],
      patterns: [...redactor.matchedPatterns],
    });
  };
});

async function scanRows(params: Params<typeof OPTIONS>): Promise<ScanReport> {
  const defectCounter = new DefectCounter(resolveScanRules(params));
  const [languages, templates, tiers, piiTypes] = [new Counter(), new Counter(), new Counter(), new Counter()];
  const [ids, records] = [new JsonHashInterner(), new JsonHashInterner()];
  const tokens = new Histogram();
  const issues = new IssueLog();
  let duplicateIds = 0;
  let rowsWithPii = 0;

  await using reader = await RowReader.open(params.input, {
    ...params,
    skipInvalid: true,
    onInvalid: ({ line }, reason) => issues.add(line, reason),
  });
  await reader.forEachResult(rowMapper, params, (result) => {
    defectCounter.addRow(result);
    languages.add(result.language);
    tokens.add(result.tokenCount);
    if (result.idHash && !ids.addIfNew(result.idHash)) duplicateIds++;
    if (result.rowHash) records.add(result.rowHash);
    if (params.complexityStats) tiers.add(getComplexityTier(result.characterCount));
    if (result.template) templates.add(result.template);
    for (const name of result.piiPatterns) piiTypes.add(name);
    if (result.piiPatterns.length > 0) rowsWithPii++;
  });

  const { validRows, invalidRows } = reader;
  const report: ScanReport = {
    preset: params.preset ?? null,
    total_rows: reader.totalRows,
    valid_rows: validRows,
    invalid_rows: invalidRows,
    has_url_count: defectCounter.counts.has_url,
    error_counts: {
      invalid_json_lines: invalidRows,
      missing_required_keys: defectCounter.counts.missing_required_keys,
      forbidden_pattern_matches: defectCounter.patternMatches,
      duplicate_ids: duplicateIds,
      conversation_structure_issues: defectCounter.counts.bad_conversation,
      encoding_issues: defectCounter.counts.encoding_issue,
    },
    forbidden_pattern_counts: defectCounter.patternCounts,
    code_quality: defectCounter.codeQuality,
    language_guess_counts: withZeroCounts(['cpp', 'java', 'python', 'unknown'], languages),
    token_count_stats: {
      tokenizer: params.tokenizer ?? 'estimate',
      ...tokens.summarize(),
      rows_over_4096_tokens: tokens.countInRange(4096 + 1),
      rows_over_8192_tokens: tokens.countInRange(8192 + 1),
      rows_over_16384_tokens: tokens.countInRange(16384 + 1),

      bucket_counts: tokens.countBuckets([0, 512, 2048, 4096, 8192]),
    },
    issue_examples: issues.examples,
    duplicate_estimate: params.dupEstimate
      ? { duplicate_records: validRows - records.size, unique_records: records.size }
      : null,
  };
  if (params.pii) {
    const names = PII_PATTERNS.map(({ name }) => name);
    report.pii = { total_rows_with_pii: rowsWithPii, pii_counts: withZeroCounts(names, piiTypes) };
  }
  if (params.chatTemplates) {
    const names = Object.keys(templates.toObject());
    report.chat_templates = { counts: templates.toObject(), dominant: names[0] ?? null, mixed: names.length > 1 };
  }
  if (params.complexityStats) {
    const counts = withZeroCounts(['short', 'medium', 'long'], tiers);
    const percentages = Object.entries(counts).map(([tier, count]) => [tier, computeRatio(100 * count, validRows, 2)]);
    report.complexity_distribution = { counts, pct: Object.fromEntries(percentages) };
  }
  if (params.report) await writeJsonFile(params.report, withFlatCounts(report));
  return report;
}

/** Gate rules need these keys even when their count is 0. */
const withZeroCounts = (names: string[], counter: Counter): Record<string, number> => ({
  ...Object.fromEntries(names.map((name) => [name, 0])),
  ...counter.toObject(),
});

/** Adds the top-level keys of Python cleanllm's `scan --report`. */
const withFlatCounts = (report: ScanReport): object => ({
  total_records: report.valid_rows,
  invalid_json_lines: report.invalid_rows,
  missing_required_keys: report.error_counts.missing_required_keys,
  duplicate_id_count: report.error_counts.duplicate_ids,
  encoding_issue_count: report.error_counts.encoding_issues,
  conversation_structure_issue_count: report.error_counts.conversation_structure_issues,
  ...report,
});
