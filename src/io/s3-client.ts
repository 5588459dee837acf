import type * as S3 from '@aws-sdk/client-s3';
import { CleanerError, type ErrorCode } from '../core/errors.ts';
import { getErrorCode } from './file-errors.ts';

const CONNECTION_TIMEOUT_MS = 10_000;
const SOCKET_TIMEOUT_MS = 60_000;

export interface S3Connection {
  sdk: typeof S3;
  client: S3.S3Client;
}

export function throwMissingS3Packages(): never {
  throw new CleanerError(
    'MISSING_DEPENDENCY',
    's3:// locations need two more packages: npm install @aws-sdk/client-s3 @aws-sdk/lib-storage',
  );
}

let cachedConnection: { environment: string; connection: Promise<S3Connection> } | undefined;

/** The SDK reads the standard variables and profiles. One client serves all files while those variables are unchanged. */
export function connectToS3(): Promise<S3Connection> {
  const environment = JSON.stringify(Object.entries(process.env).filter(([name]) => name.startsWith('AWS_')));
  if (cachedConnection?.environment !== environment) cachedConnection = { environment, connection: createConnection() };
  return cachedConnection.connection;
}

async function createConnection(): Promise<S3Connection> {
  const sdk = await import('@aws-sdk/client-s3').catch(throwMissingS3Packages);
  const { AWS_REGION, AWS_DEFAULT_REGION, AWS_PROFILE, AWS_ENDPOINT_URL, AWS_ENDPOINT_URL_S3 } = process.env;
  const client = new sdk.S3Client({
    // The SDK has no default region. A request to the wrong one is redirected.
    region: AWS_REGION || AWS_DEFAULT_REGION || (AWS_PROFILE ? undefined : 'us-east-1'),
    followRegionRedirects: true,
    // Self-hosted servers rarely have a host name for each bucket.
    forcePathStyle: Boolean(AWS_ENDPOINT_URL || AWS_ENDPOINT_URL_S3),
    requestHandler: { connectionTimeout: CONNECTION_TIMEOUT_MS, socketTimeout: SOCKET_TIMEOUT_MS },
  });
  return { sdk, client };
}

export function parseS3Location(location: string): { Bucket: string; Key: string } {
  const [, Bucket, Key = ''] = /^s3:\/\/([\w.-]+)(?:\/(.*))?$/is.exec(location) ?? [];
  if (!Bucket) throw new CleanerError('INVALID_INPUT', 'an S3 location is s3://BUCKET/KEY');
  return { Bucket, Key };
}

/** `root` ends with a slash. With `maxDepth` 1, the objects below further slashes are omitted. */
export async function listObjects(
  root: string,
  maxDepth: number,
  abortSignal?: AbortSignal,
): Promise<{ path: string; size: number; version: string }[]> {
  const { sdk, client } = await connectToS3();
  const { Bucket, Key: Prefix } = parseS3Location(root);
  const request = { Bucket, Prefix, Delimiter: maxDepth === 1 ? '/' : undefined };
  const files = [];
  for await (const { Contents = [] } of sdk.paginateListObjectsV2({ client }, request, { abortSignal })) {
    for (const { Key = '', Size = 0, ETag = '' } of Contents) {
      // A key that ends with a slash is a directory marker.
      if (!Key.endsWith('/')) files.push({ path: Key.slice(Prefix.length), size: Size, version: ETag });
    }
  }
  return files;
}

export const getS3Status = (error: unknown): number | undefined =>
  (error as Partial<S3.S3ServiceException> | undefined)?.$metadata?.httpStatusCode;

const MESSAGES_BY_STATUS: Record<number, string> = {
  403: 'access is denied; check the credentials and their permissions',
  404: 'there is no such bucket or object',
  412: 'the object changed during the run',
};

/** The SDK's messages can include the endpoint and the access key, so only the status and error code are used. */
export function createS3Error(error: unknown, code: ErrorCode, action: string): CleanerError {
  if (error instanceof CleanerError) return error;
  const status = getS3Status(error);
  const { name } = error as Error;
  const cause =
    name === 'CredentialsProviderError'
      ? 'no credentials were found; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE'
      : (MESSAGES_BY_STATUS[status ?? 0] ??
        `the request failed (${status ? `HTTP ${status} ${name}` : (getErrorCode(error) ?? name)})`);
  const isNotFound = code === 'DOWNLOAD_FAILED' && status === 404;
  return new CleanerError(isNotFound ? 'SOURCE_NOT_FOUND' : code, `cannot ${action}: ${cause}`);
}
