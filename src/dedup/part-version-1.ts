import { SIGNATURE_LENGTH } from '../text/minhash.ts';
import { encodeRecord } from './record-encoding.ts';

const COUNT_BYTES = 4;
const HASH_BYTES = 16;
const RECORD_BYTES = HASH_BYTES + SIGNATURE_LENGTH * 2;

type Label = [position: number, id: string | null, url: string | null, kept: boolean, hasSignature: boolean];

/**
 * Yields the records of a part of format version 1 in the current encoding. Such a part is little-endian: the record
 * count, each record's hash and signature, then a JSON array of their labels.
 */
export function* migratePart(part: Buffer): Generator<Buffer> {
  const labelsOffset = COUNT_BYTES + part.readUInt32LE() * RECORD_BYTES;
  // A copy, because typed arrays need aligned memory.
  const { buffer } = new Uint8Array(part.subarray(COUNT_BYTES, labelsOffset));
  const labels: Label[] = JSON.parse(part.toString('utf8', labelsOffset));
  for (const [index, [position, id, url, kept, hasSignature]] of labels.entries()) {
    const offset = index * RECORD_BYTES;
    const hash = new Uint32Array(buffer, offset, HASH_BYTES / 4);
    const signature = hasSignature ? new Uint16Array(buffer, offset + HASH_BYTES, SIGNATURE_LENGTH) : undefined;
    yield encodeRecord({ hash, signature, digest: undefined, id, url }, position, kept);
  }
}
