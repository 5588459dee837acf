import { ParsedText, type TextInput } from '../parsed-text.ts';
import { findLinkDefinitions, findLinks, findLinksInCodeSpans, type Link } from './links.ts';
import { findMath } from './math.ts';
import { findMatchEnd, findRangeAt, type Range } from './ranges.ts';

/** A range of link markup to remove. */
interface Removal extends Range {
  /** Whether words on its two sides are separate, as the labels of two adjacent links are. */
  separatesWords: boolean;
}

const PERMALINK_LABEL = /^(?:\\?#|[¶§🔗\u200b])$/u;
/** The source of a link after its label, if the target is a URL, a rooted path, a fragment or a file name. */
const URL_TARGET = /^\]\(\s*<?(?:\w+:\/\/|mailto:|data:|#|\.{0,2}\/|[^\s()]*\.[a-z]{2,5}\b)/;
/** A bracketed expression that is applied to one-letter arguments, such as `[f, g](x)` or `[A + B](t, 0)`. */
const FUNCTION_APPLICATION =
  /^\[\s*[\p{L}\d]{1,2}(?:\s*[-+*/^,;=∘·×−]\s*[\p{L}\d]{1,2})+\s*\]\([\p{L}\d](?:,[\p{L}\d])*\)$/u;
const NUMERIC_LABEL = /^\d+$/;
const ENDS_WITH_WORD = /[\p{L}\p{N}]$/u;
const STARTS_WITH_WORD = /^[\p{L}\p{N}]/u;
const SPACES = /[ \t]*/y;
const BLANK_LINES = /[ \t]*(?:\n[ \t\n]*\n|\n|$)/y;
/** The end of a text whose last line has only indentation and block quote or list markers. */
const EMPTY_LAST_LINE = /(?<=^|\n)[ \t>]*(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)?$/;
/** How many characters before a removal are examined. */
const CONTEXT_LENGTH = 64;
/** How many characters of a link's target are examined. */
const MAX_TARGET_LENGTH = 500;

/**
 * Replaces each link by its label and each image by its alt text, and removes link reference definitions, headings'
 * permalinks and the lines that become empty. Code, mathematics, autolinks and bare URLs are unchanged.
 */
export function stripLinks(input: TextInput, references?: ReadonlySet<string>): string {
  const parsed = ParsedText.from(input);
  const { text } = parsed;
  if (!text.includes(']') && !text.includes('</a>') && !text.includes('<img')) return text;
  const links = excludeMath(parsed, findLinks(parsed, references));
  const removals = links.flatMap((link) => getRemovals(text, link));
  if (text.includes('](http')) {
    for (const link of findLinksInCodeSpans(parsed)) removals.push(...getRemovals(text, link));
  }
  for (const { contentStart, end } of findLinkDefinitions(parsed, links)) {
    removals.push({ start: contentStart, end, separatesWords: false });
  }
  return removals.length === 0 ? text : applyRemovals(text, mergeAdjacentRemovals(removals));
}

/** In a formula, `[a,b](x)` is no link. One with a URL still is: `\[` also opens the citation `\[[1](#note)\]`. */
function excludeMath(parsed: ParsedText, links: Link[]): Link[] {
  const { text } = parsed;
  let mathRanges: Range[] | undefined;
  return links.filter(({ start, end, labelEnd }) => {
    if (text[start] === '<' || URL_TARGET.test(text.slice(labelEnd, Math.min(end, labelEnd + MAX_TARGET_LENGTH))))
      return true;
    mathRanges ??= findMath(parsed);
    return !findRangeAt(mathRanges, labelEnd) && !FUNCTION_APPLICATION.test(text.slice(start, end));
  });
}

function getRemovals(text: string, { start, end, labelStart, labelEnd, isImage }: Link): Removal[] {
  const label = text.slice(labelStart, labelEnd);
  if (label === '' || (PERMALINK_LABEL.test(label) && text.slice(labelEnd, end).includes('#'))) {
    return [{ start, end, separatesWords: isImage }];
  }
  // A citation keeps its brackets: `500[1](#note)` must not become `5001`, nor `page 12 [1]` become `page 12 1`.
  const isShortcutReference = end === labelEnd + 1;
  if (
    NUMERIC_LABEL.test(label) &&
    text[start] === '[' &&
    (isShortcutReference || /[^\s(*_[]/.test(text[start - 1] ?? ''))
  ) {
    return [{ start: labelEnd + 1, end, separatesWords: false }];
  }
  return [
    { start, end: labelStart, separatesWords: isImage },
    { start: labelEnd, end, separatesWords: isImage || text[end] === '[' || text.startsWith('<a ', end) },
  ];
}

function mergeAdjacentRemovals(removals: Removal[]): Removal[] {
  const merged: Removal[] = [];
  for (const removal of removals.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && removal.start <= last.end) {
      last.end = Math.max(last.end, removal.end);
      last.separatesWords ||= removal.separatesWords;
    } else {
      merged.push(removal);
    }
  }
  return merged;
}

function applyRemovals(text: string, removals: Removal[]): string {
  // The output is `parts` followed by `tail`, which is short and can be examined without flattening the rest.
  const parts: string[] = [];
  let tail = '\n\n';
  let offset = 0;
  for (const { start, end, separatesWords } of removals) {
    tail += text.slice(offset, Math.max(offset, start));
    parts.push(tail.slice(0, -CONTEXT_LENGTH));
    tail = tail.slice(-CONTEXT_LENGTH);
    offset = end;
    const previous = tail.at(-1);
    if (previous === ' ' || previous === '\n' || previous === '\t') {
      const lineStart = tail.includes('\n') ? tail.search(EMPTY_LAST_LINE) : -1;
      const blankLinesEnd = lineStart > 0 ? findMatchEnd(BLANK_LINES, text, end) : 0;
      if (blankLinesEnd > 0) {
        tail = tail.slice(0, lineStart);
        const lineFeedCount = text.slice(end, blankLinesEnd).split('\n', 3).length - 1;
        if (lineFeedCount > 1 && !tail.endsWith('\n\n')) tail += '\n';
      }
      offset = blankLinesEnd || findMatchEnd(SPACES, text, end);
    } else if (
      separatesWords &&
      ENDS_WITH_WORD.test(tail.slice(-2)) &&
      STARTS_WITH_WORD.test(text.slice(end, end + 2))
    ) {
      tail += ' ';
    }
  }
  return `${parts.join('')}${tail}${text.slice(offset)}`.slice(2).trimEnd();
}
