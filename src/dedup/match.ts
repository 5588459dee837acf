import type { Difference } from './comparison.ts';
import type { Decision, DuplicateDecision } from './duplicate-classifier.ts';

/** Identifies an earlier record in rows and reports. */
export interface IndexedRecord {
  position: number;
  id: string | null;
  url: string | null;
  kept: boolean;
  /** Set if the record is from an earlier run. */
  run?: string;
}

export interface Duplicate {
  reason: DuplicateDecision['reason'];
  /** The first record of the group. */
  first: IndexedRecord;
  similarity: number;
}

/** A record that is similar to `first` but is not a copy of it. */
export interface Variant {
  reason?: undefined;
  first: IndexedRecord;
  similarity: number;
  difference: Difference;
}

/** A `Decision` with the earlier record's labels in place of its entry. */
export type Match = Duplicate | Variant;

export function createMatch(decision: Decision, getRecord: (entry: number) => IndexedRecord): Match | undefined {
  if (!decision) return undefined;
  const { entry, reason, similarity } = decision;
  const first = getRecord(entry);
  return reason ? { reason, first, similarity } : { difference: decision.difference, first, similarity };
}
