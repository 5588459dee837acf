import { join } from 'node:path';
import { BandBuckets } from '../../dedup/band-buckets.ts';
import { computeBandLayout, estimateSimilarity } from '../../dedup/bands.ts';
import { SIGNATURE_LENGTH } from '../../text/minhash.ts';
import { ensureCapacity } from '../../util/columns.ts';
import { FILES, forEachRow, HAS_SIGNATURE, openRecordCache, PASSES_FILTERS, readFlags } from '../shard-files.ts';
import { RandomAccessReader, Uint32Writer } from '../uint32-file.ts';
import { RESULT_FILE, type TaskRunner, type WorkDirectory } from '../work-directory.ts';
import { forEachExactCopy } from './exact.ts';

export const countNearTasks = ({ plan: { options }, layout }: WorkDirectory): number =>
  options.nearDedup ? computeBandLayout(options.nearDupThreshold).bands * layout.partitions : 0;

/**
 * For one partition of one band's buckets, writes the verified pairs in input order: the later position, the earlier one,
 * and their equal lanes. Whether the earlier one was itself kept is not known here.
 */
export const findSimilarPairs: TaskRunner = (work, index, directory) => {
  const { partitions } = work.layout;
  const [band, partition] = [Math.floor(index / partitions), index % partitions];
  const flags = readFlags(work);
  forEachExactCopy(work, (position) => {
    flags[position] = 0;
  });
  using reader = new RandomAccessReader();
  const records = openRecordCache(work, reader);
  using pairs = new Uint32Writer(join(directory, RESULT_FILE));
  const buckets = new BandBuckets();
  let positions = new Uint32Array(1024);
  let entryCount = 0;

  function writePairs(position: number, candidates: number[]): void {
    const signature = records.get(position).lanePairs;
    for (const entry of candidates) {
      const earlier = positions[entry];
      if (!(flags[earlier] & PASSES_FILTERS)) continue;
      const similarity = estimateSimilarity(
        signature,
        records.get(earlier).lanePairs,
        work.plan.options.nearDupThreshold,
      );
      if (similarity > 0) for (const word of [position, earlier, similarity * SIGNATURE_LENGTH]) pairs.write(word);
    }
  }

  forEachRow(work, FILES.band(band), (keys, position) => {
    const key = keys.next() | 0;
    // The bucket table uses the key's high bits.
    if (!(flags[position] & HAS_SIGNATURE) || (key & 0x3ff) % partitions !== partition) return;
    if (buckets.findBucket(key)) writePairs(position, buckets.collectCandidates());
    positions = ensureCapacity(positions, entryCount + 1);
    positions[entryCount] = position;
    buckets.addEntry(entryCount++);
  });
};
