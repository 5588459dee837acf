import { isObject, type JsonObject, parseJsonText } from '../util/json.ts';
import { readParts } from './adapters/index.ts';
import { parseToolCall } from './adapters/openai.ts';
import {
  formatScalar,
  getPartCalls,
  getToolResultText,
  holdsOnlyToolResults,
  joinParts,
  readToolResultParts,
} from './content.ts';
import type { Part, ToolCall } from './part.ts';

export type Role = 'system' | 'user' | 'assistant' | 'tool' | 'other';

const ROLE_NAMES: [Role, string[]][] = [
  ['system', ['system', 'developer']],
  ['user', ['user', 'human', 'input', 'prompter']],
  ['assistant', ['assistant', 'gpt', 'chatgpt', 'bot', 'model', 'output', 'function_call']],
  ['tool', ['tool', 'ipython', 'function', 'observation', 'function_response']],
];
const ROLES = new Map(ROLE_NAMES.flatMap(([role, names]) => names.map((name) => [name, role] as const)));

export const isRoleName = (name: string): boolean => ROLES.has(name) || ROLES.has(name.toLowerCase());

export const REASONING_KEYS = ['reasoning_content', 'reasoning', 'thinking'];

/** A quick test for `REASONING_KEYS`, which most messages lack. */
export const hasReasoningKey = (message: JsonObject): boolean =>
  (message.reasoning_content ?? message.reasoning ?? message.thinking) !== undefined;

/** Separates an Alpaca instruction from its input. */
export const INPUT_SEPARATOR = '\n\n';

const EMPTY_LIST: readonly never[] = [];

/** Returns `container[key]`. The usual keys are named, because a lookup by a variable key is several times slower. */
export const getMember = (container: JsonObject, key: string): unknown =>
  key === 'content' ? container.content : key === 'value' ? container.value : container[key];

/** A live view of one turn: every accessor reads from the row, so it reflects edits. */
export class Turn {
  /** A user message that holds only tool results, as in the Anthropic, Bedrock and Gemini formats, has role `tool`. */
  readonly role: Role;
  /** The role as the row spells it (`gpt`, `developer`); empty when the message has none. */
  readonly sourceRole: string;
  /** The message or, for a flat field such as `instruction`, the row. */
  readonly container: JsonObject;
  /** The key of the content in `container`. */
  readonly key: string;
  /** The list that holds the message; undefined for a flat field. */
  readonly list: unknown[] | undefined;
  /** The key of an Alpaca input, which is appended to the instruction. */
  readonly inputKey: string | undefined;

  constructor(sourceRole: string, container: JsonObject, key: string, list?: unknown[], inputKey?: string) {
    this.sourceRole = sourceRole;
    this.container = container;
    this.key = key;
    this.list = list;
    this.inputKey = inputKey;
    const role = ROLES.get(sourceRole) ?? ROLES.get(sourceRole.toLowerCase()) ?? 'other';
    this.role = role === 'user' && typeof this.content !== 'string' && holdsOnlyToolResults(this.parts) ? 'tool' : role;
  }

  /** Reads an item of a message list. An item that is not an object becomes a turn without a role. */
  static fromMessage(list: unknown[], index: number): Turn {
    const message = list[index];
    if (!isObject(message)) return new Turn('', list as unknown as JsonObject, String(index));
    const key = findContentKey(message);
    // In Gemini's format the role is optional.
    const role = message.role ?? message.from ?? (key === 'parts' && 'user');
    return new Turn(typeof role === 'string' ? role : '', message, key, list);
  }

  /** The role for a report. Empty unless it is a short identifier, because a malformed row may hold user text there. */
  get roleLabel(): string {
    return /^[A-Za-z_][\w-]{0,23}$/.test(this.sourceRole) ? this.sourceRole : '';
  }

  /** The raw content: a string, a list of parts, or any other value. */
  get content(): unknown {
    return getMember(this.container, this.key);
  }

  /** True for a ShareGPT `function_call` turn, whose content is the JSON of its calls. */
  get isCallContent(): boolean {
    return this.sourceRole === 'function_call';
  }

  /** The classified items of a content list. Empty for other content, and for a tool reply that is a list of data. */
  get parts(): readonly Part[] {
    const { content } = this;
    if (!Array.isArray(content) || this.isCallContent) return EMPTY_LIST;
    const parts = readParts(content);
    return this.role === 'tool' && !holdsOnlyToolResults(parts) ? readToolResultParts(content) : parts;
  }

