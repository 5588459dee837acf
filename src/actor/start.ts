import { Actor, log } from 'apify';
import { CleanerError } from '../core/errors.ts';
import { describeFailure } from './api-client.ts';
import type { ExitStatus } from './checkpoint.ts';
import { createCloudPlatform } from './cloud-platform.ts';
import type { Platform } from './platform.ts';
import { runActor, type Signals } from './run-actor.ts';

export async function startActor(): Promise<never> {
  // Node would print the message, which may quote a record.
  process.on('uncaughtException', (error) => {
    log.error(describeError(error));
    process.exit(1);
  });
  const platform = Actor.isAtHome() ? createCloudPlatform() : await loadLocalPlatform();
  // By default the SDK exits or reboots on `aborting` and `migrating` without waiting for the current batch.
  const ready = Actor.init({ gracefulShutdown: false });
  const signals = subscribeToSignals();
  await ready;

  const { message, hasFailed } = await runActor(platform, signals).catch(
    (error): ExitStatus => ({ message: describeError(error), hasFailed: true }),
  );
  log[hasFailed ? 'error' : 'info'](message);
  await platform.setStatus(message, true);
  await Actor.exit({ exit: false });
  process.exit(hasFailed ? 1 : 0);
}

const loadLocalPlatform = async (): Promise<Platform> => (await import('./local-platform.ts')).createLocalPlatform();

function subscribeToSignals(): Signals {
  const aborted = Promise.withResolvers<void>();
  const migrating = Promise.withResolvers<void>();
  const beforeReboot: Signals['beforeReboot'] = [];
  Actor.on('aborting', () => aborted.resolve());
  // The listener must not await `Actor.reboot`, which calls and awaits the listener again.
  Actor.on('migrating', () => migrating.resolve());
  migrating.promise
    .then(() => Promise.all(beforeReboot.map((drain) => drain())))
    .then(() => Actor.reboot())
    .catch(() => log.info('Waiting for the platform to migrate the run.'));
  return { aborted: aborted.promise, beforeReboot };
}

/** Only `CleanerError` messages are free of user data. For other errors, logs the name and the stack frames. */
function describeError(error: unknown): string {
  if (error instanceof CleanerError) return error.message;
  const { name, message = '', stack = '' } = error as Error;
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/^ {4}at .*$/gm) ?? [];
  log.error([name, ...frames].join('\n'));
  return `The run failed unexpectedly (${name}, ${describeFailure(error)}). Resurrect it to resume; nothing is charged twice.`;
}
