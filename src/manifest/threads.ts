// Runs `ItemReader` on threads. The worker threads load this file too.
import type { Row } from '../core/source.ts';
import type { Batch } from '../pipeline/input/batches.ts';
import type { Options } from '../pipeline/options.ts';
import type { RunContext } from '../pipeline/stage-runner.ts';
import { mapOnThreads, type PackedRows, unpackRows } from '../util/map-on-threads.ts';
import { ItemReader, type ParsedRecord, type SkippedRow } from './reader.ts';

/** A smaller input is finished before a worker thread could start. */
const BYTES_BEFORE_THREADS = 4 * 1024 * 1024;
/** For shorter rows, receiving a worker's items costs the main thread as much as reading them. */
const MIN_MEAN_ROW_BYTES = 1000;

type Records = (ParsedRecord | SkippedRow)[];

export interface ParsedBatch extends Batch {
  /** The records that were read in advance: for no row, a prefix of the rows, or all. */
  records?: Records;
}

interface BatchLocation {
  start: number;
  startInSource: number;
  /** The label of the batch's source. */
  ref: string;
}

interface ReaderSettings {
  options: Options;
  context: RunContext;
}

/** Stops at a row that throws. The main thread reads that row again, and so reports the error in input order. */
function readRecords(reader: ItemReader, rows: Row[], { start, startInSource, ref }: BatchLocation): Records {
  const records: Records = [];
  try {
    for (const [index, row] of rows.entries())
      records.push(reader.read(row, start + index, `${ref}#${startInSource + index}`));
  } catch {}
  return records;
}

/** Yields batches in input order. `refs` has the label of each source. */
export async function* readOnThreads(
  batches: AsyncIterable<Batch>,
  reader: ItemReader,
  { refs, threadCount, ...settings }: ReaderSettings & { refs: string[]; threadCount: number },
): AsyncGenerator<ParsedBatch> {
  const getLocation = ({ start, startInSource, source }: Batch): BatchLocation => ({
    start,
    startInSource,
    ref: refs[source],
  });
  const mappedBatches = mapOnThreads(batches, {
    workerUrl: import.meta.url,
    threadCount,
    isLargeInput: (bytesSeen, { start, rows }) =>
      bytesSeen > Math.max(BYTES_BEFORE_THREADS, MIN_MEAN_ROW_BYTES * (start + rows.length)),
    getTaskFields: (batch) => ({ ...settings, ...getLocation(batch) }),
    mapInline: (batch) => readRecords(reader, batch.rows, getLocation(batch)),
  });
  for await (const { batch, results } of mappedBatches) yield { ...batch, records: results };
}

let workerReader: Promise<ItemReader> | undefined;

export default async function runTask(task: PackedRows & ReaderSettings & BatchLocation): Promise<Records> {
  workerReader ??= ItemReader.create(task.options, task.context);
  return readRecords(await workerReader, unpackRows(task), task);
}
