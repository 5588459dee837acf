// Usage: npm run generate:html-model -- DIR
// Fits src/text/html/content-model.json on the training pages of DIR/html-pages.jsonl.zst. Run it after any change to
// the features, the hints or the segmentation. The result is deterministic.
import { writeFileSync } from 'node:fs';
import { segmentPage } from '../../src/text/html/blocks.ts';
import { addContextFeatures } from '../../src/text/html/context-features.ts';
import { FeatureTable } from '../../src/text/html/feature-table.ts';
import { addMarkupFeatures } from '../../src/text/html/markup-features.ts';
import { readPageMetadata } from '../../src/text/html/page-metadata.ts';
import { analyzeStructure, type PageStructure, sumByPath } from '../../src/text/html/page-structure.ts';
import { parseHtml } from '../../src/text/html/tree.ts';
import { predictProbabilities, serializeEnsemble } from '../../src/text/html/tree-ensemble.ts';
import { Random } from '../../src/util/random.ts';
import { hashHost, type LabelledPage, readPages, splitWords } from '../accuracy/html-pages.ts';
import { fitEnsemble, type TrainingPage } from './fit-ensemble.ts';
import { labelBlocks } from './label-blocks.ts';

const MARKUP_OPTIONS = { treeCount: 32, learningRate: 0.3, regularization: 2 };
const CONTEXT_OPTIONS = { treeCount: 64, learningRate: 0.12, regularization: 2 };
const FOLD_COUNT = 4;
const MAX_BLOCK_WEIGHT = 0.15;

const sumValues = (values: Iterable<number>): number => Iterator.from(values).reduce((sum, value) => sum + value, 0);

type PreparedPage = TrainingPage & { structure: PageStructure; fold: number };

/**
 * Many references stop partway through a long article or thread. Where the paths that hold the reference continue
 * well past its end, those blocks get weight 0, so that the trees do not learn to cut long pages short.
 */
function ignoreTruncatedTail({ structure, labels, weights }: PreparedPage, wordCounts: number[]): void {
  const pathWordCounts = sumByPath(structure, (index) => wordCounts[index] * labels[index]);
  const matchedWordCount = sumValues(pathWordCounts);
  const isOnContentPath = structure.blocks.map(
    ({ containerIndex }) => pathWordCounts[structure.ancestries[containerIndex].pathId] > 0.15 * matchedWordCount,
  );
  const tailStart = labels.findLastIndex((label, index) => label > 0 && wordCounts[index] > 5) + 1;
  const tailWordCount = sumValues(wordCounts.filter((_, index) => index >= tailStart && isOnContentPath[index]));
  if (tailWordCount > 0.25 * matchedWordCount) weights.fill(0, tailStart, isOnContentPath.lastIndexOf(true) + 1);
}

/** Returns undefined if less than half of the reference is in the page's HTML. */
function preparePage({ url, html, main_content }: LabelledPage): PreparedPage | undefined {
  const page = parseHtml(html);
  const structure = analyzeStructure(segmentPage(page.root), readPageMetadata(page));
  const blockWords = structure.blocks.map(({ text }) => splitWords(text));
  const wordCounts = blockWords.map((words) => words.length);
  const referenceLines = main_content
    .split('\n')
    .map(splitWords)
    .filter((words) => words.length > 0);
  const referenceWordCount = referenceLines.flat().length;
  const labels = labelBlocks(blockWords, referenceLines);
  if (sumValues(labels.map((label, index) => label * wordCounts[index])) <= referenceWordCount / 2) return undefined;
  // A block's effect on its page's F1 score is proportional to its words over those of the reference.
  const weights = Float32Array.from(wordCounts, (count) =>
    Math.min((count + 2) / (referenceWordCount + 50), MAX_BLOCK_WEIGHT),
  );
  const table = new FeatureTable(labels.length);
  addMarkupFeatures(table, structure);
  const prepared = {
    table,
    rows: [...labels.keys()],
    labels,
    weights,
    structure,
    fold: (hashHost(url) >> 2) % FOLD_COUNT,
  };
  ignoreTruncatedTail(prepared, wordCounts);
  return prepared;
}

const random = new Random(42);
const pages = readPages(process.argv[2], 'training')
  .map(preparePage)
  .filter((page) => page !== undefined)
  .toArray();
const markup = fitEnsemble(pages, MARKUP_OPTIONS, random);
// The second pass learns from first-pass scores of sites that the first pass was not fitted on, as in production.
const foldEnsembles = Array.from({ length: FOLD_COUNT }, (_, fold) =>
  fitEnsemble(
    pages.filter((page) => page.fold !== fold),
    MARKUP_OPTIONS,
    random,
  ),
);
for (const page of pages) {
  const probabilities = new Float32Array(page.table.rowCount);
  predictProbabilities(foldEnsembles[page.fold], page.table, page.rows, probabilities);
  page.rows = addContextFeatures(page.table, page.structure, probabilities);
}
const context = fitEnsemble(pages, CONTEXT_OPTIONS, random);
const model = { markup: serializeEnsemble(markup), context: serializeEnsemble(context) };
writeFileSync(
  new URL('../../src/text/html/content-model.json', import.meta.url),
  `${JSON.stringify(model, null, 2)}\n`,
);
