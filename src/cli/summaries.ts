import type { Change, CompareReport } from '../toolkit/inspect/compare.ts';
import type { GateReport } from '../toolkit/inspect/gate.ts';
import { EXPLANATIONS } from '../toolkit/inspect/preflight/findings.ts';
import type { PreflightReport } from '../toolkit/inspect/preflight.ts';
import type { StatsReport } from '../toolkit/inspect/stats.ts';
import type { MixReport } from '../toolkit/package/mix.ts';
import type { ShardManifest } from '../toolkit/package/shard-manifest.ts';
import type { PipelineReport } from '../toolkit/pipeline/run-pipeline.ts';
import { escapeControlCharacters, formatInline, formatReport } from './report-text.ts';

/** Commands that are not listed print their whole report. */
const FORMATTERS: Record<string, (report: never) => string> = {
  compare: formatComparison,
  gate: formatGate,
  manifest: ({ shards, total_records }: ShardManifest) => formatReport({ shards: shards.length, total_records }),
  mix: formatMix,
  preflight: formatPreflight,
  run: formatPipeline,
  stats: formatStats,
};

/** The text that a toolkit command prints for its report. */
export const formatSummary = (commandName: string, report: object): string =>
  (FORMATTERS[commandName] ?? formatReport)(report as never);

const formatChange = ({ old, new: current, delta }: Change): string =>
  `${old ?? 'none'} -> ${current ?? 'none'}${delta ? ` (${delta > 0 ? '+' : ''}${delta})` : ''}`;

/** Formats each `Change` in `section`, and replaces those with equal values by null. */
function pickChanged(section: object): object {
  const entries = Object.entries(section).map(([name, value]) => {
    const isChange = 'old' in value && (value.old === null || typeof value.old !== 'object');
    return [name, isChange ? (value.old === value.new ? null : formatChange(value)) : pickChanged(value)];
  });
  return Object.fromEntries(entries);
}

function formatComparison(report: CompareReport): string {
  const distributions = Object.entries(report.distributions_diff).map(([key, { top_increases, top_decreases }]) => [
    key,
    Object.fromEntries([...top_increases, ...top_decreases].map((entry) => [entry.category, formatChange(entry)])),
  ]);
  return formatReport({
    counts: Object.fromEntries(
      Object.entries(report.counts_diff).map(([name, change]) => [name, formatChange(change)]),
    ),
    schema: pickChanged(report.schema_counts_diff),
    keys: pickChanged(report.key_coverage_diff),
    values: Object.fromEntries(distributions),
    structure: pickChanged(report.structural_stats_diff),
    tokens: pickChanged(report.token_stats_diff),
    errors: pickChanged(report.error_counts_diff),
    warnings: report.warnings,
  });
}

function formatGate({ overall_status, summary, evaluated_rules }: GateReport): string {
  const violations = evaluated_rules
    .filter(({ status }) => status !== 'pass' && status !== 'skipped')
    .map(({ name, status, metric, message }) => escapeControlCharacters(`- ${name} [${status}] ${metric}: ${message}`));
  return [`Gate result: ${overall_status.toUpperCase()}`, formatInline(summary), ...violations].join('\n');
}

function formatMix(report: MixReport): string {
  const warning = `\nWarning: a shortfall of ${report.shortfall} rows. The sources have too few, and no row is repeated.`;
  return formatReport(report) + (report.shortfall > 0 ? warning : '');
}

function formatPreflight(report: PreflightReport): string {
  const reasons = Object.keys({ ...report.error_counts, ...report.warning_counts }).map(
    (reason) => reason.split(':')[0],
  );
  const hints = Object.entries(EXPLANATIONS).filter(([reason]) => reasons.includes(reason));
  return formatReport({ ...report, hints: Object.fromEntries(hints) });
}

function formatPipeline({ overall_status, steps, warnings }: PipelineReport): string {
  const outcome = {
    success: `The pipeline finished. Steps run: ${steps.filter(({ resumed }) => !resumed).length} of ${steps.length}.`,
    dry_run: 'The pipeline is valid. Nothing was written.',
    failed: `The pipeline stopped at step ${steps.length}. Run it again to resume from that step.`,
  }[overall_status];
  return [...warnings.map((warning) => `Warning: ${escapeControlCharacters(warning)}`), outcome].join('\n');
}

function formatStats(report: StatsReport): string {
  const formatTopCounts = (counts: Record<string, number> | null): string =>
    formatInline(
      Object.fromEntries(
        Object.entries(counts ?? {})
          .sort(([, a], [, b]) => b - a)
          .slice(0, report.top_k),
      ),
    );
  const countPresent = (key: string): number => report.key_coverage[key].present_count;
  const { tokenizer, bucket_counts: _, ...tokens } = report.token_stats ?? {};
  return formatReport({
    total_lines_seen: report.total_lines_seen,
    valid_json_rows: report.valid_json_rows,
    invalid_json_rows: report.invalid_json_rows,
    empty_lines: report.empty_lines,
    shapes: formatTopCounts(report.shape_counts),
    roles: formatTopCounts(report.structural_stats.message_role_counts),
    'turns per row': formatInline(report.structural_stats.num_messages),
    'characters per row': formatInline(report.length_stats),
    'characters per answer': formatInline(report.response_length_stats),
    [`tokens per row (${tokenizer})`]: formatInline(tokens),
    languages: formatTopCounts(report.natural_language_distribution),
    'code languages': formatTopCounts(report.language_distribution),
    'rows with key': formatInline(
      Object.fromEntries(Object.keys(report.key_coverage).map((key) => [key, countPresent(key)])),
    ),
    'top values': Object.fromEntries(
      report.keys.filter(countPresent).map((key) => [key, formatTopCounts(report.distributions[key])]),
    ),
    schema: report.schema && report.schema_counts,
    issue_examples: report.issue_examples,
  });
}
