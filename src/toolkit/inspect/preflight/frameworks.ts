import {
  type Conversation,
  findLabel,
  hasMedia,
  isPreferencePair,
  readConversation,
  splitTurns,
  type Turn,
} from '../../../chat/index.ts';
import type { JsonObject } from '../../../util/json.ts';
import type { ReportIssue } from './findings.ts';
import { checkOpenAi } from './openai.ts';
import { findPlainLayout, type PlainLayout, readPromptTurns, TOKENIZED_LAYOUT } from './plain-rows.ts';
import { checkDialogue, checkTurns, type TurnRules } from './turns.ts';

export const FRAMEWORKS = ['trl', 'axolotl', 'torchtune', 'unsloth', 'openai'] as const;
export type Framework = (typeof FRAMEWORKS)[number];

const CHAT_ROLES = ['system', 'developer', 'user', 'assistant', 'tool', 'ipython'];

const TRL: TurnRules = {
  roles: CHAT_ROLES,
  orderSeverity: 'warning',
  checkMessage({ toolCalls }, _index, report) {
    if (toolCalls.some((call) => typeof call.arguments === 'string')) report('advice', 'tool_arguments_are_text');
  },
};

const AXOLOTL: TurnRules = { roles: [...CHAT_ROLES, 'human', 'gpt'], orderSeverity: 'warning' };

const UNSLOTH_SHAREGPT: TurnRules = {
  roles: ['system', 'user', 'human', 'input', 'assistant', 'gpt', 'output'],
  orderSeverity: 'warning',
  checkMessage({ container, content }, _index, report) {
    if (Object.keys(container).length !== 2 || typeof content !== 'string') report('error', 'extra_message_keys');
  },
};

const TORCHTUNE: TurnRules = {
  roles: ['system', 'user', 'assistant', 'ipython', 'tool'],
  orderSeverity: 'error',
  partTypes: ['text', 'image_url'],
  checkMessage(turn, index, report) {
    if (turn.role === 'tool' || turn.hasToolCalls) report('error', 'tool_use_unsupported');
    const previous = turn.list?.[index - 1] as JsonObject | undefined;
    if (turn.role === 'assistant' && (previous?.role ?? previous?.from) === 'system') {
      report('error', 'assistant_before_user');
    }
  },
};

const TORCHTUNE_SHAREGPT: TurnRules = { ...TORCHTUNE, roles: ['system', 'human', 'gpt'] };

/** How a framework reads a row. It has a `conversation`, a `plainLayout`, or neither if it is not recognized. */
export interface CheckedRow {
  row: JsonObject;
  conversation?: Conversation;
  plainLayout?: PlainLayout;
  /** True when the row's own messages reach the chat template, without any conversion. */
  isReadByTrl: boolean;
}

/** Reports what the framework would reject or misread in one row. */
export function checkRow(row: JsonObject, framework: Framework, report: ReportIssue): CheckedRow {
  const isTokenized = TOKENIZED_LAYOUT.matches(row) && TOKENIZED_LAYOUT.frameworks.includes(framework);
  const conversation = isTokenized ? undefined : readConversation(row);
  if (!conversation) {
    const plainLayout = findPlainLayout(row, framework);
    checkPlainRow(row, plainLayout, framework, report);
    return { row, plainLayout, isReadByTrl: framework !== 'axolotl' };
  }
  const { shape } = conversation;
  const isShareGpt = Array.isArray(row.conversations) && shape !== 'messages';
  // unsloth standardizes `conversations` and formats Alpaca rows, and passes everything else to TRL.
  const isReadByTrl = framework === 'trl' || (framework === 'unsloth' && !isShareGpt && shape !== 'alpaca');
  checkLabel(conversation, framework, report);
  if (framework === 'openai') checkOpenAi(conversation, report);
  else if (shape === 'openai-preference' || shape === 'gemini') report('error', getUnknownLayoutReason(framework));
  else if (isReadByTrl) checkTrlConversation(conversation, framework, report);
  else {
    if (framework === 'torchtune' && shape !== 'messages') report('warning', 'missing_messages');
    if (shape === 'alpaca' && row.output === undefined) report('warning', 'missing_output');
    const torchtuneRules = isShareGpt ? TORCHTUNE_SHAREGPT : TORCHTUNE;
    const rules = { axolotl: AXOLOTL, torchtune: torchtuneRules, unsloth: UNSLOTH_SHAREGPT, trl: TRL }[framework];
    checkDialogue(conversation, rules, report);
  }
  return { row, conversation, isReadByTrl };
}

