import { CleanerError } from '../../core/errors.ts';
import type { Row, Source } from '../../core/source.ts';
import { checkEncodingLabel } from '../formats/encoding.ts';
import type { ReaderOptions } from '../formats/reader-context.ts';
import { serializeRecord } from '../row.ts';
import { ByteSource } from './byte-source.ts';
import type { FileEntry, FileSystem } from './file-system.ts';
import { type DocumentSet, formatList } from './resolve-inputs.ts';

/** Files are read in concurrent batches, which hides the latency of an object store. */
const MAX_BATCH_FILES = 16;
const MAX_BATCH_BYTES = 8 * 1024 * 1024;

/**
 * Yields one row per file. A file that cannot be read is a row with `read_error` and no text, so that it is counted
 * and manifest mode does not treat it as removed.
 */
export class DocumentSource implements Source {
  readonly ref: string;
  readonly format = 'documents';
  listingWarnings: string[] = [];
  isIncomplete = false;
  readonly #documents: DocumentSet;
  readonly #fileSystem: FileSystem;
  readonly #options: ReaderOptions;
  /** By file index, so that concurrent reads give a stable order. */
  readonly #errors: string[] = [];
  #readFileCount = 0;

  constructor(ref: string, documents: DocumentSet, fileSystem: FileSystem, options: ReaderOptions) {
    checkEncodingLabel(options.encoding);
    this.ref = ref;
    this.#documents = documents;
    this.#fileSystem = fileSystem;
    this.#options = options;
  }

  get warnings(): string[] {
    const errors = this.#errors.filter(Boolean);
    if (errors.length === 0) return this.listingWarnings;
    return [...this.listingWarnings, `Files in ${this.ref} that cannot be read: ${formatList(errors)}.`];
  }

  getProgress(): number {
    return this.#readFileCount / this.#documents.files.length;
  }

  async *readRows(): AsyncGenerator<Row[]> {
    const { files } = this.#documents;
    for (let index = 0; index < files.length;) {
      const reads: Promise<Row>[] = [];
      for (
        let batchBytes = 0;
        index < files.length && reads.length < MAX_BATCH_FILES && batchBytes < MAX_BATCH_BYTES;
        index++
      ) {
        batchBytes += files[index].size;
        reads.push(this.#readFile(files[index], index));
      }
      const rows = await Promise.all(reads);
      this.#readFileCount = index;
      yield rows;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {}

  async #readFile(file: FileEntry, index: number): Promise<Row> {
    const { root, urlPrefix } = this.#documents;
    const url = urlPrefix + file.path;
    const location = root + file.path;
    try {
      const metadata = { name: file.path, documentUrl: url, isDocument: true };
      await using source = new ByteSource(location, this.#fileSystem.openFile(location, file), metadata, this.#options);
      const [[{ json }]] = await Array.fromAsync(source.readRows());
      return { json, line: index + 1 };
    } catch (error) {
      if (!(error instanceof CleanerError)) throw error;
      const cause = error.detail.replace(`cannot read ${location}: `, '');
      this.#errors[index] = `${url} (${cause})`;
      return serializeRecord({ url, read_error: cause }, index + 1);
    }
  }
}
