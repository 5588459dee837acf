import { brotliDecompressSync, crc32, gunzipSync, zstdDecompressSync } from 'node:zlib';
import type { ColumnChunk, ColumnMetaData, Compressors, PageHeader, RowGroup, SchemaElement } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel, getSchemaPath, isFlatColumn } from 'hyparquet/src/schema.js';
import { compressors } from 'hyparquet-compressors';
import { CleanerError } from '../../core/errors.ts';
import type { RandomAccessFile } from '../random-access-file.ts';
import { checkValues, countMaxLevels, createReader } from './parquet-encodings.ts';

export const CODECS: Compressors = {
  ...compressors,
  GZIP: (input, length) => gunzipSync(input, { maxOutputLength: length || 1 }),
  ZSTD: (input, length) => zstdDecompressSync(input, { maxOutputLength: length || 1 }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length || 1 }),
};

interface ColumnLayout extends Pick<ColumnMetaData, 'codec'> {
  maxRepetitionLevel: number;
  maxDefinitionLevel: number;
  isFlat: boolean;
}

/**
 * hyparquet trusts page headers: one that lacks a length causes an infinite loop, and one that lacks values
 * gives nulls. It also ignores page checksums.
 */
export async function checkPages(
  file: RandomAccessFile,
  schema: SchemaElement[],
  group: RowGroup,
  columns: ColumnChunk[],
  firstRow: number,
): Promise<void> {
  for (const { meta_data: column } of columns) {
    if (!column) throw new RangeError('a column has no metadata');
    const schemaPath = getSchemaPath(schema, column.path_in_schema);
    const layout = {
      codec: column.codec,
      maxRepetitionLevel: getMaxRepetitionLevel(schemaPath),
      maxDefinitionLevel: getMaxDefinitionLevel(schemaPath),
      isFlat: isFlatColumn(schemaPath),
    };
    const start = Number(column.dictionary_page_offset || column.data_page_offset);
    const bytes = await file.slice(start, start + Number(column.total_compressed_size));
    const reader = createReader(bytes);
    let valueCount = 0;
    while (reader.offset < bytes.length - 1) {
      const header = parquetHeader(reader);
      valueCount += checkHeader(header);
      if (valueCount > column.num_values) throw new RangeError('too many values');
      const content = bytes.subarray(reader.offset, reader.offset + header.compressed_page_size);
      if (header.crc !== undefined && crc32(content) !== header.crc >>> 0) {
        throw new CleanerError(
          'SOURCE_PARSE_ERROR',
          `a page checksum does not match in the Parquet row group that starts at row ${firstRow}; copy or download the file again`,
        );
      }
      // A matching checksum shows that the content is as it was written.
      if (header.crc === undefined) checkContent(content, header, layout);
      reader.offset += header.compressed_page_size;
    }
    if (valueCount < column.num_values || valueCount < group.num_rows) throw new RangeError('values are missing');
  }
}

/** Returns the number of values in a data page, including nulls. */
function checkHeader(header: PageHeader): number {
  const { data_page_header: v1, dictionary_page_header: dictionary, data_page_header_v2: v2 } = header;
  const counts = [header.uncompressed_page_size, header.compressed_page_size];
  for (const page of [v1, dictionary, v2]) if (page) counts.push(page.num_values);
  if (v2) counts.push(v2.num_nulls, v2.num_rows, v2.definition_levels_byte_length, v2.repetition_levels_byte_length);
  if (!counts.every((count) => Number.isInteger(count) && count >= 0)) throw new RangeError('invalid page header');
  return (v1 ?? v2)?.num_values ?? 0;
}

function checkContent(content: Uint8Array, header: PageHeader, layout: ColumnLayout): void {
  const { data_page_header: v1, data_page_header_v2: v2, uncompressed_page_size: size } = header;
  const { codec, maxRepetitionLevel, maxDefinitionLevel } = layout;
  if (v1) {
    const reader = createReader(decompressPage(content, size, codec, CODECS));
    countMaxLevels(reader, maxRepetitionLevel, v1.num_values);
    checkValues(reader, v1.encoding, countMaxLevels(reader, maxDefinitionLevel, v1.num_values));
  } else if (v2) {
    // In version 2 the levels are not compressed.
    const { repetition_levels_byte_length: repetitionBytes, definition_levels_byte_length: definitionBytes } = v2;
    countMaxLevels(createReader(content), maxRepetitionLevel, v2.num_values, repetitionBytes);
    const levelReader = createReader(content.subarray(repetitionBytes));
    const valueCount = countMaxLevels(levelReader, maxDefinitionLevel, v2.num_values, definitionBytes);
    if (layout.isFlat && valueCount !== v2.num_values - v2.num_nulls) throw new RangeError('invalid null count');
    if (v2.encoding === 'PLAIN' || valueCount === 0) return;
    const levelBytes = repetitionBytes + definitionBytes;
    const values = content.subarray(levelBytes);
    const page = v2.is_compressed === false ? values : decompressPage(values, size - levelBytes, codec, CODECS);
    checkValues(createReader(page), v2.encoding, valueCount);
  }
}
