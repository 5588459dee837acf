import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';

import { basename, dirname, join } from 'node:path';
import { CleanerError } from '../core/errors.ts';
import type { Source } from '../core/source.ts';
import { splitJsonLines } from '../io/formats/jsonl.ts';
import { parseRow } from '../io/row.ts';
import { openInput, type SourceOptions } from '../io/sources/open-source.ts';
import { listInputLocations, resolveInputs } from '../io/sources/resolve-inputs.ts';
import { createDirectoryStore } from '../io/store.ts';
import { createTempDirectory } from '../io/temp-directory.ts';
import type { ManifestRow } from '../manifest/run.ts';
import { getRequiredFields } from '../pipeline/input/presets.ts';
import { type CleanOptions, LOCAL_OPTIONS, type LocalOptions, type Options } from '../pipeline/options.ts';
import type { ChunkRow, EstimateRow, RecordRow } from '../pipeline/output/row-types.ts';
import { parseOptions, pickSharedOptions } from '../pipeline/parse-options.ts';
import { resolveUserStages } from '../stages/support/load-user-stage.ts';
import type { OptionRule } from '../stages/support/stage-definition.ts';
import { resolveTokenizerName } from '../tokenizer/index.ts';
import { type LocalRunOptions, LocalRuntime, ROWS_FILE, type RunControls } from './local-runtime.ts';
import { runMode, type Summary } from './run-mode.ts';
import { openSample } from './sample.ts';

type Mode = Summary['mode'];
type OptionsIn<Chosen extends Mode> = Omit<CleanOptions, 'mode'> & { mode?: Chosen } & RunControls;
type SummaryIn<Chosen extends Mode> = Extract<Summary, { mode: Chosen }>;
type RowIn<Chosen extends Mode> = { clean: RecordRow | ChunkRow; estimate: EstimateRow; manifest: ManifestRow }[Chosen];

const LOCAL_RULES: OptionRule<LocalOptions>[] = [
  ({ mode, previousManifest }) =>
    mode === 'clean' && previousManifest !== undefined && 'previousManifest: needs mode manifest',
  ({ mode, manifestStore }) => mode === 'clean' && manifestStore !== undefined && 'manifestStore: needs mode manifest',
  ({ previousManifestKey, manifestStore, previousManifest }) =>
    previousManifestKey !== undefined &&
    (manifestStore === undefined || previousManifest !== undefined) &&
    'previousManifestKey: needs manifestStore, and no previousManifest',
  ({ mode, index }) => mode === 'manifest' && index !== undefined && 'index: manifest mode removes no duplicates',
  ({ dedupIndexReadOnly, index }) => dedupIndexReadOnly && index === undefined && 'dedupIndexReadOnly: needs index',
];

export const parseLocalOptions = (input: unknown): LocalOptions => parseOptions(input, LOCAL_OPTIONS, LOCAL_RULES);

/** Returns the options that the pipeline takes, with the user's stages imported and validated. */
export async function resolveRunOptions(options: LocalOptions): Promise<Options> {
  const userStages = options.stages.length > 0 ? await resolveUserStages(options.stages) : undefined;
  return { ...pickSharedOptions(options), userStages, tokenizer: await resolveTokenizerName(options.tokenizer) };
}

/**
 * Runs the Actor's work on files, directories, globs, URLs or `-`, and on the bundled sample when there are none. `outdir` receives the
 * Actor's files, SUMMARY.json and rows.jsonl.
 */
export async function cleanFiles<Chosen extends Mode = 'clean'>(
  files: string | string[],
  outdir: string,
  {
    signal,
    onProgress,
    onPartialResults,
    ...input
  }: OptionsIn<Chosen> & Pick<LocalRunOptions, 'onPartialResults'> = {},
): Promise<SummaryIn<Chosen>> {
  const options = parseLocalOptions(input);
  const locations = [files].flat();
  await using sources = new AsyncDisposableStack();
  const opened: Source[] = locations.length === 0 ? [openCheckedSample(options)] : [];
  const excludedLocations = [outdir, options.index, options.manifestStore, options.previousManifest].flatMap(
    (path) => path ?? [],
  );
  const inputs = await resolveInputs(locations, { excludedLocations, signal });
  for (const each of inputs) opened.push(sources.use(await openInput(each, { ...getSourceOptions(options), signal })));
  return (await runInDirectory(opened, listInputLocations(inputs), outdir, options, {
    signal,
    onProgress,
    onPartialResults,
  })) as SummaryIn<Chosen>;
}

