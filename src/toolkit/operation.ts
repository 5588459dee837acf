import * as z from 'zod/mini';
import { createInputError } from './options/checks.ts';
import { describeOptions } from './options/describe-options.ts';
import { findSimilarName } from './options/similar-name.ts';

export interface Progress {
  rows: number;
  /** The fraction of the input that has been read, from 0 to 1, if its size is known. */
  share: number | undefined;
}

/** Progress of work that is not counted in rows, such as a model download. */
export interface PreparationProgress {
  step: string;
  /** From 0 to 1. */
  share: number;
}

export interface Callbacks {
  onProgress?: (progress: Progress) => void;
  onPreparation?: (progress: PreparationProgress) => void;
  /** Receives what an input skipped, such as files of other kinds in a directory. Default: `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

export type OptionShape = Record<string, z.ZodMiniType>;

/** Validated options, with defaults applied. */
export type Params<Shape extends OptionShape> = z.output<z.ZodMiniObject<Shape>> & Callbacks;

/** The options of a library function, which takes the `Positional` ones as separate parameters. */
export type LibraryOptions<Shape extends OptionShape, Positional extends string = 'input' | 'output'> = Omit<
  z.input<z.ZodMiniObject<Shape>>,
  Positional
> &
  Callbacks;

/** One toolkit command. Its flags, its library options and its pipeline step all derive from `options`. */
export interface Operation<Shape extends OptionShape, Report extends object, Values = Params<Shape>> {
  options: Shape;
  /** Command lines for the help, without the leading `cleanllm`. */
  examples: string[];
  /** Throws if the options conflict. Called before `run`, and for every step before a pipeline starts. */
  validate?(params: Values): unknown;
  run(params: Values): Promise<Report>;
  /** Describes the failed check, if `report` has one. It sets exit code 1 and stops a pipeline. */
  getFailure?(report: Report): string | false;
  /** Files that are read inside an input directory. */
  listInputFiles?(params: Values): Promise<string[]>;
  /** Files that are written inside an output directory. */
  listOutputFiles?(params: Values): string[];
}

export type AnyOperation = Operation<OptionShape, object, Callbacks>;

/** The operations by command name. Each loads on demand. */
export type OperationRegistry = Record<string, { summary: string; load(): Promise<{ operation: AnyOperation }> }>;

/** Only infers the type parameters. */
export const defineOperation = <Shape extends OptionShape, Report extends object>(
  operation: Operation<Shape, Report>,
): Operation<Shape, Report> => operation;

/** Validates `values` against `shape`. Null counts as absent. `formatName` spells an option's name in errors. */
export function parseOptions<Shape extends OptionShape>(
  shape: Shape,
  values: object,
  formatName: (name: string) => string = String,
): Params<Shape> {
  const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined && value !== null));
  const { data, error } = z.object(shape).safeParse(given, { jitless: true });
  const problems = (error?.issues ?? []).map(
    ({ path: [name], message }) => `${formatName(name as string)} ${name in given ? message : 'is required'}`,
  );
  for (const { name, requires } of describeOptions(shape)) {
    if (requires && name in given && !(requires in given))
      problems.push(`${formatName(name)} has no effect without ${formatName(requires)}`);
  }
  if (problems.length > 0) throw createInputError(`${problems.join('; ')}.`);
  return data as Params<Shape>;
}

/** The body of every library function. A misspelled option is an error, and any other unknown one a warning. */
export async function runOperation<Shape extends OptionShape, Report extends object>(
  operation: Operation<Shape, Report>,
  { onProgress, onPreparation, onWarning, ...values }: NoInfer<z.input<z.ZodMiniObject<Shape>>> & Callbacks,
): Promise<Report> {
  for (const name of Object.keys(values)) {
    if (Object.hasOwn(operation.options, name) || (values as Record<string, unknown>)[name] === undefined) continue;
    const similarName = findSimilarName(name, Object.keys(operation.options));
    if (similarName) throw createInputError(`Unknown option ${name}. Did you mean ${similarName}?`);
    (onWarning ?? process.emitWarning)(`Unknown option ${name} is ignored.`);
  }
  const params = { ...parseOptions(operation.options, values), onProgress, onPreparation, onWarning };
  await operation.validate?.(params);
  return operation.run(params);
}

/** Returns the locations in `params` whose options have this `role`, in the order of `shape`. */
export function listLocations(shape: OptionShape, params: object, role: 'input' | 'output'): string[] {
  return describeOptions(shape)
    .filter((option) => option.role === role)
    .flatMap(({ name, getLocation = String }) =>
      [(params as Record<string, unknown>)[name] ?? []].flat().map((item) => getLocation(item as never)),
    );
}
