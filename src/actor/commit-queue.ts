import { rm, stat } from 'node:fs/promises';
import type { BillableCounts } from '../pipeline/runtime.ts';
import { CHECKPOINT_KEY, type Checkpoint, type Cursor, getPayableCounts, type ReplayLog } from './checkpoint.ts';
import { EVENT_NAMES, type Platform, type Pricing } from './platform.ts';
import { ThroughputEstimator } from './throughput-estimator.ts';

/** Backpressure limit. Batches that are queued together share one checkpoint write and one charge. */
const MAX_PENDING_BYTES = 8_000_000;

interface PendingCommit {
  rows: Buffer[];
  byteCount: number;
  cursor: Cursor;
  replayLog: ReplayLog;
}

/** Serializes all writes to the platform in the background. Each commit is: save checkpoint, push rows, charge. */
export class CommitQueue {
  readonly checkpoint: Checkpoint;
  readonly #platform: Platform;
  readonly #pricedEvents: (keyof BillableCounts)[];
  #tail: Promise<void> = Promise.resolve();
  /** The last commit in the queue, which accepts more rows until it starts. */
  #openCommit: (PendingCommit & { started: Promise<void> }) | undefined;
  #hasFailed = false;
  #lastUpload: Promise<void> = Promise.resolve();
  #pendingByteCount = 0;
  readonly #throughput = new ThroughputEstimator();

  constructor(platform: Platform, checkpoint: Checkpoint, pricing: Pricing) {
    this.checkpoint = checkpoint;
    this.#platform = platform;
    this.#pricedEvents = (['records', 'chunks'] as const).filter((event) => EVENT_NAMES[event] in pricing.prices);
  }

  /** Re-sends `rows`, those between `checkpoint.committed` and `checkpoint.prepared`, then charges for them. */
  recoverPendingCommit(rows: Buffer[]): void {
    this.#enqueue(() => this.#commitRows(rows, true));
  }

  async enqueueRows(rows: Buffer[], cursor: Cursor, replayLog: ReplayLog): Promise<void> {
    if (!this.#openCommit) {
      const newCommit = { rows: [], byteCount: 0, cursor, replayLog, started: this.#tail };
      this.#enqueue(() => {
        if (this.#openCommit === newCommit) this.#openCommit = undefined;
        return this.#prepareAndCommit(newCommit);
      });
      this.#openCommit = newCommit;
    }
    const commit = Object.assign(this.#openCommit, { cursor, replayLog });
    for (const row of rows) {
      commit.rows.push(row);
      commit.byteCount += row.length;
      this.#pendingByteCount += row.length;
    }
    if (commit.byteCount > MAX_PENDING_BYTES) await commit.started;
    if (this.#hasFailed) await this.#tail;
  }

  /** Estimates the time to push the pending rows plus `byteCount` more bytes. */
  estimateDrainMs(byteCount: number): number {
    return this.#throughput.estimateDurationMs(this.#pendingByteCount + byteCount);
  }

  /** Awaits the previous upload, so that at most two spooled files are on disk. */
  async uploadFile(name: string, path: string, replayLog: ReplayLog): Promise<void> {
    const previousUpload = this.#lastUpload;
    this.#lastUpload = this.#enqueue(async () => {
      await this.#saveCheckpoint({ replayLog, fileSizes: { ...this.checkpoint.fileSizes, [name]: null } });
      await this.#platform.defaultStore.write(name, { path });
      this.checkpoint.fileSizes[name] = (await stat(path)).size;
      await rm(path);
    });
    await previousUpload;
  }

  updateCheckpoint(change: Partial<Checkpoint>): Promise<void> {
    return this.#enqueue(() => this.#saveCheckpoint(change));
  }

  /** Waits for all queued writes and returns the charged counts. */
  async flush(): Promise<BillableCounts> {
    await this.#tail;
    const billableCounts = getPayableCounts(this.checkpoint, this.checkpoint.committed);
    const getChargedCount = (event: keyof BillableCounts): number =>
      this.#pricedEvents.includes(event) ? billableCounts[event] : 0;
    return { records: getChargedCount('records'), chunks: getChargedCount('chunks') };
  }

  /** Waits for the queued writes, and blocks all later ones. */
  async drainAndStop(): Promise<void> {
    const inFlight = this.#tail;
    this.#enqueue(() => new Promise(() => {}));
    await inFlight.catch(() => {});
  }

  /** After a step fails, later steps are skipped and reject with the same error. */
  #enqueue(step: () => Promise<void>): Promise<void> {
    this.#openCommit = undefined;
    this.#tail = this.#tail.then(step);
    this.#tail.catch(() => {
      this.#hasFailed = true;
    });
    return this.#tail;
  }

  async #prepareAndCommit({ rows, byteCount, cursor, replayLog }: PendingCommit): Promise<void> {
    await this.#saveCheckpoint({ prepared: cursor, replayLog });
    const startedAt = performance.now();
    await this.#commitRows(rows, false);
    this.#pendingByteCount -= byteCount;
    this.#throughput.addSample(byteCount, performance.now() - startedAt);
  }

  async #commitRows(rows: Buffer[], mayBeCommitted: boolean): Promise<void> {
    const { committed, prepared, supersededRowCount } = this.checkpoint;
    if (rows.length > 0) await this.#platform.appendRows(rows, supersededRowCount + committed.rowCount, mayBeCommitted);
    const [from, to] = [committed, prepared].map((cursor) => getPayableCounts(this.checkpoint, cursor));
    await Promise.all(
      this.#pricedEvents
        .filter((event) => to[event] > from[event])
        .map((event) => this.#platform.charge(EVENT_NAMES[event], from[event], to[event], mayBeCommitted)),
    );
    this.checkpoint.committed = prepared;
  }

  async #saveCheckpoint(change: Partial<Checkpoint>): Promise<void> {
    Object.assign(this.checkpoint, change);
    if (this.#platform.isRestartable)
      await this.#platform.defaultStore.write(CHECKPOINT_KEY, Buffer.from(JSON.stringify(this.checkpoint)));
  }
}
