import type { SchemaTree } from 'hyparquet';
import { isListLike, isMapLike } from 'hyparquet/src/schema.js';

type Formatter = (value: unknown) => unknown;

/**
 * Databases export ids and amounts as decimals, which the library rounds to doubles. Disables that for those in `node`,
 * and returns a function that formats them in place, or undefined if there are none. It follows the library's assembly
 * of lists and maps. With `isListEntry`, a group of one field stands for that field.
 */
export function createDecimalFormatter(node: SchemaTree, isListEntry = false): Formatter | undefined {
  const { element, children } = node;
  let format: Formatter | undefined;
  if (children.length === 0) {
    const scale = takeDecimalScale(node);
    if (scale !== undefined) format = (stored) => formatDecimal(stored, scale);
  } else if (isListEntry && children.length === 1) {
    format = createDecimalFormatter(children[0]);
  } else if (isListLike(node)) {
    format = createDecimalFormatter(
      children[0],
      !['array', `${element.name}_tuple`].includes(children[0].element.name),
    );
  } else if (isMapLike(node)) {
    format = createMapFormatter(children[0]);
  } else if (element.logical_type?.type !== 'VARIANT') {
    format = createStructFormatter(node);
  }
  if (!format) return undefined;
  const formatOptional: Formatter = (value) => (value === null || value === undefined ? null : format(value));
  const isRepeated = element.repetition_type === 'REPEATED' && node.path.length > 0;
  return isRepeated ? (values) => Array.from(values as unknown[], formatOptional) : formatOptional;
}

function createStructFormatter({ children }: SchemaTree): Formatter | undefined {
  const fields = children.flatMap((child) => {
    const format = createDecimalFormatter(child);
    return format ? [{ name: child.element.name, format }] : [];
  });
  if (fields.length === 0) return undefined;
  return (value) => {
    const struct = value as Record<string, unknown>;
    for (const { name, format } of fields) if (struct[name] !== null) struct[name] = format(struct[name]);
    return struct;
  };
}

function createMapFormatter({ children: [keyNode, valueNode] }: SchemaTree): Formatter | undefined {
  const keyScale = takeDecimalScale(keyNode);
  const formatValue = valueNode && createDecimalFormatter(valueNode);
  if (keyScale === undefined && !formatValue) return undefined;
  // The library has converted each key to a string: an integer, or bytes joined by commas.
  const parseKey = (key: string): unknown =>
    keyNode.element.type?.endsWith('BYTE_ARRAY') ? Uint8Array.from(key.split(','), Number) : key;
  return (map) =>
    Object.fromEntries(
      Object.entries(map as object).map(([key, value]) => [
        keyScale === undefined ? key : JSON.stringify(formatDecimal(parseKey(key), keyScale)),
        formatValue ? formatValue(value) : value,
      ]),
    );
}

/** Removes the decimal type from `element` and returns its scale, or undefined for another type. */
function takeDecimalScale({ element }: SchemaTree): number | undefined {
  const logical = element.logical_type?.type === 'DECIMAL' ? element.logical_type : undefined;
  if (!logical && element.converted_type !== 'DECIMAL') return undefined;
  element.converted_type = undefined;
  element.logical_type = undefined;
  return element.scale ?? logical?.scale ?? 0;
}

function formatDecimal(stored: unknown, scale: number): unknown {
  const unscaled =
    stored instanceof Uint8Array
      ? BigInt.asIntN(stored.length * 8, BigInt(`0x0${stored.toHex()}`))
      : BigInt(stored as number);
  const digits = `${unscaled < 0n ? -unscaled : unscaled}`.padStart(scale + 1, '0');
  const literal = scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits;
  return JSON.rawJSON(unscaled < 0n ? `-${literal}` : literal);
}
