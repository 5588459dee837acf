// Parts of the form `{ type, value }`, as in LLaMA-Factory's v1 format.
import { omitKeys, parseJsonText } from '../../util/json.ts';
import { type Adapter, createMediaPart } from '../part.ts';
import { parseToolCall } from './openai.ts';

export const typedValueAdapter: Adapter = {
  readPart(part) {
    const { type, value } = part;
    if (typeof type !== 'string' || value === undefined || value === null) return undefined;
    if (type === 'tool_call') {
      const call = parseToolCall(typeof value === 'string' ? parseJsonText(value) : value);
      return { kind: 'tool-call', container: part, key: 'value', call };
    }
    if (typeof value !== 'string') return undefined;
    if (type === 'text' || type === 'reasoning') return { kind: type, container: part, key: 'value' };
    const mediaType = /^(image|audio|video)(?:_url)?$/.exec(type)?.[1];
    return mediaType ? createMediaPart(mediaType, value, omitKeys(part, 'type', 'value')) : undefined;
  },
};
