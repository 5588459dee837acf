// Derives the relations between a page's containers and blocks that the features are computed from.
import type { Container, PageLayout } from './blocks.ts';
import type { PageMetadata } from './page-metadata.ts';
import type { HtmlElement } from './tree.ts';

export const SCALE_NAMES = ['parent', 'card', 'section', 'column'];
/** The minimum text length of the ancestor at each scale. */
const SCALE_LENGTHS = [0, 80, 500, 3000];
const MIN_PROSE_LENGTH = 60;
const MIN_REPEAT_COUNT = 3;
const FNV_PRIME = 0x01000193;

/** Sums of a per-block quantity over ranges of blocks. */
export class BlockSums {
  readonly #sums: Float64Array;
  readonly total: number;

  constructor(blockCount: number, getValue: (blockIndex: number) => number) {
    this.#sums = new Float64Array(blockCount + 1);
    for (let index = 0; index < blockCount; index++) this.#sums[index + 1] = this.#sums[index] + getValue(index);
    this.total = this.#sums[blockCount];
  }

  /** `start` and `end` are clamped to the page. */
  sumRange(start: number, end: number): number {
    return this.#sums[Math.min(end, this.#sums.length - 1)] - this.#sums[Math.max(start, 0)];
  }

  sumWithin({ blockStart, blockEnd }: BlockRange): number {
    return this.#sums[blockEnd] - this.#sums[blockStart];
  }
}

export interface BlockRange {
  blockStart: number;
  blockEnd: number;
}

/** Sibling containers with the same tag and first class, such as the posts of a thread or the cards of a grid. */
export interface SiblingGroup extends BlockRange {
  memberCount: number;
}

export interface Ancestry {
  /** Per scale, the nearest ancestor-or-self that has several blocks and reaches the scale's length. */
  readonly scales: BlockRange[];
  /** The nearest ancestor-or-self that has several blocks and is repeated, with its group. */
  readonly repeatedItem: BlockRange | undefined;
  readonly repeatedGroup: SiblingGroup | undefined;
  /** The group of the container itself. */
  readonly group: SiblingGroup;
  /** The nearest ancestor-or-self that contains the page's main heading. */
  readonly headingScope: BlockRange;
  /** The number of ancestors that have more blocks than their child on the path to this container. */
  readonly branchDepth: number;
  /** Equal for containers with the same tags and first classes from the root down: one slot of the page's template. */
  readonly pathId: number;
}

export interface PageStructure extends PageLayout {
  readonly lengths: BlockSums;
  readonly linkLengths: BlockSums;
  /** Unlinked text in blocks of at least `MIN_PROSE_LENGTH` characters. */
  readonly proseLengths: BlockSums;
  /** Index of the block that most probably is the page's heading; -1 if there is none. */
  readonly headingIndex: number;
  /** By container index. */
  readonly ancestries: Ancestry[];
  /** By path id. */
  readonly pathLengths: Float64Array;
  readonly metadata: PageMetadata;
}

