import { createReadStream } from 'node:fs';
import { createStructType } from '../../io/formats/column-types.ts';
import { encodeTable, inferRowType } from '../../io/formats/table-writer.ts';
import { type FileRuntime, writeRunFile } from './run-files.ts';

export interface JsonlPart {
  name: string;
  path: string;
}

/** Saves each part as Parquet, all with one schema so that they load as one dataset. Returns the new names. */
export async function savePartsAsParquet(runtime: FileRuntime, parts: JsonlPart[]): Promise<string[]> {
  const rowType = createStructType();
  for (const { path } of parts) await inferRowType(createReadStream(path), rowType);
  return Array.fromAsync(parts, ({ name, path }) =>
    writeRunFile(runtime, name.replace(/\.jsonl$/, '.parquet'), async (file) => {
      for await (const bytes of encodeTable(createReadStream(path), rowType, 'parquet')) file.write(bytes);
    }),
  );
}
