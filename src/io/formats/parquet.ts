import {
  type AsyncBuffer,
  type ColumnChunk,
  cachedAsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type RowGroup,
} from 'hyparquet';
import { CleanerError } from '../../core/errors.ts';
import type { Row } from '../../core/source.ts';
import { createFileTooLargeError } from '../byte-stream.ts';
import type { RandomAccessFile } from '../random-access-file.ts';
import { createRecordTooLargeError, MAX_RECORD_BYTES } from '../row.ts';
import { CODECS, checkPages } from './parquet-pages.ts';
import { PARSERS, prepareSchema } from './parquet-values.ts';
import type { ReaderContext } from './reader-context.ts';
import { getTopLevelFields, TEXT_FIELDS } from './text-fields.ts';

const BATCH_BYTES = 256 * 1024;
/** A larger row group is decoded in parts of about this size. */
const PART_BYTES = 32 * 1024 * 1024;
const PART_ROWS = 250_000;
/** List columns are decoded a whole row group at a time, and an element that is a few bits on disk counts as this. */
const BYTES_PER_LIST_ELEMENT = 16;

export async function* readParquet(file: RandomAccessFile, context: ReaderContext): AsyncGenerator<Row[]> {
  let rowCount = 0;
  try {
    const metadata = await parquetMetadataAsync(toAsyncBuffer(file));
    const allColumns = parquetSchema(metadata).children.map(({ element }) => element.name);
    const columns = selectColumns(allColumns, context);
    checkDecodedSize(metadata, columns, context.maxBytes);
    const serialize = prepareSchema(metadata, context.addWarning);
    // The names of unread columns stay visible, for FIELD_MISSING and preset detection.
    const nullRecord = columns === allColumns ? undefined : Object.fromEntries(allColumns.map((name) => [name, null]));
    for await (const records of readParts(file, metadata, columns)) {
      let rows: Row[] = [];
      let batchBytes = 0;
      for (const record of records) {
        const json = Buffer.from(serialize(nullRecord ? { ...nullRecord, ...record } : record));
        if (json.length > MAX_RECORD_BYTES) {
          yield rows;
          throw createRecordTooLargeError(rowCount + 1);
        }
        rows.push({ json, line: ++rowCount });
        batchBytes += json.length;
        if (batchBytes < BATCH_BYTES && record !== records.at(-1)) continue;
        context.reportProgress(rowCount / Number(metadata.num_rows));
        yield rows;
        rows = [];
        batchBytes = 0;
      }
    }
  } catch (error) {
    if (error instanceof CleanerError) throw error;
    // The library's messages may quote values.
    const location = rowCount > 0 ? ` after row ${rowCount}` : '';
    throw new CleanerError(
      'SOURCE_PARSE_ERROR',
      `the Parquet file cannot be read${location}: it is truncated, corrupt or encrypted`,
    );
  }
}

const toAsyncBuffer = (file: RandomAccessFile): AsyncBuffer => ({
  byteLength: file.size,
  slice: async (start, end = file.size) => (await file.slice(start, end)).buffer,
});

function selectColumns(allColumns: string[], { ignoresOtherFields, expectedFields }: ReaderContext): string[] {
  if (!ignoresOtherFields || !expectedFields) return allColumns;
  // Common text fields are read too, so that the field check can suggest one of them.
  const usedFields = new Set([...getTopLevelFields(expectedFields), ...TEXT_FIELDS]);
  const columns = allColumns.filter((name) => usedFields.has(name));
  return columns.length > 0 ? columns : allColumns.slice(0, 1);
}

const getColumnChunks = (group: RowGroup, columns: string[]): ColumnChunk[] =>
  group.columns.filter(({ meta_data }) => !meta_data || columns.includes(meta_data.path_in_schema[0]));

const getUncompressedSize = (chunks: ColumnChunk[]): number =>
  chunks.reduce((sum, { meta_data }) => sum + Math.max(0, Number(meta_data?.total_uncompressed_size ?? 0)), 0);

function checkDecodedSize(metadata: FileMetaData, columns: string[], maxBytes: number | undefined): void {
  if (maxBytes === undefined) return;
  let totalBytes = 0;
  for (const group of metadata.row_groups) {
    const chunks = getColumnChunks(group, columns);
    totalBytes += getUncompressedSize(chunks);
    const elementCount = chunks.reduce(
      (sum, { meta_data }) => sum + Number((meta_data?.num_values ?? 0n) - group.num_rows),
      0,
    );
    if (Math.max(totalBytes, elementCount * BYTES_PER_LIST_ELEMENT) > maxBytes) throw createFileTooLargeError(maxBytes);
  }
}

async function* readParts(
  file: RandomAccessFile,
  metadata: FileMetaData,
  columns: string[],
): AsyncGenerator<Record<string, unknown>[]> {
  let groupStart = 0;
  for (const group of metadata.row_groups) {
    const rowCount = Number(group.num_rows);
    const chunks = getColumnChunks(group, columns);
    if (rowCount !== 0) await checkPages(file, metadata.schema, group, chunks, groupStart + 1);
    const partCount = Math.ceil(getUncompressedSize(chunks) / PART_BYTES || 1);
    const partRows = Math.min(PART_ROWS, Math.ceil(rowCount / partCount));
    const options = {
      file: cachedAsyncBuffer(toAsyncBuffer(file), { minSize: 0 }),
      metadata,
      columns,
      compressors: CODECS,
      parsers: PARSERS,
      utf8: false,
    };
    for (let start = 0; start < rowCount; start += partRows) {
      const end = Math.min(rowCount, start + partRows);
      yield await parquetReadObjects({ ...options, rowStart: groupStart + start, rowEnd: groupStart + end });
    }
    groupStart += rowCount;
  }
}
