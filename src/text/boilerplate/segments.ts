import { findLineEnd, type Range } from '../markdown.ts';
import type { ParsedText } from '../parsed-text.ts';

/** A part of a page that is kept or removed as a whole. */
export interface Segment extends Range {
  /** `verbatim` is code, raw HTML or front matter, and is never removed. `rule` is a line without letters or digits. */
  type: 'line' | 'heading' | 'table' | 'verbatim' | 'rule';
  /** 1 to 6 for a heading, else 0. */
  level: number;
}

const BLOCK_SEGMENT_TYPES: Partial<Record<string, Segment['type']>> = {
  heading: 'heading',
  table: 'table',
  paragraph: 'table',
  thematicBreak: 'rule',
};
export const ALPHANUMERIC = /[\p{L}\p{N}]/u;
/** HTML converters spread the label of a card link over several lines. */
const MULTILINE_LINK =
  /[ \t]*(?:[-+*][ \t]+)?\[(?=[^\]\n]*\n)(?:!\[[^[\]]*\]\([^()\s]*\)|[^[\]]){1,400}\]\([^()\n]*\)[^\n]*/y;

const WRAP_WIDTH = { min: 50, max: 120 };
/** The last character of a line, and a next line that continues its sentence and is no longer than a wrapped line. */
const WRAPPED_LINE_END = /[\p{L},`]\n[ \t]*[\p{Ll}[`(-][^\n]{0,120}(?![^\n])/uy;

/** The segments of a page in order: one per line of a paragraph, and one per other block. */
export function splitSegments({ text, blocks }: ParsedText): Segment[] {
  const segments: Segment[] = [];
  let offset = 0;
  for (const { kind, start, end, level } of blocks) {
    if (start < offset && (end <= offset || kind !== 'paragraph')) {
      // A link that spans lines has taken the start of this block.
      if (end > offset) segments.push({ start: offset, end, type: 'verbatim', level: 0 });
      continue;
    }
    // HTML converters write layout tables with a malformed delimiter row, which makes them paragraphs.
    if (kind !== 'paragraph' || text[start] === '|' || text[start] === '<') {
      segments.push({ start, end, type: (text[start] !== '<' && BLOCK_SEGMENT_TYPES[kind]) || 'verbatim', level });
      continue;
    }
    for (let lineStart = Math.max(start, offset); lineStart < end; lineStart = offset) {
      const lineEnd = findSegmentEnd(text, lineStart, end);
      const type = ALPHANUMERIC.test(text.slice(lineStart, lineEnd)) ? 'line' : 'rule';
      segments.push({ start: lineStart, end: lineEnd, type, level: 0 });
      offset = lineEnd + 1;
    }
  }
  return segments;
}

/** A segment goes on past a line that was wrapped inside a sentence. */
function findSegmentEnd(text: string, start: number, paragraphEnd: number): number {
  MULTILINE_LINK.lastIndex = start;
  if (MULTILINE_LINK.test(text)) return MULTILINE_LINK.lastIndex;
  for (let lineStart = start; ;) {
    const lineEnd = findLineEnd(text, lineStart);
    const length = lineEnd - lineStart;
    WRAPPED_LINE_END.lastIndex = lineEnd - 1;
    if (lineEnd >= paragraphEnd || length < WRAP_WIDTH.min || length > WRAP_WIDTH.max || !WRAPPED_LINE_END.test(text))
      return lineEnd;
    lineStart = lineEnd + 1;
  }
}

/** A page's own lines, such as a date or a byline, may stand among the repeated ones. */
const MAX_GAP = 2;
/** A menu may have many links that are specific to the page, such as its expanded branch. */
const GAP_WEIGHTS = { neutral: 0, link: 0.25, content: 1 };

export type EdgeRole = 'repeated' | keyof typeof GAP_WEIGHTS;

/**
 * The indexes of the `repeated` segments near the top of a page, and of those near its bottom, each from the edge
 * inwards. A walk ends when the segments since the last repeated one weigh more than `MAX_GAP`.
 */
export function findEdgeSegments(segmentCount: number, getRole: (index: number) => EdgeRole): [number[], number[]] {
  const walk = (start: number, step: number): number[] => {
    const indexes: number[] = [];
    for (let index = start, gap = 0; index >= 0 && index < segmentCount && gap <= MAX_GAP; index += step) {
      const role = getRole(index);
      if (role === 'repeated') indexes.push(index);
      gap = role === 'repeated' ? 0 : gap + GAP_WEIGHTS[role];
    }
    return indexes;
  };
  return [walk(0, 1), walk(segmentCount - 1, -1)];
}
