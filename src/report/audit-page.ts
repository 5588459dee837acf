import { formatCount } from '../util/format-number.ts';
import type { Counts } from './charts.ts';
import {
  type Content,
  formatPercent,
  type Html,
  html,
  joinContent,
  pluralize,
  renderLabel,
  renderQuote,
  truncateEnd,
} from './html.ts';
import { renderCategoryName } from './labels.ts';
import {
  renderCard,
  renderDetails,
  renderDetailsList,
  renderNote,
  renderPage,
  renderTable,
  type Section,
} from './page.ts';
import { type RowErrors, renderRowErrors } from './row-errors.ts';

export const MAX_ROWS_SHOWN = 200;
const EXPANDED_ROW_COUNT = 3;
const MAX_STRATA = 30;
const MAX_PARTS = 12;
const MAX_PART_LENGTH = 2000;
const MAX_ROW_LENGTH = 6000;

export interface AuditSummary extends RowErrors {
  sampled_rows: number;
  valid_rows_seen: number;
  invalid_json_rows: number;
  invalid_schema_rows: number;
  seed: number;
  schema: string | null;
  stratify: string[] | null;
  strata_counts_seen: Counts;
  strata_counts_sampled: Counts;
}

/** A turn of a conversation, or a field of another row. */
export type RowPart = [name: string, text: string];

/** Renders one sampled row when it is read, so that only its truncated markup stays in memory. */
export function renderSampledRow(sampleNumber: number, line: number, parts: RowPart[]): Html {
  const shown = parts.slice(0, MAX_PARTS);
  const maxLength = Math.min(MAX_PART_LENGTH, Math.floor(MAX_ROW_LENGTH / shown.length));
  const preview = (parts.find(([name]) => name === 'user') ?? parts[0])?.[1] ?? '';
  const turns = shown.map(
    ([name, text]) => html`<dt>${renderLabel(name, 40)}</dt><dd>${renderQuote(truncateEnd(text, maxLength))}</dd>`,
  );
  const omittedCount = parts.length - shown.length;
  return renderDetails(
    html`<b>${sampleNumber}</b> <small>line ${line}</small> <span class="soft">${renderLabel(preview, 90)}</span>`,
    [html`<dl class="turns">${turns}</dl>`, omittedCount > 0 && renderNote(`And ${formatCount(omittedCount)} more.`)],
    sampleNumber <= EXPANDED_ROW_COUNT,
  );
}

export function renderAuditPage(audit: AuditSummary, rows: Html[], source: string, version: string): string {
  const { sampled_rows: sampled, valid_rows_seen: eligible, invalid_json_rows: invalid, stratify } = audit;
  const shown = rows.length < sampled ? `The first ${formatCount(rows.length)} sampled rows` : 'The sampled rows';
  const intro = `${shown}, numbered as in audit_index.csv. audit_sample.jsonl has them in full.`;
  const strataKeys = stratify?.map((key) => html`<code>${renderLabel(key)}</code>`);
  return renderPage({
    kind: 'Audit sample',
    headline: `${formatCount(sampled)} of ${pluralize(eligible, 'row')} to review`,
    subject: [
      'From ',
      renderLabel(source),
      `, with seed ${audit.seed}`,
      strataKeys && [', by ', joinContent(strataKeys, ' and ')],
    ],
    notices: [],
    tiles: [
      { name: 'Sampled', value: sampled, note: `${formatPercent(sampled, eligible)} of the eligible rows` },
      {
        name: 'Strata',
        value: Object.keys(audit.strata_counts_seen).length || '–',
        note: stratify ? 'sampled in proportion' : 'a plain random sample',
      },
      {
        name: 'Invalid rows',
        value: audit.schema ? audit.invalid_schema_rows : '–',
        note: audit.schema ? `under ${audit.schema}` : 'no schema was named',
      },
      { name: 'Unreadable lines', value: invalid, note: 'not a JSON object' },
    ],
    sections: [
      renderStrata(audit),
      renderRowErrors(audit, eligible + invalid + audit.invalid_schema_rows),
      rows.length > 0 && { title: 'The sample', intro, body: renderDetailsList(rows) },
    ],
    footer: `This page quotes your rows as they are, with any personal data in them. Version ${version}.`,
  });
}

function renderStrata({ strata_counts_seen: seen, strata_counts_sampled: sampled }: AuditSummary): Section | false {
  const ranked = Object.entries(seen as Record<string, number>).sort(([, a], [, b]) => b - a);
  const rows = ranked
    .slice(0, MAX_STRATA)
    .map(([name, count]): Content[] => [renderCategoryName(name), count, sampled[name]]);
  const omittedCount = ranked.length - rows.length;
  return (
    rows.length > 0 && {
      title: 'Strata',
      body: renderCard(
        renderTable(['Stratum', 'Rows', 'Sampled'], rows),
        omittedCount > 0 && renderNote(`And ${formatCount(omittedCount)} smaller.`),
      ),
    }
  );
}
