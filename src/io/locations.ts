import { existsSync, type Stats, statSync } from 'node:fs';
import { matchesGlob, relative, resolve, sep } from 'node:path';
import { CleanerError } from '../core/errors.ts';
import { tryOrUndefined } from './file-errors.ts';

export const isUrl = (location: string): boolean => /^[a-z][a-z\d+.-]+:\/\//i.test(location);
export const isS3Location = (location: string): boolean => /^s3:\/\//i.test(location);
export const isHubLocation = (location: string): boolean => /^hf:\/\//i.test(location);

const GLOB_SYNTAX = /[*?[{]/;

/** Returns undefined for any path that cannot be examined. */
export const tryStat = (path: string): Stats | undefined => tryOrUndefined(() => statSync(path));

/** Without this check, a URL would be created as a relative path such as `./s3:/bucket`. */
export function assertLocalPath(location: string): void {
  const scheme = /^([a-z][a-z\d+.-]+):\//i.exec(location)?.[1];
  if (scheme) throw new CleanerError('INVALID_INPUT', `a ${scheme}:// location cannot be used here; give a local path`);
}

/** A directory or prefix, and the glob that selects files below it. */
export interface FileQuery {
  /** Ends with `/`, or is empty for the working directory. */
  root: string;
  pattern: string | undefined;
}

/** Splits `docs/v2/*.md` into `docs/v2/` and `*.md`. An existing path is literal, even if it has glob characters. */
export function parseFileQuery(location: string): FileQuery {
  const path = isUrl(location) ? location : location.replaceAll(sep, '/');
  let root = '';
  for (const segment of path.split('/')) {
    if (GLOB_SYNTAX.test(segment) && !existsSync(root + segment)) return { root, pattern: path.slice(root.length) };
    root += `${segment}/`;
  }
  return { root: path.replace(/\/?$/, '/'), pattern: undefined };
}

/** Hidden names start with a dot. `~$` marks the lock file of an open office document. */
export const isHiddenPath = (relativePath: string): boolean => /(?:^|\/)(?:\.|~\$)/.test(relativePath);

/** `relativePath` is relative to the query's root. */
export const matchesQuery = ({ pattern }: FileQuery, relativePath: string): boolean =>
  !isHiddenPath(relativePath) && (pattern === undefined || matchesGlob(relativePath, pattern));

/** Returns `location` relative to `root`, with forward slashes, or undefined if it is outside of `root`. */
export function getPathWithin(root: string, location: string): string | undefined {
  if (isUrl(root) || isUrl(location)) return `${location}/`.startsWith(root) ? location.slice(root.length) : undefined;
  const path = relative(resolve(root), resolve(location)).replaceAll(sep, '/');
  return /^\.\.(?:\/|$)|^[a-z]:/i.test(path) ? undefined : path;
}
