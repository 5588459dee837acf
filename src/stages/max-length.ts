import * as z from 'zod';
import { countCodePoints } from '../text/code-points.ts';
import { defineStage, describeOption } from './support/stage-definition.ts';

const OPTIONS = {
  maxChars: z
    .int()
    .min(1)
    .optional()
    .meta(describeOption('Maximum characters', 'Longer records are rejected as TOO_LONG.')),
};

/** Rejects a text of more than `maxChars` code points. */
export const maxLengthStage = defineStage({
  name: 'max-length',
  version: 1,
  section: 'reading',
  options: OPTIONS,

  async createProcessor({ maxChars }) {
    if (maxChars === undefined) return undefined;
    return (document) => {
      if (document.text.length <= maxChars || countCodePoints(document.text) <= maxChars) return undefined;
      document.isTextDiscarded = true;
      return { rejectReason: 'TOO_LONG' };
    };
  },
});
