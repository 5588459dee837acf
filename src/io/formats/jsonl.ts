import type { Row } from '../../core/source.ts';
import { asBuffer } from '../byte-stream.ts';
import { createRecordTooLargeError, MAX_RECORD_BYTES } from '../row.ts';
import { CARRIAGE_RETURN, isJsonWhitespace, LINE_FEED } from './json-bytes.ts';

/** Not an object literal: V8 would see that the first rows outlive a collection, and put all in the old generation. */
class JsonLine implements Row {
  readonly json: Buffer;
  readonly line: number;

  constructor(json: Buffer, line: number) {
    this.json = json;
    this.line = line;
  }
}

/** Splits UTF-8 into rows without parsing them. Blank lines are counted but are not rows. */
export async function* splitJsonLines(bytes: AsyncIterable<Uint8Array>, lineEnd = LINE_FEED): AsyncGenerator<Row[]> {
  let line = 1;
  let pendingChunks: Buffer[] = [];
  let pendingBytes = 0;
  for await (const piece of bytes) {
    const chunk = asBuffer(piece);
    const rows: Row[] = [];
    let start = 0;
    for (let end = chunk.indexOf(lineEnd); end !== -1; end = chunk.indexOf(lineEnd, start)) {
      if (pendingBytes + end - start > MAX_RECORD_BYTES) break;
      if (pendingBytes === 0) {
        addRow(rows, chunk, start, end, line++);
      } else {
        const joined = Buffer.concat([...pendingChunks, chunk.subarray(0, end)]);
        addRow(rows, joined, 0, joined.length, line++);
        pendingChunks = [];
        pendingBytes = 0;
      }
      start = end + 1;
    }
    if (rows.length > 0) yield rows;
    if (start < chunk.length) pendingChunks.push(chunk.subarray(start));
    pendingBytes += chunk.length - start;
    if (pendingBytes > MAX_RECORD_BYTES) throw createRecordTooLargeError(line);
  }
  const last: Row[] = [];
  addRow(last, Buffer.concat(pendingChunks), 0, pendingBytes, line);
  if (last.length > 0) yield last;
}

function addRow(rows: Row[], bytes: Buffer, start: number, end: number, line: number): void {
  // Files joined with `cat` have a byte order mark wherever one of them began.
  if (bytes[start] === 0xef && bytes[start + 1] === 0xbb && bytes[start + 2] === 0xbf) start += 3;
  while (end > start && bytes[end - 1] === CARRIAGE_RETURN) end--;
  let first = start;
  while (first < end && isJsonWhitespace(bytes[first])) first++;
  if (first < end) rows.push(new JsonLine(bytes.subarray(start, end), line));
}
