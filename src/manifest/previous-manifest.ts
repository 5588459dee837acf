import { crc32 } from 'node:zlib';
import { CleanerError } from '../core/errors.ts';
import type { Row } from '../core/source.ts';
import { createStreamSource } from '../io/sources/open-source.ts';
import type { Store } from '../io/store.ts';
import { computeOnce, type Runtime } from '../pipeline/runtime.ts';
import { createEmptyManifest, createManifestError, type Manifest, readManifest } from './format.ts';
import { StoreUpdate } from './store-update.ts';

/** Where an entry point stores manifests. If no property is set, the run is a first run. */
export interface ManifestStorage {
  /** An explicit previous manifest. It must exist, and takes precedence over the one in `named`. */
  previous?: { store: Pick<Store, 'read'>; key: string } | undefined;
  /** A store that is read and then updated. */
  named?: Store | undefined;
  /** Waits for exclusive access to `named`, for the final update. Omit it if the caller holds a lock for the whole run. */
  lockNamed?: (() => Promise<AsyncDisposable>) | undefined;
  /** The key of the manifest in `named` to compare with, instead of the latest. */
  previousKey?: string | undefined;
}

export interface PreviousManifest {
  manifest: Manifest;
  /** Null in a first run. */
  key: string | null;
  storeUpdate: StoreUpdate | undefined;
}

export async function loadPreviousManifest(
  { previous, named, previousKey }: ManifestStorage,
  runtime: Runtime,
): Promise<PreviousManifest> {
  const storeUpdate = named && (await StoreUpdate.begin(named, runtime));
  const key = previous?.key ?? previousKey ?? storeUpdate?.latestKey ?? null;
  if (key === null) return { manifest: createEmptyManifest(), key, storeUpdate };
  const store = previous?.store ?? named;
  if (!store) throw new CleanerError('INVALID_INPUT', 'previousManifestKey: needs a store to look in');
  const bytes = await store.read(key);
  if (!bytes) throw createManifestError(`${key} is not there. To start afresh, name no previous manifest`);

  // Whatever its key, a manifest is JSONL: one with only its header line must not be detected as a JSON wrapper.
  await using source = createStreamSource(key, async () => bytes, { name: 'manifest.jsonl' });
  let checksum = 0;
  async function* readBatches(): AsyncGenerator<Row[]> {
    try {
      for await (const rows of source.readRows()) {
        for (const row of rows) checksum = crc32(row.json, checksum);
        yield rows;
      }
    } catch (error) {
      throw error instanceof CleanerError ? createManifestError(`cannot be read: ${error.detail}`) : error;
    }
  }
  const manifest = await readManifest(readBatches());
  if ((await computeOnce(runtime, 'manifest-checksum', async () => checksum)) !== checksum) {
    throw new CleanerError('RUN_CHANGED', 'the previous manifest has changed since this run began; start a new run');
  }
  return { manifest, key, storeUpdate };
}
