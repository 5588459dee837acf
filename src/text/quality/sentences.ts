import type { Block } from '../markdown/blocks.ts';
import { findLinks } from '../markdown/links.ts';
import { stripLinks } from '../markdown/strip-links.ts';
import { findInlineCode, type Range } from '../markdown.ts';
import { ParsedText } from '../parsed-text.ts';

export interface Sentence {
  /** `links` is a whole line that is mostly link labels, and `verbatim` a whole code block or table. */
  kind: 'heading' | 'prose' | 'links' | 'verbatim';
  /** The text without markup, of which only the words matter. */
  words: ParsedText;
}

const SENTENCE_BOUNDARY = /(?<=[.!?])\s+|(?<=\p{Sentence_Terminal})(?<![.!?])/u;
const TAG_OR_URL = /<\/?[A-Za-z][^<>]{0,2000}>|\bhttps?:\/\/\S+/g;
const MIN_LINK_FRACTION = 0.75;

export const isProseBlock = ({ kind }: Block): boolean => kind === 'paragraph' || kind === 'heading' || kind === 'html';

/** The sentences of a Markdown text, lazily, without inline code, link targets, tags and URLs. */
export function* readSentences({ text, blocks }: ParsedText): Generator<Sentence> {
  for (const block of blocks) {
    const { kind, start, end } = block;
    const source = text.slice(start, end);
    if (isProseBlock(block)) {
      for (const line of source.split('\n')) yield* splitLine(line, kind === 'heading' ? 'heading' : 'prose');
    } else {
      yield { kind: 'verbatim', words: new ParsedText(source) };
    }
  }
}

function* splitLine(line: string, kind: 'heading' | 'prose'): Generator<Sentence> {
  const prose = removeInlineCode(line).trim();
  const links = prose.includes('](') ? findLinks(prose) : [];
  const labelled = (links.length > 0 ? stripLinks(prose) : prose).replace(TAG_OR_URL, '');
  if (kind === 'prose' && links.length > 0) {
    const words = new ParsedText(labelled);
    // An image inside a link comes before it, and is part of its label.
    const outerLinks = links.filter(({ start }, index) => !(links[index + 1]?.start < start));
    if (new ParsedText(removeRanges(prose, outerLinks)).wordCount <= (1 - MIN_LINK_FRACTION) * words.wordCount) {
      yield { kind: 'links', words };
      return;
    }
  }
  for (const sentence of labelled.split(SENTENCE_BOUNDARY)) {
    const words = new ParsedText(sentence);
    if (words.wordCount > 0) yield { kind, words };
  }
}

/** The prose blocks without their inline code. */
export const extractProse = ({ text, blocks }: ParsedText): string =>
  removeInlineCode(
    blocks
      .filter(isProseBlock)
      .map(({ start, end }) => text.slice(start, end))
      .join('\n'),
  );

const removeInlineCode = (text: string): string => removeRanges(text, findInlineCode(text));

function removeRanges(text: string, ranges: Range[]): string {
  let remainder = '';
  let offset = 0;
  for (const { start, end } of ranges) {
    remainder += `${text.slice(offset, start)} `;
    offset = end;
  }
  return remainder + text.slice(offset);
}
