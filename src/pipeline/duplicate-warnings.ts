import { formatCount } from '../util/format-number.ts';
import type { Clusters } from './output/clusters.ts';
import type { RunStats } from './run-stats.ts';

const MIN_LARGE_CLUSTER_SIZE = 20;
const MAX_CLUSTER_FRACTION = 0.2;

/** Returns warnings about duplicate removal that is more likely a mistake than a property of the data. */
export function getDuplicateWarnings(clusters: Clusters, { records_kept, records_rejected }: RunStats): string[] {
  const recordCount = records_kept + records_rejected;
  const warnings: string[] = [];
  const { duplicateCount, runs } = clusters.earlierRunMatches;
  if (records_kept === 0 && duplicateCount > 0) {
    warnings.push(
      `No record was kept: ${formatCount(duplicateCount)} of ${formatCount(recordCount)} are duplicates of ` +
        `${runs.size === 1 ? `run ${[...runs]}` : `${runs.size} earlier runs`} in the duplicate index. ` +
        'If this input was cleaned before, its results are in that run.',
    );
  }
  const [largest] = clusters.getLargest(1, 0);
  if (largest?.size >= MIN_LARGE_CLUSTER_SIZE && largest.size > MAX_CLUSTER_FRACTION * recordCount) {
    warnings.push(
      `One duplicate cluster, ${largest.cluster_id}, holds ${formatCount(largest.size)} of ${formatCount(recordCount)} ` +
        'records. Check in the report that they are not error pages or one template without its content.',
    );
  }
  return warnings;
}
