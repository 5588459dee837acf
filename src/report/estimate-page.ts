import { pluralize } from './html.ts';
import { renderCard, renderPage, renderTable } from './page.ts';
import { type RunSummary, renderNotices, renderSources } from './run-header.ts';

interface EstimateReportSummary extends RunSummary {
  records_billable: number;
  chunks_projected: number | null;
  record_price_usd: number;
  chunk_price_usd: number;
  projected_price_usd: number;
}

const formatUsd = (amount: number): string =>
  amount.toLocaleString('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: 4 });

const createPriceRow = (name: string, count: number, price: number): [string, number, string, string] => [
  name,
  count,
  formatUsd(1000 * price),
  formatUsd(count * price),
];

export function renderEstimatePage(summary: EstimateReportSummary): string {
  const { records_billable: recordCount, chunks_projected: chunkCount } = summary;
  const rows = [createPriceRow('Records with text', recordCount, summary.record_price_usd)];
  if (chunkCount !== null) rows.push(createPriceRow('Chunks, projected', chunkCount, summary.chunk_price_usd));
  return renderPage({
    kind: 'Estimate',
    headline: `Cleaning ${pluralize(summary.records_read, 'record')} would cost ${formatUsd(summary.projected_price_usd)}`,
    subject: [renderSources(summary), '. This estimate is free, and nothing was cleaned.'],
    notices: renderNotices(summary),
    tiles: [],
    sections: [
      {
        title: 'Price',
        intro: 'Apify adds its start fee.',
        body: renderCard(renderTable(['Event', 'Count', 'Per 1,000', 'Total'], rows)),
      },
    ],
    footer: `Version ${summary.version}. SUMMARY has these figures as JSON.`,
  });
}
