import { renderCleanPage } from '../../report/clean-page.ts';
import { truncateEnd, truncateMiddle } from '../../report/html.ts';
import { REPORT_FILE } from '../../report/run-header.ts';
import type { DuplicateCluster, DuplicatePair, ReportSamples } from '../../report/samples.ts';
import type { Options } from '../options.ts';
import type { RunStats } from '../run-stats.ts';
import type { CleanSummary } from '../summary.ts';
import type { Cluster, Clusters } from './clusters.ts';
import { MAX_DIFF_LENGTH } from './pair-samples.ts';
import { EXCERPT_LENGTH } from './report-samples.ts';
import { type FileRuntime, writeRunFile } from './run-files.ts';

const MAX_CLUSTERS = 8;
const MAX_CLUSTER_MEMBERS = 4;

export interface CleanRun {
  summary: CleanSummary;
  options: Options;
  stats: RunStats;
  clusters: Pick<Clusters, 'getLargest'>;
  samples: ReportSamples;
  /** Returns the row text of a record of this run that is not a duplicate. It is called a few dozen times at most. */
  readText(position: number): string | undefined | Promise<string | undefined>;
}

/** Writes REPORT.html, which `summary.exports` should already list. */
export async function writeCleanReport(runtime: FileRuntime, run: CleanRun): Promise<void> {
  const { summary, options, stats, clusters, samples, readText } = run;

  async function addFirstText(pair: DuplicatePair): Promise<DuplicatePair> {
    const { first } = pair;
    const text = first.run ? undefined : (first.text ?? (await readText(first.position)));
    return { ...pair, first: { ...first, text: text && truncateEnd(text, MAX_DIFF_LENGTH) } };
  }

  async function createReportCluster({ cluster_id, size, first, duplicates }: Cluster): Promise<DuplicateCluster> {
    const { record_id: id, url, kept, run } = first;
    const position = Number.parseInt(cluster_id.slice(1), 10);
    const text = run ? undefined : await readText(position);
    return {
      size,
      first: { position, id, url, kept, run, text: text && truncateMiddle(text, EXCERPT_LENGTH) },
      duplicates: duplicates.map((copy) => ({
        id: copy.record_id,
        url: copy.url,
        similarity: copy.similarity_estimate,
      })),
    };
  }

  const page = renderCleanPage({
    summary,
    settings: options,
    samples: {
      ...samples,
      pairs: await Promise.all(samples.pairs.map(addFirstText)),
      variantPairs: await Promise.all(samples.variantPairs.map(addFirstText)),
    },
    clusters: await Promise.all(clusters.getLargest(MAX_CLUSTERS, MAX_CLUSTER_MEMBERS).map(createReportCluster)),
    tokenCounts: stats.tokenHistogram as Record<number, number>,
  });
  await writeRunFile(runtime, REPORT_FILE, (file) => file.write(page));
}
