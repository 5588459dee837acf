// The table of merges. It holds only the last merge of each token's own encoding: byte-pair encoding never forms a
// token from any other two parts, because the merges inside the token's bytes do not depend on the bytes around them.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers
import { MERGE_BUCKET_BITS, MERGES, NO_TOKEN, RANK_BITS } from '../../token-layout';

const MAX_EVICTION_COUNT = 10_000;

/** An entry is this key, with `NO_TOKEN` minus the merged rank in its low bits. An empty slot is 0. */
function createKey(left: i32, right: i32): u64 {
  return (((<u64>(left + 1)) << RANK_BITS) | <u64>right) << RANK_BITS;
}

/** `choice` is 0 or 1. */
function getBucket(region: usize, key: u64, choice: i32): usize {
  const hash = (key >> RANK_BITS) * (choice === 0 ? <u64>0x9e3779b97f4a7c15 : <u64>0xc2b2ae3d27d4eb4f);
  return region + MERGES + ((<usize>(hash >> (64 - MERGE_BUCKET_BITS))) << 4);
}

/** The rank of the token that `left` and `right` merge into, or `NO_TOKEN`. Branchless. */
export function findMergedRank(region: usize, left: i32, right: i32): i32 {
  const key = inline.always(createKey(left, right));
  const keys = i64x2.splat(key);
  const first = v128.xor(v128.load(inline.always(getBucket(region, key, 0))), keys);
  const second = v128.xor(v128.load(inline.always(getBucket(region, key, 1))), keys);
  const zero = i64x2.splat(0);
  const matches = v128.or(
    v128.and(first, i64x2.eq(i64x2.shr_u(first, RANK_BITS), zero)),
    v128.and(second, i64x2.eq(i64x2.shr_u(second, RANK_BITS), zero)),
  );
  return NO_TOKEN - (i32x4.extract_lane(matches, 0) | i32x4.extract_lane(matches, 2));
}

/** Returns false if the table is full. */
export function insertMerge(region: usize, left: i32, right: i32, rank: i32): bool {
  let entry = createKey(left, right) | <u64>(NO_TOKEN - rank);
  let random = <u32>rank;
  for (let evictionCount = 0; evictionCount < MAX_EVICTION_COUNT; evictionCount++) {
    random = random * 1664525 + 1013904223;
    let slot = getBucket(region, entry, random >> 31);
    slot += load<u64>(slot) === 0 ? 0 : load<u64>(slot + 8) === 0 ? 8 : (random >> 27) & 8;
    const evicted = load<u64>(slot);
    store<u64>(slot, entry);
    if (evicted === 0) return true;
    entry = evicted;
  }
  return false;
}
