// Encodes a text once into kernel memory, where every per-byte loop reads it.

import { Kernel, PADDING_BYTES, WORD_BYTES_PER_TEXT_BYTE } from '../kernel/kernel.ts';
import { MAX_BYTES_PER_CODE_UNIT } from '../util/utf8.ts';

/** A longer text gets a kernel instance of its own, whose memory is released with the text. */
const THREAD_CAPACITY = 1 << 20;
/** Texts are appended to earlier ones up to this offset. A larger one would push the kernel's tables out of the CPU cache. */
const MAX_TEXT_OFFSET = 24 * 1024;
const TEXT_ALIGNMENT = 16;

export const loadCharacterTable = (kernel: Kernel): number => kernel.loadTable('characters.bin');

/** The text area of a kernel. It holds the latest texts, so that a record keeps its encoding while its sentences are read. */
class TextArea {
  readonly kernel: Kernel;
  readonly capacity: number;
  /** Incremented whenever the texts are discarded. */
  generation = 0;
  /** The text that is being read. Its reader owns the kernel's scratch memory. */
  lockedText: EncodedText | undefined;
  #nextOffset = 0;

  constructor(capacity: number) {
    this.kernel = new Kernel(MAX_TEXT_OFFSET + capacity + 1);
    this.capacity = capacity;
  }

  /** `text` must fit the capacity. */
  appendText(text: string): EncodedText {
    if (this.#nextOffset > MAX_TEXT_OFFSET) {
      this.#nextOffset = 0;
      this.generation++;
    }
    const { bytes, textAddress } = this.kernel;
    const offset = this.#nextOffset;
    const length = bytes.write(text, textAddress + offset, this.capacity);
    bytes[textAddress + offset + length] = 0;
    this.#nextOffset += (length + PADDING_BYTES) & -TEXT_ALIGNMENT;
    return new EncodedText(this, offset, length);
  }
}

/** A text in a kernel: UTF-8 at `address`, followed by a zero byte. Lone surrogates are encoded as U+FFFD. */
export class EncodedText {
  readonly kernel: Kernel;
  readonly address: number;
  readonly length: number;
  readonly #area: TextArea;
  readonly #generation: number;
  readonly #offset: number;
  #isClassified = false;
  #wordCount = -1;

  constructor(area: TextArea, offset: number, length: number) {
    this.kernel = area.kernel;
    this.address = area.kernel.textAddress + offset;
    this.length = length;
    this.#area = area;
    this.#generation = area.generation;
    this.#offset = offset;
  }

  /** False once the text is discarded, and while another text of its kernel is being read. */
  get isReadable(): boolean {
    const { generation, lockedText = this } = this.#area;
    return generation === this.#generation && lockedText === this;
  }

  /** Calls `read`, during which other texts go to another kernel. */
  lockAndRead<Result>(read: (utf8: EncodedText) => Result): Result {
    const area = this.#area;
    const { lockedText } = area;
    area.lockedText = this;
    try {
      return read(this);
    } finally {
      area.lockedText = lockedText;
    }
  }

  /** `start` and `end` are byte offsets. */
  decodeRange(start: number, end: number): string {
    return this.kernel.bytes.toString('utf8', this.address + start, this.address + end);
  }

  /** Returns the address of each byte's character kind. The kinds are computed once. */
  classifyBytes(): number {
    const { kernel } = this;
    const kinds = kernel.kindsAddress + this.#offset;
    if (!this.#isClassified)
      kernel.functions.classifyBytes(this.address, this.length, loadCharacterTable(kernel), kinds);
    this.#isClassified = true;
    return kinds;
  }

  /**
   * Returns the address of the words' spans, which their hashes follow; see assembly/words.ts. They are computed once,
   * and must not be modified.
   */
  findWords(): number {
    const { kernel } = this;
    const words = kernel.wordsAddress + WORD_BYTES_PER_TEXT_BYTE * this.#offset;
    if (this.#wordCount < 0) {
      const kinds = this.classifyBytes();
      this.#wordCount = kernel.functions.findWords(this.address, this.length, kinds, loadCharacterTable(kernel), words);
    }
    return words;
  }

  get wordCount(): number {
    if (this.#wordCount < 0) this.findWords();
    return this.#wordCount;
  }

  get hashesAddress(): number {
    return this.findWords() + 8 * this.#wordCount;
  }
}

/** The first is the thread's kernel. The others exist only once reads have nested. */
const sharedAreas: TextArea[] = [];
/** Each edit of a long text is a new text, and each new instance costs a garbage collection. */
let latestDedicated: WeakRef<TextArea> | undefined;

function getSharedArea(): TextArea {
  let index = 0;
  while (index < sharedAreas.length && sharedAreas[index].lockedText) index++;
  sharedAreas[index] ??= new TextArea(THREAD_CAPACITY);
  return sharedAreas[index];
}

/** Returns the thread's kernel, for calls that use its tables and scratch memory but not its text. */
export const getThreadKernel = (): Kernel => (sharedAreas[0] ?? getSharedArea()).kernel;

/** Reuses the latest dedicated area if it is not being read, and has one to two times `byteLength`. */
function getDedicatedArea(byteLength: number): TextArea {
  const latest = latestDedicated?.deref();
  if (latest && !latest.lockedText && byteLength <= latest.capacity && latest.capacity <= 2 * byteLength) return latest;
  const created = new TextArea(byteLength);
  latestDedicated = new WeakRef(created);
  return created;
}

/** The result is readable until other texts need its space. */
export function encodeText(text: string): EncodedText {
  const byteLength = text.length * MAX_BYTES_PER_CODE_UNIT <= THREAD_CAPACITY ? 0 : Buffer.byteLength(text);
  return (byteLength <= THREAD_CAPACITY ? getSharedArea() : getDedicatedArea(byteLength)).appendText(text);
}
