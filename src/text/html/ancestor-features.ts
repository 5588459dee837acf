// Features of a block that follow from the hints and tags of its ancestors.
import { FEATURE_LEVELS, type FeatureTable, MAX_FEATURE_COUNT, quantizeRatio } from './feature-table.ts';
import { HINT_NAMES, type HintName } from './hints.ts';
import type { PageStructure } from './page-structure.ts';

const ANCESTOR_TAGS = ['nav', 'header', 'footer', 'aside', 'main', 'article', 'form', 'table', 'li'];
const COLUMN_BY_TAG = new Map(ANCESTOR_TAGS.map((tag, index) => [tag, HINT_NAMES.length + index]));
const FEATURE_NAMES = [...HINT_NAMES.map((name) => `${name}Hint`), ...ANCESTOR_TAGS.map((tag) => `${tag}Ancestor`)];
/** A container's levels are copied as 32-bit words. */
const WORD_COUNT = Math.ceil(FEATURE_NAMES.length / 4);
/** Prose counts this many times more than other text in the size of an ancestor. */
const PROSE_WEIGHT = 4;

function setHintLevels(levels: Uint8Array, offset: number, hints: number, level: number): void {
  for (let remaining = hints; remaining !== 0; remaining &= remaining - 1)
    levels[offset + 31 - Math.clz32(remaining & -remaining)] = level;
}

/**
 * Writes the first columns of `table`. Each is the fraction of the page that the nearest ancestor with a hint or tag
 * holds, or 0 if there is none. A `sidebar` that holds most of the page is only a layout wrapper.
 */
export function addAncestorFeatures(
  table: FeatureTable,
  { blocks, containers, lengths, proseLengths }: PageStructure,
): void {
  const words = new Int32Array(containers.length * WORD_COUNT);
  const levels = new Uint8Array(words.buffer);
  const pageSize = lengths.total + PROSE_WEIGHT * proseLengths.total;
  for (let index = 1; index < containers.length; index++) {
    const { element, parentIndex, hints } = containers[index];
    for (let word = 0; word < WORD_COUNT; word++)
      words[index * WORD_COUNT + word] = words[parentIndex * WORD_COUNT + word];
    const level = quantizeRatio(lengths.sumWithin(element) + PROSE_WEIGHT * proseLengths.sumWithin(element), pageSize);
    setHintLevels(levels, 4 * index * WORD_COUNT, hints, level);
    const tagColumn = COLUMN_BY_TAG.get(element.tag);
    if (tagColumn !== undefined) levels[4 * index * WORD_COUNT + tagColumn] = level;
  }
  const tableWords = new Int32Array(table.values.buffer);
  for (let row = 0; row < blocks.length; row++) {
    const { containerIndex, inlineHints } = blocks[row];
    for (let word = 0; word < WORD_COUNT; word++)
      tableWords[(row * MAX_FEATURE_COUNT) / 4 + word] = words[containerIndex * WORD_COUNT + word];
    setHintLevels(table.values, row * MAX_FEATURE_COUNT, inlineHints, 1);
  }
  table.names.push(...FEATURE_NAMES);
}

/** Sums the length of the blocks inside an element that has the hint `name` and holds less than half of the page. */
export function sumHintedLengths({ values }: FeatureTable, { blocks }: PageStructure, name: HintName): number {
  const column = HINT_NAMES.indexOf(name);
  let sum = 0;
  for (let row = 0; row < blocks.length; row++) {
    const level = values[row * MAX_FEATURE_COUNT + column];
    if (level > 0 && level < FEATURE_LEVELS / 2) sum += blocks[row].length;
  }
  return sum;
}
