// Counts the repeated lines of a document. All lines are hashed first, so that the table's cache misses overlap.
import {
  DISTINCT_LINE_BYTES,
  DISTINCT_LINE_COUNT,
  LINE_TABLE_BITS,
  REPEATED_LINE_BYTES,
  REPEATED_LINE_COUNT,
} from '../prose-layout';

/** A line's 64-bit hash, then its 32-bit length in bytes. */
const ENTRY_BYTES: usize = 12;

/** Stored in each slot of the line table, so that slots of earlier documents never match and need no clearing. */
let documentSalt: u64 = 0;

/** Writes the entry of the line from `start` to `end` at `entry`, and returns the address after it. */
export function appendLine(start: usize, end: usize, entry: usize): usize {
  // biome-ignore lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers
  const multiplier: u64 = 0x9e3779b97f4a7c15;
  let hash = <u64>(end - start);
  let address = start;
  for (; address + 8 <= end; address += 8) hash = rotl<u64>((hash ^ load<u64>(address)) * multiplier, 29);
  store<u64>(entry, (hash ^ (load<u64>(address) & (((<u64>1) << (<u64>(end - address) * 8)) - 1))) * multiplier);
  store<u32>(entry, <u32>(end - start), 8);
  return entry + ENTRY_BYTES;
}

/** The table has one line per slot, so a repeat is missed if another line took the slot in between. */
export function countRepeatedLines(entries: usize, entriesEnd: usize, lineTable: usize, output: usize): void {
  const salt = ++documentSalt;
  let totalBytes = 0;
  let repeatedBytes = 0;
  let repeatedCount = 0;
  for (let entry = entries; entry < entriesEnd; entry += ENTRY_BYTES) {
    const hash = load<u64>(entry);
    const length = load<i32>(entry, 8);
    const slot = lineTable + ((<usize>(hash >> (64 - LINE_TABLE_BITS))) << 3);
    const isRepeat = <i32>(load<u64>(slot) === hash + salt);
    store<u64>(slot, hash + salt);
    totalBytes += length;
    repeatedBytes += length * isRepeat;
    repeatedCount += isRepeat;
  }
  store<i32>(output, <i32>((entriesEnd - entries) / ENTRY_BYTES) - repeatedCount, 4 * DISTINCT_LINE_COUNT);
  store<i32>(output, totalBytes - repeatedBytes, 4 * DISTINCT_LINE_BYTES);
  store<i32>(output, repeatedCount, 4 * REPEATED_LINE_COUNT);
  store<i32>(output, repeatedBytes, 4 * REPEATED_LINE_BYTES);
}
