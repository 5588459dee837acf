// Constants of `measureProse`. Both AssemblyScript and TypeScript import this file.

// The role of a character. The two low bits say what the character makes of its word.
export const HAS_LETTER = 1;
export const STARTS_WORD = 2;
export const BLANK = 0;
export const LETTER = 3;
export const UNSPACED_LETTER = 4 | 3;
export const DIGIT = 8 | 2;
export const SYMBOL = 12 | 2;
/** Alone, as before a French colon, it is no word. */
export const PUNCTUATION = 16;
export const IGNORED = 20;
/** A line feed, or an ASCII character that may start Markdown, a tag or a URL. */
export const MARKUP = 24;
export const ROLE_MASK = 31;
/** Flags of characters that are typical of garbled text: always, or after another non-ASCII character. */
export const SUSPECT = 32;
export const SUSPECT_IN_RUN = 64;

/** The role table has one byte for each code point below this. Higher ones are Han characters or invisible. */
export const ROLE_TABLE_LENGTH = 0x20000;
export const LINE_TABLE_BITS = 15;

// Indexes of the 32-bit counts in the output. Indexes 0 to 5 count the characters of each role, at `role >> 2`.
export const WORD_COUNT = 6;
export const LETTERED_WORD_COUNT = 7;
export const LINK_COUNT = 8;
export const LINK_LETTER_COUNT = 9;
export const SUSPECT_COUNT = 10;
export const DISTINCT_LINE_COUNT = 11;
export const DISTINCT_LINE_BYTES = 12;
export const REPEATED_LINE_COUNT = 13;
export const REPEATED_LINE_BYTES = 14;
export const OUTPUT_LENGTH = 15;
