import { mkdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { connect, makeArrowTable, makeJsonField, type Table } from '@lancedb/lancedb';
import { Field, FixedSizeList, Float32, List, Schema, Utf8 } from 'apache-arrow';
import { CleanerError } from '../../core/errors.ts';
import { createWriteError } from '../../io/file-errors.ts';
import { acquireFileLock } from '../../util/file-lock.ts';
import { SqliteState } from './sqlite-state.ts';
import {
  BATCH_ROW_COUNT,
  type ChunkRecord,
  createLockError,
  RECORD_COLUMNS,
  type StoreOptions,
  type TableChanges,
  type VectorStore,
  type VectorsByKey,
} from './vector-store.ts';

/** While vectors are replaced, the new ones are written to NEXT_VECTOR, and one commit then renames both columns. */
const NEXT_VECTOR = 'next_vector';
const PREVIOUS_VECTOR = 'previous_vector';
/** Compaction rewrites the table, so it waits until updates have left this many surplus fragments. */
const MAX_SURPLUS_FRAGMENTS = 50;

/** An embedded LanceDB table, with its state in `<table>.sync.sqlite` in the same directory. */
export class LanceStore implements VectorStore {
  readonly #directory: string;
  readonly #name: string;
  readonly #state: SqliteState;
  readonly #resources: DisposableStack;
  #table: Table | undefined;

  static async open(target: string, { table: name, isReadOnly }: StoreOptions): Promise<LanceStore> {
    const directory = resolve(target);
    using resources = new DisposableStack();
    try {
      if (!isReadOnly) {
        mkdirSync(directory, { recursive: true });
        if (!resources.use(acquireFileLock(join(directory, `${name}.sync.lock`)))) throw createLockError(name);
      }
      const state = resources.use(new SqliteState(join(directory, `${name}.sync.sqlite`), isReadOnly));
      const table = await openTable(directory, name);
      return new LanceStore(directory, name, state, table, resources.move());
    } catch (error) {
      throw createStoreError(error, target);
    }
  }

  private constructor(
    directory: string,
    name: string,
    state: SqliteState,
    table: Table | undefined,
    resources: DisposableStack,
  ) {
    this.#directory = directory;
    this.#name = name;
    this.#state = state;
    this.#table = table;
    this.#resources = resources;
  }

  async readColumnNames(): Promise<string[] | undefined> {
    return (await this.#table?.schema())?.fields.map(({ name }) => name);
  }

  readState = () => this.#wrapErrors(() => this.#state.readState());
  writeState = (state: string) => this.#wrapErrors(() => this.#state.writeState(state));
  stageVectors = (group: string, vectors: VectorsByKey) =>
    this.#wrapErrors(() => this.#state.stageVectors(group, vectors));
  readStagedKeys = (group: string) => this.#wrapErrors(() => this.#state.readStagedKeys(group));
  readStagedVectors = (group: string, keys: string[]) =>
    this.#wrapErrors(() => this.#state.readStagedVectors(group, keys));
  clearStagedVectors = (group: string) => this.#wrapErrors(() => this.#state.clearStagedVectors(group));

  async *readRecords<Column extends keyof ChunkRecord>(
    columns: readonly Column[],
  ): AsyncGenerator<Pick<ChunkRecord, Column>[]> {
    try {
      for await (const batch of (this.#table as Table).query().select([...columns])) {
        yield batch.toArray().map((row) => {
          const record = row.toJSON();
          record.heading_path &&= [...record.heading_path];
          return record as ChunkRecord;
        });
      }
    } catch (error) {
      throw createStoreError(error, this.#directory);
    }
  }

  readVectors(contentHashes: string[]): Promise<VectorsByKey> {
    return this.#wrapErrors(async () => {
      const vectors: VectorsByKey = new Map();
      const query = (this.#table as Table).query().where(formatHashFilter('content_hash', contentHashes));
      for await (const batch of query.select(['content_hash', 'vector'])) {
        for (const { content_hash, vector } of batch) if (vector) vectors.set(content_hash, vector.toArray().slice());
      }
      return vectors;
    });
  }

  applyChanges(changes: TableChanges): Promise<void> {
    return this.#wrapErrors(() => this.#applyChanges(changes));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#table?.close();
    this.#resources.dispose();
  }

  async #applyChanges({ dimension, replacesVectors, upserts, deletedIds }: TableChanges): Promise<void> {
    const isNewTable = this.#table === undefined;
    const vectorColumn = replacesVectors && !isNewTable ? NEXT_VECTOR : 'vector';
    const schema = createSchema(vectorColumn, dimension);
    this.#table ??= await (await connect(this.#directory)).createEmptyTable(this.#name, schema);
    const table = this.#table;
    if (vectorColumn === NEXT_VECTOR) {
      await this.#dropTemporaryColumns(table);
      await table.addColumns(createVectorField(NEXT_VECTOR, dimension));
    }
    for await (const records of upserts) {
      const rows = records.map(({ vector, ...record }) => ({ ...record, [vectorColumn]: vector }));
      const data = makeArrowTable(rows, { schema });
      if (isNewTable) await table.add(data);
      else await table.mergeInsert('id').whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(data);
    }
    if (vectorColumn === NEXT_VECTOR) {
      await table.alterColumns([
        { path: 'vector', rename: PREVIOUS_VECTOR },
        { path: NEXT_VECTOR, rename: 'vector' },
      ]);
      await this.#dropTemporaryColumns(table);
    }
    // One commit: the planner finds a page's surplus chunks by consecutive index, so no gap may remain after a kill.
    if (deletedIds.length > 0) await table.delete(formatHashFilter('id', deletedIds));
    const { numRows, fragmentStats } = await table.stats();
    if (fragmentStats.numFragments > numRows / BATCH_ROW_COUNT + MAX_SURPLUS_FRAGMENTS) await table.optimize();
  }

  async #dropTemporaryColumns(table: Table): Promise<void> {
    const names = (await this.readColumnNames())?.filter((name) => name === NEXT_VECTOR || name === PREVIOUS_VECTOR);
    if (names?.length) await table.dropColumns(names);
  }

  async #wrapErrors<Result>(operation: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await operation();
    } catch (error) {
      throw createStoreError(error, this.#directory);
    }
  }
}

