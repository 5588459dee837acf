import { SIGNATURE_LENGTH } from '../text/minhash.ts';
import { combineHashes } from './combine-hashes.ts';

const BAND_KEY_BASE = 0x2545f491;

export interface BandLayout {
  bands: number;
  bandLength: number;
}

/** Returns the longest bands with which a pair slightly above `threshold` still shares one 99% of the time. */
export function computeBandLayout(threshold: number): BandLayout {
  const similarity = Math.min(threshold + 0.05, (threshold + 1) / 2);
  for (let bandLength = SIGNATURE_LENGTH; ; bandLength--) {
    const bands = Math.floor(SIGNATURE_LENGTH / bandLength);
    if (bandLength === 1 || (1 - similarity ** bandLength) ** bands <= 0.01) return { bands, bandLength };
  }
}

export function computeBandKey(signature: Uint16Array, band: number, bandLength: number): number {
  let key = 0;
  for (let lane = band * bandLength, end = lane + bandLength; lane < end; lane++) {
    key = (Math.imul(key, BAND_KEY_BASE) + signature[lane]) | 0;
  }
  return combineHashes(key, 0);
}

/** Returns a view of a signature with two lanes in each element, for `estimateSimilarity`. */
export const getLanePairs = ({ buffer, byteOffset }: Uint16Array): Int32Array =>
  new Int32Array(buffer, byteOffset, SIGNATURE_LENGTH / 2);

/** Returns the fraction of equal lanes in two signatures, or 0 if that is below `threshold`. */
export function estimateSimilarity(a: Int32Array, b: Int32Array, threshold: number): number {
  const maxDifferentCount = SIGNATURE_LENGTH * (1 - threshold) + 1e-9;
  let differentCount = 0;
  for (let block = 0; block < SIGNATURE_LENGTH / 2; block += 16) {
    // Branchless: the addition carries into the top bit of each nonzero half, and each half of `counts` sums those bits.
    let counts = 0;
    for (let pair = block; pair < block + 16; pair++) {
      const bits = a[pair] ^ b[pair];
      counts = (counts + (((((bits & 0x7fff7fff) + 0x7fff7fff) | bits) >>> 15) & 0x10001)) | 0;
    }
    differentCount += (counts & 0xffff) + (counts >>> 16);
    if (differentCount > maxDifferentCount) return 0;
  }
  return 1 - differentCount / SIGNATURE_LENGTH;
}
