import { ParsedText, type TextInput } from '../parsed-text.ts';
import { type Block, isCodeBlock } from './blocks.ts';
import { findCode } from './code.ts';
import { findMatchEnd, type Range } from './ranges.ts';

/** A link or an image. Its label (an image's alt text) lies between `labelStart` and `labelEnd`. */
export interface Link extends Range {
  labelStart: number;
  labelEnd: number;
  isImage: boolean;
}

const MAX_REFERENCE_LENGTH = 999;
/** An escape, a bracket, an image's opening, or the start of an `<a>` or `<img>` tag. */
const LINK_TOKEN = /\\.|!?\[|\]|<\/a>|<(?:a|img)\s/g;
/**
 * Parentheses may nest two deep, so the searches that fail do not overlap. Only character classes repeat without a
 * bound: V8's stack overflows on millions of repeats of a group.
 */
const PARENTHESES = String.raw`\([^\s()]*(?:\([^\s()]*\)[^\s()]*){0,100}\)`;
const DESTINATION = String.raw`<[^<>\n]*>|[^\s()\\]*(?:(?:\\.|${PARENTHESES})[^\s()\\]*){0,100}`;
const TITLE = String.raw`"(?:[^"\\]|\\.){0,1000}"|'(?:[^'\\]|\\.){0,1000}'|\([^()]{0,1000}\)`;
/** Not CommonMark, but crawlers write URLs with spaces, and static site generators write templates. */
const DESTINATION_WITH_SPACES = String.raw`(?:https?://|\{\{)[^()\n]{1,2000}`;
const INLINE_TARGET = new RegExp(
  String.raw`\((?:\s{0,8}(?:${DESTINATION})(?:\s{1,8}(?:${TITLE}))?\s{0,8}|${DESTINATION_WITH_SPACES})\)`,
  'y',
);
const REFERENCE = /\[[^[\]]{0,999}\]/y;
const URL_DESTINATION = /\]:\s*<?https?:\/\//;
const HTML_TAG = /<(?:a|img)\s(?:[^<>"']|"[^"]{0,4000}"|'[^']{0,4000}'){0,2000}>/y;
const ALT_ATTRIBUTE = /\salt=(?:"([^"]*)"|'([^']*)')/d;
const LINK_IN_CODE_SPAN = /\[([^[\]]{1,200})\]\(https?:\/\/[^\s/()]+(\/[^\s()]*)(?: "[^"]{0,200}")?\)/g;

/**
 * The inline, reference and HTML links and images outside code, in order of their ends. An image may lie in a link's
 * label. A label may span blocks, because HTML converters write a linked card that way.
 */
export function findLinks(input: TextInput, references = findReferenceLabels(input)): Link[] {
  const { text, blocks } = ParsedText.from(input);
  const links: Link[] = [];
  const codeRanges = findCode(text, blocks);
  const definitions = blocks.filter(isLinkDefinition);
  const skippedRanges =
    definitions.length > 0 ? [...codeRanges, ...definitions].sort((a, b) => a.start - b.start) : codeRanges;
  const codeBlockStarts = new Set(blocks.filter(isCodeBlock).map(({ start }) => start));
  let openBrackets: Range[] = [];
  let openAnchor: Range | undefined;
  let rangeIndex = 0;
  let offset = 0;
  for (let token = findToken(text, 0); ; token = findToken(text, offset)) {
    offset = token.end;
    const range = skippedRanges.at(rangeIndex);
    if (range && range.start <= token.start) {
      rangeIndex++;
      if (codeBlockStarts.has(range.start)) openBrackets = [];
      offset = Math.max(range.end, token.start);
      continue;
    }
    if (token.start === text.length) return links;
    const character = text[token.start];
    if (character === '[' || character === '!') {
      openBrackets.push(token);
    } else if (character === ']') {
      const opening = openBrackets.pop();
      const end = opening ? findTargetEnd(text, opening, token.start, references) : 0;
      if (!opening || end === 0) continue;
      const isImage = text[opening.start] === '!';
      links.push({ start: opening.start, end, labelStart: opening.end, labelEnd: token.start, isImage });
      offset = end;
    } else if (text.startsWith('</', token.start)) {
      if (openAnchor) {
        links.push({
          start: openAnchor.start,
          end: offset,
          labelStart: openAnchor.end,
          labelEnd: token.start,
          isImage: false,
        });
      }
      openAnchor = undefined;
    } else if (character === '<') {
      const tag = { start: token.start, end: findMatchEnd(HTML_TAG, text, token.start) };
      offset = Math.max(offset, tag.end);
      const source = text.slice(tag.start, tag.end);
      if (source.startsWith('<a')) openAnchor = source.includes('href=') ? tag : undefined;
      else if (source.includes('src=')) links.push(createHtmlImage(tag, source));
    }
  }
}

/**
 * The links that an HTML converter wrote inside code spans, from `<code><a>…</a></code>`. They are told from examples
 * of Markdown syntax by a label that recurs in the URL's path or fragment.
 */
export function findLinksInCodeSpans(input: TextInput): Link[] {
  const { text, blocks } = ParsedText.from(input);
  const links: Link[] = [];
  for (const span of findCode(
    text,
    blocks.filter((block) => !isCodeBlock(block)),
  )) {
    const source = text.slice(span.start, span.end);
    if (!source.includes('](http')) continue;
    for (const { 0: match, 1: label, 2: path, index } of source.matchAll(LINK_IN_CODE_SPAN)) {
      const name = toAlphanumeric(label);
      if (name === '' || source[index - 1] === '!' || !toAlphanumeric(path).includes(name)) continue;
      const start = span.start + index;
      links.push({
        start,
        end: start + match.length,
        labelStart: start + 1,
        labelEnd: start + 1 + label.length,
        isImage: false,
      });
    }
  }
  return links;
}

/** The normalized labels of the text's link reference definitions. */
export function findReferenceLabels(input: TextInput): ReadonlySet<string> {
  const { text, blocks } = ParsedText.from(input);
  return new Set(blocks.filter(isLinkDefinition).map((block) => getDefinedLabel(text, block)));
}

/**
 * The link reference definitions that one of `links` uses or that have a URL. The others may be lines of a log or a
 * transcript, such as `[INFO]: /var/log/app`.
 */
export function findLinkDefinitions({ text, blocks }: ParsedText, links: Link[]): Block[] {
  const definitions = blocks.filter(isLinkDefinition);
  if (definitions.length === 0) return definitions;
  const usedLabels = new Set(
    links
      .filter(({ labelEnd }) => text[labelEnd] === ']' && text[labelEnd + 1] !== '(')
      .map(({ labelStart, labelEnd, end }) => normalizeLabel(readReference(text, labelStart, labelEnd, end))),
  );
  return definitions.filter(
    (block) => usedLabels.has(getDefinedLabel(text, block)) || URL_DESTINATION.test(text.slice(block.start, block.end)),
  );
}

function isLinkDefinition({ kind }: Block): boolean {
  return kind === 'linkDefinition';
}

function getDefinedLabel(text: string, { contentStart }: Block): string {
  return normalizeLabel(text.slice(contentStart + 1, text.indexOf(']:', contentStart)));
}

/** The reference of `[label][reference]`, which ends at `end`, or else the label of `[label][]` or `[label]`. */
function readReference(text: string, labelStart: number, labelEnd: number, end: number): string {
  return text.slice(labelEnd + 2, end - 1) || text.slice(labelStart, labelEnd);
}

function findToken(text: string, offset: number): Range {
  LINK_TOKEN.lastIndex = offset;
  const match = LINK_TOKEN.exec(text);
  return match ? { start: match.index, end: LINK_TOKEN.lastIndex } : { start: text.length, end: text.length };
}

/** The end of the link whose label is between `opening` and the `]` at `labelEnd`, or 0 if it is no link. */
function findTargetEnd(text: string, opening: Range, labelEnd: number, references: ReadonlySet<string>): number {
  const followsIdentifier = /[\w\])]/.test(text[opening.start - 1] ?? '');
  const inlineEnd = findMatchEnd(INLINE_TARGET, text, labelEnd + 1);
  // `handlers[name](event)` is code even without backticks.
  if (inlineEnd > 0)
    return followsIdentifier && !/[/#:]|\.[a-z]{2,4}\)$/.test(text.slice(labelEnd, inlineEnd)) ? 0 : inlineEnd;
  // A line that starts with `[Ann]:` names a speaker.
  if (references.size === 0 || (text[opening.start - 1] === '\n' && text[labelEnd + 1] === ':')) return 0;
  const end = findMatchEnd(REFERENCE, text, labelEnd + 1) || labelEnd + 1;
  const reference = readReference(text, opening.end, labelEnd, end);
  return reference.length <= MAX_REFERENCE_LENGTH && references.has(normalizeLabel(reference)) ? end : 0;
}

function createHtmlImage({ start, end }: Range, source: string): Link {
  const indices = ALT_ATTRIBUTE.exec(source)?.indices;
  const [labelStart, labelEnd] = indices?.[1] ?? indices?.[2] ?? [1, 1];
  return { start, end, labelStart: start + labelStart, labelEnd: start + labelEnd, isImage: true };
}

function normalizeLabel(label: string): string {
  return label.trim().replace(/\s+/g, ' ').toLowerCase();
}

function toAlphanumeric(text: string): string {
  return text.toLowerCase().replace(/[^a-z\d]/g, '');
}
