import { fstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { CleanerError } from '../../core/errors.ts';
import { MAX_BYTES_PER_CODE_UNIT } from '../../util/utf8.ts';
import { createWriteError } from '../file-errors.ts';
import { getDocumentFormat, getExtension, isDataFile } from '../formats/file-names.ts';
import { LINE_FEED } from '../formats/json-bytes.ts';
import { isCompositeLine, type Line } from '../line.ts';
import { type FileQuery, getPathWithin, isUrl, matchesQuery, parseFileQuery, tryStat } from '../locations.ts';
import { compressByExtension, type Destination, isStandardOutput, openDestination } from './destination.ts';
import { checkRowFormat, convertByExtension } from './row-formats.ts';

const BUFFER_BYTES = 256 * 1024;

/** A buffered output that appears under its name only when committed. `-` is standard output. */
export class OutputFile implements AsyncDisposable {
  readonly path: string;
  readonly #destination: Destination;
  readonly #buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);
  #bufferedBytes = 0;
  #flushedBytes = 0;
  #isClosed = false;

  private constructor(path: string, destination: Destination) {
    this.path = path;
    this.#destination = destination;
  }

  /** Creates missing directories. A name that ends in `.gz` or `.zst` is compressed, unless `raw` is set. */
  static async open(path: string, { raw = false }: { raw?: boolean } = {}): Promise<OutputFile> {
    try {
      const destination = openDestination(path);
      return new OutputFile(path, raw ? destination : await compressByExtension(path, destination));
    } catch (error) {
      throw createWriteError(error, path);
    }
  }

  /** For JSONL, which is stored as a JSON array, CSV, TSV or Parquet if the extension of `path` names one. */
  static async openForRows(path: string): Promise<OutputFile> {
    checkRowFormat(path);
    const file = await OutputFile.open(path);
    try {
      return new OutputFile(path, convertByExtension(path, file.#destination));
    } catch (error) {
      await file[Symbol.asyncDispose]();
      throw createWriteError(error, path);
    }
  }

  /** Counted before conversion and compression. */
  get bytesWritten(): number {
    return this.#flushedBytes + this.#bufferedBytes;
  }

  write(data: string | Uint8Array): void {
    const isText = typeof data === 'string';
    const maxBytes = isText ? data.length * MAX_BYTES_PER_CODE_UNIT : data.length;
    // One byte always stays free for `writeLine`.
    if (maxBytes >= BUFFER_BYTES - this.#bufferedBytes) this.#flush();
    if (maxBytes >= BUFFER_BYTES) {
      this.#writeToDestination(isText ? encodeWithoutFlattening(data) : data);
    } else if (isText) {
      this.#bufferedBytes += this.#buffer.write(data, this.#bufferedBytes);
    } else {
      this.#buffer.set(data, this.#bufferedBytes);
      this.#bufferedBytes += data.length;
    }
  }

  writeLine(line: Line): void {
    if (isCompositeLine(line)) {
      this.write(line.head);
      this.write(line.body);
      this.write(line.tail);
    } else {
      this.write(line);
    }
    this.#buffer[this.#bufferedBytes++] = LINE_FEED;
  }

  /** Await this once per batch, to apply backpressure from a slow pipe or compressor. */
  async drain(): Promise<void> {
    try {
      if (isStandardOutput(this.path)) this.#flush();
      await this.#destination.drain?.();
    } catch (error) {
      throw createWriteError(error, this.path);
    }
  }

  async commit(): Promise<void> {
    try {
      this.#flush();
      await this.#destination.commit();
      this.#isClosed = true;
    } catch (error) {
      throw createWriteError(error, this.path);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#destination.discard();
  }

  #flush(): void {
    if (this.#bufferedBytes > 0) this.#writeToDestination(this.#buffer.subarray(0, this.#bufferedBytes));
    this.#bufferedBytes = 0;
  }

  #writeToDestination(bytes: Uint8Array): void {
    if (this.#isClosed) throw new Error(`${this.path} is already closed`);
    try {
      this.#destination.write(bytes);
    } catch (error) {
      throw createWriteError(error, this.path);
    }
    this.#flushedBytes += bytes.length;
  }
}

/** Encodes a temporary concatenation, so that V8 does not flatten the rope `text` and retain a copy of each shared substring. */
const encodeWithoutFlattening = (text: string): Buffer => Buffer.from(`${text} `).subarray(0, -1);

export async function writeFileAtomically(path: string, data: string | Uint8Array): Promise<void> {
  await using file = await OutputFile.open(path);
  file.write(data);
  await file.commit();
}

type Paths = readonly (string | undefined)[];

/** Throws if an output is the same file as an input or another output. Resolves links and shell redirections. */
export function assertDistinctPaths(inputs: Paths, outputs: Paths): void {
  const inputIdentities = new Set(inputs.map((path) => getFileIdentity(path, 0)));
  const queries = inputs.flatMap((path) => (path && !tryStat(path)?.isFile() ? parseFileQuery(path) : []));
  const outputIdentities = new Set<string>();
  for (const path of outputs) {
    const identity = getFileIdentity(path, 1);
    if (identity === undefined) continue;
    const name = path === '-' ? 'standard output' : path;
    if (inputIdentities.has(identity) || queries.some((query) => isListedBy(query, path as string)))
      throw new CleanerError('INVALID_INPUT', `${name} is also an input; choose another output`);
    if (outputIdentities.has(identity)) throw new CleanerError('INVALID_INPUT', `${name} is named for two outputs`);
    outputIdentities.add(identity);
  }
}

/** Whether `path` is an existing file that an input directory or glob includes. */
function isListedBy(query: FileQuery, path: string): boolean {
  const relativePath = tryStat(path)?.isFile() ? getPathWithin(query.root, path) : undefined;
  if (relativePath === undefined || !matchesQuery(query, relativePath)) return false;
  // A JSON file beside data files, such as a shard manifest, is not read.
  if (getExtension(path) === '.json' && !isDataFile(path)) return !readdirSync(dirname(path)).some(isDataFile);
  return isDataFile(path) || getDocumentFormat(path) !== undefined;
}

/** Undefined for what cannot be overwritten, such as a pipe or /dev/null. */
function getFileIdentity(path: string | undefined, standardDescriptor: number): string | undefined {
  if (path === undefined || isUrl(path)) return path;
  try {
    const stats = path === '-' ? fstatSync(standardDescriptor, { bigint: true }) : statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    // `missing/../data` cannot be looked up, yet it is written as `data`.
    const absolute = resolve(path);
    return absolute === path ? resolveMissingPath(path) : getFileIdentity(absolute, standardDescriptor);
  }
}

function resolveMissingPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return dirname(path) === path ? path : join(resolveMissingPath(dirname(path)), basename(path));
  }
}
