// The form of word spans and MinHash signatures. AssemblyScript compiles this file too.

/** Set in the start offset of a word that contains a digit. */
export const HAS_DIGIT = 1 << 31;
export const SIGNATURE_LENGTH = 128;
export const SHINGLE_WORDS = 5;
