import { setTimeout as sleep } from 'node:timers/promises';
import type { Job, Queue } from 'bullmq';
import { CleanerError, type ErrorCode } from '../core/errors.ts';
import { awaitWithTimeout, createConnectionOptions, loadBullMq, QUEUE_NAME } from './connection.ts';
import { hashJson, type Phase, type Task, type WorkDirectory } from './work-directory.ts';

const MAX_ATTEMPTS = 3;
const POLL_INTERVAL_MS = 50;
const JOB_CHECK_INTERVAL_MS = 500;
const FAILED_JOB_TTL_SECONDS = 24 * 3600;

export interface QueueProgress {
  phase: Phase;
  tasksDone: number;
  tasks: number;
  /** The rows processed by the running tasks. */
  rows: number;
  workers: number;
}

export class TaskError extends Error {
  readonly index: number;
  readonly reason: CleanerError;

  constructor(index: number, message: string) {
    super(message);
    const [, code = 'QUEUE_FAILED', detail = message] = /^([A-Z_]+): (.*)$/s.exec(message) ?? [];
    this.index = index;
    this.reason = new CleanerError(code as ErrorCode, detail);
  }

  toCleanerError(label: string): CleanerError {
    return new CleanerError(this.reason.code, `${label}: ${this.reason.detail}`);
  }
}

interface DispatcherOptions {
  url: string;
  timeoutSeconds: number;
  signal?: AbortSignal;
  onProgress?: (progress: QueueProgress) => void;
}

/** Submits a phase's tasks to BullMQ and waits. Completion is recorded in files, so lost jobs are submitted again. */
export class Dispatcher implements AsyncDisposable {
  readonly #queue: Queue<Task>;
  readonly #settings: DispatcherOptions;

  private constructor(queue: Queue<Task>, settings: DispatcherOptions) {
    this.#queue = queue;
    this.#settings = settings;
  }

  static async open(settings: DispatcherOptions): Promise<Dispatcher> {
    const connection = createConnectionOptions(settings.url);
    const queue = new (await loadBullMq()).Queue<Task>(QUEUE_NAME, { connection });
    // Each wait reports its own failure.
    queue.on('error', () => {});
    return new Dispatcher(queue, settings);
  }

  async runPhase(work: WorkDirectory, phase: Phase, tasks: number): Promise<void> {
    const { timeoutSeconds, signal, onProgress } = this.#settings;
    const getJobId = (index: number): string => `${phase}-${hashJson([work.path, work.planId])}-${index}`;
    let pending = Array.from({ length: tasks }, (_, index) => index).filter((index) => !work.isDone(phase, index));
    const findJobs = (): Promise<(Job<Task> | undefined)[]> =>
      this.#awaitServer(Promise.all(pending.map((index) => this.#queue.getJob(getJobId(index)))));
    const removePendingJobs = async (): Promise<unknown> =>
      this.#awaitServer(Promise.all(pending.map((index) => this.#queue.remove(getJobId(index)))));
    // An earlier attempt of this run may have left failed jobs.
    await removePendingJobs();

    let checkedAt = -Infinity;
    let workerSeenAt = performance.now();
    for (; pending.length > 0; pending = pending.filter((index) => !work.isDone(phase, index))) {
      if (performance.now() - checkedAt >= JOB_CHECK_INTERVAL_MS) {
        const jobs = await findJobs();
        const failed = jobs.find((job) => job?.finishedOn && !work.isDone(phase, job.data.index));
        const missing = pending.filter((index, i) => !jobs[i] && !work.isDone(phase, index));
        await this.#awaitServer(
          this.#queue.addBulk(
            missing.map((index) =>
              createJob({ workDir: work.path, planId: work.planId, phase, index }, getJobId(index)),
            ),
          ),
        );
        const workers = await this.#awaitServer(this.#queue.getWorkersCount());
        checkedAt = performance.now();
        if (workers > 0) workerSeenAt = checkedAt;
        const hasWorkerTimedOut = checkedAt - workerSeenAt > timeoutSeconds * 1000;
        if (failed || hasWorkerTimedOut || signal?.aborted) await removePendingJobs();
        signal?.throwIfAborted();
        if (failed) throw new TaskError(failed.data.index, failed.failedReason);
        if (hasWorkerTimedOut)
          throw new CleanerError(
            'QUEUE_FAILED',
            `no worker for ${timeoutSeconds} s. Start \`cleanllm worker --queue ...\` and run this again.`,
          );
        const rows = jobs.reduce((sum, job) => sum + Number(job?.progress ?? 0), 0);
        onProgress?.({ phase, tasksDone: tasks - pending.length, tasks, rows, workers });
      }
      await sleep(POLL_INTERVAL_MS);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#queue.close();
  }

  #awaitServer<Result>(request: Promise<Result>): Promise<Result> {
    return awaitWithTimeout(request, this.#settings.url, this.#settings.timeoutSeconds);
  }
}

const createJob = (task: Task, jobId: string) => ({
  name: task.phase,
  data: task,
  opts: {
    jobId,
    attempts: MAX_ATTEMPTS,
    removeOnComplete: true,
    removeOnFail: { age: FAILED_JOB_TTL_SECONDS },
  },
});
