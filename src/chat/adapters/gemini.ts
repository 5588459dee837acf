// Parts and tool schemas of Gemini `contents`. The API accepts each key in camelCase and in snake_case.
import { isObject, type JsonObject, omitKeys } from '../../util/json.ts';
import { type Adapter, createDataUri, createMediaPart, type Part, readStringPart } from '../part.ts';

export const geminiAdapter: Adapter = {
  readPart(part) {
    if (part.type !== undefined) return undefined;
    if (part.thought === true) return readStringPart('reasoning', part, 'text');
    const called = part.functionCall ?? part.function_call;
    if (isObject(called)) {
      const call = { id: called.id, name: called.name, arguments: called.args };
      return { kind: 'tool-call', container: called, key: 'args', call };
    }
    const result = part.functionResponse ?? part.function_response;
    // A response with its own `parts` holds media, which a tool message cannot represent.
    if (isObject(result) && !result.parts) {
      return { kind: 'tool-result', container: result, key: 'response', callId: result.id, name: result.name };
    }
    return readMedia(part);
  },
  readTool(tool) {
    const declarations = tool.functionDeclarations ?? tool.function_declarations;
    return Array.isArray(declarations) && declarations.every(isObject) ? declarations : undefined;
  },
};

const MEDIA_KEYS = ['inlineData', 'inline_data', 'fileData', 'file_data'];

function readMedia(part: JsonObject): Part | undefined {
  const media = MEDIA_KEYS.map((key) => part[key]).find(isObject);
  const mimeType = media?.mimeType ?? media?.mime_type;
  if (!media || typeof mimeType !== 'string') return undefined;
  const url = typeof media.data === 'string' ? createDataUri(mimeType, media.data) : (media.fileUri ?? media.file_uri);
  return typeof url === 'string' ? createMediaPart(mimeType, url, omitKeys(part, ...MEDIA_KEYS)) : undefined;
}

/** Distinguishes Gemini's `contents` from other lists under that key. */
export const isGeminiContents = (value: unknown): value is unknown[] =>
  Array.isArray(value) && isObject(value[0]) && Array.isArray(value[0].parts);
