import type { Command } from 'commander';
import { OPERATIONS } from '../../operations.ts';
import { operation } from '../../toolkit/hub/download.ts';
import { addExamples } from '../flags.ts';
import { defineOperationCommand } from '../operation-command.ts';

/** Python cleanllm's spelling of `download`. */
export function define(command: Command): void {
  defineOperationCommand(command.command('download').description(OPERATIONS.download.summary), operation);
  addExamples(command, ['hf download tatsu-lab/alpaca -o alpaca.jsonl --schema alpaca --max-rows 5000']);
}
