import { closeSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { createWriteError } from '../../io/file-errors.ts';
import { parseSerializedText } from '../../text/json-string.ts';
import { ensureCapacity } from '../../util/columns.ts';

const BLOCK_BYTES = 1024 * 1024;
const BLOCKS_PER_HALF = 128;

/**
 * The texts of earlier records, for the report. The first 128 MB are permanent; the second half of the file is a ring
 * buffer of the latest 128 MB. A run that fits in one block never opens it.
 */
export class TextSpool implements Disposable {
  readonly #path: string;
  readonly #blocksPerHalf: number;
  readonly #block = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  #file: number | undefined;
  #blocksWritten = 0;
  #blockLength = 0;
  /** For each position, the offset of its text in an unbounded file, and its byte length. */
  #offsets = new Float64Array(2048);

  constructor(directory: string, blocksPerHalf = BLOCKS_PER_HALF) {
    this.#path = join(directory, 'report-texts');
    this.#blocksPerHalf = blocksPerHalf;
  }

  /** A text that is larger than a block is skipped. */
  add(position: number, textJson: Uint8Array): void {
    const bytes = textJson.length;
    if (bytes > BLOCK_BYTES) return;
    if (this.#blockLength + bytes > BLOCK_BYTES) this.#flush();
    this.#block.set(textJson, this.#blockLength);
    this.#offsets = ensureCapacity(this.#offsets, 2 * position + 2);
    this.#offsets[2 * position] = this.#blocksWritten * BLOCK_BYTES + this.#blockLength;
    this.#offsets[2 * position + 1] = bytes;
    this.#blockLength += bytes;
  }

  has(position: number): boolean {
    const block = Math.floor(this.#offsets[2 * position] / BLOCK_BYTES);
    const isInFile = block < this.#blocksPerHalf || block >= this.#blocksWritten - this.#blocksPerHalf;
    return this.#offsets[2 * position + 1] > 0 && isInFile;
  }

  getText(position: number): string | undefined {
    if (!this.has(position)) return undefined;
    const [start, bytes] = this.#offsets.subarray(2 * position);
    const [block, offset] = [Math.floor(start / BLOCK_BYTES), start % BLOCK_BYTES];
    if (block === this.#blocksWritten) return parseSerializedText(this.#block.subarray(offset, offset + bytes));
    const json = Buffer.allocUnsafe(bytes);
    readSync(this.#file as number, json, 0, bytes, this.#getFileOffset(block) + offset);
    return parseSerializedText(json);
  }

  [Symbol.dispose](): void {
    if (this.#file === undefined) return;
    closeSync(this.#file);
    rmSync(this.#path, { force: true });
  }

  #getFileOffset(block: number): number {
    const blocks = this.#blocksPerHalf;
    return (block < blocks ? block : blocks + (block % blocks)) * BLOCK_BYTES;
  }

  #flush(): void {
    const start = this.#getFileOffset(this.#blocksWritten);
    try {
      this.#file ??= openSync(this.#path, 'w+', 0o600);
      for (let done = 0; done < this.#blockLength;) {
        done += writeSync(this.#file, this.#block, done, this.#blockLength - done, start + done);
      }
    } catch (error) {
      throw createWriteError(error, this.#path);
    }
    this.#blocksWritten++;
    this.#blockLength = 0;
  }
}
