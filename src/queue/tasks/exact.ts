import { join } from 'node:path';
import { SIGNATURE_LENGTH } from '../../text/minhash.ts';
import { HashTable, NOT_FOUND } from '../../util/hash-table.ts';
import { FILES, forEachRow, HAS_FINGERPRINT, HASH_WORDS, readFlags } from '../shard-files.ts';
import { Uint32Reader, Uint32Writer } from '../uint32-file.ts';
import { RESULT_FILE, type TaskRunner, type WorkDirectory } from '../work-directory.ts';

export const countExactTasks = ({ plan, layout }: WorkDirectory): number =>
  plan.options.exactDedup ? layout.partitions : 0;

/** For one partition of the hashes, writes each exact copy and the first record with its hash, as `near` writes pairs. */
export const findExactCopies: TaskRunner = (work, partition, directory) => {
  const { partitions } = work.layout;
  const flags = readFlags(work);
  const firstPositions = new HashTable();
  const hash = new Uint32Array(HASH_WORDS);
  using pairs = new Uint32Writer(join(directory, RESULT_FILE));
  forEachRow(work, FILES.hashes, (reader, position) => {
    if (reader.fill(hash)[0] % partitions !== partition || !(flags[position] & HAS_FINGERPRINT)) return;
    const firstPosition = firstPositions.get(hash);
    if (firstPosition === NOT_FOUND) return firstPositions.set(hash, position);
    pairs.write(position);
    pairs.write(firstPosition);
    pairs.write(SIGNATURE_LENGTH);
  });
};

export function forEachExactCopy(work: WorkDirectory, visit: (position: number) => void): void {
  for (let partition = 0; partition < countExactTasks(work); partition++) {
    using pairs = new Uint32Reader(work.getTaskPath('exact', partition));
    const pair = new Uint32Array(3);
    while (pairs.peek() !== undefined) visit(pairs.fill(pair)[0]);
  }
}
