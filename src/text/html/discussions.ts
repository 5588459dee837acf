// Comments and reviews are boilerplate under an article or a product, but the main content of a thread or a review page.
import type { Container } from './blocks.ts';
import { HINT } from './hints.ts';
import { BlockSums, markSubtrees, type PageStructure } from './page-structure.ts';

/** A comment inside one of these belongs to the site's frame, such as a list of recent comments. */
const FRAME_HINTS = HINT.navigation | HINT.sidebar | HINT.related | HINT.overlay | HINT.promotion | HINT.hidden;
/** The text of a post is recognized by the names of this many containers around it. */
const SELECTOR_DEPTH = 3;
const MIN_SELECTED_RATIO = 0.3;

/** Unlike a path id, this is equal for replies at any depth of nesting. */
function getLocalSelector(containers: Container[], containerIndex: number): string {
  let selector = '';
  for (let index = containerIndex, depth = 0; index > 0 && depth < SELECTOR_DEPTH; depth++) {
    const { element, parentIndex } = containers[index];
    selector += `${element.tag}.${element.className.trimStart().split(/[\s\d]/, 1)[0]} `;
    index = parentIndex;
  }
  return selector;
}

/**
 * Selects the text of all posts that are written like selected ones. If the page says that it is a thread or a page of
 * reviews, and those outweigh the selection, selects them in any case.
 */
export function completeDiscussions(structure: PageStructure, selection: Uint8Array): void {
  const { blocks, containers, metadata, proseLengths } = structure;
  const subjectHints = (metadata.isThread ? HINT.comment : 0) | (metadata.isReviewPage ? HINT.review : 0);
  if (subjectHints === 0) return;
  const isInPost = markSubtrees(structure, ({ hints }) => (hints & subjectHints) !== 0);
  const selectedLengths = new BlockSums(blocks.length, (index) => selection[index] * blocks[index].length);
  const isInFrame = markSubtrees(
    structure,
    ({ element, hints }) =>
      ((hints & FRAME_HINTS) !== 0 || element.tag === 'aside') && selectedLengths.sumWithin(element) === 0,
  );
  const postBlocks = [...blocks.keys()].filter(
    (index) => isInPost[blocks[index].containerIndex] && !isInFrame[blocks[index].containerIndex],
  );
  const sumProse = (indexes: number[]): number =>
    indexes.reduce((sum, index) => sum + proseLengths.sumRange(index, index + 1), 0);
  for (const indexes of Map.groupBy(postBlocks, (index) =>
    getLocalSelector(containers, blocks[index].containerIndex),
  ).values()) {
    const length = sumProse(indexes);
    const isPartlySelected = sumProse(indexes.filter((index) => selection[index])) > MIN_SELECTED_RATIO * length;
    if (isPartlySelected || length > selectedLengths.total) for (const index of indexes) selection[index] = 1;
  }
}
