import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { CleanerError } from '../../core/errors.ts';
import { VERSION } from '../../core/version.ts';
import { createReadError } from '../../io/file-errors.ts';
import { isJsonObject, type JsonObject } from '../rows/json-values.ts';

export const formatTimestamp = (): string => new Date().toISOString().replace(/\.\d+/, '');

/** A URL's query and credentials may be secrets, so reports leave them out. */
export function redactLocation(location: string): string {
  const url = /^https?:\/\//i.test(location) ? URL.parse(location) : null;
  return url ? url.origin + url.pathname : location;
}

/** Starts a timer. Returns a function that adds the command, version, paths and times to a report. */
export function startReport(command: string, inputs: string[], output?: string): (report: object) => JsonObject {
  const startedAt = formatTimestamp();
  const start = process.uptime();
  return (report) => ({
    command,
    version: VERSION,
    input_path: inputs.length > 0 ? redactLocation(inputs[0]) : null,
    output_path: output ?? null,
    started_at: startedAt,
    // Python cleanllm has one name or the other, depending on the command.
    ended_at: formatTimestamp(),
    finished_at: formatTimestamp(),
    duration_seconds: Math.round((process.uptime() - start) * 1000) / 1000,
    ...report,
  });
}

/** Reads a report, a rules file or a pipeline file. `-` is standard input. */
export async function readJsonObject(path: string, description: string): Promise<JsonObject> {
  const content = await (path === '-' ? text(process.stdin) : readFile(path, 'utf8')).catch((error) => {
    throw createReadError(error, path);
  });
  try {
    const value: unknown = JSON.parse(content.replace(/^\ufeff/, ''));
    if (isJsonObject(value)) return value;
  } catch {
    // The message of the SyntaxError would quote the file's content.
  }
  throw new CleanerError('SOURCE_PARSE_ERROR', `${path} should be ${description}, but it is not one JSON object.`);
}
