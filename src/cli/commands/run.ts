import type { Command } from 'commander';
import { runPipeline } from '../../operations.ts';
import { defineOperation } from '../../toolkit/operation.ts';
import { createInputError } from '../../toolkit/options/checks.ts';
import {
  boolean,
  list,
  nonEmptyText,
  required,
  text,
  toggle,
  withDefault,
} from '../../toolkit/options/declare-option.ts';
import type { StepResult } from '../../toolkit/pipeline/run-pipeline.ts';
import { defineOperationCommand } from '../operation-command.ts';
import { escapeControlCharacters } from '../report-text.ts';

const operation = defineOperation({
  options: {
    config: required(nonEmptyText(), 'the pipeline file', { valueName: 'file', role: 'input' }),
    set: withDefault(list(text()), [], 'set input_path, outdir or vars.NAME', { valueName: 'name=value' }),
    dryRun: toggle('validate the pipeline and run nothing'),
    resume: withDefault(boolean(), true, 'skip the steps that have finished with the same inputs and params'),
  },
  examples: ['run --config pipeline.json --set input_path=data.jsonl --set outdir=out/v2'],
  run: (params) =>
    runPipeline(params.config, {
      ...params,
      set: Object.fromEntries(params.set.map(parseAssignment)),
      onStep: printStep,
    }),
  getFailure: ({ steps }) => steps.at(-1)?.error ?? false,
});

export function define(command: Command): void {
  defineOperationCommand(command, operation, ({ steps }) => steps.some(({ outputs }) => outputs.includes('-')));
}

function parseAssignment(assignment: string): [name: string, value: string] {
  const separatorIndex = assignment.indexOf('=');
  if (separatorIndex < 1) throw createInputError('--set must have the form name=value, such as outdir=out.');
  return [assignment.slice(0, separatorIndex), assignment.slice(separatorIndex + 1)];
}

function printStep({ index, type, name, status, resumed, error }: StepResult, stepCount: number): void {
  const outcome = resumed ? 'already done' : { success: 'done', skipped: 'checked', failed: error }[status];
  const clearProgress = process.stderr.isTTY ? '\r\x1b[K' : '';
  const line = escapeControlCharacters(`Step ${index + 1}/${stepCount}: ${type} (${name}): ${outcome}`);
  process.stderr.write(`${clearProgress}${line}\n`);
}
