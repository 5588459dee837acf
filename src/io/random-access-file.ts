import { accessSync, closeSync, constants, openSync, read, statSync } from 'node:fs';
import { tmpdir } from 'node:os';

import { promisify } from 'node:util';
import { CleanerError } from '../core/errors.ts';
import type { ByteStream } from './byte-stream.ts';
import { createReadError, createWriteError } from './file-errors.ts';
import { writeAll } from './sinks/destination.ts';
import { openUnlinkedFile } from './temp-directory.ts';

const CHUNK_BYTES = 256 * 1024;
const CLOSED = -1;
const readAt = promisify(read);

/** A file that can be read from any offset, any number of times. */
export class RandomAccessFile implements Disposable {
  readonly size: number;
  readonly #name: string;
  readonly #hasPath: boolean;
  #descriptor: number | undefined;
  #readerCount = 0;

  private constructor(descriptor: number | undefined, size: number, name: string) {
    this.#hasPath = descriptor === undefined;
    this.#descriptor = descriptor;
    this.size = size;
    this.#name = name;
  }

  /** Holds a descriptor only during a read, so that the number of inputs can exceed the descriptor limit. */
  static open(path: string): RandomAccessFile {
    try {
      accessSync(path, constants.R_OK);
      return new RandomAccessFile(undefined, statSync(path).size, path);
    } catch (error) {
      throw createReadError(error, path);
    }
  }

  /** Copies `bytes` to an unlinked temporary file, which the operating system frees when the process ends. */
  static async spool(bytes: ByteStream): Promise<RandomAccessFile> {
    const name = `a temporary file in ${tmpdir()}`;
    let descriptor: number | undefined;
    try {
      descriptor = openUnlinkedFile();
      let size = 0;
      for await (const chunk of bytes) {
        writeAll(descriptor, chunk);
        size += chunk.length;
      }
      return new RandomAccessFile(descriptor, size, name);
    } catch (error) {
      if (descriptor !== undefined) closeSync(descriptor);
      throw createWriteError(error, name);
    }
  }

  /** Registers a reader. Disposing of the last one closes the descriptor, if the file can be reopened by path. */
  beginReading(): Disposable {
    this.#readerCount++;
    return {
      [Symbol.dispose]: () => {
        if (--this.#readerCount === 0 && this.#hasPath) this[Symbol.dispose]();
      },
    };
  }

  async slice(start: number, end: number): Promise<Buffer<ArrayBuffer>> {
    const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(end, this.size) - start));
    let filledBytes = 0;
    try {
      while (filledBytes < bytes.length) {
        this.#descriptor ??= openSync(this.#name, 'r');
        const { bytesRead } = await readAt(
          this.#descriptor,
          bytes,
          filledBytes,
          bytes.length - filledBytes,
          start + filledBytes,
        );
        if (bytesRead === 0)
          throw new CleanerError('SOURCE_PARSE_ERROR', `${this.#name} was truncated while it was read`);
        filledBytes += bytesRead;
      }
    } catch (error) {
      throw createReadError(error, this.#name);
    }
    return bytes;
  }

  /** Reads one chunk ahead, so that the thread pool copies it while the caller processes the previous one. */
  async *readChunks(start = 0, end = this.size): AsyncGenerator<Buffer> {
    const lastOffset = Math.min(end, this.size);
    const readChunk = (offset: number): Promise<Buffer> | undefined =>
      offset < lastOffset ? this.slice(offset, Math.min(end, offset + CHUNK_BYTES)) : undefined;
    let nextChunk = readChunk(start);
    try {
      for (let offset = start + CHUNK_BYTES; nextChunk; offset += CHUNK_BYTES) {
        const chunk = await nextChunk;
        nextChunk = readChunk(offset);
        // The rejection is thrown when the chunk is awaited.
        nextChunk?.catch(() => {});
        yield chunk;
      }
    } finally {
      // The descriptor must stay open until the pending read ends.
      await nextChunk?.catch(() => {});
    }
  }

  [Symbol.dispose](): void {
    if (this.#descriptor !== undefined && this.#descriptor !== CLOSED) closeSync(this.#descriptor);
    this.#descriptor = this.#hasPath ? undefined : CLOSED;
  }
}
