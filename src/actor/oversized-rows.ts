import { parseRowExactly } from '../io/row.ts';
import { MAX_REQUEST_BYTES } from './dataset-writer.ts';

const MAX_ROW_BYTES = MAX_REQUEST_BYTES - 1000;

export const isOversized = (row: Buffer): boolean => row.length > MAX_ROW_BYTES;

/** Replaces the largest values with null until the row fits, and lists their keys in `oversized_fields`. */
export function truncateOversizedRow(line: Buffer): Buffer {
  const row = parseRowExactly({ json: line, line: 0 }) as Record<string, unknown>;
  const sizes = Object.entries(row).map(([key, value]) => ({ key, bytes: Buffer.byteLength(JSON.stringify(value)) }));
  const oversized_fields: string[] = [];
  let excess = line.length - MAX_ROW_BYTES;
  for (const { key, bytes } of sizes.sort((a, b) => b.bytes - a.bytes)) {
    if (excess <= 0) break;
    row[key] = null;
    oversized_fields.push(key);
    excess -= bytes;
  }
  return Buffer.from(JSON.stringify({ ...row, oversized_fields }));
}
