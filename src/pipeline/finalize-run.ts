import { REPORT_FILE } from '../report/run-header.ts';
import type { ReportSamples } from '../report/samples.ts';
import { getDuplicateWarnings } from './duplicate-warnings.ts';
import { getUnreadTextWarnings } from './input/field-check.ts';
import type { Options } from './options.ts';
import { writeCleanReport } from './output/clean-report.ts';
import type { Clusters } from './output/clusters.ts';
import { type FileRuntime, writeRunFile } from './output/run-files.ts';
import { type RunStats, summarizeRunStats } from './run-stats.ts';
import type { CleanSummary, RunSummary } from './summary.ts';

/** The aggregates of all record results, from a local run or from the shards of a queue. */
export interface RunAggregates {
  stats: RunStats;
  clusters: Clusters;
  repeatedIdCount: number;
  samples: ReportSamples;
  readText(position: number): string | undefined;
}

/** Writes clusters.json and the report, and completes the summary. */
export async function finalizeRun(
  runtime: FileRuntime,
  options: Options,
  run: Omit<RunSummary, 'mode'>,
  aggregates: RunAggregates,
): Promise<CleanSummary> {
  const { stats, clusters, repeatedIdCount } = aggregates;
  const idWarning = `idField: ${repeatedIdCount} records repeat the id of an earlier one; source_ref tells them apart.`;
  const summary: CleanSummary = {
    mode: 'clean',
    ...run,
    exports: [
      ...run.exports,
      await writeRunFile(runtime, 'clusters.json', (file) => clusters.write(file)),
      REPORT_FILE,
    ],
    warnings: [
      ...run.warnings,
      ...getUnreadTextWarnings(stats.unreadTextFields),
      ...(repeatedIdCount > 0 ? [idWarning] : []),
      ...getDuplicateWarnings(clusters, stats),
    ],
    ...summarizeRunStats(stats, options),
    duplicate_clusters: clusters.size,
  };
  await writeCleanReport(runtime, { summary, options, ...aggregates });
  return summary;
}
