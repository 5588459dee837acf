import { crc32 } from 'node:zlib';
import { hasMedia, hasMediaField, readConversation } from '../chat/index.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../toolkit/operation.ts';
import { choice, optional } from '../toolkit/options/declare-option.ts';
import type { JsonObject } from '../toolkit/rows/json-values.ts';
import type { DedupTarget } from '../toolkit/rows/row-keys.ts';
import * as toolkit from '../toolkit/select/dedup.ts';
import { BatchProgress } from './batch-progress.ts';
import type { EmbeddingReport } from './embedder.ts';
import { createSemanticOptions } from './options.ts';

const SEMANTIC_PARTS = ['prompt', 'response', 'full'] as const;
export type SemanticPart = (typeof SEMANTIC_PARTS)[number];

const TARGETS: Record<SemanticPart, DedupTarget> = { prompt: 'prompt', response: 'code', full: 'record' };

const OPTIONS = {
  ...toolkit.dedupOptions,
  ...createSemanticOptions('also drop rows with the same meaning'),
  semanticBy: optional(choice(SEMANTIC_PARTS), 'the part of a row to embed (default: as --by, or else the prompt)', {
    valueName: 'part',
    requires: 'semantic',
  }),
};

export interface DedupReport extends toolkit.DedupReport {
  semantic?: EmbeddingReport & { threshold: number };
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['dedup data.jsonl -o deduped.jsonl --by prompt --normalized', 'dedup data.jsonl -o deduped.jsonl --near'],
  run: (params): Promise<DedupReport> => (params.semantic ? dedupSemantically(params) : toolkit.dedupRows(params)),
});

export type DedupJsonlOptions = LibraryOptions<typeof OPTIONS>;

/** Keeps the first row of each group of duplicates, as its original bytes. */
export const dedupJsonl = (input: string, output: string, options: DedupJsonlOptions = {}): Promise<DedupReport> =>
  runOperation(operation, { ...options, input, output });

async function dedupSemantically(params: Params<typeof OPTIONS>): Promise<DedupReport> {
  const { semanticBy, by = 'prompt', semanticThreshold: threshold } = params;
  const target = semanticBy ? TARGETS[semanticBy] : by;
  const [{ Embedder, getEmbeddingText }, { VectorIndex }] = await Promise.all([
    import('./embedder.ts'),
    import('./vector-index.ts'),
  ]);
  await using embedder = await Embedder.load(params);
  const keptVectors = new VectorIndex();
  const keptLines: number[] = [];
  const keptNumberKeys: number[] = [];
  const progress = new BatchProgress(params.onProgress);
  const readOptions = {
    ...params,
    onProgress: progress.reportBatch,
    beforeCommit: () => embedder.assertAnyEmbedded(),
  };
  const report = await toolkit.dedupRows(readOptions, async (rows) => {
    const texts = rows.map(({ value }) => (containsMedia(value) ? '' : getEmbeddingText(value, target)));
    const vectors = await embedder.embed(texts, progress.createListener(rows.length));
    return vectors.map((vector, index) => {
      if (!vector) return undefined;
      const numberKey = params.keepVariants ? hashNumbers(texts[index]) : 0;
      const neighbor = keptVectors.findOrAdd(vector, threshold, (id) => keptNumberKeys[id] === numberKey);
      if (neighbor) return keptLines[neighbor.id];
      keptLines.push(rows[index].line);
      keptNumberKeys.push(numberKey);
      return undefined;
    });
  });
  return { ...report, semantic: { ...embedder.report, threshold } };
}

/** Embeddings barely reflect numbers, so texts match only if they have the same ones, in any order. */
const hashNumbers = (text: string): number => crc32((text.match(/\p{Nd}+/gu) ?? []).sort().join());

/** Rows with media are not embedded: equal prompts about different images would match. */
function containsMedia(row: JsonObject): boolean {
  const conversation = readConversation(row);
  return conversation ? hasMedia(conversation) : hasMediaField(row);
}
