import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { isAbsolute } from 'node:path';
import type * as Transformers from '@huggingface/transformers';
import { CleanerError } from '../core/errors.ts';
import { isHubOffline } from '../tokenizer/hub-model.ts';
import {
  createDownloadError,
  createModelError,
  getModelCacheDirectory,
  type ModelSource,
  resolveModelSource,
  type Task,
} from './model-source.ts';
import type { Device, ModelOptions } from './options.ts';

export interface Sequence {
  ids: number[];
  /** Which text of a pair each token belongs to. */
  typeIds?: number[];
}

export interface Output {
  data: Float32Array;
  dims: number[];
}

export interface Tokenizer {
  /** Encodes `text` without special tokens. */
  encode(text: string): number[];
  decode(ids: number[]): string;
  /** One text or a pair, with the special tokens that the model expects around them. */
  encodeWithSpecialTokens(text: string, pair?: string): Required<Sequence>;
  /** The BOS token, or the EOS token of a model without one. */
  startId: number | undefined;
  unknownId: number | undefined;
}

/** The interface between the scorers and the inference runtime. */
export interface Model extends AsyncDisposable {
  name: string;
  /** Changes when the weights do. */
  version: string;
  device: Exclude<Device, 'auto'>;
  maxTokens: number;
  labels: Record<number, string>;
  tokenizer: Tokenizer;
  /** Shorter sequences are padded on the right. */
  run(batch: Sequence[]): Promise<Partial<Record<string, Output>>>;
}

type Library = typeof Transformers;

const MODEL_CLASSES = {
  // `AutoModelForCausalLM` also requires generation_config.json, and requests it from the Hub on every run.
  'text-generation': 'AutoModel',
  'text-classification': 'AutoModelForSequenceClassification',
  'token-classification': 'AutoModelForTokenClassification',
  'feature-extraction': 'AutoModel',
} as const satisfies Record<Task, keyof Library>;

export async function loadModel(task: Task, defaultModel: string, options: ModelOptions): Promise<Model> {
  const library = await importLibrary();
  const source = resolveModelSource(options.model ?? defaultModel, task);
  try {
    const { network, device } = await loadNetwork(library, source, task, options);
    const tokenizer = await library.AutoTokenizer.from_pretrained(source.location);
    const config = network.config as { max_position_embeddings?: number; n_positions?: number; id2label?: object };
    const weights = statSync(source.weightsPath);
    return {
      name: source.name,
      version: `${source.weightsPath} ${weights.size} ${weights.mtimeMs}`,
      device,
      maxTokens: Math.min(tokenizer.model_max_length, config.max_position_embeddings ?? config.n_positions ?? Infinity),
      labels: { ...config.id2label },
      tokenizer: wrapTokenizer(tokenizer),
      run: (batch) =>
        network(createInputTensors(library, batch, tokenizer.pad_token_id ?? 0)).catch((error: unknown) => {
          throw createModelError(`${source.name} failed to run as a ${task} model: ${getFirstErrorLine(error)}`);
        }),
      [Symbol.asyncDispose]: async () => void (await network.dispose()),
    };
  } catch (error) {
    throw createLoadError(error, source, task);
  }
}

async function importLibrary(): Promise<Library> {
  const library = await import('@huggingface/transformers').catch((error: NodeJS.ErrnoException) => {
    const problem =
      error.code === 'ERR_MODULE_NOT_FOUND' ? 'is not installed' : `did not load (${getFirstErrorLine(error)})`;
    throw new CleanerError(
      'MISSING_DEPENDENCY',
      `The model runtime ${problem}. Install it beside this package (add -g if cleanllm is global):\n` +
        '  npm install @huggingface/transformers',
    );
  });
  const { env } = library;
  // The library's error log would print the input tokens.
  env.logLevel = library.LogLevel.NONE;
  env.cacheDir = getModelCacheDirectory();
  if (process.env.HF_ENDPOINT) env.remoteHost = process.env.HF_ENDPOINT;
  if (isHubOffline()) env.allowRemoteModels = false;
  return library;
}

