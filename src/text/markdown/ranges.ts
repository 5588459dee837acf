/** A range of a string, in UTF-16 offsets; `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

/** The offset of the line feed that ends the line at `offset`, or the text's length. */
export function findLineEnd(text: string, offset: number): number {
  const index = text.indexOf('\n', offset);
  return index === -1 ? text.length : index;
}

export function findLineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The index of the first of the ordered, disjoint `ranges` that ends after `offset`, or `ranges.length`. */
export function findRangeIndex(ranges: readonly Range[], offset: number): number {
  let low = 0;
  for (let high = ranges.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (ranges[middle].end <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The element of the ordered, disjoint `ranges` that contains `offset`. */
export function findRangeAt<Item extends Range>(ranges: readonly Item[], offset: number): Item | undefined {
  const range = ranges.at(findRangeIndex(ranges, offset));
  return range && range.start <= offset ? range : undefined;
}

/** The range of each match of the global `pattern`, which must not match an empty string. */
export function findMatchRanges(text: string, pattern: RegExp): Range[] {
  const ranges: Range[] = [];
  pattern.lastIndex = 0;
  // `matchAll` would copy `pattern` on each call.
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    ranges.push({ start: match.index, end: pattern.lastIndex });
  }
  return ranges;
}

/** The union of `ranges`, as ordered, disjoint ranges. */
export function mergeRanges(ranges: readonly Range[]): Range[] {
  const merged: Range[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** Applies `replace` to each part of `text` between the ordered, disjoint `ranges`. */
export function replaceOutsideRanges(
  text: string,
  ranges: readonly Range[],
  replace: (part: string) => string,
): string {
  let output = '';
  let offset = 0;
  for (const { start, end } of ranges) {
    output += replace(text.slice(offset, start)) + text.slice(start, end);
    offset = end;
  }
  return output + replace(text.slice(offset));
}

/** The end of the match of a sticky `pattern` at `offset`, or of a global one from `offset` on; 0 if there is none. */
export function findMatchEnd(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : 0;
}
