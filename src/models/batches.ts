import { createModelError } from './model-source.ts';
import type { Model, Sequence } from './runtime.ts';

/** Larger batches are no faster on a CPU, and a language model's logits take at least 200 KB per token. */
const MAX_BATCH_TOKENS = { cpu: 512, cuda: 2048, webgpu: 1024 };

/** The overhead of one inference call, in tokens. A batch that needs more padding than this is split. */
const MAX_PADDING_TOKENS = { cpu: 24, cuda: 512, webgpu: 256 };

/** The model output for one sequence: `width` values per token, or `width` values for the whole sequence. */
export interface SequenceOutput {
  values: Float32Array;
  width: number;
  isPerToken: boolean;
}

export interface BatchJob<Input, Value> {
  /** Candidate output names; the first one that the model provides is read. */
  outputNames: string[];
  readOutput(result: SequenceOutput, sequence: Input): Value;
  /** Called with the fraction of tokens processed. */
  onProgress?: (fraction: number) => void;
}

/** Batches sequences of similar length, and returns the result of `readOutput` for each in input order. */
export async function runInBatches<Input extends Sequence, Value>(
  model: Model,
  sequences: Input[],
  { outputNames, readOutput, onProgress }: BatchJob<Input, Value>,
): Promise<Value[]> {
  const lengths = sequences.map(({ ids }) => ids.length);
  const totalTokens = lengths.reduce((sum, length) => sum + length, 0);
  const values = new Array<Value>(sequences.length);
  let completedTokens = 0;
  for (const batch of planBatches(lengths, model.device)) {
    const modelOutputs = await model.run(batch.map((index) => sequences[index]));
    const output = outputNames.map((name) => modelOutputs[name]).find(Boolean);
    if (!output)
      throw createModelError(`${model.name} is not a model for this task: it has no output named ${outputNames[0]}.`);
    const { data, dims } = output;
    const stride = data.length / batch.length;
    const shape = { width: dims[dims.length - 1], isPerToken: dims.length === 3 };
    batch.forEach((index, row) => {
      values[index] = readOutput(
        { values: data.subarray(row * stride, (row + 1) * stride), ...shape },
        sequences[index],
      );
      completedTokens += lengths[index];
    });
    onProgress?.(completedTokens / totalTokens);
  }
  return values;
}

/** Sorts by descending length, so that the runtime allocates its memory pool once. */
function planBatches(lengths: number[], device: Model['device']): number[][] {
  const batches: number[][] = [];
  let width = 0;
  let padding = 0;
  for (const index of [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a])) {
    const batch = batches.at(-1);
    padding += width - lengths[index];
    if (batch && (batch.length + 1) * width <= MAX_BATCH_TOKENS[device] && padding <= MAX_PADDING_TOKENS[device]) {
      batch.push(index);
    } else {
      batches.push([index]);
      width = lengths[index];
      padding = 0;
    }
  }
  return batches;
}
