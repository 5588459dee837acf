import { getFieldByPath } from '../../util/field-path.ts';
import { isObject, type JsonObject } from '../../util/json.ts';

/** `7.0` is `7` however the row was parsed, or adding `keepFields` would change ids and hashes. */
const toCanonicalJson = (value: unknown): string =>
  JSON.stringify(value, (_key, part) => {
    const spelling = isObject(part) ? undefined : part?.rawJSON;
    return spelling && /[.eE]|^-0$/.test(spelling) && Number.isFinite(Number(spelling)) ? Number(spelling) : part;
  });

/** A string as it is and a number as its digits. Anything else, and the empty string, is null. */
export function toScalarText(value: unknown): string | null {
  if (typeof value === 'string') return value || null;
  if (value === null || value === undefined || typeof value === 'boolean') return null;
  return isObject(value) || Array.isArray(value) ? null : toCanonicalJson(value);
}

/** Returns the text of the first of `paths` that has any. */
export function findScalarText(row: JsonObject, paths: readonly string[]): string | null {
  for (const path of paths) {
    const text = toScalarText(getFieldByPath(row, path));
    if (text !== null) return text;
  }
  return null;
}

/** An id may be any JSON value, such as a database's `{"$oid": ...}`. */
export function getIdByPath(row: JsonObject, path: string | undefined): string | null {
  const value = path === undefined ? undefined : getFieldByPath(row, path);
  if (value === undefined || value === null) return null;
  return typeof value === 'string' ? value.toWellFormed() || null : toCanonicalJson(value);
}

export const pickFields = (row: JsonObject, paths: readonly string[]): JsonObject =>
  Object.fromEntries(paths.map((path) => [path, getFieldByPath(row, path) ?? null]));
