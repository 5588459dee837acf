import { type Block, isCodeBlock } from '../markdown/blocks.ts';
import { findCodeSpans } from '../markdown/code.ts';
import {
  findLineEnd,
  findLineStart,
  findMatchEnd,
  findRangeAt,
  findRangeIndex,
  type Range,
} from '../markdown/ranges.ts';
import type { ParsedText } from '../parsed-text.ts';

const WHITESPACE = /[ \t]*/y;
const INDENTATION = /[ \t>]*/y;
const CODE_INDENTATION = / {4}|\t/;
const NON_BLANK_NEXT_LINE = /\n[ \t]*[^ \t\n]/y;
const HARD_BREAK = '  ';

/** Removes leading and trailing whitespace. The first line keeps its indentation beside other lines, or as code. */
export function trimText(text: string): string {
  const trimmed = text.trimEnd();
  const content = trimmed.trimStart();
  if (content.length === trimmed.length) return trimmed;
  const contentStart = trimmed.length - content.length;
  const indentation = trimmed.slice(findWhitespaceStart(trimmed, contentStart), contentStart);
  return content.includes('\n') || CODE_INDENTATION.test(indentation) ? indentation + content : content;
}

/** Collapses runs of spaces and removes trailing whitespace, wherever that cannot change how the Markdown renders. */
export function normalizeWhitespace(parsed: ParsedText, whitespaceOffsets: Int32Array): string {
  const { text } = parsed;
  let output = '';
  let copiedEnd = 0;
  let line = { end: -1, collapseStart: 0 };
  let spansBlock: Block | undefined;
  let codeSpans: Range[] = [];
  for (let index = 0, offset = 0; index < whitespaceOffsets.length; index++) {
    if (whitespaceOffsets[index] < offset) continue;
    const start = findWhitespaceStart(text, whitespaceOffsets[index]);
    const end = findMatchEnd(WHITESPACE, text, start);
    offset = end;
    const block = findRangeAt(parsed.blocks, start);
    if (block && isCodeBlock(block)) {
      offset = block.end;
      continue;
    }
    const run = text.slice(start, end);
    let replacement = run;
    if (text[end] === '\n') {
      if (block || !isBetweenIndentedCode(parsed.blocks, start)) replacement = getTrailingWhitespace(text, start, end);
    } else if (block) {
      if (start > line.end)
        line = { end: findLineEnd(text, start), collapseStart: findCollapseStart(text, start, block) };
      // Tabs without a space among them separate columns, some of which may be empty.
      if (start >= line.collapseStart && run.includes(' ')) replacement = ' ';
    }
    if (replacement === run) continue;
    if (block && block !== spansBlock) [spansBlock, codeSpans] = [block, findCodeSpans(text, block)];
    if (findRangeAt(codeSpans, start)) continue;
    output += text.slice(copiedEnd, start) + replacement;
    copiedEnd = end;
  }
  return copiedEnd === 0 ? text : output + text.slice(copiedEnd);
}

/** The offset from which whitespace may be collapsed in the line at `offset`. A deeply indented line may be code. */
function findCollapseStart(text: string, offset: number, block: Block): number {
  const lineStart = findLineStart(text, offset);
  const indentationEnd = findMatchEnd(INDENTATION, text, lineStart);
  if (CODE_INDENTATION.test(text.slice(lineStart, indentationEnd))) return text.length;
  return Math.max(indentationEnd, block.hasSignificantPadding ? block.contentStart : 0);
}

/** What replaces the whitespace between `start` and the line feed at `end`. */
function getTrailingWhitespace(text: string, start: number, end: number): string {
  if (start === 0 || text[start - 1] === '\n' || findMatchEnd(NON_BLANK_NEXT_LINE, text, end) === 0) return '';
  if (text.endsWith(HARD_BREAK, end)) return HARD_BREAK;
  // A backslash directly before the line feed would be a hard break.
  return text[start - 1] === '\\' ? ' ' : '';
}

function isBetweenIndentedCode(blocks: readonly Block[], offset: number): boolean {
  const next = findRangeIndex(blocks, offset);
  return blocks[next]?.kind === 'indentedCode' && blocks[next - 1]?.kind === 'indentedCode';
}

/** The start of the spaces and tabs that end at `end`. */
function findWhitespaceStart(text: string, end: number): number {
  let start = end;
  while (start > 0 && (text[start - 1] === ' ' || text[start - 1] === '\t')) start--;
  return start;
}
