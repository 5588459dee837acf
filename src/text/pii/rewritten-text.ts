import { matchAt } from './regexp.ts';
import type { PiiSpan } from './types.ts';

/** A text with some sequences replaced, so that the scanners need to match only the plain form of a value. */
export interface RewrittenText {
  text: string;
  /** Maps an offset in `text` to the original text. Calls must be in ascending order of `offset`. */
  getOriginalOffset(offset: number): number;
}

/** Replaces each match of the global `pattern`. Returns undefined if there is none. */
export function rewriteText(
  original: string,
  pattern: RegExp,
  getReplacement: (match: RegExpExecArray) => string,
): RewrittenText | undefined {
  let match = matchAt(pattern, original, 0);
  if (!match) return undefined;
  const offsetPairs: { plain: number; original: number }[] = [];
  let text = '';
  let copiedUpTo = 0;
  for (; match; match = pattern.exec(original)) {
    const plain = getReplacement(match);
    text += original.slice(copiedUpTo, match.index) + plain;
    copiedUpTo = match.index + match[0].length;
    if (plain.length !== match[0].length) offsetPairs.push({ plain: text.length, original: copiedUpTo });
  }
  let pairIndex = 0;
  return {
    text: text + original.slice(copiedUpTo),
    getOriginalOffset(offset) {
      while (pairIndex < offsetPairs.length && offsetPairs[pairIndex].plain <= offset) pairIndex++;
      return pairIndex ? offsetPairs[pairIndex - 1].original + offset - offsetPairs[pairIndex - 1].plain : offset;
    },
  };
}

/** Converts the offsets of the ordered, disjoint `spans` of `rewritten` to those of the original, and returns them. */
export function restoreOffsets(rewritten: RewrittenText, spans: PiiSpan[]): PiiSpan[] {
  for (const span of spans) {
    span.start = rewritten.getOriginalOffset(span.start);
    span.end = rewritten.getOriginalOffset(span.end);
  }
  return spans;
}
