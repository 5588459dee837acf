/** A mock of the Apify API on loopback. It runs the real Actor, with the real SDK, as a child process. */

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { Ajv } from 'ajv';
import { WebSocketServer } from 'ws';
import { ApiError, ROUTES } from './apify/routes.ts';
import { Run, type RunOptions } from './apify/run.ts';
import { createId, Dataset, FileDataset, KeyValueStore, splitLines } from './apify/storage.ts';
import { ROOT, readJson } from './cli.ts';

export { injectOnce, isWriteOf, nth } from './apify/faults.ts';
export { PRICES } from './apify/run.ts';

const INPUT_SCHEMA = readJson(join(ROOT, '.actor/input_schema.json'));
const DEFAULTS = Object.fromEntries(
  Object.entries(INPUT_SCHEMA.properties).flatMap(([name, field]) =>
    'default' in field ? [[name, field.default]] : [],
  ),
);

export interface ApifyOptions {
  /** Added to every request. */
  latencyMs?: number;
  /** Whether dataset items are sent as gzip, as the platform sends them. On by default. */
  compressesItems?: boolean;
  /** How long after a push the item count includes it. The Actor is configured with this value; on Apify it is 5 s. */
  countLagMs?: number;
  /** How long after a push the API returns its items. */
  itemLagMs?: number;
  /** Responds with a JSON array to `format=jsonl`, as Apify's local runtime does. */
  ignoresItemFormat?: boolean;
}

export class Apify {
  url: string;
  readonly runs = new Map<string, Run>();
  /** Other Actors by name, each as a function from its input to its dataset's rows. */
  readonly otherActors = new Map<string, (input: object) => object[]>();
  /** For every run, those started through the API too. */
  runOptions: RunOptions = {};
  readonly options: ApifyOptions;
  readonly #datasets: Dataset[] = [];
  readonly #stores: KeyValueStore[] = [];
  readonly #recentCalls = new Map<string, number[]>();
  readonly #server = createServer((request, response) => this.#serve(request, response));
  #skippedMs = 0;