async function loadNetwork(
  library: Library,
  { location, subfolder, weightsPath }: ModelSource,
  task: Task,
  { device = 'auto', workers = availableParallelism(), threads = workers, onPreparation }: ModelOptions,
): Promise<{ network: Transformers.PreTrainedModel; device: Model['device'] }> {
  const isDownload = statSync(weightsPath, { throwIfNoEntry: false }) === undefined;
  const reportDownload = (event: Transformers.ProgressInfo): void => {
    if (event.status === 'progress')
      onPreparation?.({ step: `Downloading ${event.file}`, share: event.progress / 100 });
  };
  const load = async (target: Model['device']) => ({
    device: target,
    network: await library[MODEL_CLASSES[task]].from_pretrained(location, {
      subfolder,
      device: target,
      dtype: 'fp32',
      // The runtime's default is the machine's core count, which ignores this process's CPU limit.
      session_options: { intraOpNumThreads: threads },
      progress_callback: isDownload && onPreparation ? reportDownload : undefined,
    }),
  });
  if (device === 'cpu') return load('cpu');
  try {
    return await load(device === 'auto' ? 'cuda' : device);
  } catch (error) {
    // If loading also fails on the CPU, that error is thrown: the cause is the model, not the device.
    const cpuResult = await load('cpu');
    if (device === 'auto') return cpuResult;
    await cpuResult.network.dispose();
    throw createModelError(`The device ${device} cannot be used here; try --device cpu. (${getFirstErrorLine(error)})`);
  }
}

function wrapTokenizer(tokenizer: Transformers.PreTrainedTokenizer): Tokenizer {
  return {
    encode: (text) => tokenizer.encode(text, { add_special_tokens: false }),
    decode: (ids) => (ids.length === 0 ? '' : tokenizer.decode(ids, { clean_up_tokenization_spaces: false })),
    encodeWithSpecialTokens(text, pair) {
      const encoded = tokenizer(text, { text_pair: pair, return_tensor: false, return_token_type_ids: true });
      return { ids: encoded.input_ids, typeIds: encoded.token_type_ids ?? encoded.input_ids.map(() => 0) };
    },
    startId: tokenizer.bos_token_id ?? tokenizer.eos_token_id,
    unknownId: tokenizer.unk_token_id,
  };
}

function createInputTensors(
  { Tensor }: Library,
  batch: Sequence[],
  padId: number,
): Record<string, Transformers.Tensor> {
  const width = Math.max(...batch.map(({ ids }) => ids.length));
  const createTensor = (getValue: (sequence: Sequence, position: number) => number): Transformers.Tensor => {
    const values = new BigInt64Array(batch.length * width);
    for (let index = 0; index < values.length; index++)
      values[index] = BigInt(getValue(batch[Math.floor(index / width)], index % width));
    return new Tensor('int64', values, [batch.length, width]);
  };
  return {
    input_ids: createTensor(({ ids }, position) => ids[position] ?? padId),
    attention_mask: createTensor(({ ids }, position) => (position < ids.length ? 1 : 0)),
    token_type_ids: createTensor(({ typeIds }, position) => typeIds?.[position] ?? 0),
  };
}

function createLoadError(error: unknown, source: ModelSource, task: Task): CleanerError {
  if (error instanceof CleanerError) return error;
  const { name, status, message } = error as Error & { status?: number | null };
  if (name === 'ModelFileNotFoundError' && !isAbsolute(source.location)) {
    const cause = status
      ? `The Hub has no ONNX build of it, or needs HF_TOKEN (HTTP ${status})`
      : 'This run is offline';
    return createDownloadError(source, task, cause);
  }
  if (message === 'fetch failed') return createDownloadError(source, task, 'The Hub cannot be reached');
  return createModelError(`${source.name} cannot be loaded as a ${task} model: ${getFirstErrorLine(error)}`);
}

const getFirstErrorLine = (error: unknown): string =>
  String((error as Error)?.message ?? error)
    .split('\n')[0]
    .replace(/https?:\/\/[^\s"]+/g, 'the Hub');
