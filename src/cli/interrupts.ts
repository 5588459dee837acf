import { constants } from 'node:os';

let gracefulStop: AbortController | undefined;

/** `process.exit` runs the exit handlers that remove uncommitted files. */
export function exitOnInterrupt(): void {
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => {
      if (!gracefulStop || gracefulStop.signal.aborted) process.exit(128 + constants.signals[signal]);
      process.stderr.write('\nStopping after the current batch. Interrupt again to quit at once.\n');
      gracefulStop.abort();
    });
  }
}

/** Makes the first interrupt abort the returned signal, for a command that can commit partial results. */
export function stopOnInterrupt(): AbortSignal {
  gracefulStop = new AbortController();
  return gracefulStop.signal;
}
