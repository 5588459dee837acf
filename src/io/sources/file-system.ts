import { isHubLocation, isS3Location } from '../locations.ts';
import type { ByteOrigin } from './byte-source.ts';
import { LOCAL_FILE_SYSTEM } from './local-file-system.ts';

export interface FileInfo {
  size: number;
  /** Changes when the content does: a modification time, an ETag or an object id. */
  version: string;
}

export interface FileEntry extends FileInfo {
  /** Relative to the listed root, with forward slashes. */
  path: string;
}

export interface FileListing {
  files: FileEntry[];
  /** Subdirectories and symbolic links whose contents are unknown. */
  unlistedPaths: string[];
}

/** Files by location: the local disk, an S3 bucket or a dataset on the Hugging Face Hub. */
export interface FileSystem {
  /** Returns undefined if `location` is a directory, a prefix or missing. */
  statFile(location: string): Promise<FileInfo | undefined>;
  /** Lists at least the files that have up to `maxDepth` path segments below `root`, in any order. */
  listFiles(root: string, maxDepth: number): Promise<FileListing>;
  openFile(location: string, file: FileInfo): ByteOrigin;
}

export async function getFileSystem(location: string, signal?: AbortSignal): Promise<FileSystem> {
  if (isS3Location(location)) return (await import('./s3-file-system.ts')).createS3FileSystem(signal);
  if (isHubLocation(location)) return (await import('./hub-file-system.ts')).createHubFileSystem(signal);
  return LOCAL_FILE_SYSTEM;
}
