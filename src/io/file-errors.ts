import { CleanerError } from '../core/errors.ts';

const MESSAGES_BY_CODE: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'part of the path is a file, not a directory',
  EEXIST: 'part of the path is a file, not a directory',
  EISDIR: 'it is a directory, not a file',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is exceeded',
  EFBIG: 'the file is larger than the system allows',
  EBUSY: 'another program is using it',
  ELOOP: 'its symbolic links form a loop',
  ENAMETOOLONG: 'the name is too long',
  EMFILE: 'too many files are open',
  EPIPE: 'the pipe was closed by its reader',
};

export function getErrorCode(error: unknown): string | undefined {
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

function wrapFileError(error: unknown, errorCode: 'SOURCE_NOT_FOUND' | 'OUTPUT_FAILED', action: string): unknown {
  const code = getErrorCode(error);
  if (error instanceof CleanerError || code === undefined) return error;
  return new CleanerError(errorCode, `cannot ${action}: ${MESSAGES_BY_CODE[code] ?? code}`);
}

/** Converts a file system error to a `CleanerError` that names `path`. Any other error is returned unchanged. */
export const createReadError = (error: unknown, path: string): unknown =>
  wrapFileError(error, 'SOURCE_NOT_FOUND', `read ${path}`);
export const createWriteError = (error: unknown, path: string): unknown =>
  wrapFileError(error, 'OUTPUT_FAILED', `write ${path}`);

/** Throws an `AbortError`, whatever the signal's reason, so that callers can tell an interruption from a failure. */
export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new DOMException('The transfer was aborted.', 'AbortError');
}

export const isAbortError = (error: unknown): boolean => error instanceof DOMException && error.name === 'AbortError';

/** For file system calls whose failure only means that there is nothing to do. */
export function tryOrUndefined<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
