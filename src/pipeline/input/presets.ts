import { isObject, type JsonObject, readConversation } from '../../chat/index.ts';
import type { ChunkOrigin, Content, TextError, TextRecord } from '../../stages/support/text-record.ts';
import { getFieldByPath } from '../../util/field-path.ts';
import type { Options } from '../options.ts';
import { readChatContent } from './chat-content.ts';
import {
  CRAWLER_TITLE_FIELDS,
  CRAWLER_URL_FIELDS,
  getHttpStatus,
  getMarkdownField,
  HTTP_STATUS_FIELDS,
  hasCrawlerFields,
} from './crawler-rows.ts';
import { findScalarText, getIdByPath, toScalarText } from './field-values.ts';
import { convertHtmlField, DEFAULT_HTML_FIELD } from './html-field.ts';
import { PageContent } from './page-content.ts';

type ReadingOptions = Pick<
  Options,
  'preset' | 'textFields' | 'htmlField' | 'idField' | 'urlField' | 'titleField' | 'maxChars'
>;
type PresetName = NonNullable<Options['preset']>;

interface Preset {
  textFields(options: ReadingOptions): string[];
  content(row: JsonObject, options: ReadingOptions): Content | TextError;
  /** The first of these fields that has a value is used. */
  urlFields: string[];
  titleFields: string[];
  skips?(row: JsonObject): boolean;
  origin?(row: JsonObject): ChunkOrigin;
}

function readTextFields(row: JsonObject, fields: string[], { maxChars }: ReadingOptions): Content | TextError {
  let text = '';
  for (const field of fields) {
    const value = getFieldByPath(row, field);
    if (value === undefined || value === null || value === '') continue;
    const part = toScalarText(value);
    if (part === null) return 'INVALID_TEXT';
    text = text ? `${text}\n\n${part}` : part;
  }
  return requireText(new PageContent(text, maxChars));
}

const requireText = (content: Content): Content | TextError => (content.parsedText.text === '' ? 'NO_TEXT' : content);

/** A CSV cell holds a page number as a string. */
const parsePageNumber = (value: unknown): number | null =>
  /^\d+$/.test(toScalarText(value) ?? '') ? Number(value) : null;

const PRESETS: Record<PresetName, Preset> = {
  generic: {
    textFields: (options) => options.textFields,
    content: (row, options) => readTextFields(row, options.textFields, options),
    urlFields: ['url'],
    titleFields: ['title'],
  },
  'website-content-crawler': {
    textFields: () => ['markdown', 'text'],
    content(row, options) {
      const markdown = readTextFields(row, [getMarkdownField(row)], options);
      return markdown === 'NO_TEXT' ? readTextFields(row, ['text'], options) : markdown;
    },
    urlFields: CRAWLER_URL_FIELDS,
    titleFields: CRAWLER_TITLE_FIELDS,
  },
  // Only record_type, text, document_id, heading_path and the pages are documented; the URL's field is assumed.
  'pdf-actor-chunks': {
    textFields: () => ['text'],
    content: (row, options) => (row.record_type === 'chunk' ? readTextFields(row, ['text'], options) : 'NO_TEXT'),
    urlFields: ['source_url'],
    titleFields: ['title'],
    skips: (row) => typeof row.record_type === 'string' && row.record_type !== 'chunk',
    origin: (row) => ({
      document_id: toScalarText(row.document_id),
      heading_path: Array.isArray(row.heading_path) ? row.heading_path.flatMap((part) => toScalarText(part) ?? []) : [],
      page_start: parsePageNumber(row.page_start),
      page_end: parsePageNumber(row.page_end),
    }),
  },
  chat: {
    textFields: () => ['messages', 'conversations', 'instruction', 'prompt'],
    content(row) {
      const conversation = readConversation(row);
      if (!conversation) return 'NO_TEXT';
      return readChatContent(conversation);
    },
    urlFields: ['url'],
    titleFields: ['title'],
  },
};

const CRAWLER_PRESET = PRESETS['website-content-crawler'];

const PDF_RECORD_TYPES: unknown[] = ['chunk', 'document', 'table'];
const PDF_FIELDS = 'record_type status source_url document_id chunk_index heading_path page_start page_end'.split(' ');

const getUrlFields = (preset: Preset, { urlField }: ReadingOptions): string[] =>
  urlField === undefined ? preset.urlFields : [urlField];

const getTitleFields = (preset: Preset, { titleField }: ReadingOptions): string[] =>
  titleField === undefined ? preset.titleFields : [titleField];

