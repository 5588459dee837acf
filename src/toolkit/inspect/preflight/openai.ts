import { type Conversation, getTools } from '../../../chat/conversation.ts';
import type { Turn } from '../../../chat/turn.ts';
import { isObject } from '../../../util/json.ts';
import type { ReportIssue } from './findings.ts';
import { checkDialogue, type TurnRules } from './turns.ts';

export const OPENAI_MIN_EXAMPLES = 10;

const MESSAGE_KEYS = ['role', 'content', 'name', 'weight', 'tool_calls', 'tool_call_id', 'function_call', 'refusal'];

const RULES: TurnRules = {
  roles: ['system', 'developer', 'user', 'assistant', 'tool', 'function'],
  orderSeverity: 'warning',
  partTypes: ['text', 'image_url'],
  checkMessage(turn, _index, report) {
    const { container } = turn;
    if (Object.keys(container).some((key) => !MESSAGE_KEYS.includes(key))) report('error', 'unknown_message_key');
    const { weight } = container;
    if (weight !== undefined && (turn.role !== 'assistant' || (weight !== 0 && weight !== 1)))
      report('error', 'invalid_weight');
    if (turn.toolCalls.some((call) => typeof call.arguments !== 'string')) report('error', 'tool_arguments_not_text');
  },
};

export function checkOpenAi(conversation: Conversation, report: ReportIssue): void {
  const { shape, turns } = conversation;
  if (shape !== 'messages' && shape !== 'openai-preference') {
    report('error', 'missing_messages');
    return;
  }
  checkDialogue(conversation, RULES, report);
  checkCallIds(turns, report);
  if (turns.at(-1)?.role === 'user') report('warning', 'trailing_user_turn');
  if (turns[0]?.role === 'system' && !turns[0].list) report('error', 'ignored_system_prompt');
  const tools = getTools(conversation);
  const isFunction = (tool: unknown): boolean =>
    isObject(tool) && isObject(tool.function) && typeof tool.function.name === 'string';
  if (tools !== undefined && !(Array.isArray(tools) && tools.every(isFunction))) report('error', 'invalid_tools');
}

/** Each call needs an id and one reply with it, unless the example ends with the call. */
function checkCallIds(turns: Turn[], report: ReportIssue): void {
  let pendingIds = new Set<unknown>();
  for (const { container, sourceRole, toolCalls } of turns) {
    if (sourceRole === 'tool') {
      if (!pendingIds.delete(container.tool_call_id)) report('error', 'unmatched_tool_call_id');
      continue;
    }
    if (pendingIds.size > 0) report('error', 'unanswered_tool_call');
    pendingIds = new Set(container.tool_calls ? toolCalls.map(({ id }) => id) : []);
    if ([...pendingIds].some((id) => typeof id !== 'string')) report('error', 'missing_tool_call_id');
  }
}
