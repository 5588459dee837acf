import type { ErrorCode } from '../core/errors.ts';
import type { Counts } from '../util/counts.ts';
import type { Options } from './options.ts';
import type { Reason } from './output/row-types.ts';
import type { StageSummary } from './stage-types.ts';

export type StopReason = 'CHARGE_LIMIT' | 'TIMEOUT' | 'RECORD_CAP_REACHED' | 'ABORTED';

/** What SUMMARY holds in every mode. It has no timings, so equal runs write equal bytes. */
export interface RunSummary {
  mode: Options['mode'];
  version: string;
  sources: { ref: string; format: string | null; encoding: string | null }[];
  records_read: number;
  records_charged: number;
  chunks_charged: number;
  stop_reason: StopReason | null;
  /** The error that ended reading. The records before it were written. */
  error: { code: ErrorCode; message: string } | null;
  /** The names of the files that the run wrote. */
  exports: string[];
  warnings: string[];
}

export interface RecordCounts {
  records_kept: number;
  records_rejected: number;
  records_skipped: number;
  reasons: Counts<Reason>;
}

export interface CleanSummary extends RunSummary, RecordCounts, StageSummary {
  mode: 'clean';
  duplicate_clusters: number;
}

export interface Estimate {
  records_billable: number;
  /** Null without chunking. */
  chunks_projected: number | null;
  record_price_usd: number;
  chunk_price_usd: number;
  projected_price_usd: number;
}

export interface EstimateSummary extends RunSummary, Estimate {
  mode: 'estimate';
}
