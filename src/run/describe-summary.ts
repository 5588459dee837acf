import type { ManifestSummary } from '../manifest/run.ts';
import { DELETION_BLOCKERS } from '../manifest/states.ts';
import { formatCount } from '../util/format-number.ts';
import type { Summary } from './run-mode.ts';

const MAX_LISTED_COUNTS = 8;

function formatNamedCounts(counts: Record<string, number | undefined>): string {
  const entries = Object.entries(counts).filter(([, count]) => count);
  const shown = entries.slice(0, MAX_LISTED_COUNTS).map(([name, count = 0]) => `${name} ${formatCount(count)}`);
  return [...shown, ...(entries.length > MAX_LISTED_COUNTS ? [`${entries.length - MAX_LISTED_COUNTS} more`] : [])].join(
    ', ',
  );
}

/** Returns the summary as lines for the terminal, the headline first. They hold counts and codes, never content. */
export function describeSummary(
  summary: Summary,
  override?: { headline: string; details: Record<string, string> },
): string[] {
  const read = `Read ${formatCount(summary.records_read)} records`;
  const stopped = summary.stop_reason ? ` Stopped early: ${summary.stop_reason}.` : '';
  const hold = summary.mode === 'manifest' && summary.hold;
  const held = hold ? ` Plan held (${hold.reason}): ${hold.message}` : '';
  const [headline, details] = describeMode(summary);
  return [
    `${read}: ${override?.headline ?? headline}.${stopped}${held}`,
    ...Object.entries({ ...details, ...override?.details }).flatMap(([name, detail]) =>
      detail ? `  ${`${name}:`.padEnd(15)}${detail}` : [],
    ),
    ...summary.warnings.map((warning) => `Warning: ${warning}`),
  ];
}

function describeMode(summary: Summary): [headline: string, details: Record<string, string>] {
  switch (summary.mode) {
    case 'clean': {
      const { tokens, records_skipped: skipped, chunks_written: chunks } = summary;
      return [
        `${formatCount(summary.records_kept)} kept${chunks > 0 ? ` as ${formatCount(chunks)} chunks` : ''}, ` +
          `${formatCount(summary.records_rejected)} rejected${skipped > 0 ? `, ${formatCount(skipped)} skipped` : ''}`,
        {
          Rejected: formatNamedCounts(summary.reasons),
          'Variants kept': summary.variants_kept > 0 ? formatCount(summary.variants_kept) : '',
          Boilerplate:
            summary.boilerplate_lines_removed > 0 ? `${formatCount(summary.boilerplate_lines_removed)} lines` : '',
          Languages: formatNamedCounts(summary.languages),
          'Quality flags': formatNamedCounts(summary.quality_flags),
          'Personal data': formatNamedCounts(summary.pii_counts),
          Tokens: `${formatCount(tokens.total)} (median ${formatCount(tokens.p50)}, longest ${formatCount(tokens.max)})`,
        },
      ];
    }
    case 'estimate': {
      const chunks =
        summary.chunks_projected === null ? '' : ` and about ${formatCount(summary.chunks_projected)} chunks`;
      return [
        `${formatCount(summary.records_billable)} billable${chunks}, $${summary.projected_price_usd} on Apify`,
        {},
      ];
    }
    case 'manifest':
      return describePlan(summary);
  }
}

function describePlan(summary: ManifestSummary): [headline: string, details: Record<string, string>] {
  const { actions, embeddings, deletion, tokens, characters } = summary;
  const { to_embed: needed, total } = tokens ?? characters;
  const volume = `${formatCount(needed)} of ${formatCount(total)} ${tokens ? 'tokens' : 'characters'}`;
  return [
    `${formatCount(actions.upsert)} to upsert, ${formatCount(actions.delete)} to delete`,
    {
      States: formatNamedCounts(summary.states),
      Embeddings: `${formatCount(embeddings.needed)} needed (${volume}), ${formatCount(embeddings.reused)} reused`,
      'Left out': formatNamedCounts(summary.reasons),
      'No deletions': deletion.blocked_reasons.map((reason) => DELETION_BLOCKERS[reason]).join('; '),
    },
  ];
}
