import type { Row, Source } from '../../core/source.ts';
import { type ByteStream, createFileTooLargeError, limitByteCount, PeekableStream } from '../byte-stream.ts';
import { getErrorCode } from '../file-errors.ts';
import { decompressIfNeeded, detectCompression } from '../formats/decompress.ts';
import { detectBinaryFormat, detectTextLayout, type Format, getFormatHint } from '../formats/detect-format.ts';
import { getCharsetParameter, transcodeToUtf8 } from '../formats/encoding.ts';
import { getDocumentFormat } from '../formats/file-names.ts';
import { splitJsonLines } from '../formats/jsonl.ts';
import type { ReaderContext, ReaderOptions } from '../formats/reader-context.ts';
import { RandomAccessFile } from '../random-access-file.ts';
import { serializeRecord } from '../row.ts';

/** Small batches let rows be freed by the young-generation garbage collector instead of being copied by it. */
const BATCH_BYTES = 64 * 1024;

/** A file, or a function that opens a byte stream. */
export type ByteOrigin = RandomAccessFile | (() => ByteStream);

export interface ByteSourceOptions extends ReaderOptions {
  /** Copies standard input or a pipe to disk, so that `readRows` can be called again. */
  rereadable?: boolean;
}

export interface FileMetadata {
  name?: string;
  contentType?: string;
  /** The `url` of the record if `name` is that of a Markdown, text or HTML file. Without it, such a file is refused. */
  documentUrl?: string;
  /** Reads a document as one record whatever it contains. */
  isDocument?: boolean;
}

/** Reads any supported format from a file or a stream. Owns the file. */
export class ByteSource implements Source {
  readonly ref: string;
  encoding: string | undefined;
  format: Format | undefined;
  /** The warnings of the directory listing that this file came from. */
  listingWarnings: string[] = [];
  isIncomplete = false;
  readonly #readerWarnings = new Set<string>();
  readonly #metadata: FileMetadata;
  readonly #options: ByteSourceOptions;
  #origin: ByteOrigin;
  #isSizeChecked = false;
  #progress: number | undefined;

  constructor(ref: string, origin: ByteOrigin, metadata: FileMetadata, options: ByteSourceOptions) {
    this.ref = ref;
    this.#origin = origin;
    this.#metadata = metadata;
    this.#options = options;
  }

