import { realpathSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { createWriteError, tryOrUndefined } from '../io/file-errors.ts';
import { isS3Location } from '../io/locations.ts';
import { type OutputDirectory, openOutputDirectory } from '../io/sinks/output-directory.ts';
import { assertDistinctPaths, OutputFile } from '../io/sinks/output-file.ts';
import { createTempDirectory, type TemporaryPath } from '../io/temp-directory.ts';
import { isPartName, writeRunFile } from '../pipeline/output/run-files.ts';
import { createRunId, type OutputBatch, type Progress, type Runtime } from '../pipeline/runtime.ts';
import type { RunSummary, StopReason } from '../pipeline/summary.ts';

export const ROWS_FILE = 'rows.jsonl';
const SUMMARY_FILE = 'SUMMARY.json';
/** Lists the export parts of a clean run after a run in another mode has replaced its SUMMARY. */
const PART_LIST_FILE = '.cleanllm-parts.json';
/** The ordered stage on the main thread cannot keep more threads busy. */
const MAX_DEFAULT_THREADS = 8;

export interface RunControls {
  /** Stops the run after the current batch. Its files are written, with `stop_reason: "ABORTED"`. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface LocalRunOptions extends RunControls {
  /** A local directory or an `s3://` prefix. */
  outdir: string;
  /** Files that the run must not replace or remove. */
  inputs: string[];
  workers?: number;
  /** Called when a source has failed partway and the results before the error are written. The run then throws. */
  onPartialResults?: (summary: RunSummary) => void;
}

/** Writes a run to a directory. Outputs stay in a temporary directory until `finish`, so a failed run replaces none. */
export class LocalRuntime implements Runtime, AsyncDisposable {
  readonly runId = createRunId();
  readonly spoolDirectory: string;
  readonly threadCount: number;
  readonly memoryBytes = Math.min(process.constrainedMemory() || Infinity, totalmem());
  readonly outputLocation: string;
  readonly #options: LocalRunOptions;
  readonly #directory: OutputDirectory;
  readonly #spool: TemporaryPath;
  readonly #saved = new Map<string, string>();
  #rows: OutputFile | undefined;

  private constructor(options: LocalRunOptions, directory: OutputDirectory) {
    this.#options = options;
    this.#directory = directory;
    this.outputLocation = isS3Location(options.outdir) ? directory.getLocation('') : realpathSync(options.outdir);
    this.#spool = createTempDirectory(directory.stagingParent);
    this.spoolDirectory = this.#spool.path;
    this.threadCount = options.workers ?? Math.min(availableParallelism(), MAX_DEFAULT_THREADS);
  }

  static async open(options: LocalRunOptions): Promise<LocalRuntime> {
    let directory: OutputDirectory | undefined;
    try {
      directory = await openOutputDirectory(options.outdir);
      const outputs = directory.existingNames.filter((name) => isPartName(name) || FIXED_FILE_NAMES.includes(name));
      if (outputs.length > 0) assertDistinctPaths(options.inputs, outputs.map(directory.getLocation));
      return new LocalRuntime(options, directory);
    } catch (error) {
      await directory?.[Symbol.asyncDispose]();
      throw createWriteError(error, options.outdir);
    }
  }

  getStopReason(): StopReason | undefined {
    return this.#options.signal?.aborted ? 'ABORTED' : undefined;
  }

  async writeBatch({ rows }: OutputBatch): Promise<void> {
    const file = await this.#openRowsFile();
    for (const row of rows) file.writeLine(row);
    await file.drain();
  }

  async saveFile(name: string, path: string): Promise<void> {
    this.#saved.set(name, path);
  }

  reportProgress(progress: Progress): void {
    this.#options.onProgress?.(progress);
  }

  async finish(summary: RunSummary, commitState?: () => Promise<void>): Promise<void> {
    const { outdir } = this.#options;
    if (!this.#saved.has(ROWS_FILE)) {
      const rows = await this.#openRowsFile();
      await rows.commit();
      await this.saveFile(ROWS_FILE, rows.path);
    }
    await writeRunFile(this, SUMMARY_FILE, (file) => file.write(`${JSON.stringify(summary, null, 2)}\n`));
    const parts = await listPreviousParts(this.#directory);
    if (summary.mode !== 'clean' && parts.length > 0) {
      await writeRunFile(this, PART_LIST_FILE, (file) => file.write(JSON.stringify({ exports: parts })));
    }
    const stale = summary.mode === 'clean' ? [...parts, PART_LIST_FILE].filter((name) => !this.#saved.has(name)) : [];
    try {
      for (const [name, path] of this.#saved) await this.#directory.commitFile(name, path);
      for (const name of stale) await this.#directory.removeFile(name);
    } catch (error) {
      throw createWriteError(error, outdir);
    }
    if (summary.error) this.#options.onPartialResults?.(summary);
    // Such a run will be repeated, and an index that knew its records would reject them all then.
    const isIncomplete = summary.mode === 'clean' && (summary.error !== null || summary.stop_reason === 'ABORTED');
    if (!isIncomplete) await commitState?.();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#rows?.[Symbol.asyncDispose]();
    this.#spool[Symbol.dispose]();
    await this.#directory[Symbol.asyncDispose]();
  }

  async #openRowsFile(): Promise<OutputFile> {
    this.#rows ??= await OutputFile.open(join(this.spoolDirectory, ROWS_FILE));
    return this.#rows;
  }
}

const FIXED_FILE_NAMES = [
  ROWS_FILE,
  SUMMARY_FILE,
  'clusters.json',
  'REPORT.html',
  'NEXT_MANIFEST.jsonl',
  'MANIFEST_PLAN.json',
];

/** Only the files that the previous clean run listed are ever removed. */
async function listPreviousParts(directory: OutputDirectory): Promise<string[]> {
  const texts = await Array.fromAsync([SUMMARY_FILE, PART_LIST_FILE], (name) => directory.readText(name));
  return texts.flatMap(
    (text) => tryOrUndefined(() => (JSON.parse(text ?? '') as RunSummary).exports.filter(isPartName)) ?? [],
  );
}
