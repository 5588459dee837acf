import type { ClientRequest } from 'node:http';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { promisify } from 'node:util';
import { brotliCompress, constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import { Actor } from 'apify';
import { CleanerError, type ErrorCode } from '../core/errors.ts';
import { isRetryableStatus, type RetryPolicy, retryWithBackoff } from '../util/retry.ts';

const REQUEST_TIMEOUT_MS = 120_000;
const CHUNK_BYTES = 256 * 1024;

/** The Brotli quality that apify-client uses (6) costs more CPU than cleaning the text. */
export const FAST_BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 0 }, chunkSize: CHUNK_BYTES };

/** The decoders of apify-client use small buffers and do not detect a truncated stream. */
const DECODERS: Record<string, (options: { chunkSize: number }) => Transform> = {
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

export const compressBrotli = (bytes: Buffer): Promise<Buffer> => promisify(brotliCompress)(bytes, FAST_BROTLI);

export interface RequestOptions {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  params?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  data?: Buffer | Readable | object;
}

export interface ApiResponse<Body> {
  body: Body;
  headers: Record<string, unknown>;
}

/** Template tag that percent-encodes each value as one path segment. */
export const apiPath = (literals: TemplateStringsArray, ...values: string[]): string =>
  String.raw(literals, ...values.map(encodeURIComponent));

export const getStatusCode = (error: unknown): number | undefined => (error as { statusCode?: number }).statusCode;

/** Describes a failed request without the error's message, which may quote user data. */
export function describeFailure(error: unknown): string {
  const status = getStatusCode(error);
  if (status === 403) return 'HTTP 403: the run has no permission to access it';
  return status ? `HTTP ${status}` : ((error as NodeJS.ErrnoException).code ?? 'no response');
}

/** Creates a `catch` handler that rethrows a request error as a `CleanerError`. */
export const wrapError =
  (code: ErrorCode, problem: string) =>
  (error: unknown): never => {
    throw error instanceof CleanerError ? error : new CleanerError(code, `${problem} (${describeFailure(error)})`);
  };

/** Creates a `catch` handler that returns undefined for the HTTP `statuses`. */
export const ignoreStatuses =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!statuses.includes(getStatusCode(error) ?? 0)) throw error;
  };

function isRetryable(error: unknown): boolean {
  const status = getStatusCode(error);
  if (status !== undefined) return isRetryableStatus(status);
  return !(error instanceof CleanerError) && typeof (error as NodeJS.ErrnoException).code === 'string';
}

export const RETRY_POLICY: RetryPolicy = { maxAttempts: 9, initialDelayMs: 250, isRetryable };

/** `mayBeCommitted` is true if an earlier attempt failed in a way that does not rule out its effect. */
export function retryRequest<Result>(request: (mayBeCommitted: boolean) => Promise<Result>): Promise<Result> {
  let mayBeCommitted = false;
  return retryWithBackoff(
    () =>
      request(mayBeCommitted).catch((error) => {
        mayBeCommitted ||= getStatusCode(error) !== 429;
        throw error;
      }),
    RETRY_POLICY,
  );
}

/** Calls the Apify API without apify-client's retries, which duplicate rows after a lost response. */
export class ApiClient {
  readonly #client = Actor.newClient({ maxRetries: 0 });

  async requestOnce<Body>(path: string, request: RequestOptions = {}): Promise<ApiResponse<Body>> {
    const { data, headers } = await this.#call(path, request);
    return { body: data, headers };
  }

  /** Returns the decoded body, which errors if it stalls. The timeout of apify-client covers only the headers. */
  async requestStream(path: string, params?: RequestOptions['params']): Promise<ApiResponse<Readable>> {
    const headers = { 'accept-encoding': 'gzip, br' };
    const response = await this.#call(path, { params, headers, responseType: 'stream', decompress: false });
    const decoder = DECODERS[`${response.headers['content-encoding']}`]?.({ chunkSize: CHUNK_BYTES });
    const body: Readable = decoder ? pipeline(response.data, decoder, () => {}) : response.data.on('error', () => {});
    (response.request as ClientRequest).setTimeout(REQUEST_TIMEOUT_MS, () =>
      body.destroy(Object.assign(new Error('The response stalled.'), { code: 'ETIMEDOUT' })),
    );
    return { body, headers: response.headers };
  }

  /** For idempotent requests only. */
  async requestWithRetry<Body>(path: string, request?: RequestOptions): Promise<Body> {
    return (await retryRequest(() => this.requestOnce<Body>(path, request))).body;
  }

  #call(path: string, request: RequestOptions & { responseType?: 'stream'; decompress?: boolean }) {
    const url = `${this.#client.baseUrl}${path}`;
    return this.#client.httpClient.call({ url, method: 'GET', timeout: REQUEST_TIMEOUT_MS, ...request });
  }
}
