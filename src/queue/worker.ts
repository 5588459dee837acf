import { once } from 'node:events';
import { extname } from 'node:path';
import {
  awaitWithTimeout,
  createConnectionOptions,
  DEFAULT_TIMEOUT_SECONDS,
  loadBullMq,
  QUEUE_NAME,
} from './connection.ts';
import type { Task } from './work-directory.ts';

/** A task that kills its worker this often fails the run. */
const MAX_STALLS = 3;
const PROCESSOR = new URL(`./processor${extname(import.meta.filename)}`, import.meta.url);

export interface WorkerOptions {
  queue: string;
  /** The timeout in seconds for the first connection, and for the lock of a dead worker's task. */
  queueTimeout?: number;
  /** Ends the worker after the current task. */
  signal: AbortSignal;
  onEvent?: (message: string) => void;
}

/** Runs tasks one at a time until `signal` aborts. After the first connection it reconnects indefinitely. */
export async function runWorker({
  queue,
  queueTimeout = DEFAULT_TIMEOUT_SECONDS,
  signal,
  onEvent,
}: WorkerOptions): Promise<void> {
  const connection = createConnectionOptions(queue);
  const { Worker } = await loadBullMq();
  const worker = new Worker<Task>(QUEUE_NAME, PROCESSOR, {
    connection,
    useWorkerThreads: true,
    lockDuration: (queueTimeout * 1000) / 2,
    stalledInterval: (queueTimeout * 1000) / 4,
    maxStalledCount: MAX_STALLS,
    runRetryDelay: 500,
  });
  let lastErrorMessage = '';
  worker.on('error', ({ message }) => {
    if (message !== lastErrorMessage) onEvent?.(`Queue: ${message}`);
    lastErrorMessage = message;
  });
  worker.on('active', ({ data }) => onEvent?.(`Started ${data.phase} ${data.index}.`));
  worker.on('failed', (job, { message }) => onEvent?.(`Failed ${job?.data.phase} ${job?.data.index}: ${message}`));
  try {
    await awaitWithTimeout(worker.waitUntilReady(), queue, queueTimeout);
  } catch (error) {
    await worker.close(true);
    throw error;
  }
  onEvent?.('Waiting for tasks.');
  if (!signal.aborted) await once(signal, 'abort');
  await worker.close();
}
