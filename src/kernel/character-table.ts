// The character table that scripts/build/character-table.ts writes. AssemblyScript compiles this file too.

// A character's kind is a set of these bits. They follow the classes in the tokenizers' patterns.
/** Allowed in the upper-case part of a word: upper-case letters, letters without case, and marks. */
export const UPPER = 1;
/** Allowed in the lower-case part of a word: lower-case letters, letters without case, and marks. */
export const LOWER = 2;
export const LETTER = 4;
export const NUMBER = 8;
export const SPACE = 16;
export const NEWLINE = 32;
/** Neither letter, number nor space. Marks are both this and UPPER and LOWER. */
export const OTHER = 64;
/** A letter or mark of a script that is written without spaces between words. */
export const UNSPACED = 128;
export const LETTER_OR_MARK = UPPER | LOWER;

// An entry is an int32: the kind in bits 0 to 7, `HAS_FOLDING_LIST`, and a signed value from `FOLDING_SHIFT` up.
/** If set, the value is the index of a 0-terminated list of code points. Else it is case folding minus code point. */
export const HAS_FOLDING_LIST = 256;
export const FOLDING_SHIFT = 9;
/** Characters outside words have these flags in place of the value: an operator or emoji, and one that Markdown uses. */
export const IS_SYMBOL = 1 << FOLDING_SHIFT;
export const IS_MARKUP_SYMBOL = 2 << FOLDING_SHIFT;
/** A symbol that prose and Markdown also use as punctuation, and the exclamation mark. */
export const IS_PROSE_SYMBOL = 4 << FOLDING_SHIFT;
export const IS_BANG = 8 << FOLDING_SHIFT;

/** The table is an int32 array. Element `codePoint >> BLOCK_BITS` is the index of that block's first entry. */
export const BLOCK_BITS = 8;
export const BLOCK_MASK = (1 << BLOCK_BITS) - 1;
