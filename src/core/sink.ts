/** An output of a run. It receives batches in input order. Disposal without `commitOutput` discards what it wrote. */
export interface Sink<Batch> extends AsyncDisposable {
  writeBatch(batch: Batch): Promise<void>;
  /** Completes the output and returns the names of its files. */
  commitOutput(): Promise<string[]>;
}
