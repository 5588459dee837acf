import { combineHashes } from './combine-hashes.ts';

/**
 * Why a similar record is not a copy. docs/stages.md has the rules. `context` is a conversation's system prompt,
 * tools, media or labels, or a short prompt or answer; `wording` is a measured similarity below the threshold.
 */
export const DIFFERENCES = [
  'context',
  'heading',
  'number',
  'symbol',
  'negation',
  'term',
  'opening',
  'passage',
  'wording',
] as const;
export type Difference = (typeof DIFFERENCES)[number];

export interface Comparison {
  /** The first kind, in the order of `DIFFERENCES`, in which the records differ. Undefined for a copy. */
  difference: Difference | undefined;
  /** A hash of what only the later record has. A copy of that record gives the same key against the same record. */
  variantKey: number;
}

export function addDifference(comparison: Comparison, difference: Difference, hash?: number): void {
  const previous = comparison.difference;
  if (!previous || DIFFERENCES.indexOf(difference) < DIFFERENCES.indexOf(previous)) comparison.difference = difference;
  if (hash !== undefined) comparison.variantKey = combineHashes(comparison.variantKey + 1, hash);
}
