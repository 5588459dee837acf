// The checks of turns that all frameworks share. Message indexes in reasons are zero-based.
import {
  type Conversation,
  hasEqualAnswers,
  isPlainTextPair,
  isPreferencePair,
  splitTurns,
  type Turn,
} from '../../../chat/index.ts';
import { isJsonText, isObject, type JsonObject } from '../../../util/json.ts';
import type { ReportIssue, Severity } from './findings.ts';

export interface TurnRules {
  /** The role names that the framework accepts, as the row spells them. */
  roles: readonly string[];
  /** The severity of a late system turn, a repeated role or a missing user turn. */
  orderSeverity: Severity;
  /** The accepted `type` values of content parts. By default, text and all media types. */
  partTypes?: readonly string[];
  /** Additional checks of one message. */
  checkMessage?(turn: Turn, index: number, report: ReportIssue): void;
}

export function checkDialogue(conversation: Conversation, rules: TurnRules, report: ReportIssue): void {
  const { turns, rejected } = conversation;
  const isPair = isPreferencePair(conversation);
  checkTurns(turns, rules, report, isPlainTextPair(conversation));
  const { answerStart } = conversation;
  const trainedTurns = answerStart === undefined ? turns : turns.slice(answerStart);
  if (turns.length > 0 && !trainedTurns.some(({ role }) => role === 'assistant')) {
    report('error', 'missing_assistant_turn');
  }
  if (!isPair) return;
  if (rejected.every((turn) => turn.isEmpty)) report('error', 'empty_rejected');
  else {
    const { prompt } = splitTurns(conversation);
    for (const [offset, turn] of rejected.entries()) checkTurn(turn, prompt.length + offset, rules, report);
    if (hasEqualAnswers(conversation)) report('warning', 'equal_answers');
  }
}

export function checkTurns(turns: Turn[], rules: TurnRules, report: ReportIssue, isPromptImplicit = false): void {
  if (turns.length === 0) {
    report('error', 'messages_empty');
    return;
  }
  for (let index = 0; index < turns.length; index++) {
    checkTurn(turns[index], index, rules, report);
    if (index > 0) checkOrder(turns[index], turns[index - 1], rules, report);
  }
  if (!isPromptImplicit && !turns.some(({ role }) => role === 'user')) report(rules.orderSeverity, 'missing_user_turn');
}

function checkTurn(turn: Turn, index: number, rules: TurnRules, report: ReportIssue): void {
  const { content } = turn;
  if (!turn.list && turn.role === 'other') {
    report('error', `message_${index}_not_dict`);
    return;
  }
  if (turn.list && !rules.roles.includes(turn.sourceRole)) {
    report('error', turn.key === 'value' ? 'conversation_invalid_from' : `invalid_role:${turn.roleLabel}`);
  }
  const isAbsent = content === undefined || content === null;
  const isPartList = Array.isArray(content) && content.every(isObject);
  if ((!isAbsent && typeof content !== 'string' && !isPartList) || (!isPartList && turn.hasUnknownContent)) {
    report('error', `invalid_content_at_${index}`);
  } else if (turn.isEmpty) {
    report(isAbsent || turn.role === 'assistant' ? 'error' : 'warning', `empty_content_at_${index}`);
  }
  if (!turn.list) return;
  if (isPartList && !hasOnlyStandardParts(turn, rules)) report('error', 'unsupported_content_part');
  for (const { name, arguments: args } of turn.toolCalls) {
    if (typeof name !== 'string' || name === '') report('error', 'invalid_tool_call');
    else if (typeof args === 'string' && !isJsonText(args)) report('error', 'tool_arguments_not_json');
  }
  rules.checkMessage?.(turn, index, report);
}

/** Frameworks read text and media parts in OpenAI's layout, not those of Bedrock, Anthropic or LLaMA-Factory. */
function hasOnlyStandardParts({ parts, content }: Turn, { partTypes }: TurnRules): boolean {
  return parts.every((part, index) => {
    const item = (content as JsonObject[])[index];
    if (part.kind === 'text') return item.type === 'text' && part.key === 'text';
    return part.kind === 'media' && part.media === item && (partTypes?.includes(item.type as string) ?? true);
  });
}

function checkOrder({ role }: Turn, previous: Turn, { orderSeverity }: TurnRules, report: ReportIssue): void {
  if (role === 'system') report(orderSeverity, 'system_not_first');
  else if (role === 'tool') {
    if (previous.role !== 'tool' && previous.role !== 'assistant') report(orderSeverity, 'tool_reply_without_call');
  } else if (role === previous.role && role !== 'other') report(orderSeverity, `consecutive_${role}_turns`);
}
