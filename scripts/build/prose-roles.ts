// Writes the table from which the kernel's `measureProse` reads the role of each code point.
import { writeFileSync } from 'node:fs';
import { LETTER_OR_MARK, NUMBER, SPACE, UNSPACED } from '../../src/kernel/character-table.ts';
import { getAssetUrl } from '../../src/kernel/modules.ts';
import * as layout from '../../src/kernel/prose-layout.ts';
import { SUSPECT_CHARACTER, SUSPECT_IN_RUN } from '../../src/text/quality/garbled-text.ts';
import { computeKind } from './character-classes.ts';

/** The punctuation of ordinary writing in any script. Any other character that is not alphanumeric is a symbol. */
const PUNCTUATION = /[\p{Terminal_Punctuation}\p{Quotation_Mark}\p{Dash}()\u3008-\u3011\u30fb¿¡\u0f0b]/u;

function getRole(character: string, kind: number): number {
  if (/[\n`[\]<{&:]/.test(character)) return layout.MARKUP;
  if (kind & SPACE) return layout.BLANK;
  if (/[\p{Cf}\p{Variation_Selector}\\*_]/u.test(character)) return layout.IGNORED;
  if (kind & UNSPACED) return layout.UNSPACED_LETTER;
  if (kind & LETTER_OR_MARK) return layout.LETTER;
  if (kind & NUMBER) return layout.DIGIT;
  return PUNCTUATION.test(character) ? layout.PUNCTUATION : layout.SYMBOL;
}

const roles = Uint8Array.from({ length: layout.ROLE_TABLE_LENGTH }, (_, codePoint) => {
  const character = String.fromCodePoint(codePoint);
  const flags = SUSPECT_CHARACTER.test(character)
    ? layout.SUSPECT
    : SUSPECT_IN_RUN.test(character)
      ? layout.SUSPECT_IN_RUN
      : 0;
  return getRole(character, computeKind(codePoint)) | flags;
});

writeFileSync(getAssetUrl('prose-roles.bin'), roles);
