import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createMatch } from '../../dedup/match.ts';
import { OutputFile } from '../../io/sinks/output-file.ts';
import { dropRepeatedChunks } from '../../pipeline/chunk-dedup.ts';
import { splitByOutputSize } from '../../pipeline/output/output-batches.ts';
import { ReportSampleCollector } from '../../pipeline/output/report-samples.ts';
import { type OutputLines, serializeResults } from '../../pipeline/output/serialize.ts';
import { createRecordResult, type RecordResult } from '../../pipeline/record-result.ts';
import { createRunStats, type RunStats, updateRunStats } from '../../pipeline/run-stats.ts';
import type { ReportSamples } from '../../report/samples.ts';
import { openRecordCache, readAnalyses } from '../shard-files.ts';
import { RandomAccessReader, Uint32Writer } from '../uint32-file.ts';
import { RESULT_FILE, type TaskRunner } from '../work-directory.ts';
import { readEarlierChunkCounts } from './repeats.ts';
import { DecisionReader } from './resolve.ts';

const OUTPUTS = ['rows', 'exported', 'rejected'] as const satisfies (keyof OutputLines)[];
/** A line for each duplicate, with the arguments of `Clusters.add`. */
export const MEMBERS_FILE = 'members';
/** The bytes of each line, from which the parts are planned. */
export const getLengthsFileName = (output: keyof OutputLines): string => `${output}-lengths`;

export interface ShardAggregates {
  stats: RunStats;
  samples: ReportSamples;
}

/** Writes one shard's part of every output. */
export const writeShard: TaskRunner = async (work, shard, directory, reportRowCount) => {
  const { options, shards } = work.plan;
  const { starts } = work.layout;
  const { source, ref } = shards[shard];
  const sourceStart = starts[shards.findIndex((other) => other.source === source)];
  using decisions = new DecisionReader(work, shard);
  using reader = new RandomAccessReader();
  const records = openRecordCache(work, reader);
  await using stack = new AsyncDisposableStack();
  const open = async (name: string): Promise<OutputFile> => stack.use(await OutputFile.open(join(directory, name)));
  const members = await open(MEMBERS_FILE);
  const outputs = await Array.fromAsync(OUTPUTS, async (name) => ({
    name,
    file: await open(name),
    lengths: stack.use(new Uint32Writer(join(directory, getLengthsFileName(name)))),
  }));
  const chunkCounts = readEarlierChunkCounts(work, shard);
  const stats = createRunStats();
  const collector = new ReportSampleCollector();
  let position = starts[shard];

  for (const analyses of readAnalyses(work, shard)) {
    const results: RecordResult[] = [];
    for (const analysis of analyses) {
      const match = createMatch(decisions.next(), (first) => {
        const { id, url, kept } = records.get(first);
        return { position: first, id, url, kept };
      });
      if (analysis) results.push(createRecordResult(analysis, position, `${ref}#${position - sourceStart}`, match));
      else stats.records_skipped++;
      position++;
    }
    for (const result of results) {
      dropRepeatedChunks(result, chunkCounts);
      updateRunStats(stats, result);
      collector.add(result);
      if (result.duplicate) members.writeLine(JSON.stringify([result.recordId, result.analysis.url, result.duplicate]));
    }
    for (const slice of splitByOutputSize(results)) {
      const lines = serializeResults(slice, options, (chunk) => chunkCounts.incrementCount(chunk.hash));
      for (const { name, file, lengths } of outputs) {
        for (const line of lines[name]) {
          const startOffset = file.bytesWritten;
          file.writeLine(line);
          lengths.write(file.bytesWritten - startOffset);
        }
      }
    }
    reportRowCount(position - starts[shard]);
  }
  for (const { file } of [...outputs, { file: members }]) await file.commit();
  writeFileSync(
    join(directory, RESULT_FILE),
    JSON.stringify({ stats, samples: collector.samples } satisfies ShardAggregates),
  );
};
