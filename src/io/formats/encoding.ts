import { isAscii } from 'node:buffer';
import { CleanerError } from '../../core/errors.ts';
import type { PeekableStream } from '../byte-stream.ts';
import { createParseError } from '../row.ts';
import { CARRIAGE_RETURN, countLineFeeds, LINE_FEED } from './json-bytes.ts';
import { isOtherLatinCodePage } from './other-code-pages.ts';

const BYTE_ORDER_MARKS = { 'utf-8': 'efbbbf', 'utf-16le': 'fffe', 'utf-16be': 'feff' };

/** A minified file is one line, so at most this many bytes of the first non-ASCII line are examined. */
const DETECTION_BYTES = 64 * 1024;
/** The garbled fraction of the non-ASCII words above which Windows-1252 was the wrong assumption. */
const MAX_GARBLED_WORD_RATIO = 0.2;

export interface EncodingChoice {
  /** The `encoding` option, which overrides a byte order mark. */
  requested?: string;
  /** The charset of an HTTP header or an HTML `meta` element. An unknown label is ignored. */
  declared?: string;
  /** Called with the standard name of the encoding, and again if a later line changes it. */
  onEncoding?(encoding: string): void;
}

/** Returns the standard name for a label that `TextDecoder` knows. */
function resolveEncodingLabel(label: string | undefined): string | undefined {
  try {
    return label ? new TextDecoder(label).encoding : undefined;
  } catch {
    return undefined;
  }
}

export function checkEncodingLabel(label: string | undefined): void {
  if (!label || resolveEncodingLabel(label)) return;
  throw new CleanerError('INVALID_INPUT', 'encoding: not a known encoding; try utf-8, utf-16 or windows-1252');
}

export const getCharsetParameter = (contentType = ''): string | undefined =>
  /\bcharset\s{0,9}=\s{0,9}["']?([\w.:-]+)/i.exec(contentType)?.[1];

/**
 * Converts to UTF-8. The `encoding` option, a byte order mark or a declared charset decides the encoding; otherwise
 * the first non-ASCII line does. UTF-8 is not validated here: `parseRow` reports invalid bytes with their line number.
 */
export async function* transcodeToUtf8(input: PeekableStream, choice: EncodingChoice): AsyncGenerator<Buffer> {
  checkEncodingLabel(choice.requested);
  const requested = resolveEncodingLabel(choice.requested);
  const start = (await input.peek(3)).toString('hex');
  const [bomEncoding, bomHex] = Object.entries(BYTE_ORDER_MARKS).find(([, hex]) => start.startsWith(hex)) ?? [];
  if (bomHex) input.skip(bomHex.length / 2);
  // The label `utf-16` leaves the byte order to the mark.
  const followsBom = requested?.startsWith('utf-16') && bomEncoding?.startsWith('utf-16');
  const encoding = followsBom ? bomEncoding : (requested ?? bomEncoding ?? resolveEncodingLabel(choice.declared));
  choice.onEncoding?.(encoding ?? 'utf-8');
  if (encoding === undefined) {
    const line = yield* readAsciiPrefix(input);
    if (!startsWithUtf8Line(await input.peek(DETECTION_BYTES))) {
      choice.onEncoding?.('windows-1252');
      return yield* decodeAssumedWindows1252(input, line);
    }
  }
  if (encoding === undefined || encoding === 'utf-8') return yield* input;
  const decoder = new TextDecoder(encoding);
  for await (const chunk of input) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** Returns the line number of the first non-ASCII byte. */
async function* readAsciiPrefix(input: PeekableStream): AsyncGenerator<Buffer, number> {
  let line = 1;
  for await (const chunk of input) {
    const prefix = isAscii(chunk)
      ? chunk
      : chunk.subarray(
          0,
          chunk.findIndex((byte) => byte > 0x7f),
        );
    line += countLineFeeds(prefix);
    yield prefix;
    if (prefix.length === chunk.length) continue;
    input.unread(chunk.subarray(prefix.length));
    break;
  }
  return line;
}

function startsWithUtf8Line(bytes: Buffer): boolean {
  const end = bytes.findIndex((byte) => byte === LINE_FEED || byte === CARRIAGE_RETURN);
  const isPartialLine = end === -1 && bytes.length === DETECTION_BYTES;
  try {
    const decoder = new TextDecoder('utf-8', { fatal: true });
    decoder.decode(end === -1 ? bytes : bytes.subarray(0, end), { stream: isPartialLine });
    return true;
  } catch {
    return false;
  }
}

/** Checks fixed-size blocks before they are yielded, so that the result does not depend on chunk boundaries. */
async function* decodeAssumedWindows1252(input: PeekableStream, firstLine: number): AsyncGenerator<Buffer> {
  const { isGarbled } = await import('../../text/quality/garbled-text.ts');
  const decoder = new TextDecoder('windows-1252');
  for (let block = await input.peek(DETECTION_BYTES); block.length > 0; block = await input.peek(DETECTION_BYTES)) {
    input.skip(block.length);
    const text = decoder.decode(block);
    // ASCII markup and ids would dilute the ratio.
    const nonAsciiWords = text.split(/[ \t\r\n",;]+/).filter((word) => /\P{ASCII}/u.test(word));
    if (isGarbled(nonAsciiWords.join(' '), MAX_GARBLED_WORD_RATIO) || isOtherLatinCodePage(nonAsciiWords)) {
      throw createParseError(
        firstLine,
        'is not valid UTF-8, and the file is garbled when read as Windows-1252; ' +
          'correct that line, or set the encoding option (for example windows-1250, windows-1251 or shift_jis)',
      );
    }
    yield Buffer.from(text);
  }
  input.throwIfFailed();
}
