import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { Client, type Dispatcher } from 'undici';
import { CleanerError } from '../../core/errors.ts';
import { VERSION } from '../../core/version.ts';
import { isRetryableStatus, retryWithBackoff } from '../../util/retry.ts';
import { type ByteStream, createFileTooLargeError, limitByteCount } from '../byte-stream.ts';
import { getErrorCode, throwIfAborted } from '../file-errors.ts';
import { decodeContentEncoding } from '../formats/decompress.ts';
import { isPublicAddress } from './public-address.ts';

export interface DownloadOptions {
  /** Sent to the URL's own origin only, never to another origin that it redirects to. */
  headers?: Record<string, string>;
  allowPrivateHosts?: boolean;
  maxBytes?: number;
  /** Keeps retrying after HTTP 429 or a `Retry-After` header, for longer than a five-minute rate limit window. */
  waitsForRateLimit?: boolean;
  /** Ends a transfer with an `AbortError`. */
  signal?: AbortSignal;
  network?: Partial<NetworkConfig>;
}

/** Tests override these to stay on loopback and to shorten the delays. */
export interface NetworkConfig {
  resolve(hostname: string): Promise<string[]>;
  isPublic(address: string): boolean;
  stallTimeoutMs: number;
  initialRetryDelayMs: number;
}

export interface Download extends AsyncDisposable {
  /** The body, with `Content-Encoding` decoded. */
  bytes: ByteStream;
  contentType: string | undefined;
  /** The `Link` header of a paginated response. */
  linkHeader: string | undefined;
}

/** A response whose status is neither 200 nor a redirect. */
export class HttpStatusError extends CleanerError {
  readonly status: number;
  readonly retryAfter: string | undefined;

  constructor(status: number, retryAfter?: string) {
    const advice = status === 401 || status === 403 ? '; the URL is private or has expired' : '';
    super(
      status === 404 || status === 410 ? 'SOURCE_NOT_FOUND' : 'DOWNLOAD_FAILED',
      `the server responded with HTTP ${status}${advice}`,
    );
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

const DEFAULT_NETWORK: NetworkConfig = {
  resolve: async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address),
  isPublic: isPublicAddress,
  stallTimeoutMs: 60_000,
  initialRetryDelayMs: 750,
};

const MAX_REDIRECTS = 10;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const MAX_ATTEMPTS = 3;
/** The backoff delays of this many attempts add up to 335 seconds. */
const MAX_RATE_LIMITED_ATTEMPTS = 12;
const RETRYABLE_ERROR_CODES = ['ECONNRESET', 'UND_ERR_SOCKET', 'EAI_AGAIN'];
/** A transfer of fewer bytes than this per `stallTimeoutMs` is stalled, even if the socket is never idle. */
const MIN_BYTES_PER_STALL_TIMEOUT = 1024;

const TIMEOUT_MESSAGE = 'the server stalled';
const TRUNCATED_MESSAGE = 'the connection closed before the whole file had arrived';
const MESSAGES_BY_CODE: Record<string, string> = {
  ENOTFOUND: 'the host name is not known',
  EAI_AGAIN: 'the host name could not be looked up',
  ECONNREFUSED: 'the server refused the connection',
  ECONNRESET: TRUNCATED_MESSAGE,
  UND_ERR_SOCKET: TRUNCATED_MESSAGE,
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: TRUNCATED_MESSAGE,
  UND_ERR_CONNECT_TIMEOUT: 'the server did not accept the connection in time',
  UND_ERR_HEADERS_TIMEOUT: TIMEOUT_MESSAGE,
  UND_ERR_BODY_TIMEOUT: TIMEOUT_MESSAGE,
};

/** Errors never include the URL, which may contain a token. */
export async function startDownload(location: string, options: DownloadOptions = {}): Promise<Download> {
  const initialUrl = URL.parse(location);
  if (!initialUrl) throw new CleanerError('INVALID_INPUT', 'the location is not a valid URL');
  const network = { ...DEFAULT_NETWORK, ...options.network };
  let failureCount = 0;
  return retryWithBackoff(() => followRedirects(initialUrl, options, network), {
    maxAttempts: MAX_RATE_LIMITED_ATTEMPTS,
    initialDelayMs: network.initialRetryDelayMs,
    isRetryable(error) {
      const isStatus = error instanceof HttpStatusError;
      const isTransient = isStatus
        ? isRetryableStatus(error.status)
        : RETRYABLE_ERROR_CODES.includes(getErrorCode(error) ?? '');
      const isRateLimited = isStatus && (error.status === 429 || error.retryAfter !== undefined);
      return isTransient && ((isRateLimited && options.waitsForRateLimit === true) || ++failureCount < MAX_ATTEMPTS);
    },
    getRetryAfter: (error) => (error instanceof HttpStatusError ? error.retryAfter : undefined),
    signal: options.signal,
  }).catch((error) => {
    throwIfAborted(options.signal);
    throw createDownloadError(error);
  });
}

async function followRedirects(initialUrl: URL, options: DownloadOptions, network: NetworkConfig): Promise<Download> {
  let url = initialUrl;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const addresses = await resolveAllowedAddresses(
      url,
      url === initialUrl ? 'the URL' : 'a redirect',
      options,
      network,
    );
    await using cleanup = new AsyncDisposableStack();
    const client = cleanup.adopt(createPinnedClient(url, addresses, network), (client) => client.destroy());
    const sameOriginHeaders = url.origin === initialUrl.origin ? options.headers : undefined;
    const response = await client.request({
      method: 'GET',
      signal: options.signal,
      path: url.pathname + url.search,
      headers: { 'user-agent': `llm-dataset-cleaner/${VERSION}`, 'accept-encoding': 'gzip', ...sameOriginHeaders },
    });
    // Destroying the client emits an error on an unread body.
    response.body.on('error', () => {});
    const { location, link, 'content-type': contentType } = response.headers;
    if (response.statusCode === 200) {
      const bytes = decodeBody(response, options, network);
      const connection = cleanup.move();
      return {
        bytes,
        contentType: contentType?.toString(),
        linkHeader: link?.toString(),
        [Symbol.asyncDispose]: () => connection.disposeAsync(),
      };
    }
    const isRedirect = REDIRECT_STATUSES.includes(response.statusCode) && typeof location === 'string';
    const next = isRedirect ? URL.parse(location, url) : null;
    if (!next) throw new HttpStatusError(response.statusCode, response.headers['retry-after']?.toString());
    url = next;
  }
  throw new CleanerError('DOWNLOAD_FAILED', `the URL redirects more than ${MAX_REDIRECTS} times`);
}

