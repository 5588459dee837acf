// The report sections on the records and lines that a clean run removed.
import { stripLinks } from '../text/markdown/strip-links.ts';
import { SIGNATURE_LENGTH } from '../text/minhash.ts';
import { type Bar, renderBars, renderHistogram, sumCounts } from './charts.ts';
import type { CleanReport } from './clean-page.ts';
import { renderPair } from './duplicate-pair.ts';
import { type Content, type Html, html, joinContent, pluralize, renderLabel, renderQuote } from './html.ts';
import {
  getReasonDescription,
  getReasonName,
  renderLanguageName,
  renderRecordName,
  renderRecordWithUrl,
} from './labels.ts';
import {
  renderCard,
  renderDetails,
  renderDetailsList,
  renderNote,
  renderTable,
  renderTitledCard,
  type Section,
} from './page.ts';
import type { DuplicateCluster, Example, ReportSamples } from './samples.ts';

/** Built-in reasons in stage order. A rejected record has exactly one reason, or else one or more quality flags. */
const REASON_ORDER = [
  'NO_TEXT',
  'INVALID_TEXT',
  'INVALID_CONVERSATION',
  'HTTP_ERROR',
  'TOO_LONG',
  'EXACT_DUPLICATE',
  'NEAR_DUPLICATE',
  'LANGUAGE_FILTERED',
];
const EXPANDED_PAIR_COUNT = 2;
const MAX_SIMILARITY_BINS = 11;
const MAX_BOILERPLATE_LINES = 30;

export function renderFunnel({ summary }: CleanReport): Section {
  const { records_read: read, reasons } = summary;
  const customReasons = Object.keys(reasons).filter(
    (code) => !REASON_ORDER.includes(code) && !Object.hasOwn(summary.quality_flags, code),
  );
  const codes = [...REASON_ORDER, ...customReasons];
  const steps: [Content, number][] = [
    ['Skipped by the preset', summary.records_skipped],
    ...codes.map((code): [Content, number] => [renderLabel(getReasonName(code), 80), reasons[code] ?? 0]),
    ['Low quality', summary.records_rejected - sumCounts(codes.map((code) => reasons[code]))],
  ];
  const rows: Bar[] = [{ name: html`<b>Read</b>`, count: read }];
  let remaining = read;
  for (const [name, count] of steps) {
    remaining -= count;
    if (count > 0) rows.push({ name, count, offset: remaining, tone: 'removed' });
  }
  rows.push({ name: html`<b>Kept</b>`, count: summary.records_kept, tone: 'kept' });
  return { title: 'What was removed', body: renderCard(renderBars(rows, read)) };
}

export function renderBorderlinePairs({ samples: { pairs }, settings }: CleanReport): Section | false {
  return (
    pairs.length > 0 && {
      title: 'Closest calls',
      intro: html`The near duplicates that are least like the record kept in their place. If what is marked matters to
you, raise <code>nearDupThreshold</code> from ${`${settings.nearDupThreshold}`}.`,
      body: renderDetailsList(pairs.map((pair, index) => renderPair(pair, index < EXPANDED_PAIR_COUNT))),
    }
  );
}

export function renderVariants({ summary, samples: { variantPairs } }: CleanReport): Section | false {
  return (
    variantPairs.length > 0 && {
      title: 'Variants that were kept',
      intro: html`${pluralize(summary.variants_kept, 'record')} resembled an earlier one but differed in something that
can matter. These are the most similar. To remove such records too, switch <code>keepVariants</code> off.`,
      body: renderDetailsList(variantPairs.map((pair, index) => renderPair(pair, index < EXPANDED_PAIR_COUNT))),
    }
  );
}

export function renderDuplicates({ summary, samples, clusters, settings }: CleanReport): Section | false {
  if (clusters.length === 0) return false;
  return {
    title: 'Duplicates',
    intro: `The largest of ${pluralize(summary.duplicate_clusters, 'group')}. clusters.json lists every member of each.`,
    body: [
      renderDetailsList(clusters.map(renderCluster)),
      samples.pairs.length > 0 &&
        renderTitledCard(
          'How alike the near duplicates are',
          'Estimated fraction of five-word phrases in common. Each column runs from its label to the next.',
          renderHistogram(computeSimilarityBins(samples.similarities, settings.nearDupThreshold), 'removed'),
        ),
    ],
  };
}

