// Writes a conversation in TRL's conversational layout for its kind.
import { type JsonObject, omitKeys } from '../util/json.ts';
import { toOpenAiTools } from './adapters/index.ts';
import { type Conversation, getTools, isPlainTextPair, isPreferencePair, splitTurns } from './conversation.ts';
import { findLabel, getExportedFields } from './fields.ts';
import { MessageWriter } from './messages.ts';

/** A dialogue, a preference pair, or an unpaired preference (KTO) example. */
export type TrainingDialogue = { tools?: unknown } & (
  | { messages: JsonObject[] }
  | { prompt?: JsonObject[]; chosen: JsonObject[]; rejected: JsonObject[] }
  | { prompt: JsonObject[]; completion: JsonObject[]; label: unknown }
);

/** Returns the turns, the KTO label and the tool schemas. */
export function toTrainingDialogue(conversation: Conversation): TrainingDialogue {
  const tools = getTools(conversation);
  const dialogue = convertTurns(conversation);
  return tools === undefined ? dialogue : { ...dialogue, tools: toOpenAiTools(tools) };
}

/** Returns the dialogue and the other fields of the row, without its metadata. */
export function toTrainingRow(conversation: Conversation): JsonObject {
  const { chosen, rejected } = conversation.row;
  const fields = getExportedFields(conversation);
  if (isPlainTextPair(conversation)) return { chosen, rejected, ...fields };
  const dialogue = toTrainingDialogue(conversation);
  return { ...dialogue, ...omitKeys(fields, ...Object.keys(dialogue), ...('label' in dialogue ? ['kto_tag'] : [])) };
}

/** The message lists that a trainer tokenizes: two for a preference pair, and otherwise one. */
export function getSequences(dialogue: TrainingDialogue): JsonObject[][] {
  if ('messages' in dialogue) return [dialogue.messages];
  const answers = 'chosen' in dialogue ? [dialogue.chosen, dialogue.rejected] : [dialogue.completion];
  return answers.map((answer) => [...(dialogue.prompt ?? []), ...answer]);
}

function convertTurns(conversation: Conversation): TrainingDialogue {
  const writer = new MessageWriter(conversation);
  const isPair = isPreferencePair(conversation);
  const label = isPair ? undefined : findLabel(conversation);
  if (!isPair && !label) return { messages: excludePromptFromLoss(conversation, writer) };
  const groups = splitTurns(conversation);
  const prompt = writer.writeTurns(groups.prompt);
  const answer = writer.writeTurns(groups.answer);
  if (label) return { prompt, completion: answer, label: label.value };
  // Both answers continue the tool call ids of the prompt.
  const rejectedWriter = new MessageWriter(conversation);
  rejectedWriter.writeTurns(groups.prompt);
  const rejected = rejectedWriter.writeTurns(groups.rejectedAnswer);
  if (prompt.some(({ role }) => role === 'user')) return { prompt, chosen: answer, rejected };
  // The sides share no user turn, which TRL accepts only as an implicit prompt.
  return { chosen: [...prompt, ...answer], rejected: [...prompt, ...rejected] };
}

/** A prompt-completion row trains only on its completion. In `messages`, a weight of 0 expresses that. */
function excludePromptFromLoss(conversation: Conversation, writer: MessageWriter): JsonObject[] {
  if (conversation.shape !== 'prompt-completion') return writer.writeTurns(conversation.turns);
  const { prompt, answer } = splitTurns(conversation);
  const promptMessages = writer
    .writeTurns(prompt)
    .map((message) => (message.role === 'assistant' ? { ...message, weight: message.weight ?? 0 } : message));
  return [...promptMessages, ...writer.writeTurns(answer)];
}
