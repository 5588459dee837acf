import { randomInt } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../io/store.ts';

const KEY_PREFIX = 'LOCK-';
/** The lease of a run that was killed blocks the others for this long. It is normally held for about a second. */
const LEASE_MS = 60_000;
const MAX_RETRY_DELAY_MS = 1500;

/**
 * Waits for an exclusive lease on a key-value store, which has no conditional writes. A run writes its own lease and
 * then lists the others, so of two concurrent runs at least one sees the other, withdraws and retries.
 */
export async function lockStore(store: Store, runId: string): Promise<AsyncDisposable> {
  const ownKey = `${KEY_PREFIX}${runId}.json`;
  while (true) {
    await store.write(ownKey, Buffer.from(JSON.stringify({ expires_at: Date.now() + LEASE_MS })));
    // A lease that cannot be removed expires.
    if (!(await hasOtherLease(store, ownKey)))
      return { [Symbol.asyncDispose]: () => store.remove(ownKey).catch(() => {}) };
    await store.remove(ownKey);
    await sleep(randomInt(MAX_RETRY_DELAY_MS));
  }
}

async function hasOtherLease(store: Store, ownKey: string): Promise<boolean> {
  for (const key of await store.keys()) {
    const record = key.startsWith(KEY_PREFIX) && key !== ownKey && (await store.read(key));
    if (record && ((await json(record)) as { expires_at: number }).expires_at > Date.now()) return true;
  }
  return false;
}
