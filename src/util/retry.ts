import { setTimeout as sleep } from 'node:timers/promises';

export interface RetryPolicy {
  /** Includes the first attempt. */
  maxAttempts: number;
  /** The delay after the first failure. It doubles after each further one. */
  initialDelayMs: number;
  isRetryable(error: unknown): boolean;
  /** Returns the `Retry-After` header of the failed response, which replaces a shorter backoff delay. */
  getRetryAfter?(error: unknown): string | null | undefined;
  /** Ends a delay, and rejects with the signal's reason. The operation must observe it too. */
  signal?: AbortSignal;
}

/** Caps the backoff and `Retry-After`, so that one response cannot suspend a run for hours. */
export const MAX_RETRY_DELAY_MS = 60_000;

/** True for the HTTP statuses of transient failures: timeout, rate limit and server errors other than 501. */
export const isRetryableStatus = (status: number): boolean =>
  status === 408 || status === 429 || (status >= 500 && status !== 501);

/** Calls `operation` with the 1-based attempt number until it succeeds. Rejects with its last error. */
export async function retryWithBackoff<Result>(
  operation: (attempt: number) => Promise<Result>,
  policy: RetryPolicy,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await operation(attempt);
    } catch (error) {
      await waitBeforeRetry(error, attempt, policy);
    }
  }
}

/** For loops that resume a stream. Waits after `failureCount` consecutive failures, or rethrows `error` if it is final. */
export async function waitBeforeRetry(error: unknown, failureCount: number, policy: RetryPolicy): Promise<void> {
  const { signal } = policy;
  signal?.throwIfAborted();
  if (failureCount >= policy.maxAttempts || !policy.isRetryable(error)) throw error;
  const delayMs = computeRetryDelayMs(failureCount, policy.initialDelayMs, policy.getRetryAfter?.(error));
  await sleep(delayMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/** `retryAfter` is a number of seconds or an HTTP date. Any other value is ignored. */
export function computeRetryDelayMs(failureCount: number, initialDelayMs: number, retryAfter?: string | null): number {
  const requestedMs = /^[\d.\s]+$/.test(retryAfter ?? '')
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter ?? '') - Date.now();
  return Math.min(MAX_RETRY_DELAY_MS, Math.max(initialDelayMs * 2 ** (failureCount - 1), requestedMs || 0));
}
