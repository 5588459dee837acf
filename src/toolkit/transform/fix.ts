import { type Conversation, hasEqualAnswers, readConversation } from '../../chat/index.ts';
import { countCodePoints } from '../../text/code-points.ts';
import { isKnownLanguage } from '../../text/language/codes.ts';
import { DEFAULT_TOKENIZER, loadTokenizer, TOKENIZER_DESCRIPTION } from '../../tokenizer/index.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { boolean, nonEmptyText, number, unsupported, withDefault } from '../options/declare-option.ts';
import { inputFile, outputFile, sourceOptions } from '../options/shared-options.ts';
import { Counter } from '../reports/counter.ts';
import type { JsonObject } from '../rows/json-values.ts';
import { defineRowMapper } from '../rows/row-mapper.ts';
import {
  countRowTokens,
  detectRowCodeLanguage,
  getComplexityTier,
  getDialogueText,
  getTrainingTexts,
  sumLengths,
} from '../rows/row-text.ts';
import { createFieldsEdit, type RowEdit, transformOnThreads } from '../rows/row-writer.ts';
import {
  type DropRule,
  fixRuleOptions,
  NO_IFD_HEURISTIC,
  NO_SYNTHETIC_HEURISTIC,
  resolveRules,
} from '../rules/fix-rules.ts';
import { PatternRedactor } from '../rules/pattern-redactor.ts';
import { type CodeQuality, type Defect, DefectCounter, findDefects } from '../rules/row-inspector.ts';
import { editText, type ProtectionReason } from './edit-row-text.ts';

const OPTIONS = {
  input: inputFile,
  output: outputFile,
  ...fixRuleOptions,
  tokenizer: withDefault(nonEmptyText(), DEFAULT_TOKENIZER, TOKENIZER_DESCRIPTION, {
    valueName: 'name',
    requires: 'maxTokens',
  }),
  ...sourceOptions,
  addIfdScore: unsupported(boolean(), NO_IFD_HEURISTIC),
  dropSynthetic: unsupported(boolean(), NO_SYNTHETIC_HEURISTIC),
  syntheticThreshold: unsupported(number(), NO_SYNTHETIC_HEURISTIC),
};

export interface FixReport {
  preset: string | null;
  total_rows: number;
  /** The rows written. */
  valid_rows: number;
  /** Lines that are not a JSON object. They are never written, and are not among `dropped_rows`. */
  invalid_rows: number;
  dropped_rows: number;
  /** Each dropped row counts once, under the first rule that it violated. */
  dropped_by_reason: Record<string, number>;
  modified_rows: number;
  redacted_rows: number;
  /** Rows whose prose was left as it is, because an edit would have broken them. */
  protected_rows: number;
  protected_by_reason: Record<string, number>;
  has_url_count: number;
  forbidden_pattern_counts: Record<string, number>;
  error_counts: Record<string, number>;
  code_quality: CodeQuality;
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: [
    'fix data.jsonl -o cleaned.jsonl --drop-on empty_assistant',
    'fix data.jsonl -o cleaned.jsonl --preset security_scan',
  ],
  run: fixRows,
  validate: resolveRules,
});

export type FixOptions = LibraryOptions<typeof OPTIONS>;

export const fixJsonl = (input: string, output: string, options: FixOptions = {}): Promise<FixReport> =>
  runOperation(operation, { ...options, input, output });

interface RowResult {
  defects: Defect[];
  /** The forbidden patterns that matched. */
  patterns: string[];
  dropReason?: string;
  textOutcome?: 'edited' | 'unchanged' | ProtectionReason;
  edit?: RowEdit;
}

