import { HashTable, NOT_FOUND } from './hash-table.ts';

/** Assigns consecutive ids to distinct values. It stores only their hashes, in 23 to 46 bytes each. */
export class HashInterner<Value> {
  size = 0;
  readonly #ids = new HashTable();
  readonly #computeHash: (value: Value) => Uint32Array;

  constructor(computeHash: (value: Value) => Uint32Array) {
    this.#computeHash = computeHash;
  }

  /** Returns the id of `value`, or `NOT_FOUND`. */
  find(value: Value): number {
    return this.findHash(this.#computeHash(value));
  }

  /** Like `find`, for a value's hash. */
  findHash(hash: Uint32Array): number {
    return this.#ids.get(hash);
  }

  /** Returns the id of `value`, and assigns one if it has none. */
  add(value: Value): number {
    return this.addHash(this.#computeHash(value));
  }

  /** Like `add`, for a value's hash. */
  addHash(hash: Uint32Array): number {
    const known = this.#ids.get(hash);
    if (known !== NOT_FOUND) return known;
    this.#ids.set(hash, this.size);
    return this.size++;
  }

  /** Adds `value`, and returns true if it was absent. */
  addIfNew(value: Value): boolean {
    const previousSize = this.size;
    return this.add(value) === previousSize;
  }
}
