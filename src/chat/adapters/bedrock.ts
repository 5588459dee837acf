// Content blocks and tool schemas of Amazon Bedrock's Converse API. A block has one key, which names its type.
import { isObject, type JsonObject, omitKeys } from '../../util/json.ts';
import { type Adapter, createDataUri, createMediaPart, type Part, readStringPart } from '../part.ts';

const MEDIA_KEYS = ['image', 'video', 'audio', 'document'];

export const bedrockAdapter: Adapter = {
  readPart(part) {
    const { toolUse, toolResult, reasoningContent } = part;
    if (part.type !== undefined) return undefined;
    if (isObject(toolUse)) {
      const call = { id: toolUse.toolUseId, name: toolUse.name, arguments: toolUse.input };
      return { kind: 'tool-call', container: toolUse, key: 'input', call };
    }
    if (isObject(toolResult)) {
      const isError = toolResult.status === 'error';
      return { kind: 'tool-result', container: toolResult, key: 'content', callId: toolResult.toolUseId, isError };
    }
    if (isObject(reasoningContent)) {
      if (reasoningContent.redactedContent) return { kind: 'ignored' };
      const { reasoningText } = reasoningContent;
      return isObject(reasoningText) ? readStringPart('reasoning', reasoningText, 'text') : undefined;
    }
    if (part.json !== undefined && part.json !== null) return { kind: 'text', container: part, key: 'json' };
    if (isObject(part.cachePoint)) return { kind: 'ignored' };
    const mediaKey = MEDIA_KEYS.find((key) => isObject(part[key]));
    return mediaKey ? readMedia(mediaKey, part[mediaKey] as JsonObject) : undefined;
  },
  readTool({ toolSpec, cachePoint }) {
    if (!isObject(toolSpec)) return isObject(cachePoint) ? [] : undefined;
    const { inputSchema } = toolSpec;
    return [{ ...omitKeys(toolSpec, 'inputSchema'), parameters: isObject(inputSchema) ? inputSchema.json : undefined }];
  },
};

function readMedia(mediaKey: string, media: JsonObject): Part | undefined {
  if (!isObject(media.source)) return undefined;
  const { bytes, s3Location } = media.source;
  const mimeType = `${mediaKey === 'document' ? 'application' : mediaKey}/${media.format}`;
  const url = typeof bytes === 'string' ? createDataUri(mimeType, bytes) : isObject(s3Location) && s3Location.uri;
  return typeof url === 'string' ? createMediaPart(mimeType, url, omitKeys(media, 'source', 'format')) : undefined;
}
