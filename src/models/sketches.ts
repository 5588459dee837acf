import { ensureCapacity } from '../util/columns.ts';
import { Random } from '../util/random.ts';

const WORDS = 16;
const BITS = WORDS * 32;
const ROTATIONS = 2;

/**
 * A 512-bit sketch per vector: the signs of its coordinates after a fixed random rotation. The Hamming distance of two
 * sketches estimates their angle, and is many times faster to compute than the cosine.
 */
export class Sketches {
  #words = new Int32Array(0);
  #signs = new Float32Array(0);

  set(id: number, vector: Float32Array): void {
    const rotated = this.#rotate(vector);
    this.#words = ensureCapacity(this.#words, (id + 1) * WORDS);
    this.#words.fill(0, id * WORDS, (id + 1) * WORDS);
    for (let bit = 0; bit < BITS; bit++) this.#words[id * WORDS + (bit >> 5)] |= Number(rotated[bit] > 0) << bit;
  }

  distance(a: number, b: number): number {
    const words = this.#words;
    // SWAR population count per byte lane; the sums of 16 words cannot overflow a lane.
    let lanes = 0;
    for (let word = 0; word < WORDS; word++) {
      let bits = words[a * WORDS + word] ^ words[b * WORDS + word];
      bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
      bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
      lanes = (lanes + ((bits + (bits >>> 4)) & 0x0f0f0f0f)) | 0;
    }
    const pairs = (lanes & 0x00ff00ff) + ((lanes >>> 8) & 0x00ff00ff);
    return (pairs & 0xffff) + (pairs >>> 16);
  }

  /** Random sign flips, each followed by a Walsh-Hadamard transform. */
  #rotate(vector: Float32Array): Float32Array {
    const length = Math.max(BITS, 2 ** Math.ceil(Math.log2(vector.length)));
    if (this.#signs.length === 0) {
      const random = new Random();
      this.#signs = Float32Array.from({ length: ROTATIONS * length }, () => 2 * random.nextInt(2) - 1);
    }
    const values = new Float32Array(length);
    values.set(vector);
    for (let round = 0; round < ROTATIONS; round++) {
      for (let index = 0; index < length; index++) values[index] *= this.#signs[round * length + index];
      for (let half = 1; half < length; half *= 2) {
        for (let index = 0; index < length; index = (index + half + 1) & ~half) {
          const other = values[index + half];
          values[index + half] = values[index] - other;
          values[index] += other;
        }
      }
    }
    return values;
  }
}
