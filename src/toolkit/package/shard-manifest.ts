import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { createReadError } from '../../io/file-errors.ts';
import { assertDistinctPaths } from '../../io/sinks/output-file.ts';
import { defineOperation, runOperation } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { nonEmptyText, required } from '../options/declare-option.ts';
import { outputFile } from '../options/shared-options.ts';
import { formatTimestamp } from '../reports/report-file.ts';
import { RowReader } from '../rows/row-reader.ts';
import { writeJsonFile } from '../rows/row-writer.ts';
import { type Checksum, computeChecksum } from './checksum.ts';

export interface ShardManifest {
  created_at: string;
  total_records: number;
  shards: ({ file: string; records: number } & Checksum)[];
}

/** The names of the JSONL files directly inside a directory, in order. */
export async function listShards(directory: string): Promise<string[]> {
  const entries = await readdir(directory, { withFileTypes: true }).catch((error) => {
    throw error.code === 'ENOTDIR'
      ? createInputError(`${directory} is not a directory.`)
      : createReadError(error, directory);
  });
  return entries
    .filter((entry) => !entry.isDirectory() && /^[^.].*\.jsonl(?:\.gz|\.zst)?$/.test(entry.name))
    .map(({ name }) => name)
    .sort();
}

const OPTIONS = {
  input: required(nonEmptyText(), 'directory of .jsonl, .jsonl.gz or .jsonl.zst files', {
    argument: '<directory>',
    role: 'input',
  }),
  output: outputFile,
};

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['manifest shards -o manifest.json'],
  run: ({ input, output }) => writeManifest(input, output),
  listInputFiles: async ({ input }) => (await listShards(input)).map((name) => join(input, name)),
});

export const makeManifest = (directory: string, output: string): Promise<ShardManifest> =>
  runOperation(operation, { input: directory, output });

async function writeManifest(directory: string, output: string): Promise<ShardManifest> {
  const names = await listShards(directory);
  if (names.length === 0) throw createInputError(`${directory} contains no .jsonl, .jsonl.gz or .jsonl.zst file.`);
  assertDistinctPaths(
    names.map((name) => join(directory, name)),
    [output],
  );
  const manifest: ShardManifest = { created_at: formatTimestamp(), total_records: 0, shards: [] };
  for (const file of names) {
    await using reader = await RowReader.open(join(directory, file));
    let records = 0;
    for await (const batch of reader.readRawBatches()) records += batch.length;
    manifest.shards.push({ file, records, ...(await computeChecksum(join(directory, file))) });
    manifest.total_records += records;
  }
  await writeJsonFile(output, manifest);
  return manifest;
}
