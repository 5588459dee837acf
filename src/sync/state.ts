import { CleanerError } from '../core/errors.ts';
import { tryOrUndefined } from '../io/file-errors.ts';
import type { ScopeMetadata } from '../manifest/format.ts';
import { RECORD_COLUMNS, type VectorStore } from './stores/vector-store.ts';

export const STATE_VERSION = 1;

/** The part of the sync state that belongs to no row. The rest is each row's `manifest_entry`. */
export interface SyncState {
  version: typeof STATE_VERSION;
  /** The manifest format of `scopes` and of the rows' entries. */
  manifest_version: number;
  model: string;
  dimension: number;
  /** True from the first to the last write of a `reembed` run. Until then no vector of the table can be reused. */
  is_replacing_vectors: boolean;
  scopes: ScopeMetadata[];
}

export interface TargetStatus {
  hasTable: boolean;
  /** Undefined without a table: the state of a dropped table is obsolete. */
  state: SyncState | undefined;
  /** Whether every row needs a new vector. */
  replacesVectors: boolean;
}

/** Throws if the table is not one that `sync` can update with the model `modelId`. */
export async function inspectTarget(
  store: VectorStore,
  modelId: string,
  { table, reembed }: { table: string; reembed: boolean },
): Promise<TargetStatus> {
  const columnNames = await store.readColumnNames();
  if (!columnNames) return { hasTable: false, state: undefined, replacesVectors: false };
  const missingColumn = [...RECORD_COLUMNS, 'vector'].find((name) => !columnNames.includes(name));
  if (missingColumn) {
    throw createTargetError(
      `the table ${table} was not created by sync: it has no column ${missingColumn}. Choose another name with --table`,
    );
  }
  const stateText = await store.readState();
  const state = stateText === undefined ? undefined : parseState(stateText, table);
  if (!reembed && state?.model !== modelId) {
    const problem = state ? `has vectors of ${state.model}, not of ${modelId}` : 'has no record of its model';
    throw createTargetError(`the table ${table} ${problem}. To embed all of its rows again, pass --reembed`);
  }
  return { hasTable: true, state, replacesVectors: reembed || state?.is_replacing_vectors === true };
}

function parseState(text: string, table: string): SyncState {
  const state = tryOrUndefined(() => JSON.parse(text) as SyncState | null);
  if (state?.version === STATE_VERSION) return state;
  throw createTargetError(`the sync state of the table ${table} is corrupt, or was written by a later release`);
}

export const createTargetError = (detail: string): CleanerError => new CleanerError('INVALID_INDEX', detail);
