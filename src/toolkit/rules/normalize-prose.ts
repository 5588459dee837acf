import {
  findAllCode,
  findFencedCode,
  findMatchRanges,
  mergeRanges,
  type Range,
  replaceOutsideRanges,
} from '../../text/markdown.ts';
import { findPii } from '../../text/pii/index.ts';
import { detectCodeLanguage } from './code-language.ts';
import { findTextFlags, URL_FLAG, WHITESPACE_FLAG } from './text-flags.ts';

export interface ProseRules {
  removeUrls: boolean;
  normalizeWhitespace: boolean;
}

export const URL_PREFILTER = /:\/\/|www\./;
export const URL_PLACEHOLDER = '[URL]';
export const EXTRA_WHITESPACE = /[ \t](?:[ \t](?<=\S..)|$)|\r/m;

/** A line of code, markup, a table, a formula or a shell session, where spaces and URLs are significant. */
const VERBATIM_LINE = /^(?:\t| {4})(?![ \t]*(?:[-*+]|\d+[.)]) )|[{}=|<>\\"]|;\s*$|\w\(/;
/** A shell command, a Dockerfile instruction or an HTTP request. */
const COMMAND_LINE =
  /^\s*(?:\$|#!|sudo|curl|wget|git|pip3?|npm|npx|yarn|ssh|docker|kubectl|helm|RUN|ADD|GET|POST|PUT|PATCH|DELETE) /;
/** A YAML or configuration key whose whole value is a URL, which `maskRanges` has replaced with `_`. */
const SETTING_LINE = /^\s*(?:- )?[a-z_][\w.-]*: +_\s*$/;
const ASCII_QUOTED = /"[^"]*"/g;
const QUOTED = /"[^"]*"|[“„][^“”„]*[“”]|«[^«»]*»|»[^«» ][^«»]*«|「[^「」]*」|『[^『』]*』/g;

/** Removes or replaces URLs, and collapses spaces in prose. Skips code, fenced or not, and never returns a blank text. */
export function normalizeProse(text: string, rules: ProseRules): string {
  const flags = findTextFlags(
    text,
    (rules.removeUrls ? URL_FLAG : 0) | (rules.normalizeWhitespace ? WHITESPACE_FLAG : 0),
  );
  if (flags === 0) return text;
  const hasUrl = (flags & URL_FLAG) !== 0;
  const normalizeLine = (line: string, index: number, lines: string[]): string => {
    const urls = hasUrl ? findUrls(line) : [];
    if (urls.length === 0 && !(rules.normalizeWhitespace && EXTRA_WHITESPACE.test(line))) return line;
    if (isVerbatimLine(line, urls) || isAlignedLine(lines, index)) return line;
    const unlinked = urls.length > 0 ? removeUrls(line, urls) : line;
    return rules.normalizeWhitespace ? collapseSpaces(unlinked) : unlinked;
  };
  const normalized = replaceOutsideRanges(text, findFencedCode(text), (part) =>
    detectCodeLanguage(part) ? part : part.split('\n').map(normalizeLine).join('\n'),
  );
  return /\S/.test(normalized) ? normalized : text;
}

/** The offsets at which a word starts after two or more spaces. */
const findColumnStarts = (line = ''): Set<number> =>
  new Set(line.matchAll(/(?<=\S) {2,}(?=\S)/g).map(({ 0: gap, index }) => index + gap.length));

/** Whether the line is a row of a table whose columns are aligned with spaces. */
function isAlignedLine(lines: string[], index: number): boolean {
  const starts = findColumnStarts(lines[index]);
  return starts.size > 0 && [-1, 1].some((offset) => !starts.isDisjointFrom(findColumnStarts(lines[index + offset])));
}

function isVerbatimLine(line: string, urls: Range[]): boolean {
  const autolinks = urls.map(({ start, end }) =>
    line[start - 1] === '<' && line[end] === '>' ? { start: start - 1, end: end + 1 } : { start, end },
  );
  const prose = maskRanges(line, autolinks).replace(/^[> ]*> /, '');
  const bare = maskRanges(prose, findAllCode(prose)).replace(ASCII_QUOTED, '');
  return VERBATIM_LINE.test(bare) || COMMAND_LINE.test(bare) || SETTING_LINE.test(prose);
}

/** Whether any of the text is code, in whatever language, fenced or not. */
export const containsCode = (text: string): boolean =>
  findFencedCode(text).length > 0 ||
  detectCodeLanguage(text) !== undefined ||
  text.split('\n').some((line) => isVerbatimLine(line, findUrls(line)));

