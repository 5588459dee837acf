import { CleanerError } from '../../core/errors.ts';
import type { Row } from '../../core/source.ts';
import type { PeekableStream } from '../byte-stream.ts';
import {
  createNestingError,
  createParseError,
  createRecordTooLargeError,
  MAX_NESTING,
  MAX_RECORD_BYTES,
  parseRow,
} from '../row.ts';
import type { TextLayout } from './detect-format.ts';
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  countLineFeeds,
  isJsonWhitespace,
  LINE_FEED,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
} from './json-bytes.ts';
import { containsOtherRecords, type JsonWrapper } from './json-wrapper.ts';

/** Reads a JSON array, an array inside a wrapper object, or objects that span lines, one row per value. */
export async function* splitJsonDocument(
  input: PeekableStream,
  layout: Extract<TextLayout, { format: 'json' }>,
): AsyncGenerator<Row[]> {
  const splitter = new ValueSplitter(layout.shape);
  if (layout.shape === 'wrapped') {
    splitter.line += countLineFeeds(await input.peek(layout.arrayStart));
    input.skip(layout.arrayStart);
  }
  for await (const chunk of input) {
    const rows: Row[] = [];
    try {
      const consumedBytes = splitter.split(chunk, rows);
      if (consumedBytes < chunk.length) {
        input.unread(chunk.subarray(consumedBytes));
        break;
      }
    } finally {
      if (rows.length > 0) yield rows;
    }
  }
  splitter.finish();
  if (layout.shape !== 'wrapped') return;
  const rest = await input.peek(MAX_RECORD_BYTES);
  input.throwIfFailed();
  checkWrapperEnd(rest, splitter.line, layout);
}

/** `rest` must close the wrapper object and contain no other array of records, which would be lost. */
function checkWrapperEnd(rest: Buffer, line: number, wrapper: JsonWrapper): void {
  const members = parseRow({ json: Buffer.concat([Buffer.from(`${'{"":'.repeat(wrapper.depth)}0`), rest]), line });
  if (!containsOtherRecords(members, wrapper.textFields)) return;
  throw new CleanerError(
    'SOURCE_PARSE_ERROR',
    `a second array of records follows line ${line}; save each array in its own file`,
  );
}

const isPunctuation = (byte: number): boolean =>
  byte === COMMA ||
  byte === COLON ||
  byte === OPEN_BRACE ||
  byte === CLOSE_BRACE ||
  byte === OPEN_BRACKET ||
  byte === CLOSE_BRACKET;

/** Finds where values end and copies them without the space between their tokens. `parseRow` checks the rest. */
class ValueSplitter {
  line = 1;
  readonly #shape: 'array' | 'wrapped' | 'objects';
  #state: 'before array' | 'before value' | 'in value' | 'after value' | 'after array';
  #valueLine = 0;
  #depth = 0;
  #inString = false;
  #isEscaped = false;
  #followsWhitespace = false;
  #lastByte = COMMA;
  #pendingPieces: Buffer[] = [];
  #pendingBytes = 0;
  #output = Buffer.alloc(0);
  #outputLength = 0;

  constructor(shape: 'array' | 'wrapped' | 'objects') {
    this.#shape = shape;
    this.#state = shape === 'objects' ? 'before value' : 'before array';
  }

