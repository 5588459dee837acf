import { AsyncIterReader } from 'warcio';
import { CleanerError } from '../../core/errors.ts';
import type { Row } from '../../core/source.ts';
import { addCount, type Counts } from '../../util/counts.ts';
import { formatCounts } from '../../util/format-counts.ts';
import { asBuffer, type ByteStream, PeekableStream } from '../byte-stream.ts';
import { MAX_RECORD_BYTES, serializeRecord } from '../row.ts';
import { decodeContentEncoding } from './decompress.ts';
import { findHtmlCharset, readDocumentBytes } from './document.ts';
import { getCharsetParameter, transcodeToUtf8 } from './encoding.ts';
import type { ReaderContext } from './reader-context.ts';

const MAX_HEADER_BYTES = 1024 * 1024;
const HTML_TYPE = /^(?:text\/html|application\/xhtml)/i;
const TEXT_TYPE = /^text\/(?:plain|(?:x-)?markdown)/i;
const PAGE_RECORD_TYPES = ['response', 'resource', 'conversion', 'revisit'];

interface WarcRecord {
  /** 1-based. */
  number: number;
  type: string;
  headers: Map<string, string>;
  /** The start of the block if `isOversized`. */
  block: Buffer;
  isOversized: boolean;
}

/** Yields one row per HTML or text page of a WARC or WET file. A row's `line` is the number of its WARC record. */
export async function* readWarc(input: ByteStream, context: ReaderContext): AsyncGenerator<Row[]> {
  const skippedCounts: Counts = {};
  let unreadableCount = 0;
  for await (const record of splitRecords(input)) {
    if (!PAGE_RECORD_TYPES.includes(record.type)) continue;
    const page = await readPage(record, context.encoding);
    if (typeof page === 'string') {
      addCount(skippedCounts, page);
      continue;
    }
    if ('read_error' in page) unreadableCount++;
    yield [serializeRecord(page, record.number)];
  }
  if (Object.keys(skippedCounts).length > 0)
    context.addWarning(`Skipped WARC records that are not pages: ${formatCounts(skippedCounts)}.`);
  if (unreadableCount > 0) {
    context.addWarning(`WARC pages without text because they are revisits or undecodable: ${unreadableCount}.`);
  }
}

/** warcio's own record iterator never returns from a truncated record, and ends silently at a wrong Content-Length. */
async function* splitRecords(input: ByteStream): AsyncGenerator<WarcRecord> {
  let number = 1;
  let headerBytes: number | undefined = 0;
  const createError = (problem: string): CleanerError =>
    new CleanerError('SOURCE_PARSE_ERROR', `WARC record ${number} ${problem}`);
  async function* limitHeaderBytes(): ByteStream {
    for await (const chunk of input) {
      if (headerBytes !== undefined && headerBytes > MAX_HEADER_BYTES)
        throw createError('has more than 1 MB of headers');
      if (headerBytes !== undefined) headerBytes += chunk.length;
      yield chunk;
    }
  }
  const reader = new AsyncIterReader(limitHeaderBytes(), null);
  for (let firstLine = await reader.readline(); firstLine !== ''; firstLine = await reader.readline()) {
    if (firstLine.trim() === '') continue;
    if (!firstLine.startsWith('WARC/')) throw createError('does not start where the previous Content-Length ends');
    const headers = await readHeaders(reader);
    if (!/^\d{1,15}$/.test(headers.get('content-length') ?? ''))
      throw createError('is truncated or has no Content-Length');
    const length = Number(headers.get('content-length'));
    headerBytes = undefined;
    const isOversized = length > MAX_RECORD_BYTES;
    const block = asBuffer(await reader.readSize(isOversized ? MAX_HEADER_BYTES : length));
    const skippedBytes = isOversized ? await reader.skipSize(length - block.length) : 0;
    if (block.length + skippedBytes < length) throw createError('is truncated');
    yield { number: number++, type: headers.get('warc-type')?.toLowerCase() ?? '', headers, block, isOversized };
    headerBytes = 0;
  }
}

