// MinHash signatures. Users' indexes store them, so no constant here may change.
import { SHINGLE_WORDS, SIGNATURE_LENGTH } from '../word-layout';
import { mixLanes } from './words';

const SHINGLE_BASE = 0x9e3779b1;
/** Small enough to stay in the L1 cache while `updateMinima` passes over it eight times. */
const BLOCK_SHINGLES = 2048;

const MINIMA = memory.data(4 * SIGNATURE_LENGTH, 16);
const MULTIPLIERS = memory.data(4 * SIGNATURE_LENGTH, 16);
const ADDENDS = memory.data(4 * SIGNATURE_LENGTH, 16);
const SHINGLES = memory.data(4 * BLOCK_SHINGLES, 16);

// An odd multiplier makes each permutation a bijection.
for (let lane = 0; lane < SIGNATURE_LENGTH; lane += 4) {
  const base = i32x4.splat(SHINGLE_BASE);
  const seeds = i32x4.mul(i32x4.add(i32x4.splat(2 * lane), i32x4(1, 3, 5, 7)), base);
  v128.store(MULTIPLIERS + 4 * lane, v128.or(mixLanes(seeds), i32x4.splat(1)));
  v128.store(ADDENDS + 4 * lane, mixLanes(i32x4.add(seeds, base)));
}

/** Writes a polynomial hash of each run of `width` word hashes, four at a time. */
function hashShingles(words: usize, shingleCount: i32, width: i32): void {
  for (let shingle = 0; shingle < shingleCount; shingle += 4) {
    let hashes = i32x4.splat(0);
    for (let word = shingle; word < shingle + width; word++)
      hashes = i32x4.add(i32x4.mul(hashes, i32x4.splat(SHINGLE_BASE)), v128.load(words + 4 * word));
    v128.store(SHINGLES + 4 * shingle, inline.always(mixLanes(hashes)));
  }
}

/**
 * For each permutation, sets MINIMA[lane] to the minimum of itself and
 * MULTIPLIERS[lane] * shingle + ADDENDS[lane] over the shingles. Sixteen lanes stay in registers at a time.
 */
function updateMinima(shingleCount: usize): void {
  const shinglesEnd = SHINGLES + shingleCount * 4;
  for (let lane: usize = 0; lane < <usize>SIGNATURE_LENGTH * 4; lane += 64) {
    const multiplier0 = v128.load(MULTIPLIERS + lane, 0);
    const multiplier1 = v128.load(MULTIPLIERS + lane, 16);
    const multiplier2 = v128.load(MULTIPLIERS + lane, 32);
    const multiplier3 = v128.load(MULTIPLIERS + lane, 48);
    const addend0 = v128.load(ADDENDS + lane, 0);
    const addend1 = v128.load(ADDENDS + lane, 16);
    const addend2 = v128.load(ADDENDS + lane, 32);
    const addend3 = v128.load(ADDENDS + lane, 48);
    let minimum0 = v128.load(MINIMA + lane, 0);
    let minimum1 = v128.load(MINIMA + lane, 16);
    let minimum2 = v128.load(MINIMA + lane, 32);
    let minimum3 = v128.load(MINIMA + lane, 48);
    for (let address = SHINGLES; address < shinglesEnd; address += 4) {
      const shingle = v128.load32_splat(address);
      minimum0 = i32x4.min_u(minimum0, i32x4.add(i32x4.mul(shingle, multiplier0), addend0));
      minimum1 = i32x4.min_u(minimum1, i32x4.add(i32x4.mul(shingle, multiplier1), addend1));
      minimum2 = i32x4.min_u(minimum2, i32x4.add(i32x4.mul(shingle, multiplier2), addend2));
      minimum3 = i32x4.min_u(minimum3, i32x4.add(i32x4.mul(shingle, multiplier3), addend3));
    }
    v128.store(MINIMA + lane, minimum0, 0);
    v128.store(MINIMA + lane, minimum1, 16);
    v128.store(MINIMA + lane, minimum2, 32);
    v128.store(MINIMA + lane, minimum3, 48);
  }
}

/** Writes the 128 16-bit values of the signature of `wordCount` (at least 1) word hashes to `signature`. */
export function computeSignature(words: usize, wordCount: i32, signature: usize): void {
  const width = min(wordCount, SHINGLE_WORDS);
  const shingleCount = wordCount - width + 1;
  for (let lane = 0; lane < SIGNATURE_LENGTH; lane += 4) v128.store(MINIMA + 4 * lane, i32x4.splat(-1));
  for (let first = 0; first < shingleCount; first += BLOCK_SHINGLES) {
    const count = min(shingleCount - first, BLOCK_SHINGLES);
    hashShingles(words + 4 * first, count, width);
    updateMinima(count);
  }
  // A minimum's high bits are mostly 0, and its low bits follow the shingle's in every lane. Mixing makes all bits usable.
  for (let lane = 0; lane < SIGNATURE_LENGTH; lane += 4) {
    const mixed = mixLanes(v128.load(MINIMA + 4 * lane));
    v128.store64_lane(signature + 2 * lane, v128.shuffle<i16>(mixed, mixed, 0, 2, 4, 6, 0, 2, 4, 6), 0);
  }
}