/** A citation mark and the punctuation before it, as in `www.example.org.[22]`. */
const TRAILING_CITATION = /[.,;]?\[\d{1,3}\](?:\[\d{1,3}\]){0,9}$/;

const URL_TYPES = ['url'] as const;

export function findUrls(text: string): Range[] {
  if (!URL_PREFILTER.test(text)) return [];
  return findPii(text, URL_TYPES).map(({ start, end }) => {
    const url = text.slice(start, end);
    const isDelimited = ['()', '<>', '[]'].includes(text[start - 1] + text[end]);
    const proseStart = isDelimited ? url.length : findUnspacedProse(url);
    return { start, end: start + proseStart - (TRAILING_CITATION.exec(url.slice(0, proseStart))?.[0].length ?? 0) };
  });
}

/** Letters of scripts in which a word follows a URL without a space: Thai to Myanmar, Khmer, and CJK. */
const UNSPACED_LETTER = /[\u0e00-\u109f\u1780-\u17ff\u3040-\ud7ff]/;

/** Such letters in the last path segment may be the rest of the sentence, so they are kept. Returns their offset. */
function findUnspacedProse(url: string): number {
  const segmentStart = url.lastIndexOf('/') + 1;
  const offset = url.slice(segmentStart).search(UNSPACED_LETTER);
  return offset === -1 ? url.length : segmentStart + offset;
}

function maskRanges(text: string, ranges: Range[]): string {
  return [0, ...ranges.map(({ end }) => end)].map((from, index) => text.slice(from, ranges[index]?.start)).join('_');
}

/** Keeps indentation, and tabs without adjacent spaces, which may separate columns. */
function collapseSpaces(line: string): string {
  const body = line.trimEnd();
  const indent = body.length - body.trimStart().length;
  const rest = body.slice(indent);
  const collapse = (part: string): string => part.replace(/[ \t]{2,}/g, (run) => (run.includes(' ') ? ' ' : run));
  return body.slice(0, indent) + replaceOutsideRanges(rest, findVerbatimRanges(rest), collapse);
}

/** Inline code and quotations, which may be the exact string that a question is about. */
function findVerbatimRanges(line: string): Range[] {
  return mergeRanges([...findAllCode(line), ...findMatchRanges(line, QUOTED)]);
}

const LINK_OPENING = /!?\[([^[\]]*)\]\($/;
const LINK_CLOSING = /(?: "[^"]{0,200}")?\)/y;
/** Not the period of a list number or of an abbreviation such as "e.g.". */
const SENTENCE_END = /(?:\p{L}{3}|\d{3}|[)"”\]])[.!?][)"”]?(?:\[\d+\])* +$/u;
const MAX_LABEL_LENGTH = 500;

function removeUrls(line: string, urls: Range[]): string {
  const verbatim = findVerbatimRanges(line);
  const kept: string[] = [];
  const contentEnd = line.trimEnd().length;
  let from = 0;
  let next = 0;
  for (const { start, end } of urls) {
    while (next < verbatim.length && verbatim[next].end <= start) next++;
    const isQuoted = verbatim[next]?.start < start || (line[start - 1] === "'" && line[end] === "'");
    if (start < from || isQuoted) continue;
    // In `[https://a.example](https://a.example)` the label is a URL too, and the whole link is replaced.
    const isLabel = line[start - 1] === '[' && line.startsWith('](', end) && line.includes(')', end);
    let before = line.slice(from, isLabel ? start - 1 : start);
    LINK_CLOSING.lastIndex = end;
    const link = LINK_CLOSING.test(line) ? LINK_OPENING.exec(before.slice(-MAX_LABEL_LENGTH)) : null;
    if (link) {
      kept.push(before.slice(0, -link[0].length) + link[1]);
      from = LINK_CLOSING.lastIndex;
      continue;
    }
    const wrapper = isLabel ? '' : line[start - 1] + line[end];
    const isWrapped = ['()', '<>', '[]'].includes(wrapper);
    if (isWrapped) before = before.slice(0, -1);
    from = isLabel ? line.indexOf(')', end) + 1 : isWrapped ? end + 1 : end;
    // A URL is deleted only where no sentence includes it: in parentheses after a word, or after the last sentence.
    const isAside = wrapper === '()' && /[^\s:-] $/.test(before.slice(-2));
    const isAfterLastSentence = from >= contentEnd && SENTENCE_END.test(before.slice(-40));
    kept.push(isAside || isAfterLastSentence ? before.trimEnd() : before + URL_PLACEHOLDER);
  }
  return kept.join('') + line.slice(from);
}
