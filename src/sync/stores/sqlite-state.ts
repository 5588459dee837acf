import { existsSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { decodeVector, encodeVector, type VectorsByKey } from './vector-store.ts';

const BUSY_TIMEOUT_MS = 10_000;

/**
 * The state and the staged vectors of a LanceDB table. They are in SQLite because every LanceDB commit writes a
 * manifest of all fragments, so a commit for each embedding batch would take quadratic time and space.
 */
export class SqliteState implements Disposable {
  readonly #database: DatabaseSync;

  constructor(path: string, isReadOnly: boolean) {
    // An existing file is never opened read-only: SQLite may have to roll back the journal of a killed run.
    this.#database = new DatabaseSync(isReadOnly && !existsSync(path) ? ':memory:' : path, {
      timeout: BUSY_TIMEOUT_MS,
    });
    this.#database.exec(`
      CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, state TEXT NOT NULL);
      CREATE TABLE IF NOT EXISTS vectors (group_id TEXT, key TEXT, vector BLOB NOT NULL, PRIMARY KEY (group_id, key))`);
  }

  readState(): string | undefined {
    return this.#database.prepare('SELECT state FROM state').get()?.state as string | undefined;
  }

  writeState(state: string): void {
    this.#database.prepare('REPLACE INTO state VALUES (1, ?)').run(state);
  }

  stageVectors(group: string, vectors: VectorsByKey): void {
    const insert = this.#database.prepare('REPLACE INTO vectors VALUES (?, ?, ?)');
    this.#database.exec('BEGIN');
    for (const [key, vector] of vectors) insert.run(group, key, encodeVector(vector));
    this.#database.exec('COMMIT');
  }

  readStagedKeys(group: string): string[] {
    const rows = this.#database.prepare('SELECT key FROM vectors WHERE group_id = ?').all(group);
    return rows.map(({ key }) => key as string);
  }

  readStagedVectors(group: string, keys: string[]): VectorsByKey {
    const rows = this.#database
      .prepare('SELECT key, vector FROM vectors WHERE group_id = ? AND key IN (SELECT value FROM json_each(?))')
      .all(group, JSON.stringify(keys));
    return new Map(rows.map(({ key, vector }) => [key as string, decodeVector(vector as Uint8Array)]));
  }

  clearStagedVectors(group: string): void {
    this.#database.prepare('DELETE FROM vectors WHERE group_id = ?').run(group);
    this.#database.exec('VACUUM');
  }

  [Symbol.dispose](): void {
    this.#database.close();
  }
}
