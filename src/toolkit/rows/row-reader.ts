import { availableParallelism } from 'node:os';
import { CleanerError } from '../../core/errors.ts';
import type { Row, Source } from '../../core/source.ts';
import { createRowParser, type ParseSettings } from '../../io/row-parser.ts';
import { openSource, type SourceOptions } from '../../io/sources/open-source.ts';
import { countRowBytes, mapOnThreads } from '../../util/map-on-threads.ts';
import type { LibraryOptions } from '../operation.ts';
import type { readOptions } from '../options/shared-options.ts';
import { isJsonObject } from './json-values.ts';
import {
  type MapRow,
  mapValidPrefix,
  type ParsedRow,
  type RowMapper,
  WORKER_URL,
  type WorkerSettings,
} from './row-mapper.ts';

export type { ParsedRow };

export type ReadOptions = LibraryOptions<typeof readOptions>;

export interface ReaderOptions extends ReadOptions, ParseSettings, Pick<SourceOptions, 'waitsForRateLimit'> {
  /** Allows several passes: standard input is spooled to disk. */
  rereadable?: boolean;
  /** Field names that locate a CSV header and fix the letter case of its columns. */
  expectedFields?: string[];
  /** Called for each line that `skipInvalid` skips. */
  onInvalid?: (row: Row, reason: InvalidRowReason) => void;
}

export type InvalidRowReason = 'invalid_json' | 'not_object';

/** Workers start at any input size if the first half takes this much CPU time, as with a model's tokenizer. */
const SLOW_MAPPER_MICROSECONDS = 700_000;
/** Larger than a source's batches, to amortize the cost of a message. */
const BYTES_PER_TASK = 192 * 1024;
const BYTES_BEFORE_COALESCING = 1024 * 1024;
/** With more threads, the main thread's reading and writing is the bottleneck. */
const MAX_DEFAULT_THREADS = 8;

/** Reads and parses the rows of one input, and applies `skipInvalid`. The counts are those of the latest pass. */
export class RowReader implements AsyncDisposable {
  validRows = 0;
  invalidRows = 0;
  #lastLine = 0;
  readonly #source: Source;
  readonly #options: ReaderOptions;
  readonly #parseValue: (row: Row) => unknown;

  private constructor(source: Source, options: ReaderOptions) {
    this.#source = source;
    this.#options = options;
    this.#parseValue = createRowParser(options);
  }

  static async open(location: string, options: ReaderOptions = {}): Promise<RowReader> {
    const { encoding, rereadable, expectedFields, waitsForRateLimit, allowPrivateHosts = false } = options;
    const source = await openSource(location, {
      encoding,
      rereadable,
      expectedFields,
      waitsForRateLimit,
      allowPrivateHosts,
    });
    return new RowReader(source, options);
  }

  /** The input location without secrets. */
  get ref(): string {
    return this.#source.ref;
  }

  get totalRows(): number {
    return this.validRows + this.invalidRows;
  }

  /** Blank lines before the last row of a JSONL file. */
  get blankLines(): number {
    return this.#source.format === 'jsonl' ? this.#lastLine - this.totalRows : 0;
  }

  /** Calls `visit` for each valid row. Drain outputs in `afterBatch`. */
  async forEachRow(visit: (row: ParsedRow) => void, afterBatch?: () => Promise<unknown>): Promise<void> {
    this.validRows = this.invalidRows = 0;
    for await (const batch of this.readRawBatches()) {
      for (const row of batch) {
        const parsed = this.#parse(row);
        if (parsed) visit(parsed);
      }
      await afterBatch?.();
    }
  }

  /** Like `forEachRow`, but first maps each row, on several threads if the input is large. */
  async forEachResult<Config extends object, Result>(
    mapper: RowMapper<Config, Result>,
    config: NoInfer<Config>,
    visit: (result: Result, row: Row) => void,
    afterBatch?: () => Promise<unknown>,
  ): Promise<void> {
    const mapRow = await mapper.create(config);
    const { workers, exactNumbers, selectedFields } = this.#options;
    const threadCount = workers ?? Math.min(availableParallelism(), MAX_DEFAULT_THREADS);
    this.validRows = this.invalidRows = 0;
    const isLargeInput = this.#createThreadCheck(
      workers ? BYTES_PER_TASK : mapper.minThreadedBytes / (threadCount - 1),
    );
    const mappedBatches = mapOnThreads(coalesceBatches(this.readRawBatches()), {
      workerUrl: WORKER_URL,
      workerData: {
        moduleUrl: mapper.moduleUrl,
        config: omitFunctions(config),
        exactNumbers,
        selectedFields,
      } satisfies WorkerSettings,
      threadCount,
      isLargeInput,
      awaitsWarmUp: workers === undefined,
      mapInline: ({ rows }) => mapValidPrefix(rows, this.#parseValue, mapRow),
    });
    for await (const {
      batch: { rows },
      results = [],
    } of mappedBatches) {
      this.#visitBatch(rows, results, mapRow, visit);
      await afterBatch?.();
    }
  }

