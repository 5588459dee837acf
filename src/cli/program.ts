import { Command, CommanderError } from 'commander';
import { CleanerError } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import { isAbortError } from '../io/file-errors.ts';
import { COMMANDS } from './command-list.ts';
import { EXIT_BAD_INPUT, EXIT_INTERRUPTED } from './exit-codes.ts';
import { exitOnInterrupt } from './interrupts.ts';

export async function runProgram(args: string[]): Promise<void> {
  // `cleanllm ... | head` closes the pipe once it has seen enough.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    process.exit();
  });

  exitOnInterrupt();

  const program = new Command('cleanllm')
    .description('Clean text for RAG indexes and fine-tuning sets.')
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride();
  const requestedName = args[0] === 'help' ? args[1] : args[0];
  for (const [name, summary, load] of COMMANDS) {
    const command = program.command(name).description(summary);
    if (name === requestedName) (await load()).define(command);
  }

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
    } else if (isAbortError(error)) {
      process.exitCode = EXIT_INTERRUPTED;
    } else if (error instanceof CleanerError) {
      process.stderr.write(`${error.message}\n`);
      process.exitCode = EXIT_BAD_INPUT;
    } else {
      throw error;
    }
  }
}
