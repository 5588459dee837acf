import { rm, stat } from 'node:fs/promises';
import { encodeLine } from '../io/line.ts';
import { MultipartFile } from '../pipeline/output/run-files.ts';
import type { BillableCounts, Billing, OutputBatch, Progress, RestartState, Runtime } from '../pipeline/runtime.ts';
import type { RunSummary, StopReason } from '../pipeline/summary.ts';
import { Budget } from './budget.ts';
import type { ReplayLog } from './checkpoint.ts';
import type { CommitQueue } from './commit-queue.ts';
import type { Lifecycle } from './lifecycle.ts';
import { isOversized, truncateOversizedRow } from './oversized-rows.ts';
import type { Platform, Pricing } from './platform.ts';
import { createSourceChangedError, Replay, ReplayStoppedError } from './replay.ts';

export interface ActorRuntimeOptions {
  platform: Platform;
  commitQueue: CommitQueue;
  lifecycle: Lifecycle;
  /** The pricing that applies to this run. `prices` are the ones that estimate mode reports. */
  pricing: Pricing;
  prices: BillableCounts;
  spoolDirectory: string;
  threadCount: number;
  memoryBytes: number;
}

export class ActorRuntime implements Runtime, Billing, RestartState {
  readonly billing: Billing = this;
  readonly restartState: RestartState = this;
  readonly runId: string;
  readonly prices: BillableCounts;
  readonly spoolDirectory: string;
  readonly threadCount: number;
  readonly memoryBytes: number;
  readonly previousStopState: string | undefined;
  readonly #options: ActorRuntimeOptions;
  readonly #budget: Budget;
  readonly #replay: Replay;
  readonly #replayLog: ReplayLog;
  #reservationCount = 0;
  readonly #savedNames = new Set<string>();
  /** Files saved during the replay. They are uploaded only after it has verified that the source is unchanged. */
  readonly #deferredFiles: [name: string, path: string][] = [];
  readonly #oversizedFile = new MultipartFile(this, 'oversized');
  #oversizedCount = 0;
  /** Set by `finish`. */
  summary: RunSummary | undefined;

  constructor(options: ActorRuntimeOptions) {
    this.runId = options.platform.runId;
    this.prices = options.prices;
    this.spoolDirectory = options.spoolDirectory;
    this.threadCount = options.threadCount;
    this.memoryBytes = options.memoryBytes;
    this.previousStopState = options.commitQueue.checkpoint.previousStopState;
    this.#options = options;
    this.#budget = new Budget(options.pricing);
    this.#replay = new Replay(options.commitQueue.checkpoint);
    this.#replayLog = { ...options.commitQueue.checkpoint.replayLog };
  }

  reserve(records: number, chunks: number): boolean {
    const replayLog = this.#replayLog;
    if (this.#reservationCount === replayLog.grantedReservationCount) {
      replayLog.isBudgetExhausted ||= !this.#budget.canAfford(records, chunks);
      if (replayLog.isBudgetExhausted) return false;
      replayLog.grantedReservationCount++;
    }
    this.#reservationCount++;
    this.#budget.spend(records, chunks);
    return true;
  }

  getStopReason(pendingOutputBytes = 0): StopReason | undefined {
    const { commitQueue, lifecycle } = this.#options;
    const { recordsRead } = this.#replay.cursor;
    if (recordsRead < commitQueue.checkpoint.prepared.recordsRead) {
      const overdueReason = lifecycle.getOverdueStopReason();
      if (overdueReason) throw new ReplayStoppedError(overdueReason);
      return undefined;
    }
    this.#replayLog.stopReason ??= lifecycle.getStopReason(
      recordsRead,
      commitQueue.estimateDrainMs(pendingOutputBytes),
    );
    return this.#replayLog.stopReason;
  }

  async getOrPersist<Value>(name: string, computeValue: () => Promise<Value>): Promise<Value> {
    const { commitQueue } = this.#options;
    if (!Object.hasOwn(commitQueue.checkpoint.persistedValues, name)) {
      // The wrapper object lets `undefined` be persisted too.
      await commitQueue.updateCheckpoint({
        persistedValues: { ...commitQueue.checkpoint.persistedValues, [name]: { value: await computeValue() } },
      });
    }
    return (commitQueue.checkpoint.persistedValues[name] as { value: Value }).value;
  }

  setStopState(state: string): void {
    this.#replayLog.stopState = state;
  }

  async writeBatch(batch: OutputBatch): Promise<void> {
    const { commitQueue } = this.#options;
    const { inputRows, rows, billableCounts } = batch;
    if (inputRows.length === 0 && rows.length + billableCounts.records + billableCounts.chunks > 0)
      this.#replayLog.inputEnd ??= this.#replay.cursor;
    const { newRows, uncommittedRows } = this.#replay.advance({
      ...batch,
      rows: await this.#truncateOversizedRows(rows.map(encodeLine)),
    });
    if (uncommittedRows) commitQueue.recoverPendingCommit(uncommittedRows);
    if (!this.#replay.isComplete) return;
    await commitQueue.enqueueRows(newRows, this.#replay.cursor, { ...this.#replayLog });
    for (const [name, path] of this.#deferredFiles.splice(0)) await this.saveFile(name, path);
  }

  async saveFile(name: string, path: string): Promise<void> {
    const { commitQueue } = this.#options;
    this.#savedNames.add(name);
    if (this.#replay.isComplete) await commitQueue.uploadFile(name, path, { ...this.#replayLog });
    else if (commitQueue.checkpoint.fileSizes[name] === (await stat(path)).size) await rm(path);
    else this.#deferredFiles.push([name, path]);
  }

  reportProgress(progress: Progress): void {
    this.#options.lifecycle.reportProgress(progress, !this.#replay.isComplete);
  }

  async flushWrites(): Promise<BillableCounts> {
    if (!this.#replay.isComplete) throw createSourceChangedError();
    return this.#options.commitQueue.flush();
  }

  async finish(summary: RunSummary, commitSharedState?: () => Promise<void>): Promise<void> {
    const { commitQueue, platform } = this.#options;
    if (this.#oversizedCount > 0) {
      const names = await this.#oversizedFile.close();
      summary.exports.push(...names);
      summary.warnings.push(
        `${this.#oversizedCount} rows were too large for the dataset. Their oversized_fields lists the omitted values, and ${names.join(', ')} has the complete rows.`,
      );
    }
    await commitQueue.updateCheckpoint({ replayLog: { ...this.#replayLog } });
    // A resurrected run may write `cleaned-001.jsonl` where the stopped run wrote `cleaned.jsonl`.
    for (const name of Object.keys(commitQueue.checkpoint.fileSizes))
      if (!this.#savedNames.has(name)) await platform.defaultStore.remove(name);
    await platform.defaultStore.write('SUMMARY', Buffer.from(`${JSON.stringify(summary, null, 2)}\n`));
    await commitSharedState?.().catch(async (error) => {
      // SUMMARY would claim that the shared state was updated.
      await platform.defaultStore.remove('SUMMARY').catch(() => {});
      throw error;
    });
    this.summary = summary;
  }

  async #truncateOversizedRows(rows: Buffer[]): Promise<Buffer[]> {
    const oversizedRows = rows.filter(isOversized);
    if (oversizedRows.length === 0) return rows;
    this.#oversizedCount += oversizedRows.length;
    await this.#oversizedFile.write(oversizedRows);
    return rows.map((row) => (isOversized(row) ? truncateOversizedRow(row) : row));
  }
}
