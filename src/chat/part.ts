import type { JsonObject } from '../util/json.ts';

export interface ToolCall {
  id: unknown;
  name: unknown;
  /** JSON text or a parsed value, as in the row. */
  arguments: unknown;
}

/** Locates an editable value in a row: `container[key]`. */
export interface ValueReference {
  container: JsonObject;
  key: string;
}

/** An item of a content list, classified by an adapter. */
export type Part =
  | ({ kind: 'text' | 'reasoning' } & ValueReference)
  | ({ kind: 'tool-call'; call: ToolCall } & ValueReference)
  | ({ kind: 'tool-result'; callId: unknown; name?: unknown; isError?: boolean } & ValueReference)
  /** `media` is the part in the layout of OpenAI and transformers. */
  | { kind: 'media'; media: JsonObject }
  /** `ignored` parts, such as cache markers, hold nothing that a model is trained on. */
  | { kind: 'ignored' | 'unknown' };

/** Reads the parts and tool schemas of one format. Each method returns undefined for a value of another format. */
export interface Adapter {
  readPart(part: JsonObject): Part | undefined;
  /** Returns the function schemas `{ name, description, parameters }` that one entry of a tool list declares. */
  readTool?(tool: JsonObject): JsonObject[] | undefined;
}

/** Returns a part for `container[key]` if that is a string. */
export const readStringPart = (kind: 'text' | 'reasoning', container: JsonObject, key: string): Part | undefined =>
  typeof container[key] === 'string' ? { kind, container, key } : undefined;

/** Creates a media part for a URL or `data:` URI. `extraFields` are copied to it. */
export function createMediaPart(mimeType: string, url: string, extraFields: JsonObject = {}): Part {
  const [type] = mimeType.split('/');
  if (type === 'image') return { kind: 'media', media: { type: 'image_url', image_url: { url }, ...extraFields } };
  if (type === 'audio' || type === 'video') return { kind: 'media', media: { type, url, ...extraFields } };
  const file = url.startsWith('data:') ? { file_data: url } : { file_url: url };
  return { kind: 'media', media: { type: 'file', file, ...extraFields } };
}

export const createDataUri = (mimeType: string, base64: string): string => `data:${mimeType};base64,${base64}`;