/** Hashes the tag and the first class without its digits, which usually number an instance (`post-123`). */
function hashSelector(parentHash: number, { tag, className }: HtmlElement): number {
  let hash = Math.imul(parentHash ^ (tag.charCodeAt(0) << 16) ^ (tag.charCodeAt(tag.length - 1) << 8), FNV_PRIME);
  const classes = className.trimStart();
  for (let index = 0; index < classes.length; index++) {
    const code = classes.charCodeAt(index);
    if (code <= 0x20) break;
    if (code > 0x39) hash = Math.imul(hash ^ code, FNV_PRIME);
  }
  // 30 bits, so that the result is a small integer in V8.
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

/** Returns the path id and the sibling group of each container. Ids are below the number of containers. */
function groupContainers({ containers }: PageLayout): { pathIds: number[]; groups: SiblingGroup[] } {
  const pathIdsByHash = new Map<number, number>();
  const pathIds: number[] = [];
  const groups: SiblingGroup[] = [];
  const latestIndexByPath = new Int32Array(containers.length);
  for (let index = 0; index < containers.length; index++) {
    const { element, parentIndex } = containers[index];
    const parentHash = Math.imul(parentIndex < 0 ? -1 : pathIds[parentIndex], 0x9e3779b1);
    const pathId = pathIdsByHash.getOrInsert(hashSelector(parentHash, element), index);
    const latestIndex = latestIndexByPath[pathId];
    const hasSibling = pathId < index && containers[latestIndex].parentIndex === parentIndex;
    const group = hasSibling ? groups[latestIndex] : { blockStart: element.blockStart, blockEnd: 0, memberCount: 0 };
    group.memberCount++;
    group.blockEnd = element.blockEnd;
    latestIndexByPath[pathId] = index;
    pathIds.push(pathId);
    groups.push(group);
  }
  return { pathIds, groups };
}

/** Sums `getValue` over the blocks of each path id. */
export function sumByPath(
  { blocks, ancestries }: Pick<PageStructure, 'blocks' | 'ancestries'>,
  getValue: (blockIndex: number) => number,
): Float64Array {
  const sums = new Float64Array(ancestries.length);
  for (let index = 0; index < blocks.length; index++)
    sums[ancestries[blocks[index].containerIndex].pathId] += getValue(index);
  return sums;
}

/** Returns, per container, whether it or an ancestor satisfies `predicate`. */
export function markSubtrees({ containers }: PageStructure, predicate: (container: Container) => boolean): Uint8Array {
  const marks = new Uint8Array(containers.length);
  for (let index = 1; index < containers.length; index++)
    marks[index] = marks[containers[index].parentIndex] || (predicate(containers[index]) ? 1 : 0);
  return marks;
}

/** Prefers a heading that a metadata title contains, then an `<h1>`, then the longer text, then the earlier one. */
function findHeadingIndex({ blocks, containers }: PageLayout, metadataTitle: string): number {
  let [bestIndex, bestScore] = [-1, 0];
  for (let index = 0; index < blocks.length; index++) {
    const { text, length, containerIndex } = blocks[index];
    const { tag } = containers[containerIndex].element;
    if (tag !== 'h1' && tag !== 'h2') continue;
    const isInTitle = length > 3 && metadataTitle.includes(text.trim().toLowerCase());
    const score = (isInTitle ? Math.min(length, 30) : 0) + (tag === 'h1' ? 20 : 0);
    if (score > bestScore) [bestIndex, bestScore] = [index, score];
  }
  return bestIndex;
}

export function analyzeStructure(layout: PageLayout, metadata: PageMetadata): PageStructure {
  const { blocks, containers } = layout;
  const lengths = new BlockSums(blocks.length, (index) => blocks[index].length);
  const linkLengths = new BlockSums(blocks.length, (index) => blocks[index].linkLength);
  const proseLengths = new BlockSums(blocks.length, (index) => {
    const length = blocks[index].length - blocks[index].linkLength;
    return length >= MIN_PROSE_LENGTH ? length : 0;
  });
  const headingIndex = findHeadingIndex(layout, metadata.title);
  const { pathIds, groups } = groupContainers(layout);
  const ancestries: Ancestry[] = [];
  for (let index = 0; index < containers.length; index++) {
    const { element, parentIndex } = containers[index];
    const parent = parentIndex < 0 ? undefined : ancestries[parentIndex];
    const range = { blockStart: element.blockStart, blockEnd: element.blockEnd };
    const blockCount = range.blockEnd - range.blockStart;
    const length = lengths.sumWithin(range);
    const group = groups[index];
    const isRepeated = blockCount > 1 && group.memberCount >= MIN_REPEAT_COUNT;
    const containsHeading = range.blockStart <= headingIndex && headingIndex < range.blockEnd;
    const parentElement = containers[Math.max(parentIndex, 0)].element;
    const isBranch = parentElement.blockEnd - parentElement.blockStart > blockCount;
    ancestries.push({
      scales:
        parent && (blockCount === 1 || !isBranch)
          ? parent.scales
          : SCALE_LENGTHS.map((minLength, scale) => (!parent || length >= minLength ? range : parent.scales[scale])),
      repeatedItem: isRepeated ? range : parent?.repeatedItem,
      repeatedGroup: isRepeated ? group : parent?.repeatedGroup,
      group,
      pathId: pathIds[index],
      headingScope: !parent || containsHeading ? range : parent.headingScope,
      branchDepth: (parent?.branchDepth ?? 0) + (isBranch ? 1 : 0),
    });
  }
  const pathLengths = sumByPath({ blocks, ancestries }, (index) => blocks[index].length);
  return { blocks, containers, pathLengths, lengths, linkLengths, proseLengths, headingIndex, ancestries, metadata };
}
