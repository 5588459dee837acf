import type { ManifestSummary } from '../manifest/run.ts';
import { describeSummary } from '../run/describe-summary.ts';
import { formatCount } from '../util/format-number.ts';

export interface SyncSummary {
  table: string;
  model: string;
  /** Null until a vector is known, as in a dry run on a new table. */
  dimension: number | null;
  /** `stopped` means that an interruption left the rows unchanged. The next run reuses what was embedded. */
  status: 'applied' | 'dry_run' | 'stopped';
  /** In a dry run, the counts below are those that a real run would have. */
  rows: { upserted: number; deleted: number; total: number };
  /** `saved` counts the chunks that needed no new embedding: unchanged, moved, repeated or staged by a killed run. */
  embeddings: { computed: number; saved: number; tokens: number };
  /** The planner's SUMMARY. Its `hold` is set if a guard held back changes. */
  plan: ManifestSummary;
  warnings: string[];
}

export interface SyncProgress {
  phase: 'planning' | 'embedding' | 'writing';
  /** Records read, chunks embedded or rows written. */
  count: number;
  /** From 0 to 1, within the phase. */
  fraction: number | undefined;
}

/** A few lines for people. They hold counts and codes, never content. */
export function describeSyncSummary({ table, model, status, rows, embeddings, plan, warnings }: SyncSummary): string[] {
  const isDryRun = status === 'dry_run';
  const volume = `${formatCount(embeddings.computed)} (${formatCount(embeddings.tokens)} tokens)`;
  if (status === 'stopped') return [`Stopped before any row changed. Embeddings kept for the next run: ${volume}.`];
  const [upserted, deleted] = isDryRun ? ['to upsert', 'to delete'] : ['upserted', 'deleted'];
  const changes = `${formatCount(rows.upserted)} rows ${upserted}, ${formatCount(rows.deleted)} ${deleted}`;
  const lines = describeSummary(
    { ...plan, warnings },
    {
      headline: changes,
      details: {
        Embeddings: `${volume} ${isDryRun ? 'to compute' : 'computed'}, ${formatCount(embeddings.saved)} saved`,
        // Without missing items, the reasons why they would not be deleted are irrelevant.
        ...(plan.deletion.sources_missing === 0 && { 'No deletions': '' }),
        Table: `${table}, ${formatCount(rows.total)} rows, ${model}`,
      },
    },
  );
  return isDryRun ? [...lines, 'Dry run: nothing was embedded or written.'] : lines;
}
