import type { CodePointOffsetMap } from './offset-map.ts';
import { CUT_COST, MIN_SIZE_FRACTION, type Piece } from './piece.ts';
import type { Section } from './sections.ts';

/**
 * Merges each section below MIN_SIZE_FRACTION with the next section or, if a higher-level heading follows, with the
 * previous one. Each resulting group of blocks is chunked independently, so an edit in one moves no cut in another.
 */
export function mergeSmallSections(sections: Section[], offsetMap: CodePointOffsetMap, size: number): Piece[][] {
  const isSmall = (blocks: Piece[]): boolean =>
    offsetMap.countCodePoints(blocks[0].start, blocks[blocks.length - 1].end) < size * MIN_SIZE_FRACTION;
  const groups: Piece[][] = [];
  let pending: Piece[] = [];
  for (let index = 0; index < sections.length; index++) {
    const { level, blocks } = sections[index];
    const next = sections.at(index + 1);
    appendBlocks(pending, blocks);
    const hasBody = blocks[blocks.length - 1].kind !== 'heading';
    if (next && !hasBody) next.blocks[0].cutCost = CUT_COST.afterHeading;
    if (next && (!hasBody || (isSmall(blocks) && next.level >= level))) continue;

    const previous = groups.at(-1);
    if (previous && isSmall(pending)) appendBlocks(previous, pending);
    else if (next && isSmall(pending)) continue;
    else groups.push(pending);
    pending = [];
  }
  return groups;
}

function appendBlocks(group: Piece[], blocks: Piece[]): void {
  for (let i = 0; i < blocks.length; i++) group.push(blocks[i]);
}
