import { type Role, readConversation, type Turn } from '../chat/index.ts';
import type { JsonObject } from '../toolkit/rows/json-values.ts';

/** One unit of model input: the text of a turn, or one of its tool calls. */
export interface DialoguePart {
  /** The zero-based index of the turn in the conversation. */
  turnIndex: number;
  role: Role;
  text: string;
  isCall: boolean;
}

/** The parts up to the last assistant part. It starts with a prompt part and has at least one assistant part. */
export type Dialogue = DialoguePart[];

export type UnscoredReason =
  | 'not_a_conversation'
  | 'unknown_content'
  | 'no_instruction'
  | 'no_response'
  | 'too_long'
  | 'unusable_reply'
  | 'not_finite';

export const isAssistantPart = ({ role }: DialoguePart): boolean => role === 'assistant';

export const joinPartTexts = (parts: DialoguePart[]): string => parts.map(({ text }) => text).join('\n');

export function readDialogue(row: JsonObject): Dialogue | UnscoredReason {
  const conversation = readConversation(row);
  if (!conversation) return 'not_a_conversation';
  if (conversation.turns.some((turn) => turn.hasUnknownContent)) return 'unknown_content';
  const parts = conversation.turns.flatMap(splitTurn).filter(({ text }) => /\S/.test(text));
  const firstPromptIndex = parts.findIndex((part) => !isAssistantPart(part));
  const lastResponseIndex = parts.findLastIndex(isAssistantPart);
  if (firstPromptIndex === -1) return 'no_instruction';
  // Assistant turns before the first prompt are skipped, because they respond to no instruction.
  return lastResponseIndex < firstPromptIndex ? 'no_response' : parts.slice(firstPromptIndex, lastResponseIndex + 1);
}

function splitTurn({ role, text, toolCalls }: Turn, turnIndex: number): DialoguePart[] {
  const calls = toolCalls.map(({ name, arguments: values = {} }) => {
    const call = `${name}(${typeof values === 'string' ? values : JSON.stringify(values)})`;
    return { turnIndex, role, text: call, isCall: true };
  });
  return [{ turnIndex, role, text, isCall: false }, ...calls];
}
