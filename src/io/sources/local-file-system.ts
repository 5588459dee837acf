import { readdirSync, realpathSync, type Stats } from 'node:fs';
import { extname, join, sep } from 'node:path';
import { createReadError } from '../file-errors.ts';
import { isHiddenPath, tryStat } from '../locations.ts';
import { RandomAccessFile } from '../random-access-file.ts';
import type { FileInfo, FileListing, FileSystem } from './file-system.ts';

export const LOCAL_FILE_SYSTEM: FileSystem = {
  async statFile(path) {
    const stats = tryStat(path);
    return stats?.isFile() ? toFileInfo(stats) : undefined;
  },
  listFiles: async (root, maxDepth) => listFiles(root || '.', maxDepth),
  openFile: (path) => RandomAccessFile.open(path),
};

const toFileInfo = ({ size, mtimeMs }: Stats): FileInfo => ({ size, version: `${mtimeMs}` });

/** Visits each directory once, under its own path if it has one below `root`, so that symbolic links cannot loop. */
function listFiles(root: string, maxDepth: number): FileListing {
  const listing: FileListing = { files: [], unlistedPaths: [] };
  const visitedPaths = new Set<string>();
  const linkedDirectories: { path: string; depth: number }[] = [];
  let realRoot = '';

  const visitDirectory = (directory: string, depth: number): void => {
    const realPath = join(realpathSync.native(join(root, directory)), sep);
    if (visitedPaths.has(realPath) || realRoot.startsWith(realPath)) return;
    realRoot ||= realPath;
    visitedPaths.add(realPath);
    const entries = readdirSync(realPath, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const entry of entries) {
      if (isHiddenPath(entry.name)) continue;
      const path = directory + entry.name;
      const stats = entry.isDirectory() ? undefined : tryStat(realPath + entry.name);
      if (entry.isDirectory()) {
        if (depth < maxDepth) visitSubdirectory(path, depth + 1);
      } else if (stats?.isDirectory()) {
        if (depth < maxDepth) linkedDirectories.push({ path, depth: depth + 1 });
      } else if (stats) {
        if (stats.isFile()) listing.files.push({ path, ...toFileInfo(stats) });
      } else if (entry.isSymbolicLink() && !/^\.[a-z]/i.test(extname(path))) {
        // A broken link may stand for a directory on a volume that is not mounted.
        listing.unlistedPaths.push(path);
      } else {
        // Opening it reports the cause.
        listing.files.push({ path, size: 0, version: '' });
      }
    }
  };
  const visitSubdirectory = (path: string, depth: number): void => {
    try {
      visitDirectory(`${path}/`, depth);
    } catch {
      listing.unlistedPaths.push(path);
    }
  };

  try {
    visitDirectory('', 1);
  } catch (error) {
    throw createReadError(error, root.replace(/(?<=.)\/$/, ''));
  }
  for (const { path, depth } of linkedDirectories) visitSubdirectory(path, depth);
  return listing;
}
