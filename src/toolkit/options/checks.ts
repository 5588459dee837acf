import { CleanerError } from '../../core/errors.ts';

export const createInputError = (detail: string): CleanerError => new CleanerError('INVALID_INPUT', detail);

export function checkChoice<Choice extends string>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw createInputError(`${name} must be one of ${choices.join(', ')}, not ${JSON.stringify(value)}.`);
}

export function assertSingleStdin(locations: string[]): void {
  if (locations.indexOf('-') !== locations.lastIndexOf('-'))
    throw createInputError('Standard input can be read only once.');
}
