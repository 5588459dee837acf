import { getLanguageName } from '../text/language/names.ts';
import { type Content, type Html, html, joinContent, renderLabel } from './html.ts';
import type { RecordLabel } from './samples.ts';

/** The display name and description of each built-in reason and flag. A user stage's reason is shown as its code. */
const REASON_DESCRIPTIONS: Record<string, [name: string, description: string]> = {
  NO_TEXT: ['No text', 'The text field is missing or blank.'],
  INVALID_TEXT: ['Invalid text', 'The text field holds an object or a list, or HTML with over a million elements.'],
  INVALID_CONVERSATION: [
    'Invalid conversation',
    'Its answer is missing or blank, or a role, a message or a tool call is malformed.',
  ],
  TOO_LONG: ['Too long', 'Longer than maxChars.'],
  EXACT_DUPLICATE: ['Exact duplicates', 'The same text as an earlier record.'],
  NEAR_DUPLICATE: ['Near duplicates', 'Most five-word phrases are those of an earlier record.'],
  LANGUAGE_FILTERED: ['Language not wanted', 'Not in a wanted language, or not surely enough.'],
  TOO_SHORT: ['Too short', 'Shorter than minChars.'],
  LOW_ALPHA_RATIO: ['Few letters', 'Too many of its words have no letter.'],
  HIGH_SYMBOL_RATIO: ['Many symbols', 'Symbols and punctuation are a large fraction of its prose.'],
  HIGH_DIGIT_RATIO: ['Many digits', 'Digits are a large fraction of its prose.'],
  REPEATED_LINES: ['Repeated lines', 'A large fraction of its lines repeat one another.'],
  PLACEHOLDER_TEXT: ['Placeholder text', 'Filler, such as lorem ipsum, is a large fraction of it.'],
  COOKIE_BANNER: ['Cookie banner', 'A cookie notice is a large fraction of it.'],
  ERROR_PAGE: ['Error page', 'A not-found, maintenance, bot check, login or JavaScript notice in place of content.'],
  GARBLED_TEXT: ['Garbled text', 'It has a wrong encoding, replacement characters or PDF glyph ids.'],
  REPEATED_NGRAMS: ['Repeated phrases', 'Most of its eight-word phrases repeat earlier ones.'],
  NAVIGATION_ONLY: ['Navigation only', 'It is a menu or a list of links, and little else.'],
  HTTP_ERROR: ['HTTP error', 'The page was served with a status of 400 or more.'],
  NOT_FOUND: ['Not found', 'The page answered 404 or 410, so it counts as absent.'],
  NO_SOURCE_ID: ['No source id', 'Nothing names its page or document.'],
};

export const getReasonName = (code: string): string => REASON_DESCRIPTIONS[code]?.[0] ?? code;
export const getReasonDescription = (code: string): string | undefined => REASON_DESCRIPTIONS[code]?.[1];

export function renderLanguageName(code: string): Content {
  if (code === 'unknown') return 'Undetermined';
  return html`${getLanguageName(code) ?? code} <small>${code}</small>`;
}

const SENTINEL_LABELS = new Map([
  ['__MISSING__', 'missing'],
  ['__NULL__', 'null'],
  ['__LIST__', 'a list'],
  ['__DICT__', 'an object'],
  ['', 'empty'],
]);

/** Renders a category value, or the label of a sentinel such as `__MISSING__`. */
export const renderCategoryName = (value: string): Html =>
  SENTINEL_LABELS.has(value) ? html`<i class="soft">${SENTINEL_LABELS.get(value)}</i>` : renderLabel(value, 80);

export const renderRecordName = ({ id, run }: Pick<RecordLabel, 'id' | 'run'>): Html =>
  html`record ${renderLabel(id, 80)}${run && html` of run ${renderLabel(run, 80)}`}`;

export const renderRecordWithUrl = (record: Omit<RecordLabel, 'position'>): Content =>
  joinContent([renderRecordName(record), record.url && html`<small>${renderLabel(record.url)}</small>`], ' ');

const PII_TYPE_NAMES: Record<string, string> = {
  email: 'Email addresses',
  phone: 'Phone numbers',
  iban: 'IBANs',
  card: 'Card numbers',
  ipv4: 'IPv4 addresses',
  ipv6: 'IPv6 addresses',
  ssn: 'Social security numbers',
  secret: 'Secrets',
};

export const getPiiTypeName = (type: string): string => PII_TYPE_NAMES[type] ?? type;
