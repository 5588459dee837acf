import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HashTable } from '../../util/hash-table.ts';
import { FILES, HASH_WORDS } from '../shard-files.ts';
import { Uint32Reader, Uint32Writer } from '../uint32-file.ts';
import { RESULT_FILE, readJson, type TaskRunner, type WorkDirectory } from '../work-directory.ts';
import { DecisionReader } from './resolve.ts';

const EARLIER_COUNTS_FILE = 'earlier-counts';

export const countRepeatTasks = ({ plan: { options }, layout }: WorkDirectory): number =>
  options.chunking || options.idField !== undefined ? layout.repeatPartitions : 0;

/** For one partition of the hashes, counts repeated ids, and how often a shard's chunks occur in earlier shards. */
export const countRepeats: TaskRunner = (work, partition, directory) => {
  const [ids, chunks] = [new HashTable(), new HashTable()];
  const hash = new Uint32Array(HASH_WORDS);
  using earlierCounts = new Uint32Writer(join(directory, EARLIER_COUNTS_FILE));
  let repeatedIds = 0;

  function forEachInPartition(shard: number, name: string, visit: (row: number) => void): void {
    using reader = new Uint32Reader(work.getTaskPath('analyze', shard, name));
    while (reader.peek() !== undefined) {
      const isInPartition = reader.fill(hash)[0] % work.layout.repeatPartitions === partition;
      const row = reader.next();
      if (isInPartition) visit(row);
    }
  }

  work.plan.shards.forEach((_, shard) => {
    forEachInPartition(shard, FILES.ids, () => {
      if (ids.incrementCount(hash) > 0) repeatedIds++;
    });
    using decisions = new DecisionReader(work, shard);
    const shardCounts = new HashTable();
    let [nextRow, isDuplicate] = [0, false];
    forEachInPartition(shard, FILES.chunks, (row) => {
      for (; nextRow <= row; nextRow++) isDuplicate = decisions.next()?.reason !== undefined;
      if (isDuplicate) return;
      const earlierCount = chunks.incrementCount(hash);
      if (shardCounts.incrementCount(hash) === 0 && earlierCount > 0)
        earlierCounts.writeArray(Uint32Array.of(shard, ...hash, earlierCount));
    });
  });
  writeFileSync(join(directory, RESULT_FILE), `${repeatedIds}`);
};

export function readEarlierChunkCounts(work: WorkDirectory, shard: number): HashTable {
  const chunkCounts = new HashTable();
  const words = new Uint32Array(HASH_WORDS + 2);
  for (let partition = 0; partition < countRepeatTasks(work); partition++) {
    using earlierCounts = new Uint32Reader(work.getTaskPath('repeats', partition, EARLIER_COUNTS_FILE));
    while ((earlierCounts.peek() ?? Infinity) <= shard) {
      if (earlierCounts.fill(words)[0] === shard) chunkCounts.set(words.subarray(1), words[HASH_WORDS + 1]);
    }
  }
  return chunkCounts;
}

export const sumRepeatedIds = (work: WorkDirectory): number =>
  Array.from({ length: countRepeatTasks(work) }, (_, partition) =>
    readJson<number>(work.getTaskPath('repeats', partition)),
  ).reduce((a, b) => a + b, 0);
