import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { CleanerError } from '../core/errors.ts';
import type { Source } from '../core/source.ts';
import { LINE_FEED } from '../io/formats/json-bytes.ts';
import { splitJsonLines } from '../io/formats/jsonl.ts';
import { isUrl } from '../io/locations.ts';
import type { FileEntry } from '../io/sources/file-system.ts';
import { LOCAL_FILE_SYSTEM } from '../io/sources/local-file-system.ts';
import { openInput, openSource } from '../io/sources/open-source.ts';
import { type Input, isStream } from '../io/sources/resolve-inputs.ts';
import type { Plan, Shard } from './work-directory.ts';

/** Small files cost a system call or a request each, whatever their size. */
const MAX_DOCUMENTS_PER_SHARD = 5000;

export function checkSharedInputs(locations: string[]): void {
  if (locations.length > 0 && !locations.some(isStream)) return;
  throw new CleanerError('INVALID_INPUT', 'queue: needs files that every worker can read, not a URL or a pipe');
}

/** A remote object is read under its listed version, and a document is read whole, so neither can change unnoticed. */
export async function hasChanged({ input }: Shard): Promise<boolean> {
  if (input.kind !== 'file' || isUrl(input.location)) return false;
  return !isDeepStrictEqual(await LOCAL_FILE_SYSTEM.statFile(input.location), input.file);
}

/** A set of documents is split between files, and a local JSONL file between lines. Any other file is one shard. */
export async function splitIntoShards(
  input: Input,
  source: number,
  ref: string,
  shardBytes: number,
  reading: Plan['reading'],
): Promise<Shard[]> {
  if (input.kind === 'documents') {
    return groupFiles(input.files, shardBytes).map((files, index) => ({
      input: { ...input, files, warnings: index === 0 ? input.warnings : [] },
      source,
      ref,
    }));
  }
  const whole: Shard = { input, source, ref };
  if (input.kind !== 'file' || isUrl(input.location)) return [whole];
  const { size } = input.file;
  if (size <= shardBytes || !(await isPlainJsonl(input.location, reading))) return [whole];
  const count = Math.ceil(size / shardBytes);
  const getBoundary = (index: number): number => Math.floor((size * index) / count);
  return Array.from({ length: count }, (_, index) => ({
    ...whole,
    range: [getBoundary(index), getBoundary(index + 1)],
  }));
}

function groupFiles(files: FileEntry[], shardBytes: number): FileEntry[][] {
  const groups: FileEntry[][] = [];
  let groupBytes = Number.POSITIVE_INFINITY;
  for (const file of files) {
    if (groupBytes + file.size > shardBytes || groups.at(-1)?.length === MAX_DOCUMENTS_PER_SHARD) {
      groups.push([]);
      groupBytes = 0;
    }
    groups.at(-1)?.push(file);
    groupBytes += file.size;
  }
  return groups;
}

async function isPlainJsonl(file: string, reading: Plan['reading']): Promise<boolean> {
  await using source = await openSource(file, reading);
  for await (const _ of source.readRows()) break;
  const start = (await buffer(createReadStream(file, { end: 63 }))).toString().trimStart();
  return source.format === 'jsonl' && source.encoding === 'utf-8' && start.startsWith('{');
}

export async function openShard({ input, ref, range }: Shard, reading: Plan['reading']): Promise<Source> {
  if (!range || input.kind !== 'file') return openInput(input, reading);
  const path = input.location;
  const [start, end] = [await findLineStart(path, range[0]), await findLineStart(path, range[1])];
  return {
    ref,
    format: 'jsonl',
    encoding: 'utf-8',
    warnings: input.warnings,
    async *readRows() {
      if (start < end) yield* splitJsonLines(createReadStream(path, { start, end: end - 1 }));
    },
    async [Symbol.asyncDispose]() {},
  };
}

/** Returns the first line start at or after `offset`, or the file size. */
async function findLineStart(path: string, offset: number): Promise<number> {
  if (offset === 0) return 0;
  let position = offset - 1;
  for await (const chunk of createReadStream(path, { start: position }) as AsyncIterable<Buffer>) {
    const found = chunk.indexOf(LINE_FEED);
    if (found !== -1) return position + found + 1;
    position += chunk.length;
  }
  return position;
}
