import { defineOperation, type LibraryOptions, type Params, runOperation } from '../toolkit/operation.ts';
import { text, toggle, unsupported } from '../toolkit/options/declare-option.ts';
import * as toolkit from '../toolkit/transform/redact-pii.ts';
import { BatchProgress } from './batch-progress.ts';
import { createModelOptions, DEFAULT_NER_MODEL } from './options.ts';

const OPTIONS = {
  ...toolkit.redactPiiOptions,
  ner: toggle('also detect people, organizations and locations with a model', { aliases: ['use-spacy'] }),
  ...createModelOptions('named-entity model', DEFAULT_NER_MODEL, 'ner'),
  spacyModel: unsupported(text(), 'spaCy pipelines need Python. Use --ner, with --model for another ONNX model.'),
};

export interface RedactPiiReport extends toolkit.RedactPiiReport {
  ner?: { model: string; device: string };
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['redact-pii data.jsonl -o clean.jsonl', 'redact-pii data.jsonl -o flagged.jsonl --mode flag'],
  run: (params): Promise<RedactPiiReport> => (params.ner ? redactWithNames(params) : toolkit.redactRows(params)),
});

export type RedactPiiOptions = LibraryOptions<typeof OPTIONS>;

/** Finds personal data anywhere in each row. A row without any is written byte for byte. */
export const redactPiiJsonl = (
  input: string,
  output: string,
  options: RedactPiiOptions = {},
): Promise<RedactPiiReport> => runOperation(operation, { ...options, input, output });

async function redactWithNames(params: Params<typeof OPTIONS>): Promise<RedactPiiReport> {
  const [{ NameFinder }, { NameMasker }] = await Promise.all([import('./name-finder.ts'), import('./name-masker.ts')]);
  await using finder = await NameFinder.load(params);
  const masker = new NameMasker(finder);
  const progress = new BatchProgress(params.onProgress);
  const report = await toolkit.redactRows({ ...params, onProgress: progress.reportBatch }, (rows) =>
    masker.maskRows(rows, progress.createListener(rows.length)),
  );
  return { ...report, ner: { model: finder.model.name, device: finder.model.device } };
}
