import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { CleanerError } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import { isS3Location } from '../io/locations.ts';
import { parseRow } from '../io/row.ts';
import { writeFileAtomically } from '../io/sinks/output-file.ts';
import { openInput } from '../io/sources/open-source.ts';
import { type Input, listInputLocations, resolveInputs } from '../io/sources/resolve-inputs.ts';
import { finalizeRun } from '../pipeline/finalize-run.ts';
import { InputReader } from '../pipeline/input/input-reader.ts';
import type { LocalOptions } from '../pipeline/options.ts';
import { Clusters } from '../pipeline/output/clusters.ts';
import { savePartsAsParquet } from '../pipeline/output/parquet-export.ts';
import { buildRunContext } from '../pipeline/stage-runner.ts';
import type { CleanSummary } from '../pipeline/summary.ts';
import { getSourceOptions, resolveRunOptions } from '../run/local.ts';
import { LocalRuntime, ROWS_FILE } from '../run/local-runtime.ts';
import { aggregateShards } from './aggregate-shards.ts';
import { type Dispatcher, type QueueProgress, TaskError } from './dispatcher.ts';
import type { ShardResult } from './shard-files.ts';
import { splitIntoShards } from './shards.ts';
import { planAssembly } from './tasks/assemble.ts';
import { countExactTasks } from './tasks/exact.ts';
import { countNearTasks } from './tasks/near.ts';
import { countRepeatTasks } from './tasks/repeats.ts';
import { countPartitions, hashJson, type Layout, type Plan, readJson, WorkDirectory } from './work-directory.ts';

const WORK_DIRECTORY = '.cleanllm-queue';

/** Workers exchange files through it, so with an S3 output it is in the working directory. */
const getWorkPath = (outdir: string): string =>
  isS3Location(outdir) ? resolve(`${WORK_DIRECTORY}-${hashJson(outdir)}`) : resolve(outdir, WORK_DIRECTORY);

/** Runs all tasks of a phase, in any order, and rejects with a `TaskError` if one fails. */
export type PhaseExecutor = Pick<Dispatcher, 'runPhase'>;

/** Splits `files` into shards, runs each phase through `executor`, and writes the outputs to `outdir`. */
export async function runPhases(
  executor: PhaseExecutor,
  files: string[],
  outdir: string,
  localOptions: LocalOptions,
  shardBytes: number,
): Promise<CleanSummary> {
  const [inputOptions, reading] = [await resolveRunOptions(localOptions), getSourceOptions(localOptions)];
  await using stack = new AsyncDisposableStack();
  const inputs = await resolveInputs(files, { excludedLocations: [outdir] });
  const sources = await Array.fromAsync(inputs, async (each) => stack.use(await openInput(each, reading)));
  const runtime = stack.use(await LocalRuntime.open({ outdir, inputs: listInputLocations(inputs) }));
  const input = stack.use(new InputReader(sources, inputOptions, runtime));
  const options = await input.resolveOptions();
  const context = await buildRunContext(input, options);
  const shards = (
    await Array.fromAsync(inputs, (each, i) => splitIntoShards(each, i, input.refs[i], shardBytes, reading))
  ).flat();

  const work = await runAnalysisPhase(executor, getWorkPath(outdir), {
    version: VERSION,
    options,
    context,
    reading,
    shards,
  });
  const results = work.plan.shards.map((_, shard) => readJson<ShardResult>(work.getTaskPath('analyze', shard)));
  await writeFileAtomically(work.getSharedPath('layout'), JSON.stringify(computeLayout(results)));
  const runPhase = (phase: QueueProgress['phase'], taskCount: number): Promise<void> =>
    executor
      .runPhase(work, phase, taskCount)
      .catch((error) =>
        Promise.reject(error instanceof TaskError ? error.toCleanerError(`${phase} task ${error.index}`) : error),
      );
  await runPhase('exact', countExactTasks(work));
  await runPhase('near', countNearTasks(work));
  await runPhase('resolve', 1);
  await runPhase('repeats', countRepeatTasks(work));
  await runPhase('write', results.length);
  const assembly = planAssembly(work, ROWS_FILE);
  await writeFileAtomically(work.getSharedPath('assembly'), JSON.stringify(assembly));
  using clusters = new Clusters(runtime.spoolDirectory);
  const [aggregates] = await Promise.all([aggregateShards(work, clusters), runPhase('assemble', assembly.length)]);

  const outputs = assembly.map(({ name }, index) => ({ name, path: work.getTaskPath('assemble', index) }));
  const partsToConvert =
    options.exportFormat === 'parquet' ? outputs.filter(({ name }) => /^(?:cleaned|chunks)/.test(name)) : [];
  const jsonlFiles = outputs.filter((output) => !partsToConvert.includes(output));
  const exports = [
    ...(await savePartsAsParquet(runtime, partsToConvert)),
    ...jsonlFiles.slice(1).map(({ name }) => name),
  ];
  for (const { name, path } of jsonlFiles) await runtime.saveFile(name, path);
  input.recordsRead = work.recordCount;
  const run = await input.createSummary(
    exports,
    results.flatMap(({ warnings }) => warnings),
  );
  work.plan.shards.forEach(({ source }, shard) => {
    Object.assign(run.sources[source], { format: results[shard].format, encoding: results[shard].encoding });
  });
  const summary = await finalizeRun(runtime, options, run, aggregates);
  await runtime.finish(summary, () => rm(work.path, { recursive: true, force: true, maxRetries: 3 }));
  return summary;
}

