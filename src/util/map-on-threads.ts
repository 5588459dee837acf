import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Piscina } from 'piscina';

/** Each worker has two batches queued, or more if they are small, so that it is not idle while results are consumed. */
const WORKER_LOAD = { minTasks: 2, maxTasks: 12, bytes: 1024 * 1024 };
/** How far the ready batches behind an unfinished one may outnumber the dispatched batches. */
const MAX_EXTRA_READY_BATCHES = 4;

interface EncodedRow {
  json: Buffer;
  line: number;
}

/** Concatenated rows, which one transfer moves, with the end offset and the line of each. */
export interface PackedRows {
  bytes: Uint8Array<ArrayBuffer>;
  ends: Uint32Array;
  lines: Float64Array;
}

export interface ThreadSettings<Batch, Results> {
  /** A module whose default export takes `PackedRows`, with the fields of `getTaskFields`, and returns `Results`. */
  workerUrl: string;
  workerData?: unknown;
  /** Includes the main thread. */
  threadCount: number;
  /** Whether the input up to and including `batch` is large enough to start the workers. */
  isLargeInput(bytesSeen: number, batch: Batch): boolean;
  /** Sends no batch until a worker has answered an empty task, so that its start-up does not stall the main thread. */
  awaitsWarmUp?: boolean;
  getTaskFields?(batch: Batch): object;
  /** Computes the same results as a worker. */
  mapInline(batch: Batch): Results;
}

export interface MappedBatch<Batch, Results> {
  batch: Batch;
  /** Undefined if the batch was not mapped in advance, or if its worker failed. The consumer then maps it. */
  results?: Results;
}

interface PendingBatch<Batch, Results> extends MappedBatch<Batch, Results> {
  bytes: number;
  /** Set while a worker has the batch. */
  done?: Promise<void>;
}

/** Yields batches in input order. Workers map later batches, as does the main thread when it would be idle. */
export async function* mapOnThreads<Batch extends { rows: EncodedRow[] }, Results>(
  batches: AsyncIterable<Batch>,
  settings: ThreadSettings<Batch, Results>,
): AsyncGenerator<MappedBatch<Batch, Results>> {
  type Entry = PendingBatch<Batch, Results>;
  const workerCount = settings.threadCount - 1;
  const pending: Entry[] = [];
  let pool: Piscina | undefined;
  let isWarm = !settings.awaitsWarmUp;
  let bytesSeen = 0;

  const getDispatched = (): Entry[] => pending.filter(({ done }) => done);

  function needsWork(): boolean {
    const tasks = getDispatched();
    if (tasks.length < workerCount * WORKER_LOAD.minTasks) return true;
    const bytes = tasks.reduce((sum, task) => sum + task.bytes, 0);
    return tasks.length < workerCount * WORKER_LOAD.maxTasks && bytes < workerCount * WORKER_LOAD.bytes;
  }

  async function mapInline(entry: Entry): Promise<void> {
    entry.results = settings.mapInline(entry.batch);
    entry.done = undefined;
    await yieldToEventLoop();
  }

  function dispatchBatch(entry: Entry, pool: Piscina): void {
    const task = { ...settings.getTaskFields?.(entry.batch), ...packRows(entry.batch.rows) };
    entry.done = pool.run(task, { transferList: [task.bytes.buffer] as never }).then(
      (results) => {
        entry.results = results;
        entry.done = undefined;
      },
      () => {
        entry.done = undefined;
      },
    );
  }

  /** Waits for the first pending batch if too many are ready behind it. */
  async function* yieldReadyBatches(): AsyncGenerator<Entry> {
    const dispatchedCount = getDispatched().length;
    if (pending.length - dispatchedCount > dispatchedCount + MAX_EXTRA_READY_BATCHES) await pending[0].done;
    while (pending.length > 0 && !pending[0].done) yield pending.shift() as Entry;
  }

  try {
    let failure: unknown;
    try {
      for await (const batch of batches) {
        const entry: Entry = { batch, bytes: countRowBytes(batch.rows) };
        bytesSeen += entry.bytes;
        if (!pool && workerCount > 0 && settings.isLargeInput(bytesSeen, batch)) {
          pool = await startPool(workerCount, settings);
          const markWarm = (): void => {
            isWarm = true;
          };
          if (!isWarm) pool.run(packRows([])).then(markWarm, () => {});
        }
        if (pool && !isWarm) await yieldToEventLoop();
        else if (pool && needsWork()) dispatchBatch(entry, pool);
        else if (pending.length > 0) await mapInline(entry);
        pending.push(entry);
        yield* yieldReadyBatches();
      }
    } catch (error) {
      failure = error;
    }
    while (pending.length > 0) {
      // At the end of the input, the main thread maps the last batch that no worker can have started.
      const unstarted = getDispatched().slice(workerCount).at(-1);
      await (unstarted ? mapInline(unstarted) : pending[0].done);
      yield* yieldReadyBatches();
    }
    if (failure) throw failure;
  } finally {
    await pool?.destroy();
  }
}

async function startPool(workerCount: number, settings: { workerUrl: string; workerData?: unknown }): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  const pool = new Piscina({
    filename: settings.workerUrl,
    workerData: settings.workerData,
    minThreads: workerCount,
    maxThreads: workerCount,
    concurrentTasksPerWorker: WORKER_LOAD.maxTasks,
    recordTiming: false,
  });
  // A result that arrives after `destroy` is emitted as an error, which would log it and end the process.
  return pool.on('error', () => {});
}

export const countRowBytes = (rows: EncodedRow[]): number => rows.reduce((sum, row) => sum + row.json.length, 0);

function packRows(rows: EncodedRow[]): PackedRows {
  const bytes = new Uint8Array(Buffer.allocUnsafeSlow(countRowBytes(rows)).buffer);
  const ends = new Uint32Array(rows.length);
  const lines = new Float64Array(rows.length);
  for (let index = 0, end = 0; index < rows.length; index++) {
    const { json, line } = rows[index];
    bytes.set(json, end);
    end += json.length;
    ends[index] = end;
    lines[index] = line;
  }
  return { bytes, ends, lines };
}

export function unpackRows({ bytes, ends, lines }: PackedRows): EncodedRow[] {
  const buffer = Buffer.from(bytes.buffer);
  const rows: EncodedRow[] = [];
  for (let index = 0, start = 0; index < ends.length; start = ends[index++]) {
    rows.push({ json: buffer.subarray(start, ends[index]), line: lines[index] });
  }
  return rows;
}
