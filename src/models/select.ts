import { defineOperation, type LibraryOptions, type Params, runOperation } from '../toolkit/operation.ts';
import { number, withDefault } from '../toolkit/options/declare-option.ts';
import * as toolkit from '../toolkit/select/select.ts';
import type { EmbeddingReport } from './embedder.ts';
import { createModelOptions, DEFAULT_EMBEDDING_MODEL } from './options.ts';

const OPTIONS = {
  ...toolkit.selectOptions,
  diversityWeight: withDefault(
    number({ min: 0, max: 1 }),
    0,
    "weight of a prompt's dissimilarity to the rows already selected",
    { valueName: 'fraction' },
  ),
  ...createModelOptions('embedding model', DEFAULT_EMBEDDING_MODEL, 'diversityWeight'),
};

export interface SelectReport extends toolkit.SelectReport {
  semantic?: EmbeddingReport;
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: [
    'select scored.jsonl -o selected.jsonl --top 20%',
    'select scored.jsonl -o selected.jsonl --top 5000 --score-expr "_ifd_score * _rm_score"',
  ],
  run: (params): Promise<SelectReport> =>
    params.diversityWeight > 0 ? selectWithDiversity(params) : toolkit.selectRows(params),
  validate: toolkit.validateSelectParams,
});

export type SelectOptions = LibraryOptions<typeof OPTIONS>;

/** Writes the selected rows, byte for byte, in selection order. Ties follow input order. */
export const selectJsonl = (input: string, output: string, options: SelectOptions): Promise<SelectReport> =>
  runOperation(operation, { ...options, input, output });

async function selectWithDiversity(params: Params<typeof OPTIONS>): Promise<SelectReport> {
  const weight = params.diversityWeight;
  const [{ Embedder, getEmbeddingText }, { selectDiverse }] = await Promise.all([
    import('./embedder.ts'),
    import('./diversity.ts'),
  ]);
  await using embedder = await Embedder.load(params);
  const texts: string[] = [];
  const report = await toolkit.selectRows(params, {
    observeRow: (row) => void texts.push(getEmbeddingText(row, 'prompt')),
    async choose(ranked, scores, count) {
      const ranks = await selectDiverse(
        Array.from(ranked, (row) => scores[row]),
        count,
        weight,
        (first, end, selectedCount) => {
          params.onPreparation?.({ step: 'Selecting rows', share: selectedCount / count });
          return embedder.embed(Array.from(ranked.subarray(first, end), (row) => texts[row]));
        },
      );
      embedder.assertAnyEmbedded();
      return Uint32Array.from(ranks, (rank) => ranked[rank]);
    },
  });
  return { ...report, diversity_weight: weight, semantic: embedder.report };
}
