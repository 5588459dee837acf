import type { Command } from 'commander';
import { assertDistinctPaths } from '../io/sinks/output-file.ts';
import { type Callbacks, listLocations, type Operation, type OptionShape, type Params } from '../toolkit/operation.ts';
import { createInputError } from '../toolkit/options/checks.ts';
import { type runnerOptions, withRunnerOptions } from '../toolkit/options/shared-options.ts';
import { startReport } from '../toolkit/reports/report-file.ts';
import { writeJsonFile } from '../toolkit/rows/row-writer.ts';
import { formatCount } from '../util/format-number.ts';
import { EXIT_CHECK_FAILED } from './exit-codes.ts';
import { addExamples } from './flags.ts';
import { addOperationFlags } from './operation-flags.ts';
import { ProgressLine } from './progress.ts';
import { formatSummary } from './summaries.ts';

/** Makes `command` run `operation`: shows progress, writes `--report-json`, prints the summary and sets the exit code. */
export function defineOperationCommand<Shape extends OptionShape, Report extends object>(
  command: Command,
  operation: Operation<Shape, Report>,
  wroteToStdout?: (report: Report) => boolean,
): void {
  const getParams = addOperationFlags(command, withRunnerOptions(operation.options));
  addExamples(command, operation.examples).action(async () => {
    const params = getParams() as Params<Shape> & Params<typeof runnerOptions> & { output?: string };
    const { output, reportJson } = params;
    await operation.validate?.(params);
    const inputs = [
      ...listLocations(operation.options, params, 'input'),
      ...((await operation.listInputFiles?.(params)) ?? []),
    ];
    const outputs = [
      ...listLocations(operation.options, params, 'output'),
      ...(operation.listOutputFiles?.(params) ?? []),
      reportJson,
    ];
    if (outputs.indexOf('-') !== outputs.lastIndexOf('-'))
      throw createInputError('Only one output can be standard output.');
    assertDistinctPaths(inputs, outputs);

    const addRunMetadata = startReport(command.name(), inputs, output);
    const report = await (params.progress
      ? withProgress((callbacks) => operation.run({ ...params, ...callbacks }))
      : operation.run(params));
    // Set before anything is printed, so that a closed pipe cannot turn a failed check into exit code 0.
    if (operation.getFailure?.(report)) process.exitCode = EXIT_CHECK_FAILED;
    if (reportJson) await writeJsonFile(reportJson, addRunMetadata(report));
    const stream = outputs.includes('-') || wroteToStdout?.(report) ? process.stderr : process.stdout;
    stream.write(`${formatSummary(command.name(), report)}\n`);
  });
}

async function withProgress<Report>(run: (callbacks: Callbacks) => Promise<Report>): Promise<Report> {
  using line = new ProgressLine();
  return await run({
    onProgress: ({ rows, share }) => line.show(() => `${formatCount(rows)} rows${formatPercentage(share)}`),
    onWarning: (message) => process.stderr.write(`Warning: ${message}\n`),
    onPreparation: ({ step, share }) => line.show(() => step + formatPercentage(share)),
  });
}

const formatPercentage = (fraction: number | undefined): string =>
  fraction === undefined ? '' : `, ${Math.floor(fraction * 100)}%`;
