import { createReadStream } from 'node:fs';
import { posix } from 'node:path';
import type { Readable } from 'node:stream';
import { CleanerError } from '../../core/errors.ts';
import type { Source } from '../../core/source.ts';
import { asBuffer, type ByteStream } from '../byte-stream.ts';
import { createReadError, getErrorCode } from '../file-errors.ts';
import { isUrl } from '../locations.ts';
import { RandomAccessFile } from '../random-access-file.ts';
import { ByteSource, type ByteSourceOptions } from './byte-source.ts';
import { concatenateSources } from './concatenate-sources.ts';
import { DocumentSource } from './document-source.ts';
import type { DownloadOptions } from './download.ts';
import { getFileSystem } from './file-system.ts';
import { type Input, type ResolveOptions, resolveInputs } from './resolve-inputs.ts';

export interface SourceOptions extends ByteSourceOptions, DownloadOptions, ResolveOptions {}

/** `location` is a file, directory, glob, URL, `s3://` or `hf://` location, or `-` for standard input. */
export async function openSource(location: string, options: SourceOptions = {}): Promise<Source> {
  const inputs = await resolveInputs([location], options);
  const sources = await Array.fromAsync(inputs, (input) => openInput(input, options));
  return sources.length === 1 ? sources[0] : concatenateSources(location, sources);
}

export async function openInput(input: Input, options: SourceOptions): Promise<Source> {
  const { ref } = input;
  if (input.kind === 'stream') {
    if (isUrl(ref)) return openUrlSource(ref, options);
    const isStdin = ref === '-' || ref === '/dev/stdin';
    return createPipeSource(isStdin ? 'stdin' : ref, () => (isStdin ? process.stdin : createReadStream(ref)), options);
  }
  const fileSystem = await getFileSystem(input.kind === 'file' ? input.location : input.root, options.signal);
  const source =
    input.kind === 'file'
      ? new ByteSource(
          ref,
          fileSystem.openFile(input.location, input.file),
          { name: ref, documentUrl: input.documentUrl },
          options,
        )
      : new DocumentSource(ref, input, fileSystem, options);
  source.listingWarnings = input.warnings ?? [];
  source.isIncomplete = input.isIncomplete ?? false;
  return source;
}

/**
 * Downloads to a temporary file. Unlike `openSource`, it never takes its argument for a local path. A Markdown, text or
 * HTML file is read as one record only with `allowDocument`, because a server may respond with a login page.
 */
export async function openUrlSource(
  url: string,
  options: SourceOptions & { allowDocument?: boolean } = {},
): Promise<Source> {
  const { startDownload } = await import('./download.ts');
  await using download = await startDownload(url, options);
  const { origin, pathname } = new URL(url);
  const file = await RandomAccessFile.spool(download.bytes);
  const documentUrl = options.allowDocument ? posix.basename(pathname) : undefined;
  return new ByteSource(
    origin + pathname,
    file,
    { name: pathname, contentType: download.contentType, documentUrl },
    options,
  );
}

/** With `maxBytes` or `rereadable`, the stream is copied to disk once; otherwise each `readRows` opens it again. */
export function createStreamSource(
  ref: string,
  open: () => Promise<Readable>,
  options: SourceOptions & { name?: string; contentType?: string } = {},
): Source {
  const wrapError = (error: unknown): unknown =>
    error instanceof CleanerError
      ? error
      : new CleanerError(
          'DOWNLOAD_FAILED',
          `the source stream ended prematurely (${getErrorCode(error) ?? 'no error code'})`,
        );
  async function* read(): ByteStream {
    yield* readStreamBytes(await open(), wrapError);
  }
  return new ByteSource(
    ref,
    read,
    { name: options.name, contentType: options.contentType, documentUrl: options.name },
    options,
  );
}

function createPipeSource(ref: string, open: () => Readable, options: SourceOptions): Source {
  let isConsumed = false;
  const read = (): ByteStream => {
    if (isConsumed) throw new CleanerError('INVALID_INPUT', `${ref} can be read only once; save it to a file first`);
    isConsumed = true;
    return readStreamBytes(open(), (error) => createReadError(error, ref));
  };
  return new ByteSource(ref, read, { name: ref }, options);
}

async function* readStreamBytes(stream: Readable, wrapError: (error: unknown) => unknown): ByteStream {
  try {
    for await (const chunk of stream) yield asBuffer(chunk);
  } catch (error) {
    throw wrapError(error);
  }
}
