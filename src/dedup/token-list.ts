import { NEGATION_FLAGS, SYMBOL_FLAG, TOKEN_DISTANCE_SHIFT, TOKEN_VALUE_MASK } from '../kernel/digest-layout.ts';
import { allocatePooledArray } from '../text/pooled-array.ts';
import type { DigestSection } from './digest-section.ts';

/** The tokens of a section, by word index. */
export class TokenList {
  #tokens: Uint32Array;
  readonly #wordIndexes: Int32Array;

  constructor({ tokens }: DigestSection) {
    this.#tokens = tokens;
    const wordIndexes = allocatePooledArray(Int32Array, tokens.length);
    for (let index = 0, wordIndex = 0; index < tokens.length; index++) {
      wordIndex += tokens[index] >>> TOKEN_DISTANCE_SHIFT;
      wordIndexes[index] = wordIndex;
    }
    this.#wordIndexes = wordIndexes;
  }

  get lastWordIndex(): number {
    return this.#wordIndexes[this.#tokens.length - 1] ?? -Infinity;
  }

  removeLastToken(): void {
    this.#tokens = this.#tokens.subarray(0, -1);
  }

  /** Returns the index of the first token at or after `wordIndex`. */
  findToken(wordIndex: number): number {
    let low = 0;
    let high = this.#tokens.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#wordIndexes[middle] < wordIndex) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Returns how many tokens from `index` on, before word `wordEnd`, have the values and distances of those of `other`. */
  countEqualTokens(index: number, wordEnd: number, other: TokenList, otherIndex: number): number {
    const tokens = this.#tokens;
    const otherTokens = other.#tokens;
    const maxCount = Math.min(this.findToken(wordEnd) - index, otherTokens.length - otherIndex);
    let count = 0;
    while (count < maxCount && tokens[index + count] === otherTokens[otherIndex + count]) count++;
    return count;
  }

  getWordIndex(tokenIndex: number): number {
    return tokenIndex < this.#tokens.length ? this.#wordIndexes[tokenIndex] : Infinity;
  }

  getValue(tokenIndex: number): number {
    return this.#tokens[tokenIndex] & TOKEN_VALUE_MASK;
  }

  /** Returns the values of the numbers (`kind` 0), symbols (`SYMBOL_FLAG`) or negations (`NEGATION_FLAGS`) from word `start` up to `end`. */
  getValues(start: number, end: number, kind: number): number[] {
    const values: number[] = [];
    for (let index = this.findToken(start); this.getWordIndex(index) < end; index++) {
      const value = this.getValue(index);
      if ((value & SYMBOL_FLAG && value & NEGATION_FLAGS) === kind) values.push(value);
    }
    return values;
  }

  getAllValues(kind: number): number[] {
    return this.getValues(0, Number.MAX_VALUE, kind);
  }
}
