import { isDeepStrictEqual } from 'node:util';
import { crc32 } from 'node:zlib';
import type { OutputBatch } from '../pipeline/runtime.ts';
import type { StopReason } from '../pipeline/summary.ts';
import { type Checkpoint, type Cursor, createRunChangedError, INITIAL_CURSOR } from './checkpoint.ts';

/** Tracks the cursor of a run. After a restart, separates replayed rows from new ones and verifies the source. */
export class Replay {
  cursor: Cursor = INITIAL_CURSOR;
  /** True once the cursor has reached the checkpoint's `prepared` cursor with identical records. */
  isComplete: boolean;
  readonly #prepared: Cursor;
  readonly #committedRowCount: number;
  readonly #isInputClosed: boolean;
  #uncommittedRows: Buffer[] = [];

  constructor({ prepared, committed, replayLog }: Checkpoint) {
    this.#prepared = prepared;
    this.#committedRowCount = committed.rowCount;
    this.#isInputClosed = replayLog.inputEnd !== undefined;
    this.isComplete = isDeepStrictEqual(prepared, INITIAL_CURSOR);
  }

  /** `uncommittedRows` is returned once, when the replay completes: the prepared rows that the dataset may lack. */
  advance({ inputRows, rows, billableCounts }: Omit<OutputBatch, 'rows'> & { rows: Buffer[] }): {
    newRows: Buffer[];
    uncommittedRows?: Buffer[];
  } {
    const previous = this.cursor;
    const prepared = this.#prepared;
    let { recordsRead, digest, byteCount } = previous;
    for (const { json } of inputRows) {
      digest = crc32(json, digest);
      if (++recordsRead === prepared.recordsRead && digest !== prepared.digest) throw createSourceChangedError();
    }
    for (const [index, row] of rows.entries()) {
      byteCount += row.length;
      if (previous.rowCount + index + 1 === prepared.rowCount && byteCount !== prepared.byteCount)
        throw createSourceChangedError();
    }
    if (this.#isInputClosed && recordsRead > prepared.recordsRead) throw createSourceChangedError();
    const total = {
      records: previous.billableCounts.records + billableCounts.records,
      chunks: previous.billableCounts.chunks + billableCounts.chunks,
    };
    this.cursor = {
      recordsRead,
      digest,
      rowCount: previous.rowCount + rows.length,
      byteCount,
      billableCounts: total,
    };
    if (this.isComplete) return { newRows: rows };

    const toBatchIndex = (rowCount: number): number => Math.max(0, rowCount - previous.rowCount);
    this.#uncommittedRows = this.#uncommittedRows.concat(
      rows.slice(toBatchIndex(this.#committedRowCount), toBatchIndex(prepared.rowCount)),
    );
    this.isComplete =
      recordsRead >= prepared.recordsRead &&
      this.cursor.rowCount >= prepared.rowCount &&
      total.records >= prepared.billableCounts.records &&
      total.chunks >= prepared.billableCounts.chunks;
    if (this.isComplete)
      return { newRows: rows.slice(toBatchIndex(prepared.rowCount)), uncommittedRows: this.#uncommittedRows.splice(0) };
    if (recordsRead > prepared.recordsRead) throw createSourceChangedError();
    return { newRows: [] };
  }
}

export const createSourceChangedError = (): Error =>
  createRunChangedError('the source has changed (its records differ from the checkpoint, or fewer are readable)');

/** The run must end before its replay does. Its files cannot be written without the rest, so nothing is written. */
export class ReplayStoppedError extends Error {
  readonly stopReason: StopReason;

  constructor(stopReason: StopReason) {
    super(`Stopped early: ${stopReason}, while reading again after a restart. No rows, files or charges were added.`);
    this.stopReason = stopReason;
  }
}
