import type { Progress } from '../toolkit/operation.ts';

/**
 * The reader reports progress once per batch, and inference on one batch can take minutes. This forwards the reader's
 * reports and interpolates between them.
 */
export class BatchProgress {
  readonly #onProgress: ((progress: Progress) => void) | undefined;
  #lastProgress: Progress = { rows: 0, share: undefined };

  constructor(onProgress?: (progress: Progress) => void) {
    this.#onProgress = onProgress;
  }

  readonly reportBatch = (progress: Progress): void => {
    this.#lastProgress = progress;
    this.#onProgress?.(progress);
  };

  /** Creates a listener for the completed fraction of `rows` rows that start at `rowOffset` in the batch. */
  createListener(rows: number, rowOffset = 0): (fraction: number) => void {
    return (fraction) =>
      this.#onProgress?.({
        ...this.#lastProgress,
        rows: this.#lastProgress.rows + rowOffset + Math.floor(rows * fraction),
      });
  }
}