/** An input omitted by mistake must not let the sample change a user's index or manifest. */
function openCheckedSample(options: LocalOptions): Source {
  const name = (['index', 'manifestStore', 'previousManifest'] as const).find((each) => options[each] !== undefined);
  if (name) throw new CleanerError('INVALID_INPUT', `${name}: needs an input; the bundled sample is not used with it`);
  return openSample();
}

export const getSourceOptions = (options: LocalOptions): SourceOptions => ({
  encoding: options.encoding,
  maxBytes: options.maxFileBytes,
  allowPrivateHosts: options.allowPrivateHosts,
  expectedFields: getRequiredFields(options),
  // Users' stages can read any field.
  ignoresOtherFields: options.stages.length === 0,
  rereadable: options.removeBoilerplate,
});

export interface CleanedRecords<Chosen extends Mode> {
  /** What the Actor would push to its dataset. */
  rows: RowIn<Chosen>[];
  summary: SummaryIn<Chosen>;
  /** The text of each file that the summary lists, except Parquet files. */
  files: Record<string, string>;
  /** The Parquet files. */
  binaryFiles: Record<string, Buffer>;
}

/** Like `cleanFiles`, for records or plain strings that fit in memory. */
export async function cleanRecords<Chosen extends Mode = 'clean'>(
  records: Iterable<object | string> | AsyncIterable<object | string>,
  { signal, onProgress, ...input }: OptionsIn<Chosen> = {},
): Promise<CleanedRecords<Chosen>> {
  const options = parseLocalOptions(input);
  using directory = createTempDirectory();
  // `removeBoilerplate` reads the input twice, which a generator does not allow.
  const rereadable = options.removeBoilerplate ? await Array.fromAsync(records) : records;
  const summary = (await runInDirectory([createRecordSource(rereadable)], [], directory.path, options, {
    signal,
    onProgress,
  })) as SummaryIn<Chosen>;
  const rows: RowIn<Chosen>[] = [];
  for await (const batch of splitJsonLines(createReadStream(join(directory.path, ROWS_FILE)))) {
    for (const row of batch) rows.push(parseRow(row) as RowIn<Chosen>);
  }
  const files: Record<string, string> = {};
  const binaryFiles: Record<string, Buffer> = {};
  for (const name of summary.exports) {
    const bytes = await readFile(join(directory.path, name));
    if (name.endsWith('.parquet')) binaryFiles[name] = bytes;
    else files[name] = bytes.toString();
  }
  return { rows, summary, files, binaryFiles };
}

function createRecordSource(records: Iterable<unknown> | AsyncIterable<unknown>): Source {
  const replaceBigInt = (_key: string, value: unknown): unknown =>
    typeof value === 'bigint' ? JSON.rawJSON(`${value}`) : value;
  return {
    ref: 'records',
    async *readRows() {
      let line = 0;
      for await (const record of records)
        yield [{ json: Buffer.from(JSON.stringify(record ?? null, replaceBigInt)), line: ++line }];
    },
    async [Symbol.asyncDispose]() {},
  };
}

async function runInDirectory(
  sources: Source[],
  locations: string[],
  outdir: string,
  options: LocalOptions,
  controls: RunControls & Pick<LocalRunOptions, 'onPartialResults'>,
): Promise<Summary> {
  const { previousManifest, manifestStore, index } = options;
  const runOptions = await resolveRunOptions(options);
  // A stage object cannot be sent to another thread.
  const workers = runOptions.userStages?.some((ref) => 'stage' in ref) ? 1 : options.workers;
  using _lock =
    options.mode === 'manifest' && manifestStore !== undefined
      ? (await import('../manifest/directory-lock.ts')).lockManifestDirectory(manifestStore)
      : undefined;
  await using runtime = await LocalRuntime.open({
    outdir,
    inputs: [...locations, previousManifest ?? []].flat(),
    workers,
    ...controls,
  });
  return await runMode(sources, runOptions, runtime, {
    index: index === undefined ? undefined : createDirectoryStore(index),
    previous:
      previousManifest === undefined
        ? undefined
        : { store: createDirectoryStore(dirname(previousManifest)), key: basename(previousManifest) },
    previousKey: options.previousManifestKey,
    named: manifestStore === undefined ? undefined : createDirectoryStore(manifestStore),
  });
}
