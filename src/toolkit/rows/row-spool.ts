import { closeSync, readSync, writevSync } from 'node:fs';
import { tmpdir, totalmem } from 'node:os';
import { CleanerError } from '../../core/errors.ts';
import { createWriteError } from '../../io/file-errors.ts';
import { LINE_FEED } from '../../io/formats/json-bytes.ts';
import { writeAll } from '../../io/sinks/destination.ts';
import type { OutputFile } from '../../io/sinks/output-file.ts';
import { openUnlinkedFile } from '../../io/temp-directory.ts';
import type { RowReader } from './row-reader.ts';

/** The operating system commits the buffer's pages only as rows are added. */
const MAX_BUFFER_BYTES = 256 * 1024 * 1024;
const ROWS_PER_DRAIN = 256;
const ALL_READ_BUFFERS_BYTES = 16 * 1024 * 1024;
const MIN_READ_BUFFER_BYTES = 16 * 1024;

/** Writes one row, and returns whether the output should be drained. */
type RowCopier = (row: number, output: OutputFile) => boolean;

/**
 * Spools rows to a temporary file, and writes any of them in any order. Memory holds one length per row and two
 * fixed-size buffers. Rows that fit in the first buffer are never written to disk.
 */
export class RowSpool implements Disposable {
  readonly #lengths: number[] = [];
  /** The rows are partitioned into runs that each fit in the buffer. */
  readonly #runs: { firstRow: number; offset: number; bytes: number }[] = [];
  #buffer: Buffer;
  #buffered = 0;
  #firstBufferedRow = 0;
  #file: number | undefined;
  #fileBytes = 0;

  /** By default the buffer takes at most an eighth of the memory limit. */
  constructor(bufferBytes = Math.min(MAX_BUFFER_BYTES, (process.constrainedMemory() || totalmem()) / 8)) {
    this.#buffer = Buffer.allocUnsafeSlow(Math.floor(bufferBytes));
  }

  /** The number of rows so far, which is also the index of the next. */
  get size(): number {
    return this.#lengths.length;
  }

