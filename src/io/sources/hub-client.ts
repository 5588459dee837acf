import { CleanerError } from '../../core/errors.ts';
import type { DownloadOptions } from './download.ts';

export const PUBLIC_HUB = 'https://huggingface.co';
export const PUBLIC_VIEWER = 'https://datasets-server.huggingface.co';
export const MAX_LISTING_BYTES = 64 * 1024 * 1024;

export interface Hub {
  endpoint: string;
  token: string | undefined;
}

/** Returns the Hub's URL without a trailing slash. */
export function resolveHubEndpoint(endpoint: string | undefined): string {
  const url = URL.parse(endpoint || process.env.HF_ENDPOINT || PUBLIC_HUB);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') {
    throw new CleanerError('INVALID_INPUT', 'The Hub endpoint must be an http or https address.');
  }
  return url.href.replace(/\/+$/, '');
}

/** The token goes to the Hub itself and to no other host that a listing names. */
export function createRequestOptions({ endpoint, token }: Hub, url: string): DownloadOptions {
  const origin = URL.parse(url)?.origin;
  const isHub = origin === new URL(endpoint).origin || (endpoint === PUBLIC_HUB && origin === PUBLIC_VIEWER);
  return {
    allowPrivateHosts: true,
    waitsForRateLimit: true,
    headers: token && isHub ? { authorization: `Bearer ${token}` } : {},
  };
}
