// Defines each code point's kind and case folding.
import {
  IS_BANG,
  IS_MARKUP_SYMBOL,
  IS_PROSE_SYMBOL,
  IS_SYMBOL,
  LETTER,
  LETTER_OR_MARK,
  LOWER,
  NEWLINE,
  NUMBER,
  OTHER,
  SPACE,
  UNSPACED,
  UPPER,
} from '../../src/kernel/character-table.ts';

const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/**
 * The letters, marks and digits that Unicode 17 added. tiktoken uses Unicode 16 and classifies them as symbols, so
 * token counting does too. Nearly all are Han or Tangut, so each counts as a word.
 */
export const NEWER_THAN_TIKTOKEN =
  /[\u{1acf}-\u{1aeb}\u{88f}\u{c5c}\u{cdc}\u{a7ce}-\u{a7cf}\u{a7d2}\u{a7d4}\u{a7f1}\u{10940}-\u{10959}\u{10ec5}-\u{10ec7}\u{10efa}-\u{10efb}\u{11b60}-\u{11b67}\u{11db0}-\u{11ddb}\u{11de0}-\u{11de9}\u{16ea0}-\u{16eb8}\u{16ebb}-\u{16ed3}\u{16ff2}-\u{16ff6}\u{187f8}-\u{187ff}\u{18d09}-\u{18d1e}\u{18d80}-\u{18df2}\u{1e6c0}-\u{1e6de}\u{1e6e0}-\u{1e6f5}\u{1e6fe}-\u{1e6ff}\u{2b73a}-\u{2b73f}\u{2cea2}-\u{2cead}\u{323b0}-\u{33479}]/u;

export function computeKind(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  const kind = classifyCharacter(character);
  return kind & LETTER_OR_MARK && codePoint > 0xff && UNSPACED_SCRIPT.test(character) ? kind | UNSPACED : kind;
}

function classifyCharacter(character: string): number {
  if (character > '\xff' && NEWER_THAN_TIKTOKEN.test(character)) return OTHER | UNSPACED;
  // Not \s, which differs from tiktoken's whitespace at U+0085 and U+FEFF.
  if (!/[\p{L}\p{M}\p{N}\p{White_Space}]/u.test(character)) return OTHER;
  if (/\p{Ll}/u.test(character)) return LETTER | LOWER;
  if (/[\p{Lu}\p{Lt}]/u.test(character)) return LETTER | UPPER;
  if (/\p{L}/u.test(character)) return LETTER | UPPER | LOWER;
  if (/\p{M}/u.test(character)) return OTHER | UPPER | LOWER;
  if (/\p{N}/u.test(character)) return NUMBER;
  return character === '\n' || character === '\r' ? SPACE | NEWLINE : SPACE;
}

export function computeSymbolFlags(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  if (character === '`' || !/[-*#/%‰‱′″&!\p{S}]/u.test(character)) return 0;
  return (
    IS_SYMBOL |
    (/[-*+#>|]/.test(character) ? IS_MARKUP_SYMBOL : 0) |
    (/[-−!&*/|]/.test(character) ? IS_PROSE_SYMBOL : 0) |
    (character === '!' ? IS_BANG : 0)
  );
}

/** The round trip through upper case unifies `ß`, `ẞ` and `SS`, and `ς` with `σ`. Turkish `İ` and `ı` both become `i`. */
export function foldCase(codePoint: number): number[] {
  const lowerCase = String.fromCodePoint(codePoint).replace('İ', 'i').toLowerCase().toUpperCase().toLowerCase();
  return Array.from(lowerCase, (character) => character.codePointAt(0) ?? 0);
}
