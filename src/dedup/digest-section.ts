import {
  CHECKSUM,
  CHECKSUM_MASK,
  CODES_PER_WORD,
  ENDING,
  HEADING_HASH,
  IS_BARE_PROMPT,
  NUMBERS_HASH,
  OPERATORS_HASH,
  SECTION_HEADER_LENGTH,
  TITLE,
  TOKEN_COUNT,
  WORD_COUNT,
  WORD_LENGTH_SHIFT,
} from '../kernel/digest-layout.ts';

/** A view of one section of a digest; see kernel/digest-layout.ts. */
export class DigestSection {
  readonly wordCount: number;
  /** Zero if the text has no heading. */
  readonly headingHash: number;
  readonly numbersHash: number;
  /** The hash of all symbols and brackets in order. Zero if the text has no operator or emoji. */
  readonly operatorsHash: number;
  /** Eight hash bits for each of the last four words, the last in the low bits. */
  readonly ending: number;
  /** The XOR of all word hashes, in 28 bits. */
  readonly checksum: number;
  /** The typical number of characters per word in a script without spaces, where each counts as a word. Else 1. */
  readonly wordLength: number;
  /** Whether this is a prompt that has no answer. */
  readonly isBarePrompt: boolean;
  /** The word count (8 bits) and hash (24 bits) of a short first line, which is the title of a plain text. Else zero. */
  readonly titleWordCount: number;
  readonly titleHash: number;
  readonly tokens: Uint32Array;
  /** The offset of the next section in the digest. */
  readonly end: number;
  readonly #digest: Uint32Array;
  readonly #codesOffset: number;

  constructor(digest: Uint32Array, offset: number) {
    this.#digest = digest;
    this.wordCount = digest[offset + WORD_COUNT];
    this.headingHash = digest[offset + HEADING_HASH];
    this.numbersHash = digest[offset + NUMBERS_HASH];
    this.operatorsHash = digest[offset + OPERATORS_HASH];
    this.ending = digest[offset + ENDING];
    this.checksum = digest[offset + CHECKSUM] & CHECKSUM_MASK;
    this.wordLength = (digest[offset + CHECKSUM] & ~IS_BARE_PROMPT) >>> WORD_LENGTH_SHIFT;
    this.isBarePrompt = (digest[offset + CHECKSUM] & IS_BARE_PROMPT) !== 0;
    this.titleWordCount = digest[offset + TITLE] & 0xff;
    this.titleHash = digest[offset + TITLE] >>> 8;
    this.#codesOffset = offset + SECTION_HEADER_LENGTH + digest[offset + TOKEN_COUNT];
    this.tokens = digest.subarray(offset + SECTION_HEADER_LENGTH, this.#codesOffset);
    this.end = this.#codesOffset + Math.ceil(this.wordCount / CODES_PER_WORD);
  }

  /** Returns the eight shingle codes from word `index` on, the first in the low bits. Those past the end are arbitrary. */
  readCodes(index: number): number {
    const offset = this.#codesOffset + (index >>> 3);
    const shift = (index & 7) * 4;
    const low = this.#digest[offset] >>> shift;
    return shift === 0 || offset + 1 >= this.end ? low | 0 : low | (this.#digest[offset + 1] << (32 - shift));
  }
}
