import { type Conversation, getSegments, hasEqualAnswers, type Segment, type Turn } from '../../chat/index.ts';
import type { JsonObject } from '../rows/json-values.ts';
import {
  dependsOnUrl,
  dependsOnWhitespace,
  hasUnsupportedLanguage,
  type SegmentEdit,
} from '../rules/edit-dependencies.ts';
import { getFillerContext, stripLeadingFiller, stripTrailingFiller } from '../rules/filler-phrases.ts';
import type { ResolvedRules } from '../rules/fix-rules.ts';
import { normalizeProse, URL_PLACEHOLDER } from '../rules/normalize-prose.ts';

/** Control characters, zero-width spaces and byte order marks. Zero-width joiners are kept. */
const INVISIBLE_CHARACTERS = /[^\P{Cc}\t\n\r]|[\u200b\ufeff]/gu;

/** Why the edits of a row were not applied. */
export type ProtectionReason =
  'depends_on_url' | 'depends_on_whitespace' | 'unsupported_language' | 'answers_would_be_equal';

const normalizeText = (text: string, rules: ResolvedRules): string =>
  normalizeProse(rules.fixEncoding ? text.replace(INVISIBLE_CHARACTERS, '') : text, rules);

/** Edits the prose of a row in place, unless that would break the row. Ids, tests and tool data are not prose. */
export function editText(
  row: JsonObject,
  conversation: Conversation | undefined,
  rules: ResolvedRules,
): 'edited' | 'unchanged' | ProtectionReason {
  if (!(rules.removeUrls || rules.normalizeWhitespace || rules.fixEncoding || rules.stripBoilerplate))
    return 'unchanged';
  if (!conversation) return editPlainText(row, rules);
  const hadEqualAnswers = hasEqualAnswers(conversation);
  const edits: SegmentEdit[] = [];
  for (const segment of getSegments(conversation))
    if (segment.kind !== 'tool-schema') edits.push(normalizeSegment(segment, conversation, rules));
  let isEdited = edits.some(({ before, after }) => before !== after);
  let reason: ProtectionReason | undefined;
  if (isEdited && rules.removeUrls && dependsOnUrl(edits)) reason = 'depends_on_url';
  else if (isEdited && rules.normalizeWhitespace && dependsOnWhitespace(edits)) reason = 'depends_on_whitespace';
  else if (isEdited && (rules.removeUrls || rules.normalizeWhitespace) && hasUnsupportedLanguage(edits))
    reason = 'unsupported_language';
  else {
    if (rules.stripBoilerplate && stripFiller(conversation, edits)) isEdited = true;
    if (isEdited && !hadEqualAnswers && hasEqualAnswers(conversation)) reason = 'answers_would_be_equal';
  }
  if (!reason) return isEdited ? 'edited' : 'unchanged';
  for (const { segment, before } of edits) if (segment.text !== before) segment.text = before;
  return reason;
}

function editPlainText(row: JsonObject, rules: ResolvedRules): ReturnType<typeof editText> {
  if (typeof row.text !== 'string') return 'unchanged';
  const text = normalizeText(row.text, rules);
  if (text === row.text) return 'unchanged';
  if (text.trim() === URL_PLACEHOLDER) return 'depends_on_url';
  row.text = text;
  return 'edited';
}

function normalizeSegment(segment: Segment, { shape }: Conversation, rules: ResolvedRules): SegmentEdit {
  const before = segment.text;
  const normalize = (text: string): string => {
    // A prompt is concatenated with its completion, so its trailing whitespace is significant.
    const body = shape === 'prompt-completion' ? text.trimEnd() : text;
    const normalized = normalizeText(body, rules);
    return normalized === body ? text : normalized + text.slice(body.length);
  };
  return { segment, before, after: !segment.isToolData && segment.edit(normalize) ? segment.text : before };
}

function stripFiller({ turns, mirroredTurns }: Conversation, edits: SegmentEdit[]): boolean {
  const contexts = new Map<Turn | undefined, string>();
  for (const list of [turns, mirroredTurns]) {
    for (const [index, turn] of list.entries()) contexts.set(turn, getFillerContext(list, index));
  }
  let isStripped = false;
  for (const { segment } of edits) {
    if (segment.turn?.role !== 'assistant' || segment.kind !== 'text') continue;
    // A rejected answer follows the same prompt as the chosen one.
    const context = contexts.get(segment.turn) ?? contexts.get(turns.at(-1)) ?? '';
    if (segment.edit((text) => stripTrailingFiller(stripLeadingFiller(text, context), context, true)))
      isStripped = true;
  }
  return isStripped;
}
