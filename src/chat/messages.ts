// Converts turns of any format to OpenAI-style messages, which chat templates render.
import { isObject, type JsonObject, omitKeys, parseJsonText, stringifyWithSpaces } from '../util/json.ts';
import { toOpenAiTools } from './adapters/index.ts';
import { parseFunctionCalls } from './adapters/sharegpt.ts';
import { getPartCalls, getToolResultText, joinParts, readToolResultParts } from './content.ts';
import { type Conversation, getTools } from './conversation.ts';
import { hasMedia } from './fields.ts';
import type { Part, ValueReference } from './part.ts';
import { ToolCallTracker } from './tool-call-tracker.ts';
import type { Turn } from './turn.ts';

/** Role names that chat templates distinguish from their canonical role. */
const PRESERVED_ROLES = ['developer', 'ipython', 'function'];

/** Keys of a text part that only an API reads. A part with any other key, such as `weight`, stays a part. */
const API_PART_KEYS = ['type', 'cache_control', 'citations', 'annotations', 'thoughtSignature', 'thought_signature'];

/**
 * Returns the dialogue as messages with canonical roles, and its tool schemas in OpenAI's layout. Messages keep their
 * other keys. For a preference row this is the prompt and the chosen answer.
 */
export function toMessages(conversation: Conversation): { messages: JsonObject[]; tools?: unknown } {
  const messages = new MessageWriter(conversation).writeTurns(conversation.turns);
  const tools = getTools(conversation);
  return tools === undefined ? { messages } : { messages, tools: toOpenAiTools(tools) };
}

/** Converts consecutive runs of the turns of one dialogue. A message that needs no change is returned itself. */
export class MessageWriter {
  readonly #conversation: Conversation;
  readonly #tracker = new ToolCallTracker();
  #messages: JsonObject[] = [];
  #hasMedia: boolean | undefined;

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  writeTurns(turns: Turn[]): JsonObject[] {
    this.#messages = [];
    for (let index = 0; index < turns.length; index++) {
      const turn = turns[index];
      if (turn.role === 'tool' && !turn.parts.some(({ kind }) => kind === 'tool-result')) {
        this.#writeToolReply(turn, turns[index + 1]?.role !== 'tool');
      } else if (turn.isCallContent) this.#writeFunctionCalls(turn, turns[index - 1]?.isCallContent === true);
      else if (turn.parts.length > 0) this.#writeParts(turn);
      else this.#writePlainTurn(turn);
    }
    return this.#messages;
  }

