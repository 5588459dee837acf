import type * as z from 'zod/mini';
import { splitOnCommas } from '../../util/split-on-commas.ts';
import { type OptionMetadata, optionRegistry } from './declare-option.ts';

/** An option as the command line and the pipeline planner see it. */
export interface OptionInfo extends OptionMetadata {
  name: string;
  flag: string;
  type: 'boolean' | 'number' | 'list' | 'string';
  /** The allowed values of the option, or of its items. */
  choices?: string[];
  defaultValue?: unknown;
  isRequired: boolean;
}

/** The members of zod's definitions that are read here. */
interface Definition {
  type: string;
  innerType?: z.ZodMiniType;
  out?: z.ZodMiniType;
  element?: z.ZodMiniType;
  entries?: Record<string, string>;
  defaultValue?: unknown;
}

const TYPES: Record<string, OptionInfo['type']> = { boolean: 'boolean', number: 'number', array: 'list' };

export function describeOptions(shape: Record<string, z.ZodMiniType>): OptionInfo[] {
  return Object.entries(shape).map(([name, schema]) => {
    const { innerType, defaultValue }: Definition = schema.def;
    const { type, element, entries } = unwrapDefinition(schema);
    const choices = element ? unwrapDefinition(element).entries : entries;
    return {
      name,
      flag: name.replace(/[A-Z]/g, '-$&').toLowerCase(),
      type: TYPES[type] ?? 'string',
      choices: choices && Object.values(choices),
      defaultValue,
      isRequired: innerType === undefined,
      ...(optionRegistry.get(schema) as OptionMetadata),
    };
  });
}

function unwrapDefinition({ def }: { def: Definition }): Definition {
  const inner = def.innerType ?? def.out;
  return inner ? unwrapDefinition(inner) : def;
}

/** Converts a flag's text or a pipeline variable to the option's type. What cannot be converted is left for the schema to reject. */
export function coerceValue({ type, isCommaSeparated, parseItem }: OptionInfo, value: unknown): unknown {
  if (type === 'list') {
    const items = typeof value !== 'string' ? value : isCommaSeparated ? splitOnCommas(value) : [value];
    if (!parseItem || !Array.isArray(items)) return items;
    return items.map((item) => (typeof item === 'string' ? parseItem(item) : item));
  }
  if (typeof value !== 'string') return value;
  if (type === 'number') return value.trim() === '' ? value : Number(value);
  return type === 'boolean' && /^(?:true|false)$/i.test(value) ? value.toLowerCase() === 'true' : value;
}
