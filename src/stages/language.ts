import * as z from 'zod';
import { isKnownLanguage } from '../text/language/codes.ts';
import { addCount, type Counts } from '../util/counts.ts';
import { defineStage, describeOption } from './support/stage-definition.ts';

const OPTIONS = {
  languages: z
    .array(z.string().refine(isKnownLanguage, 'is not the ISO 639-1 code of a supported language'))
    .default([])
    .meta(describeOption('Languages to keep', 'ISO 639-1 codes; no keeps nb and nn. Empty: detect only.')),
  minLanguageConfidence: z
    .number()
    .min(0)
    .max(1)
    .default(0.5)
    .meta(
      describeOption('Minimum language confidence', 'With a language filter, reject labels below this confidence.'),
    ),
};

/** Detects the language, and rejects a document that is in none of `languages`. */
export const languageStage = defineStage({
  name: 'language',
  version: 1,
  section: 'filters',
  options: OPTIONS,
  fields: {
    language: z.string().nullable().describe('The ISO 639-1 code. Null if the language is unknown.'),
    language_confidence: z.number().nullable().describe('The probability that the language is correct.'),
  },
  counters: {
    /** Of the records that are not duplicates; `unknown` stands for null. */
    languages: {} as Counts,
  },

  updateCounters({ languages }, { annotations: { language } }) {
    if (language !== undefined) addCount(languages, language ?? 'unknown');
  },

  getSettings: ({ languages, minLanguageConfidence }) => ({
    languages: [...new Set(languages.map((code) => code.toLowerCase().split(/[-_]/)[0]))].sort(),
    minLanguageConfidence: languages.length > 0 ? minLanguageConfidence : null,
  }),

  async createProcessor({ mode, languages, minLanguageConfidence }) {
    if (mode === 'manifest' && languages.length === 0) return undefined;
    const { createLanguageFilter, detectLanguage } = await import('../text/language/index.ts');
    const isAllowedLanguage = createLanguageFilter(languages, minLanguageConfidence);
    return ({ content, annotations }) => {
      const detection = detectLanguage(content.prose);
      annotations.language = detection.language;
      annotations.language_confidence = detection.confidence;
      return isAllowedLanguage(detection) ? undefined : { rejectReason: 'LANGUAGE_FILTERED' };
    };
  },
});
