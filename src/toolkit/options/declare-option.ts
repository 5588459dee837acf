import * as z from 'zod/mini';

/** What the command line and the pipeline planner need to know about an option, besides its type. */
export interface OptionMetadata {
  /** Help text. For a boolean it is an imperative clause, so that "do not" can precede it. */
  description: string;
  /** The placeholder in the help, such as `file`. */
  valueName?: string;
  /** The long flag, without dashes, if it is not the option's name in kebab case. */
  flag?: string;
  shortFlag?: string;
  /** Other long flags, without dashes. They are omitted from the help. */
  aliases?: string[];
  /** The positional argument in commander's syntax. The option is then a flag only if it has a `shortFlag`. */
  argument?: string;
  /** The value is a location, or a list of locations, that the operation reads or writes. */
  role?: 'input' | 'output';
  /** For a list with a `role`, whose items are not plain locations. */
  getLocation?: (item: never) => string;
  /** For a list: one string may hold several items, separated by commas. */
  isCommaSeparated?: boolean;
  /** For a list: converts an item that is given as a string. */
  parseItem?: (text: string) => unknown;
  /** The option without which this one has no effect. Giving this one alone is an error. */
  requires?: string;
  isHidden?: boolean;
  /** The option is neither a flag nor a pipeline param. */
  isLibraryOnly?: boolean;
  /** The option controls how an operation runs, and never changes its rows. */
  isTuning?: boolean;
}

type Metadata = Omit<OptionMetadata, 'description'>;

export const optionRegistry = z.registry<OptionMetadata>();

function register<Schema extends z.ZodMiniType>(schema: Schema, description: string, metadata?: Metadata): Schema {
  optionRegistry.add(schema as z.ZodMiniType, { description, ...metadata });
  return schema;
}

/** `schema` must be a new instance: the metadata is attached to it. */
export const required = register;

export const optional = <Schema extends z.ZodMiniType>(
  schema: Schema,
  description: string,
  metadata?: Metadata,
): z.ZodMiniOptional<Schema> => register(z.optional(schema), description, metadata);

export const withDefault = <Schema extends z.ZodMiniType>(
  schema: Schema,
  defaultValue: NoInfer<Exclude<z.output<Schema>, undefined>>,
  description: string,
  metadata?: Metadata,
): z.ZodMiniDefault<Schema> => register(z._default(schema, defaultValue), description, metadata);

/** A boolean option that is false by default. */
export const toggle = (description: string, metadata?: Metadata) =>
  withDefault(boolean(), false, description, metadata);

/** An option of Python cleanllm that changes no result there. It is accepted and has no effect. */
export const noOp = <Schema extends z.ZodMiniType>(schema: Schema) =>
  optional(schema, '', { isHidden: true, isTuning: true });

/** An option of Python cleanllm that is refused with `reason`, unless its value is `supportedValue`. */
export function unsupported<Schema extends z.ZodMiniType>(schema: Schema, reason: string, supportedValue?: unknown) {
  const error = supportedValue === undefined ? 'is not supported' : `can only be ${supportedValue}`;
  const isSupported = z.refine((value) => value === (supportedValue ?? false), `${error}. ${reason}`);
  return optional(schema.check(isSupported) as Schema, '', { isHidden: true });
}

export const boolean = () => z.boolean('must be true or false');

export const text = () => z.string('must be a string');

export const nonEmptyText = () => text().check(z.refine((value) => value !== '', 'must not be empty'));

export const choice = <const Choices extends readonly string[]>(choices: Choices) =>
  z.enum(choices, { error: ({ input }) => `must be one of ${choices.join(', ')}, not ${JSON.stringify(input)}` });

/** Bounds are inclusive. */
interface Bounds {
  min?: number;
  max?: number;
}

export const number = (bounds: Bounds = {}) => createNumberSchema('a number', Number.isFinite, bounds);

export const integer = (bounds: Bounds = {}) => createNumberSchema('an integer', Number.isSafeInteger, bounds);

function createNumberSchema(typeName: string, hasType: (value: number) => boolean, { min, max }: Bounds) {
  const limits = [min !== undefined && `at least ${min}`, max !== undefined && `at most ${max}`].filter(Boolean);
  const error = `must be ${typeName}${limits.length > 0 ? `, ${limits.join(' and ')}` : ''}`;
  const isValid = (value: number): boolean => hasType(value) && value >= (min ?? value) && value <= (max ?? value);
  return z.number(error).check(z.refine(isValid, error));
}

/** Accepts any iterable object, such as a Set, and returns an array. */
export function list<Item extends z.ZodMiniType>(item: Item) {
  const toArray = z.transform((value) =>
    typeof value === 'object' && Symbol.iterator in Object(value) ? [...(value as [])] : value,
  );
  const schema: z.ZodMiniType = z.pipe(toArray, z.array(item, 'must be a list') as z.ZodMiniType);
  return schema as z.ZodMiniType<z.output<Item>[], Iterable<z.input<Item>>>;
}

export const pair = <First extends z.ZodMiniType, Second extends z.ZodMiniType>(first: First, second: Second) =>
  z.tuple([first, second], 'must be a pair of values') as z.ZodMiniType<
    readonly [z.output<First>, z.output<Second>],
    readonly [z.input<First>, z.input<Second>]
  >;

export const oneOf = <const Schemas extends readonly z.ZodMiniType[]>(schemas: Schemas, error: string) =>
  z.union(schemas, error);
