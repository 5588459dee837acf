// The character table of the language detector; see src/kernel/language-layout.ts.
import * as layout from '../../../src/kernel/language-layout.ts';
import { OTHER_SCRIPT, SCRIPTS } from '../../../src/text/language/scripts.ts';

const SCRIPT_PATTERNS = SCRIPTS.map(({ name }) => new RegExp(`\\p{Script=${name}}`, 'u'));
const FLAG_PATTERNS: [flag: number, pattern: RegExp][] = [
  [layout.IDENTIFIER_SYMBOL, /[\d/\\@$=]/],
  [layout.IDENTIFIER_TAIL, /[!#-&*-;=?-Z\\^_a-z~]/],
  [layout.NON_PROSE_SYMBOL, /[{}<=|/\\$;·•›→]/],
  [layout.MARKUP_OPENER, /[`~<{[\]]/],
];

/** Letters outside the BMP are ignored, since a surrogate is no letter. */
function computeCharacterClass(character: string): number {
  if (/[\p{M}\p{Lm}\p{Join_Control}]/u.test(character)) return layout.MARK;
  if (!/\p{L}/u.test(character)) return layout.NOT_A_LETTER;
  const scriptIndex = SCRIPT_PATTERNS.findIndex((pattern) => pattern.test(character));
  return scriptIndex < 0 ? OTHER_SCRIPT : scriptIndex;
}

/** Returns the contents of language-characters.bin. */
export function createCharacterTable(): Buffer {
  const entries = Int32Array.from({ length: 0x10000 }, (_, codeUnit) => {
    const character = String.fromCharCode(codeUnit);
    const flags = FLAG_PATTERNS.reduce((sum, [flag, pattern]) => (pattern.test(character) ? sum | flag : sum), 0);
    return computeCharacterClass(character) | flags | (character.toLowerCase().charCodeAt(0) << 16);
  });
  const wordsPerLetter = Float64Array.from(SCRIPTS, (script) => script.wordsPerLetter);
  return Buffer.concat([entries, wordsPerLetter].map(({ buffer }) => new Uint8Array(buffer)));
}
