import type { Kernel } from '../kernel/kernel.ts';
import type { EncodedText } from './encoded-text.ts';
import { ParsedText, type TextInput } from './parsed-text.ts';
import { allocatePooledArray } from './pooled-array.ts';

export { SHINGLE_WORDS, SIGNATURE_LENGTH } from '../kernel/word-layout.ts';

import { SIGNATURE_LENGTH } from '../kernel/word-layout.ts';

const scratchViews = new WeakMap<Kernel, Uint16Array>();

const createScratchView = ({ bytes, scratchAddress }: Kernel): Uint16Array =>
  new Uint16Array(bytes.buffer, scratchAddress, SIGNATURE_LENGTH);

/**
 * The MinHash signature of a text's five-word shingles, or undefined when it has no words. A shorter text is one
 * shingle. The fraction of positions at which two signatures agree estimates the texts' Jaccard similarity.
 */
export function computeMinHash(text: TextInput): Uint16Array | undefined {
  return ParsedText.from(text).withUtf8(computeSignature);
}

function computeSignature({ kernel, wordCount, hashesAddress }: EncodedText): Uint16Array | undefined {
  if (wordCount === 0) return undefined;
  kernel.functions.computeSignature(hashesAddress, wordCount, kernel.scratchAddress);
  const signature = allocatePooledArray(Uint16Array, SIGNATURE_LENGTH);
  signature.set(scratchViews.get(kernel) ?? scratchViews.getOrInsertComputed(kernel, createScratchView));
  return signature;
}
