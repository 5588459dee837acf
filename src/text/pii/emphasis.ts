// Values that inline markup splits, as where a search page highlights a term: zed@**leak**.org.
import { findRangeIndex, type Range } from '../markdown.ts';
import { matchAt } from './regexp.ts';
import { EMAIL, NUMBERS } from './scan-flags.ts';
import type { PiiSpan, ValueFinder } from './types.ts';

export const INLINE_TAGS = 'b|i|u|em|strong|mark|span';
/** A pair of markers. An asterisk between two digits is an operator, and an underscore in a word is no marker. */
const EMPHASIS = new RegExp(
  [
    String.raw`(?<!\*)(?!(?<=\d)\*+\d)(\*{1,3})(?![\s*])(?<content>[^*\n]{1,64})(?<!\s)(?!(?<=\d)\*+\d)\1(?!\*)`,
    String.raw`(?<!\w)(_{1,2})(?![\s_])(?<content>[^_\n]{1,64})(?<!\s)\3(?!\w)`,
    String.raw`(~~|\x60)(?<content>[\w.@+-]{1,64})\5`,
    String.raw`<(${INLINE_TAGS})(?: [^<>\n]{0,64})?>(?<content>[^<>\n]{1,64})</\7>`,
  ].join('|'),
  'dg',
);

/** The range of a pair's content in the text without markers. */
interface EmphasizedRange extends Range {
  /** The same in the original text, and with the markers. */
  content: Range;
  pair: Range;
}

export function scanEmphasizedValues(text: string, spans: PiiSpan[], findValues: ValueFinder): void {
  const ranges: EmphasizedRange[] = [];
  let plainText = '';
  let copiedUpTo = 0;
  for (let match = matchAt(EMPHASIS, text, 0); match; match = EMPHASIS.exec(text)) {
    const [start, end] = match.indices?.groups?.content ?? [0, 0];
    plainText += text.slice(copiedUpTo, match.index) + text.slice(start, end);
    copiedUpTo = EMPHASIS.lastIndex;
    const pair = { start: match.index, end: copiedUpTo };
    ranges.push({ start: plainText.length - (end - start), end: plainText.length, content: { start, end }, pair });
  }
  if (ranges.length === 0) return;
  for (const span of findValues(plainText + text.slice(copiedUpTo), EMAIL | NUMBERS)) {
    const first = ranges.at(findRangeIndex(ranges, span.start));
    if (!first || first.start >= span.end || (first.start <= span.start && span.end <= first.end)) continue;
    const lastIndex = findRangeIndex(ranges, span.end - 1);
    const last = ranges[lastIndex]?.start < span.end ? ranges[lastIndex] : ranges[lastIndex - 1];
    // A pair that lies within the value is masked with both its markers.
    const start = span.start - first.start + (span.start > first.start ? first.content.start : first.pair.start);
    const end = span.end - last.end + (span.end < last.end ? last.content.end : last.pair.end);
    spans.push({ type: span.type, start, end });
  }
}
