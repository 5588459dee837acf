// Features of a block that follow from the first-pass probabilities of the blocks around it.
import type { FeatureTable } from './feature-table.ts';
import { type BlockRange, BlockSums, type PageStructure, SCALE_NAMES, sumByPath } from './page-structure.ts';

const SCALE_FEATURES = SCALE_NAMES.map((scale) => ({
  score: `${scale}Score`,
  contentRatio: `${scale}ContentRatio`,
}));

/** Returns the container with the greatest excess of expected content over expected boilerplate. */
export function findContentRange({ containers, lengths }: PageStructure, contentLengths: BlockSums): BlockRange {
  let [bestRange, bestExcess] = [containers[0].element, Number.NEGATIVE_INFINITY];
  for (const { element } of containers) {
    const excess = contentLengths.sumWithin(element) - 0.4 * lengths.sumWithin(element);
    if (excess > bestExcess) [bestRange, bestExcess] = [element, excess];
  }
  return bestRange;
}

/** Below this first-pass probability a block is not scored again. This holds for most of a page's menus. */
const MIN_RESCORED_PROBABILITY = 0.02;

/** Appends to the columns that `table` already has. Returns the rows that it wrote, which always include row 0. */
export function addContextFeatures(
  table: FeatureTable,
  structure: PageStructure,
  probabilities: Float32Array,
): number[] {
  const rows = [0];
  for (let row = 1; row < table.rowCount; row++) if (probabilities[row] >= MIN_RESCORED_PROBABILITY) rows.push(row);
  const { blocks, ancestries, lengths, pathLengths } = structure;
  const firstColumn = table.names.length;
  const contentLengths = new BlockSums(blocks.length, (index) => probabilities[index] * blocks[index].length);
  const contentRange = findContentRange(structure, contentLengths);
  const pathContentLengths = sumByPath(structure, (index) => contentLengths.sumRange(index, index + 1));
  const addScore = (name: string, start: number, end: number): void =>
    table.addRatio(name, contentLengths.sumRange(start, end), lengths.sumRange(start, end));

  for (const index of rows) {
    const { scales, repeatedGroup, group, headingScope, pathId } = ancestries[blocks[index].containerIndex];
    table.seekCell(index, firstColumn);
    addScore('score', index, index + 1);
    addScore('previousScore', index - 1, index);
    addScore('nextScore', index + 1, index + 2);
    addScore('followingScore', index + 1, index + 6);
    addScore('surroundingScore', index - 20, index + 21);
    addScore('siblingScore', group.blockStart, group.blockEnd);
    addScore('repeatedGroupScore', repeatedGroup?.blockStart ?? 0, repeatedGroup?.blockEnd ?? 0);
    addScore('headingScopeScore', headingScope.blockStart, headingScope.blockEnd);
    addScore('contentRangeScore', contentRange.blockStart, contentRange.blockEnd);
    for (let scale = 0; scale < scales.length; scale++) {
      const range = scales[scale];
      addScore(SCALE_FEATURES[scale].score, range.blockStart, range.blockEnd);
      table.addRatio(SCALE_FEATURES[scale].contentRatio, contentLengths.sumWithin(range), contentLengths.total);
    }
    table.addRatio('pathScore', pathContentLengths[pathId], pathLengths[pathId]);
    table.addRatio('pathContentRatio', pathContentLengths[pathId], contentLengths.total);
    table.addFlag('isInContentRange', index >= contentRange.blockStart && index < contentRange.blockEnd);
    table.addRatio('contentRangeRatio', contentLengths.sumWithin(contentRange), contentLengths.total);
    table.addRatio('precedingContentRatio', contentLengths.sumRange(0, index), contentLengths.total);
    table.addCount('followingContentLength', contentLengths.sumRange(index + 1, blocks.length) | 0);
    table.addCount('pageContentLength', contentLengths.total | 0);
  }
  return rows;
}
