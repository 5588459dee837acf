import * as layout from '../../kernel/normalization-layout.ts';
import type { EncodedText } from '../encoded-text.ts';
import { allocatePooledArray } from '../pooled-array.ts';

/** What the normalization rules may change in a text. A rule without a candidate leaves the text as it is. */
export interface Candidates {
  mayContainMojibake: boolean;
  mayContainInvisibleCharacters: boolean;
  mayContainDataUri: boolean;
  /** Of each space or tab that ends a line, or starts a run of them that is not indentation. Ascending. */
  whitespaceOffsets: Int32Array;
  /** At least one in each line that a fold or NFC changes. Ascending. */
  foldableOffsets: Int32Array;
}

const NO_OFFSETS = new Int32Array(0);

export function findCandidates({ kernel, address, length }: EncodedText): Candidates {
  const { functions, int32s, scratchAddress } = kernel;
  functions.scanForNormalization(address, length, kernel.loadTable('normalization-flags.bin'), scratchAddress);
  const output = scratchAddress / 4;
  const flags = int32s[output + layout.TEXT_FLAGS];
  return {
    mayContainMojibake: (flags & layout.MAY_BE_MOJIBAKE) !== 0,
    mayContainInvisibleCharacters: (flags & layout.MAY_BE_INVISIBLE) !== 0,
    mayContainDataUri: (flags & layout.MAY_BE_DATA_URI) !== 0,
    whitespaceOffsets: copyOffsets(int32s, output + layout.OFFSETS, int32s[output + layout.WHITESPACE_COUNT]),
    foldableOffsets: copyOffsets(int32s, output + layout.OFFSETS + length, int32s[output + layout.FOLDABLE_COUNT]),
  };
}

function copyOffsets(int32s: Int32Array, start: number, count: number): Int32Array {
  if (count === 0) return NO_OFFSETS;
  const offsets = allocatePooledArray(Int32Array, count);
  for (let index = 0; index < count; index++) offsets[index] = int32s[start + index];
  return offsets;
}
