import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../util/json.ts';
import type { ValueReference } from './part.ts';
import type { Role, Turn } from './turn.ts';

/** The layout of a row. Bedrock, Anthropic and typed-value rows are `messages` with their own content parts. */
export type Shape =
  'messages' | 'sharegpt' | 'gemini' | 'alpaca' | 'prompt-completion' | 'preference' | 'openai-preference';

/** A view of a parsed row. Edits made through it change `row` in place, which preserves its shape and unknown keys. */
export interface Conversation {
  row: JsonObject;
  shape: Shape;
  /** The dialogue in order. For a preference row: the prompt, then the chosen answer. */
  turns: Turn[];
  /** The index in `turns` at which the answer starts, if the row separates it from the prompt. */
  answerStart?: number;
  /** The rejected answer of a preference row. */
  rejected: Turn[];
  /** Copies of dialogue text, such as a `prompt` column beside `messages` or the prompt repeated in `rejected`. */
  mirroredTurns: Turn[];
  /** The keys of `row` that hold the turns. */
  dialogueKeys: string[];
}

export interface TurnGroups {
  prompt: Turn[];
  answer: Turn[];
  /** Empty unless the row is a preference pair. */
  rejectedAnswer: Turn[];
}

/** Where the row does not separate them, the prompt ends with the last user turn. It includes system turns. */
export function splitTurns({ turns, answerStart, rejected }: Conversation): TurnGroups {
  const start = answerStart ?? turns.findLastIndex(({ role }) => role === 'user' || role === 'system') + 1;
  return { prompt: turns.slice(0, start), answer: turns.slice(start), rejectedAnswer: rejected };
}

export const isPreferencePair = ({ shape }: Conversation): boolean =>
  shape === 'preference' || shape === 'openai-preference';

/** True for a pair of plain strings without a prompt. Each starts with the prompt, so neither is an assistant turn. */
export const isPlainTextPair = (conversation: Conversation): boolean =>
  conversation.turns.length === 1 &&
  typeof conversation.row.chosen === 'string' &&
  typeof conversation.row.rejected === 'string';

/** True for a preference pair whose answers differ at most in surrounding whitespace and tool call ids. */
export function hasEqualAnswers(conversation: Conversation): boolean {
  if (!isPreferencePair(conversation)) return false;
  const { answer, rejectedAnswer } = splitTurns(conversation);
  return isDeepStrictEqual(answer.map(getTurnValues), rejectedAnswer.map(getTurnValues));
}

function getTurnValues(turn: Turn): unknown[] {
  const calls = turn.toolCalls.map((call) => [call.name, call.arguments]);
  return [turn.role, turn.text.trim(), turn.reasoning.trim(), calls, turn.media];
}

/** Joins the text of the turns that have one of `roles` with line feeds. */
export function joinTextByRole(turns: Turn[], ...roles: Role[]): string {
  let joined = '';
  for (const turn of turns) {
    const text = roles.includes(turn.role) ? turn.text : '';
    if (text !== '') joined = joined === '' ? text : `${joined}\n${text}`;
  }
  return joined;
}

/** The text of the turn before `index` if that is a user turn, and otherwise an empty string. */
export const getPrecedingUserText = (turns: Turn[], index: number): string =>
  turns[index - 1]?.role === 'user' ? turns[index - 1].text : '';

/** The text of the system and user turns. */
export const getPromptText = ({ turns }: Conversation): string => joinTextByRole(turns, 'system', 'user');

/** The text of the assistant turns (for a preference row, of the chosen side), without tool calls. */
export const getResponseText = ({ turns }: Conversation): string => joinTextByRole(turns, 'assistant');

/** The object that holds `tools`, `functions` and `parallel_tool_calls`. */
export const getRequestFields = ({ row, shape }: Conversation): JsonObject =>
  shape === 'openai-preference' ? (row.input as JsonObject) : row;

/** Locates the tool schemas: `tools`, or Bedrock's `toolConfig.tools`. */
export function findTools(conversation: Conversation): ValueReference {
  const { row } = conversation;
  const request = getRequestFields(conversation);
  const config = row.toolConfig as JsonObject | undefined;
  return { container: request.tools ? request : !row.tools && config?.tools ? config : row, key: 'tools' };
}

/** The tool schemas as the row holds them: a list, JSON text, or undefined. */
export const getTools = (conversation: Conversation): unknown => findTools(conversation).container.tools ?? undefined;
