import { type AnyOperation, type OperationRegistry, type Params, parseOptions } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { coerceValue, describeOptions, type OptionInfo } from '../options/describe-options.ts';
import { type runnerOptions, withRunnerOptions } from '../options/shared-options.ts';
import { findSimilarName } from '../options/similar-name.ts';
import type { JsonObject } from '../rows/json-values.ts';

export type StepParams = Params<typeof runnerOptions> & JsonObject;

interface ParamTarget {
  option: OptionInfo;
  /** The param is `no_NAME`, like the flag `--no-NAME`. */
  isNegated: boolean;
}

const toSnakeCase = (name: string): string => name.replace(/[A-Z]/g, '_$&').replaceAll('-', '_').toLowerCase();

/** Maps every accepted param name to its option: the option's name, its flags and its aliases, in snake case. */
function indexParams({ options }: AnyOperation): Map<string, ParamTarget> {
  const targets = new Map<string, ParamTarget>();
  for (const option of describeOptions(withRunnerOptions(options))) {
    if (option.isLibraryOnly) continue;
    const { name, flag, shortFlag = flag, aliases = [] } = option;
    for (const spelling of [name, flag, shortFlag, ...aliases]) {
      targets.set(toSnakeCase(spelling), { option, isNegated: false });
    }
    if (option.type === 'boolean') targets.set(`no_${toSnakeCase(flag)}`, { option, isNegated: true });
  }
  return targets;
}

export const listUnknownParams = (operation: AnyOperation, params: JsonObject): string[] => {
  const targets = indexParams(operation);
  return Object.keys(params).filter((name) => !targets.has(name));
};

/** Throws if the unknown param `name` misspells one of the step's params, or selects behavior in another step type. */
export async function assertIgnorable(
  name: string,
  operation: AnyOperation,
  registry: OperationRegistry,
): Promise<void> {
  const similarName = findSimilarName(name, indexParams(operation).keys());
  if (similarName) throw createInputError(`unknown param ${name}. Did you mean ${similarName}?`);
  const stepTypes: string[] = [];
  for (const [type, { load }] of Object.entries(registry)) {
    const target = indexParams((await load()).operation).get(name);
    if (target && !target.option.isTuning) stepTypes.push(type);
  }
  if (stepTypes.length > 0) throw createInputError(`${name} is a param only of ${stepTypes.join(', ')}.`);
}

/** Validates a step's known params, after variable substitution, and returns them under the library's names. */
export function parseStepParams(operation: AnyOperation, params: JsonObject): StepParams {
  const targets = indexParams(operation);
  const values: JsonObject = {};
  const spellings = new Map<string, string>();
  for (const [spelling, given] of Object.entries(params)) {
    const { option, isNegated } = targets.get(spelling) as ParamTarget;
    const earlierSpelling = spellings.get(option.name);
    if (earlierSpelling) throw createInputError(`${earlierSpelling} and ${spelling} are the same param.`);
    spellings.set(option.name, spelling);
    const value = coerceValue(option, given);
    values[option.name] = isNegated && typeof value === 'boolean' ? !value : value;
  }
  const shape = withRunnerOptions(operation.options);
  return parseOptions(shape, values, (name) => spellings.get(name) ?? toSnakeCase(name)) as StepParams;
}
