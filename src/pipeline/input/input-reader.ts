import { CleanerError } from '../../core/errors.ts';
import type { Row, Source } from '../../core/source.ts';
import { VERSION } from '../../core/version.ts';
import { isAbortError } from '../../io/file-errors.ts';
import { parseRow } from '../../io/row.ts';
import { Masker } from '../../stages/support/masker.ts';
import type { InputPreview } from '../../stages/support/stage-definition.ts';
import type { TextRecord } from '../../stages/support/text-record.ts';
import { isObject } from '../../util/json.ts';
import type { Options } from '../options.ts';
import { NO_BILLABLE_COUNTS, type OutputBatch, type Runtime } from '../runtime.ts';
import type { RunSummary, StopReason } from '../summary.ts';
import { getUnusedOptionWarnings } from '../unused-options.ts';
import { type Batch, PeekableBatches, readBatches, type SourceError } from './batches.ts';
import { CHECKED_ROW_COUNT, checkFields, getFieldWarnings } from './field-check.ts';
import { getIdByPath } from './field-values.ts';
import { getUrl, isPdfActorOutput, readRecord } from './presets.ts';

const MAX_PEEK_BYTES = 32 * 1024 * 1024;

/** Reads the sources of a run in batches, up to `maxRecords`, and records why reading ended. */
export class InputReader implements AsyncDisposable {
  recordsRead = 0;
  /** The approximate length of the rows that will be written after reading stops. */
  pendingOutputBytes = 0;
  stopReason: StopReason | null = null;
  error: CleanerError | null = null;
  readonly warnings: string[] = [];
  /** A label for each source, masked like any output. */
  readonly refs: string[];
  readonly #sources: Source[];
  #options: Options;
  readonly #runtime: Runtime;
  #batches: PeekableBatches;
  #sourceIndex = 0;

  constructor(sources: Source[], options: Options, runtime: Runtime) {
    const masker = new Masker(options);
    this.refs = sources.map(({ ref }) => masker.maskValue(ref));
    this.#sources = sources;
    this.#options = options;
    this.#runtime = runtime;
    this.#batches = new PeekableBatches(readBatches(sources));
  }

