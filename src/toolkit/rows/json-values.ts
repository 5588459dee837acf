import { asNumber, isObject, type JsonObject } from '../../util/json.ts';

export { asNumber, isObject as isJsonObject, type JsonObject };

/** The value of an own key, so that a field named `constructor` is missing like any other. */
export const getOwnValue = (object: JsonObject, key: string): unknown =>
  Object.hasOwn(object, key) ? object[key] : undefined;

/** Every string value inside a JSON value, in order. */
export function collectStrings(value: unknown, strings: string[] = []): string[] {
  if (typeof value === 'string') strings.push(value);
  else if (Array.isArray(value) || isObject(value))
    for (const item of Object.values(value)) collectStrings(item, strings);
  return strings;
}

/** Formats a value as a category name, as in Python cleanllm's reports. */
export function formatCategory(value: unknown): string {
  if (value === undefined) return '__MISSING__';
  if (value === null) return '__NULL__';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (Array.isArray(value)) return '__LIST__';
  if (typeof value === 'object' && !isObject(value)) return JSON.stringify(value);
  return typeof value === 'object' ? '__DICT__' : String(value);
}
