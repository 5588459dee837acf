// Builds the inline Markdown of one paragraph, heading or table cell, escaping text so that it stays text.
import { collapseWhitespace } from './tree.ts';

/** An underscore inside a word, `<` before a space and `~` after one cannot be markup, and stay unescaped. */
const INLINE_SYNTAX = /[\\`*[\]]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?! )|&(?=#?\w{1,32};)|(?<! )~|~(?=~)/gu;
const INLINE_SYNTAX_CHARACTER = /[\\`*[\]_<&~]/;
const BLOCK_SYNTAX = /^(?:#{1,6}(?= |$)|>|\+(?= |$)|-(?=[ |:-]|$)|=+$|\||:-)/;
const LIST_NUMBER = /^(\d{1,9})([.)])(?= |$)/;

const escapeText = (text: string): string =>
  INLINE_SYNTAX_CHARACTER.test(text) ? text.replace(INLINE_SYNTAX, '\\$&') : text;

/** Escapes what would start a heading, quote, list, rule or table at the beginning of `line`. */
export const escapeLineStart = (line: string): string =>
  line.replace(BLOCK_SYNTAX, '\\$&').replace(LIST_NUMBER, '$1\\$2');

/** Returns a run of at least `minLength` backticks that is longer than any run in `code`. */
export function createCodeDelimiter(code: string, minLength: number): string {
  let length = minLength;
  for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

/** Markup around a span of text, such as a link. It is written only if the span has text. */
export interface Span {
  readonly prefix: string;
  readonly suffix: string;
}

export class InlineBuilder {
  #lines: string[] = [];
  #line = '';
  /** Adjacent text nodes are escaped together, because markup can form across their boundary. */
  #pendingText = '';
  #isPendingCode = false;
  #hasPendingSpace = false;
  #endsWithExclamationMark = false;
  readonly #spans: Span[] = [];
  /** How many of `#spans`, from the outermost, have their prefix in `#line`. */
  #writtenSpanCount = 0;

  addText(text: string, isCode = false): void {
    if (isCode !== this.#isPendingCode) this.#flushText();
    this.#isPendingCode = isCode;
    this.#pendingText += text;
  }

  openSpan(span: Span): void {
    this.#flushText();
    this.#spans.push(span);
  }

  /** Does nothing if the span was already closed by the end of a line. */
  closeSpan(span: Span): void {
    if (this.#spans.at(-1) !== span) return;
    this.#flushText();
    this.#spans.pop();
    if (this.#writtenSpanCount > this.#spans.length) {
      this.#writtenSpanCount--;
      this.#line += span.suffix;
      this.#endsWithExclamationMark = false;
    }
  }

  /** A span ends with its first line, so that a link around many blocks writes its URL once. */
  endLine(): void {
    this.#flushText();
    if (this.#writtenSpanCount > 0) for (const span of this.#spans.toReversed()) this.closeSpan(span);
    if (this.#line !== '' || this.#lines.at(-1)) this.#lines.push(this.#line);
    this.#line = '';
    this.#hasPendingSpace = this.#endsWithExclamationMark = false;
  }

  /** Returns the lines built so far and starts anew. An empty line stands for two or more line breaks. */
  takeLines(): string[] {
    this.endLine();
    const lines = this.#lines;
    if (lines.at(-1) === '') lines.pop();
    this.#lines = [];
    return lines;
  }

  #flushText(): void {
    if (this.#pendingText === '') return;
    const collapsed = collapseWhitespace(this.#pendingText);
    const text = collapsed.trim();
    this.#pendingText = '';
    this.#hasPendingSpace ||= collapsed.startsWith(' ');
    if (text === '') return;
    if (this.#hasPendingSpace && this.#line !== '') this.#line += ' ';
    else if (this.#endsWithExclamationMark && this.#spans[this.#writtenSpanCount]?.prefix === '[') {
      // `![` would start an image.
      this.#line += ' ';
    }
    while (this.#writtenSpanCount < this.#spans.length) this.#line += this.#spans[this.#writtenSpanCount++].prefix;
    this.#line += this.#isPendingCode ? formatCodeSpan(text) : escapeText(text);
    this.#hasPendingSpace = collapsed.endsWith(' ');
    this.#endsWithExclamationMark = !this.#isPendingCode && text.endsWith('!');
  }
}

function formatCodeSpan(code: string): string {
  if (!code.includes('`')) return `\`${code}\``;
  const delimiter = createCodeDelimiter(code, 1);
  return `${delimiter} ${code} ${delimiter}`;
}
