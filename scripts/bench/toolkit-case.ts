/** One command line, run by both tools in a directory that holds the dataset as `data.jsonl`. */
export interface BenchCase {
  name: string;
  args: string[];
  /** Rows have `id`, `source` and `messages`. `scored` adds `_ifd_score` and `_rm_score`; `sharegpt` is that shape. */
  input?: 'scored' | 'sharegpt';
  /** Further files that both tools get, by name. */
  files?: Record<string, string>;
  /** A command line of ours that runs first, untimed. */
  before?: string[];
  /** The Python tool has `--workers` for this command, and gets one per core. */
  hasPythonWorkers?: boolean;
  /** Both tools get only this much, for commands that take the Python tool seconds per megabyte. */
  maxMegabytes?: number;
}

export const createCase = (name: string, line: string, settings: Partial<BenchCase> = {}): BenchCase => ({
  name,
  args: line.split(' '),
  ...settings,
});
