import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createWriteError } from '../../io/file-errors.ts';
import { assertLocalPath } from '../../io/locations.ts';
import { assertDistinctPaths, OutputFile } from '../../io/sinks/output-file.ts';
import { createTempDirectory } from '../../io/temp-directory.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { integer, nonEmptyText, toggle, withDefault } from '../options/declare-option.ts';
import { inputFile, readOptions } from '../options/shared-options.ts';
import { RowReader } from '../rows/row-reader.ts';

const SHARD_NAME = /^shard-\d{5,}\.jsonl(?:\.gz)?$/;
/** One less than libuv's default thread count, which leaves a thread for reading. */
const MAX_COMPRESSING_SHARDS = 3;

const OPTIONS = {
  input: inputFile,
  outdir: withDefault(nonEmptyText(), 'shards', 'directory for the shards; its existing shards are replaced', {
    valueName: 'directory',
    role: 'output',
  }),
  size: withDefault(integer({ min: 1 }), 5000, 'rows in each shard', { valueName: 'rows' }),
  gzip: toggle('compress each shard'),
  ...readOptions,
};

export interface ShardReport {
  outdir: string;
  shard_size: number;
  gzip: boolean;
  shard_count: number;
  total_records: number;
  invalid_json_rows: number;
  shards: string[];
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['shard data.jsonl --outdir shards --size 5000 --gzip'],
  run: shardRows,
});

export type ShardOptions = LibraryOptions<typeof OPTIONS, 'input' | 'outdir'>;

/** Replaces only the shards in `outdir`. The old shards remain until all new ones are written. */
export const shardJsonl = (input: string, outdir: string, options: ShardOptions = {}): Promise<ShardReport> =>
  runOperation(operation, { ...options, input, outdir });

async function shardRows(params: Params<typeof OPTIONS>): Promise<ShardReport> {
  const { input, outdir } = params;
  const throwWriteError = (error: unknown): never => {
    throw createWriteError(error, outdir);
  };
  await using reader = await RowReader.open(input, { ...params, selectedFields: [] });
  assertLocalPath(outdir);
  await mkdir(outdir, { recursive: true }).catch(throwWriteError);
  const oldShards = (await readdir(outdir).catch(throwWriteError)).filter((name) => SHARD_NAME.test(name));
  assertDistinctPaths(
    [input],
    oldShards.map((name) => join(outdir, name)),
  );

  using staging = await Promise.try(createTempDirectory, outdir).catch(throwWriteError);
  const shards = await writeShards(reader, staging.path, params);
  for (const name of shards) await rename(join(staging.path, name), join(outdir, name)).catch(throwWriteError);
  for (const name of new Set(oldShards).difference(new Set(shards)))
    await rm(join(outdir, name)).catch(throwWriteError);
  return {
    outdir,
    shard_size: params.size,
    gzip: params.gzip,
    shard_count: shards.length,
    total_records: reader.validRows,
    invalid_json_rows: reader.invalidRows,
    shards: shards.map((name) => join(outdir, name)),
  };
}

async function writeShards(
  reader: RowReader,
  directory: string,
  { size, gzip }: Params<typeof OPTIONS>,
): Promise<string[]> {
  const names: string[] = [];
  const pending: Buffer[] = [];
  /** The last is being written. The others are being committed, so that several are compressed at once. */
  const openShards: { file: OutputFile; committed?: Promise<void> }[] = [];
  let file: OutputFile | undefined;
  let rowCount = 0;
  const commitShard = async (maxOpenCount: number): Promise<void> => {
    const last = openShards.at(-1);
    if (last) last.committed = last.file.commit();
    // The rejection is thrown when the shard is awaited.
    last?.committed?.catch(() => {});
    while (openShards.length > maxOpenCount) {
      await openShards[0].committed;
      openShards.shift();
    }
  };
  const writePending = async (): Promise<void> => {
    for (const json of pending.splice(0)) {
      if (!file || rowCount % size === 0) {
        await commitShard(MAX_COMPRESSING_SHARDS - 1);
        const name = `shard-${String(names.length).padStart(5, '0')}.jsonl${gzip ? '.gz' : ''}`;
        file = await OutputFile.open(join(directory, name));
        openShards.push({ file });
        names.push(name);
      }
      file.writeLine(json);
      rowCount++;
    }
    await file?.drain();
  };
  try {
    await reader.forEachRow(({ json }) => pending.push(json), writePending);
    await commitShard(0);
  } finally {
    await Promise.allSettled(openShards.map(({ committed }) => committed));
    for (const shard of openShards) await shard.file[Symbol.asyncDispose]();
  }
  return names;
}
