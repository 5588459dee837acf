import { type Command, Option } from 'commander';
import * as z from 'zod';
import { collectList, collectNamedNumbers, parseNumber } from './flags.ts';

const kebabCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** Adds a flag for each option. Flags have no defaults of their own, so that an input file's values show through. */
export function addOptionFlags(command: Command, shape: Record<string, z.ZodType>): void {
  for (const [name, schema] of Object.entries(shape)) {
    const flag = kebabCase(name);
    const inner = (schema as z.ZodDefault | z.ZodOptional).unwrap();
    const standard = schema instanceof z.ZodDefault ? `${schema.def.defaultValue}` : '';
    const notes = [inner instanceof z.ZodEnum && inner.options.join(', '), standard && `default: ${standard}`].filter(
      Boolean,
    );
    const help = `${schema.description}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`;
    if (inner instanceof z.ZodBoolean) {
      command.addOption(new Option(`--${flag}`, help).hideHelp(standard === 'true'));
      command.addOption(new Option(`--no-${flag}`, `Do not: ${schema.description}`).hideHelp(standard !== 'true'));
    } else if (inner instanceof z.ZodArray) {
      command.option(`--${flag} <a,b>`, help, collectList);
    } else if (inner instanceof z.ZodRecord) {
      command.option(`--${flag} <name=number,...>`, help, collectNamedNumbers);
    } else if (inner instanceof z.ZodNumber) {
      command.option(`--${flag} <number>`, help, parseNumber);
    } else {
      command.option(`--${flag} <value>`, help);
    }
  }
}
