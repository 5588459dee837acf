import { appendFileSync, createReadStream, rmSync, statSync, truncateSync } from 'node:fs';
import { createWriteError } from '../io/file-errors.ts';
import { splitJsonLines } from '../io/formats/jsonl.ts';
import { isStandardOutput } from '../io/sinks/destination.ts';
import { hashHex } from '../text/hash.ts';

/** Undefined when `output` is not a regular file, such as a pipe. */
export function getJournalPath(output: string): string | undefined {
  const isSpecial = isStandardOutput(output) || output.startsWith('/dev/fd/');
  return isSpecial || statSync(output, { throwIfNoEntry: false })?.isFile() === false ? undefined : `${output}.resume`;
}

const hashRow = (row: Buffer): string => hashHex(row.toString(), 16);
const serializeEntry = ([row, result]: [Buffer, unknown]): string => `${JSON.stringify([hashRow(row), result])}\n`;

/**
 * An append-only log with one line per row: its hash and its result. A later run with the same settings replays the
 * entries until a row hash differs, and appends from there.
 */
export class Journal<Result> implements AsyncDisposable {
  readonly #path: string;
  #previousEntries: AsyncGenerator<Buffer> | undefined;
  #validByteCount = 0;
  /** The previous run's entries are truncated only on the first write, so a run that fails to start preserves them. */
  #hasWritten = false;
  #header = '';

  private constructor(path: string) {
    this.#path = path;
    this.#previousEntries = readLines(path);
  }

  static async open<Result>(path: string, settings: object, resume: boolean): Promise<Journal<Result>> {
    const journal = new Journal<Result>(path);
    if (!resume) rmSync(path, { force: true });
    journal.#append('');
    const header = Buffer.from(JSON.stringify(settings));
    if ((await journal.replayResults([header])).length === 0) journal.#header = serializeEntry([header, null]);
    return journal;
  }

  /** Returns the logged results for the longest matching prefix of `rows`. The first mismatch ends the replay. */
  async replayResults(rows: Buffer[]): Promise<Result[]> {
    const results: Result[] = [];
    const size = this.#previousEntries ? statSync(this.#path).size : 0;
    while (this.#previousEntries && results.length < rows.length) {
      const { value: line } = await this.#previousEntries.next();
      // A last line without a line feed is a partial write.
      const [key, result] = line && this.#validByteCount + line.length < size ? parseEntry(line) : [];
      if (key === hashRow(rows[results.length])) {
        results.push(result as Result);
        this.#validByteCount += line.length + 1;
      } else {
        await this.#endReplay();
      }
    }
    return results;
  }

  appendResults(results: [row: Buffer, result: Result][]): void {
    if (results.length === 0) return;
    if (!this.#hasWritten) {
      truncateSync(this.#path, this.#validByteCount);
      this.#append(this.#header);
      this.#hasWritten = true;
    }
    this.#append(results.map(serializeEntry).join(''));
  }

  #append(text: string): void {
    try {
      appendFileSync(this.#path, text);
    } catch (error) {
      throw createWriteError(error, this.#path);
    }
  }

  async remove(): Promise<void> {
    await this.#endReplay();
    rmSync(this.#path, { force: true });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#endReplay();
    // A run that fails before its first result has nothing to resume.
    if (statSync(this.#path, { throwIfNoEntry: false })?.size === 0) rmSync(this.#path);
  }

  async #endReplay(): Promise<void> {
    await this.#previousEntries?.return(undefined);
    this.#previousEntries = undefined;
  }
}

async function* readLines(path: string): AsyncGenerator<Buffer> {
  for await (const rows of splitJsonLines(createReadStream(path))) for (const { json } of rows) yield json;
}

function parseEntry(line: Buffer): unknown[] {
  try {
    return [...JSON.parse(line.toString())];
  } catch {
    return [];
  }
}
