import { isObject, type JsonObject, parseJsonText } from '../../util/json.ts';
import type { Adapter, Part } from '../part.ts';
import { anthropicAdapter } from './anthropic.ts';
import { bedrockAdapter } from './bedrock.ts';
import { geminiAdapter } from './gemini.ts';
import { openAiAdapter } from './openai.ts';
import { typedValueAdapter } from './typed-value.ts';

/** The first adapter that recognizes a value reads it. OpenAI's is last, because it accepts any part with `text`. */
const ADAPTERS: Adapter[] = [typedValueAdapter, anthropicAdapter, bedrockAdapter, geminiAdapter, openAiAdapter];

/** Classifies the items of a content list. A bare string is a text part. */
export function readParts(content: unknown[]): Part[] {
  return content.map((item, index): Part => {
    if (typeof item === 'string') return { kind: 'text', container: content as unknown as JsonObject, key: `${index}` };
    return (isObject(item) && findFirstResult((adapter) => adapter.readPart(item))) || { kind: 'unknown' };
  });
}

/** Converts tool schemas of any format, parsed or as JSON text, to OpenAI's layout. Other values are unchanged. */
export function toOpenAiTools(tools: unknown): unknown {
  const entries = typeof tools !== 'string' ? tools : tools === '' ? [] : parseJsonText(tools);
  if (!Array.isArray(entries)) return tools;
  const converted = entries.flatMap((entry) => {
    const schemas = isObject(entry) ? findFirstResult((adapter) => adapter.readTool?.(entry)) : undefined;
    return schemas?.map((schema) => ({ type: 'function', function: schema })) ?? [entry];
  });
  const isUnchanged = converted.length === entries.length && converted.every((tool, index) => tool === entries[index]);
  return isUnchanged ? entries : converted;
}

function findFirstResult<Result>(read: (adapter: Adapter) => Result | undefined): Result | undefined {
  for (const adapter of ADAPTERS) {
    const result = read(adapter);
    if (result !== undefined) return result;
  }
  return undefined;
}
