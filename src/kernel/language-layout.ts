// The memory of the language detector. Both AssemblyScript and TypeScript import this file.

// The text to read: only sentences; also headings, lists and menus; or also code and markup.
export const READ_SENTENCES = 0;
export const READ_LABELS = 1;
export const READ_EVERYTHING = 2;
export const MAX_PROSE_LENGTH = 2000;
/** Spaces on each side of the text, so that a look-ahead needs no bounds check. */
export const TEXT_PADDING = 16;

// A character's entry has its class in the low byte, then flags, then its lower-case code unit in the high half.
// A letter's class is its script index; see text/language/scripts.ts.
export const LATIN = 0;
export const MAX_SCRIPT_COUNT = 32;
/** Continues a word in any script: combining marks, joiners and modifier letters. */
export const MARK = 253;
export const NOT_A_LETTER = 254;
/** A Latin word adjacent to this character is an identifier, a path or an address. */
export const IDENTIFIER_SYMBOL = 1 << 8;
/** May continue such an identifier. */
export const IDENTIFIER_TAIL = 1 << 9;
/** A code symbol or menu separator, which is rare in sentences. */
export const NON_PROSE_SYMBOL = 1 << 10;
export const MARKUP_OPENER = 1 << 11;

// The detector's region. It starts with the file language-characters.bin.
/** One 32-bit entry per UTF-16 code unit. */
export const CHARACTERS = 0;
/** One float64 per script: `Script.wordsPerLetter`. */
export const WORDS_PER_LETTER = CHARACTERS + 4 * 0x10000;
/** One float64 per script: the sum of its words' weights. */
export const WORDS_BY_SCRIPT = WORDS_PER_LETTER + 8 * MAX_SCRIPT_COUNT;
/** Two float64 values: `Observations.matched` and `Observations.total`. */
export const OBSERVATIONS = WORDS_BY_SCRIPT + 8 * MAX_SCRIPT_COUNT;
/** One int32 per language index. */
export const SCORES = OBSERVATIONS + 16;
export const SCORE_SHIFT = 7;
export const MAX_LANGUAGE_COUNT = 1 << SCORE_SHIFT;
/** The words so far, as lower-case UTF-16. Each is in one script and followed by a space. */
export const LETTERS = SCORES + 4 * MAX_LANGUAGE_COUNT;
/** One record per word; see assembly/language/words.ts. */
export const WORDS = LETTERS + 4 * MAX_PROSE_LENGTH;
/** Pairs of int32: up to 4 UTF-8 bytes with the last one in the lowest bits, and boundary flags. */
export const NGRAMS = WORDS + 16 * MAX_PROSE_LENGTH;
/** One byte per value of a word's hash: its occurrences. */
export const WORD_COUNTS = NGRAMS + 16 * MAX_PROSE_LENGTH;
export const WORD_COUNTS_LENGTH = 1 << 11;
export const REGION_BYTES = WORD_COUNTS + WORD_COUNTS_LENGTH;

// The boundary flags of an n-gram.
export const WORD_START = 1;
export const WORD_END = 2;

// The file language-ngrams.bin: a hash table from n-gram to posting list. It starts with a JSON header.
export const SLOT_BITS = 18;
/** Pairs of int32, with linear probing: the n-gram's bytes, and `postingIndex << 2 | boundaryFlags`. */
export const SLOTS = 4096;
/** Lists of uint16: a scratch element, then one `score << SCORE_SHIFT | languageIndex` per language, then 0. */
export const POSTINGS = SLOTS + (8 << SLOT_BITS);

// A language's profile: what is foreign to it.
/** One bit per UTF-16 code unit, set for the letters of its alphabet. */
export const ALPHABET = 0;
/** A hash set of foreign words, with linear probing: their hashes, and 0 in empty slots. */
export const FOREIGN_WORD_SLOTS = ALPHABET + 0x10000 / 8;
export const FOREIGN_WORD_SLOT_COUNT = 1024;
export const PROFILE_BYTES = FOREIGN_WORD_SLOTS + 4 * FOREIGN_WORD_SLOT_COUNT;
