import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));

const tempRoot = mkdtempSync(join(tmpdir(), 'cleanllm-test-'));
process.on('exit', () => rmSync(tempRoot, { recursive: true, force: true }));

/** A new empty directory, removed when the test process ends. */
export const createTempDirectory = () => mkdtempSync(join(tempRoot, 'dir-'));

/** Nothing listens here, so a client that a test forgot to point at its mock fails on loopback. */
const CLOSED_PORT = 'http://127.0.0.1:9';

export const createIsolatedEnv = (env = {}) => ({
  PATH: process.env.PATH,
  HOME: tempRoot,
  NODE_COMPILE_CACHE: join(tmpdir(), 'cleanllm-test-compile-cache'),
  HF_ENDPOINT: CLOSED_PORT,
  OLLAMA_HOST: CLOSED_PORT,
  APIFY_API_BASE_URL: CLOSED_PORT,
  APIFY_API_PUBLIC_BASE_URL: CLOSED_PORT,
  APIFY_CLI_DISABLE_TELEMETRY: '1',
  APIFY_CLI_SKIP_UPDATE_CHECK: '1',
  ...env,
});

/** Starts an entry point as a process. `finished` gives its exit code and output. */
export function startEntryPoint(entry, args, { cwd, env, input } = {}) {
  const child = spawn(process.execPath, [join(ROOT, entry), ...args], { cwd, env: createIsolatedEnv(env) });
  child.stdin.on('error', () => {}).end(input);
  const exited = new Promise((resolve) => child.on('close', resolve));
  const finished = Promise.all([exited, text(child.stdout), text(child.stderr)]).then(([code, stdout, stderr]) => ({
    code,
    stdout,
    stderr,
  }));
  return { child, finished };
}

export const runCleanllm = (args, options) => startEntryPoint('src/cli.ts', args, options).finished;

export const toJsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export const parseJsonl = (content) =>
  String(content)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export function writeJsonl(path, rows) {
  writeFileSync(path, toJsonl(rows));
  return path;
}

export const readJsonl = (path) => parseJsonl(readFileSync(path));
export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
