import { NOT_FOUND } from '../util/hash-table.ts';
import { CachingInterner, IdColumn, StringTable } from './columns.ts';

export const CONTENT_HASH_DIGITS = 32;
/** 48 bits, which a `Float64Array` holds exactly. */
export const METADATA_HASH_DIGITS = 12;
const HALF_RANGE = 16 ** (METADATA_HASH_DIGITS / 2);
/** `toString(16)` is many times slower for a double than for a small integer, so a hash is formatted in two halves. */
const formatHalf = (half: number): string => (half | 0).toString(16).padStart(METADATA_HASH_DIGITS / 2, '0');

/** What a manifest stores of an item. The last two are null in an entry that release 0.1.0 last wrote. */
export interface StoredItem {
  key: string;
  sourceId: string;
  /** The hash of the text to embed. */
  contentHash: string;
  /** The hash of what an index stores beside the embedding: URL, title, heading path, pages and kept fields. */
  metadataHash: string | null;
  charCount: number | null;
}

/** The scope and versions with which an item was last upserted. */
export interface ItemVersion {
  scope: string;
  parserVersion: string;
  chunkerVersion: string;
}

/**
 * All items of the previous manifest and of this run, with their previous and next content. Ids below
 * `previousItemCount` and `previousContentCount` come from the previous manifest.
 */
export class ItemTable {
  readonly keys = new StringTable();
  readonly contents = new StringTable();
  readonly sources = new CachingInterner();
  readonly sourceByItem = new IdColumn();
  readonly previousContentByItem = new IdColumn();
  /** NOT_FOUND for a deleted item. */
  readonly nextContentByItem = new IdColumn();
  readonly versionByItem = new IdColumn();
  readonly charCountByItem = new IdColumn();
  readonly #metadataHashByItem = new IdColumn(Float64Array);
  readonly #versions: ItemVersion[] = [];
  previousItemCount = 0;
  previousContentCount = 0;
  #previousSourceCount = 0;
  /** A key starts with its source id, so only the id's length is stored. */
  readonly #sourceIdLength = new IdColumn();
  readonly #versionIds = new Map<string, number>();

  addItem(key: string, sourceId: string): number {
    const item = this.keys.add(key);
    this.sourceByItem.set(item, this.sources.add(sourceId));
    this.#sourceIdLength.set(item, sourceId.length);
    return item;
  }

  /** Returns false if `key` is already in the table. */
  addPreviousItem(stored: StoredItem, version: ItemVersion): boolean {
    const item = this.addItem(stored.key, stored.sourceId);
    if (item < this.previousItemCount) return false;
    this.updateItem(item, stored, this.internVersion(version));
    this.previousContentByItem.set(item, this.nextContentByItem.at(item));
    this.previousItemCount = this.keys.size;
    this.previousContentCount = this.contents.size;
    this.#previousSourceCount = this.sources.size;
    return true;
  }

  isPreviousSource(sourceId: string): boolean {
    const source = this.sources.find(sourceId);
    return source !== NOT_FOUND && source < this.#previousSourceCount;
  }

  internVersion(version: ItemVersion): number {
    const name = JSON.stringify([version.scope, version.parserVersion, version.chunkerVersion]);
    return this.#versionIds.getOrInsertComputed(name, () => this.#versions.push(version) - 1);
  }

  /** Sets what the next manifest stores of `item`. */
  updateItem(item: number, { contentHash, metadataHash, charCount }: StoredItem, versionId: number): void {
    this.nextContentByItem.set(item, this.contents.add(contentHash));
    this.#metadataHashByItem.set(item, metadataHash === null ? NOT_FOUND : Number.parseInt(metadataHash, 16));
    this.charCountByItem.set(item, charCount ?? NOT_FOUND);
    this.versionByItem.set(item, versionId);
  }

  getMetadataHash(item: number): string | null {
    const hash = this.#metadataHashByItem.at(item);
    return hash === NOT_FOUND ? null : formatHalf(Math.floor(hash / HALF_RANGE)) + formatHalf(hash % HALF_RANGE);
  }

  getCharCount(item: number): number | null {
    const charCount = this.charCountByItem.at(item);
    return charCount === NOT_FOUND ? null : charCount;
  }

  getVersion(item: number): ItemVersion {
    return this.#versions[this.versionByItem.at(item)];
  }

  getItemIds(item: number): { key: string; sourceId: string } {
    const key = this.keys.at(item);
    return { key, sourceId: key.slice(0, this.#sourceIdLength.at(item)) };
  }
}
