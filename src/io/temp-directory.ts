// Temporary files and directories carry their owner's process id, so that a later run can remove those of a killed one.
import { existsSync, lstatSync, mkdtempSync, openSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { getErrorCode, tryOrUndefined } from './file-errors.ts';

const TEMPORARY_NAME = /^\.cleanllm-([\da-f]{1,8})-(\d+)-\w+(?:\.tmp)?$/;
const PID_NAMESPACE_LINK = '/proc/self/ns/pid';
/** Whether a process on another machine or in another container is alive is unknown, so age decides. */
const MAX_FOREIGN_AGE_MS = 7 * 24 * 3_600_000;

/** FNV-1a. Loading `node:zlib` or `node:crypto` for a hash would add milliseconds to every command's start-up. */
const hashName = (name: string): number =>
  Buffer.from(name).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0;

/** Identifies the machine and container in which process ids are comparable. */
const HOST_ID = hashName(
  hostname() + (existsSync(PID_NAMESPACE_LINK) ? readlinkSync(PID_NAMESPACE_LINK) : ''),
).toString(16);
export const PROCESS_ID = `${HOST_ID}-${process.pid}`;
const NAME_PREFIX = `.cleanllm-${PROCESS_ID}-`;

const temporaryPaths = new Set<string>();
const sweptDirectories = new Set<string>();

process.on('exit', () => {
  for (const path of temporaryPaths) rmSync(path, { recursive: true, force: true });
});

/** Is removed on disposal or when the process exits. */
export interface TemporaryPath extends Disposable {
  readonly path: string;
}

function registerTemporaryPath(path: string): TemporaryPath {
  temporaryPaths.add(path);
  return {
    path,
    [Symbol.dispose]() {
      rmSync(path, { recursive: true, force: true });
      temporaryPaths.delete(path);
    },
  };
}

export function createTempDirectory(parent = tmpdir()): TemporaryPath {
  removeOrphans(parent);
  return registerTemporaryPath(mkdtempSync(join(parent, NAME_PREFIX)));
}

/** Returns a new name in `directory`. The caller creates the file. */
export function reserveTempFile(directory = tmpdir()): TemporaryPath {
  removeOrphans(directory);
  return registerTemporaryPath(join(directory, `${NAME_PREFIX}${Math.random().toString(36).slice(2)}.tmp`));
}

/** Returns the descriptor of a file without a name, which the operating system frees however the process ends. */
export function openUnlinkedFile(directory?: string): number {
  using temporary = reserveTempFile(directory);
  return openSync(temporary.path, 'wx+', 0o600);
}

function isProcessAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return getErrorCode(error) !== 'ESRCH';
  }
}

/** Whether `processId` is the `PROCESS_ID` of a process on this machine that has ended. */
export function isDeadLocalProcess(processId: string): boolean {
  const [hostId, pid] = processId.split('-');
  return hostId === HOST_ID && !isProcessAlive(Number(pid));
}

/** Runs once for each of the most recently used directories. A failure here must not fail the run. */
function removeOrphans(directory: string): void {
  if (sweptDirectories.has(directory)) return;
  if (sweptDirectories.size > 100) sweptDirectories.clear();
  sweptDirectories.add(directory);
  for (const name of tryOrUndefined(() => readdirSync(directory)) ?? []) {
    const [, hostId, pid] = TEMPORARY_NAME.exec(name) ?? [];
    if (!pid) continue;
    const path = join(directory, name);
    tryOrUndefined(() => {
      const isOrphan =
        hostId === HOST_ID ? !isProcessAlive(Number(pid)) : Date.now() - lstatSync(path).mtimeMs > MAX_FOREIGN_AGE_MS;
      if (isOrphan) rmSync(path, { recursive: true, force: true });
    });
  }
}