/** The name of the training method's layout. A trainer reads one of them from a file. */
export function getRowKind({ conversation, plainLayout }: CheckedRow): string | undefined {
  if (!conversation) return plainLayout?.name;
  if (isPreferencePair(conversation)) return 'preference';
  return findLabel(conversation) ? 'unpaired_preference' : conversation.shape;
}

const getUnknownLayoutReason = (framework: Framework): string =>
  framework === 'axolotl' || framework === 'unsloth' ? 'unrecognized_format' : 'missing_messages';

function checkPlainRow(
  row: JsonObject,
  layout: PlainLayout | undefined,
  framework: Framework,
  report: ReportIssue,
): void {
  const hasInvalidMessages = row.messages !== undefined && layout !== TOKENIZED_LAYOUT;
  if (!layout || hasInvalidMessages) {
    report('error', hasInvalidMessages ? 'missing_messages' : getUnknownLayoutReason(framework));
    return;
  }
  const error = layout.findError?.(row);
  if (error) report('error', error);
  else if (layout.name === 'prompt' && Array.isArray(row.prompt)) {
    checkTurns(readPromptTurns(row), framework === 'axolotl' ? AXOLOTL : TRL, report);
  }
}

/** A trainer that does not read the label of a KTO row learns its undesirable answers as good ones. */
function checkLabel(conversation: Conversation, framework: Framework, report: ReportIssue): void {
  const label = isPreferencePair(conversation) ? undefined : findLabel(conversation);
  if (!label) return;
  const { row, shape } = conversation;
  const isKtoLayout = shape === 'prompt-completion' && label.key === 'label';
  // axolotl's field names are configurable.
  if (!isKtoLayout) report(framework === 'axolotl' ? 'warning' : 'error', 'ignored_label');
  else if (framework === 'torchtune') report('error', 'ignored_label');
  else if (![true, false, 0, 1].includes(row.label as boolean)) report('error', 'invalid_label');
}

function checkTrlConversation(conversation: Conversation, framework: Framework, report: ReportIssue): void {
  const { row, shape, turns } = conversation;
  if (turns.some(({ sourceRole }) => sourceRole === 'human' || sourceRole === 'gpt')) {
    report('error', 'sharegpt_roles');
    return;
  }
  // An unsloth user formats other columns in code, so only TRL is held to its column names.
  if (framework === 'trl') {
    if (!hasTrlColumns(conversation)) {
      report('error', shape === 'preference' ? 'unsupported_preference_layout' : 'missing_messages');
      return;
    }
    if (shape === 'sharegpt') report('warning', 'missing_messages');
    if (shape === 'messages' && row.prompt !== undefined) report('error', 'stray_prompt_column');
    if (turns[0]?.role === 'system' && !turns[0].list) report('error', 'ignored_system_prompt');
  }
  checkDialogue(conversation, TRL, report);
}

/** TRL reads the prompt from `prompt` or from the start of both answers, and needs all as strings or all as lists. */
function hasTrlColumns(conversation: Conversation): boolean {
  const { row, shape, dialogueKeys } = conversation;
  if (shape === 'messages' || shape === 'sharegpt') return true;
  if (shape === 'alpaca' || dialogueKeys.includes('history')) return false;
  const answers = shape === 'preference' ? [row.chosen, row.rejected] : [row.completion];
  const areLists = answers.every((answer) => Array.isArray(answer));
  if (!areLists && !answers.every((answer) => typeof answer === 'string')) return false;
  return splitTurns(conversation).prompt.every(({ role, list, container, key }) => {
    if (list) return areLists && (list === row.prompt || list === row.chosen);
    // A turn whose container is not the row is part of a transcript string.
    return role === 'system' || (!areLists && (container !== row || key === 'prompt'));
  });
}

const hasParts = ({ parts }: Turn): boolean => parts.length > 0;

/** True when a row without media has a list of text parts, which only the templates of vision models render. */
export const hasTextPartList = (conversation: Conversation): boolean =>
  (conversation.turns.some(hasParts) || conversation.rejected.some(hasParts)) && !hasMedia(conversation);
