import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BandBuckets } from '../../src/dedup/band-buckets.ts';
import { Random } from '../../src/util/random.ts';

test('the buckets hold the latest and first 32 entries of each key while the tables grow', () => {
  const random = new Random(3);
  const bandCount = 3;
  const buckets = new BandBuckets(bandCount);
  const expectedBuckets = Array.from({ length: bandCount }, () => new Map());
  // The extreme keys hash to the first and last slot of a table.
  const commonKeys = [0, 1, -1, -2, -3, 12345];
  for (let entry = 0; entry < 12_000; entry++) {
    const expected = expectedBuckets.flatMap((entriesByKey, band) => {
      const isCommon = random.nextInt(50) === 0;
      buckets.keys[band] = isCommon ? commonKeys[random.nextInt(6)] : Math.imul(random.nextInt(40_000), 0x9e3779b1);
      const entries = entriesByKey.getOrInsert(buckets.keys[band], []);
      const candidates = [...(entries.length > 32 ? entries.slice(0, 32) : []), ...entries.slice(-32)].reverse();
      entries.push(entry);
      return candidates;
    });
    assert.equal(buckets.findBuckets(), expected.length > 0);
    assert.deepEqual(buckets.collectCandidates(), expected);
    buckets.addEntry(entry);
  }
});