  static async start(options: ApifyOptions = {}) {
    const apify = new Apify(options);
    await once(apify.#server.listen(0, '127.0.0.1'), 'listening');
    apify.url = `http://127.0.0.1:${apify.#server.address().port}`;
    return apify;
  }

  private constructor(options: ApifyOptions) {
    this.options = { compressesItems: true, countLagMs: 200, itemLagMs: 100, ...options };
    this.#server.keepAliveTimeout = 60_000;
    new WebSocketServer({ server: this.#server }).on('connection', (socket, { url }) => {
      socket.on('error', () => {});
      this.runs.get(url.split('/').at(-1)).socket.resolve(socket);
    });
  }

  /** The clock by which counts lag and idempotency keys expire. */
  now() {
    return Date.now() + this.#skippedMs;
  }

  /** `items` are objects, JSONL in a Buffer, or a JSONL file that stays on disk. */
  addDataset(items: object[] | Buffer | { path: string }, name?: string) {
    const dataset = items.path ? new FileDataset(items.path) : new Dataset();
    if (!items.path)
      dataset.lines = Array.isArray(items) ? items.map((item) => JSON.stringify(item)) : splitLines(items);
    dataset.name = name;
    this.#datasets.push(dataset);
    return dataset;
  }

  addStore(records: Record<string, Buffer | string | { path: string }> = {}, name?: string) {
    const store = new KeyValueStore();
    store.name = name;
    for (const [key, content] of Object.entries(records)) store.set(key, content);
    this.#stores.push(store);
    return store;
  }

  findDataset(id: string) {
    return this.#datasets.find(matchesIdOrName(id));
  }

  findStore(id: string) {
    return this.#stores.find(matchesIdOrName(id));
  }

  /** Returns the storages that the input's `resourceType` fields name, which a run with limited permissions may read. */
  findInputStorages(input: object) {
    return Object.entries(INPUT_SCHEMA.properties).flatMap(([name, { resourceType }]) => {
      const find = (id: string) => (resourceType === 'dataset' ? this.findDataset(id) : this.findStore(id));
      return [(resourceType && input[name]) || []].flat().flatMap((id) => find(id) ?? find(`~${id}`) ?? []);
    });
  }

  /** The schema's defaults are added to the input. Only runs that are started through the API have it validated. */
  start(input: object, options: RunOptions = {}) {
    const run = new Run(this, { ...DEFAULTS, ...input }, { ...this.runOptions, ...options });
    this.runs.set(run.id, run);
    return run;
  }

  run(input: object, options?: RunOptions) {
    return this.start(input, options).finished;
  }

  addFinishedRun(rows: object[]) {
    const described = { id: createId(), status: 'SUCCEEDED', defaultDatasetId: this.addDataset(rows).id };
    const run = { describe: () => described };
    this.runs.set(described.id, run);
    return run;
  }

  async validateInput(input: object): Promise<string[]> {
    const { validateInputUsingValidator } = await import('@apify/input_schema');
    const validator = new Ajv({ strict: false }).compile(INPUT_SCHEMA);
    return validateInputUsingValidator(validator, INPUT_SCHEMA, { ...DEFAULTS, ...input }).map(
      ({ message }) => message,
    );
  }

  async [Symbol.asyncDispose]() {
    const running = [...this.runs.values()].filter(({ status }) => status === 'RUNNING');
    for (const run of running) run.abort({ gracefully: false });
    await Promise.all(running.map((run) => run.finished));
    this.#server.closeAllConnections();
    await this.#server[Symbol.asyncDispose]();
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    // A request with a truncated body has no effect.
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const { pathname, searchParams: query } = new URL(request.url, this.url);
    const route = ROUTES.find(({ method, pattern }) => method === request.method && pattern.test(pathname));
    if (!route) return this.#send(request, response, createErrorResponse(new ApiError(404, 'page-not-found')));
    const { id, key } = route.pattern.exec(pathname).groups ?? {};
    const run = this.runs.get(request.headers.authorization?.replace('Bearer ', ''));
    const nth = (run?.calls.findLast(({ kind }) => kind === route.kind)?.nth ?? 0) + 1;
    const call = {
      kind: route.kind,
      id: id && decodeURIComponent(id),
      key: key && decodeURIComponent(key),
      query,
      nth,
    };
    run?.calls.push(call);

    if (this.options.latencyMs) await sleep(this.options.latencyMs);
    const fault = await run?.options.fault?.(call, run);
    if (fault === 'migrate') await run.migrate();
    if (fault === 'abort') await run.abort();
    if (fault === 'kill-before') run.restart();
    if (fault === 'kill-before' || fault === 'lose-request') return response.destroy();

    const context = { ...call, apify: this, run, body, headers: request.headers, fault };
    const reply = await Promise.try(() => this.#handle(route, context)).catch(createErrorResponse);
    if (fault === 'kill-after-and-wait') this.#skippedMs += 240_000;
    if (`${fault}`.startsWith('kill-after')) run.restart();
    if (`${fault}`.startsWith('kill-after') || fault === 'lose-response') return response.destroy();
    this.#send(
      request,
      response,
      fault === 'fail-after' ? createErrorResponse(new ApiError(502, 'bad-gateway')) : reply,
      fault,
    );
  }

  #handle(route, request) {
    if (!request.headers.authorization) throw new ApiError(401, 'token-not-provided');
    if (typeof request.fault === 'number') throw new ApiError(request.fault, 'injected', `refused ${request.body}`);
    const resource = `${route.kind} ${request.id}`;
    const recent = (this.#recentCalls.get(resource) ?? []).filter((at) => this.now() - at < 1000);
    if (recent.length >= route.perSecond) throw new ApiError(429, 'rate-limit-exceeded');
    this.#recentCalls.set(resource, [...recent, this.now()]);
    return route.handle(request);
  }

  #send(request: IncomingMessage, response: ServerResponse, reply, fault?) {
    const isGzip =
      reply.isCompressible && this.options.compressesItems && /gzip/.test(request.headers['accept-encoding']);
    const bytes = isGzip ? gzipSync(reply.body, { level: 1 }) : Buffer.from(reply.body);
    response.writeHead(reply.status ?? 200, {
      'content-type': 'application/json; charset=utf-8',
      ...(isGzip && { 'content-encoding': 'gzip' }),
      ...reply.headers,
    });
    if (fault === 'halve' && request.method === 'GET')
      response.write(bytes.subarray(0, bytes.length >> 1), () => response.destroy());
    else response.end(bytes);
  }
}

/** A storage is addressed by its id, by `~name` or by `user~name`. */
const matchesIdOrName =
  (idOrName: string) =>
  ({ id, name }) =>
    id === idOrName || (name !== undefined && name.toLowerCase() === idOrName.split('~')[1]?.toLowerCase());

function createErrorResponse(error) {
  const { status = 400, type = 'invalid-request', message } = error;
  return { status, body: JSON.stringify({ error: { type, message } }) };
}