/** Returns undefined if there is no table, or a killed run left its directory without a committed version. */
async function openTable(directory: string, name: string): Promise<Table | undefined> {
  const versions = await readdir(join(directory, `${name}.lance`, '_versions')).catch((error) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (!versions?.some((file) => file.endsWith('.manifest'))) return undefined;
  return (await connect(directory)).openTable(name);
}

const createVectorField = (name: string, dimension: number): Field =>
  new Field(name, new FixedSizeList(dimension, new Field('item', new Float32(), true)), true);

function createSchema(vectorColumn: string, dimension: number): Schema {
  const fields = RECORD_COLUMNS.map((name) => {
    if (name === 'fields') return makeJsonField(name);
    return new Field(name, name === 'heading_path' ? new List(new Field('item', new Utf8(), true)) : new Utf8(), true);
  });
  return new Schema([...fields, createVectorField(vectorColumn, dimension)]);
}

/** LanceDB's filters have no parameters. `hashes` are hexadecimal digits that this program computed. */
const formatHashFilter = (column: 'id' | 'content_hash', hashes: string[]): string =>
  `${column} IN ('${hashes.join("','")}')`;

function createStoreError(error: unknown, directory: string): unknown {
  const known = createWriteError(error, directory);
  if (known instanceof CleanerError) return known;
  return new CleanerError('OUTPUT_FAILED', `LanceDB in ${directory}: ${(error as Error).message.split('\n')[0]}`, {
    cause: error,
  });
}
