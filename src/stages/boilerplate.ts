import * as z from 'zod';
import type { BoilerplateModel, StrippedPage } from '../text/boilerplate/model.ts';
import type { Version1Model } from '../text/boilerplate/version-1.ts';
import type { ParsedText } from '../text/parsed-text.ts';
import { isHttpError } from './http-error.ts';
import { languageStage } from './language.ts';
import { qualityStage } from './quality.ts';
import { Masker } from './support/masker.ts';
import { PipelineDocument } from './support/pipeline-document.ts';
import { defineStage, describeOption, type InputPreview, type SharedOptions } from './support/stage-definition.ts';
import type { Content, TextRecord } from './support/text-record.ts';

const OPTIONS = {
  removeBoilerplate: z
    .boolean()
    .default(false)
    .meta(
      describeOption(
        'Remove boilerplate',
        'Drop menus, footers and cookie lines that repeat across the pages of a site.',
      ),
    ),
};

type StoredModel = BoilerplateModel | Version1Model;

/** Removes lines that repeat across the pages of a site. Its `stageData` is `StrippedPage.removed`. */
export const boilerplateStage = defineStage({
  name: 'boilerplate',
  version: 1,
  section: 'filters',
  options: OPTIONS,
  optionRules: [
    ({ preset, removeBoilerplate }) =>
      preset === 'chat' && removeBoilerplate && 'removeBoilerplate: is for pages, not conversations',
  ],
  counters: { boilerplate_lines_removed: 0 },

  updateCounters(counters, { stageData }) {
    counters.boilerplate_lines_removed += (stageData.boilerplate as unknown[] | undefined)?.length ?? 0;
  },

  getSettings: ({ removeBoilerplate }) => ({ removeBoilerplate }),

  async createProcessor(options, model: StoredModel | undefined) {
    if (!model) return undefined;
    const stripPage = await loadStripper(model);
    const masker = new Masker(options);
    return (document) => {
      const { text, removed } = stripPage(document);
      if (removed.length > 0)
        document.stageData.boilerplate = removed.map(([key, line]) => [key, masker.maskValue(line)]);
      return { text };
    };
  },

  async buildContext(options, input, saved: StoredModel | undefined): Promise<StoredModel | undefined> {
    if (!options.removeBoilerplate) return undefined;
    return saved && !isCurrentModel(saved)
      ? extendVersion1Model(saved, input, options)
      : learnModel(saved, input, options);
  },
});

const isCurrentModel = (model: StoredModel): model is BoilerplateModel => 'version' in model;

async function loadStripper(model: StoredModel): Promise<(document: PipelineDocument) => StrippedPage> {
  if (!isCurrentModel(model)) {
    const stripPage = (await import('../text/boilerplate/version-1.ts')).createStripper(model);
    return ({ url, text }) => stripPage(url, text);
  }
  const stripper = new (await import('../text/boilerplate/stripper.ts')).BoilerplateStripper(model);
  return (document) => stripper.stripPage(document, document.content.parsedText);
}

/** The text of a record, unless it has none or is over `maxChars`. */
function getUsableText(record: TextRecord, { maxChars = Infinity }: SharedOptions): ParsedText | undefined {
  const parsed = typeof record.content === 'object' ? record.content.parsedText : undefined;
  return parsed && parsed.text.length <= maxChars ? parsed : undefined;
}

/** Returns a predicate for the records that `languages` or `quality: "reject"` rejects, boilerplate included. */
async function loadFilterTest(options: SharedOptions): Promise<(record: TextRecord) => boolean> {
  // In manifest mode, a stage that would only annotate has no processor. `options` has the options of all stages.
  const filterOptions = { ...options, mode: 'manifest' } as never;
  const processors = await Promise.all(
    [languageStage, qualityStage].map((stage) => stage.createProcessor(filterOptions, undefined, new Set())),
  );
  return (record) =>
    processors.some(
      (processor) => processor?.(new PipelineDocument(record, record.content as Content, 0))?.rejectReason,
    );
}

async function learnModel(
  saved: BoilerplateModel | undefined,
  input: InputPreview,
  options: SharedOptions,
): Promise<BoilerplateModel> {
  const [{ BoilerplateLearner }, { isErrorPage }, isFiltered] = await Promise.all([
    import('../text/boilerplate/learner.ts'),
    import('../text/quality/error-page.ts'),
    loadFilterTest(options),
  ]);
  const learner = new BoilerplateLearner(saved, options.mode === 'manifest' && options.completeSnapshot);
  await input.scanRecords(({ url, id, readRecord }) => {
    let record: TextRecord | undefined;
    // The message of an error page must never be learned: without it, the page would pass for content.
    const getText = (): ParsedText | undefined => {
      record = readRecord();
      const parsed = record && !isHttpError(record) && getUsableText(record, options);
      return parsed && !isErrorPage(parsed) ? parsed : undefined;
    };
    learner.addPage({ url, id, getText, isFiltered: () => isFiltered(record as TextRecord) });
  });
  return learner.buildModel();
}

async function extendVersion1Model(
  saved: Version1Model,
  input: InputPreview,
  options: SharedOptions,
): Promise<Version1Model> {
  const { extendModel, SAMPLED_RECORD_COUNT } = await import('../text/boilerplate/version-1.ts');
  const pages = (await input.peekRecords(SAMPLED_RECORD_COUNT)).flatMap((record) => {
    const parsed = getUsableText(record, options);
    return parsed ? { url: record.url, text: parsed.text } : [];
  });
  return extendModel(saved, pages);
}
