import { CleanerError } from '../core/errors.ts';

export type ByteStream = AsyncIterable<Buffer>;

export function asBuffer(bytes: Uint8Array | string): Buffer {
  if (typeof bytes === 'string') return Buffer.from(bytes);
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A byte stream with lookahead. The result of `peek` does not depend on chunk boundaries. */
export class PeekableStream implements ByteStream {
  readonly #iterator: AsyncIterator<Buffer>;
  #chunks: Buffer[] = [];
  #bufferedBytes = 0;
  /** Set at the end of the stream. An error during `peek` is deferred until the buffered bytes have been read. */
  #end: { error?: unknown } | undefined;

  constructor(bytes: ByteStream) {
    this.#iterator = bytes[Symbol.asyncIterator]();
  }

  /** Returns the next `length` bytes, or all remaining bytes, without consuming them. */
  async peek(length: number): Promise<Buffer> {
    while (this.#bufferedBytes < length && !this.#end) await this.#bufferNextChunk();
    if (this.#chunks[0]?.length >= length) return this.#chunks[0].subarray(0, length);
    return Buffer.concat(this.#chunks, Math.min(length, this.#bufferedBytes));
  }

  /** Consumes `length` bytes that `peek` has buffered. */
  skip(length: number): void {
    if (length < this.#chunks[0]?.length) this.#chunks[0] = this.#chunks[0].subarray(length);
    else this.#chunks = [Buffer.concat(this.#chunks).subarray(length)];
    this.#bufferedBytes -= length;
  }

  /** Pushes `bytes` back onto the start of the stream. */
  unread(bytes: Buffer): void {
    this.#chunks.unshift(bytes);
    this.#bufferedBytes += bytes.length;
  }

  async read(): Promise<Buffer | undefined> {
    if (this.#chunks.length === 0 && !this.#end) await this.#bufferNextChunk();
    const chunk = this.#chunks.shift();
    if (chunk) this.#bufferedBytes -= chunk.length;
    else this.throwIfFailed();
    return chunk;
  }

  /** Throws a deferred error, for a caller that stops after `peek`. */
  throwIfFailed(): void {
    if (this.#end?.error) throw this.#end.error;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Buffer> {
    for (let chunk = await this.read(); chunk; chunk = await this.read()) yield chunk;
  }

  async #bufferNextChunk(): Promise<void> {
    try {
      const next = await this.#iterator.next();
      if (next.done) {
        this.#end = {};
      } else {
        this.#chunks.push(next.value);
        this.#bufferedBytes += next.value.length;
      }
    } catch (error) {
      this.#end = { error };
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#iterator.return?.();
  }
}

export function createFileTooLargeError(maxBytes: number): CleanerError {
  const limit = maxBytes >= 2 ** 20 ? `${Number((maxBytes / 2 ** 20).toFixed(1))} MB` : `${maxBytes} bytes`;
  return new CleanerError('FILE_TOO_LARGE', `the file size exceeds the limit of ${limit}, counted uncompressed`);
}

export async function* limitByteCount(bytes: ByteStream, maxBytes = Number.POSITIVE_INFINITY): AsyncGenerator<Buffer> {
  let byteCount = 0;
  for await (const chunk of bytes) {
    byteCount += chunk.length;
    if (byteCount > maxBytes) throw createFileTooLargeError(maxBytes);
    yield chunk;
  }
}
