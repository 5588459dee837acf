import { hash } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { CleanerError } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import type { Store } from '../io/store.ts';
import { type BillableCounts, NO_BILLABLE_COUNTS } from '../pipeline/runtime.ts';
import type { StopReason } from '../pipeline/summary.ts';
import type { ActorInput } from './input.ts';

export const CHECKPOINT_KEY = 'CHECKPOINT';
const FORMAT_VERSION = 2;

/** A position in the input and the output of a run. */
export interface Cursor {
  recordsRead: number;
  /** CRC-32 of the records read. */
  digest: number;
  rowCount: number;
  /** Total length of the rows. It covers look-ahead records that affect the rows but are not yet in `digest`. */
  byteCount: number;
  billableCounts: BillableCounts;
}

/** The runtime's nondeterministic results so far, which a replay must reproduce. */
export interface ReplayLog {
  grantedReservationCount: number;
  /** True once a reservation has been denied. No later one is granted. */
  isBudgetExhausted?: boolean;
  stopReason?: StopReason;
  /** The cursor before the first row that depends on the whole input, such as a manifest's absent items. */
  inputEnd?: Cursor;
  /** Describes the rows after `inputEnd`. */
  stopState?: string;
}

export interface ExitStatus {
  message: string;
  hasFailed: boolean;
  /** Whether input remains that a resurrected run can read. */
  isResumable?: boolean;
  /** Set if the run stopped at its maximum charge. It resumes only with a higher one. */
  exhaustedLimitUsd?: number;
}

/**
 * A write-ahead record: it is saved before rows are pushed, and rows are pushed before they are charged. All up to
 * `committed` is complete. A restart completes the range from `committed` to `prepared`.
 */
export interface Checkpoint {
  format: number;
  version: string;
  inputHash: string;
  persistedValues: Record<string, unknown>;
  replayLog: ReplayLog;
  prepared: Cursor;
  committed: Cursor;
  /** The size of each uploaded file, or null while its upload may be incomplete. */
  fileSizes: Record<string, number | null>;
  /** Dataset rows after the `inputEnd` of earlier stops. They stay in the dataset, and the cursors do not count them. */
  supersededRowCount: number;
  /** The `stopState` that describes those rows. */
  previousStopState?: string;
  /** The highest counts that were charged before a resumption moved the cursors back. */
  prepaidCounts: BillableCounts;
  /** Set once SUMMARY has been written. */
  exitStatus?: ExitStatus;
}

export const INITIAL_CURSOR: Cursor = {
  recordsRead: 0,
  digest: 0,
  rowCount: 0,
  byteCount: 0,
  billableCounts: NO_BILLABLE_COUNTS,
};

export const createRunChangedError = (cause: string): CleanerError =>
  new CleanerError(
    'RUN_CHANGED',
    `${cause} since this run started, so it cannot resume. Nothing more is charged; start a new run.`,
  );

const hashInput = (input: ActorInput): string => hash('sha256', JSON.stringify(input));

export function createCheckpoint(input: ActorInput): Checkpoint {
  return {
    format: FORMAT_VERSION,
    version: VERSION,
    inputHash: hashInput(input),
    persistedValues: {},
    replayLog: { grantedReservationCount: 0 },
    supersededRowCount: 0,
    prepaidCounts: NO_BILLABLE_COUNTS,
    prepared: INITIAL_CURSOR,
    committed: INITIAL_CURSOR,
    fileSizes: {},
  };
}

export async function loadCheckpoint(store: Store): Promise<Checkpoint | undefined> {
  const record = await store.read(CHECKPOINT_KEY);
  return record && ((await json(record)) as Checkpoint);
}

/** Whether a resurrection with the maximum charge `limitUsd` has nothing to add to a run that ended with `status`. */
export const isFinal = ({ isResumable, exhaustedLimitUsd = 0 }: ExitStatus, limitUsd: number): boolean =>
  !isResumable || limitUsd <= exhaustedLimitUsd;

/** Returns the checkpoint from which a restarted or resurrected run continues, without the earlier decision to stop. */
export function resumeCheckpoint({ exitStatus, ...checkpoint }: Checkpoint, input: ActorInput): Checkpoint {
  if (checkpoint.format !== FORMAT_VERSION || checkpoint.version !== VERSION)
    throw createRunChangedError("the Actor's version has changed");
  if (checkpoint.inputHash !== hashInput(input)) throw createRunChangedError('the input has changed');

  const { grantedReservationCount, inputEnd, stopState } = checkpoint.replayLog;
  // Some rows that depend on the stop may be in the dataset, so the same stop must be replayed to complete them.
  if (inputEnd && !exitStatus) return checkpoint;
  const resumed = { ...checkpoint, replayLog: { grantedReservationCount } };
  if (!inputEnd) return resumed;
  return {
    ...resumed,
    prepared: inputEnd,
    committed: inputEnd,
    supersededRowCount: checkpoint.supersededRowCount + checkpoint.committed.rowCount - inputEnd.rowCount,
    previousStopState: stopState,
    prepaidCounts: getPayableCounts(checkpoint, checkpoint.committed),
  };
}

/** Returns the cumulative counts that have been charged once all rows up to `cursor` are committed. */
export const getPayableCounts = ({ prepaidCounts }: Checkpoint, { billableCounts }: Cursor): BillableCounts => ({
  records: Math.max(prepaidCounts.records, billableCounts.records),
  chunks: Math.max(prepaidCounts.chunks, billableCounts.chunks),
});
