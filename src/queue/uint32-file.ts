import { closeSync, openSync, readSync } from 'node:fs';
import { CleanerError } from '../core/errors.ts';
import { writeAll } from '../io/sinks/destination.ts';

const BLOCK_WORDS = 16 * 1024;

const createTruncationError = (path: string, offset: number): CleanerError =>
  new CleanerError('QUEUE_FAILED', `unexpected end of file in ${path} at byte ${offset}`);

/** Writes a file of 32-bit words. Tasks finish by renaming their directory, so the file needs no temporary name. */
export class Uint32Writer implements Disposable {
  readonly #descriptor: number;
  readonly #block = new Uint32Array(BLOCK_WORDS);
  #length = 0;

  constructor(path: string) {
    this.#descriptor = openSync(path, 'w');
  }

  write(word: number): void {
    if (this.#length === BLOCK_WORDS) this.#flush();
    this.#block[this.#length++] = word;
  }

  writeArray(words: Uint32Array, count = words.length): void {
    for (let i = 0; i < count; i++) this.write(words[i]);
  }

  [Symbol.dispose](): void {
    this.#flush();
    closeSync(this.#descriptor);
  }

  #flush(): void {
    writeAll(this.#descriptor, new Uint8Array(this.#block.buffer, 0, this.#length * 4));
    this.#length = 0;
  }
}

export class Uint32Reader implements Disposable {
  readonly #descriptor: number;
  readonly #block = new Uint32Array(BLOCK_WORDS);
  readonly #path: string;
  #offset: number;
  #index = 0;
  #length = 0;

  constructor(path: string, firstWord = 0) {
    this.#descriptor = openSync(path, 'r');
    this.#path = path;
    this.#offset = firstWord * 4;
  }

  /** Undefined at the end. */
  peek(): number | undefined {
    if (this.#index === this.#length) {
      this.#length = Math.floor(readSync(this.#descriptor, this.#block, { position: this.#offset }) / 4);
      this.#offset += this.#length * 4;
      this.#index = 0;
    }
    return this.#index < this.#length ? this.#block[this.#index] : undefined;
  }

  next(): number {
    const word = this.peek();
    if (word === undefined) throw createTruncationError(this.#path, this.#offset);
    this.#index++;
    return word;
  }

  fill(words: Uint32Array): Uint32Array {
    for (let i = 0; i < words.length; i++) words[i] = this.next();
    return words;
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}

const MAX_OPEN_FILES = 200;

/** Reads at any offset of many files, and keeps the latest of them open. */
export class RandomAccessReader implements Disposable {
  readonly #descriptors = new Map<string, number>();

  read<View extends NodeJS.ArrayBufferView>(path: string, position: number, into: View): View {
    if (this.#descriptors.size === MAX_OPEN_FILES && !this.#descriptors.has(path)) this[Symbol.dispose]();
    const descriptor = this.#descriptors.getOrInsertComputed(path, () => openSync(path, 'r'));
    if (readSync(descriptor, into, { position }) < into.byteLength) throw createTruncationError(path, position);
    return into;
  }

  [Symbol.dispose](): void {
    for (const descriptor of this.#descriptors.values()) closeSync(descriptor);
    this.#descriptors.clear();
  }
}
