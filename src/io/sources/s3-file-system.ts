import type { Readable } from 'node:stream';
import { waitBeforeRetry } from '../../util/retry.ts';
import type { ByteStream } from '../byte-stream.ts';
import { throwIfAborted } from '../file-errors.ts';
import { connectToS3, createS3Error, getS3Status, listObjects, parseS3Location } from '../s3-client.ts';
import type { FileInfo, FileSystem } from './file-system.ts';

/** The SDK retries requests, but not a response body that fails. */
const BODY_RETRY_POLICY = { maxAttempts: 4, initialDelayMs: 250, isRetryable: () => true };

export async function createS3FileSystem(abortSignal: AbortSignal | undefined): Promise<FileSystem> {
  const { sdk, client } = await connectToS3();
  const throwReadError = (error: unknown, location: string): never => {
    throwIfAborted(abortSignal);
    throw createS3Error(error, 'DOWNLOAD_FAILED', `read ${location}`);
  };

  /** Resumes at the current offset when the connection drops, as long as the object's ETag is unchanged. */
  async function* readObject(location: string, { size, version }: FileInfo): ByteStream {
    for (let offset = 0, failureCount = 0; offset < size;) {
      const request = {
        ...parseS3Location(location),
        IfMatch: version,
        Range: offset > 0 ? `bytes=${offset}-` : undefined,
      };
      const { Body, ETag } = await client
        .send(new sdk.GetObjectCommand(request), { abortSignal })
        .catch((error) => throwReadError(error, location));
      // Not every S3 server evaluates If-Match, or quotes the ETags in a listing.
      if (ETag && version && ETag.replaceAll('"', '') !== version.replaceAll('"', '')) {
        (Body as Readable).destroy();
        throwReadError({ $metadata: { httpStatusCode: 412 } }, location);
      }
      try {
        for await (const chunk of Body as Readable) {
          offset += chunk.length;
          failureCount = 0;
          yield chunk;
        }
        if (offset < size) throw Object.assign(new Error('The response body is truncated.'), { code: 'ECONNRESET' });
      } catch (error) {
        await waitBeforeRetry(error, ++failureCount, { ...BODY_RETRY_POLICY, signal: abortSignal }).catch(
          (finalError) => throwReadError(finalError, location),
        );
      }
    }
  }

  return {
    async statFile(location) {
      const object = parseS3Location(location);
      if (object.Key === '' || object.Key.endsWith('/')) return undefined;
      try {
        const { ContentLength = 0, ETag = '' } = await client.send(new sdk.HeadObjectCommand(object), { abortSignal });
        return { size: ContentLength, version: ETag };
      } catch (error) {
        return getS3Status(error) === 404 ? undefined : throwReadError(error, location);
      }
    },
    async listFiles(root, maxDepth) {
      const files = await listObjects(root, maxDepth, abortSignal).catch((error) => throwReadError(error, root));
      return { files, unlistedPaths: [] };
    },
    openFile: (location, file) => () => readObject(location, file),
  };
}
