import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { createIsolatedEnv, ROOT } from './cli.ts';

export const readPage = (page) => readFileSync(join(ROOT, page), 'utf8');

/** The code blocks of a page in one language. */
export const getCodeBlocks = (page, language) =>
  [...readPage(page).matchAll(/^```(\w+)[^\n]*\n(.*?)^```/gms)]
    .filter(([, tag]) => tag === language)
    .map(([, , code]) => code);

/** The code block that follows `<!-- example: NAME -->` in a page of the docs. */
export function getNamedExample(name, file) {
  const [, block] = readPage(`docs/${file}`).match(
    new RegExp(`<!-- example: ${name} -->\\n+\`\`\`\\w+\\n([^]*?)\`\`\``),
  );
  return block;
}

export const writeCommand = (directory, name, script) => writeFileSync(join(directory, name), script, { mode: 0o755 });

/** Puts a `cleanllm` command that runs the sources into a directory. */
export const installCleanllm = (directory) =>
  writeCommand(directory, 'cleanllm', `#!/bin/sh\nexec "${process.execPath}" "${join(ROOT, 'src/cli.ts')}" "$@"\n`);

/** Runs a shell example until its first failure, and gives its output. */
export async function runShell(script, cwd, env = {}) {
  installCleanllm(cwd);
  const options = { cwd, env: createIsolatedEnv({ PATH: `${cwd}:${process.env.PATH}`, ...env }) };
  return (await promisify(execFile)('bash', ['--norc', '-ec', script], options)).stdout;
}

/** Runs an example that imports the package. */
export function runModule(code, cwd, env = {}) {
  writeFileSync(
    join(cwd, 'example.mjs'),
    code.replace("'llm-dataset-cleaner'", `'${pathToFileURL(join(ROOT, 'src/index.ts'))}'`),
  );
  return runShell(`"${process.execPath}" example.mjs`, cwd, env);
}
