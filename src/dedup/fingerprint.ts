/** The input of the duplicate decision for one record. */
export interface Fingerprint {
  /** The 128-bit hash that is equal for exact duplicates. */
  hash: Uint32Array;
  /** Absent without `nearDedup`, for a text without words, and for a known exact copy. */
  signature: Uint16Array | undefined;
  /** Absent without `keepVariants`, and in an index of format version 1. Such a record matches by similarity alone. */
  digest: Uint32Array | undefined;
  /** The value of `idField`, if any. */
  id: string | null;
  url: string | null;
}

/** Compares a record with all earlier ones. */
export interface DuplicateCheck {
  /** Reads only the hash, id and URL. */
  isExactCopy(fingerprint: Fingerprint): boolean;
  isDuplicate(fingerprint: Fingerprint): boolean;
}
