import { DEFAULT_SEED } from '../../util/random.ts';
import { boolean, integer, nonEmptyText, optional, required, text, toggle, withDefault } from './declare-option.ts';

export const INPUT_HELP =
  'JSONL, JSON, CSV, XLSX or Parquet (also .gz and .zst): a file, directory, quoted glob, URL, s3://, hf://, or - for standard input';

export const inputFile = required(nonEmptyText(), INPUT_HELP, { argument: '<input>', role: 'input' });

export const OUTPUT_FLAG = { valueName: 'file', shortFlag: 'o', aliases: ['out'], role: 'output' as const };

export const outputFile = required(
  nonEmptyText(),
  'file to write (.jsonl, .json, .csv, .tsv or .parquet), or - for standard output',
  OUTPUT_FLAG,
);

export const randomSeed = withDefault(integer(), DEFAULT_SEED, 'seed of the random number generator');

export const htmlReportFile = (description: string) =>
  optional(nonEmptyText(), description, { valueName: 'file', role: 'output' });

export const hubEndpoint = optional(text(), 'URL of the Hugging Face Hub (default: HF_ENDPOINT, or the public Hub)', {
  valueName: 'url',
});

/** For operations that always count invalid lines and continue. */
export const sourceOptions = {
  encoding: optional(text(), 'character encoding of the input, if it is not detected', {
    valueName: 'name',
    isTuning: true,
  }),
  allowPrivateHosts: toggle('allow URLs that resolve to private and local addresses', { isTuning: true }),
  workers: optional(
    integer({ min: 1, max: 256 }),
    'maximum number of threads for a large input (default: one per core)',
    {
      valueName: 'count',
      isTuning: true,
    },
  ),
};

export const readOptions = {
  skipInvalid: toggle('skip lines that are not a JSON object', { isTuning: true }),
  ...sourceOptions,
};

/** For operations that read one file and write another. */
export const transformOptions = { input: inputFile, output: outputFile, ...readOptions };

export const createReportJsonOption = (aliases?: string[]) =>
  optional(nonEmptyText(), 'write the full report as JSON, or - for standard output', { valueName: 'file', aliases });

/** Added to every operation by the command line and by pipelines, which also implement them. */
export const runnerOptions = {
  reportJson: createReportJsonOption(),
  progress: withDefault(boolean(), true, 'show progress on a terminal'),
};

/** An operation's own declaration of a runner option has precedence. */
export const withRunnerOptions = <Shape extends object>(options: Shape): Shape & typeof runnerOptions => ({
  ...options,
  ...runnerOptions,
  ...options,
});
