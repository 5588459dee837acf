import { createReadStream } from 'node:fs';
import { open, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { createReadError } from './file-errors.ts';
import { assertLocalPath } from './locations.ts';
import { OutputFile } from './sinks/output-file.ts';

/** Persistent records in a directory or a key-value store. Writes are atomic, and there are no locks. */
export interface Store {
  keys(): Promise<string[]>;
  /** Undefined when there is no such record. */
  read(key: string): Promise<Readable | undefined>;
  write(key: string, content: Buffer | { path: string }): Promise<void>;
  /** Does nothing when there is no such record. */
  remove(key: string): Promise<void>;
}

export function createDirectoryStore(directory: string): Store {
  assertLocalPath(directory);
  const ignoreMissing = (error: NodeJS.ErrnoException): undefined => {
    if (error.code !== 'ENOENT') throw createReadError(error, directory);
  };
  return {
    keys: async () => (await readdir(directory).catch(ignoreMissing)) ?? [],
    read: async (key) => (await open(join(directory, key)).catch(ignoreMissing))?.createReadStream(),
    async write(key, content) {
      await using file = await OutputFile.open(join(directory, key), { raw: true });
      for await (const bytes of 'path' in content ? createReadStream(content.path) : [content]) file.write(bytes);
      await file.commit();
    },
    remove: (key) => rm(join(directory, key), { force: true }),
  };
}
