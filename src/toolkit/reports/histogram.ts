import { roundTo } from '../rows/scores.ts';

/** Every value is null if the histogram is empty. */
export type Distribution = Record<'min' | 'max' | 'mean' | 'p50' | 'p90' | 'p95' | 'p99', number | null>;

export const computeRatio = (numerator: number, denominator: number, digits: number): number | null =>
  denominator === 0 ? null : roundTo(numerator / denominator, digits);

/** Exact percentiles of integers such as lengths. Stores one count per distinct value. */
export class Histogram {
  count = 0;
  total = 0;
  readonly #counts = new Map<number, number>();

  add(value: number): void {
    this.count++;
    this.total += value;
    this.#counts.set(value, (this.#counts.get(value) ?? 0) + 1);
  }

  /** Counts the values in [`from`, `to`). */
  countInRange(from: number, to = Number.POSITIVE_INFINITY): number {
    let matchCount = 0;
    for (const [value, count] of this.#counts) if (value >= from && value < to) matchCount += count;
    return matchCount;
  }

  /** Counts named `0-100`, `100-500` and `500+` for the edges 0, 100 and 500. */
  countBuckets(edges: number[]): Record<string, number> {
    const formatBucket = (from: number, to?: number): string => (to === undefined ? `${from}+` : `${from}-${to}`);
    return Object.fromEntries(
      edges.map((from, getPercentile) => [
        formatBucket(from, edges[getPercentile + 1]),
        this.countInRange(from, edges[getPercentile + 1]),
      ]),
    );
  }

  /** A percentile that falls between two values is the lower one. */
  summarize(meanDigits = 2): Distribution {
    const sorted = [...this.#counts].sort(([a], [b]) => a - b);
    const getPercentile = (percent: number): number | null => {
      let rank = Math.floor(((this.count - 1) * percent) / 100);
      for (const [value, count] of sorted) {
        rank -= count;
        if (rank < 0) return value;
      }
      return null;
    };
    const mean = computeRatio(this.total, this.count, meanDigits);
    return {
      min: getPercentile(0),
      max: getPercentile(100),
      mean,
      p50: getPercentile(50),
      p90: getPercentile(90),
      p95: getPercentile(95),
      p99: getPercentile(99),
    };
  }
}
