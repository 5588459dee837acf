import * as z from 'zod';
import { DEFAULT_THRESHOLDS, type QualityThresholds } from '../text/quality/thresholds.ts';
import type { QualityFlag } from '../text/quality.ts';
import { addCount, type Counts } from '../util/counts.ts';
import { defineStage, describeOption } from './support/stage-definition.ts';

const OPTIONS = {
  quality: z
    .enum(['off', 'flag', 'reject'])
    .default('flag')
    .meta(describeOption('Quality rules', 'Skip the rules, flag what breaks them, or reject it.')),
  minChars: z
    .int()
    .min(0)
    .default(50)
    .meta(describeOption('Minimum characters', 'Shorter records get the TOO_SHORT flag.')),
  qualityThresholds: z
    .partialRecord(z.enum(Object.keys(DEFAULT_THRESHOLDS) as (keyof QualityThresholds)[]), z.number().min(0).max(1))
    .optional()
    .meta(
      describeOption(
        'Quality thresholds',
        `Limits from 0 to 1 that replace these defaults: ${Object.entries(DEFAULT_THRESHOLDS)
          .map((entry) => entry.join(' '))
          .join(', ')}.`,
      ),
    ),
};

/** The thresholds that differ from their defaults, in a fixed order, or undefined if none does. */
function listChangedThresholds(thresholds: Partial<QualityThresholds> = {}): string[] | undefined {
  const changed = Object.entries(thresholds).filter(
    ([name, value]) => value !== DEFAULT_THRESHOLDS[name as keyof QualityThresholds],
  );
  return changed.length > 0 ? changed.map((entry) => entry.join('=')).sort() : undefined;
}

/** These describe a crawled page. A conversation may quote an error, or answer with a list of links. */
const PAGE_FLAGS: QualityFlag[] = ['ERROR_PAGE', 'NAVIGATION_ONLY'];

/** Flags low-quality text. With `quality: "reject"`, the flags are rejection reasons. */
export const qualityStage = defineStage({
  name: 'quality',
  version: 1,
  section: 'filters',
  options: OPTIONS,
  optionRules: [
    ({ quality, qualityThresholds = {} }) =>
      quality === 'off' &&
      Object.keys(qualityThresholds).length > 0 &&
      'qualityThresholds: has no effect with quality off',
  ],
  fields: {
    quality_flags: z.array(z.string() as z.ZodType<QualityFlag>).describe('The quality rules that the text breaks.'),
  },
  counters: { quality_flags: {} as Counts<QualityFlag> },

  updateCounters(counters, { annotations }) {
    for (const flag of annotations.quality_flags ?? []) addCount(counters.quality_flags, flag);
  },

  getSettings: ({ quality, minChars, qualityThresholds }) => ({
    'quality reject': quality === 'reject',
    minChars: quality === 'reject' ? minChars : null,
    qualityThresholds: quality === 'reject' ? listChangedThresholds(qualityThresholds) : undefined,
  }),

  async createProcessor({ mode, quality, minChars, qualityThresholds }) {
    if (quality === 'off' || (quality === 'flag' && mode === 'manifest')) return undefined;
    const { computeQualityFlags } = await import('../text/quality.ts');
    const thresholds = { ...DEFAULT_THRESHOLDS, ...qualityThresholds };
    return ({ content, annotations }) => {
      const allFlags = computeQualityFlags(content.prose, minChars, thresholds);
      const flags = content.isConversation ? allFlags.filter((flag) => !PAGE_FLAGS.includes(flag)) : allFlags;
      annotations.quality_flags = flags;
      return quality === 'reject' && flags.length > 0 ? { rejectReason: flags } : undefined;
    };
  },
});