async function resolveAllowedAddresses(
  url: URL,
  subject: string,
  options: DownloadOptions,
  network: NetworkConfig,
): Promise<string[]> {
  const createBlockedError = (problem: string): CleanerError =>
    new CleanerError('BLOCKED_DESTINATION', `${subject} ${problem}`);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') throw createBlockedError('is not http or https');
  if (url.username || url.password) throw createBlockedError('contains a user name or password');
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const addresses = isIP(host) ? [host] : await network.resolve(host);
  if (addresses.length === 0) throw new CleanerError('DOWNLOAD_FAILED', MESSAGES_BY_CODE.ENOTFOUND);
  if (options.allowPrivateHosts || addresses.every((address) => network.isPublic(address))) return addresses;
  // The Actor has no such option, and leaves it undefined.
  const advice = options.allowPrivateHosts === false ? '; if it is yours, pass --allow-private-hosts' : '';
  throw createBlockedError(`resolves to a private, local or reserved address${advice}`);
}

/** Connects to the checked addresses without a second DNS lookup, which could return other addresses. */
function createPinnedClient(url: URL, addresses: string[], { stallTimeoutMs }: NetworkConfig): Client {
  const checked = addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_hostname, { all }, done) =>
    process.nextTick(() => (all ? done(null, checked) : done(null, checked[0].address, checked[0].family)));
  return new Client(url.origin, { connect: { lookup }, headersTimeout: stallTimeoutMs, bodyTimeout: stallTimeoutMs });
}

function decodeBody(
  { headers, body }: Dispatcher.ResponseData,
  { maxBytes, signal }: DownloadOptions,
  network: NetworkConfig,
): ByteStream {
  if (maxBytes !== undefined && Number(headers['content-length']) > maxBytes) throw createFileTooLargeError(maxBytes);
  const bytes = limitByteCount(enforceMinThroughput(body, network.stallTimeoutMs), maxBytes);
  return wrapDownloadErrors(decodeContentEncoding(bytes, `${headers['content-encoding']}`, maxBytes), signal);
}

async function* enforceMinThroughput(body: ByteStream, stallTimeoutMs: number): AsyncGenerator<Buffer> {
  let windowStart = performance.now();
  let windowBytes = 0;
  for await (const chunk of body) {
    windowBytes += chunk.length;
    if (windowBytes >= MIN_BYTES_PER_STALL_TIMEOUT) [windowStart, windowBytes] = [performance.now(), 0];
    else if (performance.now() - windowStart > stallTimeoutMs)
      throw new CleanerError('DOWNLOAD_FAILED', TIMEOUT_MESSAGE);
    yield chunk;
  }
}

async function* wrapDownloadErrors(bytes: ByteStream, signal: AbortSignal | undefined): AsyncGenerator<Buffer> {
  try {
    yield* bytes;
  } catch (error) {
    throwIfAborted(signal);
    throw createDownloadError(error);
  }
}

/** Library error messages include hosts and addresses, so only the error code is used. */
function createDownloadError(error: unknown): CleanerError {
  if (error instanceof CleanerError) {
    return error.code === 'SOURCE_PARSE_ERROR' ? new CleanerError('DOWNLOAD_FAILED', error.detail) : error;
  }
  const code = getErrorCode(error) ?? 'no error code';
  const cause = /CERT|SSL|TLS|VERIFY/.test(code) ? 'no secure connection could be made' : 'the transfer failed';
  return new CleanerError('DOWNLOAD_FAILED', MESSAGES_BY_CODE[code] ?? `${cause} (${code})`);
}
