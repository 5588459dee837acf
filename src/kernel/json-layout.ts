// The tape that the JSON scanner writes: one u32 token per value or key, in document order. The low bits of a token
// are its type and the rest is its payload. The text of strings and numbers is concatenated in a separate buffer.

export const TOKEN_TYPE_BITS = 4;
export const TOKEN_TYPE_MASK = 15;

/** The payload is the slot of the short-string cache that holds the string. It has no text. */
export const CACHED_STRING = 0;
/** The payload is a cache slot, shifted left by `SHORT_LENGTH_BITS`, and the length of the ASCII text to store there. */
export const NEW_SHORT_STRING = 1;
/** The payload of these three is the byte length of the text, with escapes decoded. */
export const ASCII_STRING = 2;
export const UTF8_STRING = 3;
export const NUMBER = 4;
/** The payload is the number of members, each a key followed by a value. */
export const OBJECT = 5;
/** The payload is the number of elements. */
export const ARRAY = 6;
export const TRUE = 7;
export const FALSE = 8;
export const NULL = 9;

export const SHORT_LENGTH_BITS = 4;
export const MAX_SHORT_LENGTH = 15;
export const CACHE_SLOT_BITS = 11;
export const CACHE_SLOT_BYTES = 16;

/** Objects with more members are not checked for repeated keys, so they have no hash unless the text is canonical. */
const MAX_CHECKED_KEYS = 4096;

// The fixed part of the memory. Address 0 means "invalid".
export const HASH_ADDRESS = 16;
export const CACHE_ADDRESS = 64;
export const KEY_STACK_ADDRESS = CACHE_ADDRESS + (CACHE_SLOT_BYTES << CACHE_SLOT_BITS);
export const SELECTED_KEYS_ADDRESS = KEY_STACK_ADDRESS + 4 * MAX_CHECKED_KEYS;

// The options of a scan.
export const USES_CACHE = 1;
/** Only the top-level members that are listed at `SELECTED_KEYS_ADDRESS` are written to the tape. */
export const SELECTS_MEMBERS = 2;

// The flags that a scan returns. Zero means that the input is invalid.
export const IS_VALID = 1;
/** The input needs UTF-8 validation. */
export const HAS_NON_ASCII = 2;
/** An escape is half of a surrogate pair, so the text is not UTF-8. */
export const HAS_LONE_SURROGATE = 4;
