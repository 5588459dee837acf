// The blocks that the scanner has found. text/markdown/blocks.ts reads them, and documents their fields.
import { BLOCK_BYTES } from '../../block-layout';

@unmanaged
export class Block {
  start: i32;
  end: i32;
  contentStart: i32;
  headerEnd: i32;
  /** For a heading with an underline, the end of its text; else 0. */
  titleEnd: i32;
  kind: u8;
  level: u8;
  depth: u16;
  isClosed: bool;
  hasSignificantPadding: bool;
}

/** Where the next block will be. Its `hasSignificantPadding` may be set in advance. */
export let nextBlock = changetype<Block>(0);

export function setNextBlock(address: usize): void {
  nextBlock = changetype<Block>(address);
  nextBlock.hasSignificantPadding = false;
}

export function appendBlock(kind: i32, start: i32, end: i32, contentStart: i32, depth: i32): Block {
  const block = nextBlock;
  block.start = block.headerEnd = start;
  block.end = end;
  block.contentStart = contentStart;
  block.titleEnd = 0;
  block.kind = <u8>kind;
  block.level = 0;
  block.depth = <u16>depth;
  block.isClosed = false;
  setNextBlock(changetype<usize>(block) + BLOCK_BYTES);
  return block;
}
