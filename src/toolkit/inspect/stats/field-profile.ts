import { formatCategory, getOwnValue, type JsonObject } from '../../rows/json-values.ts';

const CORE_KEYS = ['id', 'source', 'problem_id', 'difficulty_bucket', 'messages', 'tests'];
const LIST_KEYS = ['messages', 'tests'];
const MAX_CATEGORIES = 10_000;
const MAX_CATEGORY_LENGTH = 200;

export type Coverage = Record<'present_count' | 'missing_count' | 'null_count' | 'type_mismatch_count', number>;

export interface FieldStats {
  key_coverage: Record<string, Coverage>;
  /** For each key, the rows that have each value, most frequent first. */
  distributions: Record<string, Record<string, number>>;
  /** For each key, the rows left out of its distribution because it already had 10,000 values. */
  distribution_overflow: Record<string, number>;
}

/** Collects the coverage and the value distribution of top-level keys. */
export class FieldProfile {
  readonly #coverage: (Coverage & { key: string })[];
  readonly #distributions: { key: string; counts: Map<string, number>; overflow: number }[];

  constructor(keys: string[]) {
    this.#coverage = [...new Set([...CORE_KEYS, ...keys])].map((key) => ({
      key,
      present_count: 0,
      missing_count: 0,
      null_count: 0,
      type_mismatch_count: 0,
    }));
    this.#distributions = keys.map((key) => ({ key, counts: new Map(), overflow: 0 }));
  }

  add(row: JsonObject): void {
    for (const coverage of this.#coverage) {
      const value = getOwnValue(row, coverage.key);
      if (value === undefined) {
        coverage.missing_count++;
        continue;
      }
      coverage.present_count++;
      if (value === null) coverage.null_count++;
      else if (!Array.isArray(value) && LIST_KEYS.includes(coverage.key)) coverage.type_mismatch_count++;
    }
    for (const distribution of this.#distributions) {
      const category = truncateCategory(formatCategory(getOwnValue(row, distribution.key)));
      const count = distribution.counts.get(category);
      if (count === undefined && distribution.counts.size === MAX_CATEGORIES) distribution.overflow++;
      else distribution.counts.set(category, (count ?? 0) + 1);
    }
  }

  get stats(): FieldStats {
    const sortByCount = (counts: Map<string, number>): object =>
      Object.fromEntries([...counts].sort(([, a], [, b]) => b - a));
    return {
      key_coverage: Object.fromEntries(this.#coverage.map(({ key, ...coverage }) => [key, coverage])),
      distributions: Object.fromEntries(
        this.#distributions.map(({ key, counts }) => [key, sortByCount(counts)]),
      ) as FieldStats['distributions'],
      distribution_overflow: Object.fromEntries(this.#distributions.map(({ key, overflow }) => [key, overflow])),
    };
  }
}

/** Encoding to a Buffer copies the prefix: a sliced string would retain the whole text. */
const truncateCategory = (text: string): string =>
  text.length > MAX_CATEGORY_LENGTH ? `${Buffer.from(text.slice(0, MAX_CATEGORY_LENGTH))}…` : text;
