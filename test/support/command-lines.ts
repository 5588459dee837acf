import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createIsolatedEnv, ROOT } from './cli.ts';

export const splitArguments = (line) => line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));

/** Runs lines through the command's own parser in one process, since a hundred processes would take long. */
export function runLines(directory, lines) {
  const script = `
    import { runProgram } from ${JSON.stringify(pathToFileURL(join(ROOT, 'src/cli/program.ts')))};
    process.stdout.setMaxListeners(0);
    process.setMaxListeners(0);
    for (const args of ${JSON.stringify(lines.map(splitArguments))}) {
      await runProgram(args);
      if (process.exitCode) throw new Error(args.join(' ') + ' gave ' + process.exitCode);
    }`;
  return execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: directory,
    env: createIsolatedEnv(),
    encoding: 'utf8',
    stdio: 'pipe',
  });
}
