import { existsSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { CleanerError } from '../../core/errors.ts';
import { isUrl } from '../../io/locations.ts';
import { assertDistinctPaths } from '../../io/sinks/output-file.ts';
import { resolveInputs } from '../../io/sources/resolve-inputs.ts';
import { type AnyOperation, listLocations, type OperationRegistry } from '../operation.ts';
import { checkChoice, createInputError } from '../options/checks.ts';
import { readJsonObject } from '../reports/report-file.ts';
import { isJsonObject, type JsonObject } from '../rows/json-values.ts';
import { assertIgnorable, listUnknownParams, parseStepParams, type StepParams } from './step-params.ts';

export interface Variables {
  input_path: unknown;
  outdir: unknown;
  vars: JsonObject;
}

export interface PlannedStep {
  name: string;
  type: string;
  /** The file's params, after variable substitution. */
  params: JsonObject;
  options: StepParams;
  inputs: string[];
  outputs: string[];
  /** Files that the step writes inside an output directory. */
  outputFiles: string[];
  operation: AnyOperation;
}

export interface Plan {
  variables: Variables;
  steps: PlannedStep[];
  warnings: string[];
}

/** Reads a pipeline file and validates every step, so that no error in it surfaces after earlier steps have run. */
export async function planPipeline(
  path: string,
  overrides: Record<string, string>,
  registry: OperationRegistry,
): Promise<Plan> {
  const config = await readJsonObject(path, 'a pipeline');
  if (config.version !== 1) throw createInputError(`${path} must have "version": 1.`);
  if (!Array.isArray(config.steps) || config.steps.length === 0)
    throw createInputError(`${path} must have a list of "steps".`);
  const plan: Plan = { variables: resolveVariables(config, overrides), steps: [], warnings: [] };
  const problems: string[] = [];
  for (const [index, step] of config.steps.entries()) {
    try {
      plan.steps.push(await planStep(step, index, plan, registry));
      // The outputs of an invalid step are unknown, so the inputs of later steps cannot be checked.
      if (problems.length === 0) await checkFiles(plan.steps, path);
    } catch (error) {
      if (!(error instanceof CleanerError)) throw error;
      problems.push(`step ${index + 1}: ${error.detail}`);
    }
  }
  if (problems.length > 0) throw createInputError(`${path} cannot run.\n  ${problems.join('\n  ')}`);
  return plan;
}

function resolveVariables(config: JsonObject, overrides: Record<string, string>): Variables {
  const vars = isJsonObject(config.vars) ? { ...config.vars } : {};
  const variables = { input_path: config.input_path ?? null, outdir: config.outdir ?? null, vars };
  for (const [name, value] of Object.entries(overrides)) {
    if (name === 'input_path' || name === 'outdir') variables[name] = value;
    else if (name.startsWith('vars.')) vars[name.slice('vars.'.length)] = value;
    else throw createInputError(`--set takes input_path, outdir or vars.NAME, not ${JSON.stringify(name)}.`);
  }
  return variables;
}

const VARIABLE = /\$\{([^{}]+)\}/g;

/** Replaces each `${name}`, recursively. A variable that refers to itself counts as unset. */
function substitute(value: unknown, variables: Variables, activeNames: string[] = []): unknown {
  if (Array.isArray(value)) return value.flatMap((item) => substitute(item, variables, activeNames));
  if (typeof value !== 'string') return value;
  let list: unknown[] | undefined;
  const text = value.replace(VARIABLE, (reference, name: string) => {
    const userName = name.startsWith('vars.') && name.slice('vars.'.length);
    const scope: JsonObject = userName
      ? variables.vars
      : { input_path: variables.input_path, outdir: variables.outdir };
    const found = Object.hasOwn(scope, userName || name) ? scope[userName || name] : null;
    // An empty `outdir` would turn `${outdir}/a` into an absolute path.
    if (found === null || (found === '' && !userName) || activeNames.includes(name))
      throw createInputError(`${reference} has no value. Give it one with --set.`);
    const resolved = substitute(found, variables, [...activeNames, name]);
    if (Array.isArray(resolved) && reference === value) list = resolved;
    else if (typeof resolved === 'object') throw createInputError(`${reference} is not a string or a number.`);
    return String(resolved);
  });
  return list ?? text;
}

async function planStep(
  step: unknown,
  index: number,
  { variables, warnings }: Plan,
  registry: OperationRegistry,
): Promise<PlannedStep> {
  if (!isJsonObject(step) || !isJsonObject(step.params)) throw createInputError('a step needs a "type" and "params".');
  const spelledType = typeof step.type === 'string' ? step.type.replaceAll('_', '-') : step.type;
  const type = checkChoice('type', spelledType, Object.keys(registry));
  const name = typeof step.name === 'string' ? step.name : `${type}_${index + 1}`;
  const { operation } = await registry[type].load();
  const unknownParams = listUnknownParams(operation, step.params);
  const params: JsonObject = {};
  for (const [param, value] of Object.entries(step.params)) {
    if (value === null) continue;
    if (unknownParams.includes(param)) {
      await assertIgnorable(param, operation, registry);
      warnings.push(`Step ${index + 1} (${name}) has no param "${param}"; it is ignored.`);
    } else {
      params[param] = substitute(value, variables);
    }
  }
  const options = parseStepParams(operation, params);
  await operation.validate?.(options);
  const inputs = listLocations(operation.options, options, 'input');
  const outputs = listLocations(operation.options, options, 'output').concat(options.reportJson ?? []);
  return {
    name,
    type,
    params,
    options,
    inputs,
    outputs,
    outputFiles: operation.listOutputFiles?.(options) ?? [],
    operation,
  };
}

const isInside = (path: string, directory: string): boolean =>
  `${resolve(path)}${sep}`.startsWith(`${resolve(directory)}${sep}`);

/** Checks that the last step's inputs will exist, and that it overwrites no input. */
async function checkFiles(steps: PlannedStep[], configPath: string): Promise<void> {
  const { inputs, outputs, outputFiles } = steps.at(-1) as PlannedStep;
  const isProducedBefore = (input: string, step: number): boolean =>
    steps
      .slice(0, step)
      .some((earlier) =>
        [...earlier.outputs, ...earlier.outputFiles].some(
          (output) => isInside(input, output) || isInside(output, input),
        ),
      );
  for (const input of inputs) {
    if (input === '-' || isUrl(input) || existsSync(input) || isProducedBefore(input, steps.length - 1)) continue;
    // A glob pattern exists if it matches a file.
    await resolveInputs([input]).catch(() => {
      throw createInputError(`${input} does not exist, and no earlier step writes it.`);
    });
  }
  const externalInputs = steps.flatMap((step, index) => step.inputs.filter((input) => !isProducedBefore(input, index)));
  if (externalInputs.filter((input) => input === '-').length > 1)
    throw createInputError('standard input can be read only once.');
  assertDistinctPaths([configPath, ...externalInputs, ...inputs], [...outputs, ...outputFiles]);
}
