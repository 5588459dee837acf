import * as z from 'zod';
import { findPii, maskSpans, PII_TYPES, type PiiType } from '../text/pii/index.ts';
import { addCount, type Counts } from '../util/counts.ts';
import { defineStage, describeOption } from './support/stage-definition.ts';

const OPTIONS = {
  pii: z
    .enum(['off', 'flag', 'mask'])
    .default('flag')
    .meta(describeOption('Personal data', 'Ignore it, count it, or mask it in the text, URL, title and kept fields.')),
  piiTypes: z
    .array(z.enum(PII_TYPES))
    .default([...PII_TYPES])
    .meta(describeOption('Types of personal data', 'What to count or mask.')),
};

/**
 * The types as a duplicate index stores them. The default is stored without the types that release 0.1.0 lacked, so
 * an index that was made with that release's default opens with today's.
 */
function getStoredTypes(piiTypes: PiiType[]): PiiType[] {
  const types = [...new Set(piiTypes)].sort();
  return types.length === PII_TYPES.length ? types.filter((type) => type !== 'ssn' && type !== 'secret') : types;
}

/** Counts personal data in the text of kept documents, and masks it in the text of all documents. */
export const personalDataStage = defineStage({
  name: 'personal-data',
  version: 1,
  section: 'filters',
  options: OPTIONS,
  optionRules: [
    ({ pii, piiTypes }) => pii === 'mask' && piiTypes?.length === 0 && 'piiTypes: masking needs at least one type',
  ],
  fields: {
    pii_counts: (z.record(z.string(), z.int()) as z.ZodType<Counts<PiiType>>).describe('Values found, by type.'),
  },
  counters: {
    /** Of the kept records. */
    pii_counts: {} as Counts<PiiType>,
  },
  runsOnRejected: true,

  updateCounters(counters, { annotations: { pii_counts: counts } }) {
    for (const type in counts) addCount(counters.pii_counts, type as PiiType, counts[type as PiiType]);
  },

  getSettings: ({ pii, piiTypes }) => ({ 'masked piiTypes': pii === 'mask' ? getStoredTypes(piiTypes) : [] }),

  async createProcessor({ mode, pii, piiTypes }) {
    if (pii === 'off' || (pii === 'flag' && mode === 'manifest')) return undefined;
    return ({ content, annotations, isKept }) => {
      if (pii === 'flag' && !isKept) return undefined;
      const counts: Counts<PiiType> = {};
      content.editSegments((segment, fieldPath) => {
        const spans = findPii(segment, piiTypes, fieldPath);
        for (const { type } of spans) addCount(counts, type);
        return pii === 'mask' && spans.length > 0 ? maskSpans(segment.text, spans) : segment.text;
      });
      if (isKept) annotations.pii_counts = counts;
      return undefined;
    };
  },
});
