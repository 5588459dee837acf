// A tokenizer first splits text into pieces with a regular expression. These scanners follow the two expressions
// alternative by alternative and return where the piece at `start` ends. Positions are addresses in the text, and the
// kind of the byte at an address is at that address plus `kindsOffset`.
import { LETTER, LETTER_OR_MARK, LOWER, NEWLINE, NUMBER, OTHER, SPACE, UPPER } from '../../character-table';
import { getUtf8Width } from '../characters';

export const SPACE_BYTE = 0x20;
export const APOSTROPHE = 0x27;
export const SLASH = 0x2f;

function getByte(address: usize): i32 {
  return load<u8>(address);
}

function findRunEnd(start: usize, kindsOffset: usize, kind: i32): usize {
  let address = start;
  while (true) {
    const matches = v128.and(v128.load(address + kindsOffset), i8x16.splat(<i8>kind));
    const mismatches = i8x16.bitmask(i8x16.eq(matches, i8x16.splat(0)));
    if (mismatches !== 0) return address + ctz(mismatches);
    address += 16;
  }
}

/** Backtracks to just after the last character of `kind`; returns `end` if there is none. */
function backtrackToKind(start: usize, end: usize, kindsOffset: usize, kind: i32): usize {
  for (let address = end; address > start; address--) if (getByte(address - 1 + kindsOffset) & kind) return address;
  return end;
}

/** `(?i:'s|'t|'re|'ve|'m|'ll|'d)?`, where tiktoken's case folding also takes `ſ` for an s. */
function findContractionEnd(start: usize): usize {
  if (getByte(start) !== APOSTROPHE) return start;
  const first = getByte(start + 1) | 0x20;
  if (first === 0x73 || first === 0x74 || first === 0x6d || first === 0x64) return start + 2; // s t m d
  const pair = <i32>load<u16>(start + 1);
  const lowerCase = pair | 0x2020;
  return lowerCase === 0x6572 || lowerCase === 0x6576 || lowerCase === 0x6c6c || pair === 0xbfc5 // re ve ll ſ
    ? start + 3
    : start;
}

/** `\p{N}{1,3}` */
function findDigitsEnd(start: usize, kindsOffset: usize): usize {
  let end = start;
  for (let count = 0; count < 3 && getByte(end + kindsOffset) & NUMBER; count++) end += getUtf8Width(getByte(end));
  return end;
}

/** `\s*[\r\n]+|\s+(?!\S)|\s+`: up to the last line end, or else all but the last space, which starts the next piece. */
function findWhitespaceEnd(start: usize, kindsOffset: usize): usize {
  const end = findRunEnd(start, kindsOffset, SPACE);
  const linesEnd = backtrackToKind(start, end, kindsOffset, NEWLINE);
  if (getByte(linesEnd - 1 + kindsOffset) & NEWLINE || getByte(end + kindsOffset) === 0) return linesEnd;
  let lastSpace = end - 1;
  while ((getByte(lastSpace) & 0xc0) === 0x80) lastSpace--;
  return lastSpace > start ? lastSpace : end;
}

/** The alternatives after words: digits, ` ?OTHER+[\r\n]*` (o200k also takes `/` in that tail), whitespace. */
function findNonWordEnd(start: usize, kindsOffset: usize, takesSlash: bool): usize {
  if (getByte(start + kindsOffset) & NUMBER) return findDigitsEnd(start, kindsOffset);
  const symbolsStart = getByte(start) === SPACE_BYTE ? start + 1 : start;
  if (!(getByte(symbolsStart + kindsOffset) & OTHER)) return findWhitespaceEnd(start, kindsOffset);
  let end = findRunEnd(symbolsStart, kindsOffset, OTHER);
  while (getByte(end + kindsOffset) & NEWLINE || (takesSlash && getByte(end) === SLASH)) end++;
  return end;
}

/** Skips `[^\r\n\p{L}\p{N}]?`, where `wordKind` is what a word consists of. */
function skipWordPrefix(start: usize, kindsOffset: usize, wordKind: i32): usize {
  return getByte(start + kindsOffset) & (wordKind | NUMBER | NEWLINE) ? start : start + getUtf8Width(getByte(start));
}

/** Words are `PREFIX(UPPER*LOWER+|UPPER+LOWER*)CONTRACTION?`. */
export function findO200kPieceEnd(start: usize, kindsOffset: usize): usize {
  const wordStart = skipWordPrefix(start, kindsOffset, LETTER_OR_MARK);
  if (!(getByte(wordStart + kindsOffset) & LETTER_OR_MARK)) return findNonWordEnd(start, kindsOffset, true);
  const upperCaseEnd = findRunEnd(wordStart, kindsOffset, UPPER);
  const end = findRunEnd(upperCaseEnd, kindsOffset, LOWER);
  return findContractionEnd(end === upperCaseEnd ? backtrackToKind(wordStart, end, kindsOffset, LOWER) : end);
}

/** Words are `CONTRACTION` and `PREFIX\p{L}+`. */
export function findCl100kPieceEnd(start: usize, kindsOffset: usize): usize {
  const contractionEnd = findContractionEnd(start);
  if (contractionEnd > start) return contractionEnd;
  const wordStart = skipWordPrefix(start, kindsOffset, LETTER);
  return getByte(wordStart + kindsOffset) & LETTER
    ? findRunEnd(wordStart, kindsOffset, LETTER)
    : findNonWordEnd(start, kindsOffset, false);
}
