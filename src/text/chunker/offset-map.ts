const SURROGATE_PAIR = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;

/** Converts between string indexes and code point offsets. Costs nothing on text without surrogate pairs. */
export class CodePointOffsetMap {
  /** The index of each pair's high surrogate. */
  readonly #pairs: number[] = [];

  constructor(text: string) {
    SURROGATE_PAIR.lastIndex = 0;
    while (SURROGATE_PAIR.test(text)) this.#pairs.push(SURROGATE_PAIR.lastIndex - 2);
  }

  toOffset(index: number): number {
    return this.#pairs.length === 0 ? index : index - this.#countPairsBefore(index, 0);
  }

  toIndex(offset: number): number {
    return this.#pairs.length === 0 ? offset : offset + this.#countPairsBefore(offset, 1);
  }

  countCodePoints(start: number, end: number): number {
    return this.toOffset(end) - this.toOffset(start);
  }

  /** `position` is an index when `shrink` is 0, and an offset, where each earlier pair counts one less, when it is 1. */
  #countPairsBefore(position: number, shrink: 0 | 1): number {
    let low = 0;
    let high = this.#pairs.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#pairs[middle] - middle * shrink < position) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
