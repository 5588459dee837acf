// Converts Parquet values that JSON has no type for.
import { isUtf8 } from 'node:buffer';
import { type FileMetaData, type ParquetParsers, parquetSchema } from 'hyparquet';
import { asBuffer } from '../byte-stream.ts';
import { parseRowExactly } from '../row.ts';
import { createDecimalFormatter } from './parquet-decimals.ts';

const INTERVAL_BYTES = 12;
const NANOSECONDS_PER_DAY = 86_400_000_000_000n;
const MAX_INSTANT_NANOSECONDS = 100_000_000n * NANOSECONDS_PER_DAY;
/** DuckDB and PostgreSQL store an infinite timestamp as the largest 64-bit count. */
const INFINITE_COUNT = 2n ** 63n - 1n;

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

function formatTimestamp(count: bigint, nanosecondsPerUnit: bigint): string {
  const magnitude = count < 0n ? -count : count;
  if (magnitude === INFINITE_COUNT || magnitude * nanosecondsPerUnit > MAX_INSTANT_NANOSECONDS) {
    return count < 0n ? '-infinity' : 'infinity';
  }
  return Temporal.Instant.fromEpochNanoseconds(count * nanosecondsPerUnit).toString();
}

function formatInterval(bytes: Buffer): string {
  const [months, days, milliseconds] = [0, 4, 8].map((offset) => bytes.readUInt32LE(offset));
  return `P${months}M${days}DT${milliseconds / 1000}S`;
}

const formatUuid = (bytes: Uint8Array): string => bytes.toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

/** The library's own parsers round timestamps and large integers, and replace invalid UTF-8. */
export const PARSERS: Partial<ParquetParsers> = {
  timestampFromMilliseconds: (count) => formatTimestamp(count, 1_000_000n),
  timestampFromMicroseconds: (count) => formatTimestamp(count, 1000n),
  timestampFromNanoseconds: (count) => formatTimestamp(count, 1n),
  dateFromDays: (days) => formatTimestamp(BigInt(days), NANOSECONDS_PER_DAY).split('T')[0],
  stringFromBytes: (bytes) => bytes && utf8.decode(bytes),
  jsonFromBytes: (bytes) => bytes && parseRowExactly({ json: asBuffer(bytes), line: 1 }),
  uuidFromBytes: (bytes) =>
    bytes && (bytes.length === INTERVAL_BYTES ? formatInterval(asBuffer(bytes)) : formatUuid(bytes)),
};

/** Changes the column types in `metadata` that the library refuses or rounds. Returns the serializer for its rows. */
export function prepareSchema(
  metadata: FileMetaData,
  addWarning: (message: string) => void,
): (record: Record<string, unknown>) => string {
  for (const element of metadata.schema) {
    if (element.converted_type !== 'INTERVAL' && element.converted_type !== 'BSON') continue;
    // UUID is the only type whose parser receives fixed-length bytes.
    element.logical_type = element.converted_type === 'INTERVAL' ? { type: 'UUID' } : undefined;
    element.converted_type = undefined;
  }
  const formatDecimals = createDecimalFormatter(parquetSchema(metadata));
  const warnedColumns = new Set<string>();
  return (record) => {
    let column = '';
    return JSON.stringify(formatDecimals?.(record) ?? record, function (key, value) {
      if (this === record) column = key;
      if (typeof value === 'number' && !Number.isFinite(value) && !warnedColumns.has(column)) {
        warnedColumns.add(column);
        addWarning(`the column ${column} has NaN or infinite values. JSON has neither, so they are read as null.`);
      }
      return replaceNonJsonValue(value, this[key]);
    });
  };
}

/** `value` is the result of `original.toJSON`, if it has that method as a Buffer does. */
function replaceNonJsonValue(value: unknown, original: unknown): unknown {
  if (typeof value === 'bigint') return JSON.rawJSON(`${value}`);
  if (typeof value !== 'object') return value ?? null;
  // Older writers store text as plain binary.
  if (original instanceof Uint8Array) return isUtf8(original) ? utf8.decode(original) : original.toBase64();
  return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
}
