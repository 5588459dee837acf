import { CleanerError } from '../../core/errors.ts';

/** A row of the target table, without its vector. */
export interface ChunkRecord {
  /** 32 hexadecimal digits, hashed from the item key. Filters use it, so that no user text becomes SQL. */
  id: string;
  item_key: string;
  text: string;
  url: string | null;
  title: string | null;
  heading_path: string[];
  content_hash: string;
  /** The kept fields, as JSON text. */
  fields: string;
  /** The text that `vector` was computed from. */
  embedding_text: string;
  /** The row's line of the manifest. It commits with the row, so the manifest cannot disagree with the table. */
  manifest_entry: string;
}

export const RECORD_COLUMNS = [
  'id',
  'item_key',
  'text',
  'url',
  'title',
  'heading_path',
  'content_hash',
  'fields',
  'embedding_text',
  'manifest_entry',
] as const satisfies (keyof ChunkRecord)[];

export type VectorRecord = ChunkRecord & { vector: Float32Array };
export type VectorsByKey = Map<string, Float32Array>;

export interface TableChanges {
  dimension: number;
  /** If true, `upserts` has every row that remains, and the table's dimension may differ from `dimension`. */
  replacesVectors: boolean;
  upserts: AsyncIterable<VectorRecord[]>;
  deletedIds: string[];
}

/** One table, with its sync state and the vectors that are computed but not yet in the table. */
export interface VectorStore extends AsyncDisposable {
  /** Returns the names of the table's columns, or undefined if there is no table. */
  readColumnNames(): Promise<string[] | undefined>;
  /** The state is JSON text. */
  readState(): Promise<string | undefined>;
  writeState(state: string): Promise<void>;
  readRecords<Column extends keyof ChunkRecord>(columns: readonly Column[]): AsyncIterable<Pick<ChunkRecord, Column>[]>;
  /** Returns the vectors of the table's rows, by content hash. */
  readVectors(contentHashes: string[]): Promise<VectorsByKey>;
  /** Staged vectors survive a killed run. Keys are unique within `group`. */
  stageVectors(group: string, vectors: VectorsByKey): Promise<void>;
  readStagedKeys(group: string): Promise<string[]>;
  readStagedVectors(group: string, keys: string[]): Promise<VectorsByKey>;
  clearStagedVectors(group: string): Promise<void>;
  /** Creates the table if necessary, and applies the upserts and then the deletes. Each batch is atomic. */
  applyChanges(changes: TableChanges): Promise<void>;
}

export interface StoreOptions {
  table: string;
  /** A read-only store creates nothing and takes no lock. Otherwise the lock is held until disposal. */
  isReadOnly: boolean;
}

/** The number of rows in one read or write. */
export const BATCH_ROW_COUNT = 1000;

export const encodeVector = (vector: Float32Array): Buffer =>
  Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);

/** Copies the bytes, because their offset may not be a multiple of 4. */
export const decodeVector = (bytes: Uint8Array): Float32Array => new Float32Array(new Uint8Array(bytes).buffer);

export const createLockError = (table: string): CleanerError =>
  new CleanerError('STORE_CONFLICT', `another sync is updating the table ${table}. Run again when it ends`);

/** Returns a rejection handler for the dynamic import of an optional peer dependency. */
export const createImportErrorHandler =
  (storeName: string, packages: string) =>
  (error: NodeJS.ErrnoException): never => {
    const isMissing = error.code?.endsWith('MODULE_NOT_FOUND');
    const problem = isMissing ? 'is not installed' : `did not load (${error.message.split('\n')[0]})`;
    throw new CleanerError(
      'MISSING_DEPENDENCY',
      `The ${storeName} client ${problem}. Install it beside this package (add -g if cleanllm is global):\n` +
        `  npm install ${packages}`,
    );
  };
