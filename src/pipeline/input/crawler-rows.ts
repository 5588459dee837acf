// The row layouts of Website Content Crawler, RAG Web Browser, Firecrawl and Crawl4AI. Apify's CSV and XLSX exports
// flatten a path with slashes.
import { getFieldByPath } from '../../util/field-path.ts';
import { isObject, type JsonObject } from '../../util/json.ts';
import { findScalarText } from './field-values.ts';

export const CRAWLER_URL_FIELDS = ['url', 'metadata.sourceURL', 'metadata.url', 'metadata/url'];
export const CRAWLER_TITLE_FIELDS = ['metadata.title', 'metadata/title', 'title'];

export const HTTP_STATUS_FIELDS = [
  'crawl.httpStatusCode',
  'crawl/httpStatusCode',
  'metadata.statusCode',
  'status_code',
];

const FLAG_OR_NUMBER = /^(true|false|yes|no|[\d.]{1,20}%?)$/i;

/** In other data `markdown` may be a format flag or a price reduction, and must not be read instead of `text`. */
function isMarkdownBody(value: unknown): boolean {
  if (isObject(value)) return 'raw_markdown' in value;
  return value === null || (typeof value === 'string' && !FLAG_OR_NUMBER.test(value));
}

export const hasCrawlerFields = (row: JsonObject): boolean =>
  isMarkdownBody(row.markdown) ||
  getFieldByPath(row, 'metadata.sourceURL') !== undefined ||
  isObject(row.crawl) ||
  'crawl/httpStatusCode' in row ||
  'crawl.httpStatusCode' in row;

/** Crawl4AI's `markdown` is an object with several variants. */
export const getMarkdownField = (row: JsonObject): string =>
  getFieldByPath(row, 'markdown.raw_markdown') === undefined ? 'markdown' : 'markdown.raw_markdown';

/** The status with which a crawled page was served, or 0. In other data, a `status_code` may mean anything. */
export const getHttpStatus = (row: JsonObject): number =>
  hasCrawlerFields(row) ? Number(findScalarText(row, HTTP_STATUS_FIELDS)) || 0 : 0;
