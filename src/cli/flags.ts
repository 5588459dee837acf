import { type Command, InvalidArgumentError } from 'commander';
import { splitOnCommas } from '../util/split-on-commas.ts';

/** The option's schema checks the range. */
export function parseNumber(text: string): number {
  const value = Number(text);
  if (text.trim() === '' || !Number.isFinite(value)) throw new InvalidArgumentError('It must be a number.');
  return value;
}

/** Parses a repeatable flag whose value is a comma-separated list. */
export const collectList = (value: string, previous: string[] = []): string[] => [...previous, ...splitOnCommas(value)];

/** Parses a repeatable flag whose value is a comma-separated list of `name=number`. */
export function collectNamedNumbers(value: string, previous: Record<string, number> = {}): Record<string, number> {
  const entries = splitOnCommas(value).map((entry) => entry.split('='));
  if (entries.some((entry) => entry.length !== 2)) throw new InvalidArgumentError('Each entry must be name=number.');
  return { ...previous, ...Object.fromEntries(entries.map(([name, number]) => [name.trim(), parseNumber(number)])) };
}

export const addExamples = (command: Command, examples: string[]): Command =>
  command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  cleanllm ${example}`).join('\n')}`);
