import type { Source } from '../core/source.ts';
import type { Store } from '../io/store.ts';
import type { BillableCounts } from '../pipeline/runtime.ts';

export const EVENT_NAMES: Record<keyof BillableCounts, string> = {
  records: 'record-processed',
  chunks: 'chunk-written',
};

export interface Pricing {
  /** US dollars for each event that the Actor's pricing lists. */
  prices: Record<string, number>;
  limitUsd: number;
  /** May lag by some seconds. */
  chargedCounts: Record<string, number>;
}

/** Thrown by the methods that open a storage, when the run's permissions do not cover it (HTTP 403). */
export class AccessDeniedError extends Error {}

/** The Apify services that the Actor uses, implemented by the API in the cloud and by local storage elsewhere. */
export interface Platform {
  readonly runId: string;
  /** Whether the process may be restarted on the same storages. */
  readonly isRestartable: boolean;
  readonly defaultStore: Store;
  /** A log line with the location of the results. */
  readonly resultsHint: string | undefined;
  /** Appends `rows` exactly once at index `offset`. With `mayBeCommitted`, a prefix of them may be there already. */
  appendRows(rows: Buffer[], offset: number, mayBeCommitted: boolean): Promise<void>;
  /** Returns undefined if the dataset does not exist. With `fields`, later rows may omit all other fields. */
  openDataset(id: string): Promise<((fields: string[] | undefined) => Source) | undefined>;
  findStore(idOrName: string): Promise<Store | undefined>;
  findOrCreateStore(name: string): Promise<Store>;
  getPricing(): Promise<Pricing>;
  /** Never rejects. Messages are sent in order. */
  setStatus(message: string, isTerminal: boolean): Promise<void>;
  /**
   * Raises the count of `eventName` from `from` to `to` exactly once. With `mayBeCommitted`, it may be `to` already.
   */
  charge(eventName: string, from: number, to: number, mayBeCommitted: boolean): Promise<void>;
}

const CONTENT_TYPES: Record<string, string> = {
  // apify-client parses `application/jsonl` as a single JSON value.
  jsonl: 'application/x-ndjson; charset=utf-8',
  html: 'text/html; charset=utf-8',
  bin: 'application/octet-stream',
  parquet: 'application/vnd.apache.parquet',
};

export const getContentType = (key: string): string =>
  CONTENT_TYPES[key.slice(key.lastIndexOf('.') + 1)] ?? 'application/json; charset=utf-8';
