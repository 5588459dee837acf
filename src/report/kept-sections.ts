// The report sections on what a clean run kept.
import { formatCount } from '../util/format-number.ts';
import { computeTokenBins, renderHistogram } from './charts.ts';
import { type Html, html, joinContent, pluralize, renderLabel, renderQuote } from './html.ts';
import { getPiiTypeName, renderRecordWithUrl } from './labels.ts';
import { renderDetails, renderDetailsList, renderNote, renderTitledCard, type Section } from './page.ts';
import type { KeptSamples, KeptText, MaskContext } from './samples.ts';

interface KeptReport {
  summary: { tokenizer: string; pii_counts: Partial<Record<string, number>> };
  settings: { pii: string; chunking: boolean };
  samples: { kept: KeptSamples };
}

const EXPANDED_TEXT_COUNT = 2;

export function renderKeptTexts({ summary, settings, samples: { kept } }: KeptReport): Section | false {
  return (
    kept.texts.length > 0 && {
      title: 'What was kept',
      intro: settings.chunking
        ? 'A random sample of the chunks, as they will be embedded.'
        : 'A random sample of the kept records.',
      body: [
        renderDetailsList(kept.texts.map((text, index) => renderKeptText(text, index < EXPANDED_TEXT_COUNT))),
        settings.chunking && renderChunkSizes(kept.chunkTokenCounts, summary.tokenizer),
      ],
    }
  );
}

function renderKeptText({ text, tokens, chunk, ...record }: KeptText, isOpen: boolean): Html {
  const facts = [chunk && `chunk ${chunk.index + 1} of ${chunk.count}`, tokens !== null && pluralize(tokens, 'token')];
  return renderDetails(
    html`<b>${joinContent(facts)}</b> <span class="soft">${renderLabel(record.url ?? text, 90)}</span>`,
    [html`<p>${renderRecordWithUrl(record)}</p>`, renderQuote(text)],
    isOpen,
  );
}

function renderChunkSizes(tokenCounts: Record<number, number>, tokenizer: string): Html {
  // Integer keys iterate in ascending order.
  const sizes = Object.entries(tokenCounts).map(([tokens, count]) => ({ tokens: Number(tokens), count }));
  let remaining = sizes.reduce((sum, { count }) => sum + count, 0) / 2;
  const median = sizes.find(({ count }) => {
    remaining -= count;
    return remaining <= 0;
  });
  const [min, max] = [sizes[0].tokens, sizes[sizes.length - 1].tokens];
  return renderTitledCard(
    'Tokens in a chunk',
    `In ${tokenizer}. From ${formatCount(min)} to ${formatCount(max)}; half have up to ${formatCount(median?.tokens ?? max)}.`,
    renderHistogram(computeTokenBins(tokenCounts, max), 'kept'),
  );
}

export function renderMasks({ summary, settings, samples: { kept } }: KeptReport): Section | false {
  const types = Object.keys(summary.pii_counts).filter((type) => kept.masks[type]);
  const renderType = (type: string, index: number): Html =>
    renderDetails(
      html`<b>${getPiiTypeName(type)}</b> <span class="soft">${summary.pii_counts[type]} masked</span>`,
      kept.masks[type].map(renderMask),
      index === 0,
    );
  return (
    settings.pii === 'mask' &&
    types.length > 0 && {
      title: 'Masks',
      intro: html`The first masks of each type in the kept records. If a type hides text that you need, leave it out of <code>piiTypes</code>.`,
      body: renderDetailsList(types.map(renderType)),
    }
  );
}

const renderMask = ({ before, mask, after, ...record }: MaskContext): Html =>
  html`<div class="example">${renderNote(renderRecordWithUrl(record))}${renderQuote(html`${before}<mark>${mask}</mark>${after}`)}</div>\n`;
