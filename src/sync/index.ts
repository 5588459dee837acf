// The library's functions. Their implementation loads on demand.
import type { EmbeddingOptions, SyncOptions } from './options.ts';
import type { SyncControls } from './run.ts';
import type { SyncSummary } from './summary.ts';

export type { SyncProgress, SyncSummary } from './summary.ts';
export type { EmbeddingOptions, SyncOptions };

/** Updates the vector index at `to`, a LanceDB directory or a `postgres://` URL, to match `files`. */
export const syncFiles = async (
  files: string | string[],
  to: string,
  options: SyncOptions & SyncControls = {},
): Promise<SyncSummary> => (await import('./run.ts')).runSync([files].flat(), to, options);

/** Embeds search queries as `syncFiles` embeds chunks with the same options. Each call loads a local model once. */
export const embedQueries = async (queries: string[], options: EmbeddingOptions = {}): Promise<number[][]> =>
  (await import('./run.ts')).embedQueries(queries, options);
