import { Actor, log } from 'apify';
import type { Options } from '../pipeline/options.ts';
import type { Progress } from '../pipeline/runtime.ts';
import type { StopReason } from '../pipeline/summary.ts';
import { formatCount } from '../util/format-number.ts';
import type { Platform } from './platform.ts';

const STATUS_INTERVAL_MS = 10_000;
const MARGIN_MS = 90_000;
const MANIFEST_MARGIN_MS = 150_000;
/** Caps the margin, so that most of a short timeout is available for processing. */
const MAX_MARGIN_FRACTION = 0.3;
/** A replay that ends this soon after an abort, or within this fraction of the margin, can still write its files. */
const REPLAY_GRACE = { afterAbortMs: 5000, marginFraction: 1 / 3 };

/** Tracks the run's deadline and abort signal, and updates the status message. */
export class Lifecycle {
  readonly #platform: Platform;
  readonly #stopAt: number;
  readonly #stopReplayAt: number;
  #abortedAt = Infinity;
  #lastReportedAt = -Infinity;
  #firstSample: { at: number; fraction: number } | undefined;

  constructor(platform: Platform, mode: Options['mode']) {
    this.#platform = platform;
    const timeoutAt = Actor.getEnv().timeoutAt?.getTime() ?? Infinity;
    const maxMargin = mode === 'manifest' ? MANIFEST_MARGIN_MS : MARGIN_MS;
    const margin = Math.min(maxMargin, (timeoutAt - performance.timeOrigin) * MAX_MARGIN_FRACTION);
    this.#stopAt = timeoutAt - margin;
    this.#stopReplayAt = this.#stopAt + margin * REPLAY_GRACE.marginFraction;
  }

  abort(): void {
    this.#abortedAt = Date.now();
  }

  /** `backlogMs` is the estimated time to push the pending rows. */
  getStopReason(recordsRead: number, backlogMs: number): StopReason | undefined {
    if (this.#abortedAt < Infinity) return 'ABORTED';
    return recordsRead > 0 && Date.now() + backlogMs >= this.#stopAt ? 'TIMEOUT' : undefined;
  }

  /** The reason for a stop that cannot wait for the end of a replay. */
  getOverdueStopReason(): StopReason | undefined {
    if (Date.now() >= this.#abortedAt + REPLAY_GRACE.afterAbortMs) return 'ABORTED';
    return Date.now() >= this.#stopReplayAt ? 'TIMEOUT' : undefined;
  }

  reportProgress({ recordsRead, fraction }: Progress, isReplaying: boolean): void {
    const now = performance.now();
    if (fraction !== undefined) this.#firstSample ??= { at: now, fraction };
    if (now - this.#lastReportedAt < STATUS_INTERVAL_MS) return;
    this.#lastReportedAt = now;
    const read = `${isReplaying ? 'Restarted; reading again, free of charge:' : 'Read'} ${formatCount(recordsRead)} records`;
    const message =
      fraction === undefined ? read : `${read} (${Math.floor(fraction * 100)}%${this.#formatTimeLeft(now, fraction)})`;
    log.info(message);
    void this.#platform.setStatus(message, false);
  }

  #formatTimeLeft(now: number, fraction: number): string {
    const firstSample = this.#firstSample;
    if (!firstSample || fraction <= firstSample.fraction) return '';
    const seconds = (((now - firstSample.at) / (fraction - firstSample.fraction)) * (1 - fraction)) / 1000;
    return `, about ${seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`} left`;
  }
}