  /**
   * Checks the options against the first rows, and returns them with the preset that those rows call for. Throws
   * FIELD_MISSING, or the source's own error when not even one record can be read.
   */
  async resolveOptions(): Promise<Options> {
    if (!this.#options.preset && isPdfActorOutput(await this.#peekValues(CHECKED_ROW_COUNT)))
      this.#options = { ...this.#options, preset: 'pdf-actor-chunks' };
    const records = await this.peekRecords(CHECKED_ROW_COUNT);
    checkFields(records, this.#options);
    this.warnings.push(...getFieldWarnings(records, this.#options), ...getUnusedOptionWarnings(this.#options));
    return this.#options;
  }

  get hasIncompleteSource(): boolean {
    return this.#sources.some((source) => source.isIncomplete);
  }

  /** Returns the first records without consuming them, up to the first that cannot be parsed. */
  async peekRecords(count: number): Promise<TextRecord[]> {
    return (await this.#peekValues(count)).flatMap((value) => readRecord(value, this.#options) ?? []);
  }

  /** Reads the sources to their end and then rewinds them. A source error ends the scan, and the run then reports it. */
  async scanRecords(visit: Parameters<InputPreview['scanRecords']>[0]): Promise<void> {
    const options = this.#options;
    try {
      for await (const { rows } of this.#limitToMaxRecords({ isReached: false })) {
        if (this.#runtime.getStopReason()) break;
        for (const row of rows) {
          const value = parseRow(row);
          const fields = isObject(value) ? value : {};
          visit({
            url: getUrl(fields, options),
            id: getIdByPath(fields, options.idField),
            readRecord: () => readRecord(value, options),
          });
        }
      }
    } catch (error) {
      if (!isSourceError(error)) throw error;
    }
    await this.#batches[Symbol.asyncDispose]();
    this.#batches = new PeekableBatches(readBatches(this.#sources));
  }

  /**
   * Calls `processBatch` until the input ends, the runtime or `maxRecords` stops the run, or a source fails.
   * `processBatch` calls `writeBatch` with the rows that it consumed, and sets `stopReason` if the budget ends.
   * `prepare` may process batches ahead of that call.
   */
  async forEachBatch<Prepared extends Batch = Batch>(
    processBatch: (batch: Prepared) => Promise<void>,
    prepare = (batches: AsyncIterable<Batch>) => batches as AsyncIterable<Prepared>,
  ): Promise<void> {
    const cap = { isReached: false };
    try {
      for await (const batch of prepare(this.#limitToMaxRecords(cap))) {
        this.stopReason = this.#runtime.getStopReason(this.pendingOutputBytes) ?? null;
        if (this.stopReason) return;
        this.#sourceIndex = batch.source;
        await processBatch(batch);
        this.#runtime.reportProgress({ recordsRead: this.recordsRead, fraction: this.#getFractionRead() });
        if (this.stopReason) return;
      }
      if (cap.isReached) this.stopReason = 'RECORD_CAP_REACHED';
    } catch (error) {
      if (isAbortError(error)) this.stopReason = 'ABORTED';
      else if (isSourceError(error)) this.error = this.#addSourceRef(error) as CleanerError;
      else throw error;
    }
  }

  /** Counts `batch.inputRows` as read, and passes the batch to the runtime. */
  writeBatch(batch: OutputBatch): Promise<void> {
    this.recordsRead += batch.inputRows.length;
    return this.#runtime.writeBatch(batch);
  }

  /** Waits for pending writes, and returns the part of SUMMARY that all modes share. */
  async createSummary(
    exports: string[],
    sourceWarnings = this.#sources.flatMap((source) => source.warnings ?? []),
  ): Promise<Omit<RunSummary, 'mode'>> {
    const charged = (await this.#runtime.billing?.flushWrites()) ?? NO_BILLABLE_COUNTS;
    const isEmpty = this.recordsRead === 0 && !this.stopReason && !this.error;
    const warnings = [...this.warnings, ...new Masker(this.#options).maskValue([...new Set(sourceWarnings)])];
    return {
      version: VERSION,
      sources: this.#sources.map(({ format = null, encoding = null }, i) => ({ ref: this.refs[i], format, encoding })),
      records_read: this.recordsRead,
      records_charged: charged.records,
      chunks_charged: charged.chunks,
      stop_reason: this.stopReason,
      error: this.error && { code: this.error.code, message: this.error.detail },
      exports,
      warnings: isEmpty ? [...warnings, 'The input holds no records.'] : warnings,
    };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#batches[Symbol.asyncDispose]();
  }

  /** Returns the first rows without consuming them. */
  peekRows(count: number): Promise<Row[]> {
    return this.#batches.peekRows(count, MAX_PEEK_BYTES);
  }

  async #peekValues(count: number): Promise<unknown[]> {
    const values: unknown[] = [];
    try {
      for (const row of await this.peekRows(count)) values.push(parseRow(row));
    } catch (error) {
      if (values.length === 0) throw this.#addSourceRef(error);
    }
    return values;
  }

  /** The cap is reached only if a row follows the last permitted one. */
  async *#limitToMaxRecords(cap: { isReached: boolean }): AsyncGenerator<Batch> {
    const { maxRecords = Infinity } = this.#options;
    for await (const batch of this.#batches) {
      const remainingCount = maxRecords - batch.start;
      cap.isReached = batch.rows.length > remainingCount;
      if (remainingCount > 0) yield cap.isReached ? { ...batch, rows: batch.rows.slice(0, remainingCount) } : batch;
      if (cap.isReached) return;
    }
  }

  #getFractionRead(): number | undefined {
    const fraction = this.#sources[this.#sourceIndex].getProgress?.();
    if (fraction === undefined) return undefined;
    const { maxRecords = Infinity } = this.#options;
    return Math.max((this.#sourceIndex + fraction) / this.#sources.length, this.recordsRead / maxRecords);
  }

  /** With several sources, prefixes the error with its source's label. */
  #addSourceRef(error: unknown): unknown {
    if (this.#sources.length === 1 || !isSourceError(error)) return error;
    const source = (error as SourceError).sourceIndex ?? this.#sourceIndex;
    return new CleanerError(error.code, `${this.refs[source]}: ${error.detail}`);
  }
}

const SOURCE_ERRORS = [
  'SOURCE_NOT_FOUND',
  'SOURCE_PARSE_ERROR',
  'DOWNLOAD_FAILED',
  'FILE_TOO_LARGE',
  'UNSUPPORTED_FORMAT',
  'BLOCKED_DESTINATION',
];

const isSourceError = (error: unknown): error is CleanerError =>
  error instanceof CleanerError && SOURCE_ERRORS.includes(error.code);
