// Converts JSONL to a format with columns. The columns depend on all rows, so the JSONL is read twice.
import { CleanerError } from '../../core/errors.ts';
import { isObject, type JsonObject } from '../../util/json.ts';
import type { ByteStream } from '../byte-stream.ts';
import { parseRowExactly } from '../row.ts';
import { addRowToType, createStructType, type StructType } from './column-types.ts';
import { formatCsvLine } from './csv-writer.ts';
import { splitJsonLines } from './jsonl.ts';

const MAX_COLUMNS = 10_000;

export type TableFormat = 'parquet' | 'csv' | 'tsv';
export type RecordBatches = AsyncIterable<{ records: JsonObject[]; byteCount: number }>;

async function* parseRecords(jsonl: ByteStream): RecordBatches {
  for await (const rows of splitJsonLines(jsonl)) {
    const records = rows.map(parseRowExactly);
    if (!records.every(isObject))
      throw new CleanerError('OUTPUT_FAILED', 'only JSON objects can be written as table rows');
    yield { records, byteCount: rows.reduce((sum, { json }) => sum + json.length, 0) };
  }
}

/** Widens `rowType` to include the rows of `jsonl`. */
export async function inferRowType(jsonl: ByteStream, rowType = createStructType()): Promise<StructType> {
  for await (const { records } of parseRecords(jsonl)) {
    for (const record of records) addRowToType(rowType, record);
    if (rowType.fields.size > MAX_COLUMNS) {
      throw new CleanerError('OUTPUT_FAILED', `the rows have more than ${MAX_COLUMNS} distinct fields; write JSONL`);
    }
  }
  return rowType;
}

/** Each buffer is valid until the next one is requested. */
export async function* encodeTable(
  jsonl: ByteStream,
  rowType: StructType,
  format: TableFormat,
): AsyncGenerator<Uint8Array> {
  if (format === 'parquet')
    return yield* (await import('./parquet-writer.ts')).encodeParquet(parseRecords(jsonl), rowType);
  const names = [...rowType.fields.keys()];
  const formatLine = (cells: unknown[]): string => `${formatCsvLine(cells, format === 'csv' ? ',' : '\t')}\n`;
  if (names.length > 0) yield Buffer.from(formatLine(names));
  for await (const { records } of parseRecords(jsonl)) {
    const lines = records.map((record) =>
      formatLine(names.map((name) => (Object.hasOwn(record, name) ? record[name] : null))),
    );
    yield Buffer.from(lines.join(''));
  }
}
