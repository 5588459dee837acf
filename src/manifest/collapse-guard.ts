import { isGarbled } from '../text/quality/garbled-text.ts';
import { NOT_FOUND } from '../util/hash-table.ts';
import { IdColumn, IdSet } from './columns.ts';
import { hasExtractionFailure, hashStableText, hashTemplate } from './interstitial.ts';
import type { ItemTable } from './item-table.ts';

/** Fewer sources than this can shrink or become equal through ordinary edits. */
const MIN_COLLAPSED_SOURCES = 3;
/** Edits rarely do both, even to two sources. */
const MIN_SHRUNK_AND_MERGED_SOURCES = 2;
/** More sources than this that both shrink and become one text are a widespread collapse in a scope of any size. */
const MAX_SHRUNK_AND_MERGED_SOURCES = 20;
/** A source has shrunk below this ratio of its current to its previous size. */
const SHRUNK_SIZE_RATIO = 0.5;
/** Pages that differ only in their headings and numbers have equal templates, so those must also lose text. */
const MAX_TEMPLATE_SIZE_RATIO = 0.75;
/** Aliases of one page can become equal, but their size changes by less than this fraction. */
const MIN_MERGED_SIZE_CHANGE = 0.1;
const MAX_GARBLED_RATIO = 0.5;
const HASH_MASK = 2 ** 28 - 1;

export interface Collapse {
  /** The ids of the sources whose items must not change. */
  heldSources: IdSet;
  /** The previous sources that collapsed or answered with an error, out of those in the input. */
  collapsedCount: number;
  comparedCount: number;
  /** If true, the crawl as a whole is unreliable, so nothing may be deleted for being absent from it. */
  isWidespread: boolean;
}

export interface ComparedRecord {
  itemCount: number;
  charCount: number;
  /** The whole text, or undefined if the record has the same contents as before. */
  changedText: string | undefined;
  title?: string | null;
  isLanguageFiltered?: boolean;
}

export interface CollapseLimits {
  /** `maxDeleteShare`. At 1, nothing is held. */
  maxFraction: number;
  /** If true, a single source that shrank is held too: a blocked start page hides all the others. */
  hasTooManyMissing: boolean;
}

/** Per-source sums over items. */
class SourceTotals {
  readonly itemCounts = new IdColumn();
  readonly charCounts = new IdColumn();
  readonly textHashes = new IdColumn();
  /** The sources with an item from a version 1 manifest, which has no sizes. */
  readonly unsizedSources = new IdSet();

  addPreviousItem(itemTable: ItemTable, item: number): void {
    const [source, charCount] = [itemTable.sourceByItem.at(item), itemTable.charCountByItem.at(item)];
    if (charCount === NOT_FOUND) this.unsizedSources.add(source);
    else this.charCounts.increment(source, charCount);
    this.itemCounts.increment(source, 1);
    appendHash(this.textHashes, source, itemTable.previousContentByItem.at(item));
  }

  /** Compares item counts for an unsized source. Returns 1 for a source that has no items here. */
  getSizeRatio(source: number, itemCount: number, charCount: number): number {
    if (this.itemCounts.at(source) === NOT_FOUND) return 1;
    if (this.unsizedSources.has(source)) return itemCount / this.itemCounts.at(source);
    return charCount / this.charCounts.at(source);
  }
}

function appendHash(hashes: IdColumn, source: number, hash: number): void {
  hashes.set(source, (Math.imul(hashes.at(source), 31) + hash) & HASH_MASK);
}

/**
 * Detects pages that were replaced by an interstitial, by comparing them with the previous manifest: many sources lose
 * more than half of their text, sources that differed become one text, or a source shrinks to a failed extraction.
 */
export class CollapseGuard {
  readonly #itemTable: ItemTable;
  readonly #stored = new SourceTotals();
  readonly #current = new SourceTotals();
  readonly #templateHashes = new IdColumn();
  readonly #changedCharCounts = new IdColumn();
  readonly #garbledCharCounts = new IdColumn();
  readonly #failedCharCounts = new IdColumn();
  readonly #errorSources = new IdSet();

  constructor(itemTable: ItemTable, previousItems: Iterable<number>) {
    this.#itemTable = itemTable;
    for (const item of previousItems) this.#stored.addPreviousItem(itemTable, item);
  }

