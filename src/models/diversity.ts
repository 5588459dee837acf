import { similarity } from './vector-index.ts';

const EMBEDDING_BATCH_SIZE = 64;

/** The similarity assumed for a row without an embedding: halfway between unique and duplicate. */
const DEFAULT_MAX_SIMILARITY = 0.5;

interface Candidate {
  /** The index in the score ranking. */
  rank: number;
  vector: Float32Array | undefined;
  /** The highest cosine similarity, at least 0, to the first `comparedCount` selected rows. */
  maxSimilarity: number;
  comparedCount: number;
  /** An upper bound: selecting more rows can only lower it. */
  priority: number;
}

/**
 * Maximal marginal relevance: each step selects the row with the highest `(1 - weight) × relevance + weight × (1 -
 * maxSimilarity)`; the lower rank wins a tie. `scores` is in descending order. Relevance is the percentile rank of the
 * score, so `weight` is independent of the scale and of outliers. A row is embedded and compared only when its upper
 * bound could be the maximum.
 */
export async function selectDiverse(
  scores: number[],
  count: number,
  weight: number,
  embed: (firstRank: number, endRank: number, selectedCount: number) => Promise<(Float32Array | undefined)[]>,
): Promise<number[]> {
  const relevances: number[] = [];
  for (const [rank, score] of scores.entries()) {
    relevances.push(score === scores[rank - 1] ? relevances[rank - 1] : 1 - rank / Math.max(1, scores.length - 1));
  }
  const computePriority = (rank: number, maxSimilarity: number): number =>
    (1 - weight) * relevances[rank] + weight * (1 - maxSimilarity);
  const heap = new CandidateHeap();
  const selectedRanks: number[] = [];
  const selectedVectors: Float32Array[] = [];
  let embeddedCount = 0;
  while (selectedRanks.length < Math.min(count, relevances.length)) {
    const nextPriorityBound = embeddedCount < relevances.length ? computePriority(embeddedCount, 0) : -Infinity;
    if ((heap.top?.priority ?? -Infinity) < nextPriorityBound) {
      for (const vector of await embed(
        embeddedCount,
        Math.min(embeddedCount + EMBEDDING_BATCH_SIZE, relevances.length),
        selectedRanks.length,
      )) {
        const maxSimilarity = vector ? 0 : DEFAULT_MAX_SIMILARITY;
        heap.push({
          rank: embeddedCount,
          vector,
          maxSimilarity,
          comparedCount: 0,
          priority: computePriority(embeddedCount++, maxSimilarity),
        });
      }
      continue;
    }
    const candidate = heap.pop();
    const { rank, vector, maxSimilarity } = candidate;
    while (vector && candidate.comparedCount < selectedVectors.length && candidate.maxSimilarity === maxSimilarity) {
      candidate.maxSimilarity = Math.max(maxSimilarity, similarity(vector, selectedVectors[candidate.comparedCount++]));
    }
    if (candidate.maxSimilarity > maxSimilarity) {
      candidate.priority = computePriority(rank, candidate.maxSimilarity);
      heap.push(candidate);
    } else {
      selectedRanks.push(rank);
      if (vector) selectedVectors.push(vector);
    }
  }
  return selectedRanks;
}

const hasHigherPriority = (a: Candidate, b: Candidate): boolean => (a.priority - b.priority || b.rank - a.rank) > 0;

class CandidateHeap {
  readonly #items: Candidate[] = [];

  get top(): Candidate | undefined {
    return this.#items[0];
  }

  push(item: Candidate): void {
    const items = this.#items;
    let index = items.length;
    for (; index > 0 && hasHigherPriority(item, items[(index - 1) >> 1]); index = (index - 1) >> 1)
      items[index] = items[(index - 1) >> 1];
    items[index] = item;
  }

  pop(): Candidate {
    const items = this.#items;
    const top = items[0];
    const last = items.pop() as Candidate;
    if (items.length === 0) return top;
    let index = 0;
    for (let child = 1; child < items.length; index = child, child = 2 * index + 1) {
      if (child + 1 < items.length && hasHigherPriority(items[child + 1], items[child])) child++;
      if (!hasHigherPriority(items[child], last)) break;
      items[index] = items[child];
    }
    items[index] = last;
    return top;
  }
}
