export type Counts<Key extends string | number = string> = Partial<Record<Key, number>>;

export function addCount<Key extends string | number>(counts: Counts<Key>, key: Key, amount = 1): void {
  counts[key] = (counts[key] ?? 0) + amount;
}

/** Returns a copy ordered by descending count, then by key. */
export function sortCounts<Key extends string>(counts: Counts<Key>): Counts<Key> {
  const entries = Object.entries(counts) as [Key, number][];
  return Object.fromEntries(entries.sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1))) as Counts<Key>;
}
