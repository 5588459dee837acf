// Byte-pair encoding of several short pieces in turns; see merge.ts. Each merge waits for a lookup in a table that is
// larger than the CPU cache, and the lookups of different pieces can be in flight together.
import { BYTE_RANKS, NO_TOKEN, PAIR_RANKS } from '../../token-layout';
import { findMergedRank } from './merge-table';
import { writeCachedCount } from './piece-cache';

/** The live parts of a piece, and its end, are bits of one 64-bit mask. */
export const MAX_LANE_BYTES = 62;
const LANE_COUNT = 8;
const OFFSET_BITS = 6;
const NO_MERGE = NO_TOKEN << OFFSET_BITS;

/** A piece that is being merged. Two int32 arrays with an element per part follow it. */
@unmanaged
class Lane {
  parts: u64;
  start: usize;
  length: i32;
}

// As byte offsets in a lane.
/** The rank of each part's merge with the next part, above its own offset, so that the minimum is the leftmost. */
const CANDIDATES = 16;
const PART_RANKS = CANDIDATES + 4 * (MAX_LANE_BYTES + 18);
const LANE_BYTES = PART_RANKS + 4 * (MAX_LANE_BYTES + 2);
const LANES = memory.data(LANE_COUNT * LANE_BYTES, 16);
/** The address of each lane. The first `activeCount` have a piece. */
const LANE_ADDRESSES = memory.data(4 * LANE_COUNT, 4);
for (let index = 0; index < LANE_COUNT; index++) store<usize>(4 * index, LANES + index * LANE_BYTES, LANE_ADDRESSES);

/** The candidate of `part` in a lane is to be the merge of the ranks `left` and `right`. */
@unmanaged
class Lookup {
  candidate: usize;
  part: i32;
  left: i32;
  right: i32;
}

const LOOKUP_BYTES = 16;
const LOOKUPS = memory.data(2 * LANE_COUNT * LOOKUP_BYTES, 16);

let activeCount = 0;

/** Starts to merge a piece of up to `MAX_LANE_BYTES`. Returns the token count of any pieces that were completed. */
export function enqueuePiece(region: usize, start: usize, length: i32): i32 {
  const address = load<usize>(4 * activeCount++, LANE_ADDRESSES);
  const lane = changetype<Lane>(address);
  lane.parts = ((<u64>2) << length) - 1;
  lane.start = start;
  lane.length = length;
  for (let part = 0; part < length; part++) {
    const pairRank = load<i32>(region + 4 * <usize>load<u16>(start + part), PAIR_RANKS);
    store<i32>(address + 4 * part, (pairRank << OFFSET_BITS) | part, CANDIDATES);
    store<i32>(address + 4 * part, load<i32>(region + 4 * <usize>load<u8>(start + part), BYTE_RANKS), PART_RANKS);
  }
  for (let offset = 0; offset < 64; offset += 16)
    v128.store(address + 4 * (length - 1) + offset, i32x4.splat(NO_MERGE), CANDIDATES);
  return activeCount < LANE_COUNT ? 0 : mergeUntil(region, LANE_COUNT - 1);
}

/** Merges until at most `maxActiveCount` pieces are left. Caches the counts of the others, and returns their sum. */
export function mergeUntil(region: usize, maxActiveCount: i32): i32 {
  let tokenCount = 0;
  while (activeCount > maxActiveCount) {
    let lookupsEnd = LOOKUPS;
    for (let index = activeCount - 1; index >= 0; index--) {
      const lane = changetype<Lane>(load<usize>(4 * index, LANE_ADDRESSES));
      const best = findBestCandidate(lane);
      if (best < NO_MERGE) lookupsEnd = mergeParts(lane, best, lookupsEnd);
      else tokenCount += releaseLane(region, index);
    }
    for (let address = LOOKUPS; address < lookupsEnd; address += LOOKUP_BYTES) {
      const lookup = changetype<Lookup>(address);
      const left = lookup.left;
      const right = lookup.right;
      const rank = inline.always(findMergedRank(region, left, right));
      store<i32>(lookup.candidate, (rank << OFFSET_BITS) | lookup.part);
    }
  }
  return tokenCount;
}

function findBestCandidate(lane: Lane): i32 {
  let minima = i32x4.splat(NO_MERGE);
  let address = changetype<usize>(lane) + CANDIDATES;
  const end = address + 4 * (lane.length - 1);
  do {
    minima = i32x4.min_s(minima, i32x4.min_s(v128.load(address), v128.load(address, 16)));
    minima = i32x4.min_s(minima, i32x4.min_s(v128.load(address, 32), v128.load(address, 48)));
    address += 64;
  } while (address < end);
  minima = i32x4.min_s(minima, v128.shuffle<i32>(minima, minima, 2, 3, 0, 1));
  return i32x4.extract_lane(i32x4.min_s(minima, v128.shuffle<i32>(minima, minima, 1, 0, 3, 2)), 0);
}

/** Writes a lookup at `output` if `isNeeded`, and returns the address of the next one. Branchless. */
function appendLookup(output: usize, lane: Lane, part: i32, nextPart: i32, isNeeded: bool): usize {
  const lookup = changetype<Lookup>(output);
  const address = changetype<usize>(lane);
  lookup.candidate = address + CANDIDATES + 4 * part;
  lookup.part = part;
  lookup.left = load<i32>(address + 4 * part, PART_RANKS);
  lookup.right = load<i32>(address + 4 * nextPart, PART_RANKS);
  return output + <usize>isNeeded * LOOKUP_BYTES;
}

/** Applies the candidate `best`, and appends the lookups of the new part with its neighbours at `lookups`. */
function mergeParts(lane: Lane, best: i32, lookups: usize): usize {
  const address = changetype<usize>(lane);
  const part = best & ((1 << OFFSET_BITS) - 1);
  const laterParts = lane.parts & ((<u64>-2) << part);
  const absorbed = <i32>ctz(laterParts);
  const following = <i32>ctz(laterParts & (laterParts - 1));
  const preceding = 63 - <i32>clz((lane.parts & ~((<u64>-1) << part)) | 1);
  lane.parts ^= (<u64>1) << absorbed;
  store<i32>(address + 4 * part, best >> OFFSET_BITS, PART_RANKS);
  store<i32>(address + 4 * part, NO_MERGE, CANDIDATES);
  store<i32>(address + 4 * absorbed, NO_MERGE, CANDIDATES);
  const next = appendLookup(lookups, lane, part, following, following < lane.length);
  return appendLookup(next, lane, preceding, part, part > 0);
}

/** Caches and returns the token count of the lane at `index`, and moves it behind the active lanes. */
function releaseLane(region: usize, index: i32): i32 {
  const lane = changetype<Lane>(load<usize>(4 * index, LANE_ADDRESSES));
  activeCount--;
  store<usize>(4 * index, load<usize>(4 * activeCount, LANE_ADDRESSES), LANE_ADDRESSES);
  store<usize>(4 * activeCount, changetype<usize>(lane), LANE_ADDRESSES);
  const tokenCount = <i32>popcnt(lane.parts) - 1;
  writeCachedCount(region, lane.start, lane.length, tokenCount);
  return tokenCount;
}
