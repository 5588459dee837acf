/** One record as one line of UTF-8 JSON, without its line terminator. */
export interface Row {
  json: Buffer;
  /** The 1-based line on which the record starts. In Parquet, the row number. */
  line: number;
}

/** An input of a run: a file, a URL, a dataset or records in memory. */
export interface Source extends AsyncDisposable {
  /** A label that is safe to log: it omits a URL's query and credentials. */
  readonly ref: string;
  /** Set once reading has begun. A file that starts with ASCII reports `utf-8` until a later line decides. */
  readonly encoding?: string;
  /** Set once reading has begun. */
  readonly format?: string;
  /** What was skipped or could not be read. Complete once reading has ended. */
  readonly warnings?: readonly string[];
  /** True when an unknown number of records is missing, for example those of an unreadable subdirectory. */
  readonly isIncomplete?: boolean;
  /** Reads from the start. Rows before an error are yielded first, and their buffers are never reused. */
  readRows(): AsyncIterable<Row[]>;
  /** Returns the fraction read, from 0 to 1, if the size is known. */
  getProgress?(): number | undefined;
}
