/** A line of output without its line feed. Its long middle part is already encoded, and may be shared between lines. */
export interface CompositeLine {
  head: string;
  body: Uint8Array;
  tail: string;
}

export type Line = string | Uint8Array | CompositeLine;

export const isCompositeLine = (line: Line): line is CompositeLine =>
  typeof line !== 'string' && !ArrayBuffer.isView(line);

export function encodeLine(line: Line): Buffer {
  if (!isCompositeLine(line)) return Buffer.from(line);
  const { head, body, tail } = line;
  const bodyStart = Buffer.byteLength(head);
  const bytes = Buffer.allocUnsafe(bodyStart + body.length + Buffer.byteLength(tail));
  bytes.write(head);
  bytes.set(body, bodyStart);
  bytes.write(tail, bodyStart + body.length);
  return bytes;
}
