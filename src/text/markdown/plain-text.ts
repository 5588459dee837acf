import { decodeHTMLStrict } from 'entities/decode';
import { findInlineCode } from './code.ts';
import { stripLinks } from './strip-links.ts';

const HAS_MARKUP = /[[\\`*_~<&{\n¶\u200b]/;
/** `{#id}` and its variants in MDX, Pandoc and kramdown. */
const HEADING_ID = /\\?\{[ :]*(?:\/\* *)?\\?#[^{}]*\}\s*$/;
const ESCAPE = /\\([!-/:-@[-`{-~])/g;
const AUTOLINK = /<([a-z][\w+.-]+:[^\s<>]*|[^\s<>@]+@[^\s<>]+)>/gi;
/** Only paired, self-closing and void tags are markup: `<Directory>` and `Vec<T>` are a heading's own words. */
const PAIRED_TAG = /<([A-Za-z][\w-]*)(?:\s[^<>]*)?>(.*?)<\/\1>/g;
const SINGLE_TAG = /<!--.*?-->|<[A-Za-z][\w-]*(?:\s[^<>]*)?\/>|<wbr>/g;
const LINE_BREAK_TAG = /<br\s*\/?>/gi;
const EMPHASIS =
  /(\*{1,3}|~~)(?=[^\s*])(.*?[^\s*])\1|(?<![\p{L}\p{N}_])(_{1,3})(?=[^\s_])(.*?[^\s_])\3(?![\p{L}\p{N}_])/gu;
/** Literal ASCII punctuation is moved to this range of noncharacters while markup is removed. */
const MASK_BASE = 0xfdd0;
const PUNCTUATION = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~';

/** The text that a reader sees of a heading's Markdown source. `references` are the document's link definitions. */
export function convertHeadingToPlainText(source: string, references: ReadonlySet<string>): string {
  if (!HAS_MARKUP.test(source)) return source;
  // The prefix keeps the source from being read as a list item, a definition or another block.
  const unlinked = stripLinks(`: ${source.replace(/\s+/g, ' ')}`, references).slice(2);
  let text = maskCodeSpans(unlinked)
    .replace(HEADING_ID, '')
    .replace(ESCAPE, (_, character) => maskPunctuation(character))
    .replace(AUTOLINK, (_, url) => maskPunctuation(url))
    .replace(LINE_BREAK_TAG, ' ')
    .replace(SINGLE_TAG, '');
  for (let previous = ''; text !== previous;) {
    previous = text;
    text = text.replace(PAIRED_TAG, '$2').replace(EMPHASIS, '$2$4');
  }
  return decodeHTMLStrict(text)
    .replace(/[\ufdd0-\ufdef]/g, (mask) => PUNCTUATION[mask.charCodeAt(0) - MASK_BASE])
    .replace(/\u200b|¶\s*$/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Replaces each code span by its content, with the punctuation masked. */
function maskCodeSpans(text: string): string {
  let output = '';
  let offset = 0;
  for (const { start, end } of findInlineCode(text)) {
    const content = text
      .slice(start, end)
      .replace(/^`+|`+$/g, '')
      .replace(/^ (.*) $/, '$1');
    output += text.slice(offset, start) + maskPunctuation(content);
    offset = end;
  }
  return output + text.slice(offset);
}

function maskPunctuation(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, (character) =>
    String.fromCharCode(MASK_BASE + PUNCTUATION.indexOf(character)),
  );
}
