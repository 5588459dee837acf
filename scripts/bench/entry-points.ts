import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Apify } from '../../test/support/apify.ts';
import type { Corpus } from './corpora.ts';
import { getTimingPrefix, PRINT_PEAK_FLAG, parseTiming, type Timing, timeCommand } from './timing.ts';

const DIST = resolve(import.meta.dirname, '../../dist');

/** What the Dockerfile passes at 1 GB. */
const IMAGE_FLAGS = ['--max-old-space-size=512', '--initial-old-space-size=96', '--max-semi-space-size=16'];

type Input = Record<string, unknown>;

/** Runs the built product as whole processes, through each entry point. */
export class EntryPoints {
  readonly #directory: string;

  constructor(directory: string) {
    this.#directory = directory;
  }

  getEmptyPath(name = 'out'): string {
    const directory = join(this.#directory, name);
    rmSync(directory, { recursive: true, force: true });
    return directory;
  }

  timeCommand(
    { file, preset }: Corpus,
    input: Input = {},
    cores = 1,
    outdir = this.getEmptyPath(),
    env = {},
  ): Promise<Timing> {
    const inputFile = join(this.#directory, 'input.json');
    writeFileSync(inputFile, JSON.stringify({ preset, ...this.#toLocalOptions(input) }));
    return timeCommand(
      [process.execPath, join(DIST, 'cli.js'), 'clean', file, '--outdir', outdir, '--input', inputFile],
      cores,
      env,
    );
  }

  timeLibrary({ file, preset }: Corpus, input: Input = {}): Promise<Timing> {
    const options = JSON.stringify({ preset, ...this.#toLocalOptions(input) });
    return timeCommand([
      process.execPath,
      join(import.meta.dirname, 'library-run.ts'),
      file,
      this.getEmptyPath(),
      options,
    ]);
  }

  /** From dataset to dataset. The stand-in runs in this process, so its time is not the Actor's CPU time. */
  async timeActor({ plain, preset }: Corpus, input: Input = {}, latencyMs = 0): Promise<Timing> {
    await using apify = await Apify.start({ latencyMs });
    const datasetId = apify.addDataset({ path: plain }).id;
    const run = await apify.run(
      { datasetId, preset, maxRecords: 500_000, ...input },
      {
        entry: 'dist/main.js',
        prefix: getTimingPrefix(1),
        discardsOutputs: true,
        nodeFlags: IMAGE_FLAGS,
        env: { NODE_OPTIONS: PRINT_PEAK_FLAG },
      },
    );
    if (run.status !== 'SUCCEEDED') throw new Error(`The Actor failed:\n${run.log}`);
    return parseTiming(run.log);
  }

  #toLocalOptions({ dedupIndexStoreName, ...input }: Input): Input {
    return dedupIndexStoreName ? { ...input, index: this.getEmptyPath('index') } : input;
  }
}
