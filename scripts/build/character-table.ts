// Writes the two-level table of character kinds and case foldings; see src/kernel/character-table.ts.
import { writeFileSync } from 'node:fs';
import {
  BLOCK_BITS,
  FOLDING_SHIFT,
  HAS_FOLDING_LIST,
  LETTER_OR_MARK,
  NUMBER,
} from '../../src/kernel/character-table.ts';
import { getAssetUrl } from '../../src/kernel/modules.ts';
import { computeKind, computeSymbolFlags, foldCase } from './character-classes.ts';

const BLOCK_COUNT = 0x110000 >> BLOCK_BITS;
const table = Array<number>(BLOCK_COUNT);

/** Returns the index at which `values` start. */
const appendValues = (values: number[]): number => table.push(...values) - values.length;

function computeEntry(codePoint: number): number {
  const kind = computeKind(codePoint);
  if (!(kind & (LETTER_OR_MARK | NUMBER))) return kind | computeSymbolFlags(codePoint);
  const folding = foldCase(codePoint);
  if (folding.length === 1) return kind | ((folding[0] - codePoint) << FOLDING_SHIFT);
  return kind | HAS_FOLDING_LIST | (appendValues([...folding, 0]) << FOLDING_SHIFT);
}

const indexesByBlock = new Map<string, number>();
for (let block = 0; block < BLOCK_COUNT; block++) {
  const entries = Array.from({ length: 1 << BLOCK_BITS }, (_, offset) => computeEntry((block << BLOCK_BITS) + offset));
  table[block] = indexesByBlock.getOrInsertComputed(entries.join(), () => appendValues(entries));
}
writeFileSync(getAssetUrl('characters.bin'), Int32Array.from(table));
