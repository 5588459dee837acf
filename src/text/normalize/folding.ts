import { type Block, isCodeBlock } from '../markdown/blocks.ts';
import { findCodeSpans } from '../markdown/code.ts';
import {
  findLineEnd,
  findLineStart,
  findMatchRanges,
  findRangeIndex,
  mergeRanges,
  type Range,
  replaceOutsideRanges,
} from '../markdown/ranges.ts';
import type { ParsedText } from '../parsed-text.ts';

/**
 * The compatibility characters that are replaced by their NFKC form, by decomposition class (UAX #44).
 * No character of these classes is: <font> (ℝ), <super> (²), <sub> (₂), <fraction> (½), <circle> (①), <square> (㎡),
 * <small> (﹟) and <vertical> (︵).
 */
const FOLDED_CHARACTERS = [
  // <noBreak>: the spaces and the hyphen.
  String.raw`\xa0\u2007\u2011\u202f`,
  // <compat>: spaces, the ellipsis, Latin ligatures and CJK radicals. Not Ⅳ, ℃, №, µ, ⑴, ㅋ, ำ or spacing accents.
  String.raw`\u2000-\u200a\u205f\u2026\u0132\u0133\ufb00-\ufb06\u2e9f\u2ef3\u2f00-\u2fd5`,
  // <initial>, <medial>, <final> and <isolated>, but not those that become a space and a mark, or a whole phrase (ﷺ).
  String.raw`\ufb50-\ufc5d\ufc64-\ufdf9\ufdfc\ufe71\ufe77\ufe79\ufe7b\ufe7d\ufe7f-\ufefc`,
  // <wide> and <narrow>, but not Hangul letters, which would compose, or ￣, which would become a space and a mark.
  String.raw`\u3000\uff01-\uff9d\uffe0-\uffe2\uffe4-\uffee`,
].join('');
/** A half-width voicing mark is folded only with its kana: alone, as in an emoticon, it would become a combining mark. */
export const FOLDABLE = new RegExp(String.raw`[${FOLDED_CHARACTERS}](?:(?<=[\uff66-\uff9d])[\uff9e\uff9f])?`, 'g');
/** Folded, this decorative line would open a code fence. */
const FULL_WIDTH_FENCE = /^[ \t]*(?:～{3,}|｀{3,})/gm;
/** Unfenced code: an indented line in an unindented paragraph, outside lists. */
const INDENTED_LINE = /\n(?: {4}|\t)[^\n]*/g;

/** Sorting marks takes quadratic time, and no language stacks more than 30 (UAX #15, "Stream-Safe Text Format"). */
const LONG_MARK_RUN = /\p{M}{31,4096}/gu;
/** A cheap precondition: characters that are neither Latin nor the common ones of East Asia. */
const POSSIBLE_MARK = String.raw`[\u0300-\u302f\u3099\u309a\ua66f-\uabff\ud800-\uffff]`;
/** Written out, because V8 skips ahead faster without a counted repeat. */
const POSSIBLE_MARK_RUN = new RegExp(POSSIBLE_MARK.repeat(31));

/** Folding this many characters between two lines costs about as much as a separate call for the second. */
const MAX_GAP_LENGTH = 200;

const foldedForms = new Map<string, string>();

/** Applies NFC and the safe compatibility folds, outside code, to the lines that have one of `foldableOffsets`. */
export function foldCharacters(parsed: ParsedText, foldableOffsets: Int32Array): string {
  const { text } = parsed;
  if (foldableOffsets.length === 0) return text;
  const findCodeInRange = createCodeFinder(parsed);
  let output = '';
  let copiedEnd = 0;
  for (const range of findLineRanges(text, foldableOffsets)) {
    const lines = text.slice(range.start, range.end);
    const folded = foldLines(lines, findCodeInRange(range));
    if (folded === lines) continue;
    output += text.slice(copiedEnd, range.start) + folded;
    copiedEnd = range.end;
  }
  return copiedEnd === 0 ? text : output + text.slice(copiedEnd);
}

/** Ordered, disjoint ranges of whole lines that cover the ascending `offsets`. */
function findLineRanges(text: string, offsets: Int32Array): Range[] {
  const ranges: Range[] = [];
  let last: Range | undefined;
  for (let index = 0; index < offsets.length; index++) {
    const offset = offsets[index];
    if (!last || offset > last.end + MAX_GAP_LENGTH) {
      last = { start: findLineStart(text, offset), end: offset };
      ranges.push(last);
    }
    if (offset >= last.end) last.end = findLineEnd(text, offset);
  }
  return ranges;
}

function foldLines(lines: string, code: Range[]): string {
  const fences = lines.includes('～～～') || lines.includes('｀｀｀') ? findMatchRanges(lines, FULL_WIDTH_FENCE) : [];
  return replaceOutsideRanges(lines, mergeRanges(code.concat(fences, findLongMarkRuns(lines))), (prose) =>
    prose.replace(FOLDABLE, getFoldedForm).normalize('NFC'),
  );
}

/** Returns a function that gives the code in a range, as offsets into it. Consecutive calls share a block's result. */
function createCodeFinder({ text, blocks }: ParsedText): (range: Range) => Range[] {
  let block: Block | undefined;
  let blockCode: Range[] = [];
  return ({ start, end }) => {
    const code: Range[] = [];
    for (let blockIndex = findRangeIndex(blocks, start); blocks[blockIndex]?.start < end; blockIndex++) {
      if (block !== blocks[blockIndex]) {
        block = blocks[blockIndex];
        blockCode = findBlockCode(text, block);
      }
      for (let index = findRangeIndex(blockCode, start); index < blockCode.length; index++) {
        const span = blockCode[index];
        if (span.start >= end) break;
        code.push({ start: Math.max(span.start, start) - start, end: Math.min(span.end, end) - start });
      }
    }
    return code;
  };
}

function findBlockCode(text: string, block: Block): Range[] {
  if (isCodeBlock(block)) return [block];
  const [spans, lines] = [findCodeSpans(text, block), findIndentedLines(text, block)];
  return lines.length === 0 ? spans : mergeRanges(spans.concat(lines));
}

function findLongMarkRuns(text: string): Range[] {
  return POSSIBLE_MARK_RUN.test(text) ? findMatchRanges(text, LONG_MARK_RUN) : [];
}

function getFoldedForm(characters: string): string {
  return foldedForms.getOrInsertComputed(characters, (key) => key.normalize('NFKC'));
}

function findIndentedLines(text: string, { kind, depth, start, end }: Block): Range[] {
  const source = kind === 'paragraph' && depth === 0 ? text.slice(start, end) : '';
  if (!source.includes('\n') || /^[\s<]/.test(source)) return [];
  return findMatchRanges(source, INDENTED_LINE).map((line) => ({ start: start + line.start, end: start + line.end }));
}
