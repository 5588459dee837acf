import { posix, resolve, sep } from 'node:path';
import { CleanerError } from '../../core/errors.ts';
import { addCount, type Counts } from '../../util/counts.ts';
import { formatCounts } from '../../util/format-counts.ts';
import { getDocumentFormat, getExtension, isDataFile } from '../formats/file-names.ts';
import {
  type FileQuery,
  getPathWithin,
  isHubLocation,
  isS3Location,
  isUrl,
  matchesQuery,
  parseFileQuery,
  tryStat,
} from '../locations.ts';
import { type FileEntry, type FileInfo, getFileSystem } from './file-system.ts';

/** What one `Source` reads. It is plain JSON, so that a queue can pass it to workers. */
export type Input = { ref: string; warnings?: string[]; isIncomplete?: boolean } & (
  | { kind: 'stream' }
  | { kind: 'file'; location: string; file: FileInfo; documentUrl: string }
  | DocumentSet
);

/** Markdown, text and HTML files, each of which is one record. */
export interface DocumentSet {
  kind: 'documents';
  root: string;
  files: FileEntry[];
  /** Precedes each file's path in its record's `url`. */
  urlPrefix: string;
}

export interface ResolveOptions {
  /** The run's own outputs and stores, which a directory or glob must not read. */
  excludedLocations?: string[];
  signal?: AbortSignal;
}

const REPOSITORY_FILE = /^(?:readme|licen[cs]e|notice|changelog)\b/i;
const MAX_LISTED_PATHS = 5;

const isDocument = (path: string): boolean => getDocumentFormat(path) !== undefined;

/** Expands directories, prefixes and globs, in a stable order. Nothing is read yet. */
export async function resolveInputs(locations: string[], options: ResolveOptions = {}): Promise<Input[]> {
  const inputs = (await Array.fromAsync(locations, (location) => resolveLocation(location, options))).flat();
  return assignDocumentUrls(inputs);
}

/** Returns the location of every file that `inputs` read. */
export const listInputLocations = (inputs: Input[]): string[] =>
  inputs.flatMap((input) =>
    input.kind === 'documents' ? input.files.map(({ path }) => input.root + path) : input.ref,
  );

export function isStream(location: string): boolean {
  if (isUrl(location)) return !isS3Location(location) && !isHubLocation(location);
  if (location === '-' || location === '/dev/stdin') return true;
  const stats = tryStat(location);
  return stats !== undefined && !stats.isFile() && !stats.isDirectory();
}

const createFileInput = (location: string, { size, version }: FileInfo): Input => ({
  kind: 'file',
  ref: location,
  location: toAbsoluteLocation(location),
  file: { size, version },
  documentUrl: '',
});

const toAbsoluteLocation = (location: string): string =>
  isUrl(location) ? location : resolve(location).replaceAll(sep, '/');

