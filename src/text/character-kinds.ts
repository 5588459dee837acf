import { BLOCK_BITS, BLOCK_MASK } from '../kernel/character-table.ts';
import { getThreadKernel, loadCharacterTable } from './encoded-text.ts';

export { LETTER_OR_MARK, NUMBER, OTHER, SPACE, UNSPACED } from '../kernel/character-table.ts';

let table: Int32Array | undefined;

function createTableView(): Int32Array {
  const kernel = getThreadKernel();
  return kernel.int32s.subarray(loadCharacterTable(kernel) / 4);
}

/** Returns the set of kind bits of `codePoint`; see kernel/character-table.ts. */
export function getCharacterKind(codePoint: number): number {
  table ??= createTableView();
  return table[table[codePoint >> BLOCK_BITS] + (codePoint & BLOCK_MASK)] & 0xff;
}