export const rowMapper = defineRowMapper(import.meta.url, async (params: Params<typeof OPTIONS>) => {
  const rules = resolveRules(params);
  const redactor = new PatternRedactor(rules.patterns);
  const isAllowedLanguage = await createLanguageCheck(rules.keepLanguage);
  const tokenizer = rules.maxTokens && (await loadTokenizer(params.tokenizer));
  return (parsed): RowResult => {
    let conversation = readConversation(parsed.value);
    const defects = findDefects(parsed.value, conversation, getTrainingTexts(parsed.value, conversation), rules);
    const hadEqualAnswers = conversation && hasEqualAnswers(conversation);
    const row = redactor.redact(parsed.value, conversation);
    const patterns = [...redactor.matchedPatterns];
    const isRedacted = patterns.length > 0;
    const drop = (dropReason: string): RowResult => ({ defects, patterns, dropReason });
    const violatedRule = [...defects, isRedacted && 'forbidden_pattern'].find((rule) =>
      rules.dropOn.has(rule as DropRule),
    );
    if (violatedRule) return drop(violatedRule);

    if (isRedacted) conversation = readConversation(row);
    // Such a pair cannot be trained on, and keeping it unredacted would leak the match.
    if (isRedacted && conversation && !hadEqualAnswers && hasEqualAnswers(conversation))
      return drop('equal_answers_after_redaction');
    const textOutcome = editText(row, conversation, rules);
    if (isAllowedLanguage?.(row, conversation) === false) return drop('language_mismatch');
    if (tokenizer && countRowTokens(tokenizer, row, conversation).count > (rules.maxTokens as number)) {
      return drop('token_over_limit');
    }
    const addedFields = params.addComplexityTier
      ? { _complexity_tier: getComplexityTier(sumLengths(getTrainingTexts(row, conversation), countCodePoints)) }
      : {};
    const isModified = isRedacted || textOutcome === 'edited';
    return {
      defects,
      patterns,
      textOutcome,
      edit: isModified ? JSON.stringify({ ...row, ...addedFields }) : createFieldsEdit(parsed, addedFields),
    };
  };
});

async function fixRows(params: Params<typeof OPTIONS>): Promise<FixReport> {
  const defectCounter = new DefectCounter(resolveRules(params));
  const [dropped, protectedRows] = [new Counter(), new Counter()];
  let modified = 0;
  let redacted = 0;
  const counts = await transformOnThreads(rowMapper, { ...params, skipInvalid: true, exactNumbers: true }, (result) => {
    const { patterns, dropReason, textOutcome = 'unchanged', edit } = result;
    defectCounter.addRow(result);
    if (dropReason) return void dropped.add(dropReason);
    if (patterns.length > 0) redacted++;
    if (patterns.length > 0 || textOutcome === 'edited') modified++;
    if (textOutcome !== 'edited' && textOutcome !== 'unchanged') protectedRows.add(textOutcome);
    return edit;
  });

  const byReason = dropped.toObject();
  return {
    preset: params.preset ?? null,
    total_rows: counts.total,
    valid_rows: counts.written,
    invalid_rows: counts.invalid,
    dropped_rows: dropped.total,
    dropped_by_reason: byReason,
    modified_rows: modified,
    redacted_rows: redacted,
    protected_rows: protectedRows.total,
    protected_by_reason: protectedRows.toObject(),
    has_url_count: defectCounter.counts.has_url,
    forbidden_pattern_counts: defectCounter.patternCounts,
    error_counts: {
      invalid_json_lines: counts.invalid,
      missing_required_keys: defectCounter.counts.missing_required_keys,
      forbidden_pattern_matches: defectCounter.patternMatches,
      bad_conversations: defectCounter.counts.bad_conversation,
      encoding_issues: defectCounter.counts.encoding_issue,
      language_mismatch_dropped: byReason.language_mismatch ?? 0,
      token_over_limit: byReason.token_over_limit ?? 0,
    },
    code_quality: defectCounter.codeQuality,
  };
}

type RowCheck = (row: JsonObject, conversation: Conversation | undefined) => boolean;

async function createLanguageCheck(language: string | undefined): Promise<RowCheck | undefined> {
  if (language === undefined) return undefined;
  if (!isKnownLanguage(language)) return (row, conversation) => detectRowCodeLanguage(row, conversation) === language;
  const { detectLanguage, createLanguageFilter } = await import('../../text/language/index.ts');
  const isAllowed = createLanguageFilter([language], 0);
  return (row, conversation) => isAllowed(detectLanguage(getDialogueText(row, conversation)));
}
