import { type Block, isCodeBlock } from './blocks.ts';
import { findLineEnd, findMatchRanges, mergeRanges, type Range } from './ranges.ts';

const CODE_ELEMENT = /<code[ >](?:(?!<code).){0,2000}?<\/code>/g;

/** The code blocks among `blocks` and the code spans of the other blocks, in order. */
export function findCode(text: string, blocks: readonly Block[]): Range[] {
  return blocks.flatMap((block) => (isCodeBlock(block) ? block : findCodeSpans(text, block)));
}

/**
 * The code spans and `<code>` elements of one block. Backticks are paired both across the paragraph, as in CommonMark,
 * and within each line, so that a stray backtick does not expose the spans after it.
 */
export function findCodeSpans(text: string, { kind, start, end }: Block): Range[] {
  const source = text.slice(start, end);
  let spans = findInlineCode(source);
  if (kind === 'paragraph' && source.includes('`') && source.includes('\n')) {
    spans = mergeRanges(spans.concat(findInlineCode(source.replaceAll('\n', ' '))));
  }
  if (source.includes('</code>')) spans = mergeRanges(spans.concat(findMatchRanges(source, CODE_ELEMENT)));
  for (const span of spans) {
    span.start += start;
    span.end += start;
  }
  return spans;
}

/** Code spans that lie within one line, with their backticks, in order. Block structure is ignored. */
export function findInlineCode(text: string): Range[] {
  const spans: Range[] = [];
  for (let offset = text.indexOf('`'); offset !== -1;) {
    const lineEnd = findLineEnd(text, offset);
    const runs: Range[] = [];
    while (offset !== -1 && offset < lineEnd) {
      const start = offset;
      while (text[offset] === '`') offset++;
      runs.push({ start, end: offset });
      offset = text.indexOf('`', offset);
    }
    pairBacktickRuns(text, runs, spans);
  }
  return spans;
}

/** A span ends at the next run of the same length. A run without a match is plain text. */
function pairBacktickRuns(text: string, runs: Range[], spans: Range[]): void {
  let unpairedLengths: Set<number> | undefined;
  for (let first = 0; first < runs.length - 1; first++) {
    const { start, end } = runs[first];
    const length = end - start;
    if (text[start - 1] === '\\' || unpairedLengths?.has(length)) continue;
    let last = first + 1;
    while (last < runs.length && runs[last].end - runs[last].start !== length) last++;
    if (last < runs.length) {
      spans.push({ start, end: runs[last].end });
      first = last;
    } else {
      unpairedLengths = (unpairedLengths ?? new Set<number>()).add(length);
    }
  }
}
