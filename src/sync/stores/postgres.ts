import { Client, DatabaseError, escapeIdentifier, type QueryResultRow } from 'pg';
import { CleanerError } from '../../core/errors.ts';
import { getErrorCode } from '../../io/file-errors.ts';
import {
  BATCH_ROW_COUNT,
  type ChunkRecord,
  createLockError,
  decodeVector,
  encodeVector,
  RECORD_COLUMNS,
  type StoreOptions,
  type TableChanges,
  type VectorRecord,
  type VectorStore,
  type VectorsByKey,
} from './vector-store.ts';

/** Vectors are sent as text, at about 20 bytes for each value. */
const STATEMENT_ROW_COUNT = 100;
const CONNECTION_TIMEOUT_MS = 30_000;
/** The server needs a moment to notice that the client of a killed run is gone. */
const LOCK_TIMEOUT = '3s';
const LOCK_NOT_AVAILABLE = '55P03';
/** The messages of SQLSTATE class 22 (data exception) and P0 (raised by a trigger) can quote row content. */
const QUOTING_ERROR_CLASS = /^(?:22|P0)/;

/** A pgvector table, with the companion tables `<table>_sync_state` and `<table>_sync_vectors`. */
export class PostgresStore implements VectorStore {
  readonly #client: Client;
  /** Quoted identifiers. */
  readonly #table: string;
  readonly #stateTable: string;
  readonly #stagingTable: string;

  static async open(url: string, { table, isReadOnly }: StoreOptions): Promise<PostgresStore> {
    let client: Client;
    try {
      client = new Client({ connectionString: url, connectionTimeoutMillis: CONNECTION_TIMEOUT_MS, keepAlive: true });
      // An error on an idle connection would crash the process. The next query reports it.
      client.on('error', () => {});
      await client.connect();
    } catch (error) {
      throw createDatabaseError(error);
    }
    await using onFailure = new AsyncDisposableStack();
    const store = onFailure.use(new PostgresStore(client, table));
    if (!isReadOnly) await store.#prepareForWriting(table);
    onFailure.move();
    return store;
  }

  private constructor(client: Client, table: string) {
    this.#client = client;
    this.#table = escapeIdentifier(table);
    this.#stateTable = escapeIdentifier(`${table}_sync_state`);
    this.#stagingTable = escapeIdentifier(`${table}_sync_vectors`);
  }

  async readColumnNames(): Promise<string[] | undefined> {
    const rows = await this.#query<{ attname: string }>(
      'SELECT attname FROM pg_attribute WHERE attrelid = to_regclass($1) AND NOT attisdropped',
      [this.#table],
    );
    return rows.length > 0 ? rows.map(({ attname }) => attname) : undefined;
  }

  async readState(): Promise<string | undefined> {
    if (!(await this.#hasTable(this.#stateTable))) return undefined;
    return (await this.#query<{ state: string }>(`SELECT state FROM ${this.#stateTable}`))[0]?.state;
  }

  async writeState(state: string): Promise<void> {
    await this.#query(`CREATE TABLE IF NOT EXISTS ${this.#stateTable} (id integer PRIMARY KEY, state text NOT NULL)`);
    await this.#query(`INSERT INTO ${this.#stateTable} VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET state = $1`, [
      state,
    ]);
  }

  async *readRecords<Column extends keyof ChunkRecord>(
    columns: readonly Column[],
  ): AsyncGenerator<Pick<ChunkRecord, Column>[]> {
    const list = columns.map((column) => (column === 'fields' ? 'fields::text' : column)).join(', ');
    await this.#query(`BEGIN READ ONLY; DECLARE records CURSOR FOR SELECT ${list} FROM ${this.#table}`);
    for (;;) {
      const rows = await this.#query<Pick<ChunkRecord, Column>>(`FETCH ${BATCH_ROW_COUNT} FROM records`);
      if (rows.length === 0) break;
      yield rows;
    }
    await this.#query('COMMIT');
  }

  async readVectors(contentHashes: string[]): Promise<VectorsByKey> {
    const rows = await this.#query<{ content_hash: string; vector: string }>(
      `SELECT DISTINCT ON (content_hash) content_hash, vector::text FROM ${this.#table}
       WHERE content_hash = ANY($1) AND vector IS NOT NULL`,
      [contentHashes],
    );
    return new Map(rows.map((row) => [row.content_hash, Float32Array.from(JSON.parse(row.vector))]));
  }

