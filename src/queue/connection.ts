import { setTimeout as sleep } from 'node:timers/promises';
import type * as BullMq from 'bullmq';
import { CleanerError } from '../core/errors.ts';

export const QUEUE_NAME = 'cleanllm';
export const DEFAULT_TIMEOUT_SECONDS = 30;
const RECONNECT_MS = 250;

export async function loadBullMq(): Promise<typeof BullMq> {
  try {
    import.meta.resolve('ioredis');
    return await import('bullmq');
  } catch {
    throw new CleanerError('MISSING_DEPENDENCY', 'a queue needs two more packages: npm install bullmq ioredis');
  }
}

export function createConnectionOptions(url: string): BullMq.ConnectionOptions {
  if (!/^rediss?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw new CleanerError('INVALID_INPUT', 'queue: must be a redis:// or rediss:// URL');
  return { url, retryStrategy: () => RECONNECT_MS, maxRetriesPerRequest: null };
}

/** The client reconnects indefinitely, so each request needs a timeout. The error omits the URL's password. */
export async function awaitWithTimeout<Result>(
  request: Promise<Result>,
  url: string,
  seconds: number,
): Promise<Result> {
  const timer = new AbortController();
  const createError = (problem: string): CleanerError =>
    new CleanerError('QUEUE_FAILED', `the server at ${new URL(url).host} ${problem}`);
  const timeout = sleep(seconds * 1000, undefined, { signal: timer.signal }).then(() =>
    Promise.reject(createError(`did not answer for ${seconds} s`)),
  );
  try {
    return await Promise.race([
      request.catch((error: Error) => Promise.reject(createError(`refused: ${error.message}`))),
      timeout,
    ]);
  } finally {
    timer.abort();
  }
}
