import { type Block, scanBlocks } from './markdown/blocks.ts';
import { findCode } from './markdown/code.ts';
import type { Range } from './markdown/ranges.ts';

export { findInlineCode } from './markdown/code.ts';
export * from './markdown/ranges.ts';

/** Whether `text` can contain a fenced code block. Much cheaper than scanning its blocks. */
export function mayContainFence(text: string): boolean {
  return text.includes('```') || text.includes('~~~');
}

export function isFencedCode(block: Block): boolean {
  return block.kind === 'fencedCode';
}

/** The fenced code blocks, in order. An unclosed fence runs to the end of its container or of the text. */
export function findFencedCode(text: string): Range[] {
  return mayContainFence(text) ? scanBlocks(text).filter(isFencedCode) : [];
}

/** The code blocks of every kind and the code spans, in order. */
export function findAllCode(text: string): Range[] {
  return findCode(text, scanBlocks(text));
}
