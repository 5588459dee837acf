import type { Row } from '../core/source.ts';
import type { Line } from '../io/line.ts';
import type { RunSummary, StopReason } from './summary.ts';

/** Counts of the two priced events. */
export interface BillableCounts {
  records: number;
  chunks: number;
}

export const NO_BILLABLE_COUNTS: BillableCounts = { records: 0, chunks: 0 };

/** US dollars per event, unless the platform reports other prices. */
export const LIST_PRICES: BillableCounts = { records: 0.0001, chunks: 0.00002 };

/** Returns an id for a run outside the platform: its start time and a random suffix. */
export const createRunId = (): string =>
  `${new Date().toISOString().replace(/[-:]|\..*/g, '')}-${Math.random().toString(16).slice(2, 8)}`;

export interface OutputBatch {
  /** The input rows that this batch accounts for, from which a restart detects a changed source. */
  inputRows: readonly Row[];
  /** Dataset rows, each one line of JSON. */
  rows: Line[];
  /** The events to charge once `rows` are committed. They were reserved before. */
  billableCounts: BillableCounts;
}

export interface Progress {
  recordsRead: number;
  /** From 0 to 1, if the size of the input is known. */
  fraction: number | undefined;
}

/** The budget and charges of a paid run. */
export interface Billing {
  readonly prices: BillableCounts;
  /** Deducts the events from the budget and returns true, or deducts nothing and returns false. */
  reserve(records: number, chunks: number): boolean;
  /** Waits until every batch is committed, and returns the events that were charged. */
  flushWrites(): Promise<BillableCounts>;
}

/**
 * The state of a run that can restart. A restart replays the run from its first record: the runtime repeats its
 * earlier return values and drops the batches that it has committed. So the run must be deterministic.
 */
export interface RestartState {
  /** Returns the JSON value saved under `name`, computing and saving it on first use. */
  getOrPersist<Value>(name: string, compute: () => Promise<Value>): Promise<Value>;
  /** What `setStopState` received before the last stop from which the run was resurrected. */
  readonly previousStopState: string | undefined;
  /** Describes the rows that were written after reading stopped, which stay in the output if the run is resurrected. */
  setStopState(state: string): void;
}

/** The services that each entry point provides to a run: stop conditions, progress and output. */
export interface Runtime {
  readonly runId: string;
  /** A directory of the run's own, for temporary files and for files that will be passed to `saveFile`. */
  readonly spoolDirectory: string;
  /** The number of threads that may analyze records, including the main thread. */
  readonly threadCount: number;
  /** The memory limit of the run. */
  readonly memoryBytes?: number;
  /** Identifies outputs that a later run can replace, such as a directory. */
  readonly outputLocation?: string;
  /** Only the Actor charges and restarts. */
  readonly billing?: Billing;
  readonly restartState?: RestartState;
  /** Called before each batch, with the approximate length of the rows that are written after reading stops. */
  getStopReason(pendingOutputBytes?: number): StopReason | undefined;
  /** May return before the rows are committed. */
  writeBatch(batch: OutputBatch): Promise<void>;
  /** Takes ownership of a complete file in `spoolDirectory`, as the output `name`. */
  saveFile(name: string, path: string): Promise<void>;
  reportProgress(progress: Progress): void;
  /** Writes SUMMARY and publishes the files. `commitState` then updates the state that later runs read. */
  finish(summary: RunSummary, commitState?: () => Promise<void>): Promise<void>;
}

/** Returns the result of `compute`, or after a restart the result that it had before. */
export const computeOnce = <Value>(
  { restartState }: Runtime,
  name: string,
  compute: () => Promise<Value>,
): Promise<Value> => (restartState ? restartState.getOrPersist(name, compute) : compute());
