import { createReadStream } from 'node:fs';
import { splitJsonLines } from '../io/formats/jsonl.ts';
import type { RunAggregates } from '../pipeline/finalize-run.ts';
import type { Clusters } from '../pipeline/output/clusters.ts';
import { ReportSampleCollector } from '../pipeline/output/report-samples.ts';
import { createRunStats, mergeRunStats } from '../pipeline/run-stats.ts';
import { readText } from './shard-files.ts';
import { sumRepeatedIds } from './tasks/repeats.ts';
import { MEMBERS_FILE, type ShardAggregates } from './tasks/write.ts';
import { readJson, type WorkDirectory } from './work-directory.ts';

/** Merges the aggregates of all shards, in input order, and adds their duplicates to `clusters`. */
export async function aggregateShards(work: WorkDirectory, clusters: Clusters): Promise<RunAggregates> {
  const stats = createRunStats();
  const collector = new ReportSampleCollector();
  for (const shard of work.plan.shards.keys()) {
    const aggregates = readJson<ShardAggregates>(work.getTaskPath('write', shard));
    mergeRunStats(stats, aggregates.stats);
    collector.merge(aggregates.samples);
    for await (const rows of splitJsonLines(createReadStream(work.getTaskPath('write', shard, MEMBERS_FILE)))) {
      for (const { json } of rows) clusters.add(...(JSON.parse(json.toString()) as Parameters<Clusters['add']>));
    }
  }
  return {
    stats,
    clusters,
    repeatedIdCount: sumRepeatedIds(work),
    samples: collector.samples,
    readText: (position) => readText(work, position),
  };
}
