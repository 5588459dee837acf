import { text } from 'node:stream/consumers';
import { CleanerError } from '../core/errors.ts';
import type { Store } from '../io/store.ts';

import { computeOnce, type Runtime } from '../pipeline/runtime.ts';
import { createManifestError } from './format.ts';

const POINTER_KEY = 'LATEST';

interface Pointer {
  manifest_key: string;
  previous_manifest_key: string | null;
  run_id: string;
}

/**
 * Updates a named manifest store: writes a new manifest, then sets the `LATEST` pointer. A run writes only its own
 * manifest, so after a restart it plans against the same previous one.
 */
export class StoreUpdate {
  /** The pointer's value when the run started, or null for an empty store. */
  readonly latestKey: string | null;
  readonly ownKey: string;

  readonly #store: Store;
  readonly #runtime: Runtime;

  static async begin(store: Store, runtime: Runtime): Promise<StoreUpdate> {
    const { key } = await computeOnce(runtime, 'manifest-pointer', async () => ({ key: await readPointer(store) }));
    const update = new StoreUpdate(store, runtime, key);
    // Another run may have moved the pointer before this one was restarted or resurrected.
    if (runtime.restartState && (await update.hasConcurrentUpdate())) throw createConflictError();
    return update;
  }

  private constructor(store: Store, runtime: Runtime, latestKey: string | null) {
    this.#store = store;
    this.#runtime = runtime;
    this.latestKey = latestKey;
    this.ownKey = `MANIFEST-${runtime.runId}.jsonl`;
  }

  /** `isFinal` is false for a failed or aborted run, which must not replace the manifest of its earlier stop. */
  async writeManifest(path: string, isFinal: boolean): Promise<void> {
    // After a restart the pointer may already name `ownKey`. `flushWrites` rejects if the source has changed.
    await this.#runtime.billing?.flushWrites();
    if (isFinal || (await readPointer(this.#store)) !== this.ownKey) await this.#store.write(this.ownKey, { path });
  }

  async hasConcurrentUpdate(): Promise<boolean> {
    const key = await readPointer(this.#store);
    return key !== this.latestKey && key !== this.ownKey;
  }

  async updatePointer(previousKey: string | null): Promise<void> {
    if (await this.hasConcurrentUpdate()) throw createConflictError();
    const pointer: Pointer = {
      manifest_key: this.ownKey,
      previous_manifest_key: previousKey,
      run_id: this.#runtime.runId,
    };
    await this.#store.write(POINTER_KEY, Buffer.from(JSON.stringify(pointer)));
    if ((await readPointer(this.#store)) !== this.ownKey) throw createConflictError();
  }
}

export const createConflictError = (): CleanerError =>
  new CleanerError(
    'STORE_CONFLICT',
    'another run updated the manifest store during this one. Do not apply this plan; start a new run',
  );

async function readPointer(store: Store): Promise<string | null> {
  const bytes = await store.read(POINTER_KEY);
  if (!bytes) return null;
  const json = await text(bytes);
  try {
    const { manifest_key: key }: Partial<Pointer> = JSON.parse(json);
    if (typeof key === 'string') return key;
  } catch {
    // Reported below without the parser's message, which quotes the record.
  }
  throw createManifestError(`cannot be found: the store's ${POINTER_KEY} record names no manifest_key`);
}
