import { NOT_FOUND } from '../util/hash-table.ts';
import { type Collapse, CollapseGuard, type CollapseLimits } from './collapse-guard.ts';
import { IdColumn, IdSet, ItemsByContent } from './columns.ts';
import type { DeliveredRows } from './delivered-rows.ts';
import { formatItemKey } from './item-key.ts';
import type { ItemTable, ItemVersion, StoredItem } from './item-table.ts';
import { ACTION_BY_STATE, type ItemState } from './states.ts';

export interface ItemDiff extends StoredItem {
  state: ItemState;
  previousContentHash: string | null;
  previousCharCount: number | null;
  embeddingReusable: boolean;
  /** The old and the new key of a move. */
  movedFrom: string | null;
  movedTo: string | null;
  scope: string;
  /** If true, the state can still change: pass the diff to `finalizeDiff` after `removeAbsentItems`. */
  isProvisional: boolean;
}

/** Compares items with the previous manifest one at a time, and records the next manifest in the item table. */
export class Planner {
  readonly itemTable: ItemTable;
  /** Undefined if the scope has no previous items, so that nothing can be overwritten. */
  readonly collapseGuard: CollapseGuard | undefined;
  readonly #deliveredRows: DeliveredRows;
  readonly #scope: string;
  readonly #versionId: number;
  readonly #scopeSuffix: string;
  #hasSuffixedKeys = false;
  readonly #seenItems = new IdSet();
  readonly #retainedItems = new IdSet();
  readonly #presentSources = new IdSet();
  readonly #retainedSources = new IdSet();
  readonly #sourcesWithRetainedItems = new IdSet();
  readonly #sourcesWithRetainedChunks = new IdSet();
  readonly #failedSources = new IdSet();
  #heldSources = new IdSet();
  readonly #staleChunks = new IdSet();
  readonly #orphanContents = new IdSet();
  readonly #contentsInScope = new IdSet();
  readonly #movedTo = new IdColumn();
  readonly #removedItemsByContent = new ItemsByContent();
  #isDeletionAllowed = false;
  seenItemCount = 0;
  intactRecordCount = 0;

