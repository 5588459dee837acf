// Turns per-block probabilities into a selection that has no arbitrary gaps.
import type { Container, TextBlock } from './blocks.ts';
import { findContentRange } from './context-features.ts';
import { completeDiscussions } from './discussions.ts';
import { BOILERPLATE_HINTS, HINT, SITE_FRAME_HINTS } from './hints.ts';
import { type BlockRange, BlockSums, markSubtrees, type PageStructure, sumByPath } from './page-structure.ts';
import { buildTableGrid } from './tables.ts';
import { getHeadingLevel, isPreformatted } from './tags.ts';

/** The markup that excludes a block from the main content. */
interface BoilerplateMarkup {
  hints: number;
  tags: Set<string>;
  /** A block of only buttons and form labels is excluded up to this length. */
  maxControlLength: number;
}

const FULL_PAGE_MARKUP: BoilerplateMarkup = {
  hints: BOILERPLATE_HINTS,
  tags: new Set(['nav', 'header', 'footer', 'form', 'dialog', 'figure', 'noscript']),
  maxControlLength: Number.POSITIVE_INFINITY,
};
/** For a short or plain page, where a date, a caption or the question of a form is likely to be content. */
const PLAIN_PAGE_MARKUP: BoilerplateMarkup = {
  hints: SITE_FRAME_HINTS,
  tags: new Set(['nav', 'header', 'footer', 'dialog', 'noscript']),
  maxControlLength: 12,
};
/** Documents also use these names, and `<aside>`, for notes and tables, so they count only where there are many links. */
const LINK_LIST_HINTS = HINT.navigation | HINT.breadcrumb | HINT.sidebar | HINT.related | HINT.contents;
const NAVIGATION_HINTS = (LINK_LIST_HINTS & ~HINT.contents) | HINT.footer;
// Plain prose has few links, few elements that are marked as boilerplate, and few images and form fields.
const MAX_PROSE_LINK_RATIO = 0.3;
const MAX_PROSE_MARKED_RATIO = 0.2;
const MIN_PROSE_LENGTH_PER_EMBED = 1000;
/** The weight of the mean over a block's path, which treats all posts of a thread or cards of a grid alike. */
const PATH_WEIGHT = 0.8;
const THRESHOLD_ITERATIONS = 6;
/** The trees were fitted on full pages. On a shorter page, only the markup can exclude a block. */
const MAX_SHORT_PAGE_LENGTH = 1500;
/** The same holds for a page with no site navigation and at most this fraction of its text in links. */
const MAX_PLAIN_PAGE_LINK_RATIO = 0.1;
const MIN_SELECTED_TABLE_RATIO = 0.3;

const sumSelectedLengths = (blocks: TextBlock[], selection: Uint8Array): BlockSums =>
  new BlockSums(blocks.length, (index) => selection[index] * blocks[index].length);

/** Selects the blocks above the threshold that maximizes the expected F1 score, which is half of that score. */
function applyThreshold(structure: PageStructure, blockProbabilities: Float32Array): Uint8Array {
  const { blocks, ancestries, pathLengths } = structure;
  const pathContentLengths = sumByPath(structure, (index) => blocks[index].length * blockProbabilities[index]);
  const probabilities = new Float32Array(blocks.length);
  let contentLength = 0;
  for (let index = 0; index < blocks.length; index++) {
    const { pathId } = ancestries[blocks[index].containerIndex];
    const pathMean = pathContentLengths[pathId] / pathLengths[pathId];
    probabilities[index] = PATH_WEIGHT * pathMean + (1 - PATH_WEIGHT) * blockProbabilities[index];
    contentLength += probabilities[index] * blocks[index].length;
  }
  const selection = new Uint8Array(blocks.length);
  for (let iteration = 0, threshold = 0; iteration < THRESHOLD_ITERATIONS; iteration++) {
    let overlap = 0;
    let selectedLength = 0;
    for (let index = 0; index < blocks.length; index++) {
      selection[index] = probabilities[index] >= threshold ? 1 : 0;
      selectedLength += selection[index] * blocks[index].length;
      overlap += selection[index] * blocks[index].length * probabilities[index];
    }
    threshold = overlap / (selectedLength + contentLength);
  }
  return selection;
}

/** True if the markup of `container` says that it is something other than main content. */
function isMarkedAsBoilerplate(
  { lengths, linkLengths }: PageStructure,
  { element, hints }: Container,
  markup: BoilerplateMarkup,
): boolean {
  if (hints & markup.hints & ~LINK_LIST_HINTS || markup.tags.has(element.tag)) return true;
  const mayBeLinkList = (hints & LINK_LIST_HINTS) !== 0 || element.tag === 'aside';
  return mayBeLinkList && linkLengths.sumWithin(element) > MAX_PROSE_LINK_RATIO * lengths.sumWithin(element);
}

