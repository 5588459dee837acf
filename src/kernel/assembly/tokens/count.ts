// Counts tokens: splits a batch of pieces, looks all of them up in the short cache, then resolves the misses.
import { matchByte, writeBitOffsets } from '../bit-masks';
import { prefetchAddresses } from '../prefetch';
import { countLongPieceTokens } from './merge';
import { findMergeBoundary } from './merge-boundaries';
import { enqueuePiece, MAX_LANE_BYTES, mergeUntil } from './merge-lanes';
import { createShortKey, getShortBucket, readCachedCount, readShortBucket } from './piece-cache';
import { findCl100kPieceEnd, findO200kPieceEnd } from './piece-end';
import { findPieceStarts } from './piece-starts';

const BATCH_PIECES = 512;
/** One step of `splitBatch` writes up to this many entries. */
const MAX_STEP_PIECES = 72;
/** The address of each piece of the batch, then the end of the last. */
const BOUNDARIES = memory.data(4 * (BATCH_PIECES + MAX_STEP_PIECES), 16);
/** The short-cache key and the address of the bucket of each piece of the batch. */
const KEYS = memory.data(16 * (BATCH_PIECES + MAX_STEP_PIECES), 16);
const BUCKETS = memory.data(4 * (BATCH_PIECES + MAX_STEP_PIECES), 16);
/** The cached count of each piece of the batch, or 0. */
const CACHED_COUNTS = memory.data(BATCH_PIECES + MAX_STEP_PIECES + 64, 16);

/** Fills `BOUNDARIES` from `start` on, and returns the address of its last entry. */
function splitBatch(start: usize, end: usize, kindsOffset: usize, isO200k: bool): usize {
  let last = BOUNDARIES;
  store<usize>(last, start);
  for (let address = start; address < end && last < BOUNDARIES + 4 * BATCH_PIECES;) {
    const starts = inline.always(findPieceStarts(address, kindsOffset, isO200k));
    const windowLength = <usize>(63 - clz(starts | 1));
    last = inline.always(writeBitOffsets(starts, address, last + 4, 4)) - 4;
    address += windowLength;
    // After a short window the next piece probably has a context that `findPieceStarts` does not handle.
    if (windowLength < 40) {
      address = isO200k ? findO200kPieceEnd(address, kindsOffset) : findCl100kPieceEnd(address, kindsOffset);
      last += 4;
      store<usize>(last, address);
    }
  }
  return last;
}

/** Counts the ranges of a piece that merge independently. The count of a range in a lane is returned by a later call. */
function countPieceTokens(region: usize, start: usize, end: usize, scratch: usize): i32 {
  let tokenCount = 0;
  for (let rangeStart = start; rangeStart < end;) {
    const length = findMergeBoundary(region, rangeStart, end) - rangeStart;
    const cachedCount = readCachedCount(region, rangeStart, length);
    if (cachedCount > 0) tokenCount += cachedCount;
    else if (length <= <usize>MAX_LANE_BYTES) tokenCount += enqueuePiece(region, rangeStart, <i32>length);
    else tokenCount += countLongPieceTokens(region, rangeStart, length, scratch);
    rangeStart += length;
  }
  return tokenCount;
}

/** Counts the pieces in `BOUNDARIES`, whose last entry is at `last`, as `countPieceTokens` does. */
function countBatchTokens(region: usize, last: usize, scratch: usize): i32 {
  let tokenCount = 0;
  const pieceCount = (last - BOUNDARIES) >> 2;
  for (let piece: usize = 0; piece < pieceCount; piece++) {
    const start = load<usize>(piece << 2, BOUNDARIES);
    const key = inline.always(createShortKey(start, load<usize>(piece << 2, BOUNDARIES + 4) - start));
    v128.store(piece << 4, key, KEYS);
    store<usize>(piece << 2, inline.always(getShortBucket(region, key)), BUCKETS);
  }
  prefetchAddresses(BUCKETS, BUCKETS + 4 * pieceCount);
  for (let piece: usize = 0; piece < pieceCount; piece++) {
    const cachedCount = inline.always(readShortBucket(load<usize>(piece << 2, BUCKETS), v128.load(piece << 4, KEYS)));
    tokenCount += cachedCount;
    store<u8>(piece, cachedCount, CACHED_COUNTS);
  }
  for (let group: usize = 0; group < pieceCount; group += 64) {
    for (let misses = matchByte(CACHED_COUNTS + group, 0); misses !== 0; misses &= misses - 1) {
      const piece = group + <usize>ctz(misses);
      if (piece >= pieceCount) break;
      const entry = BOUNDARIES + 4 * piece;
      tokenCount += countPieceTokens(region, load<usize>(entry), load<usize>(entry, 4), scratch);
    }
  }
  return tokenCount;
}

/** `kinds` is the output of `classifyBytes`, and `region` has the layout of ../../token-layout.ts. */
export function countTokens(
  text: usize,
  length: usize,
  kinds: usize,
  region: usize,
  isO200k: bool,
  scratch: usize,
): i32 {
  let tokenCount = 0;
  for (let start = text; start < text + length;) {
    const last = splitBatch(start, text + length, kinds - text, isO200k);
    tokenCount += countBatchTokens(region, last, scratch);
    start = load<usize>(last);
  }
  return tokenCount + mergeUntil(region, 0);
}
