import { isIPv6 } from 'node:net';
import { createInputError } from '../toolkit/options/checks.ts';
import { isRetryableStatus, retryWithBackoff } from '../util/retry.ts';
import { createModelError } from './model-source.ts';

const DEFAULT_PORT = '11434';
const MAX_ATTEMPTS = 3;
/** On a CPU, a long prompt can take more than the five minutes that `fetch` waits for the response headers. */
const RESPONSE_TIMEOUT_MS = 3_600_000;

export interface ChatResponse {
  text: string;
  /** The most probable tokens at each position of the response. Older servers send none. */
  tokens: { token: string; top_logprobs?: { token: string; logprob: number }[] }[];
}

/** Addresses that a server listens on but that a client cannot connect to on every platform. */
const LOOPBACK_BY_WILDCARD = new Map([
  ['0.0.0.0', '127.0.0.1'],
  ['[::]', '[::1]'],
]);

/**
 * Parses `OLLAMA_HOST` as Ollama does: `[scheme://][host][:port][/path]`, optionally quoted, where the host may be a
 * bare IPv6 address. The port defaults to 11434 without a scheme, and to the scheme's own port with one.
 */
export function parseOllamaAddress(address: string): URL {
  const unquoted = address
    .trim()
    .replace(/^["']+|["']+$/g, '')
    .trim();
  const [, scheme, authority, path] = /^(?:(\w+):\/\/)?([^/]*)(.*)$/s.exec(unquoted) as RegExpExecArray;
  const hostAndPort = isIPv6(authority) ? `[${authority}]` : authority.replace(/^(?=:|$)/, '127.0.0.1');
  const url = URL.parse(`${scheme ?? 'http'}://${hostAndPort}${path}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw createInputError(
      '--ollama-url or OLLAMA_HOST must be a host, a host and port, or an http or https URL without credentials.',
    );
  }
  if (!scheme && !/:\d+$/.test(hostAndPort)) url.port = DEFAULT_PORT;
  url.hostname = LOOPBACK_BY_WILDCARD.get(url.hostname) ?? url.hostname;
  url.pathname = url.pathname.replace(/\/?$/, '/');
  return url;
}

export class OllamaClient {
  readonly model: string;
  readonly #url: URL;

  constructor(model: string, address: string = process.env.OLLAMA_HOST ?? '') {
    this.model = model;
    this.#url = new URL('api/chat', parseOllamaAddress(address));
  }

  /** Requests a short response that matches `schema`. Undefined when the prompt exceeds the model's context. */
  async requestChat(
    system: string,
    prompt: string,
    schema: object,
    signal: AbortSignal,
  ): Promise<ChatResponse | undefined> {
    const requestBody = JSON.stringify({
      model: this.model,
      messages: [
        { role: 'system', content: system },
        { role: 'user', content: prompt },
      ],
      format: schema,
      stream: false,
      think: false,
      // By default the server truncates the prompt silently.
      truncate: false,
      logprobs: true,
      top_logprobs: 20,
      // The default repeat penalty would lower the probability of the digits that occur in the prompt.
      options: { temperature: 0, repeat_penalty: 1, num_predict: 24 },
    });
    const { status, body } = await this.#post(requestBody, signal);
    if (typeof body?.message?.content === 'string' && body.error === undefined) {
      return { text: body.message.content, tokens: Array.isArray(body.logprobs) ? body.logprobs : [] };
    }
    if (/context (length|size)/i.test(String(body?.error))) return undefined;
    // The server's error text is omitted, because it may quote the prompt.
    if (body?.error === undefined)
      throw createModelError(`The server at ${this.#url.host} is not Ollama (HTTP ${status}).`);
    if (status === 404)
      throw createModelError(`Ollama has no model ${this.model}. Fetch it with: ollama pull ${this.model}`);
    throw createModelError(`Ollama failed to run ${this.model} (HTTP ${status}); see the server's log.`);
  }

  /** Retries connection failures and transient statuses. The last response is returned whatever its status. */
  async #post(requestBody: string, signal: AbortSignal): Promise<{ status: number; body?: ResponseBody }> {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: requestBody,
      signal,
      headersTimeout: RESPONSE_TIMEOUT_MS,
    } as const;
    const { request } = await import('undici');
    return retryWithBackoff(
      async (attempt) => {
        const response = await request(this.#url, init).catch(() => {
          throw createModelError(
            `Ollama is unreachable at ${this.#url.host}. Start it with "ollama serve", or set --ollama-url.`,
          );
        });
        const { statusCode: status } = response;
        const body = (await response.body.json().catch(() => undefined)) as ResponseBody | undefined;
        if (attempt < MAX_ATTEMPTS && isRetryableStatus(status)) throw new Error(`HTTP ${status}`);
        return { status, body };
      },
      { maxAttempts: MAX_ATTEMPTS, initialDelayMs: 400, isRetryable: () => true, signal },
    );
  }
}

interface ResponseBody {
  message?: { content?: unknown };
  logprobs?: ChatResponse['tokens'];
  error?: unknown;
}
