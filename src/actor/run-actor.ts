import { availableParallelism, totalmem } from 'node:os';
import { Actor, log } from 'apify';
import { createTempDirectory } from '../io/temp-directory.ts';
import { pickSharedOptions } from '../pipeline/parse-options.ts';
import { describeSummary } from '../run/describe-summary.ts';
import { runMode, type Summary } from '../run/run-mode.ts';
import { ActorRuntime } from './actor-runtime.ts';
import { FREE_PRICING, getEventPrices, ROW_EVENT } from './budget.ts';
import { createCheckpoint, type ExitStatus, isFinal, loadCheckpoint, resumeCheckpoint } from './checkpoint.ts';
import { CommitQueue } from './commit-queue.ts';
import { parseInput, readInput } from './input.ts';
import { Lifecycle } from './lifecycle.ts';
import type { Platform } from './platform.ts';
import { ReplayStoppedError } from './replay.ts';
import { isSample, openActorSources, openStorage } from './sources.ts';

const MEGABYTES_PER_CORE = 4096;
const MAX_THREADS = 8;

export interface Signals {
  aborted: Promise<void>;
  /** Callbacks that are awaited before a migration. */
  beforeReboot: (() => Promise<void>)[];
}

/** Runs the Actor, or resumes it from its checkpoint, and returns its exit status. */
export async function runActor(platform: Platform, signals: Signals): Promise<ExitStatus> {
  const [rawInput, savedCheckpoint, livePricing] = await Promise.all([
    readInput(platform.defaultStore),
    platform.isRestartable ? loadCheckpoint(platform.defaultStore) : undefined,
    platform.getPricing(),
  ]);
  const savedStatus = savedCheckpoint?.exitStatus;
  if (savedStatus && isFinal(savedStatus, livePricing.limitUsd)) return savedStatus;
  const input = parseInput(rawInput);
  const checkpoint = savedCheckpoint ? resumeCheckpoint(savedCheckpoint, input) : createCheckpoint(input);
  if (ROW_EVENT in livePricing.prices)
    log.warning(`The pricing includes ${ROW_EVENT}, which bills every row. The publisher should remove it.`);

  const memoryMb = Actor.getEnv().memoryMbytes ?? totalmem() / 2 ** 20;
  const pricing = isSample(input) || input.mode === 'estimate' ? FREE_PRICING : livePricing;
  const commitQueue = new CommitQueue(platform, checkpoint, pricing);
  const lifecycle = new Lifecycle(platform, input.mode);
  signals.aborted.then(() => lifecycle.abort());
  signals.beforeReboot.push(() => commitQueue.drainAndStop());
  using spool = createTempDirectory();
  const runtime = new ActorRuntime({
    platform,
    commitQueue,
    lifecycle,
    pricing,
    prices: getEventPrices(livePricing),
    spoolDirectory: spool.path,
    memoryBytes: memoryMb * 2 ** 20,
    threadCount: Math.max(1, Math.min(Math.floor(memoryMb / MEGABYTES_PER_CORE), availableParallelism(), MAX_THREADS)),
  });

  try {
    await using stack = new AsyncDisposableStack();
    const sources = (await openActorSources(input, platform, (memoryMb * 2 ** 20) / 4)).map((source) =>
      stack.use(source),
    );
    await runMode(sources, pickSharedOptions(input), runtime, await openStorage(input, platform));
  } catch (error) {
    // Prepared rows are still pushed and charged.
    await commitQueue.flush().catch(() => {});
    if (error instanceof ReplayStoppedError)
      return { message: `${error.message} ${RESUME_ADVICE[error.stopReason]}`, hasFailed: true };
    if (!runtime.summary) throw error;
  }

  const summary = runtime.summary as Summary;
  const [headline, ...details] = describeSummary(summary);
  for (const line of [...details, platform.resultsHint ?? []].flat()) log.info(line);
  const exitStatus = createExitStatus(summary, headline, platform.isRestartable, pricing.limitUsd);
  await commitQueue.updateCheckpoint({ exitStatus });
  return exitStatus;
}

/** The stop reasons and error codes after which a resurrected run continues, with the advice for the user. */
const RESUME_ADVICE: Record<string, string> = {
  CHARGE_LIMIT: 'Resurrect the run with a higher maximum charge to continue.',
  TIMEOUT: 'Resurrect the run with a longer timeout to continue.',
  ABORTED: 'Resurrect the run to continue.',
  DOWNLOAD_FAILED: 'Resurrect the run to continue.',
};

function createExitStatus(summary: Summary, headline: string, isRestartable: boolean, limitUsd: number): ExitStatus {
  const { mode, error, stop_reason } = summary;
  const advice = isRestartable && mode !== 'estimate' && RESUME_ADVICE[error?.code ?? stop_reason ?? ''];
  return {
    message: [error && `${error.code}: ${error.message}.`, headline, advice].filter(Boolean).join(' '),
    hasFailed: error !== null,
    isResumable: Boolean(advice),
    exhaustedLimitUsd: stop_reason === 'CHARGE_LIMIT' ? limitUsd : undefined,
  };
}
