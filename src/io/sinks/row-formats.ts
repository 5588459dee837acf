import { createReadStream } from 'node:fs';
import { CleanerError } from '../../core/errors.ts';
import { getExtension } from '../formats/file-names.ts';
import { splitJsonLines } from '../formats/jsonl.ts';
import type { TableFormat } from '../formats/table-writer.ts';
import { type Destination, openSpool } from './destination.ts';

const CONVERTED_EXTENSIONS = ['.parquet', '.csv', '.tsv', '.json'];
/** Any other extension, such as `.txt` or `.out`, names no format and gets JSONL. */
const UNSUPPORTED_EXTENSION =
  /^\.(?:xls[xmb]?|ods|arrow|feather|ipc|avro|orc|pq|xml|html?|md|pdf|docx?|ya?ml|toml|warc|wet|db|sqlite3?|duckdb|pkl|pickle|h5|tfrecords?|zip|tar|tgz|bz2|xz|lz4|7z|br)$/;

/** Throws if the extension of `path` names a format that rows cannot be written in. */
export function checkRowFormat(path: string): void {
  const extension = getExtension(path);
  if (!UNSUPPORTED_EXTENSION.test(extension)) return;
  throw new CleanerError(
    'INVALID_INPUT',
    `cannot write ${extension} files; name the output .jsonl, .json, .csv, .tsv or .parquet`,
  );
}

/** Wraps `destination` so that the JSONL written to it is stored in the format that the extension of `path` names. */
export function convertByExtension(path: string, destination: Destination): Destination {
  const extension = getExtension(path);
  if (!CONVERTED_EXTENSIONS.includes(extension)) return destination;
  const convert = async (jsonlPath: string): Promise<void> => {
    for await (const bytes of encodeRows(jsonlPath, extension.slice(1) as TableFormat | 'json')) {
      destination.write(bytes);
      await destination.drain?.();
    }
    await destination.commit();
  };
  return openSpool(convert, () => destination.discard());
}

async function* encodeRows(jsonlPath: string, format: TableFormat | 'json'): AsyncGenerator<Uint8Array> {
  if (format !== 'json') {
    const { encodeTable, inferRowType } = await import('../formats/table-writer.ts');
    const rowType = await inferRowType(createReadStream(jsonlPath));
    return yield* encodeTable(createReadStream(jsonlPath), rowType, format);
  }
  const [opening, separator] = ['[\n', ',\n'].map((text) => Buffer.from(text));
  let rowCount = 0;
  for await (const rows of splitJsonLines(createReadStream(jsonlPath))) {
    yield Buffer.concat(rows.flatMap(({ json }) => [rowCount++ === 0 ? opening : separator, json]));
  }
  yield Buffer.from(rowCount === 0 ? '[]\n' : '\n]\n');
}
