import type { ParsedText } from '../parsed-text.ts';
import { findCode } from './code.ts';
import { findMatchRanges, type Range } from './ranges.ts';

/** Bounds the search for a closing delimiter, so that unclosed ones take linear time. */
const MAX_LENGTH = 4000;
/** Pandoc's rule for `$`, which prices and shell variables do not meet: no space inside either one, no digit after. */
const INLINE_DOLLARS = String.raw`(?<!\\)\$(?![\s$])(?:[^$\n]|\n(?!\n)){1,${MAX_LENGTH}}(?<!\s)\$(?!\d)`;
const DISPLAY_DOLLARS = String.raw`\$\$[^$]{1,${MAX_LENGTH}}\$\$`;
/** A line of prose in `$ ... $` has spaces inside the delimiters too, so this form must contain a TeX command. */
const SPACED_DOLLARS = String.raw`\$ (?=[^$\n\\]{0,200}\\[a-zA-Z])[^$\n]{1,${MAX_LENGTH}} \$(?!\d)`;

/** The text between two delimiters. It ends at another `opening` too, so that failed searches do not overlap. */
const createEnclosedPattern = (opening: string, closing: string): string =>
  `${opening}(?:(?!${opening})[^]){1,${MAX_LENGTH}}?${closing}`;

const MATH = new RegExp(
  [
    DISPLAY_DOLLARS,
    INLINE_DOLLARS,
    SPACED_DOLLARS,
    createEnclosedPattern(String.raw`\\\(`, String.raw`\\\)`),
    createEnclosedPattern(String.raw`\\\[`, String.raw`\\\]`),
    createEnclosedPattern(String.raw`\\begin\{`, String.raw`\\end\{`),
  ].join('|'),
  'g',
);

/** The ordered ranges of TeX outside code: between `$`, `$$`, `\(`, `\[` or `\begin` and its closing delimiter. */
export function findMath({ text, blocks }: ParsedText): Range[] {
  const ranges: Range[] = [];
  let offset = 0;
  for (const code of [...findCode(text, blocks), { start: text.length, end: text.length }]) {
    for (const { start, end } of findMatchRanges(text.slice(offset, code.start), MATH))
      ranges.push({ start: offset + start, end: offset + end });
    offset = code.end;
  }
  return ranges;
}
