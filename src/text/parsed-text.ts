import { type EncodedText, encodeText } from './encoded-text.ts';
import { type Block, scanBlocks } from './markdown/blocks.ts';
import { isFencedCode, mayContainFence } from './markdown.ts';
import { copyWordHashes } from './words.ts';

/** A string, or a `ParsedText` when the caller passes the same text to several functions. */
export type TextInput = string | ParsedText;

const getWordCount = ({ wordCount }: EncodedText): number => wordCount;

/** An immutable text with its derived representations. Each is computed on first use and must not be modified. */
export class ParsedText {
  readonly text: string;
  #utf8: EncodedText | undefined;
  #wordCount = -1;
  #wordHashes: Uint32Array | undefined;
  #blocks: readonly Block[] | undefined;
  #fencedCode: readonly Block[] | undefined;

  constructor(text: string) {
    this.text = text;
  }

  static from(input: TextInput): ParsedText {
    return typeof input === 'string' ? new ParsedText(input) : input;
  }

  /** Calls `read` with the UTF-8 encoding, which is valid only until `read` returns. */
  withUtf8<Result>(read: (utf8: EncodedText) => Result): Result {
    if (!this.#utf8?.isReadable) this.#utf8 = encodeText(this.text);
    return this.#utf8.lockAndRead(read);
  }

  /** A word is a run of letters, marks and digits; in scripts written without spaces each character is one word. */
  get wordCount(): number {
    if (this.#wordCount < 0) this.#wordCount = this.withUtf8(getWordCount);
    return this.#wordCount;
  }

  /** A 32-bit hash of each case-folded word, in order. */
  get wordHashes(): Uint32Array {
    this.#wordHashes ??= this.withUtf8(copyWordHashes);
    return this.#wordHashes;
  }

  /** The Markdown blocks, in order; see `scanBlocks`. */
  get blocks(): readonly Block[] {
    this.#blocks ??= scanBlocks(this.text);
    return this.#blocks;
  }

  /** The fenced code blocks, in order; see `findFencedCode`. */
  get fencedCode(): readonly Block[] {
    this.#fencedCode ??= mayContainFence(this.text) ? this.blocks.filter(isFencedCode) : [];
    return this.#fencedCode;
  }
}

/** The word hashes of `text`, in an array of their own that the caller may keep or modify. */
export function computeWordHashes(text: string): Uint32Array {
  return new ParsedText(text).wordHashes.slice();
}
