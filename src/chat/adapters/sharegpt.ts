// ShareGPT turns, with tool use in LLaMA-Factory's layout: `function_call` and `observation` turns.
import {
  isJsonText,
  isObject,
  type JsonObject,
  omitKeys,
  parseJsonText,
  stringifyWithSpaces,
} from '../../util/json.ts';
import { ToolCallTracker } from '../tool-call-tracker.ts';

const SPEAKERS = new Map([
  ['user', 'human'],
  ['assistant', 'gpt'],
  ['tool', 'observation'],
]);

interface PlainCall {
  id?: unknown;
  function: { name: string; arguments: unknown };
}

const CANONICAL_CALL = /^\{"name": "([\w.-]+)", "arguments": (\{.*\})\}$/s;

/** Parses the content of a `function_call` turn into `{ name, arguments }` objects. Undefined when it is invalid. */
export function parseFunctionCalls(content: unknown, keepParsed = false): JsonObject[] | undefined {
  const match = typeof content === 'string' && !keepParsed ? CANONICAL_CALL.exec(content) : null;
  // The source text of the arguments is reused, which preserves its spacing and escapes.
  if (match && isJsonText(match[2])) return [{ name: match[1], arguments: match[2] }];
  const calls = [typeof content === 'string' ? parseJsonText(content) : content].flat();
  if (calls.length === 0 || !calls.every(isObject) || calls.some((call) => typeof call.name !== 'string')) {
    return undefined;
  }
  return calls.map((call) =>
    keepParsed || typeof call.arguments === 'string'
      ? call
      : { ...call, arguments: stringifyWithSpaces(call.arguments ?? {}) },
  );
}

/** Converts messages to ShareGPT turns. Values without a ShareGPT key go to extra keys, which `toMessages` reads. */
export function toShareGptTurns(messages: JsonObject[]): JsonObject[] {
  const tracker = new ToolCallTracker();
  return messages.map((message, index) => {
    const { role, content, tool_calls: calls } = message;
    const from = SPEAKERS.get(role as string) ?? role;
    if (role === 'tool') {
      const isLastReply = messages[index + 1]?.role !== 'tool';
      const isImplied = tracker.findCallId({ name: message.name }, isLastReply) === message.tool_call_id;
      tracker.matchReply({ id: message.tool_call_id, name: message.name }, isLastReply);
      return { from, value: content, ...omitKeys(message, 'role', 'content', ...(isImplied ? ['tool_call_id'] : [])) };
    }
    tracker.clearPending();
    if (typeof content === 'string' && Object.keys(message).length === 2) return { from, value: content };
    if (role === 'assistant' && !content && arePlainCalls(calls)) return toFunctionCallTurn(message, calls, tracker);
    return { from, value: content, ...omitKeys(message, 'role', 'content') };
  });
}

function toFunctionCallTurn(message: JsonObject, calls: PlainCall[], tracker: ToolCallTracker): JsonObject {
  const texts = calls.map(({ function: { name, arguments: args } }) => {
    return `{"name": ${JSON.stringify(name)}, "arguments": ${typeof args === 'string' ? args : stringifyWithSpaces(args)}}`;
  });
  const value = texts.length === 1 ? texts[0] : `[${texts.join(', ')}]`;
  const turn: JsonObject = { from: 'function_call', value, ...omitKeys(message, 'role', 'tool_calls') };
  if (calls.some(({ id }, offset) => id !== undefined && id !== tracker.getGeneratedId(offset))) {
    turn.tool_call_ids = calls.map(({ id }) => id);
  }
  for (const call of calls) tracker.addCall(call.function.name, call.id);
  if (typeof calls[0].function.arguments !== 'string') turn.parsed_arguments = true;
  return turn;
}

const hasOnlyKeys = (object: JsonObject, ...keys: string[]): boolean =>
  Object.keys(object).every((key) => keys.includes(key));

/** True when each call has only an id, a name and an arguments object, and all are JSON text or all are parsed. */
function arePlainCalls(calls: unknown): calls is PlainCall[] {
  if (!Array.isArray(calls) || calls.length === 0) return false;
  const areParsed = isObject(calls[0]?.function?.arguments);
  return calls.every((call) => {
    if (!isFunctionWrapper(call, 'id') || !hasOnlyKeys(call.function, 'name', 'arguments')) return false;
    const { name, arguments: args } = call.function;
    if (typeof name !== 'string') return false;
    return areParsed ? isObject(args) : typeof args === 'string' && args[0] === '{' && isJsonText(args);
  });
}

function isFunctionWrapper(value: unknown, ...otherKeys: string[]): value is { function: JsonObject } {
  return (
    isObject(value) &&
    value.type === 'function' &&
    isObject(value.function) &&
    hasOnlyKeys(value, 'type', 'function', ...otherKeys)
  );
}

/** ShareGPT holds the bare schemas as one JSON string. Tools other than functions are unchanged. */
export function toShareGptTools(tools: unknown): unknown {
  if (!Array.isArray(tools) || !tools.every((tool) => isFunctionWrapper(tool))) return tools;
  return stringifyWithSpaces(tools.map((tool) => tool.function));
}
