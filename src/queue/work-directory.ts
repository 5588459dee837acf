import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileAtomically } from '../io/sinks/output-file.ts';
import type { SourceOptions } from '../io/sources/open-source.ts';
import type { Input } from '../io/sources/resolve-inputs.ts';
import type { Options } from '../pipeline/options.ts';
import type { RunContext } from '../pipeline/stage-runner.ts';

/** A file, a group of documents, or the lines of a plain JSONL file that start within a range of bytes. */
export interface Shard {
  /** Includes each file's size and version, so that a changed file is a different shard. */
  input: Input;
  source: number;
  ref: string;
  range?: [start: number, end: number];
  /** The position of its first row in the run. Set only if the run has users' stages. */
  start?: number;
}

/** The settings of all tasks. It is stored in the work directory, so only a task's id passes through the queue. */
export interface Plan {
  version: string;
  options: Options;
  context: RunContext;
  reading: SourceOptions;
  shards: Shard[];
}

export type Phase = 'count' | 'analyze' | 'exact' | 'near' | 'resolve' | 'repeats' | 'write' | 'assemble';

export interface Task {
  workDir: string;
  planId: string;
  phase: Phase;
  index: number;
}

/** A task's main output. The task is done when this file exists. */
export const RESULT_FILE = 'result';
/** Hash tables are partitioned so that each holds about this many records at most. */
const RECORDS_PER_PARTITION = 2_000_000;

export const hashJson = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 16);
export const readJson = <Value>(path: string): Value => JSON.parse(readFileSync(path, 'utf8'));
export const countPartitions = (recordCount: number): number =>
  Math.max(1, Math.ceil(recordCount / RECORDS_PER_PARTITION));

/** Written by the coordinator once every shard is analyzed. */
export interface Layout {
  /** The position of each shard's first row, followed by the total row count. */
  starts: number[];
  /** The partition counts of the record tables, and of the chunk and id tables. */
  partitions: number;
  repeatPartitions: number;
}

/** Resolves the paths of one plan's files. */
export class WorkDirectory {
  readonly path: string;
  readonly planId: string;
  readonly plan: Plan;
  readonly #shardDirectories: string[] = [];
  #layout: Layout | undefined;

  constructor(path: string, planId: string) {
    this.path = path;
    this.planId = planId;
    this.plan = readJson(this.getSharedPath('plan'));
  }

  /** The same inputs and settings give the same plan, and so find the same files again. */
  static async create(path: string, plan: Plan): Promise<WorkDirectory> {
    const planId = hashJson(plan);
    await writeFileAtomically(join(path, `${planId}-plan.json`), JSON.stringify(plan));
    return new WorkDirectory(path, planId);
  }

  get layout(): Layout {
    this.#layout ??= readJson<Layout>(this.getSharedPath('layout'));
    return this.#layout;
  }

  get recordCount(): number {
    return this.layout.starts.at(-1) as number;
  }

  getSharedPath(name: 'plan' | 'layout' | 'assembly'): string {
    return join(this.path, `${this.planId}-${name}.json`);
  }

  /** A shard's analysis is named by a hash of its inputs, so it stays valid when another file changes. */
  getTaskDirectory(phase: Phase, index: number): string {
    if (phase !== 'analyze') return join(this.path, `${this.planId}-${phase}-${index}`);
    const { shards, ...settings } = this.plan;
    const { input, range, start } = shards[index];
    this.#shardDirectories[index] ??= join(this.path, `analyze-${hashJson([settings, input, range, start])}`);
    return this.#shardDirectories[index];
  }

  getTaskPath(phase: Phase, index: number, name = RESULT_FILE): string {
    return join(this.getTaskDirectory(phase, index), name);
  }

  isDone(phase: Phase, index: number): boolean {
    return existsSync(this.getTaskPath(phase, index));
  }

  /** The shard that holds a position, and the row's number there. */
  locateRecord(position: number): { shard: number; row: number } {
    const { starts } = this.layout;
    let [low, high] = [0, starts.length - 1];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= position) low = middle;
      else high = middle;
    }
    return { shard: low, row: position - starts[low] };
  }
}

/** Runs one task, writing its files into `directory`. */
export type TaskRunner = (
  work: WorkDirectory,
  index: number,
  directory: string,
  reportRowCount: (rows: number) => void,
) => Promise<void> | void;
