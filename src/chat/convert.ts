import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject, omitKeys, parseJsonText, stringifyWithSpaces } from '../util/json.ts';
import { parseFunctionCalls, toShareGptTools, toShareGptTurns } from './adapters/sharegpt.ts';
import { type Conversation, getRequestFields, isPlainTextPair, isPreferencePair } from './conversation.ts';
import { findLabel, getConsumedKeys } from './fields.ts';
import { getSequences, type TrainingDialogue, toTrainingDialogue } from './training-row.ts';
import { INPUT_SEPARATOR, type Turn } from './turn.ts';

export const FORMATS = ['sharegpt', 'alpaca', 'chatml'] as const;
export type Format = (typeof FORMATS)[number];

export const TOOL_ARGUMENT_TYPES = ['object', 'string'] as const;
type ToolArgumentType = (typeof TOOL_ARGUMENT_TYPES)[number];

/** The UTF-16 length of the Alpaca input at the end of the user turn, which makes the conversion reversible. */
const INPUT_LENGTH_KEY = '_input_length';

/** The reason why the target format cannot represent a row. */
type RefusalReason = string;

/** Returns a row in the `target` format with the other keys of the original, or the original if it needs no change. */
export function convertRow(
  conversation: Conversation,
  target: Format,
  argumentType?: ToolArgumentType,
): JsonObject | RefusalReason {
  const { row, turns, rejected } = conversation;
  const turnError = findFirstTurnError(turns) ?? findFirstTurnError(rejected);
  if (turnError) return turnError;
  if (isPlainTextPair(conversation)) return target === 'chatml' ? row : 'its preference pair has no separate prompt';
  const dialogue = toTrainingDialogue(conversation);
  if (argumentType) convertToolArguments(dialogue, argumentType);
  const inputLength = getInputLength(turns);
  const replacedKeys = getConsumedKeys(conversation);
  let fields: JsonObject | RefusalReason;
  if (target === 'alpaca') {
    fields = toAlpacaFields(dialogue, inputLength ?? row[INPUT_LENGTH_KEY]);
    replacedKeys.push(INPUT_LENGTH_KEY);
  } else {
    fields = target === 'chatml' ? dialogue : toShareGptFields(dialogue);
    if (typeof fields !== 'string' && inputLength !== undefined) fields[INPUT_LENGTH_KEY] = inputLength;
  }
  if (typeof fields === 'string') return fields;
  if (target === 'chatml' && 'label' in dialogue) replacedKeys.push(findLabel(conversation)?.key as string);
  // A `prompt` column beside a pair or a KTO example only mirrors its dialogue.
  if (isPreferencePair(conversation) || 'prompt' in fields) replacedKeys.push('prompt');
  if (conversation.shape === 'openai-preference') {
    Object.assign(fields, omitKeys(getRequestFields(conversation), 'messages', 'tools'));
  }
  return replaceFields(row, replacedKeys, fields);
}

function findFirstTurnError(turns: Turn[]): RefusalReason | undefined {
  for (const turn of turns) {
    const error = findTurnError(turn);
    if (error) return error;
  }
  return undefined;
}

function findTurnError(turn: Turn): RefusalReason | undefined {
  if (turn.sourceRole === '') return 'a message has no role';
  if (turn.hasUnknownContent) return 'a message has content of an unknown form';
  const hasInvalidCall = turn.isCallContent
    ? !parseFunctionCalls(turn.content)
    : turn.parts.some((part) => part.kind === 'tool-call' && typeof part.call.name !== 'string');
  return hasInvalidCall ? 'a function call is not valid' : undefined;
}

/** Replaces the messages that have tool calls. Arguments that are not valid JSON stay a string. */
function convertToolArguments(dialogue: TrainingDialogue, type: ToolArgumentType): void {
  const convertCall = (call: unknown): unknown => {
    if (!isObject(call) || !isObject(call.function)) return call;
    const { arguments: args = {} } = call.function;
    if ((typeof args === 'string') === (type === 'string')) return call;
    const converted = typeof args === 'string' ? (parseJsonText(args) ?? args) : stringifyWithSpaces(args);
    return { ...call, function: { ...call.function, arguments: converted } };
  };
  for (const messages of Object.values(omitKeys(dialogue, 'tools', 'label')) as JsonObject[][]) {
    for (const [index, { tool_calls: calls }] of messages.entries()) {
      if (Array.isArray(calls)) messages[index] = { ...messages[index], tool_calls: calls.map(convertCall) };
    }
  }
}

