// Features of a block that follow from the markup and text alone.
import { addAncestorFeatures, sumHintedLengths } from './ancestor-features.ts';
import type { FeatureTable } from './feature-table.ts';
import { PAGE_KINDS } from './page-metadata.ts';
import { type BlockRange, BlockSums, type PageStructure, SCALE_NAMES, sumByPath } from './page-structure.ts';
import { getHeadingLevel } from './tags.ts';

const PAGE_HINTS = ['product', 'post', 'article', 'card', 'comment'] as const;
const SCALE_FEATURES = SCALE_NAMES.map((scale) => ({
  length: `${scale}Length`,
  linkRatio: `${scale}LinkRatio`,
  blockLength: `${scale}BlockLength`,
  proseRatio: `${scale}ProseRatio`,
}));
const SECONDARY_HEADING =
  /\b(?:related|similar|recommend|also|more (?:from|like|stories|articles)|recent|latest|popular|trending|comments?|repl(?:y|ies)|responses|reviews|about the author|newsletter|subscribe|share|read next|tags|categories|contents|references)/i;
const SENTENCE_END = /[.!?。！？:]["”’)]?$/;
const PRICE = /[$€£¥₹] ?\d|\d ?€/;
/** Blocks that agree in this many leading characters are repeats of one another. */
const REPEAT_PREFIX_LENGTH = 64;
const MAX_LABEL_LENGTH = 40;
const NO_DISTANCE = 2 ** 16;

/** Per-block quantities that several groups of features read. */
interface TextStatistics {
  readonly texts: string[];
  /** The index of the first block with the same text. */
  readonly firstIndexes: number[];
  readonly prices: BlockSums;
}

function computeTextStatistics({ blocks }: PageStructure): TextStatistics {
  const texts = blocks.map(({ text }) => text.trim());
  const firstIndexByText = new Map<string, number>();
  return {
    texts,
    firstIndexes: texts.map((text, index) => firstIndexByText.getOrInsert(text.slice(0, REPEAT_PREFIX_LENGTH), index)),
    prices: new BlockSums(blocks.length, (index) => (blocks[index].length < 60 && PRICE.test(texts[index]) ? 1 : 0)),
  };
}

function addTextFeatures(table: FeatureTable, structure: PageStructure, { texts, firstIndexes }: TextStatistics): void {
  const { blocks, containers, lengths, headingIndex } = structure;
  const firstColumn = table.names.length;
  let secondaryHeadingIndex = -1;
  let isUnderSecondaryHeading = false;
  for (let index = 0; index < blocks.length; index++) {
    const { length, containerIndex, linkLength, emphasisLength, controlLength } = blocks[index];
    const { tag, className } = containers[containerIndex].element;
    const headingLevel = getHeadingLevel(tag);
    if (headingLevel > 0) {
      isUnderSecondaryHeading = length < MAX_LABEL_LENGTH && SECONDARY_HEADING.test(texts[index]);
      if (isUnderSecondaryHeading && index > headingIndex) secondaryHeadingIndex = index;
    }
    table.seekCell(index, firstColumn);
    table.addCount('length', length);
    table.addRatio('linkRatio', linkLength, length);
    table.addRatio('emphasisRatio', emphasisLength, length);
    table.addRatio('controlRatio', controlLength, length);
    table.addLevel('headingLevel', headingLevel);
    table.addFlag('isParagraph', tag === 'p');
    table.addFlag('isDivision', tag === 'div');
    table.addFlag('hasClass', className !== '');
    table.addFlag('endsSentence', SENTENCE_END.test(texts[index].slice(-2)));
    table.addCount('repeatDistance', index - firstIndexes[index]);
    table.addFlag('isUnderSecondaryHeading', isUnderSecondaryHeading);
    table.addCount(
      'secondaryHeadingDistance',
      secondaryHeadingIndex < 0 ? NO_DISTANCE : lengths.sumRange(secondaryHeadingIndex, index),
    );
  }
}

function addPositionFeatures(table: FeatureTable, structure: PageStructure, { prices }: TextStatistics): void {
  const { blocks, lengths, linkLengths, proseLengths, headingIndex } = structure;
  const firstColumn = table.names.length;
  const fields = new BlockSums(blocks.length, (index) => blocks[index].precedingFieldCount);
  const images = new BlockSums(blocks.length, (index) => blocks[index].precedingImageCount);
  for (let index = 0; index < blocks.length; index++) {
    table.seekCell(index, firstColumn);
    table.addCount('nearbyPriceCount', prices.sumRange(index - 4, index + 5));
    table.addCount('nearbyFieldCount', fields.sumRange(index - 3, index + 5));
    table.addCount('nearbyImageCount', images.sumRange(index - 3, index + 5));
    table.addRatio(
      'nearbyLinkRatio',
      linkLengths.sumRange(index - 3, index + 4),
      lengths.sumRange(index - 3, index + 4),
    );
    table.addRatio('precedingProseRatio', proseLengths.sumRange(0, index), proseLengths.total);
    table.addCount('followingProseLength', proseLengths.sumRange(index + 1, blocks.length));
    // Before the heading, the heading itself, on a page without one, after it.
    table.addLevel('headingSide', headingIndex < 0 ? 2 : index < headingIndex ? 0 : index === headingIndex ? 1 : 3);
    table.addCount('headingDistance', Math.abs(lengths.sumRange(Math.max(headingIndex, 0), index)));
  }
}

function addScaleFeatures(
  table: FeatureTable,
  { blocks, ancestries, lengths, linkLengths, proseLengths }: PageStructure,
): void {
  for (const [scale, names] of SCALE_FEATURES.entries()) {
    const firstColumn = table.names.length;
    let previousRange: BlockRange | undefined;
    for (let index = 0; index < blocks.length; index++) {
      const range = ancestries[blocks[index].containerIndex].scales[scale];
      if (range === previousRange) {
        table.copyPreviousRow(index, firstColumn);
        continue;
      }
      previousRange = range;
      const length = lengths.sumWithin(range);
      table.seekCell(index, firstColumn);
      table.addCount(names.length, length);
      table.addRatio(names.linkRatio, linkLengths.sumWithin(range), length);
      table.addCount(names.blockLength, (length / (range.blockEnd - range.blockStart)) | 0);
      table.addRatio(names.proseRatio, proseLengths.sumWithin(range), proseLengths.total);
    }
  }
}

function addRepetitionFeatures(table: FeatureTable, { blocks, ancestries, lengths }: PageStructure): void {
  const firstColumn = table.names.length;
  for (let index = 0; index < blocks.length; index++) {
    const { repeatedItem, repeatedGroup, group, headingScope, branchDepth } = ancestries[blocks[index].containerIndex];
    table.seekCell(index, firstColumn);
    table.addRatio('headingScopeRatio', lengths.sumWithin(headingScope), lengths.total);
    table.addLevel('branchDepth', branchDepth);
    table.addCount('siblingCount', group.memberCount);
    table.addCount('repeatedItemCount', repeatedGroup?.memberCount ?? 0);
    table.addCount('repeatedItemLength', repeatedItem ? lengths.sumWithin(repeatedItem) : 0);
    table.addCount('repeatedItemOffset', repeatedItem ? index - repeatedItem.blockStart + 1 : 0);
    table.addRatio('repeatedGroupRatio', repeatedGroup ? lengths.sumWithin(repeatedGroup) : 0, lengths.total);
  }
}

function addPathFeatures(table: FeatureTable, structure: PageStructure, { texts, firstIndexes }: TextStatistics): void {
  const { blocks, ancestries, lengths, pathLengths, metadata } = structure;
  const firstColumn = table.names.length;
  const descriptions = new BlockSums(blocks.length, (index) =>
    blocks[index].length > 25 && metadata.descriptionPrefixes.some((prefix) => texts[index].includes(prefix)) ? 1 : 0,
  );
  const blockCounts = sumByPath(structure, () => 1);
  const linkLengths = sumByPath(structure, (index) => blocks[index].linkLength);
  const repeatedLengths = sumByPath(structure, (index) => (firstIndexes[index] < index ? blocks[index].length : 0));
  for (let index = 0; index < blocks.length; index++) {
    const { pathId, scales } = ancestries[blocks[index].containerIndex];
    table.seekCell(index, firstColumn);
    table.addCount('pathBlockCount', blockCounts[pathId]);
    table.addRatio('pathRatio', pathLengths[pathId], lengths.total);
    table.addCount('pathBlockLength', (pathLengths[pathId] / blockCounts[pathId]) | 0);
    table.addRatio('pathLinkRatio', linkLengths[pathId], pathLengths[pathId]);
    table.addRatio('pathRepeatRatio', repeatedLengths[pathId], pathLengths[pathId]);
    // The number of nested scopes, from the page inwards, that contain the page's description.
    let proximity = Math.sign(descriptions.total);
    for (let scale = 1; scale < scales.length; scale++) proximity += Math.sign(descriptions.sumWithin(scales[scale]));
    table.addLevel('descriptionProximity', proximity);
  }
}

function addPageFeatures(table: FeatureTable, structure: PageStructure, { prices }: TextStatistics): void {
  const { lengths, linkLengths, proseLengths, metadata } = structure;
  const firstColumn = table.names.length;
  table.seekCell(0, firstColumn);
  table.addCount('pageProseLength', proseLengths.total >> 2);
  table.addRatio('pageLinkRatio', linkLengths.total, lengths.total);
  table.addCount('pagePriceCount', prices.total);
  for (const [index, kind] of PAGE_KINDS.entries()) table.addLevel(`${kind}Kind`, metadata.kindLevels[index]);
  for (const hint of PAGE_HINTS)
    table.addRatio(`${hint}PageRatio`, sumHintedLengths(table, structure, hint), lengths.total);
  for (let row = 1; row < table.rowCount; row++) table.copyPreviousRow(row, firstColumn);
}

/** Fills the empty `table` with a row per block of `structure`. */
export function addMarkupFeatures(table: FeatureTable, structure: PageStructure): void {
  const statistics = computeTextStatistics(structure);
  addAncestorFeatures(table, structure);
  addTextFeatures(table, structure, statistics);
  addPositionFeatures(table, structure, statistics);
  addScaleFeatures(table, structure);
  addRepetitionFeatures(table, structure);
  addPathFeatures(table, structure, statistics);
  addPageFeatures(table, structure, statistics);
}
