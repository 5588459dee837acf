// The files that the analysis of a shard writes, and their readers for the later phases.

import { deserialize } from 'node:v8';
import { RecordCache } from '../dedup/record-cache.ts';
import type { RowAnalysis } from '../pipeline/analyzer.ts';
import { parseSerializedText } from '../text/json-string.ts';
import { RandomAccessReader, Uint32Reader } from './uint32-file.ts';
import type { WorkDirectory } from './work-directory.ts';

/** Unless a comment says otherwise, each has an element for every row. */
export const FILES = {
  /** Batches of analyses, each after its bytes and rows. */
  analyses: 'analyses',
  flags: 'flags',
  hashes: 'hashes',
  band: (band: number): string => `band-${band}`,
  /** The output of `encodeRecord`; `recordEnds` has a zero and then each end offset, as doubles. */
  records: 'records',
  recordEnds: 'record-ends',
  /** A hash and its row, for each chunk (`textHash` with `chunkDedup`) and for each id. */
  chunks: 'chunks',
  ids: 'ids',
};

export const HASH_WORDS = 3;
export const HAS_FINGERPRINT = 1;
export const HAS_SIGNATURE = 2;
export const PASSES_FILTERS = 4;

export interface ShardResult {
  rows: number;
  chunks: number;
  format: string | null;
  encoding: string | null;
  warnings: readonly string[];
}

/** Calls `visit` for each row of the file `name` in every shard, with the row's position in the run. */
export function forEachRow(
  work: WorkDirectory,
  name: string,
  visit: (reader: Uint32Reader, position: number) => void,
): void {
  const { starts } = work.layout;
  work.plan.shards.forEach((_, shard) => {
    using reader = new Uint32Reader(work.getTaskPath('analyze', shard, name));
    for (let position = starts[shard]; position < starts[shard + 1]; position++) visit(reader, position);
  });
}

export function readFlags(work: WorkDirectory): Uint8Array {
  const flags = new Uint8Array(work.recordCount);
  forEachRow(work, FILES.flags, (reader, position) => {
    flags[position] = reader.next();
  });
  return flags;
}

export function* readAnalyses(work: WorkDirectory, shard: number, fromRow = 0): Generator<RowAnalysis[]> {
  using reader = new RandomAccessReader();
  const path = work.getTaskPath('analyze', shard, FILES.analyses);
  const { starts } = work.layout;
  for (let [row, offset] = [0, 0]; row < starts[shard + 1] - starts[shard];) {
    const [bytes, rows] = reader.read(path, offset, new Uint32Array(2));
    if (row + rows > fromRow)
      yield deserialize(reader.read(path, offset + 8, Buffer.allocUnsafe(bytes))).slice(Math.max(0, fromRow - row));
    offset += 8 + bytes;
    row += rows;
  }
}

export function readText(work: WorkDirectory, position: number): string | undefined {
  const { shard, row } = work.locateRecord(position);
  const [[analysis]] = readAnalyses(work, shard, row);
  return analysis ? parseSerializedText(analysis.textJson) : undefined;
}

/** Returns a cache of the records by position. Their `position` is not set, since a shard does not know it. */
export function openRecordCache(work: WorkDirectory, reader: RandomAccessReader): RecordCache {
  return new RecordCache((position) => {
    const { shard, row } = work.locateRecord(position);
    const [start, end] = reader.read(
      work.getTaskPath('analyze', shard, FILES.recordEnds),
      row * 8,
      new Float64Array(2),
    );
    return reader.read(work.getTaskPath('analyze', shard, FILES.records), start, Buffer.allocUnsafe(end - start));
  });
}
