// hyparquet trusts the run lengths and block sizes in a page. A corrupt one makes it loop for minutes or exhaust the heap.
import type { DataReader } from 'hyparquet';
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { readVarInt } from 'hyparquet/src/thrift.js';

/** Writers pad the last run or block. None is known to pad by more values than this. */
const MAX_PADDING_VALUES = 65_536;
const MAX_BIT_WIDTH = 32;
const LENGTH_PREFIX_BYTES = 4;

export const createReader = (bytes: Uint8Array): DataReader => ({
  view: new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength),
  offset: 0,
});

/** Checks the runs of `valueCount` values in the RLE and bit-packing hybrid encoding, without advancing the reader. */
function checkRuns({ view, offset }: DataReader, bitWidth: number, valueCount: number): void {
  if (bitWidth > MAX_BIT_WIDTH) throw new RangeError('invalid bit width');
  const reader = { view, offset };
  for (let remainingCount = valueCount; remainingCount > 0;) {
    const header = readVarInt(reader);
    const isBitPacked = (header & 1) === 1;
    const runLength = (header >>> 1) * (isBitPacked ? 8 : 1);
    if (runLength > remainingCount + MAX_PADDING_VALUES) throw new RangeError('invalid run length');
    // hyparquet consumes a byte even for an empty bit-packed run.
    reader.offset += isBitPacked ? Math.max(1, (runLength * bitWidth) / 8) : Math.ceil(bitWidth / 8);
    remainingCount -= runLength;
  }
}

/**
 * Checks repetition or definition levels, advances `reader` past them, and returns how many equal `maxLevel`.
 * Without `byteLength`, they start with their length.
 */
export function countMaxLevels(reader: DataReader, maxLevel: number, levelCount: number, byteLength?: number): number {
  if (maxLevel === 0) return levelCount;
  const bitWidth = 32 - Math.clz32(maxLevel);
  const offset = reader.offset + (byteLength === undefined ? LENGTH_PREFIX_BYTES : 0);
  checkRuns({ view: reader.view, offset }, bitWidth, levelCount);
  const levels = new Uint8Array(levelCount);
  readRleBitPackedHybrid(reader, bitWidth, levels, byteLength);
  let count = 0;
  for (let index = 0; index < levelCount; index++) if (levels[index] === maxLevel) count++;
  return count;
}

function checkDeltaHeader({ view, offset }: DataReader, valueCount: number): void {
  const reader = { view, offset };
  const [blockSize, miniblockCount] = [readVarInt(reader), readVarInt(reader)];
  const isValid = miniblockCount > 0 && blockSize > 0 && blockSize % (8 * miniblockCount) === 0;
  if (!isValid || blockSize > valueCount + MAX_PADDING_VALUES) throw new RangeError('invalid block size');
}

function readDeltaLengths(reader: DataReader, valueCount: number): Int32Array {
  checkDeltaHeader(reader, valueCount);
  const lengths = new Int32Array(valueCount);
  deltaBinaryUnpack(reader, valueCount, lengths);
  if (lengths.some((length) => length < 0 || length > reader.view.byteLength)) throw new RangeError('invalid length');
  return lengths;
}

/** Throws a RangeError if the `valueCount` values at `reader` have an impossible run, block or length. */
export function checkValues(reader: DataReader, encoding: string, valueCount: number): void {
  if (valueCount === 0) return;
  if (encoding === 'RLE') {
    checkRuns({ view: reader.view, offset: reader.offset + LENGTH_PREFIX_BYTES }, 1, valueCount);
  } else if (encoding.endsWith('_DICTIONARY')) {
    const bitWidth = reader.view.getUint8(reader.offset++);
    // With a dictionary of one value, a page may have no runs.
    if (bitWidth > 0 || reader.offset < reader.view.byteLength) checkRuns(reader, bitWidth, valueCount);
  } else if (encoding === 'DELTA_BINARY_PACKED' || encoding === 'DELTA_LENGTH_BYTE_ARRAY') {
    checkDeltaHeader(reader, valueCount);
  } else if (encoding === 'DELTA_BYTE_ARRAY') {
    const [prefixLengths, suffixLengths] = [readDeltaLengths(reader, valueCount), readDeltaLengths(reader, valueCount)];
    const getLength = (index: number): number => (index < 0 ? 0 : prefixLengths[index] + suffixLengths[index]);
    if (prefixLengths.some((length, index) => length > getLength(index - 1))) throw new RangeError('invalid prefix');
  }
}
