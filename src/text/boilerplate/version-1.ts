// The boilerplate model of release 0.1.0. An index or manifest that was saved with it keeps using it, because any other
// rule would change the hashes of unchanged pages. For the same reason, nothing here may change.
import { hashHex } from '../hash.ts';
import { findFencedCode } from '../markdown.ts';
import { getScopeKeys, type StrippedPage } from './model.ts';

/** The hashes of the lines to remove, by scope key. */
export type Version1Model = Record<string, string[]>;

export const SAMPLED_RECORD_COUNT = 5000;

const MIN_PAGES = 5;
/** Menus differ between a site's sections, and a line of nothing but links is seldom content. */
const MIN_PAGE_FRACTION = { links: 0.02, prose: 0.3 };
/** A page's own lines, such as a breadcrumb or a date, may stand among the repeated ones. */
const MAX_UNIQUE_LINE_GAP = 2;
/** Copies of a page repeat all its lines, so a line must repeat this much more than the page's body. */
const MIN_RATIO_TO_BODY = 3;
/** A page's body is its rarest lines, up to this fraction of it or this many characters. */
const BODY_FRACTION = 0.15;
const BODY_CHARACTERS = 200;

const HEADING_OR_TABLE = /^\s*(#{1,6}(\s|$)|\|)/;
const INDENTED_CODE = /^( {4}|\t)(?!\s*([-+*]|\d+[.)])\s)/;
const UNDERLINE = /^ {0,3}(=+|-+)\s*$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const LINK = /!?\[[^[\]]*\]\([^()]*\)/g;
const LETTER = /\p{L}/u;

interface Line {
  index: number;
  text: string;
  /** Code, tables and headings are never boilerplate. */
  isProtected: boolean;
  isHeading: boolean;
}

const hashLine = (line: string): string => hashHex(line, 12);

/** Adds the sites that `saved` lacks. */
export function extendModel(saved: Version1Model, pages: { url: string | null; text: string }[]): Version1Model {
  const pagesByScope = new Map<string, string[]>();
  for (const { url, text } of pages) {
    const scopeKeys = getScopeKeys(url);
    if (!(scopeKeys[0] in saved)) for (const key of scopeKeys) pagesByScope.getOrInsert(key, []).push(text);
  }
  const learned = [...pagesByScope].map(([key, texts]) => [key, findBoilerplate(texts)]);
  return { ...saved, ...Object.fromEntries(learned.filter(([, lineHashes]) => lineHashes.length > 0)) };
}

export function createStripper(model: Version1Model): (url: string | null, text: string) => StrippedPage {
  const lineSets = new Map(Object.entries(model).map(([key, lineHashes]) => [key, new Set(lineHashes)]));
  return (url, text) => {
    const sets = getScopeKeys(url).flatMap((key) => lineSets.get(key) ?? []);
    return sets.length === 0
      ? { text, removed: [] }
      : stripBoilerplate(text, (hash) => sets.some((set) => set.has(hash)));
  };
}

/** The keys of the lines that the pages of one site repeat at their top or bottom. */
function findBoilerplate(pages: string[]): string[] {
  const distinct = [...new Set(pages)].map((page) => listTextLines(page, page.split('\n')));
  const pageCounts = countLines(distinct);
  const getPageCount = (line: Line): number => pageCounts.get(line.text) ?? 0;
  const getMinPageCount = (text: string): number =>
    Math.max(MIN_PAGES, distinct.length * MIN_PAGE_FRACTION[LETTER.test(text.replace(LINK, '')) ? 'prose' : 'links']);

  const atEdges = distinct.map((lines) => {
    const minCount = countBodyRepeats(lines, getPageCount) * MIN_RATIO_TO_BODY;
    return findEdgeLines(
      lines,
      (line) => getPageCount(line) >= minCount && getPageCount(line) >= getMinPageCount(line.text),
    );
  });
  const found = [...countLines(atEdges)].filter(([text, count]) => count * 2 >= (pageCounts.get(text) ?? 0));
  return found.map(([text]) => hashLine(text)).sort();
}

/** A page that consists only of such lines is unchanged. */
function stripBoilerplate(page: string, isBoilerplate: (key: string) => boolean): StrippedPage {
  const all = page.split('\n');
  const lines = listTextLines(page, all);
  const dropped = findEdgeLines(lines, (line) => isBoilerplate(hashLine(line.text)));
  if (dropped.length === 0 || dropped.length === lines.length) return { text: page, removed: [] };

  const isDropped = new Set(dropped.map(({ index }) => index));
  const kept: string[] = [];
  let followsGap = false;
  all.forEach((line, index) => {
    followsGap = isDropped.has(index) || (followsGap && line === '' && !kept.at(-1));
    if (!followsGap) kept.push(line);
  });
  return { text: kept.join('\n').trimEnd(), removed: dropped.map(({ text }) => [hashLine(text), text]) };
}

function listTextLines(page: string, all: string[]): Line[] {
  const fences = findFencedCode(page);
  const lines: Line[] = [];
  let [start, fence, isInTable] = [0, 0, false];
  all.forEach((text, index) => {
    while (fence < fences.length && fences[fence].end < start) fence++;
    const next = all[index + 1] ?? '';
    isInTable = text.includes('|') && (isInTable || TABLE_RULE.test(next));
    if (LETTER.test(text)) {
      const isCode = start >= fences[fence]?.start || INDENTED_CODE.test(text);
      const isProtected = isCode || isInTable || HEADING_OR_TABLE.test(text) || UNDERLINE.test(next);
      lines.push({ index, text: text.trim(), isProtected, isHeading: isProtected && !isCode && !text.includes('|') });
    }
    start += text.length + 1;
  });
  return lines;
}

/** Scans inwards from both ends, until more than `MAX_UNIQUE_LINE_GAP` lines other than headings do not repeat. */
function findEdgeLines(lines: Line[], isRepeated: (line: Line) => boolean): Line[] {
  const found = new Set<Line>();
  for (const walk of [lines, lines.toReversed()]) {
    let uniqueLineCount = 0;
    for (const line of walk) {
      if (!line.isProtected && isRepeated(line)) {
        found.add(line);
        uniqueLineCount = 0;
      } else if (!line.isHeading && ++uniqueLineCount > MAX_UNIQUE_LINE_GAP) {
        break;
      }
    }
  }
  return [...found].sort((a, b) => a.index - b.index);
}

function countLines(pages: Line[][]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const lines of pages) {
    for (const text of new Set(lines.map((line) => line.text))) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return counts;
}

/** The page count of the page's body. */
function countBodyRepeats(lines: Line[], getPageCount: (line: Line) => number): number {
  const size = lines.reduce((sum, line) => sum + line.text.replace(LINK, '').length, 0);
  let remaining = Math.min(size * BODY_FRACTION, BODY_CHARACTERS);
  for (const line of lines.toSorted((a, b) => getPageCount(a) - getPageCount(b))) {
    remaining -= line.text.length;
    if (remaining <= 0) return getPageCount(line);
  }
  return 1;
}
