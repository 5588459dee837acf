// Extracts text, tool calls and tool results from the content of a message.
import { isObject } from '../util/json.ts';
import { readParts } from './adapters/index.ts';
import type { Part, ToolCall, ValueReference } from './part.ts';

export const holdsOnlyToolResults = (parts: readonly Part[]): boolean =>
  parts.some(({ kind }) => kind === 'tool-result') &&
  parts.every(({ kind }) => kind === 'tool-result' || kind === 'ignored');

export const getPartCalls = (parts: readonly Part[]): ToolCall[] =>
  parts.flatMap((part) => (part.kind === 'tool-call' ? part.call : []));

/** Joins the parts of one kind with line feeds. A part that holds parsed data contributes its JSON. */
export function joinParts(parts: readonly Part[], kind: 'text' | 'reasoning'): string {
  // Anthropic's API splits an answer at each cited span, in the middle of a sentence.
  const hasCitations = parts.some((part) => part.kind === 'text' && Array.isArray(part.container.citations));
  return parts
    .flatMap((part) => (part.kind === kind ? formatValue(part.container[part.key]) : []))
    .join(hasCitations && kind === 'text' ? '' : '\n');
}

/**
 * The parts of a tool result. Empty when the result is data rather than content: a tool may return any JSON, including
 * a list of objects that have a `text` key among others.
 */
export function readToolResultParts(result: unknown): readonly Part[] {
  if (!Array.isArray(result)) return [];
  const parts = readParts(result);
  const isContentPart = (part: Part, index: number): boolean => {
    const item = result[index];
    if (part.kind !== 'text') return part.kind === 'media';
    return (
      isObject(item) && (item.type === 'text' || Object.values(item).filter((value) => value !== null).length === 1)
    );
  };
  return parts.every(isContentPart) ? parts : [];
}

export function getToolResultText({ container, key }: ValueReference): string {
  const parts = readToolResultParts(container[key]);
  return parts.length > 0 ? joinParts(parts, 'text') : formatValue(container[key]);
}

/** A string as it is, null as an empty string, and any other value as JSON. */
export const formatValue = (value: unknown): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);

export const formatScalar = (value: unknown): string =>
  isObject(value) || Array.isArray(value) ? '' : formatValue(value);
