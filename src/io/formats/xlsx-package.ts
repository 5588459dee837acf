import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { Parser } from 'htmlparser2';
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader, type ZipFile } from 'yauzl';
import { CleanerError } from '../../core/errors.ts';
import type { RandomAccessFile } from '../random-access-file.ts';
import { MAX_NESTING, MAX_RECORD_BYTES } from '../row.ts';

/** Element names are passed without their namespace prefix. */
export interface XmlHandler {
  onOpenTag?(name: string, attributes: Record<string, string>): void;
  onText?(text: string): void;
  onCloseTag?(name: string): void;
}

export const createXlsxError = (problem: string): CleanerError =>
  new CleanerError('SOURCE_PARSE_ERROR', `the XLSX file ${problem}`);

const wrapZipError = (error: unknown): CleanerError =>
  error instanceof CleanerError ? error : createXlsxError('is truncated or corrupt');

const removePrefix = (name: string): string => name.slice(name.indexOf(':') + 1);

class ZipFileReader extends RandomAccessReader {
  readonly #file: RandomAccessFile;

  constructor(file: RandomAccessFile) {
    super();
    this.#file = file;
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(this.#file.readChunks(start, end), { objectMode: false });
  }
}

/** The ZIP container of a workbook, whose XML parts are parsed as streams. */
export class XlsxPackage {
  readonly #zipFile: ZipFile;
  readonly #entries: Map<string, Entry>;

  private constructor(zipFile: ZipFile, entries: Entry[]) {
    this.#zipFile = zipFile;
    this.#entries = new Map(entries.map((entry) => [entry.fileName.toLowerCase(), entry]));
  }

  static async open(file: RandomAccessFile): Promise<XlsxPackage> {
    try {
      const zipFile = await fromRandomAccessReaderPromise(new ZipFileReader(file), file.size, { autoClose: false });
      return new XlsxPackage(zipFile, await Array.fromAsync(zipFile.eachEntry()));
    } catch (error) {
      throw wrapZipError(error);
    }
  }

  /** Returns the uncompressed size, which yauzl enforces while inflating. Undefined if there is no such part. */
  getPartSize(path: string): number | undefined {
    return this.#entries.get(path.toLowerCase())?.uncompressedSize;
  }

  async parsePart(path: string, handler: XmlHandler): Promise<void> {
    for await (const _ of this.streamPart(path, handler));
  }

  /** Yields the uncompressed size of each chunk after `handler` has received its events. */
  async *streamPart(path: string, handler: XmlHandler): AsyncGenerator<number> {
    const entry = this.#entries.get(path.toLowerCase());
    if (!entry) throw createXlsxError('lacks a part that its workbook refers to');
    let depth = 0;
    let bytesSinceTag = 0;
    const parser = new Parser(
      {
        onopentag(name, attributes) {
          if (++depth > MAX_NESTING) throw createXlsxError(`is nested more than ${MAX_NESTING} levels deep`);
          bytesSinceTag = 0;
          handler.onOpenTag?.(removePrefix(name), attributes);
        },
        ontext: (text) => handler.onText?.(text),
        onclosetag(name) {
          depth--;
          handler.onCloseTag?.(removePrefix(name));
        },
      },
      { xmlMode: true },
    );
    const decoder = new TextDecoder('utf-8', { fatal: true });
    let checksum = 0;
    try {
      for await (const chunk of await this.#zipFile.openReadStreamPromise(entry)) {
        bytesSinceTag += chunk.length;
        if (bytesSinceTag > MAX_RECORD_BYTES) throw createXlsxError('has an XML element of more than 64 MB');
        checksum = crc32(chunk, checksum);
        parser.write(decoder.decode(chunk, { stream: true }));
        yield chunk.length;
      }
    } catch (error) {
      throw wrapZipError(error);
    }
    if (checksum !== entry.crc32) throw createXlsxError('is corrupt: a checksum does not match');
    if (depth !== 0) throw createXlsxError('has truncated XML');
  }
}
