import type { Kernel } from '../../kernel/kernel.ts';
import { LETTERS, READ_SENTENCES, TEXT_PADDING } from '../../kernel/language-layout.ts';
import { ParsedText, type TextInput } from '../parsed-text.ts';
import type { LanguageModel } from './model.ts';

/** Text after this many code units is not read. The rest fits the kernel's scratch memory with its fences. */
const MAX_TEXT_LENGTH = 1 << 22;
const TWO_SPACES = 0x00200020;

/** The interface to kernel/assembly/language/reader.ts, which collects the first words of a text's prose. */
export class ProseReader {
  /** One of the `READ_` constants. */
  mode = READ_SENTENCES;
  readonly #kernel: Kernel;
  readonly #lettersAddress: number;

  constructor({ kernel, region }: LanguageModel) {
    this.#kernel = kernel;
    this.#lettersAddress = region + LETTERS;
  }

  /** Copies the text to the kernel's scratch memory, so it must be read before any other use of the kernel. */
  open(input: TextInput): void {
    const { text, fencedCode } = ParsedText.from(input);
    const { bytes, int32s, functions, scratchAddress } = this.#kernel;
    const textAddress = scratchAddress + 2 * TEXT_PADDING;
    const length = Math.min(text.length, MAX_TEXT_LENGTH);
    // The padding is written first, in aligned pairs that may overlap the text's last code unit.
    const paddingIndex = (textAddress >> 2) + (length >> 1);
    const fencesIndex = paddingIndex + TEXT_PADDING;
    int32s[(textAddress >> 2) - 1] = TWO_SPACES;
    for (let index = paddingIndex; index < fencesIndex; index++) int32s[index] = TWO_SPACES;
    bytes.write(text, textAddress, 2 * length, 'utf16le');
    let fenceCount = 0;
    for (const { start, end } of fencedCode) {
      if (start >= length) break;
      int32s[fencesIndex + 2 * fenceCount] = start;
      int32s[fencesIndex + 2 * fenceCount++ + 1] = Math.min(end, length);
    }
    functions.openProse(textAddress, length, 4 * fencesIndex, fenceCount);
  }

  restart(mode: number): void {
    this.mode = mode;
    this.#kernel.functions.restartProse(mode);
  }

  /** Adds passages until there are `minLength` characters, at most `MAX_PROSE_LENGTH`. Returns the weighted word count. */
  read(minLength: number): number {
    return this.#kernel.functions.readProse(minLength);
  }

  /** Discards the words and continues outside code, `distance` characters later or at 40% of the remaining text. */
  skipAhead(distance: number): void {
    this.#kernel.functions.skipProse(distance);
  }

  /** Whether a less restrictive mode would read more text. */
  get hasSkippedText(): boolean {
    return this.#kernel.functions.hasSkippedText() !== 0;
  }

  get wordCount(): number {
    return this.#kernel.functions.getWordCount();
  }

  /** The words in lower case, with a space on each side. */
  toString(): string {
    const end = this.#lettersAddress + 2 * this.#kernel.functions.getLetterCount();
    return ` ${this.#kernel.bytes.toString('utf16le', this.#lettersAddress, end)}`;
  }
}
