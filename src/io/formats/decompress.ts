import type { Transform } from 'node:stream';
import type { Zlib } from 'node:zlib';
import { CleanerError } from '../../core/errors.ts';
import { type ByteStream, limitByteCount, PeekableStream } from '../byte-stream.ts';
import { getErrorCode } from '../file-errors.ts';

type Compression = 'gzip' | 'zstd' | 'br' | 'deflate';

const CHUNK_BYTES = 1024 * 1024;
/** `zstd --long=31`, which large public dumps use. The decoder touches only as much of it as it has output. */
const ZSTD_WINDOW_LOG = 31;

const MAX_CONTENT_ENCODINGS = 3;
const CONTENT_ENCODINGS = new Map<string, Compression>([
  ['gzip', 'gzip'],
  ['x-gzip', 'gzip'],
  ['zstd', 'zstd'],
  ['br', 'br'],
  ['deflate', 'deflate'],
]);

export function detectCompression(head: Buffer): Compression | undefined {
  if (head.length < 4) return undefined;
  if (head[0] === 0x1f && head[1] === 0x8b) return 'gzip';
  const magic = head.readUInt32LE(0);
  const isSkippableFrame = magic >>> 4 === 0x184d2a5;
  return magic === 0xfd2fb528 || isSkippableFrame ? 'zstd' : undefined;
}

/** Decompresses gzip or zstd, detected by magic number. Two layers cover a compressed file that a server compressed again. */
export async function* decompressIfNeeded(bytes: ByteStream, remainingLayers = 2): AsyncGenerator<Buffer> {
  await using input = new PeekableStream(bytes);
  const compression = remainingLayers > 0 ? detectCompression(await input.peek(4)) : undefined;
  yield* compression ? decompressIfNeeded(decompress(input, compression), remainingLayers - 1) : input;
}

/** Decodes the value of a `Content-Encoding` header. Each decoded layer is limited to `maxBytes`. */
export function decodeContentEncoding(body: ByteStream, header: string, maxBytes: number | undefined): ByteStream {
  let bytes = body;
  // Object stores put values such as "utf-8" here too; those are ignored.
  for (const name of header.toLowerCase().split(',').slice(0, MAX_CONTENT_ENCODINGS).reverse()) {
    const compression = CONTENT_ENCODINGS.get(name.trim());
    if (compression) bytes = limitByteCount(decompress(bytes, compression), maxBytes);
  }
  return bytes;
}

/** Reads concatenated members to the end of `bytes`, also across the zero padding that block devices and `dd` add. */
async function* decompress(bytes: ByteStream, compression: Compression): AsyncGenerator<Buffer> {
  await using input = new PeekableStream(bytes);
  do yield* decompressUntilPadding(input, compression);
  while (await skipPadding(input, compression));
}

/** Returns whether another member follows. */
async function skipPadding(input: PeekableStream, compression: Compression): Promise<boolean> {
  for await (const chunk of input) {
    const start = chunk.findIndex((byte) => byte !== 0);
    if (start === -1) continue;
    input.unread(chunk.subarray(start));
    if (detectCompression(await input.peek(4)) === compression) return true;
    throw createDecompressionError(compression, 'is corrupt');
  }
  return false;
}

/** A zlib decoder ends without an error at bytes that start no member. Those are pushed back onto `input`. */
async function* decompressUntilPadding(input: PeekableStream, compression: Compression): AsyncGenerator<Buffer> {
  const decoder = await createDecoder(compression);
  let inputByteCount = 0;
  let lastChunk: Buffer = Buffer.alloc(0);
  let inputError: unknown;
  // `pipeline` would end the decoder along with its last chunk, and a truncated file would lose that chunk's rows.
  const writeInput = async (): Promise<void> => {
    try {
      for await (const chunk of input) {
        if (decoder.destroyed) return;
        inputByteCount += chunk.length;
        lastChunk = chunk;
        await new Promise((resolve) => decoder.write(chunk, resolve));
        if (decoder.bytesWritten < inputByteCount) return;
      }
    } catch (error) {
      inputError = error;
    }
    decoder.end();
  };
  void writeInput();

  try {
    yield* decoder;
  } catch (error) {
    const decodedBeforeError: Buffer | null = decoder.read();
    if (decodedBeforeError) yield decodedBeforeError;
    const problem = getErrorCode(error) === 'Z_BUF_ERROR' ? 'is truncated' : 'is corrupt';
    throw inputError ?? createDecompressionError(compression, problem);
  }
  if (inputError) throw inputError;
  const unconsumedBytes = inputByteCount - decoder.bytesWritten;
  if (unconsumedBytes === 0) return;
  if (decoder.bytesWritten === 0) throw createDecompressionError(compression, 'is corrupt');
  input.unread(lastChunk.subarray(-unconsumedBytes));
}

function createDecompressionError(compression: Compression, problem: string): CleanerError {
  return new CleanerError('SOURCE_PARSE_ERROR', `the ${compression} data ${problem}; copy or download the file again`);
}

async function createDecoder(compression: Compression): Promise<Transform & Zlib> {
  const zlib = await import('node:zlib');
  const options = { chunkSize: CHUNK_BYTES };
  switch (compression) {
    case 'gzip':
      return zlib.createGunzip(options);
    case 'deflate':
      return zlib.createInflate(options);
    case 'br':
      return zlib.createBrotliDecompress(options);
    case 'zstd':
      return zlib.createZstdDecompress({
        ...options,
        params: { [zlib.constants.ZSTD_d_windowLogMax]: ZSTD_WINDOW_LOG },
      });
  }
}
