// Decides which text blocks are main content: two passes of decision trees score them, then structural rules apply.
import type { PageLayout } from './blocks.ts';
import model from './content-model.json' with { type: 'json' };
import { addContextFeatures } from './context-features.ts';
import { FeatureTable } from './feature-table.ts';
import { addMarkupFeatures } from './markup-features.ts';
import type { PageMetadata } from './page-metadata.ts';
import { analyzeStructure } from './page-structure.ts';
import { selectBlocks } from './selection-rules.ts';
import { deserializeEnsemble, predictProbabilities } from './tree-ensemble.ts';

const markupEnsemble = deserializeEnsemble(model.markup);
const contextEnsemble = deserializeEnsemble(model.context);

/** Returns 1 for each block of the main content and 0 for the others. A page with text has at least one 1. */
export function selectContent(layout: PageLayout, metadata: PageMetadata): Uint8Array {
  if (layout.blocks.length === 0) return new Uint8Array();
  const structure = analyzeStructure(layout, metadata);
  const table = new FeatureTable(layout.blocks.length);
  addMarkupFeatures(table, structure);
  const probabilities = new Float32Array(table.rowCount);
  predictProbabilities(
    markupEnsemble,
    table,
    layout.blocks.map((_, row) => row),
    probabilities,
  );
  predictProbabilities(contextEnsemble, table, addContextFeatures(table, structure, probabilities), probabilities);
  return selectBlocks(structure, probabilities);
}
