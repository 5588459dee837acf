// The table of `countPhraseWords`, as indexes of 32-bit values. Both AssemblyScript and TypeScript import this file.

/** The low bits of a phrase's first word select an element, and those of its second word a bit; one word sets all. */
export const FILTER_LENGTH = 4096;
/** The number of slots, less one. */
export const SLOT_MASK = FILTER_LENGTH;
/**
 * A hash table of every prefix of every phrase, with linear probing. A slot has the prefix's hash, then `OCCUPIED`
 * combined with a bit for each set in which the prefix is a complete phrase.
 */
export const SLOTS = SLOT_MASK + 1;
export const MAX_SET_COUNT = 31;
export const OCCUPIED = 1 << MAX_SET_COUNT;
/** A prefix's hash is that of the prefix before it times this, plus the hash of its last word. */
export const HASH_MULTIPLIER = 31;
