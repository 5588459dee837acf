import { SIGNATURE_LENGTH } from '../text/minhash.ts';
import { ensureCapacity } from '../util/columns.ts';
import { BandBuckets } from './band-buckets.ts';
import { estimateSimilarity, getLanePairs } from './bands.ts';
import { compareDigests } from './compare-digests.ts';
import type { Difference } from './comparison.ts';
import type { Fingerprint } from './fingerprint.ts';
import type { RecordCache } from './record-cache.ts';

export interface DedupOptions {
  exactDedup: boolean;
  nearDedup: boolean;
  nearDupThreshold: number;
}

/** An earlier entry whose estimated similarity reaches the threshold. */
export interface SimilarEntry {
  entry: number;
  similarity: number;
}

export interface DuplicateDecision extends SimilarEntry {
  /** `entry` is the first record of the duplicate's group. */
  reason: 'EXACT_DUPLICATE' | 'NEAR_DUPLICATE';
}

export interface VariantDecision extends SimilarEntry {
  reason?: undefined;
  difference: Difference;
  variantKey: number;
}

/** Undefined if no earlier record is similar. */
export type Decision = DuplicateDecision | VariantDecision | undefined;

/** After the earliest similar record, this many of the most similar are compared, and as many with the same variant key. */
const MAX_EXTRA_COMPARISONS = 8;
/** With more similar records than this, the variant key finds a copy's original, so fewer of the others are compared. */
const LARGE_FAMILY_SIZE = 32;
const LARGE_FAMILY_COMPARISONS = 2;
/** The state of an entry that a filter rejected. A duplicate's is its count of equal lanes, and a kept entry's is 0. */
const FILTERED = 255;

const compareEntries = (a: SimilarEntry, b: SimilarEntry): number => a.entry - b.entry;

/** Returns the `count` most similar entries. Ties go to the earlier entry, so the order of `entries` has no effect. */
function selectMostSimilar(entries: SimilarEntry[], count: number): SimilarEntry[] {
  const precedes = (a: SimilarEntry, b: SimilarEntry): boolean =>
    (a.similarity - b.similarity || b.entry - a.entry) > 0;
  const selected: SimilarEntry[] = [];
  for (const similar of entries) {
    let index = selected.length;
    while (index > 0 && precedes(similar, selected[index - 1])) index--;
    if (index < count) selected.splice(index, 0, similar);
    if (selected.length > count) selected.pop();
  }
  return selected;
}

/**
 * The duplicate decision of local runs, the queue and the toolkit. The caller numbers the records in input order, finds
 * each one's equal hash or similar signatures, and then reports the decision with `recordDecision`.
 */
export class DuplicateClassifier {
  readonly #threshold: number;
  readonly #records: RecordCache;
  /** Variants by `variantKey`. Their family fills its LSH buckets, so this is how a copy finds one of them. */
  readonly #variants = new BandBuckets();
  #states = new Uint8Array(1024);
  #firstEntries = new Int32Array(1024);

  constructor(threshold: number, records: RecordCache) {
    this.#threshold = threshold;
    this.#records = records;
  }

  /** Only a kept record can be the match of a near duplicate, so that a filtered copy removes no good one. */
  isKept(entry: number): boolean {
    return this.#states[entry] === 0;
  }

  /** Returns the decision for a record with the same hash as `entry`. */
  classifyExactCopy(entry: number): DuplicateDecision {
    const state = this.#states[entry];
    return state === 0 || state === FILTERED
      ? { reason: 'EXACT_DUPLICATE', entry, similarity: 1 }
      : { reason: 'EXACT_DUPLICATE', entry: this.#firstEntries[entry], similarity: state / SIGNATURE_LENGTH };
  }

  /** Returns the kept entries among `candidates` whose estimated similarity reaches the threshold. */
  verifyCandidates(signature: Uint16Array, candidates: number[]): SimilarEntry[] {
    const similarEntries: SimilarEntry[] = [];
    const lanePairs = getLanePairs(signature);
    for (const entry of candidates) {
      if (!this.isKept(entry)) continue;
      const similarity = estimateSimilarity(lanePairs, this.#records.get(entry).lanePairs, this.#threshold);
      if (similarity > 0) similarEntries.push({ entry, similarity });
    }
    return similarEntries;
  }

  /** Returns the decision for a record that is similar to these distinct entries. It ignores those below `minEntry`. */
  classifySimilar({ signature, digest }: Fingerprint, similarEntries: SimilarEntry[], minEntry = 0): Decision {
    const eligible = similarEntries.filter(({ entry }) => entry >= minEntry && this.isKept(entry));
    if (eligible.length === 0) return undefined;
    const earliest = eligible.reduce((a, b) => (a.entry < b.entry ? a : b));
    const decision = this.#compareWith(earliest, digest);
    if (decision.reason) return decision;

    const family = this.#variants.findBucket(decision.variantKey) ? this.#variants.collectCandidates() : [];
    const familyEntries = this.verifyCandidates(
      signature as Uint16Array,
      family.filter((entry) => entry >= minEntry),
    );
    const isLargeFamily = eligible.length > LARGE_FAMILY_SIZE && decision.variantKey !== 0;
    const others = [
      ...selectMostSimilar(familyEntries, MAX_EXTRA_COMPARISONS),
      ...selectMostSimilar(eligible, isLargeFamily ? LARGE_FAMILY_COMPARISONS : MAX_EXTRA_COMPARISONS),
    ].sort(compareEntries);
    let variant = decision;
    for (const [index, other] of others.entries()) {
      if (other.entry === earliest.entry || other.entry === others[index - 1]?.entry) continue;
      const otherDecision = this.#compareWith(other, digest);
      if (otherDecision.reason) return otherDecision;
      if (variant.difference === 'wording') variant = otherDecision;
    }
    // The estimate was wrong, so the record is no variant.
    return variant.difference === 'wording' ? undefined : variant;
  }

  recordDecision(entry: number, decision: Decision, passesFilters: boolean): void {
    if (entry >= this.#states.length) {
      this.#states = ensureCapacity(this.#states, entry + 1);
      this.#firstEntries = ensureCapacity(this.#firstEntries, entry + 1);
    }
    if (decision?.reason) {
      this.#states[entry] = decision.similarity * SIGNATURE_LENGTH;
      this.#firstEntries[entry] = decision.entry;
    } else if (!passesFilters) this.#states[entry] = FILTERED;
    else if (decision) this.addVariant(entry, decision.variantKey);
  }

  /** Registers a kept variant. `recordDecision` does this, unless the decision was made by an earlier run. */
  addVariant(entry: number, variantKey: number): void {
    if (variantKey === 0) return;
    this.#variants.findBucket(variantKey);
    this.#variants.addEntry(entry);
  }

  #compareWith(similar: SimilarEntry, digest: Uint32Array | undefined): DuplicateDecision | VariantDecision {
    const earlierDigest = digest && this.#records.get(similar.entry).digest;
    const { difference, variantKey = 0 } =
      (earlierDigest && compareDigests(earlierDigest, digest, this.#threshold)) ?? {};
    const { entry, similarity } = similar;
    return difference ? { entry, similarity, difference, variantKey } : { reason: 'NEAR_DUPLICATE', entry, similarity };
  }
}
