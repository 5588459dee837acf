import { CleanerError } from '../core/errors.ts';
import type { Stage } from '../core/stage.ts';
import { isObject } from '../util/json.ts';
import { loadUserStage } from './support/load-user-stage.ts';
import { Masker } from './support/masker.ts';
import type { PipelineDocument } from './support/pipeline-document.ts';
import { defineStage } from './support/stage-definition.ts';

/** A reason is logged and counted, so it must be a short code and not the record's text. */
const REASON_PATTERN = /^\p{L}[\p{L}\p{N}_ .:-]{0,63}$/u;

/** A stage broke the `Stage` contract. Unlike the stage's own errors, the message holds none of the record's text. */
class ContractError extends Error {}

/** Runs users' stages. They precede the duplicate check, so it sees their edits and never matches what they reject. */
export const userStages = defineStage({
  name: 'user-stages',
  version: 1,
  section: 'filters',
  options: {},

  getSettings: (options) => ({ stages: options.userStages?.map(({ name, version }) => `${name}@${version}`) }),

  async createProcessor(options, _context, reservedFields) {
    if (!options.userStages) return undefined;
    const stages = await Promise.all(options.userStages.map(loadUserStage));
    const masker = new Masker(options);
    return (document) => {
      let rejectReason: string | undefined;
      for (const stage of stages) {
        try {
          rejectReason = applyStage(stage, document, reservedFields);
        } catch (error) {
          throw createStageFailure(stage, document.position, error);
        }
        if (rejectReason) break;
      }
      const { annotations } = document;
      const masked = masker.maskValue({ ...annotations });
      for (const name in annotations) delete annotations[name];
      Object.assign(annotations, masked);
      return { rejectReason };
    };
  },
});

/** Applies the stage's result to the document, and returns its rejection reason, if any. */
function applyStage(stage: Stage, document: PipelineDocument, reservedFields: ReadonlySet<string>): string | undefined {
  const { position, id, url, title, row, annotations, text: originalText } = document;
  const editText = (edit: (text: string) => string): void => document.editText((text) => validateText(edit(text)));
  const view = {
    ...{ position, id, url, title, row, annotations, editText },
    get text(): string {
      return document.text;
    },
  };
  const result: unknown = stage.processDocument(Object.freeze(view)) ?? {};
  if (result instanceof Promise) {
    result.catch(() => {});
    throw new ContractError('processDocument must be synchronous');
  }
  if (!isObject(result) || Object.keys(result).some((key) => key !== 'text' && key !== 'rejectReason')) {
    throw new ContractError('processDocument must return undefined, { text } or { rejectReason }');
  }
  for (const name in annotations) {
    if (reservedFields.has(name)) throw new ContractError(`the annotation ${name} is the name of a built-in field`);
    // Threads and the queue copy annotations, so every executor must see the same plain JSON.
    const json = JSON.stringify(annotations[name]);
    if (json === undefined) delete annotations[name];
    else annotations[name] = JSON.parse(json);
  }
  const { text, rejectReason } = result;
  if (text !== undefined && text !== originalText) {
    if (document.content.isConversation) throw new ContractError('use document.editText to edit a conversation');
    editText(() => text as string);
  }
  if (!rejectReason) return document.text.trim() === '' && originalText !== '' ? 'EMPTIED_BY_STAGE' : undefined;
  if (typeof rejectReason !== 'string' || !REASON_PATTERN.test(rejectReason) || rejectReason in Object.prototype) {
    throw new ContractError('rejectReason must be a code of at most 64 letters, digits, spaces and _.:- characters');
  }
  return rejectReason;
}

function validateText(text: unknown): string {
  if (typeof text !== 'string') throw new ContractError(`the new text must be a string, not ${typeof text}`);
  return text.toWellFormed();
}

/** The stage's own message may quote the record, so only its type and location are shown. It remains in `cause`. */
function createStageFailure({ name }: Stage, position: number, error: unknown): CleanerError {
  const prefix = `stage ${name} failed on the record at position ${position}`;
  if (error instanceof ContractError) return new CleanerError('STAGE_FAILED', `${prefix}: ${error.message}`);
  if (!(error instanceof Error)) return new CleanerError('STAGE_FAILED', prefix, { cause: error });
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length) ?? '';
  const [, file, line] = /^\s+at .*\/([^/?\n]+)(?:\?.*)?:(\d+):\d+\)?$/m.exec(frames) ?? [];
  const location = file ? ` at ${file}:${line}` : '';
  return new CleanerError('STAGE_FAILED', `${prefix}: it threw ${error.name}${location}`, { cause: error });
}
