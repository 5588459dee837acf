// A digest lets two similar records be compared without their text. AssemblyScript compiles this file too.
// It is an array of 32-bit words: a context hash (2 words), then for each section a header, its tokens, and its
// shingle codes (8 per word).
// A shingle code is the XOR of 4 hash bits of a word and of each of the four words before it, so replacing one word by
// another changes five codes by a pattern that depends on those two words alone. All numbers and full dates count as
// one word, and all negations as another.
// A token is a number, a negation, or a run of operators or emoji: its distance in words from the previous token (14 bits),
// three flags, and its hash (15 bits). Saved indexes hold digests, so the format must not change.

export const CONTEXT_LENGTH = 2;

// The indexes of the words of a section header. `DigestSection` describes them.
export const WORD_COUNT = 0;
export const TOKEN_COUNT = 1;
export const HEADING_HASH = 2;
export const NUMBERS_HASH = 3;
export const OPERATORS_HASH = 4;
export const TITLE = 5;
export const ENDING = 6;
export const CHECKSUM = 7;
export const SECTION_HEADER_LENGTH = 8;

export const ENDING_WORDS = 4;
/** The `CHECKSUM` word also holds the word length (3 bits) and a flag. */
export const CHECKSUM_MASK = 0x0fffffff;
export const WORD_LENGTH_SHIFT = 28;
export const IS_BARE_PROMPT = 1 << 31;

export const TOKEN_HASH_MASK = 0x7fff;
/** Marks a number that is written in digits, and symbols that are neither Markdown syntax nor punctuation. */
export const STRONG_FLAG = 1 << 15;
export const SYMBOL_FLAG = 1 << 16;
/** Marks a number that is too long to be a quantity or a model name, such as a checksum. */
export const LONG_NUMBER_FLAG = 1 << 17;
/** The whole value of a negation token. */
export const NEGATION_FLAGS = SYMBOL_FLAG | LONG_NUMBER_FLAG;
export const TOKEN_VALUE_MASK = 2 * LONG_NUMBER_FLAG - 1;
export const TOKEN_DISTANCE_SHIFT = 18;
export const MAX_TOKEN_DISTANCE = 0x3fff;
export const CODES_PER_WORD = 8;

// The kinds of significant words, and the size of the hash table that holds them.
export const NUMBER_WORD = 1;
export const NEGATION_WORD = 2;
/** The first of two unspaced characters that form a negation. The pair has the kind `NEGATION_WORD`. */
export const NEGATION_START = 3;
export const SIGNIFICANT_WORD_SLOTS = 4096;
