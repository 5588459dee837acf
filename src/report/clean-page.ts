import { formatCount } from '../util/format-number.ts';
import { type Counts, computeTokenBins, renderHistogram, renderRankedBars, sumCounts } from './charts.ts';
import { type Content, formatPercent, html, pluralize } from './html.ts';
import { renderKeptTexts, renderMasks } from './kept-sections.ts';
import { getPiiTypeName, getReasonName, renderLanguageName } from './labels.ts';
import { renderGrid, renderPage, renderTitledCard, type Section, type Tile } from './page.ts';
import {
  renderBoilerplate,
  renderBorderlinePairs,
  renderDuplicates,
  renderExamples,
  renderFunnel,
  renderVariants,
} from './removal-sections.ts';
import { type RunSummary, renderNotices, renderSources } from './run-header.ts';
import type { DuplicateCluster, ReportSamples } from './samples.ts';

export interface CleanReportSummary extends RunSummary {
  records_kept: number;
  records_rejected: number;
  records_skipped: number;
  chunks_written: number;
  boilerplate_lines_removed: number;
  duplicate_clusters: number;
  variants_kept: number;
  reasons: Counts;
  languages: Counts;
  quality_flags: Counts;
  pii_counts: Counts;
  tokenizer: string;
  tokens: Record<'total' | 'p50' | 'p90' | 'p99' | 'max', number>;
}

export interface CleanReport {
  summary: CleanReportSummary;
  settings: {
    nearDupThreshold: number;
    removeBoilerplate: boolean;
    chunking: boolean;
    quality: 'off' | 'flag' | 'reject';
    pii: 'off' | 'flag' | 'mask';
  };
  samples: ReportSamples;
  /** The largest duplicate clusters. */
  clusters: DuplicateCluster[];
  /** How many kept records have each token count. */
  tokenCounts: Record<number, number>;
}

export function renderCleanPage(report: CleanReport): string {
  const { summary, settings } = report;
  const chunks = summary.chunks_written > 0 ? `, as ${pluralize(summary.chunks_written, 'chunk')}` : '';
  const privacy =
    settings.pii === 'mask'
      ? 'Personal data of the chosen kinds is masked in the texts that this page quotes.'
      : 'This page quotes your records as they are, with any personal data in them.';
  return renderPage({
    kind: 'Cleaning report',
    headline: `Kept ${formatCount(summary.records_kept)} of ${pluralize(summary.records_read, 'record')}${chunks}`,
    subject: renderSources(summary),
    notices: renderNotices(summary),
    tiles: createTiles(report),
    sections: [
      renderFunnel,
      renderBorderlinePairs,
      renderVariants,
      renderDuplicates,
      renderExamples,
      renderBoilerplate,
      renderKeptTexts,
      renderMasks,
      renderProfile,
    ].map((section) => section(report)),
    footer: `${privacy} Version ${summary.version}.`,
  });
}

function createTiles({ summary, settings, samples }: CleanReport): Tile[] {
  const { records_rejected: removed, tokens } = summary;
  const unchecked = { value: '–', note: 'not checked' };
  const found = pluralize(samples.withPersonalData, 'kept record');
  return [
    { name: 'Removed', value: removed, note: `${formatPercent(removed, summary.records_read)} of the records` },
    {
      name: 'Low quality',
      value: samples.flagged,
      note: settings.quality === 'reject' ? 'among the removed' : 'flagged, and kept',
      ...(settings.quality === 'off' && unchecked),
    },
    {
      name: 'Personal data',
      value: sumCounts(Object.values(summary.pii_counts)),
      note: settings.pii === 'mask' ? `masked in ${found}` : `unmasked in ${found}`,
      ...(settings.pii === 'off' && unchecked),
    },
    { name: 'Tokens kept', value: tokens.total, note: `median ${formatCount(tokens.p50)} a record` },
  ];
}

function renderProfile({ summary, settings, tokenCounts }: CleanReport): Section | false {
  const { languages, quality_flags: flags, pii_counts: personalData, tokens } = summary;
  const analyzedCount = sumCounts(Object.values(languages));
  const renderChart = (counts: Counts, name: (key: string) => Content, isEnabled: boolean, total?: number): Content =>
    Object.keys(counts).length > 0
      ? renderRankedBars(counts, name, total)
      : html`<p>${isEnabled ? 'None.' : 'Not checked.'}</p>`;
  return (
    analyzedCount > 0 && {
      title: 'What the data holds',
      body: renderGrid(
        renderTitledCard(
          'Languages',
          'Records that are not duplicates.',
          renderRankedBars(languages, renderLanguageName),
        ),
        summary.records_kept > 0 &&
          renderTitledCard(
            'Tokens in a kept record',
            `In ${summary.tokenizer}. Half have up to ${formatCount(tokens.p50)}, 90% up to ${formatCount(tokens.p90)}, ` +
              `99% up to ${formatCount(tokens.p99)}; the longest has ${formatCount(tokens.max)}.`,
            renderHistogram(computeTokenBins(tokenCounts, tokens.max), 'kept'),
          ),
        renderTitledCard(
          'Quality flags',
          'Records that are not duplicates. One may have several flags.',
          renderChart(flags, getReasonName, settings.quality !== 'off', analyzedCount),
        ),
        renderTitledCard(
          'Personal data',
          settings.pii === 'mask' ? 'Values masked in the kept records.' : 'Values in the kept records.',
          renderChart(personalData, getPiiTypeName, settings.pii !== 'off'),
        ),
      ),
    }
  );
}
