// Shapes are sized by SVG attributes, because the Content Security Policy forbids style attributes.
import { formatCount } from '../util/format-number.ts';
import { type Content, formatPercent, type Html, html, pluralize } from './html.ts';

export type Tone = 'kept' | 'removed' | 'plain';
export type Counts = Readonly<Partial<Record<string, number>>>;

export interface Bar {
  name: Content;
  count: number;
  /** The value at which the bar starts, for a step of a funnel chart. */
  offset?: number;
  tone?: Tone;
}

const MAX_BARS = 10;
const MIN_VISIBLE_FRACTION = 0.006;

const toSvgPercent = (fraction: number): string => `${(100 * fraction).toFixed(2)}%`;
const getVisibleFraction = (count: number, maxCount: number): number =>
  count && Math.max(count / maxCount, MIN_VISIBLE_FRACTION);

export const sumCounts = (counts: Iterable<number | undefined>): number =>
  [...counts].reduce((total: number, count = 0) => total + count, 0);

/** One row for each bar, with its count and its percentage of `total`. */
export function renderBars(rows: Bar[], total: number): Html {
  const maxCount = Math.max(1, ...rows.map(({ count, offset = 0 }) => offset + count));
  const renderRow = ({ name, count, offset = 0, tone = 'plain' }: Bar): Html => {
    const bar = html`<rect x="${toSvgPercent(offset / maxCount)}" width="${toSvgPercent(getVisibleFraction(count, maxCount))}" height="100%" rx="2"/>`;
    return html`<tr><th scope="row">${name}</th><td><svg class="${tone}" aria-hidden="true">${bar}</svg></td>
<td class="number">${count}</td><td class="number soft">${formatPercent(count, total)}</td></tr>\n`;
  };
  return html`<table class="bars">${rows.map(renderRow)}</table>`;
}

/** Renders the `maxBars` largest counts, and the sum of the others as one bar. */
export function renderRankedBars(
  counts: Counts,
  renderName: (key: string) => Content,
  total?: number,
  maxBars = MAX_BARS,
): Html {
  const ranked = Object.entries(counts as Record<string, number>).sort(([, a], [, b]) => b - a);
  const rest = ranked.length > maxBars + 1 ? ranked.splice(maxBars) : [];
  const rows: Bar[] = ranked.map(([key, count]) => ({ name: renderName(key), count }));
  if (rest.length > 0)
    rows.push({ name: pluralize(rest.length, 'other'), count: sumCounts(rest.map(([, count]) => count)) });
  return renderBars(rows, total ?? sumCounts(Object.values(counts)));
}

export function renderHistogram(bins: [name: string, count: number][], tone: Tone = 'plain'): Html {
  const maxCount = Math.max(1, ...bins.map(([, count]) => count));
  const renderColumn = ([name, count]: [string, number]): Html => {
    const height = getVisibleFraction(count, maxCount);
    const top = toSvgPercent(1 - height);
    const shape = html`<rect y="${top}" width="100%" height="${toSvgPercent(height)}" rx="2"/>`;
    const countLabel = count > 0 && html`<text x="50%" y="${top}" dy="-5">${formatCompactCount(count)}</text>`;
    return html`<div><svg class="${tone}" role="img" aria-label="${count}">${shape}${countLabel}</svg>${name}</div>\n`;
  };
  return html`<div class="columns">${bins.map(renderColumn)}</div>`;
}

/** Abbreviates `count` with k or M to fit the width of a histogram column. */
function formatCompactCount(count: number): string {
  if (count < 10_000) return formatCount(count);
  return count < 999_500 ? `${Math.round(count / 1e3)}k` : `${(count / 1e6).toFixed(1)}M`;
}

const MAX_TOKEN_BINS = 10;

/** Bins with power-of-two upper bounds. The first bin also counts every smaller value. */
export function computeTokenBins(tokenCounts: Record<number, number>, maxTokens: number): [string, number][] {
  const getExponent = (tokens: number): number => Math.max(4, 32 - Math.clz32(Math.max(0, tokens - 1)));
  const last = getExponent(maxTokens);
  // Integer keys iterate in ascending order.
  const first = Math.max(getExponent(Number(Object.keys(tokenCounts)[0])), last - MAX_TOKEN_BINS + 1);
  const bins = Array.from({ length: last - first + 1 }, (_, index): [string, number] => {
    const limit = 2 ** (first + index);
    return [`≤${limit < 1024 ? limit : `${limit / 1024}k`}`, 0];
  });
  for (const tokens in tokenCounts) bins[Math.max(0, getExponent(Number(tokens)) - first)][1] += tokenCounts[tokens];
  return bins;
}