/** Reads up to the next blank line. warcio's header parser reads past it when the terminator spans several chunks. */
async function readHeaders(reader: AsyncIterReader): Promise<Map<string, string>> {
  const headers = new Map<string, string>();
  for (let line = await reader.readline(); line.trim() !== ''; line = await reader.readline()) {
    const colon = line.indexOf(':');
    if (colon > 0) headers.set(line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim());
  }
  return headers;
}

/** Returns the page's record, or the kind of content that is skipped. */
async function readPage(record: WarcRecord, requestedEncoding: string | undefined): Promise<object | string> {
  // WARC 1.0 encloses the URI in angle brackets.
  const url = record.headers.get('warc-target-uri')?.replace(/^<(.*)>$/, '$1') ?? '';
  if (/^(?:dns|metadata|urn):/.test(url)) return 'crawler metadata';
  const { status, headers, body } = await splitHttpResponse(record);
  const page = { url, date: record.headers.get('warc-date'), crawl: status ? { httpStatusCode: status } : undefined };
  const contentType = headers.get('content-type') ?? '';
  const isHtml = HTML_TYPE.test(contentType || (record.headers.get('warc-identified-payload-type') ?? 'text/html'));
  if (status >= 300 && status < 400 && status !== 304) return 'redirect';
  if (!isHtml && !TEXT_TYPE.test(contentType) && record.type !== 'conversion') {
    return status >= 400 ? page : (/^[a-z]{1,20}\/[\w.+-]{1,80}/.exec(contentType.toLowerCase())?.[0] ?? 'other');
  }
  // A row without text tells manifest mode that the page still exists.
  if (record.type === 'revisit' || status === 304)
    return { ...page, read_error: 'the content is in an earlier capture' };
  if (record.isOversized) return { ...page, read_error: 'the page is larger than 64 MB' };
  try {
    await using content = new PeekableStream(body);
    const isHtmlPage = isHtml && record.type !== 'conversion';
    const declared = getCharsetParameter(contentType) ?? (isHtmlPage ? await findHtmlCharset(content) : undefined);
    // As in a browser, invalid bytes become U+FFFD: crawlers truncate pages in the middle of a character.
    const text = `${await readDocumentBytes(transcodeToUtf8(content, { requested: requestedEncoding, declared }))}`;
    return { ...page, [isHtmlPage ? 'html' : 'text']: text };
  } catch (error) {
    if (!(error instanceof CleanerError) || error.code === 'INVALID_INPUT') throw error;
    return { ...page, read_error: error.detail };
  }
}

/** For a record that is no HTTP response, returns status 0, its WARC headers and its whole block. */
async function splitHttpResponse(
  record: WarcRecord,
): Promise<{ status: number; headers: Map<string, string>; body: ByteStream }> {
  const reader = new AsyncIterReader([record.block], null);
  const isHttp = record.type !== 'conversion' && record.block.toString('latin1', 0, 5) === 'HTTP/';
  const status = isHttp ? Number((await reader.readline()).split(' ')[1]) || 0 : 0;
  const headers = isHttp ? await readHeaders(reader) : record.headers;
  const isChunked = /chunked/i.test(headers.get('transfer-encoding') ?? '');
  async function* readBody(): ByteStream {
    for await (const chunk of isChunked ? new AsyncIterReader(reader, null, true) : reader) yield asBuffer(chunk);
  }
  const body = new PeekableStream(readBody());
  // Some crawlers store the decoded body under the original headers.
  const isDecoded = /^(?:\xef\xbb\xbf)?\s*<[!?a-z]/i.test((await body.peek(64)).toString('latin1'));
  const contentEncoding = isDecoded ? '' : (headers.get('content-encoding') ?? '');
  return { status, headers, body: decodeContentEncoding(body, contentEncoding, MAX_RECORD_BYTES) };
}