async function runAnalysisPhase(executor: PhaseExecutor, workPath: string, plan: Plan): Promise<WorkDirectory> {
  try {
    const work = await WorkDirectory.create(workPath, await addShardStarts(executor, workPath, plan));
    await executor.runPhase(work, 'analyze', plan.shards.length);
    return work;
  } catch (error) {
    if (!(error instanceof TaskError)) throw error;
    const { range, ...wholeFile } = plan.shards[error.index];
    if (!range || error.reason.code !== 'SOURCE_PARSE_ERROR') throw error.toCleanerError(wholeFile.ref);
    // A range knows neither its line numbers nor whether a late line makes the file Windows-1252.
    await validateFile(wholeFile.input, plan).catch(({ code, detail }: CleanerError) =>
      Promise.reject(new CleanerError(code, `${wholeFile.ref}: ${detail}`)),
    );
    const shards = plan.shards.flatMap((shard) =>
      shard.source !== wholeFile.source ? [shard] : shard.range?.[0] === 0 ? [wholeFile] : [],
    );
    return runAnalysisPhase(executor, workPath, { ...plan, shards });
  }
}

/** Only users' stages read a document's position, so other runs skip this pass over the input. */
async function addShardStarts(executor: PhaseExecutor, workPath: string, plan: Plan): Promise<Plan> {
  if (!plan.options.userStages) return plan;
  const work = await WorkDirectory.create(workPath, plan);
  await executor.runPhase(work, 'count', plan.shards.length);
  let rowCount = 0;
  const shards = plan.shards.map((shard, index) => {
    const start = rowCount;
    rowCount += readJson<number>(work.getTaskPath('count', index));
    return { ...shard, start };
  });
  return { ...plan, shards };
}

async function validateFile(input: Input, { reading }: Plan): Promise<void> {
  await using source = await openInput(input, reading);
  for await (const rows of source.readRows()) for (const row of rows) parseRow(row);
}

function computeLayout(results: ShardResult[]): Layout {
  const starts = [0];
  for (const { rows } of results) starts.push(starts[starts.length - 1] + rows);
  const records = starts[results.length];
  const chunks = results.reduce((sum, result) => sum + result.chunks, 0);
  return { starts, partitions: countPartitions(records), repeatPartitions: countPartitions(records + chunks) };
}
