import type { Command } from 'commander';
import { OPERATIONS } from '../operations.ts';
import type { AnyOperation } from '../toolkit/operation.ts';

/** A file in `commands/` adds its arguments, help example and action to the command that it is given. */
interface CommandModule {
  define(command: Command): void;
}

type CommandEntry = [name: string, summary: string, load: () => Promise<CommandModule>];

/** Commands load on demand, so that start-up imports only the one that runs. */
export const COMMANDS: CommandEntry[] = [
  [
    'clean',
    'Clean text for RAG or fine-tuning, estimate a run, or plan an index update',
    () => import('./commands/clean.ts'),
  ],
  ['sync', 'Embed documents and keep a LanceDB or pgvector index up to date', () => import('./commands/sync.ts')],
  ['worker', 'Take tasks of a clean run from a queue', () => import('./commands/worker.ts')],
  ...Object.entries(OPERATIONS).map(
    ([name, { summary, load }]): CommandEntry => [name, summary, () => loadOperationCommand(load)],
  ),
  ['run', 'Run a pipeline file', () => import('./commands/run.ts')],
  ['recipes', 'List, show or write ready-made pipelines and gate rules', () => import('./commands/recipes.ts')],
  ['hf', 'Alias: hf download is download', () => import('./commands/hf.ts')],
];

async function loadOperationCommand(load: () => Promise<{ operation: AnyOperation }>): Promise<CommandModule> {
  const [{ operation }, { defineOperationCommand }] = await Promise.all([load(), import('./operation-command.ts')]);
  return { define: (command) => defineOperationCommand(command, operation) };
}