  /** Returns the number of bytes consumed: all, unless a wrapped array ended. */
  split(chunk: Buffer, rows: Row[]): number {
    // One more byte for a space left over from the chunk before.
    this.#output = Buffer.allocUnsafe(chunk.length + 1);
    this.#outputLength = 0;
    let offset = 0;
    while (offset < chunk.length) {
      if (this.#state === 'in value') offset = this.#readValue(chunk, offset, rows);
      else if (this.#state === 'after array' && this.#shape === 'wrapped') break;
      else if (this.#readBetweenValues(chunk[offset])) offset++;
    }
    return offset;
  }

  finish(): void {
    if (this.#state === 'in value') throw createParseError(this.#valueLine, 'starts a record that is truncated');
    if (this.#shape !== 'objects' && this.#state !== 'after array') {
      throw createParseError(this.line, 'ends the file before the array is closed, so the file is truncated');
    }
  }

  /** Returns false for the first byte of a value. */
  #readBetweenValues(byte: number): boolean {
    if (byte === LINE_FEED) this.line++;
    if (isJsonWhitespace(byte)) return true;
    const inArray = this.#shape !== 'objects';
    if (this.#state === 'before array' || this.#state === 'after array') {
      if (byte !== OPEN_BRACKET) throw createParseError(this.line, 'has text after the end of the JSON array');
      this.#state = 'before value';
    } else if (byte === COMMA && this.#state === 'after value') {
      this.#state = 'before value';
    } else if (byte === CLOSE_BRACKET && inArray) {
      this.#state = 'after array';
    } else if (inArray && this.#state === 'after value') {
      throw createParseError(this.line, 'is not valid JSON: a comma is missing between two records');
    } else if (byte !== OPEN_BRACE && (!inArray || (byte !== OPEN_BRACKET && isPunctuation(byte)))) {
      throw createParseError(this.line, 'is not valid JSON: a record should start here');
    } else {
      this.#state = 'in value';
      this.#valueLine = this.line;
      this.#lastByte = COMMA;
      return false;
    }
    return true;
  }

  #readValue(chunk: Buffer, startOffset: number, rows: Row[]): number {
    const start = this.#outputLength;
    const end = this.#copyValue(chunk, startOffset);
    const piece = this.#output.subarray(start, this.#outputLength);
    this.#pendingBytes += piece.length;
    if (this.#pendingBytes > MAX_RECORD_BYTES) throw createRecordTooLargeError(this.#valueLine);
    if (this.#state === 'in value') {
      this.#pendingPieces.push(piece);
    } else {
      const json = this.#pendingPieces.length === 0 ? piece : Buffer.concat([...this.#pendingPieces.splice(0), piece]);
      rows.push({ json, line: this.#valueLine });
      this.#pendingBytes = 0;
    }
    return end;
  }

  #copyValue(chunk: Buffer, startOffset: number): number {
    let offset = startOffset;
    while (offset < chunk.length) {
      if (this.#inString) {
        offset = this.#copyString(chunk, offset);
        continue;
      }
      const byte = chunk[offset];
      if (this.#depth === 0 && (byte === COMMA || byte === CLOSE_BRACKET || isJsonWhitespace(byte))) {
        this.#state = 'after value';
        break;
      }
      offset++;
      if (isJsonWhitespace(byte)) {
        if (byte === LINE_FEED) this.line++;
        this.#followsWhitespace = true;
        continue;
      }
      // Joining `1 2` into `12` would hide a syntax error.
      if (this.#followsWhitespace && !isPunctuation(byte) && !isPunctuation(this.#lastByte))
        this.#output[this.#outputLength++] = SPACE;
      this.#followsWhitespace = false;
      this.#lastByte = byte;
      this.#output[this.#outputLength++] = byte;
      if (byte === QUOTE) {
        this.#inString = true;
      } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        if (++this.#depth > MAX_NESTING) throw createNestingError(this.line);
      } else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --this.#depth <= 0) {
        this.#depth = 0;
        this.#state = 'after value';
        break;
      }
    }
    return offset;
  }

  #copyString(chunk: Buffer, startOffset: number): number {
    const output = this.#output;
    let outputLength = this.#outputLength;
    let isEscaped = this.#isEscaped;
    let offset = startOffset;
    while (offset < chunk.length) {
      const byte = chunk[offset++];
      output[outputLength++] = byte;
      if (byte === LINE_FEED) throw createParseError(this.line, 'is not valid JSON: it ends inside a string');
      if (isEscaped) {
        isEscaped = false;
      } else if (byte === BACKSLASH) {
        isEscaped = true;
      } else if (byte === QUOTE) {
        this.#inString = false;
        break;
      }
    }
    this.#outputLength = outputLength;
    this.#isEscaped = isEscaped;
    return offset;
  }
}
