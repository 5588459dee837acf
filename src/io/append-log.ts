import { closeSync, readSync, writeFileSync } from 'node:fs';
import { ensureCapacity } from '../util/columns.ts';
import { MAX_BYTES_PER_CODE_UNIT } from '../util/utf8.ts';
import { createWriteError } from './file-errors.ts';
import { openUnlinkedFile } from './temp-directory.ts';

const BUFFER_BYTES = 4 * 1024 * 1024;
/** Entries are often read in order, and a read of this size costs little more than a shorter one. */
const READ_AHEAD_BYTES = 4096;

/** A list of byte strings in a temporary file. Up to 4 MB of the latest are in memory, so a small log opens no file. */
export class AppendLog implements Disposable {
  /** The entries that are not in the file. `reserveEntry` may replace it. */
  buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);
  entryCount = 0;
  readonly #directory: string;
  #descriptor: number | undefined;
  #fileLength = 0;
  /** The start offset of each entry, and the end offset of the last. */
  #offsets = new Float64Array(1024);
  /** Holds the part of the file from `#readStart` to `#readEnd`. */
  #readBuffer = Buffer.allocUnsafeSlow(READ_AHEAD_BYTES);
  #readStart = 0;
  #readEnd = 0;

  constructor(directory: string) {
    this.#directory = directory;
  }

  /** Appends an entry, and returns the offset in `buffer` at which the caller must write it. */
  reserveEntry(byteLength: number): number {
    const offset = this.#ensureCapacity(byteLength);
    this.#endEntry(offset + byteLength);
    return offset;
  }

  appendBytes(bytes: Uint8Array): void {
    const offset = this.reserveEntry(bytes.length);
    this.buffer.set(bytes, offset);
  }

  appendText(text: string): void {
    const offset = this.#ensureCapacity(text.length * MAX_BYTES_PER_CODE_UNIT);
    this.#endEntry(offset + this.buffer.write(text, offset));
  }

  /** Returns the total length of the entries from `firstEntry` up to `endEntry`. */
  getByteLength(firstEntry: number, endEntry: number): number {
    return this.#offsets[endEntry] - this.#offsets[firstEntry];
  }

  /** Returns the entries from `firstEntry` up to `endEntry`, in a view that the next call of any method may overwrite. */
  readEntries(firstEntry: number, endEntry: number): Buffer {
    const start = this.#offsets[firstEntry];
    const end = this.#offsets[endEntry];
    if (start >= this.#fileLength) return this.buffer.subarray(start - this.#fileLength, end - this.#fileLength);
    if (end > this.#fileLength) this.#flushBuffer();
    if (start < this.#readStart || end > this.#readEnd) {
      const byteLength = Math.max(end - start, READ_AHEAD_BYTES);
      if (byteLength > this.#readBuffer.length) this.#readBuffer = Buffer.allocUnsafeSlow(2 * byteLength);
      this.#readStart = start;
      this.#readEnd = start + readSync(this.#descriptor as number, this.#readBuffer, 0, byteLength, start);
    }
    return this.#readBuffer.subarray(start - this.#readStart, end - this.#readStart);
  }

  readText(entry: number): string {
    return this.readEntries(entry, entry + 1).toString();
  }

  [Symbol.dispose](): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  /** Returns the offset in `buffer` of the next entry, with at least `byteLength` bytes after it. */
  #ensureCapacity(byteLength: number): number {
    const offset = this.#offsets[this.entryCount] - this.#fileLength;
    if (offset + byteLength <= this.buffer.length) return offset;
    this.#flushBuffer();
    if (byteLength > this.buffer.length) this.buffer = Buffer.allocUnsafeSlow(byteLength);
    return 0;
  }

  #endEntry(bufferOffset: number): void {
    if (++this.entryCount === this.#offsets.length) this.#offsets = ensureCapacity(this.#offsets, this.entryCount + 1);
    this.#offsets[this.entryCount] = this.#fileLength + bufferOffset;
  }

  #flushBuffer(): void {
    const end = this.#offsets[this.entryCount];
    try {
      this.#descriptor ??= openUnlinkedFile(this.#directory);
      writeFileSync(this.#descriptor, this.buffer.subarray(0, end - this.#fileLength));
    } catch (error) {
      throw createWriteError(error, this.#directory);
    }
    this.#fileLength = end;
  }
}
