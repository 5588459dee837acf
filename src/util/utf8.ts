/** The most UTF-8 bytes that one UTF-16 code unit takes. */
export const MAX_BYTES_PER_CODE_UNIT = 3;
