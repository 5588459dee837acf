import { STAGES } from '../stages/index.ts';
import type { PipelineDocument } from '../stages/support/pipeline-document.ts';
import type { DocumentProcessor, InputPreview } from '../stages/support/stage-definition.ts';
import type { JsonObject } from '../util/json.ts';
import type { Options } from './options.ts';
import { RESERVED_FIELDS } from './output/row-types.ts';

/** What stages may know of other records, by stage name. It is computed before the run, and stored as JSON. */
export type RunContext = JsonObject;

export async function buildRunContext(
  input: InputPreview,
  options: Options,
  saved: RunContext = {},
): Promise<RunContext> {
  const context: RunContext = {};
  for (const { name, buildContext } of STAGES) {
    const value = await buildContext?.(options, input, saved[name] as never);
    if (value !== undefined) context[name] = value;
  }
  return context;
}

/** Returns the compatibility key of a saved duplicate index: each stage's settings, and its version if above 1. */
export const getStageSettings = (options: Options): JsonObject =>
  Object.assign(
    {},
    ...STAGES.map(({ name, version, getSettings }) => ({
      ...getSettings?.(options),
      [`${name} version`]: version > 1 ? version : undefined,
    })),
  );

/** Returns the name of a setting whose `stored` value makes a saved duplicate index unusable with `options`. */
export const findIncompatibleSetting = (stored: JsonObject, options: Options): string | undefined =>
  Object.entries(getStageSettings(options)).find(
    ([name, current]) =>
      JSON.stringify(stored[name]) !== JSON.stringify(current) &&
      !STAGES.some((stage) => stage.acceptsSetting?.(name, stored[name], current)),
  )?.[0];

interface ActiveStage {
  processDocument: DocumentProcessor;
  runsOnRejected: boolean;
}

/** Applies the stages to one document at a time. It keeps no state between documents, so any thread may run it. */
export class StageRunner {
  readonly #stages: ActiveStage[];

  private constructor(stages: ActiveStage[]) {
    this.#stages = stages;
  }

  static async create(options: Options, context: RunContext): Promise<StageRunner> {
    const stages = await Promise.all(
      STAGES.map(async ({ name, createProcessor, runsOnRejected = false }) => {
        const processDocument = await createProcessor(options, context[name] as never, RESERVED_FIELDS);
        return processDocument ? [{ processDocument, runsOnRejected }] : [];
      }),
    );
    return new StageRunner(stages.flat());
  }

  runStages(document: PipelineDocument): void {
    for (const { processDocument, runsOnRejected } of this.#stages) {
      if (!document.isKept && !runsOnRejected) continue;
      const result = processDocument(document);
      if (result?.text !== undefined) document.editText(() => result.text as string);
      if (result?.rejectReason) document.rejectReasons = [result.rejectReason].flat();
      if (document.isTextDiscarded) return;
    }
  }
}