  /** Like `add`, but returns false instead of writing to disk. */
  addIfInMemory(json: Uint8Array): boolean {
    if (this.#buffered + json.length >= this.#buffer.length) return false;
    this.add(json);
    return true;
  }

  /** Removes the rows that are not yet on disk. */
  clearBuffer(): void {
    this.#lengths.length = this.#firstBufferedRow;
    this.#buffered = 0;
  }

  add(json: Uint8Array): void {
    const length = json.length + 1;
    if (this.#buffered + length > this.#buffer.length) this.#flush();
    if (length > this.#buffer.length) this.#buffer = Buffer.allocUnsafeSlow(length);
    this.#buffer.set(json, this.#buffered);
    this.#buffered += length;
    this.#buffer[this.#buffered - 1] = LINE_FEED;
    this.#lengths.push(length);
  }

  /**
   * Reads `reader` again and adds the rows at these distinct positions, which include invalid lines.
   * Returns the spool index of each.
   */
  async addFrom(reader: RowReader, positions: ArrayLike<number>): Promise<number[]> {
    const resultIndexes = new Int32Array(reader.totalRows).fill(-1);
    for (let resultIndex = 0; resultIndex < positions.length; resultIndex++)
      resultIndexes[positions[resultIndex]] = resultIndex;
    const indexes = new Array<number>(positions.length).fill(0);
    let position = 0;
    for await (const batch of reader.readRawBatches()) {
      for (const { json } of batch) {
        const resultIndex = resultIndexes[position++];
        if (!(resultIndex >= 0)) continue;
        indexes[resultIndex] = this.size;
        this.add(json);
      }
    }
    if (position !== resultIndexes.length)
      throw new CleanerError('RUN_CHANGED', `${reader.ref} changed while it was read.`);
    return indexes;
  }

  /** Writes the rows with these distinct indexes, in this order. The spool cannot be used afterwards. */
  writeTo(output: OutputFile, order: Iterable<number>): Promise<void> {
    return this.writeParts([[output, order]]);
  }

  /** Like `writeTo`, for several outputs with disjoint indexes. */
  async writeParts(parts: [output: OutputFile, order: Iterable<number>][]): Promise<void> {
    const copy =
      this.#file === undefined ? this.#createMemoryCopier() : this.#createDiskCopier(parts.map(([, order]) => order));
    for (const [output, order] of parts) {
      for (const row of order) if (copy(row, output)) await output.drain();
      await output.drain();
    }
  }

  #createMemoryCopier(): RowCopier {
    const offsets = this.#computeRowOffsets(0, this.size);
    let copiedCount = 0;
    return (row, output) => {
      output.write(this.#buffer.subarray(offsets[row], offsets[row + 1]));
      return ++copiedCount % ROWS_PER_DRAIN === 0;
    };
  }

  #createDiskCopier(orders: Iterable<number>[]): RowCopier {
    this.#flush();
    const runByRow = new Uint32Array(this.size);
    const rowsByRun = this.#runs.map(({ firstRow }, run): number[] => {
      runByRow.fill(run, firstRow, this.#runs[run + 1]?.firstRow);
      return [];
    });
    for (const order of orders) for (const row of order) rowsByRun[runByRow[row]].push(row);
    const readers = rowsByRun.map((rows, run) => this.#sortRun(run, rows));
    return (row, output) => readers[runByRow[row]].copy(this.#lengths[row], output);
  }

  /** Rewrites a run with only `rows`, in their final order, so that merging reads each run straight through. */
  #sortRun(run: number, rows: number[]): RunReader {
    const file = this.#file as number;
    const { firstRow, offset, bytes } = this.#runs[run];
    const offsets = this.#computeRowOffsets(firstRow, this.#runs[run + 1]?.firstRow ?? this.size);
    readSync(file, this.#buffer, 0, bytes, offset);
    const sorted = rows.map((row) => this.#buffer.subarray(offsets[row - firstRow], offsets[row - firstRow + 1]));
    const readBytes = Math.max(MIN_READ_BUFFER_BYTES, Math.floor(ALL_READ_BUFFERS_BYTES / this.#runs.length));
    writevSync(file, sorted, offset);
    return new RunReader(file, offset, readBytes);
  }

  #computeRowOffsets(firstRow: number, endRow: number): Uint32Array {
    const offsets = new Uint32Array(endRow - firstRow + 1);
    for (let row = firstRow; row < endRow; row++)
      offsets[row - firstRow + 1] = offsets[row - firstRow] + this.#lengths[row];
    return offsets;
  }

  #flush(): void {
    try {
      this.#file ??= openUnlinkedFile();
      writeAll(this.#file, this.#buffer.subarray(0, this.#buffered));
    } catch (error) {
      throw createWriteError(error, tmpdir());
    }
    this.#runs.push({ firstRow: this.#firstBufferedRow, offset: this.#fileBytes, bytes: this.#buffered });
    this.#fileBytes += this.#buffered;
    this.#buffered = 0;
    this.#firstBufferedRow = this.size;
  }

  [Symbol.dispose](): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }
}

/** Reads one sorted run from its start. */
class RunReader {
  readonly #file: number;
  readonly #buffer: Buffer;
  #offset: number;
  #start = 0;
  #end = 0;

  constructor(file: number, offset: number, bufferBytes: number) {
    this.#file = file;
    this.#offset = offset;
    this.#buffer = Buffer.allocUnsafeSlow(bufferBytes);
  }

  /** Copies the next `length` bytes. Returns true if it read from the file, and the output should be drained. */
  copy(length: number, output: OutputFile): boolean {
    let hasRead = false;
    for (let remaining = length; remaining > 0;) {
      if (this.#start === this.#end) {
        this.#start = 0;
        this.#end = readSync(this.#file, this.#buffer, 0, this.#buffer.length, this.#offset);
        if (this.#end === 0) throw new Error('The temporary file of rows ended early');
        this.#offset += this.#end;
        hasRead = true;
      }
      const byteCount = Math.min(remaining, this.#end - this.#start);
      output.write(this.#buffer.subarray(this.#start, this.#start + byteCount));
      this.#start += byteCount;
      remaining -= byteCount;
    }
    return hasRead;
  }
}
