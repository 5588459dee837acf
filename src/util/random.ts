export const DEFAULT_SEED = 42;

const STATE_WORDS = 624;
const TWIST_OFFSET = 397;

/** The Mersenne Twister, with the seeding and sampling of Python's `random`, so that a seed gives the same sequence. */
export class Random {
  readonly #state = new Uint32Array(STATE_WORDS);
  #next = STATE_WORDS;

  constructor(seed: number = DEFAULT_SEED) {
    const size = Math.abs(seed);
    const key = size < 2 ** 32 ? [size] : [size >>> 0, Math.floor(size / 2 ** 32)];
    const state = this.#state;
    const scramble = (index: number, factor: number): number =>
      Math.imul(state[index - 1] ^ (state[index - 1] >>> 30), factor);
    state[0] = 19650218;
    for (let index = 1; index < STATE_WORDS; index++) state[index] = scramble(index, 1812433253) + index;
    for (let step = 0, index = 1; step < 2 * STATE_WORDS - 1; step++) {
      const word = step % key.length;
      state[index] =
        step < STATE_WORDS
          ? (state[index] ^ scramble(index, 1664525)) + key[word] + word
          : (state[index] ^ scramble(index, 1566083941)) - index;
      if (++index === STATE_WORDS) {
        state[0] = state[STATE_WORDS - 1];
        index = 1;
      }
    }
    state[0] = 0x80000000;
  }

  /** Returns a number in [0, 1). */
  nextFloat(): number {
    return ((this.#nextUint32() >>> 5) * 2 ** 26 + (this.#nextUint32() >>> 6)) / 2 ** 53;
  }

  /** Returns an integer in [0, `limit`), for 1 <= `limit` < 2³². */
  nextInt(limit: number): number {
    const unusedBits = Math.clz32(limit);
    for (;;) {
      const candidate = this.#nextUint32() >>> unusedBits;
      if (candidate < limit) return candidate;
    }
  }

  /** Shuffles an array or a typed array in place. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.nextInt(last + 1);
      const item = items[last];
      items[last] = items[other];
      items[other] = item;
    }
    return items;
  }

  #nextUint32(): number {
    if (this.#next === STATE_WORDS) this.#twist();
    let word = this.#state[this.#next++];
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  }

  #twist(): void {
    const state = this.#state;
    for (let index = 0; index < STATE_WORDS; index++) {
      const joined = (state[index] & 0x80000000) | (state[(index + 1) % STATE_WORDS] & 0x7fffffff);
      state[index] = state[(index + TWIST_OFFSET) % STATE_WORDS] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    }
    this.#next = 0;
  }
}
