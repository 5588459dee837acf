import { isObject, type JsonObject } from './json.ts';

type Normalizer = (text: string) => string;

/** Returns a key that is equal for two values exactly when they are the same JSON, ignoring key order. */
export function computeJsonKey(value: unknown, normalize: Normalizer = (text) => text): string {
  if (typeof value === 'string') {
    const text = normalize(value);
    // A length prefix makes escaping unnecessary.
    return `${text.length}"${text}`;
  }
  if (Array.isArray(value)) {
    let key = '[';
    for (const item of value) key += computeJsonKey(item, normalize);
    return `${key}]`;
  }
  if (typeof value !== 'object') return `${value},`;
  if (!isObject(value)) return `${JSON.stringify(value)},`;
  let key = '{';
  for (const name of getSortedKeys(value)) key += `${name.length}:${name}${computeJsonKey(value[name], normalize)}`;
  return `${key}}`;
}

/** Objects have few keys, and for so few an insertion sort is several times faster than `sort`. */
function getSortedKeys(object: JsonObject): string[] {
  const keys = Object.keys(object);
  if (keys.length > 16) return keys.sort();
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next];
    let index = next;
    for (; index > 0 && keys[index - 1] > key; index--) keys[index] = keys[index - 1];
    keys[index] = key;
  }
  return keys;
}
