import { ensureCapacity } from '../util/columns.ts';
import { BandBuckets } from './band-buckets.ts';
import { computeBandKey, computeBandLayout } from './bands.ts';

/** Finds, by locality-sensitive hashing, the earlier entries whose signatures may be similar to a given one. */
export class CandidateIndex {
  readonly #bandLength: number;
  readonly #buckets: BandBuckets;
  /** The signature whose buckets were found last. A signature is searched for and then added. */
  #currentSignature: Uint16Array | undefined;
  /** Marks the entries that the current search has found. All zero between searches. */
  #isFound = new Uint8Array(1024);
  #endEntry = 0;

  constructor(threshold: number) {
    const { bands, bandLength } = computeBandLayout(threshold);
    this.#bandLength = bandLength;
    this.#buckets = new BandBuckets(bands);
  }

  /** Returns distinct entries in no particular order, or undefined if there are none. */
  findCandidates(signature: Uint16Array): number[] | undefined {
    if (!this.#findBuckets(signature)) return undefined;
    this.#isFound = ensureCapacity(this.#isFound, this.#endEntry);
    const distinctEntries: number[] = [];
    for (const entry of this.#buckets.collectCandidates()) {
      if (this.#isFound[entry] === 0) distinctEntries.push(entry);
      this.#isFound[entry] = 1;
    }
    for (const entry of distinctEntries) this.#isFound[entry] = 0;
    return distinctEntries;
  }

  /** Entries must be added in ascending order. */
  add(entry: number, signature: Uint16Array): void {
    if (signature !== this.#currentSignature) this.#findBuckets(signature);
    this.#buckets.addEntry(entry);
    this.#currentSignature = undefined;
    this.#endEntry = entry + 1;
  }

  #findBuckets(signature: Uint16Array): boolean {
    const { keys } = this.#buckets;
    for (let band = 0; band < keys.length; band++) keys[band] = computeBandKey(signature, band, this.#bandLength);
    this.#currentSignature = signature;
    return this.#buckets.findBuckets();
  }
}
