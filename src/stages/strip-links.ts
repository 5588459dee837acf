import * as z from 'zod';
import { normalize } from '../text/normalize.ts';
import { defineStage, describeOption } from './support/stage-definition.ts';

const OPTIONS = {
  stripLinks: z
    .boolean()
    .default(false)
    .meta(describeOption('Strip links', 'Replace links by their labels and images by their alt text, outside code.')),
};

/** Removes link targets. It follows the quality rules, which need the links to recognize menus. */
export const stripLinksStage = defineStage({
  name: 'strip-links',
  version: 1,
  section: 'output',
  options: OPTIONS,
  optionRules: [
    ({ preset, stripLinks }) => preset === 'chat' && stripLinks && 'stripLinks: does not apply to conversations',
  ],
  // A duplicate's row shows its text, which must not depend on whether a thread already knew that it is one.
  runsOnRejected: true,

  async createProcessor(options) {
    if (!options.stripLinks) return undefined;
    const { stripLinks } = await import('../text/markdown/strip-links.ts');
    return (document) => {
      document.content.editSegments((segment) => {
        const text = stripLinks(segment);
        return text === segment.text ? text : normalize(text);
      });
      return document.isKept && document.text === '' ? { rejectReason: 'NO_TEXT' } : undefined;
    };
  },
});
