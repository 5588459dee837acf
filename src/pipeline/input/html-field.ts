// Converts the HTML in a row's field to Markdown. HTML files and WARC pages arrive as rows with the default field.
import { createRequire } from 'node:module';
import type { TextError } from '../../stages/support/text-record.ts';
import type * as Html from '../../text/html/index.ts';
import { getFieldByPath } from '../../util/field-path.ts';
import type { JsonObject } from '../../util/json.ts';

/** Without `htmlField`, this field is converted for a row that has no other text. */
export const DEFAULT_HTML_FIELD = 'html';

let converter: typeof Html | undefined;

/** Rows are read synchronously, so the converter and its parser are loaded with `require` on first use. */
function loadConverter(): typeof Html {
  converter ??= createRequire(import.meta.url)('../../text/html/index.ts') as typeof Html;
  return converter;
}

/** Returns undefined if `field` is missing, null or empty. Relative links are resolved against `url`. */
export function convertHtmlField(
  row: JsonObject,
  field: string,
  url: string | null,
): Html.ConvertedHtml | TextError | undefined {
  const html = getFieldByPath(row, field);
  if (html === undefined || html === null || html === '') return undefined;
  if (typeof html !== 'string') return 'INVALID_TEXT';
  const { convertHtmlToMarkdown, HtmlLimitError } = loadConverter();
  try {
    return convertHtmlToMarkdown(html, url ?? undefined);
  } catch (error) {
    if (error instanceof HtmlLimitError) return 'INVALID_TEXT';
    throw error;
  }
}
