import { hasMediaField, MEDIA_KEYS } from '../../chat/fields.ts';
import { getSegments, getTurnSegments, type Role, readConversation } from '../../chat/index.ts';
import { TURN_KEYS } from '../../chat/read-conversation.ts';
import { hashJsonValue, type JsonHash } from '../../kernel/json-hasher.ts';
import { collectStrings, type JsonObject } from './json-values.ts';
import { hashRow } from './key-hash.ts';
import type { ParsedRow } from './row-mapper.ts';

/** The fields that the key of a prompt or an answer is computed from. */
export const KEY_FIELDS = [...TURN_KEYS, ...MEDIA_KEYS];

export const DEDUP_TARGETS = ['record', 'prompt', 'code'] as const;
export type DedupTarget = (typeof DEDUP_TARGETS)[number];

/** Returns the values that identify the turns with `roles`, with images and tool calls. Undefined if they are empty. */
export function getTurnsKey(row: JsonObject, roles: Role[]): unknown[] | undefined {
  const key: unknown[] = [];
  let isEmpty = true;
  for (const turn of readConversation(row)?.turns ?? []) {
    if (!roles.includes(turn.role)) continue;
    if (isEmpty && turn.role !== 'system') isEmpty = turn.isEmpty;
    const { content } = turn;
    key.push(turn.role, typeof content === 'string' && !turn.isCallContent ? turn.text : (content ?? ''));
    // A call's id is arbitrary, so it is not part of the key.
    for (const call of turn.toolCalls) key.push(toVerbatimKey([call.name ?? null, call.arguments ?? null]));
  }
  return isEmpty ? undefined : key;
}

/** Iterating over a row's few keys is faster than looking up each of `MEDIA_KEYS`. */
export function hasMediaKey(row: JsonObject): boolean {
  for (const key in row) if (MEDIA_KEYS.includes(key)) return true;
  return false;
}

/** Returns a stand-in for `values` that keeps their whitespace significant, because object keys are never collapsed. */
export const toVerbatimKey = (values: unknown[]): object => ({ [hashJsonValue(values)]: 0 });

/** Returns the hash by which exact duplicates are found. Undefined if the row has nothing to compare. */
export function hashExactKey(row: ParsedRow, by: DedupTarget, normalized: boolean): JsonHash | undefined {
  if (by === 'record') return hashRow(row, normalized);
  const { value } = row;
  const key = getTurnsKey(value, by === 'code' ? ['assistant'] : ['system', 'user']);
  if (key && by === 'prompt' && hasMediaKey(value) && hasMediaField(value))
    key.push([toVerbatimKey(MEDIA_KEYS.map((name) => value[name] ?? null))]);
  return key && hashJsonValue(key, normalized);
}

/** Returns the near-duplicate text. It omits system prompts and tool schemas, which many rows share. */
export function getSimilarityText(row: JsonObject, by: DedupTarget): string {
  const conversation = readConversation(row);
  if (!conversation) return by === 'record' ? collectStrings({ ...row, id: null }).join('\n') : '';
  const role = by === 'prompt' ? 'user' : 'assistant';
  const segments =
    by === 'record'
      ? getSegments(conversation).filter(({ kind }) => kind !== 'system' && kind !== 'tool-schema')
      : conversation.turns.filter((turn) => turn.role === role).flatMap((turn) => getTurnSegments(turn));
  return segments.map(({ text }) => text).join('\n');
}