/** Extends `range` to each ancestor that adds plain prose, so that no section of a long document is lost. */
function extendRange(structure: PageStructure, range: BlockRange): BlockRange {
  const { blocks, containers, lengths, linkLengths } = structure;
  const containsRange = ({ element }: Container): boolean =>
    element.blockStart <= range.blockStart && element.blockEnd >= range.blockEnd;
  const isMarked = markSubtrees(
    structure,
    (container) => !containsRange(container) && isMarkedAsBoilerplate(structure, container, FULL_PAGE_MARKUP),
  );
  const markedLengths = new BlockSums(blocks.length, (index) =>
    isMarked[blocks[index].containerIndex] ? blocks[index].length : blocks[index].controlLength,
  );
  const embedCounts = new BlockSums(
    blocks.length,
    (index) => blocks[index].precedingImageCount + blocks[index].precedingFieldCount,
  );
  let extended = range;
  for (const { element } of containers.filter(containsRange).reverse()) {
    const sumAdded = (sums: BlockSums): number => sums.sumWithin(element) - sums.sumWithin(extended);
    const addedLength = sumAdded(lengths);
    const isProse =
      sumAdded(markedLengths) <= MAX_PROSE_MARKED_RATIO * addedLength &&
      sumAdded(linkLengths) <= MAX_PROSE_LINK_RATIO * addedLength &&
      sumAdded(embedCounts) * MIN_PROSE_LENGTH_PER_EMBED <= addedLength;
    if (isProse) extended = element;
  }
  return extended;
}

/** Within `range`, selects every block unless its markup says that it is boilerplate. Code is always selected. */
function fillRange(
  structure: PageStructure,
  selection: Uint8Array,
  range: BlockRange,
  markup: BoilerplateMarkup,
): void {
  const { blocks, containers, lengths, headingIndex } = structure;
  const selectedLengths = sumSelectedLengths(blocks, selection);
  const isBoilerplate = markSubtrees(
    structure,
    (container) =>
      isMarkedAsBoilerplate(structure, container, markup) &&
      container.element.blockEnd - container.element.blockStart < range.blockEnd - range.blockStart &&
      selectedLengths.sumWithin(container.element) < 0.5 * lengths.sumWithin(container.element),
  );
  for (let index = range.blockStart; index < range.blockEnd; index++) {
    const { containerIndex, inlineHints, controlLength, linkLength, length } = blocks[index];
    // Links above the page's heading are a breadcrumb or a menu.
    if (index < headingIndex && linkLength > length / 2) continue;
    const isControl = controlLength === length && length <= markup.maxControlLength;
    const isExcluded = isBoilerplate[containerIndex] || inlineHints & markup.hints || isControl;
    if (!isExcluded || isPreformatted(containers[containerIndex].element.tag)) selection[index] = 1;
  }
}

/** Selects all of each data table that is partly selected, or that is inside `range` and is no list of links. */
function completeTables(
  { blocks, containers, lengths, linkLengths }: PageStructure,
  selection: Uint8Array,
  range: BlockRange,
): void {
  const selectedLengths = sumSelectedLengths(blocks, selection);
  for (const { element } of containers) {
    if (element.tag !== 'table') continue;
    const length = lengths.sumWithin(element);
    const selectedRatio = selectedLengths.sumWithin(element) / length;
    const isInRange = element.blockStart >= range.blockStart && element.blockEnd <= range.blockEnd;
    const isContent =
      selectedRatio > MIN_SELECTED_TABLE_RATIO ||
      (isInRange && linkLengths.sumWithin(element) <= MAX_PROSE_LINK_RATIO * length);
    if (isContent && selectedRatio < 1 && buildTableGrid(element, blocks))
      selection.fill(1, element.blockStart, element.blockEnd);
  }
}

/** Selects the page's heading, and each heading directly above selected text or a selected subheading. */
function selectHeadings({ blocks, containers, headingIndex }: PageStructure, selection: Uint8Array): void {
  let nextLevel = 7;
  for (let index = blocks.length - 1; index >= 0; index--) {
    const level = getHeadingLevel(containers[blocks[index].containerIndex].element.tag);
    if (level > 0 && level < nextLevel && selection[index + 1] === 1) selection[index] = 1;
    nextLevel = level || 7;
  }
  if (headingIndex >= 0) selection[headingIndex] = 1;
}

/** True for the menus and footers that a site puts around its pages. */
function isSiteNavigation(
  { lengths, linkLengths, headingIndex }: PageStructure,
  { element, hints }: Container,
): boolean {
  if (element.blockStart <= headingIndex && headingIndex < element.blockEnd) return false;
  if (element.tag === 'nav' || element.tag === 'footer') return true;
  const isMarked = (hints & NAVIGATION_HINTS) !== 0 || element.tag === 'aside';
  return isMarked && linkLengths.sumWithin(element) > lengths.sumWithin(element) / 2;
}

/** `probabilities[i]` is the probability that block `i` is main content. */
export function selectBlocks(structure: PageStructure, probabilities: Float32Array): Uint8Array {
  const { blocks, containers, lengths, linkLengths } = structure;
  const selection = applyThreshold(structure, probabilities);
  const isNavigation = markSubtrees(structure, (container) => isSiteNavigation(structure, container));
  const isPlainPage = !isNavigation.includes(1) && linkLengths.total <= MAX_PLAIN_PAGE_LINK_RATIO * lengths.total;
  let range: BlockRange = containers[0].element;
  const isWholePage = lengths.total <= MAX_SHORT_PAGE_LENGTH || isPlainPage;
  if (isWholePage) {
    for (let index = 0; index < blocks.length; index++)
      if (isNavigation[blocks[index].containerIndex]) selection[index] = 0;
  } else range = extendRange(structure, findContentRange(structure, sumSelectedLengths(blocks, selection)));
  fillRange(structure, selection, range, isWholePage ? PLAIN_PAGE_MARKUP : FULL_PAGE_MARKUP);
  completeDiscussions(structure, selection);
  completeTables(structure, selection, range);
  selectHeadings(structure, selection);
  return selection.includes(1) ? selection : selection.fill(1);
}
