import { type Command, Option } from 'commander';
import { type OptionShape, type Params, parseOptions } from '../toolkit/operation.ts';
import { createInputError } from '../toolkit/options/checks.ts';
import { coerceValue, describeOptions, type OptionInfo } from '../toolkit/options/describe-options.ts';

type Values = Record<string, unknown>;

/** Adds an argument or flags for each option. Call the returned function in the action, to get the validated values. */
export function addOperationFlags<Shape extends OptionShape>(command: Command, shape: Shape): () => Params<Shape> {
  const options = describeOptions(shape).filter(({ isLibraryOnly }) => !isLibraryOnly);
  const positionals = options.filter(({ argument }) => argument);
  const values: Values = {};
  for (const { argument, description } of positionals) command.argument(argument as string, description);
  for (const option of options) if (isFlag(option)) addFlags(command, option, values);

  const formatName = (name: string): string => {
    const option = options.find((candidate) => candidate.name === name) as OptionInfo;
    return isFlag(option) ? `--${option.flag}` : name;
  };
  return () => {
    for (const [index, option] of positionals.entries()) {
      const argument = command.processedArgs[index];
      if (argument === undefined) continue;
      if (option.name in values) throw createInputError(`${formatName(option.name)} is also given as an argument.`);
      values[option.name] = coerceValue(option, argument);
    }
    return parseOptions(shape, values, formatName);
  };
}

const isFlag = ({ argument, shortFlag }: OptionInfo): boolean => argument === undefined || shortFlag !== undefined;

function addFlags(command: Command, option: OptionInfo, values: Values): void {
  const { name, flag, shortFlag, aliases = [], type, description, defaultValue, isHidden = false } = option;
  const addFlag = (syntax: string, help: string | false, parse: (text: string) => unknown): void => {
    const flagOption = new Option(syntax, help || '').hideHelp(isHidden || help === false);
    command.addOption(flagOption).on(`option:${flagOption.name()}`, (text) => {
      values[name] = parse(text);
    });
  };
  const parseValue = (text: string): unknown => {
    if (type === 'boolean') return true;
    const value = coerceValue(option, text);
    return type === 'list' ? [...((values[name] ?? []) as unknown[]), ...(value as unknown[])] : value;
  };
  const placeholder = type === 'boolean' ? '' : ` <${option.valueName ?? (type === 'number' ? 'number' : 'name')}>`;
  addFlag(
    `${shortFlag ? `-${shortFlag}, ` : ''}--${flag}${placeholder}`,
    defaultValue !== true && formatHelp(option),
    parseValue,
  );
  for (const alias of aliases) addFlag(`--${alias}${placeholder}`, false, parseValue);
  if (type === 'boolean') addFlag(`--no-${flag}`, defaultValue !== false && `do not ${description}`, () => false);
}

function formatHelp({ description, choices, type, defaultValue, isRequired }: OptionInfo): string {
  const notes = [
    choices?.join(', '),
    type === 'list' && 'repeatable',
    isRequired && 'required',
    type !== 'boolean' && `${defaultValue ?? ''}` !== '' && `default: ${defaultValue}`,
  ].filter(Boolean);
  return notes.length > 0 ? `${description} (${notes.join('; ')})` : description;
}
