// The quality flags on WCXB's web pages: on their main content, and beside datatrove on their full text.
import { readFileSync } from 'node:fs';
import { hashHex } from '../../src/text/hash.ts';
import { segmentPage } from '../../src/text/html/blocks.ts';
import { parseHtml } from '../../src/text/html/tree.ts';
import { normalize } from '../../src/text/normalize.ts';
import { computeQualityFlags } from '../../src/text/quality.ts';
import { readPages } from './html-pages.ts';
import { formatPercent } from './pages.ts';
import { type AccuracyResult, runPeer } from './support.ts';

const MIN_CHARS = 50;

export function measureMainContent(dataDirectory: string): AccuracyResult {
  const flagCounts: number[] = [];
  for (const split of ['training', 'held-out'] as const) {
    for (const { page_type, main_content } of readPages(dataDirectory, split)) {
      if (!main_content || (page_type !== 'article' && page_type !== 'documentation')) continue;
      flagCounts.push(computeQualityFlags(normalize(main_content), MIN_CHARS).length);
    }
  }
  const flaggedCount = flagCounts.filter((count) => count > 0).length;
  return {
    description: 'Quality: main content of articles and documentation pages flagged',
    measuredValue: `${formatPercent(flaggedCount, flagCounts.length)} (${flaggedCount} of ${flagCounts.length})`,
    target: 'at most 2%',
    met: flaggedCount <= 0.02 * flagCounts.length,
  };
}

/** All visible text of each held-out page, as plain text with one line per block. */
function readFullTexts(dataDirectory: string): { key: string; text: string }[] {
  const pages = readPages(dataDirectory, 'held-out').map(({ html }) => {
    const lines = segmentPage(parseHtml(html).root).blocks.map(({ text }) => text.replace(/\s+/g, ' ').trim());
    return { key: hashHex(html, 12), text: normalize(lines.join('\n')) };
  });
  return [...pages];
}

/** The labelled pages are the first 50, by key, of the held-out pages on which the two tools disagreed. */
export function compareWithDatatrove(dataDirectory: string): AccuracyResult {
  const labels: Record<'usable' | 'junk', string[]> = JSON.parse(
    readFileSync(new URL('quality-labels.json', import.meta.url), 'utf8'),
  );
  const pages = readFullTexts(dataDirectory).filter(
    ({ key }) => labels.usable.includes(key) || labels.junk.includes(key),
  );
  const countCorrect = (isRejected: boolean[]): number =>
    pages.filter(({ key }, index) => isRejected[index] === labels.junk.includes(key)).length;
  const ourCount = countCorrect(pages.map(({ text }) => computeQualityFlags(text, MIN_CHARS).length > 0));
  const peerReasons = runPeer<(string | null)[]>(
    'datatrove',
    'quality-datatrove.py',
    pages.map(({ text }) => text),
  );
  const peerCount = peerReasons && countCorrect(peerReasons.map((reason) => reason !== null));
  return {
    description: `Quality: ${pages.length} model-labelled pages on which datatrove's Gopher filters disagreed`,
    measuredValue: `we are right on ${ourCount}${peerCount === undefined ? '' : `, datatrove on ${peerCount}`}`,
    target: 'more than half',
    met: ourCount > pages.length / 2,
  };
}
