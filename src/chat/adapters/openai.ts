// OpenAI chat messages, and the media parts of Hugging Face transformers. This is also the output format.
import { isObject, type JsonObject, omitKeys } from '../../util/json.ts';
import { type Adapter, readStringPart, type ToolCall } from '../part.ts';

const MEDIA_TYPE = /^(?:input_)?(?:image|audio|video|file)(?:_url)?$/;
const REASONING_TYPES: unknown[] = ['reasoning', 'reasoning_text', 'thinking'];

export const openAiAdapter: Adapter = {
  readPart(part) {
    if (part.type === 'refusal') return readStringPart('text', part, 'refusal');
    if (typeof part.type === 'string' && MEDIA_TYPE.test(part.type)) return { kind: 'media', media: part };
    return readStringPart(REASONING_TYPES.includes(part.type) ? 'reasoning' : 'text', part, 'text');
  },
  readTool(tool) {
    const isBareSchema = typeof tool.name === 'string' && (tool.type ?? 'function') === 'function';
    return isBareSchema && tool.function === undefined ? [omitKeys(tool, 'type')] : undefined;
  },
};

/** The object that holds the `name` and `arguments` of a call, with or without the `function` wrapper. */
export const getCalledFunction = (call: JsonObject): JsonObject => (isObject(call.function) ? call.function : call);

export function parseToolCall(call: unknown): ToolCall {
  if (!isObject(call)) return { id: undefined, name: undefined, arguments: undefined };
  const called = getCalledFunction(call);
  return { id: call.id, name: called.name, arguments: called.arguments ?? called.parameters ?? called.input };
}
