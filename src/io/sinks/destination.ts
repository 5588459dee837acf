import { closeSync, fchmodSync, mkdirSync, openSync, realpathSync, renameSync, statSync, writeSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { assertLocalPath, isS3Location } from '../locations.ts';
import { reserveTempFile, type TemporaryPath } from '../temp-directory.ts';

/** The target of an output's bytes: a file, a standard stream or a compressor. */
export interface Destination {
  /** The caller may reuse `bytes` as soon as this returns. */
  write(bytes: Uint8Array): void;
  drain?(): Promise<void>;
  commit(): void | Promise<void>;
  discard(): void;
}

export function openDestination(path: string): Destination {
  if (isStandardOutput(path)) return openStandardStream(process.stdout);
  if (path === '/dev/stderr') return openStandardStream(process.stderr);
  if (isS3Location(path))
    return openSpool(async (spoolPath) => (await import('./s3-output.ts')).uploadFile(spoolPath, path));
  assertLocalPath(path);
  const existing = statSync(path, { throwIfNoEntry: false });
  if (path === '' || path.endsWith('/')) throw Object.assign(new Error('not a file name'), { code: 'EISDIR' });
  if (existing === undefined) return openAtomicFile(resolve(path));
  // Pipes, devices and inherited descriptors cannot be replaced by a rename.
  if (!existing.isFile() || path.startsWith('/dev/fd/')) return openForAppend(path);
  return openAtomicFile(realpathSync(path), existing.mode);
}

export const isStandardOutput = (path: string): boolean => path === '-' || path === '/dev/stdout';

/** Writes are synchronous: a copy to the page cache costs less than a thread pool task. */
export function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += writeSync(descriptor, bytes, written);
}

function openStandardStream(stream: NodeJS.WriteStream): Destination {
  let written = Promise.withResolvers<Error | null | undefined>();
  written.resolve(undefined);
  const drain = async (): Promise<void> => {
    const error = await written.promise;
    if (error) throw error;
  };
  return {
    write(bytes) {
      written = Promise.withResolvers();
      stream.write(Buffer.from(bytes), written.resolve);
    },
    drain,
    commit: drain,
    discard() {},
  };
}

function openForAppend(path: string): Destination {
  const descriptor = openSync(path, 'a');
  const close = (): void => closeSync(descriptor);
  return { write: (bytes) => writeAll(descriptor, bytes), commit: close, discard: close };
}

/** Writes to `temporary`, and calls `publish` with its path on commit. */
function openTemporaryFile(
  temporary: TemporaryPath,
  mode: number | undefined,
  publish: (path: string) => void | Promise<void>,
): Destination {
  const descriptor = openSync(temporary.path, 'wx', mode);
  // The mode that `open` applies is reduced by the umask.
  if (mode !== undefined) fchmodSync(descriptor, mode);
  let isOpen = true;
  const close = (): void => {
    if (!isOpen) return;
    isOpen = false;
    closeSync(descriptor);
  };
  return {
    write: (bytes) => writeAll(descriptor, bytes),
    async commit() {
      close();
      await publish(temporary.path);
      temporary[Symbol.dispose]();
    },
    discard() {
      close();
      temporary[Symbol.dispose]();
    },
  };
}

/** `mode` is that of the file being replaced. */
function openAtomicFile(path: string, mode?: number): Destination {
  mkdirSync(dirname(path), { recursive: true });
  return openTemporaryFile(reserveTempFile(dirname(path)), mode, (temporaryPath) => renameSync(temporaryPath, path));
}

/** Collects the bytes in a private temporary file, and calls `publish` with its path on commit. */
export function openSpool(publish: (path: string) => Promise<void>, onDiscard?: () => void): Destination {
  const file = openTemporaryFile(reserveTempFile(), 0o600, publish);
  return {
    ...file,
    discard() {
      file.discard();
      onDiscard?.();
    },
  };
}

/** Input stays queued up to this size, so that compression overlaps with preparing the next batch or file. */
const MAX_QUEUED_BYTES = 8 * 1024 * 1024;

/** Wraps `destination` in a compressor when `path` ends in `.gz` or `.zst`. */
export async function compressByExtension(path: string, destination: Destination): Promise<Destination> {
  const extension = /\.(gz|zst)$/i.exec(path)?.[1].toLowerCase();
  if (extension === undefined) return destination;
  const [zlib, { pipeline }] = await Promise.all([import('node:zlib'), import('node:stream/promises')]);
  const chunkSize = 256 * 1024;
  const compressor =
    extension === 'gz'
      ? zlib.createGzip({ chunkSize })
      : zlib.createZstdCompress({ chunkSize, params: { [zlib.constants.ZSTD_c_checksumFlag]: 1 } });
  let failure: unknown;
  const finished = pipeline(compressor, async (chunks: AsyncIterable<Buffer>) => {
    for await (const chunk of chunks) destination.write(chunk);
  }).catch((error) => {
    failure = error;
  });
  let lastWrite: Promise<unknown> = Promise.resolve();
  let resolveLastWrite = (): void => {};
  finished.then(() => resolveLastWrite());
  return {
    write(bytes) {
      const { promise, resolve } = Promise.withResolvers<unknown>();
      lastWrite = promise;
      resolveLastWrite = () => resolve(undefined);
      compressor.write(Buffer.from(bytes), resolve);
    },
    async drain() {
      if (compressor.writableLength > MAX_QUEUED_BYTES) await lastWrite;
      if (compressor.destroyed) await finished;
      if (failure) throw failure;
    },
    async commit() {
      compressor.end();
      await finished;
      if (failure) throw failure;
      await destination.commit();
    },
    discard() {
      compressor.destroy();
      destination.discard();
    },
  };
}
