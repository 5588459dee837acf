import { zstdCompressSync } from 'node:zlib';

import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { JsonObject } from '../../util/json.ts';
import { type ColumnType, getNumberLiteral, type StructType } from './column-types.ts';
import type { RecordBatches } from './table-writer.ts';

/** Measured as JSON. One row group is held in memory. */
const ROW_GROUP_BYTES = 16 * 1024 * 1024;

/** Yields a zstd-compressed Parquet file. Each buffer is valid until the next one is requested. */
export async function* encodeParquet(batches: RecordBatches, rowType: StructType): AsyncGenerator<Uint8Array> {
  // A Parquet file needs a column, also when it has no rows.
  const columns: [string, ColumnType][] =
    rowType.fields.size > 0 ? [...rowType.fields] : [['text', { kind: 'string' }]];
  const schema = [
    { name: 'root', num_children: columns.length },
    ...columns.flatMap(([name, type]) => createSchema(name, type)),
  ];
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({
    writer,
    schema,
    codec: 'ZSTD',
    compressors: { ZSTD: (bytes) => zstdCompressSync(bytes) },
    statistics: false,
  });
  let records: JsonObject[] = [];
  let groupBytes = 0;
  const writeRowGroup = (): void => {
    const columnData = columns.map(([name, type]) => ({
      name,
      data: records.map((record) => convertField(record, name, type)),
    }));
    if (records.length > 0) parquet.write({ columnData, rowGroupSize: records.length });
    [records, groupBytes] = [[], 0];
  };
  for await (const batch of batches) {
    for (const record of batch.records) records.push(record);
    // Absent columns take memory too.
    groupBytes += batch.byteCount + batch.records.length * columns.length;
    if (groupBytes < ROW_GROUP_BYTES) continue;
    writeRowGroup();
    yield writer.getBytes();
    writer.index = 0;
  }
  writeRowGroup();
  parquet.finish();
  yield writer.getBytes();
}

/** Parquet has no struct without fields. */
const isJsonColumn = (type: ColumnType): boolean =>
  type.kind === 'json' || (type.kind === 'struct' && type.fields.size === 0);

function createSchema(name: string, type: ColumnType): SchemaElement[] {
  const element = { name, repetition_type: 'OPTIONAL' } as const;
  if (isJsonColumn(type)) return [{ ...element, type: 'BYTE_ARRAY', converted_type: 'JSON' }];
  switch (type.kind) {
    case 'boolean':
      return [{ ...element, type: 'BOOLEAN' }];
    case 'number':
      return [{ ...element, type: type.hasFraction ? 'DOUBLE' : 'INT64' }];
    case 'list':
      return [
        { ...element, converted_type: 'LIST', num_children: 1 },
        { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
        ...createSchema('element', type.element),
      ];
    case 'struct':
      return [
        { ...element, num_children: type.fields.size },
        ...type.fields.entries().flatMap(([fieldName, fieldType]) => createSchema(fieldName, fieldType)),
      ];
    default:
      return [{ ...element, type: 'BYTE_ARRAY', converted_type: 'UTF8' }];
  }
}

const convertField = (object: JsonObject, name: string, type: ColumnType): unknown =>
  Object.hasOwn(object, name) ? convertValue(object[name], type) : null;

function convertValue(value: unknown, type: ColumnType): unknown {
  if (value === null) return null;
  if (isJsonColumn(type)) return value;
  if (type.kind === 'number') return (type.hasFraction ? Number : BigInt)(getNumberLiteral(value));
  if (type.kind === 'list') return (value as unknown[]).map((item) => convertValue(item, type.element));
  if (type.kind !== 'struct') return value;
  return Object.fromEntries(
    type.fields.entries().map(([name, fieldType]) => [name, convertField(value as JsonObject, name, fieldType)]),
  );
}
