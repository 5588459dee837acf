import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { CleanerError } from '../core/errors.ts';
import { createWriteError } from '../io/file-errors.ts';
import { acquireFileLock } from '../util/file-lock.ts';

/** Locks a local manifest store for a whole run. Throws STORE_CONFLICT if another run holds the lock. */
export function lockManifestDirectory(directory: string): Disposable {
  let lock: Disposable | undefined;
  try {
    mkdirSync(directory, { recursive: true });
    lock = acquireFileLock(join(directory, 'LOCK'));
  } catch (error) {
    throw createWriteError(error, directory);
  }
  if (lock) return lock;
  throw new CleanerError('STORE_CONFLICT', `manifestStore: another run is using ${directory}. Run again when it ends`);
}
