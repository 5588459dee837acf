/** 2 MB per second, used until pushes have been measured. */
const INITIAL_MS_PER_BYTE = 0.0005;
/** Smaller pushes are not sampled, because latency dominates their duration. */
const MIN_SAMPLE_BYTES = 100_000;
const SAMPLE_COUNT = 5;
/** Later pushes may be slower. */
const SAFETY_FACTOR = 1.5;

/** Estimates dataset push throughput. It uses the median, so that one stalled push does not stop a run early. */
export class ThroughputEstimator {
  #samples: number[] = Array(SAMPLE_COUNT).fill(INITIAL_MS_PER_BYTE);

  addSample(byteCount: number, durationMs: number): void {
    if (byteCount >= MIN_SAMPLE_BYTES) this.#samples = [...this.#samples.slice(1), durationMs / byteCount];
  }

  estimateDurationMs(byteCount: number): number {
    return byteCount * this.#samples.toSorted((a, b) => a - b)[SAMPLE_COUNT >> 1] * SAFETY_FACTOR;
  }
}
