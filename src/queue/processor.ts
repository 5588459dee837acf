import { chmodSync, mkdtempSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CleanerError } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import { analyzeShard } from './tasks/analyze.ts';
import { assembleFile } from './tasks/assemble.ts';
import { countShardRows } from './tasks/count.ts';
import { findExactCopies } from './tasks/exact.ts';
import { findSimilarPairs } from './tasks/near.ts';
import { countRepeats } from './tasks/repeats.ts';
import { resolveDuplicates } from './tasks/resolve.ts';
import { writeShard } from './tasks/write.ts';
import { type Phase, type Task, type TaskRunner, WorkDirectory } from './work-directory.ts';

const PROGRESS_INTERVAL_MS = 500;

const RUNNERS: Record<Phase, TaskRunner> = {
  count: countShardRows,
  analyze: analyzeShard,
  exact: findExactCopies,
  near: findSimilarPairs,
  resolve: resolveDuplicates,
  repeats: countRepeats,
  write: writeShard,
  assemble: assembleFile,
};

interface Job {
  data: Task;
  updateProgress(rows: number): unknown;
}

/** BullMQ runs this on a thread of its own, so that a task never delays the renewal of the job's lock. */
export default async function processJob(job: Job): Promise<void> {
  let reportedAt = performance.now();
  const reportRowCount = (rows: number): void => {
    if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
    reportedAt = performance.now();
    job.updateProgress(rows);
  };
  try {
    await runTask(job.data, reportRowCount);
  } catch (error) {
    // The message passes through the queue, and only a CleanerError's is known to hold no record text.
    const { code, name, syscall } = error as NodeJS.ErrnoException;
    const cause = syscall
      ? `${code} on ${syscall}; every worker needs the inputs and the output directory at the same paths`
      : name;
    throw new Error(error instanceof CleanerError ? error.message : `QUEUE_FAILED: ${cause}`);
  }
}

/** A task may run twice, even at once: each attempt has its own directory, and the first to be renamed wins. */
async function runTask({ workDir, planId, phase, index }: Task, reportRowCount: (rows: number) => void): Promise<void> {
  const work = new WorkDirectory(workDir, planId);
  if (work.plan.version !== VERSION)
    throw new CleanerError('QUEUE_FAILED', `a worker has version ${VERSION}, not ${work.plan.version}`);
  if (work.isDone(phase, index)) return;
  const directory = mkdtempSync(join(workDir, `attempt-${phase}-`));
  try {
    // Other workers may run as other users.
    chmodSync(directory, statSync(workDir).mode);
    await RUNNERS[phase](work, index, directory, reportRowCount);
    renameSync(directory, work.getTaskDirectory(phase, index));
  } catch (error) {
    if (!work.isDone(phase, index)) throw error;
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
