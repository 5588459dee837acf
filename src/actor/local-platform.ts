import { existsSync, readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, parse, resolve } from 'node:path';
import { Configuration } from 'crawlee';
import { CleanerError } from '../core/errors.ts';
import type { Source } from '../core/source.ts';
import { parseRowExactly } from '../io/row.ts';
import { createDirectoryStore, type Store } from '../io/store.ts';
import { createRunId, LIST_PRICES } from '../pipeline/runtime.ts';
import { readInput } from './input.ts';
import { EVENT_NAMES, type Platform } from './platform.ts';

const DEFAULT_STORAGE = 'default';
const ROWS_PER_BATCH = 100;

/** Uses Crawlee's local storage, where a storage id is a directory name. Charges are only simulated. */
export async function createLocalPlatform(): Promise<Platform> {
  const root = resolve(process.env.CRAWLEE_STORAGE_DIR ?? 'storage');
  const getDatasetDirectory = (id: string): string => join(root, 'datasets', getStorageName(id));
  const getStoreDirectory = (id: string): string => join(root, 'key_value_stores', getStorageName(id));
  const defaultStore = createLocalStore(getStoreDirectory(DEFAULT_STORAGE));
  rejectDefaultStorages(await readInput(defaultStore));

  return {
    runId: createRunId(),
    isRestartable: false,
    defaultStore,
    resultsHint: `Rows are in ${getDatasetDirectory(DEFAULT_STORAGE)}, and files in ${getStoreDirectory(DEFAULT_STORAGE)}.`,
    async appendRows(rows) {
      const client = Configuration.getStorageClient();
      const { id } = await client.datasets().getOrCreate(DEFAULT_STORAGE);
      const items = rows.map((row) => parseRowExactly({ json: row, line: 0 }) as Record<string, unknown>);
      const dataset = client.dataset(id);
      // One `pushItems` call writes its files sequentially. Concurrent calls are numbered in call order.
      while (items.length > 0)
        await Promise.all(items.splice(0, ROWS_PER_BATCH).map((item) => dataset.pushItems(item)));
    },
    openDataset: async (id) =>
      existsSync(getDatasetDirectory(id)) ? () => createDatasetSource(id, getDatasetDirectory(id)) : undefined,
    findStore: async (id) => (existsSync(getStoreDirectory(id)) ? createLocalStore(getStoreDirectory(id)) : undefined),
    findOrCreateStore: async (name) => createLocalStore(getStoreDirectory(name)),
    // The SDK's own test mode prices every event at one dollar.
    getPricing: async () => ({
      prices: /^(1|true)$/i.test(process.env.ACTOR_TEST_PAY_PER_EVENT ?? '')
        ? { [EVENT_NAMES.records]: LIST_PRICES.records, [EVENT_NAMES.chunks]: LIST_PRICES.chunks }
        : {},
      limitUsd: Number(process.env.ACTOR_MAX_TOTAL_CHARGE_USD) || Infinity,
      chargedCounts: {},
    }),
    async setStatus() {},
    async charge() {},
  };
}

/** Drops the user from `user~name`. */
const getStorageName = (id: string): string => id.replace(/^.*[~/]/, '');

/** Must run before `Actor.init`, which purges the default storages. */
function rejectDefaultStorages(input: unknown): void {
  for (const [field, id] of Object.entries(input ?? {})) {
    if (field === 'payload' || field === 'resource') rejectDefaultStorages(id);
    if (
      /^defaultDatasetId$|^(?!default).*(datasetIds?|StoreId|StoreName)$/.test(field) &&
      [id].flat().some((each) => getStorageName(`${each}`).toLowerCase() === DEFAULT_STORAGE)
    )
      throw new CleanerError(
        'INVALID_INPUT',
        `${field}: a local run empties the storages named ${DEFAULT_STORAGE}. Give that directory another name`,
      );
  }
}

/** Crawlee's store appends `.bin` to the name of a JSONL file, so the next run would not find its key. */
function createLocalStore(directory: string): Store {
  const files = createDirectoryStore(directory);
  const getFileName = (key: string): string => (key.includes('.') ? key : `${key}.json`);
  return {
    keys: files.keys,
    async read(key) {
      const names = await files.keys();
      const name = names.includes(key) ? key : names.find((file) => parse(file).name === key);
      return name === undefined ? undefined : files.read(name);
    },
    write: (key, content) => files.write(getFileName(key), content),
    remove: (key) => files.remove(getFileName(key)),
  };
}

/** Reads the files directly, because Crawlee parses each item and rounds large integers. */
function createDatasetSource(id: string, directory: string): Source {
  let progress: number | undefined;
  return {
    ref: `dataset:${id}`,
    format: 'dataset',
    async *readRows() {
      const names = (await readdir(directory)).filter((name) => /^(?!__metadata__).*\.json$/.test(name));
      names.sort(new Intl.Collator('en', { numeric: true }).compare);
      for (let start = 0; start < names.length; start += ROWS_PER_BATCH) {
        progress = start / names.length;
        yield names
          .slice(start, start + ROWS_PER_BATCH)
          .map((name, index) => ({ json: readFileSync(join(directory, name)), line: start + index + 1 }));
      }
    },
    getProgress: () => progress,
    async [Symbol.asyncDispose]() {},
  };
}
