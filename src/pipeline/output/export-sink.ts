import type { Sink } from '../../core/sink.ts';
import type { Options } from '../options.ts';
import type { JsonlPart } from './parquet-export.ts';
import { type FileRuntime, MultipartFile } from './run-files.ts';
import type { OutputLines } from './serialize.ts';

type ExportOptions = Pick<Options, 'exportFormat' | 'chunking'>;

/** Returns what the export holds, which is also the start of its file names. */
export function getExportStem({ exportFormat, chunking }: Partial<ExportOptions>): 'cleaned' | 'chunks' | undefined {
  if (exportFormat === 'none') return undefined;
  return exportFormat === 'rag-chunks' || (exportFormat === 'parquet' && chunking) ? 'chunks' : 'cleaned';
}

/** The export and the rejected rows of a clean run. */
export class ExportSink implements Sink<OutputLines> {
  readonly #runtime: FileRuntime;
  readonly #exported: MultipartFile | undefined;
  readonly #rejected: MultipartFile;
  /** For Parquet, whose schema is known only after the last row, the JSONL parts stay in the spool directory. */
  readonly #partsToConvert: JsonlPart[] = [];

  constructor(runtime: FileRuntime, options: ExportOptions) {
    const stem = getExportStem(options);
    const deferringRuntime: FileRuntime = {
      spoolDirectory: runtime.spoolDirectory,
      saveFile: async (name, path) => void this.#partsToConvert.push({ name, path }),
    };
    this.#runtime = runtime;
    if (stem) this.#exported = new MultipartFile(options.exportFormat === 'parquet' ? deferringRuntime : runtime, stem);
    this.#rejected = new MultipartFile(runtime, 'rejected');
  }

  async writeBatch({ exported, rejected }: OutputLines): Promise<void> {
    await this.#exported?.write(exported);
    await this.#rejected.write(rejected);
  }

  async commitOutput(): Promise<string[]> {
    let names = (await this.#exported?.close()) ?? [];
    if (this.#partsToConvert.length > 0) {
      const { savePartsAsParquet } = await import('./parquet-export.ts');
      names = await savePartsAsParquet(this.#runtime, this.#partsToConvert);
    }
    return [...names, ...(await this.#rejected.close())];
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#exported?.[Symbol.asyncDispose]();
    await this.#rejected[Symbol.asyncDispose]();
  }
}
