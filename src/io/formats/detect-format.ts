// biome-ignore-all lint/suspicious/noControlCharactersInRegex: file signatures contain control bytes
import { CleanerError } from '../../core/errors.ts';
import { parseJsonText } from '../../util/json.ts';
import type { PeekableStream } from '../byte-stream.ts';
import { createParseError } from '../row.ts';
import { CARRIAGE_RETURN, LINE_FEED } from './json-bytes.ts';
import { findJsonWrapper, isRecordArray, type JsonWrapper } from './json-wrapper.ts';

export type Format = 'jsonl' | 'json' | 'csv' | 'parquet' | 'xlsx' | 'warc' | 'markdown' | 'text' | 'html';

/** The format that a file name or media type suggests. It is used only when the content is ambiguous. */
export type FormatHint = 'jsonl' | 'json' | 'csv' | undefined;

export type TextLayout =
  | { format: 'jsonl'; lineEnd: number }
  | { format: 'json'; shape: 'array' | 'objects' }
  | ({ format: 'json'; shape: 'wrapped' } & JsonWrapper)
  | { format: 'csv' };

export const BINARY_OR_UTF16 = 'binary, or UTF-16 without a byte order mark (then name it with the encoding option)';
const ARCHIVE = 'an archive; unpack it and pass the file inside';
const UNSUPPORTED_SIGNATURES: [signature: RegExp, description: string][] = [
  [/^PK\x03.{27}mimetype/s, 'an OpenDocument file or an e-book; save a spreadsheet as XLSX or CSV'],
  [/^\xd0\xcf\x11\xe0/, 'a legacy or password-protected office document; save a spreadsheet as XLSX or CSV'],
  [/^(?:PK[\x03\x05\x07]|7z\xbc\xaf|Rar!\x1a|.{257}ustar(?:\0| {2}\0))/s, ARCHIVE],
  [/^(?:BZh\d1AY&SY|\xfd7zXZ)/, 'compressed with bzip2 or xz; unpack it, or compress it with gzip or zstd'],
  [/^(?:\x89PNG|\xff\xd8\xff)/, 'an image'],
  [/^%PDF-/, 'a PDF; extract its text first'],
  [/^(?:ARROW1\0|\xff{4})/, 'an Arrow file; save it as Parquet or JSONL'],
  [/^(?:\xff\xfe\0\0|\0\0\xfe\xff)/, 'UTF-32 text; save it as UTF-8'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer; fetch the data with `git lfs pull`'],
];
const WEB_PAGE = /^<(?:!doctype|!--|\?xml|html|head|body|meta|script|title|(?:div|p|h1|pre|a|table)[ >])/i;

export function createUnsupportedFormatError(description: string): CleanerError {
  return new CleanerError(
    'UNSUPPORTED_FORMAT',
    `the file is ${description}. JSONL, JSON, CSV, XLSX, Parquet and WARC are read.`,
  );
}

export function getFormatHint(name = '', contentType = ''): FormatHint {
  const match =
    /\.(jsonl|ndjson|json|csv|tsv)(?:\.gz|\.zst)?$/i.exec(name) ?? /jsonl|ndjson|json|csv|tab-sep/i.exec(contentType);
  const word = match?.at(-1)?.toLowerCase();
  if (word === undefined || word === 'json') return word;
  return word.includes('json') ? 'jsonl' : 'csv';
}

/** Throws UNSUPPORTED_FORMAT for the signature of an unsupported format. */
export async function detectBinaryFormat(input: PeekableStream): Promise<'parquet' | 'xlsx' | 'warc' | undefined> {
  const head = (await input.peek(512)).toString('latin1');
  // A CSV header could start with the same four letters, but no control byte would follow.
  if (/^PAR1[\0-\x08\x0e-\x1f]/.test(head)) return 'parquet';
  if (/^PK\x03.{27}(?:\[Content_Types]|_rels\/|xl\/|docProps\/|customXml\/)/s.test(head)) return 'xlsx';
  if (/^WARC\/\d\.\d+\r?\nWARC-|^WARC\/\d\.\d+\r?\nContent-/i.test(head)) return 'warc';
  const unsupportedFormat = UNSUPPORTED_SIGNATURES.find(([signature]) => signature.test(head));
  if (unsupportedFormat) throw createUnsupportedFormatError(unsupportedFormat[1]);
  return undefined;
}

const SAMPLE_LINE_COUNT = 6;
const MAX_HEAD_BYTES = 4 * 1024 * 1024;
const HEAD_BYTES = [16 * 1024, 256 * 1024, MAX_HEAD_BYTES];
const JSON_ARRAY = /^\[\s*(?:[{["\]\d-]|true|false|null|$)/;

export async function detectTextLayout(
  input: PeekableStream,
  formatHint: FormatHint,
  expectedFields: string[],
): Promise<TextLayout> {
  const { head, lines } = await readHead(input);
  const text = head.trimStart();
  const [first = '', second] = lines;
  const jsonl: TextLayout = { format: 'jsonl', lineEnd: /^[^\n]*\r\{/.test(text) ? CARRIAGE_RETURN : LINE_FEED };
  if (WEB_PAGE.test(text)) throw createUnsupportedFormatError('a web page or XML; a URL must point to the file itself');
  if (/^(?:[^\0]\0){2}|^(?:\0[^\0]){2}/.test(head)) throw createUnsupportedFormatError(BINARY_OR_UTF16);
  if (formatHint === 'csv' && !/^(?:\{\s*"|\[\s*[{["])/.test(text)) return createCsvLayout(head, lines);
  if (text === '' || (first !== '[' && hasStandaloneRecord(lines))) return jsonl;
  if (JSON_ARRAY.test(text)) return { format: 'json', shape: 'array' };
  if (text.startsWith('{')) {
    const spansLines = second !== undefined && (/[{[,:]$/.test(first) || /^[",}]/.test(second));
    const mayBeWrapper = spansLines || (second === undefined && formatHint !== 'jsonl');
    const wrapper = mayBeWrapper ? findJsonWrapper(await input.peek(MAX_HEAD_BYTES), expectedFields) : undefined;
    if (wrapper) return { format: 'json', shape: 'wrapped', ...wrapper };
    return spansLines ? { format: 'json', shape: 'objects' } : jsonl;
  }
  const firstNonComment = lines.find((line) => !/^(?:\/\/|\/?\*|#)/.test(line)) ?? '';
  if (firstNonComment !== first && /^(?:\[\s*\{|[[{]$)/.test(firstNonComment)) {
    throw createParseError(1, 'is a comment, which JSON does not allow; remove it');
  }
  const hasColumns = /[,;\t|]/.test(first) && !/[{}]/.test(first) && second !== undefined;
  if (formatHint !== undefined && !hasColumns && !first.startsWith('```') && !isBinary(head)) return jsonl;
  return createCsvLayout(head, lines);
}

function createCsvLayout(head: string, lines: string[]): TextLayout {
  if (isBinary(head)) throw createUnsupportedFormatError('binary');
  if (lines[0]?.startsWith('```'))
    throw createParseError(1, 'is a Markdown code fence; remove it and the one at the end');
  return { format: 'csv' };
}

export function isBinary(head: string): boolean {
  const start = head.slice(0, 1024);
  const controls = start.match(/[\x01-\x08\x0e-\x19]/g)?.length ?? 0;
  return /^[^\r\n]*\0/.test(start) || controls > 4 + start.length / 32;
}

/** The start of the file as Latin-1, so that offsets count bytes, and its first lines that are not blank. */
async function readHead(input: PeekableStream): Promise<{ head: string; lines: string[] }> {
  let head = '';
  let lines: string[] = [];
  for (const length of HEAD_BYTES) {
    head = (await input.peek(length)).toString('latin1');
    const found = head.matchAll(/\S[^\r\n]*/g).take(SAMPLE_LINE_COUNT);
    lines = found.map(([line]) => line.trimEnd()).toArray();
    if (head.length < length || lines.length === SAMPLE_LINE_COUNT) break;
  }
  return { head, lines };
}

/** Inside one JSON document, a line that is a whole value is always followed by a comma or a closing bracket. */
function hasStandaloneRecord(lines: string[]): boolean {
  if (lines.length < 2) return false;
  // A line such as `[7]` is as likely to lie inside a CSV cell.
  const record = lines[0].startsWith('[') ? /^(?:\{\s*".*\}|\[.*\])$/ : /^\{\s*".*\}$/;
  return lines.slice(0, SAMPLE_LINE_COUNT - 1).some((line, index) => {
    const value = record.test(line) && !/^[,\]}]/.test(lines[index + 1] ?? '') ? parseJsonText(line) : undefined;
    // Arrays of records, one per line, are concatenated JSON files.
    return value !== undefined && line !== '[]' && !isRecordArray(value);
  });
}
