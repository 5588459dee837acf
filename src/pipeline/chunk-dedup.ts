import type { HashTable } from '../util/hash-table.ts';
import type { RecordResult } from './record-result.ts';

/**
 * Removes from `result` each chunk whose `textHash` is counted in `textCounts`, and counts the others.
 * Results must be passed in input order. Chunks have a `textHash` only with `chunkDedup`.
 */
export function dropRepeatedChunks(result: RecordResult, textCounts: HashTable): void {
  const { chunks } = result;
  if (!chunks[0]?.textHash) return;
  result.chunks = chunks.filter(({ textHash }) => textCounts.incrementCount(textHash as Uint32Array) === 0);
  result.droppedChunkCount = chunks.length - result.chunks.length;
}
