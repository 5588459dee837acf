import type { Billing } from '../pipeline/runtime.ts';
import { countCodePoints } from '../text/code-points.ts';
import { NOT_FOUND } from '../util/hash-table.ts';
import type { ItemDiff, Planner } from './planner.ts';
import type { ParsedRecord, SkippedRow, SourceIds } from './reader.ts';
import type { ItemDetails } from './rows.ts';
import { ACTION_BY_STATE } from './states.ts';
import { addExample, type RecordCounts } from './summary.ts';

export type ClassifiedItem = [ItemDiff, ItemDetails];

export interface ProcessResult {
  items: ClassifiedItem[];
  /** 1 when the record is charged, else 0. */
  billableRecords: number;
}

/** The reasons that indicate a failed fetch. They apply to a whole source, and count towards a collapse. */
const FETCH_FAILURES: unknown[] = ['HTTP_ERROR', 'ERROR_PAGE'];
/** HTTP error responses are free, as in clean mode. */
const FREE_REASONS: unknown[] = ['HTTP_ERROR', 'NOT_FOUND'];

/** Passes each parsed row to the planner if the budget covers it, and counts the results. */
export class RecordProcessor {
  readonly counts: RecordCounts = {
    records_planned: 0,
    records_skipped: 0,
    records_rejected: 0,
    reasons: {},
    example_refs: {},
    documents_failed: 0,
  };
  /** The source of the last record that had items. */
  lastSourceId: string | undefined;
  readonly #planner: Planner;
  readonly #budget: Billing | undefined;
  readonly #itemsAreChunks: boolean;
  #hasUnknownText = false;
  /**
   * Indexes into `SourceIds`: those that identify this run's items, and those that an unknown failed document lacks.
   */
  readonly #usedIdIndexes = new Set<number>();
  readonly #missingIdIndexes = new Set<number>();

  constructor(planner: Planner, budget: Billing | undefined, itemsAreChunks: boolean) {
    this.#planner = planner;
    this.#budget = budget;
    this.#itemsAreChunks = itemsAreChunks;
  }

  /** Whether a row without a usable source id could correspond to items that appear to be missing. */
  get hasUnidentifiedRecords(): boolean {
    return this.#hasUnknownText || !this.#usedIdIndexes.isDisjointFrom(this.#missingIdIndexes);
  }

