import { mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CleanerError } from '../../core/errors.ts';
import { acquireFileLock } from '../../util/file-lock.ts';
import { tryOrUndefined } from '../file-errors.ts';
import { assertLocalPath, isS3Location } from '../locations.ts';

/** A local directory or an S3 prefix. Files are written to local disk first, and then committed one by one. */
export interface OutputDirectory extends AsyncDisposable {
  /** The local directory in which to create the staging directory. */
  readonly stagingParent: string;
  /** The names that it held when it was opened. */
  readonly existingNames: string[];
  getLocation(name: string): string;
  /** Returns undefined if there is no such file. */
  readText(name: string): Promise<string | undefined>;
  /** Replaces `name` atomically with the staged file at `path`. */
  commitFile(name: string, path: string): Promise<void>;
  removeFile(name: string): Promise<void>;
}

const LOCK_FILE = '.cleanllm.lock';

/** The directory is locked until disposal. If this call creates a local one, it is then removed if it is still empty. */
export async function openOutputDirectory(location: string): Promise<OutputDirectory> {
  const directory = isS3Location(location)
    ? await (await import('./s3-output.ts')).openS3Directory(location, LOCK_FILE)
    : openLocalDirectory(location);
  if (directory) return directory;
  throw new CleanerError('OUTPUT_FAILED', `another run is writing to ${location}; wait, or use another directory`);
}

/** Returns undefined if another run holds the lock. */
function openLocalDirectory(location: string): OutputDirectory | undefined {
  assertLocalPath(location);
  const isNew = mkdirSync(location, { recursive: true }) !== undefined;
  const lock = acquireFileLock(join(location, LOCK_FILE));
  if (!lock) return undefined;
  return {
    stagingParent: location,
    existingNames: readdirSync(location),
    getLocation: (name) => join(location, name),
    readText: async (name) => tryOrUndefined(() => readFileSync(join(location, name), 'utf8')),
    commitFile: async (name, path) => renameSync(path, join(location, name)),
    removeFile: async (name) => rmSync(join(location, name), { force: true }),
    async [Symbol.asyncDispose]() {
      lock[Symbol.dispose]();
      if (isNew && readdirSync(location).length === 0) rmdirSync(location);
    },
  };
}
