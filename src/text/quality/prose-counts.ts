import * as layout from '../../kernel/prose-layout.ts';
import type { EncodedText } from '../encoded-text.ts';
import type { Block } from '../markdown/blocks.ts';
import type { ParsedText } from '../parsed-text.ts';
import { isProseBlock } from './sentences.ts';

/** Counts over the prose of a text: all but code, tables, link targets, tags and Markdown syntax. */
export interface ProseCounts {
  /** Of scripts that are written with spaces, and of those that are not. */
  spacedLetters: number;
  unspacedLetters: number;
  digits: number;
  symbols: number;
  punctuation: number;
  /** Runs between whitespace that hold more than punctuation. */
  words: number;
  letteredWords: number;
  links: number;
  linkLetters: number;
  /** Characters that are typical of garbled text. */
  suspects: number;
  /** Of the lines that have a word. A line is repeated if an equal line precedes it. */
  distinctLines: number;
  distinctLineBytes: number;
  repeatedLines: number;
  repeatedLineBytes: number;
  /** The UTF-16 length of the other blocks. */
  verbatimLength: number;
}

export function measureProse(parsed: ParsedText): ProseCounts {
  const { blocks, text } = parsed;
  return parsed.withUtf8((utf8) => measureBlocks(utf8, blocks, utf8.length === text.length));
}

function measureBlocks({ kernel, address }: EncodedText, blocks: readonly Block[], isAscii: boolean): ProseCounts {
  const { int32s, scratchAddress } = kernel;
  // The start and end of each run of prose blocks follow the output.
  const rangesIndex = scratchAddress / 4 + layout.OUTPUT_LENGTH;
  let rangeCount = 0;
  let verbatimLength = 0;
  let isInRun = false;
  for (const block of blocks) {
    const isProse = isProseBlock(block);
    if (isProse && !isInRun) int32s[rangesIndex + 2 * rangeCount++] = block.start;
    if (isProse) int32s[rangesIndex + 2 * rangeCount - 1] = block.end;
    else verbatimLength += block.end - block.start;
    isInRun = isProse;
  }
  const roles = kernel.loadTable('prose-roles.bin');
  const lineTable = kernel.reserveRegion('prose-lines', 8 << layout.LINE_TABLE_BITS);
  kernel.functions.measureProse(address, isAscii, 4 * rangesIndex, rangeCount, roles, lineTable, scratchAddress);
  const getCount = (index: number): number => int32s[scratchAddress / 4 + index];
  return {
    spacedLetters: getCount(layout.LETTER >> 2),
    unspacedLetters: getCount(layout.UNSPACED_LETTER >> 2),
    digits: getCount(layout.DIGIT >> 2),
    symbols: getCount(layout.SYMBOL >> 2),
    punctuation: getCount(layout.PUNCTUATION >> 2),
    words: getCount(layout.WORD_COUNT),
    letteredWords: getCount(layout.LETTERED_WORD_COUNT),
    links: getCount(layout.LINK_COUNT),
    linkLetters: getCount(layout.LINK_LETTER_COUNT),
    suspects: getCount(layout.SUSPECT_COUNT),
    distinctLines: getCount(layout.DISTINCT_LINE_COUNT),
    distinctLineBytes: getCount(layout.DISTINCT_LINE_BYTES),
    repeatedLines: getCount(layout.REPEATED_LINE_COUNT),
    repeatedLineBytes: getCount(layout.REPEATED_LINE_BYTES),
    verbatimLength,
  };
}
