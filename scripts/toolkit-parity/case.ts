/** One command line, run by both tools in a directory of its own that holds the dataset as `data.jsonl`. */
export interface ParityCase {
  /** Its report, if any, goes to `report.json`. */
  args: string[];
  /** Where the Python tool spells the same request differently. */
  pythonArgs?: string[];
  /** Runs on the datasets whose names match. Each set comes as it is (`dpo`) and as `messages` with ids (`dpo-chat`). */
  datasets: RegExp;
  /** Only this many rows of each, for commands that take the Python tool seconds per megabyte. */
  maxRows?: number;
  /** Changes each row first, for example to give it a score. */
  transformRow?: (row: Record<string, unknown>, index: number) => object;
  /** Further files that both tools get, by name. */
  files?: Record<string, string>;
  /** Command lines that each tool runs first. */
  setupCommands?: string[][];
  /** JSONL files to compare row by row, and JSON files to compare key by key, besides `report.json`. */
  outputs?: string[];
  explanations?: Explanation[];
}

export interface Difference {
  dataset: string;
  /** `exit`, `report.json:a.b`, `out.jsonl:count`, or `out.jsonl:row` for each pair of rows that differ. */
  path: string;
  python: unknown;
  ours: unknown;
}

/** An intended difference. Any other fails the comparison. */
export interface Explanation {
  /** Tested against `DATASET PATH`. */
  pathPattern: RegExp;
  isApplicable?: (difference: Difference) => boolean;
  reason: string;
}
