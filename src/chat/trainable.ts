import { isJsonText } from '../util/json.ts';
import { type Conversation, isPreferencePair, splitTurns } from './conversation.ts';
import { findLabel } from './fields.ts';
import type { ToolCall } from './part.ts';
import type { Turn } from './turn.ts';

/** False when the conversation, converted by `toTrainingRow`, has an error that every training framework rejects. */
export function isTrainable(conversation: Conversation): boolean {
  const { turns, rejected } = conversation;
  const isPair = isPreferencePair(conversation);
  const hasLabel = !isPair && findLabel(conversation) !== undefined;
  const { prompt, answer } = splitTurns(conversation);
  if (!hasAssistantTurn(isPair || hasLabel ? answer : turns)) return false;
  if ((isPair && !hasAssistantTurn(rejected)) || (hasLabel && prompt.length === 0)) return false;
  return turns.every(isValidTurn) && rejected.every(isValidTurn);
}

const hasAssistantTurn = (turns: Turn[]): boolean => turns.some(({ role }) => role === 'assistant');

function isValidTurn(turn: Turn): boolean {
  if (turn.role === 'other' || turn.hasUnknownContent || !turn.toolCalls.every(isValidToolCall)) return false;
  const { content } = turn;
  if (content === undefined || content === null || turn.isCallContent) return turn.hasToolCalls;
  return !(turn.role === 'assistant' && turn.isEmpty);
}

const isValidToolCall = ({ name, arguments: args }: ToolCall): boolean =>
  typeof name === 'string' && name !== '' && (typeof args !== 'string' || isJsonText(args));
