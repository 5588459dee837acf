export type JsonObject = Record<string, unknown>;

/** `JSON.rawJSON` and the reviver's `source` argument, which preserve the source text of a number. */
const ExactJson = JSON as unknown as {
  rawJSON(source: string): unknown;
  isRawJSON(value: unknown): value is { rawJSON: string };
  parse(text: string, reviver: (key: string, value: unknown, context: { source: string }) => unknown): unknown;
};

/** The property is tested first, because `JSON.isRawJSON` is a slow call into the runtime. */
const isRawJson = (value: unknown): value is { rawJSON: string } =>
  (value as JsonObject | undefined)?.rawJSON !== undefined && ExactJson.isRawJSON(value);

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isRawJson(value);
}

export function isEmptyObject(object: object): boolean {
  for (const _key in object) return false;
  return true;
}

/** Returns `value` as a number, including one that the reader preserved as raw JSON. */
export function asNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  return isRawJson(value) ? Number(value.rawJSON) : undefined;
}

/**
 * Matches numbers whose source text may not survive parsing. Only they need the reviver, which is several times slower.
 */
const MAY_LOSE_NUMBER_FORMAT = /[:,[]\s*(?:-?\d+[.eE]|-?\d{16}|-0)/;

/** Parses `text`, preserving the source text of every number. Undefined when `text` is not JSON. */
export function parseJsonText(text: string): unknown {
  try {
    if (!MAY_LOSE_NUMBER_FORMAT.test(text)) return JSON.parse(text);
    return ExactJson.parse(text, (_key, value, context) =>
      typeof value === 'number' && String(value) !== context.source ? ExactJson.rawJSON(context.source) : value,
    );
  } catch {
    return undefined;
  }
}

export function isJsonText(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Appends `key` to a dotted path. */
export function joinFieldPath(parentPath: string | undefined, key: string): string {
  return parentPath === undefined ? key : `${parentPath}.${key}`;
}

/** A string, with the colon that makes it a key; a number; or a brace. */
const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*|[{}]/g;

function startsWithBracket(text: string): boolean {
  const first = text === '' ? 0 : text.charCodeAt(0);
  // Most texts start with a letter, which spares the regular expression.
  const isLetter = (first | 0x20) >= 0x61 && (first | 0x20) <= 0x7a;
  return !isLetter && /^\s*[[{]/.test(text);
}

/**
 * Applies `edit` to each key, string and number of a JSON object or array and preserves its formatting, so the result
 * is still JSON. Any other text is passed to `edit` whole. For a value, `edit` also gets its dotted path.
 */
export function editJsonText(
  text: string,
  edit: (text: string, fieldPath?: string) => string,
  rootPath?: string,
): string {
  if (!startsWithBracket(text) || !isJsonText(text)) return edit(text, rootPath);
  const parentPaths: (string | undefined)[] = [];
  let fieldPath = rootPath;
  return text.replace(JSON_TOKEN, (token, string?: string, colon?: string) => {
    if (token === '{') parentPaths.push(fieldPath);
    else if (token === '}') fieldPath = parentPaths.pop();
    else {
      const value: string = !string ? token : string.includes('\\') ? JSON.parse(string) : string.slice(1, -1);
      if (colon) fieldPath = joinFieldPath(parentPaths.at(-1), value);
      const edited = editJsonText(value, edit, colon ? undefined : fieldPath);
      if (edited !== value) return JSON.stringify(edited) + (colon ?? '');
    }
    return token;
  });
}

/** JSON with a space after each comma and colon, the layout of the JSON held in strings of ShareGPT sets. */
export function stringifyWithSpaces(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');
}

export function omitKeys(object: JsonObject, ...keys: string[]): JsonObject {
  const remainingKeys = Object.keys(object).filter((key) => !keys.includes(key));
  return remainingKeys.length === 0 ? {} : Object.fromEntries(remainingKeys.map((key) => [key, object[key]]));
}
