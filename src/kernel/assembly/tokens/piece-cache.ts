// Two caches of token counts: two-way for short pieces, direct-mapped for long ones. A slot holds the piece's bytes beside its count, so a hit is exact.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers
import { LONG_CACHE, LONG_SLOT_BITS, SHORT_BUCKET_BITS, SHORT_CACHE } from '../../token-layout';

/** A slot is the piece padded with zeros, then a byte for its length and a byte for its count. */
export const MAX_SHORT_PIECE_BYTES = 14;
const MAX_LONG_PIECE_BYTES = 62;
/** 64 bytes of ones and 64 of zeros: a load at `64 - length` masks `length` bytes. */
const MASKS = memory.data(128, 16);
memory.fill(MASKS, 0xff, 64);

/** The 16 bytes from `offset` of the piece, with those past its end set to 0. */
function loadMasked(start: usize, length: usize, offset: usize): v128 {
  return v128.and(v128.load(start + offset), v128.load(offset - length + 64, MASKS));
}

function hashVector(bytes: v128): u64 {
  return (
    <u64>i64x2.extract_lane(bytes, 0) * 0x9e3779b97f4a7c15 + <u64>i64x2.extract_lane(bytes, 1) * 0xc2b2ae3d27d4eb4f
  );
}

/** Returns the count in `entry` if its other 15 bytes equal those of `key`, else 0. Branchless. */
function matchEntry(entry: v128, key: v128): i32 {
  const isHit = (i8x16.bitmask(i8x16.eq(entry, key)) & 0x7fff) === 0x7fff;
  return <i32>i8x16.extract_lane_u(entry, 15) & -(<i32>isHit);
}

/** A piece above `MAX_SHORT_PIECE_BYTES` gets a key that is never stored. */
export function createShortKey(start: usize, length: usize): v128 {
  const clampedLength = min<usize>(length, MAX_SHORT_PIECE_BYTES + 1);
  return i8x16.replace_lane(inline.always(loadMasked(start, clampedLength, 0)), 14, <i8>clampedLength);
}

export function getShortBucket(region: usize, key: v128): usize {
  return region + SHORT_CACHE + ((<usize>(inline.always(hashVector(key)) >> (64 - SHORT_BUCKET_BITS))) << 5);
}

/** Returns 0 on a miss. */
export function readShortBucket(bucket: usize, key: v128): i32 {
  return inline.always(matchEntry(v128.load(bucket), key)) | inline.always(matchEntry(v128.load(bucket, 16), key));
}

/** Evicts the older of the bucket's two entries. */
export function writeShortBucket(bucket: usize, key: v128, tokenCount: i32): void {
  v128.store(bucket, v128.load(bucket), 16);
  v128.store(bucket, i8x16.replace_lane(key, 15, <i8>tokenCount));
}

function getLongSlot(region: usize, start: usize, length: usize): usize {
  let hash: u64 = 0;
  for (let offset: usize = 0; offset < 64; offset += 16)
    hash = rotl<u64>(hash, 23) + inline.always(hashVector(inline.always(loadMasked(start, length, offset))));
  return region + LONG_CACHE + ((<usize>((hash * 0x9e3779b97f4a7c15) >> (64 - LONG_SLOT_BITS))) << 6);
}

function createLongKeyEnd(start: usize, length: usize): v128 {
  return i8x16.replace_lane(inline.always(loadMasked(start, length, 48)), 14, <i8>length);
}

/** Returns 0 on a miss. */
function readLongSlot(slot: usize, start: usize, length: usize): i32 {
  let differences = i8x16.splat(0);
  for (let offset: usize = 0; offset < 48; offset += 16)
    differences = v128.or(
      differences,
      v128.xor(v128.load(slot + offset), inline.always(loadMasked(start, length, offset))),
    );
  return v128.any_true(differences)
    ? 0
    : inline.always(matchEntry(v128.load(slot, 48), inline.always(createLongKeyEnd(start, length))));
}

function writeLongSlot(slot: usize, start: usize, length: usize, tokenCount: i32): void {
  for (let offset: usize = 0; offset < 48; offset += 16)
    v128.store(slot + offset, inline.always(loadMasked(start, length, offset)));
  v128.store(slot, i8x16.replace_lane(createLongKeyEnd(start, length), 15, <i8>tokenCount), 48);
}

/** Returns 0 on a miss. */
export function readCachedCount(region: usize, start: usize, length: usize): i32 {
  if (length > <usize>MAX_LONG_PIECE_BYTES) return 0;
  if (length > <usize>MAX_SHORT_PIECE_BYTES) return readLongSlot(getLongSlot(region, start, length), start, length);
  const key = inline.always(createShortKey(start, length));
  return inline.always(readShortBucket(inline.always(getShortBucket(region, key)), key));
}

/** `length` is at most `MAX_LONG_PIECE_BYTES`. */
export function writeCachedCount(region: usize, start: usize, length: usize, tokenCount: i32): void {
  if (length > <usize>MAX_SHORT_PIECE_BYTES) {
    writeLongSlot(getLongSlot(region, start, length), start, length, tokenCount);
    return;
  }
  const key = inline.always(createShortKey(start, length));
  const bucket = inline.always(getShortBucket(region, key));
  // Two lanes may have merged the same piece.
  if (inline.always(readShortBucket(bucket, key)) === 0) writeShortBucket(bucket, key, tokenCount);
}