  constructor(
    itemTable: ItemTable,
    { scope, parserVersion, chunkerVersion }: ItemVersion,
    deliveredRows: DeliveredRows,
  ) {
    this.#deliveredRows = deliveredRows;
    this.itemTable = itemTable;
    this.#scope = scope;
    this.#versionId = itemTable.internVersion({ scope, parserVersion, chunkerVersion });
    this.#scopeSuffix = `@${scope}`.toWellFormed();
    for (const item of this.#iteratePreviousItemsInScope()) {
      this.#contentsInScope.add(itemTable.previousContentByItem.at(item));
      this.#hasSuffixedKeys ||= itemTable.keys.at(item).endsWith(this.#scopeSuffix);
    }
    if (!this.#iteratePreviousItemsInScope().next().done)
      this.collapseGuard = new CollapseGuard(itemTable, this.#iteratePreviousItemsInScope());
  }

  /** Has no side effects, so that the caller can discard a record that exceeds the budget. */
  diffItem({ key: requestedKey, sourceId, contentHash, metadataHash, charCount }: StoredItem): ItemDiff {
    const { itemTable } = this;
    const { key, item } = this.#resolveKey(requestedKey, sourceId);
    const content = itemTable.contents.find(contentHash);
    const previousContent = itemTable.previousContentByItem.at(item);
    let state: ItemState = 'unchanged';
    if (this.#seenItems.has(item)) state = 'conflict';
    else if (previousContent === NOT_FOUND) state = 'new';
    else if (itemTable.versionByItem.at(item) !== this.#versionId) state = 'reindex_required';
    // An entry of a version 1 manifest has no metadata hash, and adopts the current one.
    else if (previousContent !== content || (itemTable.getMetadataHash(item) ?? metadataHash) !== metadataHash)
      state = 'changed';
    return {
      key,
      sourceId,
      contentHash,
      metadataHash,
      charCount,
      state,
      previousContentHash: previousContent === NOT_FOUND ? null : itemTable.contents.at(previousContent),
      previousCharCount: itemTable.getCharCount(item),
      embeddingReusable: content !== NOT_FOUND && content < itemTable.previousContentCount,
      movedFrom: null,
      movedTo: null,
      scope: this.#scope,
      // Later rows can turn an upsert into a move, or show that its source failed or collapsed.
      isProvisional: this.collapseGuard !== undefined && ACTION_BY_STATE[state] === 'upsert',
    };
  }

  applyDiff(diff: ItemDiff): void {
    if (diff.state === 'conflict') return;
    const item = this.itemTable.addItem(diff.key, diff.sourceId);
    this.#seenItems.add(item);
    this.#presentSources.add(this.itemTable.sourceByItem.at(item));
    this.seenItemCount++;
    if (!diff.isProvisional) this.itemTable.updateItem(item, diff, this.#versionId);
  }

  /** Counts a record all of whose contents the scope already has, at any key. */
  countIfIntact(diffs: ItemDiff[]): void {
    const isKnown = ({ contentHash }: ItemDiff): boolean =>
      this.#contentsInScope.has(this.itemTable.contents.find(contentHash));
    if (diffs.every(isKnown)) this.intactRecordCount++;
  }

  /**
   * A record that was read in full replaces all its chunks, so those from index `chunkCount` on are stale, as is the
   * item that a run without `chunking` stored for it. Returns whether any chunk is stale.
   */
  markStaleChunks(recordKey: string, sourceId: string, chunkCount: number): boolean {
    const { itemTable } = this;
    const markStale = (key: string): boolean => {
      const { item } = this.#resolveKey(key, sourceId);
      const exists = item !== NOT_FOUND && itemTable.sourceByItem.at(item) === itemTable.sources.find(sourceId);
      if (exists) this.#staleChunks.add(item);
      return exists;
    };
    markStale(recordKey);
    let index = chunkCount;
    while (markStale(formatItemKey(recordKey, [`${index}`]))) index++;
    return index > chunkCount;
  }

  /** Keeps the absent items of a source that is in the input but has no usable text. */
  retainSource(sourceId: string): void {
    this.#retainedSources.add(this.itemTable.sources.add(sourceId));
  }

  /** Keeps one item that has no usable text, and its whole source if no other item of that source has text. */
  retainItem(key: string, sourceId: string): void {
    const { item } = this.#resolveKey(key, sourceId);
    if (item !== NOT_FOUND) this.#retainedItems.add(item);
    this.#sourcesWithRetainedItems.add(this.itemTable.sources.add(sourceId));
  }

  /** Keeps the source's chunks whose key has a locator before the chunk index. */
  retainLocatedChunks(sourceId: string): void {
    this.#sourcesWithRetainedChunks.add(this.itemTable.sources.add(sourceId));
  }

  /** Marks a source as incompletely read: its previous items are neither replaced nor deleted. */
  markSourceFailed(sourceId: string): void {
    this.retainSource(sourceId);
    this.#failedSources.add(this.itemTable.sources.add(sourceId));
  }

  /** Keeps the sources that reference content which arrived without a source id. False if none in the scope does. */
  retainContent(contentHash: string): boolean {
    const content = this.itemTable.contents.find(contentHash);
    if (!this.#contentsInScope.has(content)) return false;
    this.#orphanContents.add(content);
    return true;
  }

  /** Call once after the last item. Returns the scope's previous source count and the number now missing. */
  closeInput(): { sources: number; missing: number } {
    const { itemTable } = this;
    for (const item of this.#iteratePreviousItemsInScope()) {
      const source = itemTable.sourceByItem.at(item);
      const isOrphan = this.#orphanContents.has(itemTable.previousContentByItem.at(item)) && !this.#seenItems.has(item);
      const hasNoText = this.#sourcesWithRetainedItems.has(source) && !this.#presentSources.has(source);
      if (isOrphan || hasNoText) this.#retainedSources.add(source);
    }
    const counted = new IdSet();
    const count = { sources: 0, missing: 0 };
    for (const item of this.#iteratePreviousItemsInScope()) {
      const source = itemTable.sourceByItem.at(item);
      if (counted.has(source)) continue;
      counted.add(source);
      count.sources++;
      if (!this.#presentSources.has(source) && !this.#retainedSources.has(source)) count.missing++;
    }
    return count;
  }

  /** Holds the items of collapsed sources, if there is a collapse. Call after `closeInput`. */
  holdCollapsedSources(limits: CollapseLimits, isDeletionAllowed: boolean): Collapse | undefined {
    const isReplaced = (item: number): boolean =>
      this.#seenItems.has(item) || this.#getAbsentState(item, isDeletionAllowed) === 'removed';
    const collapse = this.collapseGuard?.detectCollapse(this.#iteratePreviousItemsInScope(), isReplaced, limits);
    if (collapse) this.#heldSources = collapse.heldSources;
    return collapse;
  }

  /** Removes stale chunks from the next manifest, and with `isDeletionAllowed` all absent items that are not retained. */
  removeAbsentItems(isDeletionAllowed: boolean): void {
    this.#isDeletionAllowed = isDeletionAllowed;
    for (let item = this.itemTable.previousItemCount - 1; item >= 0; item--) {
      if (this.#seenItems.has(item) || this.#getAbsentState(item) !== 'removed') continue;
      this.itemTable.nextContentByItem.set(item, NOT_FOUND);
      this.#removedItemsByContent.prepend(this.itemTable.previousContentByItem.at(item), item);
    }
  }

  /** Resolves a provisional diff. Call in input order, after the deletion decision. */
  finalizeDiff(diff: ItemDiff): ItemDiff {
    const { itemTable } = this;
    const item = itemTable.keys.find(diff.key);
    const source = itemTable.sourceByItem.at(item);
    const finalized = { ...diff, isProvisional: false };
    const isHeld = this.#heldSources.has(source) || (diff.state !== 'new' && this.#failedSources.has(source));
    if (isHeld && !this.#deliveredRows.has(item, diff.state))
      return diff.state === 'new' ? { ...finalized, state: 'unknown' } : this.#describePreviousItem(item, 'unknown');
    itemTable.updateItem(item, diff, this.#versionId);
    const from =
      diff.state === 'new' ? this.#removedItemsByContent.shift(itemTable.nextContentByItem.at(item)) : NOT_FOUND;
    if (from === NOT_FOUND) return finalized;
    this.#movedTo.set(from, item);
    return { ...finalized, state: 'moved', movedFrom: itemTable.keys.at(from) };
  }

  /** Yields the previous manifest's items that are not in the input. Call after the last `finalizeDiff`. */
  *iterateAbsentItems(): Generator<ItemDiff> {
    for (let item = 0; item < this.itemTable.previousItemCount; item++) {
      if (!this.#seenItems.has(item)) yield this.#describePreviousItem(item, this.#getAbsentState(item));
    }
  }

  #describePreviousItem(item: number, state: ItemState): ItemDiff {
    const { itemTable } = this;
    const contentHash = itemTable.contents.at(itemTable.previousContentByItem.at(item));
    const charCount = itemTable.getCharCount(item);
    const movedTo = this.#movedTo.at(item);
    const { key, sourceId } = itemTable.getItemIds(item);
    return {
      key,
      sourceId,
      contentHash,
      metadataHash: itemTable.getMetadataHash(item),
      charCount,
      state,
      previousContentHash: contentHash,
      previousCharCount: charCount,
      embeddingReusable: true,
      movedFrom: null,
      movedTo: movedTo === NOT_FOUND ? null : itemTable.keys.at(movedTo),
      scope: itemTable.getVersion(item).scope,
      isProvisional: false,
    };
  }

  #getAbsentState(item: number, isDeletionAllowed = this.#isDeletionAllowed): ItemState {
    if (this.#isInOtherScope(item)) return 'other_scope';
    if (this.#deliveredRows.has(item, 'removed')) return 'removed';
    const source = this.itemTable.sourceByItem.at(item);
    const isRetainedChunk = this.#sourcesWithRetainedChunks.has(source) && this.#countLocatorParts(item) > 1;
    const isRetainedSource = this.#retainedSources.has(source) || this.#heldSources.has(source);
    if (isRetainedChunk || isRetainedSource || this.#retainedItems.has(item)) return 'unknown';
    return isDeletionAllowed || this.#staleChunks.has(item) ? 'removed' : 'unknown';
  }

  #countLocatorParts(item: number): number {
    const { key, sourceId } = this.itemTable.getItemIds(item);
    return key.slice(sourceId.length).split('#').length - 1;
  }

  /** Indexes are keyed by item key alone, so a key that another scope owns gets a permanent `@scope` suffix. */
  #resolveKey(requestedKey: string, sourceId: string): { key: string; item: number } {
    const { keys, sources, sourceByItem } = this.itemTable;
    if (this.#hasSuffixedKeys) {
      const key = requestedKey + this.#scopeSuffix;
      const item = keys.find(key);
      const isOwn =
        item !== NOT_FOUND && !this.#isInOtherScope(item) && sourceByItem.at(item) === sources.find(sourceId);
      if (isOwn) return { key, item };
    }
    const item = keys.find(requestedKey);
    if (this.#isInOtherScope(item)) return this.#resolveKey(requestedKey + this.#scopeSuffix, sourceId);
    return { key: requestedKey, item };
  }

  #isInOtherScope(item: number): boolean {
    return (
      this.itemTable.previousContentByItem.at(item) !== NOT_FOUND &&
      this.itemTable.getVersion(item).scope !== this.#scope
    );
  }

  *#iteratePreviousItemsInScope(): Generator<number> {
    for (let item = 0; item < this.itemTable.previousItemCount; item++) if (!this.#isInOtherScope(item)) yield item;
  }
}
