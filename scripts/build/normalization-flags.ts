// Writes the table from which the kernel's `scanForNormalization` reads the flags of each code point.
import { writeFileSync } from 'node:fs';
import { getAssetUrl } from '../../src/kernel/modules.ts';
import * as layout from '../../src/kernel/normalization-layout.ts';
import { FOLDABLE } from '../../src/text/normalize/folding.ts';
import { AFFECTED_CHARACTER } from '../../src/text/normalize/invisible-characters.ts';
import { CONTINUATION, LEAD } from '../../src/text/normalize/mojibake.ts';

/** The only character of the highest combining class, so every other non-starter is sorted before it. */
const LAST_MARK = '\u0345';
const IS_LEAD = new RegExp(LEAD);
const IS_CONTINUATION = new RegExp(CONTINUATION);

const characters = Array.from({ length: layout.FLAG_TABLE_LENGTH }, (_, codePoint) => String.fromCodePoint(codePoint));
const decompositions = characters.map((character) => [...character.normalize('NFD')]);
/** The characters that can compose with an earlier one. */
const composingCharacters = new Set(decompositions.flatMap((parts) => parts.slice(1)));

function computeFlags(character: string, codePoint: number): number {
  const [first] = decompositions[codePoint];
  const isFoldable =
    character.search(FOLDABLE) === 0 || character.normalize('NFC') !== character || composingCharacters.has(first);
  const isNonStarter = first === LAST_MARK || (LAST_MARK + first).normalize('NFD')[0] !== LAST_MARK;
  // UTF-8 has U+FFFD for a lone surrogate.
  const mayBeInvisible = AFFECTED_CHARACTER.test(character) || character === '\ufffd';
  return (
    (mayBeInvisible ? layout.MAY_BE_INVISIBLE : 0) |
    (IS_LEAD.test(character) ? layout.MOJIBAKE_LEAD : 0) |
    (IS_CONTINUATION.test(character) ? layout.MOJIBAKE_CONTINUATION : 0) |
    (isFoldable ? layout.FOLDABLE : 0) |
    (isNonStarter ? layout.NON_STARTER : 0)
  );
}

writeFileSync(getAssetUrl('normalization-flags.bin'), Uint8Array.from(characters, computeFlags));
