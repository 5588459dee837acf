import { type JsonObject, readConversation } from '../../chat/index.ts';
import { CleanerError } from '../../core/errors.ts';
import { TEXT_FIELDS } from '../../io/formats/text-fields.ts';
import { Masker } from '../../stages/support/masker.ts';
import type { TextRecord } from '../../stages/support/text-record.ts';
import { containsPii, PII_TYPES } from '../../text/pii/index.ts';
import type { Counts } from '../../util/counts.ts';
import { getFieldByPath } from '../../util/field-path.ts';
import { formatCounts } from '../../util/format-counts.ts';
import type { Options } from '../options.ts';
import { hasCrawlerFields } from './crawler-rows.ts';
import { detectPreset, getTextFields } from './presets.ts';

export const CHECKED_ROW_COUNT = 100;
const MAX_MISSING_TEXT_RATIO = 0.2;
const MAX_LISTED_FIELDS = 30;
const MAX_READ_ERROR_CHARS = 300;
/** The fields that the directory and WARC readers give a page instead of `text`. */
const PAGE_FIELDS = ['html', 'read_error', 'crawl.httpStatusCode'];
const NON_TEXT_FIELDS = [...PAGE_FIELDS, 'title'];
const MIN_PROSE_CHARS = 40;

/** Tells a sentence from an id, a label or a URL. */
const isProse = (value: string): boolean => value.length >= MIN_PROSE_CHARS && /\S \S|\P{ASCII}/u.test(value);

/** In a CSV file without a header the keys are record text, so only keys that look like field names are shown. */
const isFieldName = (key: string): boolean =>
  /^[\p{L}_#@$][^\s]{0,30}( \S{1,20}){0,2}$/u.test(key) && !/:\/\//.test(key) && !containsPii(key, PII_TYPES);

/** Whether a row without text has a text field that is blank or null, or stands for a page that could not be read. */
function isBlankRecord({ row, content }: TextRecord, options: Options): boolean {
  const fields = [...getTextFields(options), ...PAGE_FIELDS];
  return content === 'NO_TEXT' && fields.some((field) => getFieldByPath(row, field) !== undefined);
}

/** Fails before anything is charged when the options point at fields that the first records lack. */
export function checkFields(records: TextRecord[], options: Options): void {
  let withoutText = records.filter(({ content }) => content === 'NO_TEXT' || content === 'INVALID_TEXT');
  if (withoutText.length < records.length)
    withoutText = withoutText.filter((record) => !isBlankRecord(record, options));
  if (withoutText.length <= records.length * MAX_MISSING_TEXT_RATIO) return;
  const readError = withoutText.length === records.length && records[0].row.read_error;
  if (typeof readError === 'string') {
    const cause = new Masker(options).maskValue(readError.slice(0, MAX_READ_ERROR_CHARS));
    throw new CleanerError(
      'SOURCE_PARSE_ERROR',
      `none of the first ${records.length} documents can be read. The first: ${cause}`,
    );
  }

  const present = [...new Set(records.flatMap(({ row }) => Object.keys(row)))].filter(isFieldName);
  const advice = suggestFix(withoutText[0].row, options);
  const typeHint = withoutText.some(({ content }) => content === 'INVALID_TEXT')
    ? ' (an object or a list is not text)'
    : '';
  throw new CleanerError(
    'FIELD_MISSING',
    `${withoutText.length} of the first ${records.length} records have no text in ${getTextFields(options, withoutText[0].row).join(', ')}` +
      `${typeHint}. Fields found: ${present.slice(0, MAX_LISTED_FIELDS).join(', ') || 'none'}. ${advice}.`,
  );
}

function suggestFix(row: JsonObject, options: Options): string {
  const { preset = hasCrawlerFields(row) ? detectPreset(row, options) : 'generic' } = options;
  const suggested = readConversation(row) ? 'chat' : detectPreset(row, options);
  if (suggested !== 'generic' && suggested !== preset) return `Set preset to ${suggested}`;
  if (preset === 'generic') return 'Set textFields or preset';
  const presetHint = preset === 'pdf-actor-chunks' ? 'This preset reads only rows whose record_type is chunk. ' : '';
  return `${presetHint}Set preset to generic, with textFields, to read other fields`;
}

/** For a record without text, returns `in NAME` for another field that holds text. */
export function findUnreadTextField({ row }: TextRecord): string | undefined {
  const isText = (key: string, value: unknown): boolean => {
    if (typeof value !== 'string') return key === 'messages' && Array.isArray(value);
    return TEXT_FIELDS.includes(key) ? /\S/.test(value) : isProse(value);
  };
  const field = Object.keys(row).find(
    (key) => !NON_TEXT_FIELDS.includes(key) && isText(key, row[key]) && isFieldName(key),
  );
  return field && `in ${field}`;
}

/** `counts` has the results of `findUnreadTextField` for a whole run. */
export function getUnreadTextWarnings(counts: Counts): string[] {
  const fields = formatCounts(counts);
  return fields
    ? [`textFields: records rejected as NO_TEXT have text in another field: ${fields}. Add it to textFields.`]
    : [];
}

/** A misspelled field name would otherwise produce nulls without notice. */
export function getFieldWarnings(records: TextRecord[], options: Options): string[] {
  const named = {
    textFields: options.preset === 'generic' ? options.textFields : [],
    idField: [options.idField ?? []].flat(),
    htmlField: [options.htmlField ?? []].flat(),
    urlField: [options.urlField ?? []].flat(),
    titleField: [options.titleField ?? []].flat(),
    keepFields: options.keepFields,
  };
  return Object.entries(named).flatMap(([option, fields]) =>
    fields
      .filter((field) => records.length > 0 && records.every(({ row }) => getFieldByPath(row, field) === undefined))
      .map((field) => `${option}: none of the first ${records.length} records has the field ${field}.`),
  );
}