  /** Returns undefined, without side effects, if the budget cannot cover the row. */
  processRecord(record: ParsedRecord | SkippedRow, sourceRef: string): ProcessResult | undefined {
    if (record.kind !== 'record') {
      this.#processSkippedRow(record);
      return { items: [], billableRecords: 0 };
    }
    const items = record.rejectReason ? [] : this.#classifyItems(record);
    const isBillable = record.hasText && !FREE_REASONS.includes(record.rejectReason);
    if (isBillable && this.#budget?.reserve(1, this.countBillableChunks(items)) === false) return undefined;

    for (const [diff] of items) this.#planner.applyDiff(diff);
    if (record.rejectReason) {
      this.counts.records_rejected++;
      this.counts.reasons[record.rejectReason] = (this.counts.reasons[record.rejectReason] ?? 0) + 1;
      addExample(this.counts.example_refs, record.rejectReason, sourceRef);
      if (record.isAbsent) this.#compareFilteredRecord(record);
      else this.#retainPreviousItems(record);
    } else {
      this.counts.records_planned++;
      this.#usedIdIndexes.add(record.sourceIds.findIndex((id) => id !== null));
      if (items.length > 0) this.#compareRecord(record, items);
    }
    return { items, billableRecords: isBillable ? 1 : 0 };
  }

  countBillableChunks(items: ClassifiedItem[]): number {
    return this.#itemsAreChunks ? items.filter(([{ state }]) => ACTION_BY_STATE[state] === 'upsert').length : 0;
  }

  /** If the first item conflicts, all do: a longer second copy of a page must not add its trailing chunks. */
  #classifyItems({ items }: ParsedRecord): ClassifiedItem[] {
    const classified = items.map((item): ClassifiedItem => [this.#planner.diffItem(item), item.details]);
    if (classified[0]?.[0].state !== 'conflict') return classified;
    return classified.map(([diff, details]) => [{ ...diff, state: 'conflict', isProvisional: false }, details]);
  }

  #compareRecord({ key, ownKey, text }: ParsedRecord, items: ClassifiedItem[]): void {
    const planner = this.#planner;
    const [{ state, sourceId }] = items[0];
    if (state === 'conflict') {
      // Without a locator, conflicting records may be the source's other items, so those are retained.
      if (this.#itemsAreChunks) planner.retainLocatedChunks(sourceId);
      else if (ownKey === undefined) planner.retainSource(sourceId);
      return;
    }
    this.lastSourceId = sourceId;
    if (!planner.collapseGuard) return;
    const hasStaleChunks = this.#itemsAreChunks && planner.markStaleChunks(key, sourceId, items.length);
    const isChanged = hasStaleChunks || items.some(([diff]) => diff.contentHash !== diff.previousContentHash);
    planner.countIfIntact(items.map(([diff]) => diff));
    planner.collapseGuard.addRecord(planner.itemTable.sources.find(sourceId), {
      itemCount: items.length,
      charCount: items.reduce((sum, [{ charCount }]) => sum + (charCount ?? 0), 0),
      changedText: isChanged ? text : undefined,
      title: items[0][1].title,
    });
  }

  /** A filtered page counts as absent, so without this a week of short interstitials would delete the pages. */
  #compareFilteredRecord({ sourceIds, text, rejectReason }: ParsedRecord): void {
    const sourceId = sourceIds.find((id) => id !== null);
    if (text === undefined || sourceId === undefined) return;
    const { collapseGuard, itemTable } = this.#planner;
    const charCount = countCodePoints(text);
    // It was not chunked, so its item count is unknown. Its length is an upper bound, which never looks like a loss.
    collapseGuard?.addRecord(itemTable.sources.add(sourceId), {
      itemCount: charCount,
      charCount,
      changedText: text,
      isLanguageFiltered: rejectReason === 'LANGUAGE_FILTERED',
    });
  }

  #retainPreviousItems({ sourceIds, ownKey, items, hasText, rejectReason }: ParsedRecord): void {
    const sourceId = sourceIds.find((id) => id !== null);
    if (sourceId === undefined) {
      const known = items.filter(({ contentHash }) => this.#planner.retainContent(contentHash));
      // Every chunk must match, because a single one may be a footer that all pages share.
      if (hasText && (known.length === 0 || known.length < items.length)) this.#hasUnknownText = true;
      return;
    }
    const isFetchFailure = FETCH_FAILURES.includes(rejectReason);
    if (ownKey === undefined || isFetchFailure) this.#planner.retainSource(sourceId);
    else this.#planner.retainItem(ownKey, sourceId);
    if (isFetchFailure || rejectReason === 'NO_TEXT')
      this.#planner.collapseGuard?.addError(this.#planner.itemTable.sources.find(sourceId));
  }

  #processSkippedRow({ kind, sourceIds }: SkippedRow): void {
    this.counts.records_skipped++;
    if (kind === 'skipped') return;
    this.counts.documents_failed++;
    const isKnown = this.#isKnownSource(sourceIds);
    // A `document_id` can be a hash of the file, so a failed document with a new one may be any missing source.
    if (sourceIds[0] === null && !sourceIds.some((id) => id !== null && this.#planner.itemTable.isPreviousSource(id)))
      for (const index of sourceIds.keys()) this.#missingIdIndexes.add(index);
    for (const [index, id] of sourceIds.entries()) {
      if (id === null) {
        if (!isKnown) this.#missingIdIndexes.add(index);
      } else if (kind === 'failed') this.#planner.markSourceFailed(id);
      else this.#planner.retainSource(id);
    }
  }

  #isKnownSource(sourceIds: SourceIds): boolean {
    return sourceIds.some((id) => id !== null && this.#planner.itemTable.sources.find(id) !== NOT_FOUND);
  }
}
