import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Row } from '../core/source.ts';
import { splitJsonLines } from '../io/formats/jsonl.ts';
import { parseRowExactly } from '../io/row.ts';
import { OutputFile } from '../io/sinks/output-file.ts';
import { MAX_BATCH_RECORDS } from '../pipeline/input/batches.ts';
import type { InputReader } from '../pipeline/input/input-reader.ts';
import type { BillableCounts } from '../pipeline/runtime.ts';
import type { ChangeSampleCollector } from './change-samples.ts';
import type { ClassifiedItem } from './record-processor.ts';
import { EMPTY_DETAILS, serializeItemRow } from './rows.ts';
import type { ItemStats } from './summary.ts';

const MAX_BUFFERED_CHARS = 16 * 1024 * 1024;
/** The complete form of a longer row may be in `oversized.jsonl`, which a resurrected run writes anew. */
const MAX_OMITTED_ROW_CHARS = 1_000_000;

/** Buffers rows and their billable counts for the next `OutputBatch`. */
export class RowBuffer {
  readonly #input: InputReader;
  readonly #stats: ItemStats;
  readonly #samples: ChangeSampleCollector;
  #rows: string[] = [];
  #charCount = 0;
  #billableCounts: BillableCounts = { records: 0, chunks: 0 };

  constructor(input: InputReader, stats: ItemStats, samples: ChangeSampleCollector) {
    this.#input = input;
    this.#stats = stats;
    this.#samples = samples;
  }

  get isFull(): boolean {
    return this.#rows.length >= MAX_BATCH_RECORDS || this.#charCount >= MAX_BUFFERED_CHARS;
  }

  /** With `isDelivered`, the item is counted but its row is not written again. */
  add([diff, details]: ClassifiedItem, isDelivered = false): void {
    // The row of a held item describes what the index keeps, and only points at the input that was not applied.
    const isHeld = diff.state === 'unknown';
    const line = serializeItemRow(diff, isHeld ? { ...EMPTY_DETAILS, source_ref: details.source_ref } : details);
    this.#samples.add(diff, details);
    this.#stats.add(diff, details);
    if (isDelivered && line.length <= MAX_OMITTED_ROW_CHARS) return;
    this.#rows.push(line);
    this.#charCount += line.length;
  }

  addBillableCounts(records: number, chunks: number): void {
    this.#billableCounts.records += records;
    this.#billableCounts.chunks += chunks;
  }

  async flush(inputRows: readonly Row[] = []): Promise<void> {
    const batch = { inputRows, rows: this.#rows, billableCounts: this.#billableCounts };
    this.#rows = [];
    this.#charCount = 0;
    this.#billableCounts = { records: 0, chunks: 0 };
    await this.#input.writeBatch(batch);
  }
}

/** Spools to disk the items whose state is known only after the whole input has been read. */
export class DeferredItemSpool implements AsyncDisposable {
  readonly #file: OutputFile;

  static async open(spoolDirectory: string): Promise<DeferredItemSpool> {
    return new DeferredItemSpool(await OutputFile.open(join(spoolDirectory, 'deferred-items.jsonl')));
  }

  private constructor(file: OutputFile) {
    this.#file = file;
  }

  get byteCount(): number {
    return this.#file.bytesWritten;
  }

  add(item: ClassifiedItem): void {
    this.#file.writeLine(JSON.stringify(item));
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<ClassifiedItem> {
    await this.#file.commit();
    for await (const rows of splitJsonLines(createReadStream(this.#file.path))) {
      for (const row of rows) yield parseRowExactly(row) as ClassifiedItem;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#file[Symbol.asyncDispose]();
    await rm(this.#file.path, { force: true });
  }
}
