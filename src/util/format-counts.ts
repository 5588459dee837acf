import { type Counts, sortCounts } from './counts.ts';

const MAX_LISTED_KEYS = 10;

/** Formats the most frequent keys as `12 .png, 3 .pdf`. Returns '' if there are none. */
export function formatCounts(counts: Counts): string {
  const entries = Object.entries(sortCounts(counts));
  const otherCount = entries.slice(MAX_LISTED_KEYS).reduce((sum, [, count = 0]) => sum + count, 0);
  const listed = entries.slice(0, MAX_LISTED_KEYS).map(([key, count]) => `${count} ${key}`);
  return [...listed, ...(otherCount > 0 ? [`${otherCount} others`] : [])].join(', ');
}
