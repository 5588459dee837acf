import { join } from 'node:path';
import type { Line } from '../../io/line.ts';
import { OutputFile } from '../../io/sinks/output-file.ts';
import type { Runtime } from '../runtime.ts';

const MAX_PART_LINES = 20_000;
const MAX_PART_BYTES = 64 * 1024 * 1024;

export type FileRuntime = Pick<Runtime, 'spoolDirectory' | 'saveFile'>;

/** Writes one whole output of the run, and returns its name. */
export async function writeRunFile(
  runtime: FileRuntime,
  name: string,
  write: (file: OutputFile) => void | Promise<void>,
): Promise<string> {
  await using file = await OutputFile.open(join(runtime.spoolDirectory, name));
  await write(file);
  await file.commit();
  await runtime.saveFile(name, file.path);
  return name;
}

export const isPartFull = (lines: number, bytes: number): boolean =>
  lines === MAX_PART_LINES || bytes >= MAX_PART_BYTES;

/** Parts count from 1. A single part, even an empty one, has no number. */
export const formatPartName = (stem: string, number?: number): string =>
  `${stem}${number === undefined ? '' : `-${`${number}`.padStart(3, '0')}`}.jsonl`;

export const isPartName = (name: string): boolean =>
  /^(cleaned|chunks|rejected)(-\d{3,})?\.(jsonl|parquet)$/.test(name);

/** A JSONL output in parts. */
export class MultipartFile implements AsyncDisposable {
  readonly #runtime: FileRuntime;
  readonly #stem: string;
  readonly #names: string[] = [];
  #part: OutputFile | undefined;
  #lineCount = 0;

  constructor(runtime: FileRuntime, stem: string) {
    this.#runtime = runtime;
    this.#stem = stem;
  }

  async write(lines: readonly Line[]): Promise<void> {
    for (const line of lines) {
      if (this.#part && isPartFull(this.#lineCount, this.#part.bytesWritten)) {
        await this.#save(this.#part, this.#getNextPartName());
      }
      this.#part ??= await this.#open();
      this.#part.writeLine(line);
      this.#lineCount++;
    }
    await this.#part?.drain();
  }

  /** Returns the names of the parts. */
  async close(): Promise<string[]> {
    this.#part ??= await this.#open();
    await this.#save(this.#part, this.#names.length === 0 ? formatPartName(this.#stem) : this.#getNextPartName());
    return this.#names;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#part?.[Symbol.asyncDispose]();
  }

  #getNextPartName(): string {
    return formatPartName(this.#stem, this.#names.length + 1);
  }

  #open(): Promise<OutputFile> {
    return OutputFile.open(join(this.#runtime.spoolDirectory, this.#getNextPartName()));
  }

  async #save(part: OutputFile, name: string): Promise<void> {
    await part.commit();
    await this.#runtime.saveFile(name, part.path);
    this.#names.push(name);
    this.#part = undefined;
    this.#lineCount = 0;
  }
}