  get warnings(): string[] {
    return [...this.listingWarnings, ...this.#readerWarnings];
  }

  getProgress(): number | undefined {
    return this.#progress;
  }

  async *readRows(): AsyncGenerator<Row[]> {
    const { maxBytes, rereadable } = this.#options;
    if (typeof this.#origin === 'function' && (rereadable || maxBytes !== undefined)) {
      this.#origin = await RandomAccessFile.spool(limitByteCount(this.#origin(), maxBytes));
    }
    using _readHandle = this.#origin instanceof RandomAccessFile ? this.#origin.beginReading() : undefined;
    if (this.#origin instanceof RandomAccessFile) await this.#checkSize(this.#origin);
    const storedBytes =
      this.#origin instanceof RandomAccessFile ? this.#readWithProgress(this.#origin) : this.#origin();
    await using input = new PeekableStream(decompressIfNeeded(storedBytes));
    const binaryFormat = await detectBinaryFormat(input);
    if (!binaryFormat || this.#metadata.isDocument) return yield* this.#readTextRows(input);
    this.format = binaryFormat;
    const context: ReaderContext = {
      ...this.#options,
      addWarning: (message) => this.#readerWarnings.add(`${this.ref}: ${message}`),
      reportProgress: (fraction) => {
        this.#progress = fraction;
      },
    };
    if (binaryFormat === 'warc') return yield* (await import('../formats/warc.ts')).readWarc(input, context);
    this.encoding = 'utf-8';
    yield* this.#readIndexedFile(input, context);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#origin instanceof RandomAccessFile) this.#origin[Symbol.dispose]();
  }

  /** A compressed file is measured first, so that nothing is delivered or charged for one that is then refused. */
  async #checkSize(file: RandomAccessFile): Promise<void> {
    const { maxBytes } = this.#options;
    if (maxBytes === undefined || this.#isSizeChecked) return;
    if (file.size > maxBytes) throw createFileTooLargeError(maxBytes);
    try {
      if (await isCompressed(file))
        for await (const _ of limitByteCount(decompressIfNeeded(file.readChunks()), maxBytes));
    } catch (error) {
      // Corruption is reported by the read itself, after the rows that precede it.
      if (getErrorCode(error) !== 'SOURCE_PARSE_ERROR') throw error;
    }
    this.#isSizeChecked = true;
  }

  async *#readWithProgress(file: RandomAccessFile): AsyncGenerator<Buffer> {
    let position = 0;
    for await (const chunk of file.readChunks()) {
      this.#progress = position / file.size;
      yield chunk;
      position += chunk.length;
    }
    this.#progress = 1;
  }

  /** Parquet and XLSX have their index at the end, so a stream or a compressed file is first copied to disk. */
  async *#readIndexedFile(input: PeekableStream, context: ReaderContext): AsyncGenerator<Row[]> {
    const uncompressedFile =
      this.#origin instanceof RandomAccessFile && !(await isCompressed(this.#origin)) ? this.#origin : undefined;
    using spooledFile = uncompressedFile ? undefined : await RandomAccessFile.spool(input);
    const file = uncompressedFile ?? (spooledFile as RandomAccessFile);
    if (this.format === 'parquet') yield* (await import('../formats/parquet.ts')).readParquet(file, context);
    else yield* (await import('../formats/xlsx.ts')).readXlsx(file, context);
  }

  async *#readTextRows(input: PeekableStream): AsyncGenerator<Row[]> {
    const { encoding: requested, expectedFields = [] } = this.#options;
    const { name = '', contentType, documentUrl, isDocument } = this.#metadata;
    const documentFormat = documentUrl === undefined ? undefined : getDocumentFormat(name);
    const documents = documentFormat && (await loadDocumentReader());
    const declared =
      getCharsetParameter(contentType) ??
      (documentFormat === 'html' ? await documents?.findHtmlCharset(input) : undefined);
    const onEncoding = (encoding: string): void => {
      this.encoding = encoding;
    };
    await using text = new PeekableStream(
      splitIntoBatches(transcodeToUtf8(input, { requested, declared, onEncoding })),
    );
    if (
      documents &&
      (isDocument || documentFormat !== 'text' || !(await documents.containsRecords(text, expectedFields)))
    ) {
      this.format = documentFormat;
      yield [serializeRecord(await documents.readDocument(text, documentFormat, documentUrl as string), 1)];
      return;
    }
    const formatHint = getFormatHint(name, contentType);
    const layout = await detectTextLayout(text, formatHint, expectedFields);
    this.format = layout.format;
    if (layout.format === 'jsonl') yield* splitJsonLines(text, layout.lineEnd);
    else if (layout.format === 'csv')
      yield* (await import('../formats/csv.ts')).readCsv(text, formatHint, expectedFields);
    else yield* (await import('../formats/json-document.ts')).splitJsonDocument(text, layout);
  }
}

let documentReader: Promise<typeof import('../formats/document.ts')> | undefined;

/** `import()` resolves its specifier on each call, which costs more than reading a small file. */
const loadDocumentReader = () => (documentReader ??= import('../formats/document.ts'));

const isCompressed = async (file: RandomAccessFile): Promise<boolean> =>
  detectCompression(await file.slice(0, 4)) !== undefined;

async function* splitIntoBatches(bytes: ByteStream): AsyncGenerator<Buffer> {
  for await (const chunk of bytes) {
    for (let start = 0; start < chunk.length; start += BATCH_BYTES) yield chunk.subarray(start, start + BATCH_BYTES);
  }
}
