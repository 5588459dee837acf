import type { Row } from '../../core/source.ts';
import { allocatePooledArray } from '../../text/pooled-array.ts';
import { type PackedRows, unpackRows } from '../../util/map-on-threads.ts';
import { Analyzer, type RowAnalysis } from '../analyzer.ts';
import type { Options } from '../options.ts';
import type { RunContext } from '../stage-runner.ts';

/** The pool loads this file, from the sources or from the build. */
export const WORKER_URL: string = import.meta.url;

export interface WorkerTask extends PackedRows {
  options: Options;
  context: RunContext;
  /** The position of the first row. */
  start: number;
}

/** Stops at a row that throws. The main thread analyzes that row again, and so reports the error in input order. */
export function analyzeRows(analyzer: Analyzer, rows: Row[], start: number): RowAnalysis[] {
  const analyses: RowAnalysis[] = [];
  try {
    for (const row of rows) analyses.push(analyzer.analyzeRow(row, start + analyses.length));
  } catch {}
  return analyses;
}

/** Moves the hashes into shared buffers, because the structured clone copies each buffer separately. */
function poolHashes(analyses: RowAnalysis[]): RowAnalysis[] {
  const poolHash = (owner: { hash: Uint32Array }): void => {
    const hash = allocatePooledArray(Uint32Array, owner.hash.length);
    hash.set(owner.hash);
    owner.hash = hash;
  };
  for (const analysis of analyses) {
    if (analysis?.fingerprint) poolHash(analysis.fingerprint);
    analysis?.chunks?.forEach(poolHash);
  }
  return analyses;
}

let analyzer: Promise<Analyzer> | undefined;

export default async function runTask({ options, context, start, ...packedRows }: WorkerTask): Promise<RowAnalysis[]> {
  analyzer ??= Analyzer.create(options, context);
  return poolHashes(analyzeRows(await analyzer, unpackRows(packedRows), start));
}
