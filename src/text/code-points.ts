const SURROGATE_PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

/** The length in code points, which is the unit of every documented count, limit and offset. */
export function countCodePoints(text: string): number {
  let count = text.length;
  while (SURROGATE_PAIR.test(text)) count--;
  return count;
}
