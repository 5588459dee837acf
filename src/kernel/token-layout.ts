// The memory region of one token encoding, as byte offsets. AssemblyScript compiles this file too.

export const RANK_BITS = 18;
/** Above every rank. */
export const NO_TOKEN = (1 << RANK_BITS) - 1;

// The tables that scripts/build/token-tables.ts writes as one file.
/** int32 ranks by byte, and by little-endian byte pair. */
export const BYTE_RANKS = 0;
export const PAIR_RANKS = BYTE_RANKS + 4 * 0x100;
/** A Bloom filter of the bytes around each offset inside a token at which an East Asian character starts. */
export const SPANNING_FILTER = PAIR_RANKS + 4 * 0x10000;
export const SPANNING_FILTER_BITS = 19;
/** A cuckoo hash table from two ranks to the rank of their merge. A bucket holds two 64-bit entries. */
export const MERGES = SPANNING_FILTER + (1 << (SPANNING_FILTER_BITS - 3));
export const MERGE_BUCKET_BITS = 17;
/** A cache of token counts, with buckets of two 16-byte slots. The file seeds it with the vocabulary. */
export const SHORT_CACHE = MERGES + (16 << MERGE_BUCKET_BITS);
export const SHORT_BUCKET_BITS = 17;
export const TABLE_BYTES = SHORT_CACHE + (32 << SHORT_BUCKET_BITS);

/** A cache with 64-byte slots, which starts empty. */
export const LONG_CACHE = TABLE_BYTES;
export const LONG_SLOT_BITS = 16;
export const REGION_BYTES = LONG_CACHE + (64 << LONG_SLOT_BITS);
