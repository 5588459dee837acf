import { formatCount } from '../util/format-number.ts';

/** Trusted markup. The `html` template tag escapes every other interpolated value. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
/** HTML metacharacters, control characters and bidirectional formatting characters. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern must match control characters
const UNSAFE_CHARACTER = /[&<>"'\0-\x08\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

const escapeCharacter = (character: string): string =>
  ENTITIES[character] ?? `⟨U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}⟩`;

function toMarkup(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(toMarkup).join('');
  if (typeof content === 'number') return formatCount(content);
  return content ? (content as string).replace(UNSAFE_CHARACTER, escapeCharacter) : '';
}

export const html = (markup: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(markup.reduce((result, piece, index) => result + toMarkup(values[index - 1]) + piece));

export const pluralize = (count: number, singular: string, plural = `${singular}s`): string =>
  `${formatCount(count)} ${count === 1 ? singular : plural}`;

/** Never rounds to 0% or 100%. */
export function formatPercent(part: number, total: number): string {
  if (part === 0) return '0%';
  if (part === total) return '100%';
  const percentage = (100 * part) / total;
  return percentage < 0.1 ? '<0.1%' : percentage > 99.9 && percentage < 100 ? '>99.9%' : `${percentage.toFixed(1)}%`;
}

const isLowSurrogate = (text: string, index: number): boolean => (text.charCodeAt(index) & 0xfc00) === 0xdc00;

/** Keeps the first `length` code units, without splitting a surrogate pair, and appends an ellipsis. */
export const truncateEnd = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - Number(isLowSurrogate(text, length)))}…`;

export function truncateStart(text: string, length: number): string {
  const start = text.length - length;
  return start <= 0 ? text : `…${text.slice(start + Number(isLowSurrogate(text, start)))}`;
}

/** Keeps the head and tail of `text`, because many pages and conversations have the same prefix. */
export function truncateMiddle(text: string, length: number): string {
  const end = Math.floor(length / 3);
  return text.length <= length ? text : `${truncateEnd(text, length - end)} ${truncateStart(text, end).slice(1)}`;
}

/** Renders a user's id, URL or title as bidi-isolated plain text, never as a link. */
export const renderLabel = (text: string, length = 160): Html => html`<bdi>${truncateEnd(text, length)}</bdi>`;

export const renderQuote = (content: Content): Html => html`<div class="text">${content}</div>`;

export const joinContent = (parts: Content[], separator = ' · '): Content[] =>
  parts.filter(Boolean).flatMap((part, index) => (index === 0 ? [part] : [separator, part]));
