import type * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { CleanerError } from '../core/errors.ts';
import { STAGES } from '../stages/index.ts';
import type { OptionRule } from '../stages/support/stage-definition.ts';
import { isObject, type JsonObject } from '../util/json.ts';
import { OPTIONS, type Options } from './options.ts';
import { getExportStem } from './output/export-sink.ts';

const SHARED_RULES: OptionRule<Options>[] = [
  ...STAGES.flatMap((stage): OptionRule<Options>[] => stage.optionRules ?? []),
  ({ exportFormat, chunking }) =>
    exportFormat === 'rag-chunks' && chunking === false && 'exportFormat: rag-chunks needs chunking',
  ({ htmlField, preset }) =>
    htmlField !== undefined &&
    (preset === 'chat' || preset === 'pdf-actor-chunks') &&
    `htmlField: does not apply to the preset ${preset}`,
  (options) =>
    Boolean(options.exportFields?.length) &&
    getExportStem(options) !== 'cleaned' &&
    'exportFields: needs the cleaned file; chunks always have their ids, URL and kept fields',
];

/**
 * Validates the shared options and those of an entry point, and names every invalid field at once. An unknown field is refused,
 * because a misspelled `pii` would otherwise leak. Null and the empty string mean "not given".
 */
export function parseOptions<Shape extends Record<string, z.ZodType>>(
  input: unknown,
  entryPointSchema: Shape,
  entryPointRules: OptionRule<Options & z.output<z.ZodObject<Shape>>>[] = [],
): Options & z.output<z.ZodObject<Shape>> {
  if (!isObject(input)) throw new CleanerError('INVALID_INPUT', 'the input must be a JSON object');
  const shape: Record<string, z.ZodType> = { ...OPTIONS, ...entryPointSchema };
  const values: JsonObject = {};
  const problems: string[] = [];
  for (const [name, schema] of Object.entries(shape)) {
    const result = schema.safeParse(input[name] === null || input[name] === '' ? undefined : input[name]);
    if (result.success) values[name] = result.data;
    else problems.push(...result.error.issues.map(({ path, message }) => `${toDotPath([name, ...path])}: ${message}`));
  }
  for (const name of Object.keys(input)) {
    if (!Object.hasOwn(shape, name)) problems.push(`${name.slice(0, 60)}: is not an option`);
  }
  if (input.textFields) values.preset ??= 'generic';
  const options = values as Options & z.output<z.ZodObject<Shape>>;
  problems.push(...[...SHARED_RULES, ...entryPointRules].flatMap((rule) => rule(options) || []));
  if (problems.length > 0) throw new CleanerError('INVALID_INPUT', problems.join('; '));
  return options;
}

/** Returns only the shared options, in a fixed order, as workers receive them and checkpoints hash them. */
export const pickSharedOptions = (options: Options): Options =>
  Object.fromEntries(Object.keys(OPTIONS).map((name) => [name, options[name as keyof Options]])) as unknown as Options;