const isCrawlerRow = (row: JsonObject, options: ReadingOptions): boolean =>
  hasCrawlerFields(row) && findScalarText(row, getUrlFields(CRAWLER_PRESET, options)) !== null;

/** Without a preset each row is recognized by itself, so one input may mix crawler rows with others. */
function selectPreset(value: unknown, options: ReadingOptions): Preset {
  if (options.preset) return PRESETS[options.preset];
  return isObject(value) && isCrawlerRow(value, options) ? CRAWLER_PRESET : PRESETS.generic;
}

export const getTextFields = (options: ReadingOptions, row?: JsonObject): string[] =>
  options.htmlField === undefined ? selectPreset(row, options).textFields(options) : [options.htmlField];

export const getUrl = (row: JsonObject, options: ReadingOptions): string | null =>
  findScalarText(row, getUrlFields(selectPreset(row, options), options));

/** The status of a PDF document row that is no success. The field name is assumed, so its absence is `doubtful`. */
export function getDocumentStatus(row: JsonObject): 'failed' | 'doubtful' | undefined {
  const status = toScalarText(row.status)?.trim() ?? '';
  if (row.record_type !== 'document' || /^(ok|success(ful)?|succeeded|completed?|done)$/i.test(status))
    return undefined;
  return status ? 'failed' : 'doubtful';
}

/** The fields that a run reads, or undefined when it may need any. */
export function getRequiredFields(options: Options): string[] | undefined {
  if (options.preset === 'chat' || options.preset === 'pdf-actor-chunks') return undefined;
  const preset = options.preset ? PRESETS[options.preset] : CRAWLER_PRESET;
  const named = [options.idField, options.sourceIdField, ...options.keepFields, ...(options.locatorFields ?? [])];
  return [
    ...preset.textFields(options),
    options.htmlField ?? DEFAULT_HTML_FIELD,
    ...getUrlFields(preset, options),
    ...getTitleFields(preset, options),
    ...HTTP_STATUS_FIELDS,
    ...(options.preset ? [] : PDF_FIELDS),
    ...named.filter((field) => field !== undefined),
  ];
}

/** `htmlField` takes precedence over the preset's text fields, and those over the default HTML field. */
function readContent(
  row: JsonObject,
  preset: Preset,
  url: string | null,
  options: ReadingOptions,
): { content: Content | TextError; htmlTitle?: string } {
  let page = options.htmlField === undefined ? undefined : convertHtmlField(row, options.htmlField, url);
  if (page === undefined) {
    const content = preset.content(row, options);
    const isWebPreset = preset === PRESETS.generic || preset === CRAWLER_PRESET;
    if (content === 'NO_TEXT' && isWebPreset) page = convertHtmlField(row, DEFAULT_HTML_FIELD, url);
    if (page === undefined) return { content };
  }
  if (typeof page === 'string') return { content: page };
  return { content: requireText(new PageContent(page.markdown, options.maxChars)), htmlTitle: page.title };
}

/** Undefined for a row that the preset skips. A bare string, as in a JSON array of strings, is a text. */
export function readRecord(value: unknown, options: ReadingOptions): TextRecord | undefined {
  const preset = selectPreset(value, options);
  const row = isObject(value) ? value : { [preset.textFields(options)[0]]: value };
  if (preset.skips?.(row)) return undefined;
  const url = findScalarText(row, getUrlFields(preset, options));
  const { content, htmlTitle } = readContent(row, preset, url, options);
  return {
    row,
    content,
    id: getIdByPath(row, options.idField),
    url,
    title: findScalarText(row, getTitleFields(preset, options)) ?? htmlTitle ?? null,
    httpStatus: getHttpStatus(row),
    origin: preset.origin?.(row),
  };
}

/** The PDF preset skips rows, so it is recognized from all of the first rows and never from a single one. */
export function isPdfActorOutput(values: unknown[]): boolean {
  const isDistinctive = (row: JsonObject): boolean =>
    row.record_type === 'chunk' ? 'document_id' in row || 'chunk_index' in row : 'document_id' in row && !row.text;
  const rows = values.filter((value) => isObject(value) && PDF_RECORD_TYPES.includes(value.record_type));
  return rows.length === values.length && (rows as JsonObject[]).some(isDistinctive);
}

/** Returns the preset that fits `row`, for the advice in an error message. */
export function detectPreset(row: JsonObject, options: ReadingOptions): PresetName {
  if (PDF_RECORD_TYPES.includes(row.record_type)) return 'pdf-actor-chunks';
  return isCrawlerRow(row, options) ? 'website-content-crawler' : 'generic';
}
