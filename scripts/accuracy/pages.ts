import { type CleanOptions, cleanRecords, type RecordRow } from '../../src/index.ts';

export interface Page {
  url: string;
  markdown: string;
  metadata: { title: string; languageCode: string };
}

export const RAG_OPTIONS = {
  preset: 'website-content-crawler',
  removeBoilerplate: true,
  stripLinks: true,
  chunking: true,
  embeddingText: true,
  chunkDedup: true,
  exportFormat: 'none',
  workers: 1,
} as const satisfies CleanOptions;

export const SITES = ['sites/apache-2.4.68', 'sites/apache-2.4.72'];

export const formatPercent = (part: number, total: number): string => `${((100 * part) / total).toFixed(2)}%`;

/** One row for each record, kept or not. */
export async function cleanToRows(
  records: (object | string)[],
  options: Omit<CleanOptions, 'mode'>,
): Promise<RecordRow[]> {
  const defaults = { pii: 'off', quality: 'off', exportFormat: 'none', workers: 1 } as const;
  return (await cleanRecords(records, { ...defaults, includeRejectedInDataset: true, ...options })).rows as RecordRow[];
}