  /** Adds one record of the input. */
  addRecord(source: number, { itemCount, charCount, changedText, title, isLanguageFiltered }: ComparedRecord): void {
    this.#current.itemCounts.increment(source, itemCount);
    this.#current.charCounts.increment(source, charCount);
    if (changedText === undefined) return;
    this.#changedCharCounts.increment(source, charCount);
    appendHash(this.#current.textHashes, source, hashStableText(changedText));
    appendHash(this.#templateHashes, source, hashTemplate(changedText));
    if (isGarbled(changedText, MAX_GARBLED_RATIO)) this.#garbledCharCounts.increment(source, charCount);
    const mayHaveShrunk = this.#stored.getSizeRatio(source, itemCount, charCount) < SHRUNK_SIZE_RATIO;
    if (mayHaveShrunk && (isLanguageFiltered || hasExtractionFailure(changedText, title)))
      this.#failedCharCounts.increment(source, charCount);
  }

  /** Adds a source that answered with an error page or without text. */
  addError(source: number): void {
    this.#errorSources.add(source);
  }

  /**
   * Returns undefined if nothing is held. `isReplaced` tells which of `previousItems` the plan would overwrite or
   * delete; only those count, so a partial input is not a loss.
   */
  detectCollapse(
    previousItems: Iterable<number>,
    isReplaced: (item: number) => boolean,
    { maxFraction, hasTooManyMissing }: CollapseLimits,
  ): Collapse | undefined {
    if (maxFraction === 1) return undefined;
    const { itemCounts, charCounts, textHashes } = this.#current;
    const previous = new SourceTotals();
    const errorSources = new Set<number>();
    for (const item of previousItems) {
      const source = this.#itemTable.sourceByItem.at(item);
      if (itemCounts.at(source) === NOT_FOUND) {
        if (this.#errorSources.has(source)) errorSources.add(source);
      } else if (isReplaced(item)) previous.addPreviousItem(this.#itemTable, item);
    }
    const getRatio = (source: number): number =>
      previous.getSizeRatio(source, itemCounts.at(source), charCounts.at(source));
    const hasShrunk = (source: number): boolean => getRatio(source) < SHRUNK_SIZE_RATIO;
    const isUnsized = (source: number): boolean => previous.unsizedSources.has(source);
    const isResized = (source: number): boolean =>
      isUnsized(source) || Math.abs(getRatio(source) - 1) > MIN_MERGED_SIZE_CHANGE;
    const isSuspectByItself = (source: number): boolean =>
      this.#isMajority(this.#garbledCharCounts, source) ||
      (hasShrunk(source) && this.#isMajority(this.#failedCharCounts, source)) ||
      (hasTooManyMissing && (hasShrunk(source) || (isUnsized(source) && this.#isChanged(source))));
    const findMerged = (
      hashes: IdColumn,
      isCandidate: (source: number) => boolean,
      minCount = MIN_COLLAPSED_SOURCES,
    ): number[] => this.#findMergedSources(hashes, previous.textHashes, isCandidate, minCount);

    const compared = this.#filterSources((source) => previous.itemCounts.at(source) !== NOT_FOUND);
    const merged = findMerged(textHashes, () => true);
    // Suspects are held at any fraction of the scope, and the other collapsed sources only if they are widespread.
    const suspects = new Set([
      ...findMerged(textHashes, isResized),
      ...findMerged(textHashes, hasShrunk, MIN_SHRUNK_AND_MERGED_SOURCES),
      ...findMerged(this.#templateHashes, (source) => getRatio(source) < MAX_TEMPLATE_SIZE_RATIO),
      ...compared.filter(isSuspectByItself),
    ]);
    const collapsed = new Set([
      ...suspects,
      ...merged,
      ...compared.filter(hasShrunk),
      ...findMerged(this.#templateHashes, isUnsized),
    ]);

    const comparedCount = compared.length + errorSources.size;
    const countKnown = (sources: Set<number>): number => compared.filter((source) => sources.has(source)).length;
    const collapsedCount = countKnown(collapsed) + errorSources.size;
    const isWidespread =
      (collapsedCount >= MIN_COLLAPSED_SOURCES && collapsedCount > maxFraction * comparedCount) ||
      merged.filter(hasShrunk).length > MAX_SHRUNK_AND_MERGED_SOURCES;
    if (!isWidespread && suspects.size === 0) return undefined;
    const heldSources = new IdSet();
    for (const source of isWidespread ? [...collapsed, ...this.#findSourcesOfSimilarSize(collapsed)] : suspects)
      heldSources.add(source);
    return {
      heldSources,
      collapsedCount: isWidespread ? collapsedCount : countKnown(suspects),
      comparedCount,
      isWidespread,
    };
  }

  /**
   * Returns the changed sources whose hash is shared by `minCount` candidates that had different texts. Duplicate pages
   * may change together.
   */
  #findMergedSources(
    hashes: IdColumn,
    previousHashes: IdColumn,
    isCandidate: (source: number) => boolean,
    minCount: number,
  ): number[] {
    const firstPreviousHashes = new Map<number, number>();
    const previousHashSets = new Map<number, Set<number>>();
    const changed = this.#filterSources((source) => this.#isChanged(source));
    for (const source of changed) {
      const [hash, previousHash] = [hashes.at(source), previousHashes.at(source)];
      if (previousHash === NOT_FOUND || !isCandidate(source)) continue;
      const firstHash = firstPreviousHashes.getOrInsert(hash, previousHash);
      if (firstHash !== previousHash)
        previousHashSets.getOrInsertComputed(hash, () => new Set([firstHash])).add(previousHash);
    }
    return changed.filter((source) => (previousHashSets.get(hashes.at(source))?.size ?? 0) >= minCount);
  }

  /** New sources and those that were always short cannot shrink, so any new text of the interstitial's size is held. */
  #findSourcesOfSimilarSize(collapsed: Set<number>): number[] {
    const { charCounts } = this.#current;
    const totalCharCount = collapsed.values().reduce((sum, source) => sum + charCounts.at(source), 0);
    const maxCharCount = (2 * totalCharCount) / Math.max(1, collapsed.size);
    return this.#filterSources((source) => this.#isChanged(source) && charCounts.at(source) <= maxCharCount);
  }

  #filterSources(predicate: (source: number) => boolean): number[] {
    const sources: number[] = [];
    for (let source = 0; source < this.#itemTable.sources.size; source++) if (predicate(source)) sources.push(source);
    return sources;
  }

  /** False unless most of the source is in changed records: documents may all get the same new cover page. */
  #isChanged(source: number): boolean {
    return this.#isMajority(this.#changedCharCounts, source);
  }

  #isMajority(charCounts: IdColumn, source: number): boolean {
    return charCounts.at(source) * 2 > Math.max(0, this.#current.charCounts.at(source));
  }
}
