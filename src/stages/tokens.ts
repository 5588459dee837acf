import * as z from 'zod';
import { ENCODINGS } from '../text/tokens/encodings.ts';
import { DEFAULT_TOKENIZER, isEncoding, loadTokenizer, TOKENIZER_DESCRIPTION } from '../tokenizer/index.ts';
import { addCount, type Counts } from '../util/counts.ts';
import { defineStage, describeOption } from './support/stage-definition.ts';

const OPTIONS = {
  tokenizer: z
    .string()
    .default(DEFAULT_TOKENIZER)
    .meta(describeOption('Tokenizer', `What counts tokens: ${TOKENIZER_DESCRIPTION}.`)),
};

/** The Actor's `tokenizer` option. It downloads no model. */
export const ENCODING_OPTION = z
  .enum(ENCODINGS)
  .default(DEFAULT_TOKENIZER)
  .meta(describeOption('Tokenizer', 'The OpenAI encoding in which tokens are counted.'));

export interface TokenStatistics {
  total: number;
  p50: number;
  p90: number;
  p99: number;
  max: number;
}

/** Counts the tokens of the final, masked text. A model's tokenizer counts a conversation through its chat template. */
export const tokensStage = defineStage({
  name: 'tokens',
  version: 1,
  section: 'output',
  options: OPTIONS,
  fields: { tokens: z.int().describe('The exact token count of the text.') },
  counters: {
    /** The number of kept records with each token count. */
    tokenHistogram: {} as Counts<number>,
    templateFallbackCount: 0,
  },

  updateCounters(counters, { annotations: { tokens }, stageData }) {
    if (tokens !== undefined) addCount(counters.tokenHistogram, tokens);
    if (stageData.isTemplateFallback) counters.templateFallbackCount++;
  },

  async createProcessor({ mode, tokenizer }) {
    if (mode === 'manifest') return undefined;
    const counter = await loadTokenizer(tokenizer);
    const usesTemplate = !isEncoding(tokenizer);
    return ({ content, annotations, stageData }) => {
      const conversation = usesTemplate ? content.conversation : undefined;
      const renderedCount = conversation && counter.countConversation(conversation);
      if (conversation && renderedCount === undefined) stageData.isTemplateFallback = true;
      annotations.tokens = renderedCount ?? counter.countText(content.parsedText);
      return undefined;
    };
  },

  summarize: ({ tokenHistogram, templateFallbackCount }, { tokenizer, preset }) => ({
    tokens: computeTokenStatistics(tokenHistogram),
    tokenizer,
    ...(preset === 'chat' && !isEncoding(tokenizer) && { counted_without_template: templateFallbackCount }),
  }),
});

/** Exact percentiles by nearest rank. An object lists its integer keys in ascending order. */
function computeTokenStatistics(histogram: Counts<number>): TokenStatistics {
  const bins = Object.entries(histogram as Record<string, number>);
  const recordCount = bins.reduce((sum, [, count]) => sum + count, 0);
  const statistics = { total: 0, p50: 0, p90: 0, p99: 0, max: 0 };
  let cumulativeCount = 0;
  for (const [key, count] of bins) {
    const tokens = Number(key);
    for (const percent of [50, 90, 99] as const) {
      if (cumulativeCount * 100 < recordCount * percent) statistics[`p${percent}`] = tokens;
    }
    statistics.total += tokens * count;
    statistics.max = tokens;
    cumulativeCount += count;
  }
  return statistics;
}