  #writePlainTurn(turn: Turn): void {
    this.#tracker.clearPending();
    const { content } = turn;
    // A number, such as an Alpaca output, becomes text.
    const isKept = turn.list && (typeof content === 'string' || content === undefined || content === null);
    this.#messages.push(createMessage(turn, isKept || turn.hasUnknownContent ? content : turn.text));
  }

  /** Consecutive `function_call` turns are parallel calls, which the output format holds in one message. */
  #writeFunctionCalls(turn: Turn, followsCall: boolean): void {
    const { tool_call_ids: ids, parsed_arguments: areParsed, ...otherFields } = getOtherFields(turn);
    const functions = parseFunctionCalls(turn.content, areParsed === true);
    if (!functions) {
      this.#writePlainTurn(turn);
      return;
    }
    if (!followsCall) this.#tracker.clearPending();
    const calls = functions.map((called, index) =>
      this.#createCall(called, Array.isArray(ids) ? ids[index] : undefined),
    );
    const previousCalls = followsCall && Object.keys(otherFields).length === 0 && this.#messages.at(-1)?.tool_calls;
    if (Array.isArray(previousCalls)) previousCalls.push(...calls);
    else this.#messages.push({ role: 'assistant', ...otherFields, tool_calls: calls });
  }

  #createCall(called: JsonObject, id: unknown): JsonObject {
    return { id: this.#tracker.addCall(called.name, id), type: 'function', function: called };
  }

  #writeToolReply(turn: Turn, isLastReply: boolean): void {
    const content = turn.content === undefined || turn.content === null ? turn.content : this.#getResultContent(turn);
    const { tool_call_id: id, name } = turn.container;
    const { pendingCount } = this.#tracker;
    // LLaMA-Factory answers parallel calls with one turn that holds a JSON list of their results.
    const mayHoldList = isLastReply && pendingCount > 1 && id === undefined && typeof content === 'string';
    const results = mayHoldList ? parseJsonText(content) : undefined;
    if (Array.isArray(results) && results.length === pendingCount) {
      for (const result of results) {
        const callId = this.#tracker.matchReply({ name: isObject(result) ? result.name : undefined }, false);
        const text = typeof result === 'string' ? result : stringifyWithSpaces(result);
        this.#messages.push({ ...createMessage(turn, text), tool_call_id: callId });
      }
      return;
    }
    const callId = this.#tracker.matchReply({ id, name }, isLastReply);
    const message = createMessage(turn, content);
    this.#messages.push(callId === undefined || callId === id ? message : { ...message, tool_call_id: callId });
  }

  #getResultContent(result: ValueReference): unknown {
    const parts = readToolResultParts(result.container[result.key]);
    return parts.some(({ kind }) => kind === 'media') ? toContentList(parts) : getToolResultText(result);
  }

  /** Tool results become messages of their own; reasoning and tool calls become keys of the turn's message. */
  #writeParts(turn: Turn): void {
    if (turn.hasUnknownContent) {
      this.#writePlainTurn(turn);
      return;
    }
    const { parts } = turn;
    const otherFields = getOtherFields(turn);
    for (const part of parts) {
      if (part.kind !== 'tool-result') continue;
      this.#messages.push({
        role: 'tool',
        content: this.#getResultContent(part),
        tool_call_id: this.#tracker.matchReply({ id: part.callId, name: part.name }, false),
        ...(typeof part.name === 'string' && { name: part.name }),
        ...(part.isError && { is_error: true }),
        ...(turn.role === 'tool' && otherFields),
      });
    }
    if (turn.role === 'tool') return;
    this.#tracker.clearPending();
    const calls = getPartCalls(parts).map(({ id, name, arguments: args }) =>
      this.#createCall({ name, arguments: args ?? {} }, id),
    );
    const contentList = toContentList(parts);
    // Vision processors expect lists; text templates cannot render them.
    this.#hasMedia ??= hasMedia(this.#conversation);
    const isText = !this.#hasMedia && contentList.every((part) => Object.keys(part).length === 2);
    const content =
      contentList.length === 0 && calls.length > 0 ? undefined : isText ? joinParts(parts, 'text') : contentList;
    const message: JsonObject = {
      role: getOutputRole(turn),
      ...(content !== undefined && { content }),
      ...otherFields,
    };
    if (parts.some(({ kind }) => kind === 'reasoning')) message.reasoning_content = turn.reasoning;
    if (calls.length > 0) message.tool_calls = [otherFields.tool_calls ?? [], calls].flat();
    this.#messages.push(message);
  }
}

const getOutputRole = ({ role, sourceRole }: Turn): string =>
  role === 'other' || PRESERVED_ROLES.includes(sourceRole) ? sourceRole : role;

/** The keys of the message other than its role and content. */
function getOtherFields({ list, container, key, content, isCallContent }: Turn): JsonObject {
  if (!list) return {};
  const roleKeys = (container.role ?? null) === null ? ['from', 'role'] : ['role'];
  // A null `content` beside `value` must not replace the converted content.
  const hasNullCopy = container.content === null && content !== null && !isCallContent;
  return omitKeys(container, ...roleKeys, key, ...(hasNullCopy ? ['content'] : []));
}

function hasOnlyRoleAndContent(message: JsonObject, contentKey: string): boolean {
  const roleKey = message.role === undefined ? 'from' : 'role';
  for (const key in message) if (key !== contentKey && key !== roleKey) return false;
  return true;
}

function createMessage(turn: Turn, content: unknown): JsonObject {
  const { container } = turn;
  const role = getOutputRole(turn);
  if (turn.list && turn.key === 'content' && container.role === role && container.content === content) return container;
  const message = content === undefined ? { role } : { role, content };
  return !turn.list || hasOnlyRoleAndContent(container, turn.key) ? message : { ...message, ...getOtherFields(turn) };
}

function toContentList(parts: readonly Part[]): JsonObject[] {
  return parts.flatMap((part) => {
    if (part.kind !== 'text') return part.kind === 'media' ? [part.media] : [];
    // Rows read from Parquet have a null for each key that other parts use.
    const entries = Object.entries(omitKeys(part.container, part.key, ...API_PART_KEYS)).filter(
      ([, value]) => value !== null,
    );
    return [{ type: 'text', text: joinParts([part], 'text'), ...Object.fromEntries(entries) }];
  });
}