/** Estimates are multiples of 1 / `SIGNATURE_LENGTH`. Each bin spans equally many of them, to avoid aliasing. */
function computeSimilarityBins(similarities: ReportSamples['similarities'], threshold: number): [string, number][] {
  const minEqualLanes = Math.ceil(threshold * SIGNATURE_LENGTH);
  const width = Math.ceil((SIGNATURE_LENGTH + 1 - minEqualLanes) / MAX_SIMILARITY_BINS);
  const bins: [string, number][] = [];
  for (let from = minEqualLanes; from <= SIGNATURE_LENGTH; from += width) {
    const counts = Array.from({ length: width }, (_, step) => similarities[(from + step) / SIGNATURE_LENGTH]);
    bins.push([(from / SIGNATURE_LENGTH).toFixed(2), sumCounts(counts)]);
  }
  return bins;
}

function renderCluster({ size, first, duplicates }: DuplicateCluster): Html {
  const omittedCount = size - 1 - duplicates.length;
  const name = first.url ?? first.text;
  const members = [
    html`<li>${first.kept ? 'Kept' : 'Also rejected'}: ${renderRecordWithUrl(first)}</li>`,
    duplicates.map((copy) => html`<li>${copy.similarity.toFixed(2)} alike: ${renderRecordWithUrl(copy)}</li>`),
    omittedCount > 0 && html`<li>and ${omittedCount} more</li>`,
  ];
  return renderDetails(
    html`<b>${pluralize(size, 'record')}</b> <span class="soft">${name === undefined ? renderRecordName(first) : renderLabel(name, 90)}</span>`,
    [html`<ul>${members}</ul>`, first.text && renderQuote(first.text)],
  );
}

export function renderExamples({ summary, samples, settings }: CleanReport): Section | false {
  const flags = settings.quality === 'flag' ? summary.quality_flags : {};
  const renderReasons = (counts: typeof flags, status: string): Html[] =>
    Object.entries(counts).map(([code, count = 0]) =>
      renderDetails(html`<b>${getReasonName(code)}</b> <span class="soft">${count} ${status}</span>`, [
        renderNote(html`<code>${code}</code> ${getReasonDescription(code)}`),
        samples.examples[code]?.map((example) => renderExample(example, code)),
      ]),
    );
  const items = [...renderReasons(summary.reasons, 'removed'), ...renderReasons(flags, 'flagged, and kept')];
  const intro = 'The first records of each reason and quality flag. rejected.jsonl has every removed record.';
  return items.length > 0 && { title: 'Examples', intro, body: renderDetailsList(items) };
}

function renderExample(example: Example, code: string): Html {
  const { title, excerpt, chars, language, confidence, duplicateOf } = example;
  const facts = [
    title && renderLabel(title),
    chars !== null && pluralize(chars, 'character'),
    duplicateOf && html`duplicate of ${renderRecordName(duplicateOf)}`,
    code === 'LANGUAGE_FILTERED' && renderLanguageName(language ?? 'unknown'),
    code === 'LANGUAGE_FILTERED' && confidence !== null && `confidence ${confidence.toFixed(2)}`,
  ];
  return html`<div class="example"><p>${renderRecordWithUrl(example)}</p>${renderNote(joinContent(facts))}${excerpt && renderQuote(excerpt)}</div>\n`;
}

export function renderBoilerplate({ summary, samples, settings }: CleanReport): Section | false {
  if (!settings.removeBoilerplate) return false;
  const title = 'Boilerplate';
  const countsByText = new Map<string, number>();
  for (const { line, count } of Object.values(samples.boilerplate)) {
    const text = stripLinks(line) || line;
    countsByText.set(text, (countsByText.get(text) ?? 0) + count);
  }
  const lines = [...countsByText].sort(([a, aCount], [b, bCount]) => bCount - aCount || (a < b ? -1 : 1));
  if (lines.length === 0) return { title, intro: 'No line repeated often enough to be removed.', body: false };
  const rows = lines.slice(0, MAX_BOILERPLATE_LINES).map(([text, count]) => [count, renderLabel(text, 240)]);
  const omittedCount = lines.length - rows.length;
  return {
    title,
    intro: `Removed ${pluralize(summary.boilerplate_lines_removed, 'line')} that repeat across the pages of a site. A row also counts the variants of its line, such as other links or dates. A repeated line of prose stays on one page.`,
    body: renderCard(
      renderTable(['Times', 'Line'], rows),
      omittedCount > 0 && renderNote(`And ${pluralize(omittedCount, 'rarer line')}.`),
    ),
  };
}
