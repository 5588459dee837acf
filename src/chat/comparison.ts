// The values by which conversations are compared for duplicates, independent of the row's shape.
import { isObject, type JsonObject, omitKeys } from '../util/json.ts';
import { formatValue } from './content.ts';
import { type Conversation, splitTurns } from './conversation.ts';
import { findLabel, getTrainingFields, getUnclassifiedFields, isMetadataKey } from './fields.ts';
import { readConversation } from './read-conversation.ts';
import { toTrainingDialogue } from './training-row.ts';
import { REASONING_KEYS, type Role, type Turn } from './turn.ts';

export interface ComparedTurn {
  role: Role;
  /** The reasoning, the text and each tool call as `name(arguments)`. Call ids are omitted. */
  text: string;
}

export interface ComparisonFields {
  /** System prompts, tools, media, labels and weights. Empty values are omitted. */
  context: JsonObject;
  /** The turns before the answer, without system turns. */
  prompt: ComparedTurn[];
  answer: ComparedTurn[];
  /** Empty unless the row is a preference pair. */
  rejectedAnswer: ComparedTurn[];
  /** The remaining fields of the row, except its id and metadata. */
  otherFields: JsonObject;
}

/** Message keys whose values are in `ComparedTurn`. */
const COMPARED_KEYS = [...REASONING_KEYS, 'role', 'content', 'tool_calls', 'function_call'];

export function getComparisonFields(conversation: Conversation): ComparisonFields {
  const dialogue = toTrainingDialogue(conversation);
  const converted = readConversation(dialogue) as Conversation;
  const { prompt, answer, rejectedAnswer } = splitTurns(converted);
  const turns = [...converted.turns, ...rejectedAnswer];
  const label = findLabel(conversation);
  const fields = getTrainingFields(conversation);
  const context = label ? { ...omitKeys(fields, label.key), label: label.value } : fields;
  const addToContext = (key: string, value: unknown): void => {
    if (value !== undefined && !(Array.isArray(value) && value.length === 0)) context[key] = value;
  };
  addToContext(
    'system',
    turns.filter(({ role }) => role === 'system').map(({ text }) => text),
  );
  addToContext('tools', dialogue.tools);
  if ([...conversation.turns, ...conversation.rejected].some((turn) => turn.hasUnknownContent)) {
    context.unknownContent = conversation.dialogueKeys.map((key) => conversation.row[key]);
  }
  addToContext('turnAttributes', turns.map(getTurnAttributes).filter(Boolean));
  return {
    context,
    prompt: toComparedTurns(prompt),
    answer: toComparedTurns(answer),
    rejectedAnswer: toComparedTurns(rejectedAnswer),
    otherFields: getUnclassifiedFields(conversation),
  };
}

/** The media of a turn, and the keys such as `weight` and `name` of its message and text parts. */
function getTurnAttributes(turn: Turn, turnIndex: number): object | undefined {
  const attributes: unknown[] = turn.media;
  if (turn.list) addAttributes(attributes, turn.container, COMPARED_KEYS);
  for (const part of turn.parts) {
    if (part.kind === 'text' && isObject(part.container)) addAttributes(attributes, part.container, [part.key, 'type']);
  }
  return attributes.length === 0 ? undefined : { turnIndex, attributes };
}

function addAttributes(attributes: unknown[], container: JsonObject, ignoredKeys: string[]): void {
  for (const key in container) {
    if (container[key] !== null && !ignoredKeys.includes(key) && !isMetadataKey(key))
      attributes.push([key, container[key]]);
  }
}

function toComparedTurns(turns: Turn[]): ComparedTurn[] {
  const comparedTurns: ComparedTurn[] = [];
  for (const turn of turns) {
    if (turn.role === 'system') continue;
    let text = joinLines(turn.reasoning, turn.text);
    for (const call of turn.toolCalls) text = joinLines(text, `${call.name}(${formatValue(call.arguments)})`);
    comparedTurns.push({ role: turn.role, text });
  }
  return comparedTurns;
}

const joinLines = (first: string, second: string): string =>
  first && second ? `${first}\n${second}` : first || second;
