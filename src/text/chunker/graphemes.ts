/** No code point below this joins an adjacent one in a grapheme, except CR LF. */
const FIRST_COMBINING = 0x300;

let segmenter: Intl.Segmenter | undefined;

function getGraphemeAt(text: string, index: number): Intl.SegmentData {
  segmenter ??= new Intl.Segmenter('und', { granularity: 'grapheme' });
  return segmenter.segment(text).containing(index) as Intl.SegmentData;
}

/** The first grapheme boundary at or after `index`. `from` is a boundary that comes before it. */
export function findBoundaryAtOrAfter(text: string, from: number, index: number): number {
  for (let lookahead = 16; ; lookahead *= 4) {
    const windowEnd = Math.min(text.length, index + lookahead);
    const grapheme = getGraphemeAt(text.slice(from, windowEnd), index - from - 1);
    const end = from + grapheme.index + grapheme.segment.length;
    // The window may end inside the grapheme, or inside the surrogate pair that would extend it.
    if (end < windowEnd - 1 || windowEnd === text.length) return end;
  }
}

/** The last grapheme boundary at or before `index`. `from` is a boundary that is not after it. */
export function findBoundaryAtOrBefore(text: string, from: number, index: number): number {
  return from + getGraphemeAt(text.slice(from, index + 2), index - from).index;
}

const JOINS_PREVIOUS = 1;
const JOINS_NEXT = 2;
const joiningByCodePoint = new Map<number, number>();

function getJoiningFlags(codePoint: number): number {
  let flags = joiningByCodePoint.get(codePoint);
  if (flags === undefined) {
    const character = String.fromCodePoint(codePoint);
    flags =
      (getGraphemeAt(` ${character}`, 1).index === 0 ? JOINS_PREVIOUS : 0) |
      (getGraphemeAt(`${character} `, character.length).index === 0 ? JOINS_NEXT : 0);
    joiningByCodePoint.set(codePoint, flags);
  }
  return flags;
}

/** Whether the character at `index` forms one grapheme with a space or a full stop before it, as an accent does. */
export function joinsPrevious(text: string, index: number): boolean {
  if (index === text.length || text.charCodeAt(index) < FIRST_COMBINING) return false;
  return (getJoiningFlags(text.codePointAt(index) as number) & JOINS_PREVIOUS) !== 0;
}

/** Whether the character before `index` forms one grapheme with a space after it, as the Arabic number sign does. */
function joinsNext(text: string, index: number): boolean {
  if (index === 0 || text.charCodeAt(index - 1) < FIRST_COMBINING) return false;
  const pair = text.codePointAt(index - 2) ?? 0;
  return (getJoiningFlags(pair > 0xffff ? pair : text.charCodeAt(index - 1)) & JOINS_NEXT) !== 0;
}

/** Whether `index` holds white space that is a grapheme of its own, so that a cut may drop it. */
export function isSeparator(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  if (code > 0x20) return false;
  if (code === 0x20) return !joinsPrevious(text, index + 1) && !joinsNext(text, index);
  return code >= 0x09 && code <= 0x0d;
}

export function skipSeparators(text: string, start: number, end: number): number {
  let index = start;
  while (index < end && isSeparator(text, index)) index++;
  return index;
}

export function trimSeparators(text: string, start: number, end: number): number {
  let index = end;
  while (index > start && isSeparator(text, index - 1)) index--;
  return index;
}
