// Finds the piece boundaries of 64 bytes at once with bit masks.
// It handles the common contexts only and stops before any other, which piece-end.ts then scans.
import { LETTER, LOWER, NEWLINE, NUMBER, OTHER, SPACE, UPPER } from '../../character-table';
import { matchByte, matchFlag } from '../bit-masks';
import { APOSTROPHE, SLASH, SPACE_BYTE } from './piece-end';

/** For each bit of `seeds`, the first bit at or above it that is not in `run`. The addition carries through the run. */
function skipRun(seeds: u64, run: u64): u64 {
  return (seeds + run) & ~run;
}

/** Given that a piece starts at `start`, returns the mask of later piece starts that are certain; it may be 0. */
export function findPieceStarts(start: usize, kindsOffset: usize, isO200k: bool): u64 {
  const kinds = start + kindsOffset;
  const numbers = inline.always(matchFlag(kinds, NUMBER));
  const whitespace = inline.always(matchFlag(kinds, SPACE));
  const newlines = inline.always(matchFlag(kinds, NEWLINE));
  const spaces = whitespace & ~newlines;
  const apostrophes = inline.always(matchByte(start, APOSTROPHE));
  const nonAscii = inline.always(matchFlag(start, 0x80));
  const continuations = nonAscii === 0 ? 0 : nonAscii & ~inline.always(matchFlag(start, 0x40));
  let symbols = inline.always(matchFlag(kinds, OTHER));
  let letters: u64;
  let starts: u64 = 0;
  // Multibyte digits and spaces, and a line of only spaces.
  let stops = (nonAscii & (numbers | whitespace)) | (skipRun(spaces & (newlines << 1), spaces) & newlines);
  if (isO200k) {
    const upper = inline.always(matchFlag(kinds, UPPER));
    const lower = inline.always(matchFlag(kinds, LOWER));
    letters = upper | lower;
    starts = upper & ~lower & (lower << 1);
    // A contraction, a mark that follows no letter, a capital after a caseless letter, a slash that starts a line.
    stops |= (apostrophes & (letters << 1)) | (symbols & letters & ~(letters << 1)) | (starts & (upper << 1));
    if (newlines !== 0) stops |= inline.always(matchByte(start, SLASH)) & (newlines << 1);
    symbols &= ~letters;
  } else {
    letters = inline.always(matchFlag(kinds, LETTER));
    // A contraction.
    stops |= apostrophes & (letters >> 1);
  }
  // The end of the text.
  stops |= ~(letters | numbers | whitespace | symbols);

  // Symbols take one space before them, and the line ends after them.
  const symbolStarts = symbols & ~(symbols << 1) & ~(inline.always(matchByte(start, SPACE_BYTE)) << 1);
  const freeWhitespace = whitespace & ~(newlines & ~(newlines + (newlines & (symbols << 1))));
  starts |= symbolStarts | (freeWhitespace & ~(freeWhitespace << 1));
  // Whitespace splits after its last line end and before its last space.
  starts |= spaces & ((newlines << 1) | ~(whitespace >> 1));
  // A word takes the space before it, or a symbol that starts a piece.
  starts |= letters & ~(letters << 1) & ~(spaces << 1) & ~skipRun(symbolStarts << 1, continuations);
  for (
    let digits = numbers & ~(numbers << 1);
    digits !== 0;
    digits = (digits << 3) & numbers & (numbers << 1) & (numbers << 2)
  )
    starts |= digits;

  // How whitespace splits depends on what follows it, so the result ends at the last other byte before the first stop.
  const certain = ~stops & (stops - 1) & ~whitespace;
  return certain === 0 ? 0 : starts & (<u64>-1 >> clz(certain)) & ~1;
}
