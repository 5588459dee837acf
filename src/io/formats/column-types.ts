import { isObject, type JsonObject } from '../../util/json.ts';

/** The type of a column or a nested field over all rows. `json` holds values that have no common type. */
export type ColumnType =
  | { kind: 'null' | 'boolean' | 'string' | 'json' }
  | { kind: 'number'; hasFraction: boolean; hasLargeInteger: boolean }
  | { kind: 'list'; element: ColumnType }
  | StructType;

export interface StructType {
  kind: 'struct';
  fields: Map<string, ColumnType>;
  /** The fewest keys of any object so far. */
  minKeyCount: number;
}

/** An object with more distinct keys is a dictionary rather than a record. */
const MAX_STRUCT_FIELDS = 256;
const MAX_STRUCT_DEPTH = 8;

const NULL_TYPE: ColumnType = { kind: 'null' };
const JSON_TYPE: ColumnType = { kind: 'json' };

export const createStructType = (): StructType => ({ kind: 'struct', fields: new Map(), minKeyCount: Infinity });

/** Widens `rowType` to include `row`, which `parseRowExactly` has parsed. `depth` counts the enclosing objects. */
export function addRowToType(rowType: StructType, row: JsonObject, depth = 0): void {
  const keys = Object.keys(row);
  rowType.minKeyCount = Math.min(rowType.minKeyCount, keys.length);
  for (const key of keys) rowType.fields.set(key, widenType(rowType.fields.get(key) ?? NULL_TYPE, row[key], depth + 1));
}

/** Returns the literal of a number, which may be a `JSON.rawJSON` value. */
export const getNumberLiteral = (value: unknown): string =>
  typeof value === 'number' ? `${value}` : (value as { rawJSON: string }).rawJSON;

function widenType(type: ColumnType, value: unknown, depth: number): ColumnType {
  if (value === null || type.kind === 'json') return type;
  const kind = Array.isArray(value)
    ? 'list'
    : isObject(value)
      ? 'struct'
      : typeof value === 'object'
        ? 'number'
        : typeof value;
  if (type.kind !== 'null' && type.kind !== kind) return JSON_TYPE;
  if (kind === 'string' || kind === 'boolean') return type.kind === 'null' ? { kind } : type;
  if (kind === 'number') return widenNumberType(type, getNumberLiteral(value));
  if (Array.isArray(value)) {
    const element = type.kind === 'list' ? type.element : NULL_TYPE;
    return { kind: 'list', element: value.reduce<ColumnType>((sum, item) => widenType(sum, item, depth), element) };
  }
  if (depth > MAX_STRUCT_DEPTH) return JSON_TYPE;
  const struct = type.kind === 'struct' ? type : createStructType();
  addRowToType(struct, value as JsonObject, depth);
  // A struct gives absent keys the value null. That is usual for a message, but would change a tool's JSON schema.
  const hasVaryingKeys = depth > 1 && struct.minKeyCount < struct.fields.size;
  return hasVaryingKeys || struct.fields.size > MAX_STRUCT_FIELDS ? JSON_TYPE : struct;
}

function widenNumberType(type: ColumnType, literal: string): ColumnType {
  const isInteger = !/[.eE]/.test(literal);
  const isLarge = isInteger && !Number.isSafeInteger(Number(literal));
  const hasFraction = !isInteger || (type.kind === 'number' && type.hasFraction);
  const hasLargeInteger = isLarge || (type.kind === 'number' && type.hasLargeInteger);
  const overflows = isLarge
    ? BigInt.asIntN(64, BigInt(literal)) !== BigInt(literal)
    : !Number.isFinite(Number(literal));
  return overflows || (hasFraction && hasLargeInteger) ? JSON_TYPE : { kind: 'number', hasFraction, hasLargeInteger };
}
