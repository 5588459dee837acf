import type { EncodedText } from './encoded-text.ts';
import { allocatePooledArray } from './pooled-array.ts';

export function copyWordHashes({ kernel, hashesAddress, wordCount }: EncodedText): Uint32Array {
  const hashes = allocatePooledArray(Uint32Array, wordCount);
  hashes.set(new Uint32Array(kernel.bytes.buffer, hashesAddress, wordCount));
  return hashes;
}