async function resolveLocation(location: string, { excludedLocations = [], signal }: ResolveOptions): Promise<Input[]> {
  if (location === '') throw new CleanerError('SOURCE_NOT_FOUND', 'an input path is empty');
  if (isStream(location)) return [{ kind: 'stream', ref: location }];
  const fileSystem = await getFileSystem(location, signal);
  const query = parseFileQuery(location);
  const file = query.pattern === undefined ? await fileSystem.statFile(location) : undefined;
  if (file) return [createFileInput(location, file)];

  const excludedPaths = excludedLocations.flatMap((excluded) => getPathWithin(query.root, excluded) ?? []);
  if (query.pattern === undefined && excludedPaths.includes('')) {
    throw new CleanerError(
      'INVALID_INPUT',
      `${location} is both an input and an output directory; choose another output`,
    );
  }
  const excludedPrefixes = excludedPaths.map((path) => path.replace(/\/?$/, '/'));
  const listing = await fileSystem.listFiles(query.root, getMaxDepth(query));
  const files = listing.files
    .filter(
      ({ path }) => matchesQuery(query, path) && !excludedPrefixes.some((prefix) => `${path}/`.startsWith(prefix)),
    )
    .sort((a, b) => (a.path < b.path ? -1 : 1));

  const selected = selectFiles(files, query);
  const skipped = describeSkippedFiles(files, selected);
  if (selected.length === 0) {
    const problem = skipped ? `has no files of a supported kind: ${skipped}` : 'matches no file';
    throw new CleanerError(skipped ? 'UNSUPPORTED_FORMAT' : 'SOURCE_NOT_FOUND', `${location} ${problem}`);
  }
  const root = toAbsoluteLocation(query.root).replace(/\/?$/, '/');
  const inputs: Input[] = isDocument(selected[0].path)
    ? [{ kind: 'documents', ref: location, root, files: selected, urlPrefix: '' }]
    : selected.map((entry) => createFileInput(query.root + entry.path, entry));
  const { unlistedPaths } = listing;
  const warnings = [
    ...(skipped ? [`Skipped files of other kinds in ${location}: ${skipped}.`] : []),
    ...(unlistedPaths.length > 0
      ? [`Directories or links in ${location} that cannot be read: ${formatList(unlistedPaths)}.`]
      : []),
  ];
  return inputs.with(0, { ...inputs[0], warnings, isIncomplete: unlistedPaths.length > 0 });
}

const sumSizes = (files: FileEntry[]): number => files.reduce((sum, { size }) => sum + size, 0);

/**
 * A listing is read as one kind of file. So the `package.json` and sample tables of a documentation site are not read
 * as records, and neither are the README, notes or `dataset_info.json` of a dataset.
 */
function selectFiles(files: FileEntry[], { pattern }: FileQuery): FileEntry[] {
  const documents = files.filter(({ path }) => isDocument(path));
  const contentDocuments = documents.filter(({ path }) => !REPOSITORY_FILE.test(path));
  const dataFiles = files.filter(({ path }) => isDataFile(path));
  const isMostlyData = dataFiles.length >= contentDocuments.length && sumSizes(dataFiles) > sumSizes(contentDocuments);
  if (contentDocuments.length > 0 && !isMostlyData) return documents;
  const jsonFiles = files.filter(({ path }) => getExtension(path) === '.json');
  const selected = [dataFiles, jsonFiles, documents].find((kind) => kind.length > 0);
  if (selected) return selected;
  // A glob may select data files without an extension, such as `part-*`, whose format is detected from their content.
  return pattern === undefined ? [] : files.filter(({ path }) => !/^\.[a-z]/.test(getExtension(path)));
}

const getMaxDepth = ({ pattern }: FileQuery): number =>
  pattern === undefined || pattern.includes('**') ? Number.POSITIVE_INFINITY : pattern.split('/').length;

function describeSkippedFiles(files: FileEntry[], selected: FileEntry[]): string {
  const counts: Counts = {};
  for (const { path } of new Set(files).difference(new Set(selected))) {
    addCount(counts, getExtension(path) || 'without an extension');
  }
  return formatCounts(counts);
}

export function formatList(items: string[]): string {
  const remainingCount = items.length - MAX_LISTED_PATHS;
  return items.slice(0, MAX_LISTED_PATHS).join(', ') + (remainingCount > 0 ? ` and ${remainingCount} more` : '');
}

/** URLs are relative to the deepest directory that contains every input with documents, so that no two are equal. */
function assignDocumentUrls(inputs: Input[]): Input[] {
  const directories = inputs.flatMap((input) => {
    if (input.kind === 'documents') return input.root;
    return input.kind === 'file' && isDocument(input.location) ? `${posix.dirname(input.location)}/` : [];
  });
  let base = directories[0] ?? '';
  for (const directory of directories) {
    while (!directory.startsWith(base)) base = base.replace(/[^/]*\/$/, '');
  }
  return inputs.map((input) => {
    if (input.kind === 'documents') return { ...input, urlPrefix: input.root.slice(base.length) };
    return input.kind === 'file' ? { ...input, documentUrl: input.location.slice(base.length) } : input;
  });
}
