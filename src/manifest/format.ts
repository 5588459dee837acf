import { CleanerError } from '../core/errors.ts';
import type { Row } from '../core/source.ts';
import { parseRow } from '../io/row.ts';
import type { RunContext } from '../pipeline/stage-runner.ts';
import { NOT_FOUND } from '../util/hash-table.ts';
import { CONTENT_HASH_DIGITS, ItemTable, METADATA_HASH_DIGITS } from './item-table.ts';

const FORMAT = 'llm-dataset-cleaner-manifest';
/** Version 2 added `metadata_hash` and `chars` to each entry. */
export const FORMAT_VERSION = 2;
const CONTENT_HASH = new RegExp(`^[0-9a-f]{${CONTENT_HASH_DIGITS}}$`);
const METADATA_HASH = new RegExp(`^[0-9a-f]{${METADATA_HASH_DIGITS}}$`);

/** Per-scope state that persists between runs. */
export interface ScopeMetadata {
  scope: string;
  /**
   * The scope's source count when TOO_MANY_MISSING first occurred, so that later additions do not dilute the fraction.
   */
  sources_before_loss?: number;
  /** The boilerplate model with which the hashes were computed. */
  context?: RunContext;
}

export interface Manifest {
  itemTable: ItemTable;
  scopes: ScopeMetadata[];
}

/** The first line of the file. `entries` makes truncation detectable. */
export interface Header {
  format: typeof FORMAT;
  version: number;
  entries: number;
  scopes: ScopeMetadata[];
}

export interface Entry {
  item_key: string;
  source_id: string;
  content_hash: string;
  /** These two are null until a run sees an item that came from a version 1 manifest. */
  metadata_hash: string | null;
  chars: number | null;
  scope: string;
  parser_version: string;
  chunker_version: string;
}

export const createEmptyManifest = (): Manifest => ({ itemTable: new ItemTable(), scopes: [] });

export function getOrCreateScopeMetadata({ scopes }: Manifest, scope: string): ScopeMetadata {
  if (!scopes.some((metadata) => metadata.scope === scope)) scopes.push({ scope });
  return scopes.find((metadata) => metadata.scope === scope) as ScopeMetadata;
}

export const createManifestError = (problem: string): CleanerError =>
  new CleanerError('INVALID_MANIFEST', `the previous manifest ${problem}`);

export async function readManifest(batches: AsyncIterable<Row[]>): Promise<Manifest> {
  const itemTable = new ItemTable();
  let header: Header | undefined;
  for await (const rows of batches) {
    for (const row of rows) {
      if (header) addEntry(itemTable, row, header.version);
      else header = readHeader(row);
    }
  }
  if (!header) throw createManifestError('is empty');
  if (itemTable.previousItemCount !== header.entries) {
    const problem = itemTable.previousItemCount < header.entries ? 'is truncated' : 'has extra lines';
    throw createManifestError(
      `${problem}: it has ${itemTable.previousItemCount} entries, and its header says ${header.entries}`,
    );
  }
  return { itemTable, scopes: header.scopes };
}

function parseLine<T>(row: Row): Partial<T> {
  try {
    return Object(parseRow(row));
  } catch {
    throw createManifestError(`is truncated or corrupt: line ${row.line} is not valid JSON`);
  }
}

function readHeader(row: Row): Header {
  const header = parseLine<Header>(row);
  if (header.format !== FORMAT)
    throw createManifestError('is not a NEXT_MANIFEST.jsonl: its first line is no manifest header');
  if (header.version !== 1 && header.version !== FORMAT_VERSION) {
    throw createManifestError(`has an unknown format version; this release reads versions 1 to ${FORMAT_VERSION}`);
  }
  const hasScopes =
    Array.isArray(header.scopes) && header.scopes.every((metadata) => typeof metadata?.scope === 'string');
  if (!hasScopes || !Number.isInteger(header.entries))
    throw createManifestError(`is corrupt at line ${row.line}: the header needs entries and scopes`);
  return header as Header;
}

function addEntry(itemTable: ItemTable, row: Row, formatVersion: number): void {
  const entry = parseLine<Entry>(row) as Entry;
  if (formatVersion === 1) Object.assign(entry, { metadata_hash: null, chars: null });
  const problem = findEntryProblem(entry);
  if (problem) throw createManifestError(`is corrupt at line ${row.line}: ${problem}`);
  const item = {
    key: entry.item_key,
    sourceId: entry.source_id,
    contentHash: entry.content_hash,
    metadataHash: entry.metadata_hash,
    charCount: entry.chars,
  };
  const version = { scope: entry.scope, parserVersion: entry.parser_version, chunkerVersion: entry.chunker_version };
  if (!itemTable.addPreviousItem(item, version)) throw createManifestError(`repeats an item key at line ${row.line}`);
}

const STRING_FIELDS = ['item_key', 'source_id', 'content_hash', 'scope', 'parser_version', 'chunker_version'] as const;

function findEntryProblem(entry: Entry): string | undefined {
  const { item_key, source_id, content_hash, metadata_hash, chars } = entry;
  const nonStringField = STRING_FIELDS.find((field) => typeof entry[field] !== 'string');
  if (nonStringField) return `${nonStringField} must be a string`;
  if (!item_key.startsWith(source_id)) return 'item_key must start with source_id';
  if (!CONTENT_HASH.test(content_hash)) return `content_hash must be ${CONTENT_HASH_DIGITS} hexadecimal digits`;
  if (metadata_hash !== null && !METADATA_HASH.test(metadata_hash))
    return `metadata_hash must be null or ${METADATA_HASH_DIGITS} hexadecimal digits`;
  if (chars !== null && !(Number.isInteger(chars) && chars >= 0)) return 'chars must be null or a count';
}

export function countEntries(itemTable: ItemTable): number {
  let entries = 0;
  for (let item = 0; item < itemTable.keys.size; item++)
    if (itemTable.nextContentByItem.at(item) !== NOT_FOUND) entries++;
  return entries;
}

export const serializeHeader = (entries: number, scopes: ScopeMetadata[], version = FORMAT_VERSION): string =>
  `${JSON.stringify({ format: FORMAT, version, entries, scopes } satisfies Header)}\n`;

/** Yields the lines of the next manifest. */
export function* serializeManifest({ itemTable, scopes }: Manifest): Generator<string> {
  yield serializeHeader(countEntries(itemTable), scopes);
  for (let item = 0; item < itemTable.keys.size; item++) {
    const content = itemTable.nextContentByItem.at(item);
    if (content === NOT_FOUND) continue;
    const { key, sourceId } = itemTable.getItemIds(item);
    const { scope, parserVersion, chunkerVersion } = itemTable.getVersion(item);
    const entry: Entry = {
      item_key: key,
      source_id: sourceId,
      content_hash: itemTable.contents.at(content),
      metadata_hash: itemTable.getMetadataHash(item),
      chars: itemTable.getCharCount(item),
      scope,
      parser_version: parserVersion,
      chunker_version: chunkerVersion,
    };
    yield `${JSON.stringify(entry)}\n`;
  }
}
