export interface ReaderOptions {
  /** Any label that `TextDecoder` knows. Detected from the content when absent. */
  encoding?: string;
  /** Counted after decompression, and checked before the first row. */
  maxBytes?: number;
  /** Helps to find a table's header, whose names then take the letter case given here. Default: common text fields. */
  expectedFields?: string[];
  /** The caller reads only `expectedFields`, so a columnar format may return null for the other fields. */
  ignoresOtherFields?: boolean;
}

/** What a format reader receives from its source. */
export interface ReaderContext extends ReaderOptions {
  addWarning(message: string): void;
  /** `fraction` is from 0 to 1. */
  reportProgress(fraction: number): void;
}
