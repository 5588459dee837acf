import { editJsonText, isObject, type JsonObject, parseJsonText } from '../util/json.ts';
import { getCalledFunction } from './adapters/openai.ts';
import { readToolResultParts } from './content.ts';
import { type Conversation, findTools, getRequestFields } from './conversation.ts';
import type { Part } from './part.ts';
import { getMember, hasReasoningKey, REASONING_KEYS, type Turn } from './turn.ts';

export type SegmentKind = 'system' | 'text' | 'reasoning' | 'tool-arguments' | 'tool-reply' | 'tool-schema';

/** One editable text in a row. Edits change the row in place. */
export class Segment {
  readonly kind: SegmentKind;
  /** Undefined for a tool schema. */
  readonly turn: Turn | undefined;
  readonly #container: JsonObject;
  readonly #key: string;

  constructor(kind: SegmentKind, turn: Turn | undefined, container: JsonObject, key: string) {
    this.kind = kind;
    this.turn = turn;
    this.#container = container;
    this.#key = key;
  }

  /** Tool data is parsed by programs: it may be masked, but its whitespace and URLs must not be normalized. */
  get isToolData(): boolean {
    return this.kind === 'tool-arguments' || this.kind === 'tool-reply' || this.kind === 'tool-schema';
  }

  get #value(): unknown {
    return getMember(this.#container, this.#key);
  }

  /** The text or, for a parsed value, its JSON. */
  get text(): string {
    const value = this.#value;
    return typeof value === 'string' ? value : JSON.stringify(value);
  }

  set text(text: string) {
    const isParsed = typeof this.#value !== 'string';
    this.#container[this.#key] = isParsed ? (parseJsonText(text) ?? text) : text;
  }

  /** Applies `change` and returns whether the text changed. JSON is edited value by value, so it stays valid. */
  edit(change: (text: string, fieldPath?: string) => string): boolean {
    const { text } = this;
    const isData = this.isToolData || typeof this.#value !== 'string';
    const edited = isData ? editJsonText(text, change) : change(text);
    if (edited === text) return false;
    this.text = edited;
    return true;
  }
}

/** Every text of the conversation: the dialogue, the rejected answer, mirrored turns, then tool schemas. */
export function getSegments(conversation: Conversation): Segment[] {
  const segments: Segment[] = [];
  for (const turn of conversation.turns) getTurnSegments(turn, segments);
  for (const turn of conversation.rejected) getTurnSegments(turn, segments);
  for (const turn of conversation.mirroredTurns) getTurnSegments(turn, segments);
  const { container, key } = findTools(conversation);
  if (container.tools) segments.push(new Segment('tool-schema', undefined, container, key));
  const request = getRequestFields(conversation);
  if (request.functions) segments.push(new Segment('tool-schema', undefined, request, 'functions'));
  return segments;
}

/** Appends the segments of one turn to `segments`, and returns that list. */
export function getTurnSegments(turn: Turn, segments: Segment[] = []): Segment[] {
  const { container, content } = turn;
  if (turn.list && hasReasoningKey(container)) {
    for (const key of REASONING_KEYS)
      if (typeof container[key] === 'string') addSegment(segments, 'reasoning', turn, container, key);
  }
  const kind = getContentKind(turn);
  const { parts } = turn;
  if (parts.length > 0) addPartSegments(segments, kind, turn, parts);
  else if (!Array.isArray(content) || content.length > 0) addSegment(segments, kind, turn, container, turn.key);
  if (turn.inputKey !== undefined) addSegment(segments, kind, turn, container, turn.inputKey);
  if (turn.list && (container.tool_calls || container.function_call)) {
    for (const call of ([] as unknown[]).concat(container.tool_calls, container.function_call)) {
      if (isObject(call)) addSegment(segments, 'tool-arguments', turn, getCalledFunction(call), 'arguments');
    }
  }
  return segments;
}

function addSegment(segments: Segment[], kind: SegmentKind, turn: Turn, container: JsonObject, key: string): void {
  const value = getMember(container, key);
  if (value !== undefined && value !== null) segments.push(new Segment(kind, turn, container, key));
}

function addPartSegments(segments: Segment[], textKind: SegmentKind, turn: Turn, parts: readonly Part[]): void {
  for (const part of parts) {
    if (part.kind === 'text') addSegment(segments, textKind, turn, part.container, part.key);
    else if (part.kind === 'reasoning') addSegment(segments, 'reasoning', turn, part.container, part.key);
    else if (part.kind === 'tool-call') addSegment(segments, 'tool-arguments', turn, part.container, part.key);
    else if (part.kind === 'tool-result') {
      const resultParts = readToolResultParts(part.container[part.key]);
      if (resultParts.length > 0) addPartSegments(segments, 'tool-reply', turn, resultParts);
      else addSegment(segments, 'tool-reply', turn, part.container, part.key);
    }
  }
}

function getContentKind({ role, isCallContent }: Turn): SegmentKind {
  if (isCallContent) return 'tool-arguments';
  return role === 'system' ? 'system' : role === 'tool' ? 'tool-reply' : 'text';
}
