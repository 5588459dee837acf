import { isUtf8 } from 'node:buffer';
import { findReferenceLabels } from '../../text/markdown/links.ts';
import { convertHeadingToPlainText } from '../../text/markdown/plain-text.ts';
import { ParsedText } from '../../text/parsed-text.ts';
import { parseJsonText } from '../../util/json.ts';
import type { ByteStream, PeekableStream } from '../byte-stream.ts';
import { createInvalidUtf8Error, createRecordTooLargeError, MAX_RECORD_BYTES } from '../row.ts';
import { BINARY_OR_UTF16, createUnsupportedFormatError, isBinary } from './detect-format.ts';
import { getCharsetParameter } from './encoding.ts';
import type { DocumentFormat } from './file-names.ts';
import { LINE_FEED } from './json-bytes.ts';

const META_SEARCH_BYTES = 16 * 1024;
const TITLE_SEARCH_CHARS = 16 * 1024;
const TABLE_SAMPLE_BYTES = 32 * 1024;
const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|$)/s;
/** A YAML or TOML entry, with the indented lines that continue its value. */
const TITLE_ENTRY = /^title[ \t]*[:=](.*(?:\n[ \t].*)*)/im;

/** Returns the charset of an HTML page's `meta` element or XML declaration. */
export async function findHtmlCharset(input: PeekableStream): Promise<string | undefined> {
  const head = (await input.peek(META_SEARCH_BYTES)).toString('latin1').replace(/<!--.*?(?:-->|$)/gs, '');
  const metaElements = head.match(/<meta\s[^<>]*/gi) ?? [];
  const charset =
    metaElements.map((element) => getCharsetParameter(element)).find(Boolean) ??
    /^<\?xml[^<>]*\sencoding=["']([\w.:-]+)/.exec(head)?.[1];
  // A declaration that is readable as ASCII cannot be UTF-16.
  return charset && /^utf-16/i.test(charset) ? 'utf-8' : charset;
}

/** Whether a `.txt` file holds JSON records or a table with a known header, as spreadsheet exports do. */
export async function containsRecords(text: PeekableStream, expectedFields: string[]): Promise<boolean> {
  const head = await text.peek(TABLE_SAMPLE_BYTES);
  if (/^\s*(?:\{\s*"|\[\s*[{"])/.test(head.toString('latin1'))) return true;
  const { findCsvHeader } = await import('./csv-header.ts');
  const header = await findCsvHeader(head, head.length < TABLE_SAMPLE_BYTES, expectedFields).catch(() => undefined);
  if (!header?.isRecognized) return false;
  // Prose can contain a line such as `Question` or `Input, output and errors`.
  return header.names.length === 1 ? header.line === 1 && /^[a-z]+$/.test(header.names[0]) : header.isRectangular;
}

/** Returns all of `utf8`, up to the record size limit. */
export async function readDocumentBytes(utf8: ByteStream): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  for await (const chunk of utf8) {
    byteCount += chunk.length;
    if (byteCount > MAX_RECORD_BYTES) throw createRecordTooLargeError(1);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Returns the record of a Markdown, text or HTML file. HTML is converted by the pipeline, on any thread. */
export async function readDocument(utf8: ByteStream, format: DocumentFormat, url: string): Promise<object> {
  const bytes = await readDocumentBytes(utf8);
  if (isBinary(bytes.toString('latin1', 0, 1024))) throw createUnsupportedFormatError(BINARY_OR_UTF16);
  if (!isUtf8(bytes)) throw createInvalidUtf8Error(findInvalidLine(bytes));
  const text = bytes.toString();
  return format === 'html' ? { url, html: text } : { url, title: findTitle(text) ?? null, text };
}

function findInvalidLine(bytes: Buffer): number {
  for (let line = 1, start = 0; ; line++) {
    const end = bytes.indexOf(LINE_FEED, start);
    if (end === -1 || !isUtf8(bytes.subarray(start, end))) return line;
    start = end + 1;
  }
}

/** Returns the `title` of the front matter, or else the first heading. */
function findTitle(text: string): string | undefined {
  const head = text.slice(0, TITLE_SEARCH_CHARS).replace(/\r\n?/g, '\n');
  const [frontMatter = '', , entries = ''] = FRONT_MATTER.exec(head) ?? [];
  const declaredTitle = parseScalar(TITLE_ENTRY.exec(entries)?.[1] ?? '');
  if (declaredTitle) return declaredTitle;
  const body = ParsedText.from(head.slice(frontMatter.length));
  const heading = body.blocks.find(({ kind }) => kind === 'heading');
  return heading && convertHeadingToPlainText(heading.title, findReferenceLabels(body));
}

/** Parses a plain, quoted or block scalar as one line. */
function parseScalar(source: string): string {
  const value = source.replace(/\s+/g, ' ').trim();
  const [, doubleQuoted, singleQuoted] = /^"((?:[^"\\]|\\.)*)"|^'((?:[^']|'')*)'/.exec(value) ?? [];
  if (doubleQuoted !== undefined) return (parseJsonText(`"${doubleQuoted}"`) as string | undefined) ?? doubleQuoted;
  if (singleQuoted !== undefined) return singleQuoted.replaceAll("''", "'");
  return /^[>|][+-]? /.test(value) ? value.slice(value.indexOf(' ') + 1) : value.replace(/(?:^| )#.*/, '');
}
