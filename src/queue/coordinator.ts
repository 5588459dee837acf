import { CleanerError } from '../core/errors.ts';
import type { CleanOptions } from '../pipeline/options.ts';
import type { CleanSummary } from '../pipeline/summary.ts';
import { parseLocalOptions } from '../run/local.ts';
import { DEFAULT_TIMEOUT_SECONDS } from './connection.ts';
import { Dispatcher, type QueueProgress } from './dispatcher.ts';
import { runPhases } from './run-phases.ts';
import { checkSharedInputs } from './shards.ts';

const DEFAULT_SHARD_BYTES = 64 * 1024 * 1024;
const UNSUPPORTED_OPTIONS = ['index', 'maxRecords', 'maxFileBytes'] as const;

export interface QueueOptions extends CleanOptions {
  /** The redis:// URL that the workers were given. */
  queue: string;
  /** Seconds without a server or a worker after which the run fails. */
  queueTimeout?: number;
  /** A plain JSONL file is split into ranges of at most this size. */
  shardBytes?: number;
  /** Rejects with the signal's reason. The same call then resumes. */
  signal?: AbortSignal;
  onProgress?: (progress: QueueProgress) => void;
}

/** Writes what `cleanFiles` would, with the work done by `cleanllm worker` processes that share the file system. */
export async function cleanFilesOnQueue(
  files: string[],
  outdir: string,
  queueOptions: QueueOptions,
): Promise<CleanSummary> {
  const {
    queue,
    queueTimeout = DEFAULT_TIMEOUT_SECONDS,
    shardBytes = DEFAULT_SHARD_BYTES,
    signal,
    onProgress,
    ...rest
  } = queueOptions;
  const local = parseLocalOptions(rest);
  const problems = [
    ...[
      ...UNSUPPORTED_OPTIONS.filter((name) => local[name] !== undefined),
      ...(local.mode === 'clean' ? [] : ['mode']),
    ].map((name) => `${name}: does not work with a queue`),
    ...Object.entries({ queueTimeout, shardBytes }).flatMap(([name, value]) =>
      value >= 1 ? [] : `${name}: must be 1 or more`,
    ),
  ];
  if (local.stages.some((stage) => typeof stage !== 'string' && !(stage instanceof URL))) {
    problems.push('stages: on a queue, each stage must be a module that the workers can import');
  }
  if (problems.length > 0) throw new CleanerError('INVALID_INPUT', problems.join('; '));
  checkSharedInputs(files);
  await using dispatcher = await Dispatcher.open({ url: queue, timeoutSeconds: queueTimeout, signal, onProgress });
  return await runPhases(dispatcher, files, outdir, local, shardBytes);
}
