import type { Row, Source } from '../../core/source.ts';

export const MAX_BATCH_RECORDS = 500;
const MAX_BATCH_BYTES = 16 * 1024 * 1024;

export interface Batch {
  rows: Row[];
  /** The position of the first row in the whole run. */
  start: number;
  /** The index of its source, and the first row's position there. */
  source: number;
  startInSource: number;
}

/** An error of a source. Batches are read ahead, so `sourceIndex` may differ from that of the current batch. */
export type SourceError = Error & { sourceIndex?: number };

/** Batch boundaries depend only on the rows, not on how the source groups them. The rows before an error are yielded first. */
export async function* readBatches(sources: Source[]): AsyncGenerator<Batch> {
  let position = 0;
  for (const [source, input] of sources.entries()) {
    const sourceStart = position;
    let rows: Row[] = [];
    let bytes = 0;
    const closeBatch = (): Batch => {
      const batch = { rows, start: position, source, startInSource: position - sourceStart };
      position += rows.length;
      rows = [];
      bytes = 0;
      return batch;
    };
    let failure: unknown;
    try {
      for await (const sourceRows of input.readRows()) {
        for (const row of sourceRows) {
          rows.push(row);
          bytes += row.json.length;
          if (rows.length === MAX_BATCH_RECORDS || bytes >= MAX_BATCH_BYTES) yield closeBatch();
        }
      }
    } catch (error) {
      failure = error;
      (error as SourceError).sourceIndex = source;
    }
    if (rows.length > 0) yield closeBatch();
    if (failure) throw failure;
  }
}

/** Batches whose first rows can be inspected without being consumed. */
export class PeekableBatches implements AsyncIterable<Batch>, AsyncDisposable {
  readonly #remaining: AsyncGenerator<Batch>;
  readonly #peeked: Batch[] = [];
  #failure: unknown;

  constructor(batches: AsyncGenerator<Batch>) {
    this.#remaining = batches;
  }

  /** Returns the first `count` rows, or fewer if they exceed `maxBytes`. */
  async peekRows(count: number, maxBytes: number): Promise<Row[]> {
    const rows: Row[] = [];
    let bytes = 0;
    for (let index = 0; rows.length < count && bytes < maxBytes; index++) {
      if (index === this.#peeked.length && !(await this.#peekBatch())) break;
      for (const row of this.#peeked[index].rows) {
        rows.push(row);
        bytes += row.json.length;
      }
    }
    if (rows.length === 0 && this.#failure) throw this.#failure;
    return rows.slice(0, count);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Batch> {
    while (this.#peeked.length > 0) yield this.#peeked.shift() as Batch;
    if (this.#failure) throw this.#failure;
    yield* this.#remaining;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#remaining.return(undefined);
  }

  async #peekBatch(): Promise<boolean> {
    try {
      const next = await this.#remaining.next();
      if (!next.done) this.#peeked.push(next.value);
      return !next.done;
    } catch (error) {
      this.#failure = error;
      return false;
    }
  }
}
