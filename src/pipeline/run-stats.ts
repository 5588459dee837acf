import { STAGES } from '../stages/index.ts';
import { addCount, type Counts, sortCounts } from '../util/counts.ts';
import type { Options } from './options.ts';
import type { RecordResult } from './record-result.ts';
import type { StageCounters, StageSummary } from './stage-types.ts';
import type { RecordCounts } from './summary.ts';

/** The counters of a clean run, as plain JSON. */
export type RunStats = RecordCounts & StageCounters & { unreadTextFields: Counts };

const COUNTER_UPDATES = STAGES.flatMap((stage) => stage.updateCounters ?? []);

export const createRunStats = (): RunStats =>
  Object.assign(
    { records_kept: 0, records_rejected: 0, records_skipped: 0, reasons: {}, unreadTextFields: {} },
    ...STAGES.map((stage) => structuredClone(stage.counters)),
  );

export function updateRunStats(stats: RunStats, result: RecordResult): void {
  if (result.isKept) stats.records_kept++;
  else stats.records_rejected++;
  for (const reason of result.reasons) addCount(stats.reasons, reason);
  if (result.analysis.unreadTextField) addCount(stats.unreadTextFields, result.analysis.unreadTextField);
  for (const updateCounters of COUNTER_UPDATES) updateCounters(stats, result);
}

/** Adds the counters of another shard to `target`. */
export function mergeRunStats(target: RunStats, source: RunStats): void {
  for (const [name, value] of Object.entries<number | Counts>({ ...source })) {
    if (typeof value === 'number') addCount(target as unknown as Counts, name, value);
    else for (const key in value) addCount(target[name as keyof RunStats] as Counts, key, value[key]);
  }
}

export function summarizeRunStats(stats: RunStats, options: Options): RecordCounts & StageSummary {
  const { records_kept, records_rejected, records_skipped } = stats;
  const pickCounters = (names: string[]): object =>
    Object.fromEntries(
      names.map((name) => {
        const value = stats[name as keyof RunStats];
        return [name, typeof value === 'number' ? value : sortCounts(value as Counts)];
      }),
    );
  return Object.assign(
    { records_kept, records_rejected, records_skipped, reasons: sortCounts(stats.reasons) },
    ...STAGES.map(({ summarize, counters = {} }) => summarize?.(stats, options) ?? pickCounters(Object.keys(counters))),
  );
}
