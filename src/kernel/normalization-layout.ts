// Constants of `scanForNormalization`. Both AssemblyScript and TypeScript import this file.

// The flags of a character in the table. The scan returns the union of the first three over the text.
export const MAY_BE_INVISIBLE = 1;
/** Set by the scan, for a `MOJIBAKE_LEAD` that is followed by a `MOJIBAKE_CONTINUATION`. */
export const MAY_BE_MOJIBAKE = 2;
/** Set by the scan, for `data:`. */
export const MAY_BE_DATA_URI = 4;
export const MOJIBAKE_LEAD = 8;
export const MOJIBAKE_CONTINUATION = 16;
/** A compatibility fold or NFC may change the character, or join it to the one before it. */
export const FOLDABLE = 32;
/** Its canonical combining class is not 0, so NFC may reorder it with another such character. */
export const NON_STARTER = 64;

/** The table has one byte for each code point below this. Higher ones count as `MAY_BE_INVISIBLE`. */
export const FLAG_TABLE_LENGTH = 0x30000;

// Indexes of the 32-bit values in the output.
export const TEXT_FLAGS = 0;
export const WHITESPACE_COUNT = 1;
export const FOLDABLE_COUNT = 2;
/** The whitespace offsets start here, and the foldable offsets `length` values later. */
export const OFFSETS = 3;
