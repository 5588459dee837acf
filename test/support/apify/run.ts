import { type ChildProcess, spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { createIsolatedEnv, createTempDirectory, ROOT } from '../cli.ts';
import type { Call, Fault } from './faults.ts';
import { createId } from './storage.ts';

const IDEMPOTENCY_KEY_TTL_MS = 180_000;
const CHARGE_COUNT_LAG_MS = 5000;
const ABORT_GRACE_MS = 30_000;
const MIGRATION_GRACE_MS = 60_000;
const START_EVENT = 'apify-actor-start';

export const PRICES = { 'record-processed': 0.0001, 'chunk-written': 0.00002, [START_EVENT]: 0.00005 };

export interface RunOptions {
  /** Relative to the project. */
  entry?: string;
  /** A command that runs `node`, such as `['taskset', '-c', '0']`. */
  prefix?: string[];
  nodeFlags?: string[];
  env?: Record<string, string>;
  memoryMb?: number;
  timeoutSecs?: number;
  maxChargeUsd?: number;
  /** US dollars for each event, or null for an Actor that is not priced per event. */
  prices?: Record<string, number> | null;
  /** Pushed rows and uploaded files are received and dropped; SUMMARY and CHECKPOINT stay. */
  discardsOutputs?: boolean;
  /** By default the run has limited permissions. */
  hasFullPermissions?: boolean;
  /** Sees each request before it is served. */
  fault?: (call: Call, run: Run) => Fault | undefined | Promise<Fault | undefined>;
}

/** One run of the Actor: its process, which may be restarted, and its charges. */
export class Run {
  readonly id = createId();
  status = 'RUNNING';
  /** Standard output and standard error of every start. */
  log = '';
  boots = 0;
  readonly messages: { text: string; isTerminal: boolean }[] = [];
  readonly calls: Call[] = [];
  /** `rows` is the length of the dataset when the charge came. */
  readonly charges: { event: string; count: number; at: number; key?: string; rows: number }[] = [];
  finished: Promise<Run>;
  /** The events socket of the current process. */
  socket = Promise.withResolvers();
  options: RunOptions;
  readonly dataset;
  readonly store;
  readonly #apify;
  readonly #grantedStorages: object[];
  readonly #startedAt = new Date();
  #child: ChildProcess;
  #afterExit: 'restart' | 'ABORTED' | 'TIMED-OUT' | undefined;
  #timers: NodeJS.Timeout[] = [];

  constructor(apify, input: unknown, options: RunOptions) {
    this.#apify = apify;
    this.options = { prices: PRICES, memoryMb: 1024, timeoutSecs: 3600, ...options };
    this.dataset = apify.addDataset([]);
    this.store = apify.addStore({ INPUT: JSON.stringify(input) });
    this.#grantedStorages = [this.dataset, this.store, ...apify.findInputStorages(input)];
    if (this.options.prices) this.charge(START_EVENT, Math.ceil(this.options.memoryMb / 1024));
    this.finished = this.#runToCompletion();
  }

  get rows() {
    return this.dataset.lines.map((line) => JSON.parse(line));
  }

  get summary() {
    return this.store.json('SUMMARY');
  }

  get message() {
    return this.messages.at(-1)?.text;
  }

  /** The total charge in US dollars, with the start fee. */
  get usd() {
    const toNanodollars = ({ event, count }) => count * Math.round(this.options.prices[event] * 1e9);
    return this.charges.reduce((sum, charge) => sum + toNanodollars(charge), 0) / 1e9;
  }

  mayAccess(storage) {
    const isOwnNamedStore = storage.name !== undefined && storage.isCreatedByActor;
    return this.options.hasFullPermissions || isOwnNamedStore || this.#grantedStorages.includes(storage);
  }

  getChargedCount(event: string) {
    return this.#countCharges(Infinity)[event] ?? 0;
  }

  charge(event: string, count: number, key?: string) {
    const at = this.#apify.now();
    if (key && this.charges.some((earlier) => earlier.key === key && at - earlier.at < IDEMPOTENCY_KEY_TTL_MS)) return;
    this.charges.push({ event, count, at: event === START_EVENT ? -Infinity : at, key, rows: this.dataset.length });
    if (this.#child && this.usd >= this.options.maxChargeUsd) this.abort();
  }

  /** The run as the API shows it. */
  describe() {
    const { prices, maxChargeUsd } = this.options;
    const events = Object.entries(prices ?? {}).map(([name, usd]) => [name, { eventTitle: name, eventPriceUsd: usd }]);
    return {
      id: this.id,
      status: this.status,
      statusMessage: this.message,
      defaultDatasetId: this.dataset.id,
      defaultKeyValueStoreId: this.store.id,
      options: { maxTotalChargeUsd: maxChargeUsd },
      pricingInfo: prices
        ? { pricingModel: 'PAY_PER_EVENT', pricingPerEvent: { actorChargeEvents: Object.fromEntries(events) } }
        : undefined,
      chargedEventCounts: this.#countCharges(this.#apify.now() - CHARGE_COUNT_LAG_MS),
    };
  }

  /** Kills the process at once and starts it again. */
  restart() {
    this.#afterExit ??= 'restart';
    this.#kill();
  }

  /** Resolves once the event has been sent. */
  migrate() {
    this.#afterExit ??= 'restart';
    this.#timers.push(setTimeout(() => this.#kill(), MIGRATION_GRACE_MS));
    return this.#send('migrating');
  }

  async abort({ gracefully = true } = {}) {
    this.#afterExit = 'ABORTED';
    if (!gracefully) return this.#kill();
    this.#timers.push(setTimeout(() => this.#kill(), ABORT_GRACE_MS));
    await this.#send('aborting');
  }

  /** Starts a finished run again on the same storages. */
  resurrect(options: RunOptions = {}) {
    this.options = { ...this.options, fault: undefined, ...options };
    this.finished = this.#runToCompletion();
    return this.finished;
  }

  async #runToCompletion() {
    this.status = 'RUNNING';
    const timeoutAt = Date.now() + this.options.timeoutSecs * 1000;
    let exitCode: number;
    do exitCode = await this.#boot(timeoutAt);
    while (this.#afterExit === 'restart');
    this.status = this.#afterExit ?? (exitCode === 0 ? 'SUCCEEDED' : 'FAILED');
    return this;
  }

  async #boot(timeoutAt: number) {
    const { entry = 'src/main.ts', prefix = [], nodeFlags = [], env, memoryMb } = this.options;
    const { url } = this.#apify;
    const { pricingInfo, chargedEventCounts } = this.describe();
    const [command, ...args] = [...prefix, process.execPath, ...nodeFlags, resolve(ROOT, entry)];
    this.boots++;
    this.#afterExit = undefined;
    this.socket = Promise.withResolvers();
    const child = spawn(command, args, {
      cwd: createTempDirectory(),
      // A process group of its own, so that a kill reaches `node` behind a prefix.
      detached: prefix.length > 0,
      stdio: ['ignore', 'pipe', 'pipe'],
      env: createIsolatedEnv({
        TMPDIR: createTempDirectory(),
        APIFY_IS_AT_HOME: '1',
        APIFY_TOKEN: this.id,
        APIFY_API_BASE_URL: url,
        APIFY_API_PUBLIC_BASE_URL: url,
        APIFY_ACTOR_PRICING_INFO: pricingInfo && JSON.stringify(pricingInfo),
        APIFY_CHARGED_ACTOR_EVENT_COUNTS: JSON.stringify(chargedEventCounts),
        ACTOR_RUN_ID: this.id,
        ACTOR_INPUT_KEY: 'INPUT',
        ACTOR_DEFAULT_DATASET_ID: this.dataset.id,
        ACTOR_DEFAULT_KEY_VALUE_STORE_ID: this.store.id,
        ACTOR_EVENTS_WEBSOCKET_URL: `${url.replace('http', 'ws')}/events/${this.id}`,
        ACTOR_MEMORY_MBYTES: `${memoryMb}`,
        ACTOR_TIMEOUT_AT: new Date(timeoutAt).toISOString(),
        ACTOR_STARTED_AT: this.#startedAt.toISOString(),
        DATASET_LAG_MS: `${this.#apify.options.countLagMs}`,
        ...env,
      }),
    });
    this.#child = child;
    for (const output of [child.stdout, child.stderr]) output.on('data', (text) => (this.log += text));
    const timeOut = () => {
      this.#afterExit = 'TIMED-OUT';
      this.#kill();
    };
    this.#timers.push(setTimeout(timeOut, timeoutAt - Date.now()));
    const exitCode = await new Promise<number>((done) => child.on('close', done));
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
    this.socket.resolve(undefined);
    return exitCode;
  }

  #kill() {
    const child = this.#child;
    if (child.exitCode !== null || child.signalCode !== null) return;
    process.kill(this.options.prefix?.length ? -child.pid : child.pid, 'SIGKILL');
  }

  /** The pong proves that the process has read the preceding event. */
  async #send(name: string) {
    const socket = await this.socket.promise;
    if (socket?.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify({ name, data: {} }));
    socket.ping();
    await new Promise((done) => socket.once('pong', done).once('close', done));
  }

  #countCharges(until: number) {
    const counts: Record<string, number> = {};
    for (const { event, count, at } of this.charges) if (at <= until) counts[event] = (counts[event] ?? 0) + count;
    return counts;
  }
}