  /** The text, without reasoning or tool calls. Parts are joined by line feeds. */
  get text(): string {
    if (this.isCallContent) return '';
    const { content } = this;
    if (typeof content !== 'string' && this.role === 'tool') {
      const results = this.parts.filter((part) => part.kind === 'tool-result');
      return (results.length > 0 ? results : [this]).map(getToolResultText).join('\n');
    }
    const text = Array.isArray(content) ? joinParts(this.parts, 'text') : formatScalar(content);
    const input = this.inputKey === undefined ? '' : formatScalar(this.container[this.inputKey]);
    return input === '' ? text : text + INPUT_SEPARATOR + input;
  }

  /** The reasoning that the message holds in a key of its own or in reasoning parts. */
  get reasoning(): string {
    if (typeof this.content === 'string' && !hasReasoningKey(this.container)) return '';
    const key = this.list && REASONING_KEYS.find((name) => typeof this.container[name] === 'string');
    return [key && this.container[key], joinParts(this.parts, 'reasoning')].filter(Boolean).join('\n');
  }

  /** The media parts, including those in tool results, in the output layout. */
  get media(): JsonObject[] {
    if (!Array.isArray(this.content)) return [];
    return this.parts
      .flatMap((part) => (part.kind === 'tool-result' ? readToolResultParts(part.container[part.key]) : part))
      .flatMap((part) => (part.kind === 'media' ? [part.media] : []));
  }

  get hasToolCalls(): boolean {
    if (this.isCallContent) return true;
    const calls = this.list && this.container.tool_calls;
    return (Array.isArray(calls) && calls.length > 0) || this.toolCalls.length > 0;
  }

  get toolCalls(): readonly ToolCall[] {
    if (!this.list) return EMPTY_LIST;
    const { content, container } = this;
    if (this.isCallContent) {
      return [typeof content === 'string' ? parseJsonText(content) : content].flat().map(parseToolCall);
    }
    const partCalls = Array.isArray(content) ? getPartCalls(this.parts) : EMPTY_LIST;
    if (Array.isArray(container.tool_calls)) return container.tool_calls.map(parseToolCall).concat(partCalls);
    return isObject(container.function_call) ? [parseToolCall(container.function_call)] : partCalls;
  }

  /** True when the turn has no text, tool call, tool result, media or content of an unknown form. */
  get isEmpty(): boolean {
    if (!isBlank(this.text) || this.hasToolCalls || isObject(this.content)) return false;
    return this.parts.every(({ kind }) => kind === 'text' || kind === 'reasoning' || kind === 'ignored');
  }

  /** True when part of the content is missing from `text`, `toolCalls` and `parts` because no adapter reads it. */
  get hasUnknownContent(): boolean {
    const { content } = this;
    const input = this.inputKey === undefined ? undefined : this.container[this.inputKey];
    if (isObject(input) || Array.isArray(input) || (input && Array.isArray(content))) return true;
    if (typeof content === 'string' || this.isCallContent || this.role === 'tool') return false;
    if (!Array.isArray(content)) return isObject(content);
    // A list of strings could be lines, alternative answers or the turns of a dialogue.
    return !content.every(isObject) || this.parts.some(({ kind }) => kind === 'unknown');
  }
}

/** Most texts start with a printable ASCII character, which spares the regular expression. */
function isBlank(text: string): boolean {
  const first = text === '' ? 0 : text.charCodeAt(0);
  return !((first > 0x20 && first < 0x7f) || /\S/.test(text));
}

function findContentKey(message: JsonObject): string {
  const hasRole = message.role !== undefined && message.role !== null;
  if (typeof (hasRole ? message.content : message.value) === 'string') return hasRole ? 'content' : 'value';
  // A message may have both keys: `value` as a score, or a null that a table's schema added.
  const [usualKey, otherKey] = hasRole ? ['content', 'value'] : ['value', 'content'];
  if ((message[usualKey] ?? null) !== null) return usualKey;
  if (typeof message[otherKey] === 'string' || Array.isArray(message[otherKey])) return otherKey;
  if (Array.isArray(message.parts)) return 'parts';
  return message[usualKey] === undefined && message[otherKey] !== undefined ? otherKey : usualKey;
}
