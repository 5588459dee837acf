// Content blocks and tool schemas of the Anthropic Messages API. Text blocks have OpenAI's layout.
import { isObject, type JsonObject, omitKeys } from '../../util/json.ts';
import { type Adapter, createDataUri, createMediaPart, type Part, readStringPart } from '../part.ts';

export const anthropicAdapter: Adapter = {
  readPart(part) {
    switch (part.type) {
      case 'thinking':
        return readStringPart('reasoning', part, 'thinking');
      // The block holds only ciphertext.
      case 'redacted_thinking':
        return { kind: 'ignored' };
      case 'tool_use': {
        const call = { id: part.id, name: part.name, arguments: part.input };
        return { kind: 'tool-call', container: part, key: 'input', call };
      }
      case 'tool_result': {
        const isError = part.is_error === true;
        return { kind: 'tool-result', container: part, key: 'content', callId: part.tool_use_id, isError };
      }
      case 'image':
      case 'document':
        return isObject(part.source) ? readMedia(part, part.source) : undefined;
      default:
        return undefined;
    }
  },
  readTool(tool) {
    if (!isObject(tool.input_schema)) return undefined;
    return [{ ...omitKeys(tool, 'type', 'input_schema', 'cache_control'), parameters: tool.input_schema }];
  },
};

function readMedia(part: JsonObject, { type, media_type: mimeType, data, url }: JsonObject): Part {
  const extraFields = omitKeys(part, 'type', 'source', 'cache_control');
  if (type === 'url' && typeof url === 'string') return createMediaPart(String(part.type), url, extraFields);
  if (type !== 'base64' || typeof data !== 'string' || typeof mimeType !== 'string') return { kind: 'unknown' };
  return createMediaPart(mimeType, createDataUri(mimeType, data), extraFields);
}