function getInputLength(turns: Turn[]): number | undefined {
  let turn: Turn | undefined;
  for (const candidate of turns) if (candidate.inputKey !== undefined) turn = candidate;
  const input = turn?.container[turn.inputKey as string];
  return typeof input === 'string' && input !== '' ? input.length : undefined;
}

const MULTI_TURN_PAIR = 'the answers of its preference pair are not single turns after a shared prompt';

const isSingleTurnPair = (dialogue: TrainingDialogue): boolean =>
  'chosen' in dialogue && !!dialogue.prompt && dialogue.chosen.length === 1 && dialogue.rejected.length === 1;

/** A pair has LLaMA-Factory's layout: the prompt in `conversations`, and one turn each in `chosen` and `rejected`. */
function toShareGptFields(dialogue: TrainingDialogue): JsonObject | RefusalReason {
  const sequences = getSequences(dialogue);
  if (sequences.flat().some((message) => 'from' in message || 'value' in message)) {
    return 'a message already has a key named from or value';
  }
  const [conversations, rejected] = sequences.map(toShareGptTurns);
  if (rejected && !isSingleTurnPair(dialogue)) return MULTI_TURN_PAIR;
  const pair = rejected && { chosen: conversations.pop(), rejected: rejected.pop() };
  return { conversations, ...pair, ...(dialogue.tools !== undefined && { tools: toShareGptTools(dialogue.tools) }) };
}

function toAlpacaFields(dialogue: TrainingDialogue, inputLength: unknown): JsonObject | RefusalReason {
  const { tools } = dialogue;
  const sequences = getSequences(dialogue);
  const messages = sequences.flat();
  const hasTools = Array.isArray(tools) ? tools.length > 0 : tools !== undefined;
  if (hasTools || messages.some((message) => message.tool_calls || message.role === 'tool')) return 'it uses tools';
  if (sequences.some((sequence) => !/^(?:system,)?user,assistant$/.test(sequence.map(({ role }) => role).join()))) {
    return 'it is not one question and one answer';
  }
  if (sequences.length > 1 && !isSingleTurnPair(dialogue)) return MULTI_TURN_PAIR;
  if (messages.some((message) => typeof message.content !== 'string' || Object.keys(message).length > 2)) {
    return 'a message holds more than plain text';
  }
  const [answer, prompt, system] = sequences[0].map(({ content }) => content as string).reverse();
  const answers = sequences.length > 1 ? { chosen: answer, rejected: messages.at(-1)?.content } : { output: answer };
  return {
    ...(system !== undefined && { system }),
    ...splitInput(prompt, inputLength),
    ...answers,
    ...(tools !== undefined && { tools }),
  };
}

/** If the prompt was edited after its conversion, `inputLength` no longer applies and all of it is the instruction. */
function splitInput(prompt: string, inputLength: unknown): { instruction: string; input: string } {
  const input = typeof inputLength === 'number' && inputLength > 0 ? prompt.slice(-inputLength) : '';
  if (input === '' || !prompt.endsWith(INPUT_SEPARATOR + input)) return { instruction: prompt, input: '' };
  return { instruction: prompt.slice(0, -(INPUT_SEPARATOR + input).length), input };
}

/** Inserts `fields` at the position of the first of `replacedKeys`. Returns `row` if the result is equal to it. */
function replaceFields(row: JsonObject, replacedKeys: string[], fields: JsonObject): JsonObject | RefusalReason {
  let result: JsonObject = {};
  for (const key of Object.keys(row)) {
    if (replacedKeys.includes(key)) Object.assign(result, fields);
    else if (Object.hasOwn(fields, key)) {
      if (row[key]) return `it already has a field named ${key}`;
    } else if (key === '__proto__') result = { ...result, [key]: row[key] };
    else result[key] = row[key];
  }
  return Object.keys(fields).every((key) => key in row) && isDeepStrictEqual(result, row) ? row : result;
}
