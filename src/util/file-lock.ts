import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';

const SQLITE_BUSY = 5;

/**
 * Takes an exclusive lock on `path`, or returns undefined if another holder has it, in this process or another.
 * The lock is SQLite's advisory file lock, so the operating system releases it when the process dies.
 */
export function acquireFileLock(path: string): Disposable | undefined {
  // SQLite's error for a file that cannot be created does not name the cause.
  if (!existsSync(path)) writeFileSync(path, '', { flag: 'a' });
  const inodeBefore = getInode(path);
  const database = new DatabaseSync(path);
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
  // A holder removes the file when it releases the lock, so the locked file may no longer be the one at `path`.
  if (inodeBefore === undefined || inodeBefore !== getInode(path)) {
    database.close();
    return acquireFileLock(path);
  }
  return {
    [Symbol.dispose]() {
      // Windows cannot remove an open file.
      if (process.platform === 'win32') return database.close();
      rmSync(path, { force: true });
      database.close();
    },
  };
}

const getInode = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;
