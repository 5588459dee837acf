// Word F1 of the extracted main content on the held-out WCXB pages, beside trafilatura.
import { convertHtmlToMarkdown } from '../../src/text/html/index.ts';
import { stripLinks } from '../../src/text/markdown/strip-links.ts';
import { computeWordF1, readPages, runTrafilatura, splitWords } from './html-pages.ts';
import type { AccuracyResult } from './support.ts';

/** The best published result on WCXB's development split. */
const BEST_PUBLISHED_F1 = 0.859;
const MIN_OVERALL_LEAD = 0.02;
const MIN_PAGE_TYPE_LEAD = -0.01;

export async function measure(dataDirectory: string): Promise<AccuracyResult[]> {
  const pages = [...readPages(dataDirectory, 'held-out')];
  const expectedWords = pages.map((page) => splitWords(page.main_content));
  const scoreTexts = (texts: string[]): number[] =>
    texts.map((text, index) => computeWordF1(splitWords(text), expectedWords[index]));
  const computeMean = (scores: number[], indexes: number[]): number =>
    indexes.reduce((sum, index) => sum + scores[index], 0) / indexes.length;

  const markdowns = pages.map(({ html, url }) => convertHtmlToMarkdown(html, url).markdown);
  // The references are plain text, as is trafilatura's output, so the words of link targets do not count.
  const scores = scoreTexts(markdowns.map((markdown) => stripLinks(markdown)));
  const peerTexts = runTrafilatura(pages)?.texts;
  const peerScores = peerTexts && scoreTexts(peerTexts);

  const compareWithPeer = (name: string, indexes: number[], minLead: number): AccuracyResult => {
    const f1 = computeMean(scores, indexes);
    const peerF1 = peerScores && computeMean(peerScores, indexes);
    return {
      description: `HTML, word F1 beside trafilatura: ${name} (${indexes.length} pages)`,
      measuredValue: `${f1.toFixed(3)}; trafilatura ${peerF1?.toFixed(3) ?? 'not run'}`,
      target: `a difference of at least ${minLead}`,
      met: peerF1 === undefined ? undefined : f1 - peerF1 >= minLead,
    };
  };
  const allIndexes = [...pages.keys()];
  const f1 = computeMean(scores, allIndexes);
  return [
    {
      description: `HTML, word F1 on ${pages.length} held-out pages`,
      measuredValue: `${f1.toFixed(3)} (${computeMean(scoreTexts(markdowns), allIndexes).toFixed(3)} if link targets count as words)`,
      target: `above ${BEST_PUBLISHED_F1}`,
      met: f1 > BEST_PUBLISHED_F1,
    },
    compareWithPeer('all', allIndexes, MIN_OVERALL_LEAD),
    ...[...Map.groupBy(allIndexes, (index) => pages[index].page_type)].map(([pageType, indexes]) =>
      compareWithPeer(pageType, indexes, MIN_PAGE_TYPE_LEAD),
    ),
  ];
}
