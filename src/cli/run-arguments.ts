// The arguments that `clean` and `sync` share, besides their option flags.
import { Option } from 'commander';
import { LOCAL_OPTIONS } from '../pipeline/options.ts';
import { mergeActorInput } from './actor-input.ts';

export interface RunFlags {
  input?: string;
  stage?: string[];
}

export const INPUT_FLAG = new Option('--input <file>', "The Actor's input JSON. Flags win over it.");

export const STAGE_FLAG = new Option('--stage <module>', `${LOCAL_OPTIONS.stages.description}`).argParser(
  (path, paths: string[] | undefined) => [...(paths ?? []), path],
);

export async function resolveRunArguments(
  files: string[],
  { input, stage, ...otherFlags }: RunFlags,
): Promise<{ files: string[]; options: object }> {
  const flags = stage ? { ...otherFlags, stages: stage } : otherFlags;
  return input ? await mergeActorInput(input, files, flags) : { files, options: flags };
}
