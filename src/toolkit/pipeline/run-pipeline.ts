import { CleanerError } from '../../core/errors.ts';
import { assertDistinctPaths } from '../../io/sinks/output-file.ts';
import type { Callbacks, OperationRegistry } from '../operation.ts';
import { formatTimestamp, redactLocation, startReport } from '../reports/report-file.ts';
import type { JsonObject } from '../rows/json-values.ts';
import { writeJsonFile } from '../rows/row-writer.ts';
import { type PlannedStep, planPipeline, type Variables } from './plan.ts';
import { StepCache } from './step-cache.ts';

export interface PipelineOptions extends Callbacks {
  /** Values for `input_path`, `outdir` and `vars.NAME`. */
  set?: Record<string, string>;
  /** Check the pipeline and run nothing. */
  dryRun?: boolean;
  /** With false, every step runs, even one that has finished on the same inputs and settings. */
  resume?: boolean;
  /** Where the caller will write this run's report. It must not be a file of the pipeline. */
  reportJson?: string;
  onStep?: (step: StepResult, stepCount: number) => void;
}

export interface StepResult {
  index: number;
  name: string;
  type: string;
  status: 'success' | 'failed' | 'skipped';
  /** The step had already finished, and was not run again. */
  resumed: boolean;
  resolved_params: JsonObject;
  outputs: string[];
  /** The report of the step's command. */
  summary: object | null;
  error: string | null;
  started_at: string | null;
  finished_at: string | null;
  duration_seconds: number | null;
}

export interface PipelineReport {
  config_path: string;
  dry_run: boolean;
  overall_status: 'success' | 'failed' | 'dry_run';
  resolved_vars: Variables;
  /** Up to and including the first that failed. */
  steps: StepResult[];
  warnings: string[];
}

export async function executePipeline(
  configPath: string,
  registry: OperationRegistry,
  options: PipelineOptions,
): Promise<PipelineReport> {
  const { dryRun = false } = options;
  const { steps, variables, warnings } = await planPipeline(configPath, options.set ?? {}, registry);
  assertDistinctPaths(
    steps.flatMap(({ inputs, outputs, outputFiles }) => [...inputs, ...outputs, ...outputFiles]),
    [options.reportJson],
  );
  const cache = await StepCache.open(steps);
  const results: StepResult[] = [];
  for (const [index, step] of steps.entries()) {
    const result: StepResult = {
      ...{ index, name: step.name, type: step.type, status: 'skipped', resumed: false },
      ...{ resolved_params: redactLocations(step.params), outputs: step.outputs, summary: null, error: null },
      ...{ started_at: null, finished_at: null, duration_seconds: null },
    };
    if (!dryRun) {
      const start = performance.now();
      result.started_at = formatTimestamp();
      Object.assign(result, await runStep(step, index, cache, options));
      result.status = result.error === null ? 'success' : 'failed';
      result.finished_at = formatTimestamp();
      result.duration_seconds = Math.round(performance.now() - start) / 1000;
    }
    results.push(result);
    options.onStep?.(result, steps.length);
    if (result.status === 'failed') break;
  }
  return {
    config_path: configPath,
    dry_run: dryRun,
    overall_status: dryRun ? 'dry_run' : results.at(-1)?.status === 'failed' ? 'failed' : 'success',
    resolved_vars: { ...redactLocations(variables), vars: redactLocations(variables.vars) },
    steps: results,
    warnings,
  };
}

async function runStep(
  step: PlannedStep,
  index: number,
  cache: StepCache,
  options: PipelineOptions,
): Promise<Partial<StepResult>> {
  try {
    const cacheKey = await StepCache.computeCacheKey(step);
    const cachedReport = options.resume === false ? undefined : cache.getCachedReport(index, step, cacheKey);
    if (cachedReport) return { summary: cachedReport, resumed: true };

    const addRunMetadata = startReport(step.type, step.inputs, step.options.output as string | undefined);
    const { onProgress, onPreparation }: Callbacks = step.options.progress ? options : {};
    const summary = await step.operation.run({
      ...step.options,
      onProgress,
      onPreparation,
      onWarning: options.onWarning,
    });
    if (step.options.reportJson) await writeJsonFile(step.options.reportJson, addRunMetadata(summary));
    const failure = step.operation.getFailure?.(summary);
    if (failure) return { summary, error: `${step.type} failed: ${failure}` };
    await cache.saveReport(index, step, cacheKey, summary);
    return { summary };
  } catch (error) {
    if (!(error instanceof CleanerError)) throw error;
    return { error: error.message };
  }
}

const redactLocations = <Values extends object>(values: Values): Values =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, redactValue(value)])) as Values;

const redactValue = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(redactValue) : typeof value === 'string' ? redactLocation(value) : value;