  /** `results` are those of the first rows, which were mapped in advance. */
  #visitBatch<Result>(
    rows: Row[],
    results: Result[],
    mapRow: MapRow<Result>,
    visit: (result: Result, row: Row) => void,
  ): void {
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const result = index < results.length ? results[index] : mapRow.mapBytes?.(row);
      if (index < results.length || result !== undefined) {
        this.validRows++;
        visit(result as Result, row);
      } else {
        const parsed = this.#parse(row);
        if (parsed) visit(mapRow(parsed), parsed);
      }
    }
  }

  /** The size of a file is extrapolated from the fraction read, so that workers can start at once. */
  #createThreadCheck(minBytes: number): (bytesSeen: number) => boolean {
    const startUsage = process.threadCpuUsage();
    return (bytesSeen) => {
      const fraction = this.#source.getProgress?.();
      if (bytesSeen / (fraction || 1) > minBytes) return true;
      return (fraction ?? 0) < 0.5 && process.threadCpuUsage(startUsage).user > SLOW_MAPPER_MICROSECONDS;
    };
  }

  /** Yields the valid rows in batches, for asynchronous work. */
  async *readBatches(): AsyncGenerator<ParsedRow[]> {
    this.validRows = this.invalidRows = 0;
    for await (const batch of this.readRawBatches()) yield batch.flatMap((row) => this.#parse(row) ?? []);
  }

  /** Yields every row unparsed, for a second pass that copies rows by position. */
  async *readRawBatches(): AsyncGenerator<Row[]> {
    let rows = 0;
    for await (const batch of this.#source.readRows()) {
      yield batch;
      rows += batch.length;
      this.#lastLine = batch.at(-1)?.line ?? this.#lastLine;
      this.#options.onProgress?.({ rows, share: this.#source.getProgress?.() });
    }
  }

  #parse(row: Row): ParsedRow | undefined {
    let value: unknown;
    try {
      value = this.#parseValue(row);
    } catch (error) {
      if (!(error instanceof CleanerError)) throw error;
      return this.#skipInvalidRow(row, 'invalid_json', error.detail);
    }
    if (!isJsonObject(value)) return this.#skipInvalidRow(row, 'not_object', `line ${row.line} is not a JSON object`);
    this.validRows++;
    return { json: row.json, line: row.line, value };
  }

  #skipInvalidRow(row: Row, reason: InvalidRowReason, problem: string): undefined {
    if (!this.#options.skipInvalid) {
      throw new CleanerError('SOURCE_PARSE_ERROR', `${this.ref}: ${problem}. Use --skip-invalid to skip it.`);
    }
    this.invalidRows++;
    this.#options.onInvalid?.(row, reason);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const warning of this.#source.warnings ?? []) (this.#options.onWarning ?? process.emitWarning)(warning);
    await this.#source[Symbol.asyncDispose]();
  }
}

const omitFunctions = (config: object): object =>
  Object.fromEntries(Object.entries(config).filter(([, value]) => typeof value !== 'function'));

/** Joins consecutive batches of a large input. Rows that precede an error are yielded before it. */
async function* coalesceBatches(batches: AsyncIterable<Row[]>): AsyncGenerator<{ rows: Row[] }> {
  let rows: Row[] = [];
  let totalBytes = 0;
  let yieldedBytes = 0;
  try {
    for await (const batch of batches) {
      rows = rows.concat(batch);
      totalBytes += countRowBytes(batch);
      // The first rows are not delayed, so that a slow pipe is processed as it arrives.
      if (yieldedBytes > BYTES_BEFORE_COALESCING && totalBytes - yieldedBytes < BYTES_PER_TASK) continue;
      const joinedRows = rows;
      [rows, yieldedBytes] = [[], totalBytes];
      yield { rows: joinedRows };
    }
  } finally {
    if (rows.length > 0) yield { rows };
  }
}
