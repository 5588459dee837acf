import { joinFieldPath } from '../../util/json.ts';
import { findPii } from './find.ts';
import { maskSpans } from './spans.ts';
import type { MaskFormatter, PiiType } from './types.ts';

export interface MaskOptions {
  /** Called once for each value found. The default gives `[EMAIL]`, `[CARD]` and so on. */
  formatMask?: MaskFormatter;
  /** The dotted path of the value in its row; see `findPii`. */
  fieldPath?: string;
}

/**
 * Masks every string, number and object key in a JSON value. A number that is masked becomes a string.
 * A value without personal data is returned by reference.
 */
export function maskValue(value: string, types: readonly PiiType[], options?: MaskOptions): string;
export function maskValue(value: unknown, types: readonly PiiType[], options?: MaskOptions): unknown;
export function maskValue(value: unknown, types: readonly PiiType[], options: MaskOptions = {}): unknown {
  const { formatMask, fieldPath } = options;
  const text = getScalarText(value);
  if (text !== undefined) {
    if (isEmbeddedFile(text, fieldPath)) return value;
    const spans = findPii(text, types, fieldPath);
    return spans.length ? maskSpans(text, spans, formatMask) : value;
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => maskValue(item, types, options));
    return items.every((item, index) => Object.is(item, value[index])) ? value : items;
  }
  if (typeof value !== 'object' || value === null) return value;
  return mapEntries(value, (key, item) => [
    maskValue(key, types, { formatMask }),
    maskValue(item, types, { formatMask, fieldPath: joinFieldPath(fieldPath, key) }),
  ]);
}

const DATA_URI = /^data:[\w/+.-]+;base64,[\w+/=%\r\n-]*$/;
const BINARY_FIELD = /(?:^|\.)(?:data|bytes)$/;
const BASE64 = /^[A-Za-z\d+/\r\n]+=*$/;
const MIN_FILE_LENGTH = 100;

/** Whether `text` is an image or another file in base64, which an edit would corrupt. */
export function isEmbeddedFile(text: string, fieldPath = ''): boolean {
  return DATA_URI.test(text) || (text.length >= MIN_FILE_LENGTH && BINARY_FIELD.test(fieldPath) && BASE64.test(text));
}

/** Whether `maskValue` would change the value. */
export function containsPii(value: unknown, types: readonly PiiType[]): boolean {
  return !Object.is(maskValue(value, types), value);
}

function getScalarText(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  return isRawJson(value) ? value.rawJSON : undefined;
}

function isRawJson(value: unknown): value is { rawJSON: string } {
  return (JSON as JSON & { isRawJSON(value: unknown): boolean }).isRawJSON(value);
}

/** Returns `object` itself when no entry changes. Colliding keys become "[EMAIL]" and "[EMAIL] (2)", so no value is lost. */
export function mapEntries(object: object, mapEntry: (key: string, value: unknown) => [string, unknown]): object {
  const occurrenceCounts = new Map<string, number>();
  const getUniqueKey = (masked: string): string => {
    for (;;) {
      const occurrence = (occurrenceCounts.get(masked) ?? 0) + 1;
      occurrenceCounts.set(masked, occurrence);
      const key = occurrence === 1 ? masked : `${masked} (${occurrence})`;
      if (!Object.hasOwn(object, key) && !Object.hasOwn(result, key)) return key;
    }
  };
  // Without a prototype, a key named __proto__ is an ordinary key.
  const result: Record<string, unknown> = Object.create(null);
  let isChanged = false;
  for (const [key, value] of Object.entries(object)) {
    const [maskedKey, maskedValue] = mapEntry(key, value);
    result[maskedKey === key ? key : getUniqueKey(maskedKey)] = maskedValue;
    isChanged ||= maskedKey !== key || !Object.is(maskedValue, value);
  }
  return isChanged ? { ...result } : object;
}
