import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { CleanerError } from '../core/errors.ts';
import { HUB_MODEL_ID } from '../tokenizer/hub-model.ts';
import { DEFAULT_EMBEDDING_MODEL, DEFAULT_LANGUAGE_MODEL, DEFAULT_NER_MODEL } from './options.ts';

/** Task names of `optimum-cli export onnx`. */
export type Task = 'text-generation' | 'text-classification' | 'token-classification' | 'feature-extraction';

/** Model names accepted by Python cleanllm. */
const MODEL_ALIASES = new Map([
  ['gpt2', DEFAULT_LANGUAGE_MODEL],
  ['all-MiniLM-L6-v2', DEFAULT_EMBEDDING_MODEL],
]);

/** Repositories that hold the same weights as ONNX. */
const ONNX_REPOSITORIES = new Map([
  [DEFAULT_LANGUAGE_MODEL, 'onnx-community/gpt2-ONNX'],
  [DEFAULT_EMBEDDING_MODEL, 'Xenova/all-MiniLM-L6-v2'],
  [DEFAULT_NER_MODEL, 'Xenova/bert-base-NER'],
]);

export interface ModelSource {
  /** The name used in reports and errors. */
  name: string;
  /** An absolute directory or a Hub id. */
  location: string;
  subfolder: '' | 'onnx';
  /** The path of the ONNX file, which may not be downloaded yet. */
  weightsPath: string;
}

export const getModelCacheDirectory = (): string => join(homedir(), '.cleanllm', 'models');

/** Resolution order: a directory, a local export of the Hub id, a download. */
export function resolveModelSource(model: string, task: Task): ModelSource {
  if (statSync(model, { throwIfNoEntry: false })?.isDirectory())
    return resolveDirectorySource(model, resolve(model), task);
  if (!HUB_MODEL_ID.test(model) || existsSync(model)) {
    throw createModelError(`${model} is neither a directory nor a Hugging Face id such as ${DEFAULT_LANGUAGE_MODEL}.`);
  }
  const name = MODEL_ALIASES.get(model) ?? model;
  const exportDirectory = join(getModelCacheDirectory(), name);
  if (existsSync(join(exportDirectory, 'model.onnx'))) return resolveDirectorySource(name, exportDirectory, task);
  const location = ONNX_REPOSITORIES.get(name) ?? name;
  return {
    name,
    location,
    subfolder: 'onnx',
    weightsPath: join(getModelCacheDirectory(), location, 'onnx', 'model.onnx'),
  };
}

function resolveDirectorySource(name: string, directory: string, task: Task): ModelSource {
  const subfolder = existsSync(join(directory, 'model.onnx')) ? '' : 'onnx';
  const weightsPath = join(directory, subfolder, 'model.onnx');
  if (!existsSync(weightsPath)) {
    throw createModelError(
      `${name} has no model.onnx. To export it:\n  ${formatExportCommand(directory, task, `${directory}-onnx`)}`,
    );
  }
  const missingFiles = ['config.json', 'tokenizer.json', 'tokenizer_config.json'].filter(
    (file) => !existsSync(join(directory, file)),
  );
  if (missingFiles.length > 0) throw createModelError(`${name} has no ${missingFiles.join(' and no ')}.`);
  return { name, location: directory, subfolder, weightsPath };
}

/** The suggested export writes to a directory that `resolveModelSource` checks, so the same command then works. */
export function createDownloadError({ name }: ModelSource, task: Task, cause: string): CleanerError {
  return createModelError(
    `${name} could not be downloaded. ${cause}. Pass a directory to --model, or export the model once ` +
      `(this needs uv) and run the command again:\n  ${formatExportCommand(name, task, join(getModelCacheDirectory(), name))}`,
  );
}

/**
 * The exporter fails on GPT-2 under Python 3.14 and on DeBERTa under PyTorch 2.16. Without accelerate it stores tied
 * weights twice.
 */
const EXPORT_COMMAND =
  'uvx --python 3.13 --from "optimum[onnxruntime]==2.1.0" --with accelerate --with torch==2.9.1 optimum-cli export onnx';

const formatExportCommand = (model: string, task: Task, directory: string): string =>
  `${EXPORT_COMMAND} --model ${quoteShellArgument(model)} --task ${task} ${quoteShellArgument(directory)}`;

const quoteShellArgument = (argument: string): string =>
  /^[\w./:\\-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;

export const createModelError = (detail: string): CleanerError => new CleanerError('MODEL_UNAVAILABLE', detail);
