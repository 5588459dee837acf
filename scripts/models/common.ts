import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readConversation, toMessages } from '../../src/chat/index.ts';
import type { JsonObject } from '../../src/toolkit/rows/json-values.ts';
import { RowReader } from '../../src/toolkit/rows/row-reader.ts';

/** Their ONNX exports are expected in the models directory, each under the last segment of its id. */
export const LANGUAGE_MODEL = 'openai-community/gpt2';
export const PAIR_MODEL = 'cross-encoder/ms-marco-MiniLM-L6-v2';
export const NER_MODEL = 'dslim/bert-base-NER';

export const getExportDirectory = (modelsDirectory: string, id: string): string =>
  join(modelsDirectory, id.split('/')[1]);

export const PYTHON = process.env.PYTHON ?? 'python';
export const REFERENCE = join(import.meta.dirname, 'reference.py');
export const CLI = join(import.meta.dirname, '../../src/cli.ts');

const tempDirectory = mkdtempSync(join(tmpdir(), 'cleanllm-models-'));
process.on('exit', () => rmSync(tempDirectory, { recursive: true, force: true }));
export const getTempPath = (name: string): string => join(tempDirectory, name);

export async function readRows(path: string): Promise<JsonObject[]> {
  await using reader = await RowReader.open(path);
  const rows: JsonObject[] = [];
  await reader.forEachRow(({ value }) => rows.push(value));
  return rows;
}

/** Rows spread evenly over a file, as `messages`: the Python tool scores no other shape. */
export async function readChatRows(dataDirectory: string, file: string, count = Infinity): Promise<JsonObject[]> {
  const rows = await readRows(join(dataDirectory, 'finetune', file));
  const length = Math.min(count, rows.length);
  return Array.from({ length }, (_, index) => {
    const conversation = readConversation(rows[Math.floor((index * rows.length) / length)]);
    if (!conversation) throw new Error(`${file} holds a row that is no conversation`);
    return { id: `${file}:${index}`, messages: toMessages(conversation).messages };
  });
}

export function writeRows(name: string, rows: object[]): string {
  writeFileSync(getTempPath(name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return getTempPath(name);
}

export const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

/**
 * Runs a program and returns its duration in seconds. A failure whose last stderr line is `ignoredErrorLine` is
 * ignored.
 */
export function runProgram(
  program: string,
  args: string[],
  env: Record<string, string> = {},
  ignoredErrorLine?: string,
): number {
  const started = performance.now();
  const { status, stderr, error } = spawnSync(program, args, { env: { ...process.env, ...env }, maxBuffer: 2 ** 28 });
  const lastLine = String(stderr).trim().split('\n').at(-1);
  if (status !== 0 && lastLine !== ignoredErrorLine)
    throw new Error(`${program} ${args.join(' ')} failed: ${error ?? lastLine}`);
  return (performance.now() - started) / 1000;
}

export function exitWithUsage(text: string): never {
  console.error(`Usage: ${text}`);
  process.exit(2);
}
