import type { LibraryOptions } from '../toolkit/operation.ts';
import {
  choice,
  integer,
  nonEmptyText,
  number,
  optional,
  toggle,
  withDefault,
} from '../toolkit/options/declare-option.ts';

export const DEVICES = ['auto', 'cpu', 'cuda', 'webgpu'] as const;
export type Device = (typeof DEVICES)[number];

export const DEFAULT_LANGUAGE_MODEL = 'openai-community/gpt2';
export const DEFAULT_REWARD_MODEL = 'OpenAssistant/reward-model-deberta-v3-large-v2';
export const DEFAULT_EMBEDDING_MODEL = 'sentence-transformers/all-MiniLM-L6-v2';
export const DEFAULT_NER_MODEL = 'dslim/bert-base-NER';

export type { PreparationProgress } from '../toolkit/operation.ts';

/** `requires` names the option that enables the model. `aliasPrefix` adds aliases such as `--semantic-model`. */
export const createModelOptions = (kind: string, defaultModel: string, requires?: string, aliasPrefix?: string) => ({
  model: withDefault(nonEmptyText(), defaultModel, `${kind}: a Hugging Face id, or a directory with an ONNX model`, {
    valueName: 'id-or-directory',
    requires,
    aliases: aliasPrefix ? [`${aliasPrefix}-model`] : [],
  }),
  device: withDefault(choice(DEVICES), 'auto', 'where the model runs; auto prefers CUDA', {
    isTuning: true,
    requires,
    aliases: aliasPrefix ? [`${aliasPrefix}-device`] : [],
  }),
  threads: optional(integer({ min: 1, max: 1024 }), 'CPU threads of the model (default: as --workers)', {
    valueName: 'count',
    requires,
    isTuning: true,
  }),
});

export type ModelOptions = LibraryOptions<ReturnType<typeof createModelOptions>> & { workers?: number };

export const createSemanticOptions = (description: string) => ({
  semantic: toggle(description),
  semanticThreshold: withDefault(number({ min: 0.1, max: 1 }), 0.85, 'minimum cosine similarity of a match', {
    valueName: 'cosine',
    requires: 'semantic',
  }),
  ...createModelOptions('embedding model', DEFAULT_EMBEDDING_MODEL, 'semantic', 'semantic'),
});

export type SemanticOptions = LibraryOptions<ReturnType<typeof createSemanticOptions>>;
