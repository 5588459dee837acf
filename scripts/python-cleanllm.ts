import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** The Python tool's command, in the environment of the given interpreter or else of $PYTHON. */
export function findPythonCleanllm(python: string | undefined = process.env.PYTHON): string {
  const command = python && resolve(join(dirname(python), 'cleanllm'));
  if (command && existsSync(command)) return command;
  console.error(
    'Install scripts/toolkit-parity/requirements.txt in a virtual environment, and name its python with --python or PYTHON.',
  );
  process.exit(2);
}