  async stageVectors(group: string, vectors: VectorsByKey): Promise<void> {
    await this.#query(
      `CREATE TABLE IF NOT EXISTS ${this.#stagingTable} (
         group_id text, key text, vector bytea NOT NULL, PRIMARY KEY (group_id, key))`,
    );
    await this.#query(
      `INSERT INTO ${this.#stagingTable} SELECT $1, * FROM unnest($2::text[], $3::bytea[]) ON CONFLICT DO NOTHING`,
      [group, [...vectors.keys()], [...vectors.values()].map(encodeVector)],
    );
  }

  async readStagedKeys(group: string): Promise<string[]> {
    if (!(await this.#hasTable(this.#stagingTable))) return [];
    const sql = `SELECT key FROM ${this.#stagingTable} WHERE group_id = $1`;
    return (await this.#query<{ key: string }>(sql, [group])).map(({ key }) => key);
  }

  async readStagedVectors(group: string, keys: string[]): Promise<VectorsByKey> {
    const rows = await this.#query<{ key: string; vector: Buffer }>(
      `SELECT key, vector FROM ${this.#stagingTable} WHERE group_id = $1 AND key = ANY($2)`,
      [group, keys],
    );
    return new Map(rows.map(({ key, vector }) => [key, decodeVector(vector)]));
  }

  async clearStagedVectors(group: string): Promise<void> {
    await this.#query(`DELETE FROM ${this.#stagingTable} WHERE group_id = $1`, [group]);
  }

  /** One transaction. After an error, closing the connection rolls it back. */
  async applyChanges({ dimension, replacesVectors, upserts, deletedIds }: TableChanges): Promise<void> {
    await this.#query('BEGIN');
    if (!(await this.#hasTable(this.#table))) await this.#createTable(dimension);
    else if (replacesVectors) await this.#setDimension(dimension);
    for await (const records of upserts) {
      for (let start = 0; start < records.length; start += STATEMENT_ROW_COUNT)
        await this.#upsertRecords(records.slice(start, start + STATEMENT_ROW_COUNT));
    }
    await this.#query(`DELETE FROM ${this.#table} WHERE id = ANY($1)`, [deletedIds]);
    await this.#query('COMMIT');
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#client.end();
  }

  /** Takes a session lock, which the server releases when the connection ends. */
  async #prepareForWriting(table: string): Promise<void> {
    await this.#query(`BEGIN; SET LOCAL lock_timeout = '${LOCK_TIMEOUT}'`);
    await this.#client
      .query("SELECT pg_advisory_lock(hashtextextended(concat('cleanllm-sync.', current_schema, '.', $1::text), 0))", [
        table,
      ])
      .catch((error: DatabaseError) => {
        throw error.code === LOCK_NOT_AVAILABLE ? createLockError(table) : createDatabaseError(error);
      });
    await this.#query('COMMIT');
    // This runs before any embedding, so that a server without pgvector costs nothing.
    await this.#query(
      `BEGIN; SELECT pg_advisory_xact_lock(hashtextextended('cleanllm-sync-extension', 0));
       CREATE EXTENSION IF NOT EXISTS vector; COMMIT`,
    );
  }

  async #createTable(dimension: number): Promise<void> {
    await this.#query(
      `CREATE TABLE ${this.#table} (
         id text PRIMARY KEY, item_key text NOT NULL, text text NOT NULL, vector vector(${dimension}), url text,
         title text, heading_path text[] NOT NULL, content_hash text NOT NULL, fields jsonb NOT NULL,
         embedding_text text NOT NULL, manifest_entry text NOT NULL);
       CREATE INDEX ON ${this.#table} (content_hash)`,
    );
  }

  /** Changing the column's type blocks readers until the commit, so it is done only if necessary. */
  async #setDimension(dimension: number): Promise<void> {
    const [{ atttypmod }] = await this.#query<{ atttypmod: number }>(
      "SELECT atttypmod FROM pg_attribute WHERE attrelid = to_regclass($1) AND attname = 'vector'",
      [this.#table],
    );
    if (atttypmod !== dimension)
      await this.#query(`ALTER TABLE ${this.#table} ALTER vector TYPE vector(${dimension}) USING NULL`);
  }

  async #upsertRecords(records: VectorRecord[]): Promise<void> {
    const columns = [...RECORD_COLUMNS, 'vector'];
    const rows = records.map((record) => ({
      ...record,
      vector: `[${record.vector.join(',')}]`,
    }));
    const casts: Record<string, string> = { fields: 'fields::jsonb', vector: 'vector::vector' };
    await this.#query(
      `INSERT INTO ${this.#table} (${columns.join(', ')})
       SELECT ${columns.map((column) => casts[column] ?? column).join(', ')} FROM json_to_recordset($1)
       AS (${columns.map((column) => `${column} ${column === 'heading_path' ? 'text[]' : 'text'}`).join(', ')})
       ON CONFLICT (id) DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`).join(', ')}`,
      [JSON.stringify(rows)],
    );
  }

  async #hasTable(quotedName: string): Promise<boolean> {
    return (await this.#query('SELECT 1 WHERE to_regclass($1) IS NOT NULL', [quotedName])).length > 0;
  }

  async #query<Result extends QueryResultRow>(sql: string, values?: unknown[]): Promise<Result[]> {
    try {
      return (await this.#client.query<Result>(sql, values)).rows;
    } catch (error) {
      throw createDatabaseError(error);
    }
  }
}

/** The message never holds the connection URL, which has the password. */
function createDatabaseError(error: unknown): CleanerError {
  const { message } = error as Error;
  if (!(error instanceof DatabaseError))
    return new CleanerError('OUTPUT_FAILED', `the connection to PostgreSQL failed (${getErrorCode(error) ?? message})`);
  const description = QUOTING_ERROR_CLASS.test(error.code ?? '') ? 'a value was rejected' : message;
  return new CleanerError('OUTPUT_FAILED', `PostgreSQL error ${error.code}: ${description}`);
}
