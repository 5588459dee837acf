import { scoreWithBm25 } from './retrieval/bm25.ts';
import { compareRetrieval } from './retrieval/comparison.ts';
import type { AccuracyResult } from './support.ts';

/** The default size, and a range: at a single size, recall moves by a point or two with where the cuts fall. */
const SIZE_LISTS = [[1500], [1000, 1200, 1400, 1600, 1800, 2000]];

export async function measure(dataDirectory: string): Promise<AccuracyResult[]> {
  return Array.fromAsync(SIZE_LISTS, (sizes) => compareRetrieval(dataDirectory, 'BM25', scoreWithBm25, sizes));
}
