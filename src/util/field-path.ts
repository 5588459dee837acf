import { isObject, type JsonObject } from './json.ts';

/** Paths come from options and presets, so there are few. */
const keysByPath = new Map<string, string[]>();
const splitPath = (path: string): string[] => path.split('.');

/** Returns the value at `path`, or undefined. A literal key wins over a dotted path; a number indexes an array. */
export function getFieldByPath(row: JsonObject, path: string): unknown {
  if (Object.hasOwn(row, path)) return row[path];
  const keys = keysByPath.getOrInsertComputed(path, splitPath);
  if (keys.length === 1) return undefined;
  let value: unknown = row;
  for (const key of keys) {
    if (!(isObject(value) || Array.isArray(value)) || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value;
}
