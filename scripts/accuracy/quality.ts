// The false positive rate of the quality flags on real prose, and their recall on generated junk.
// `node scripts/accuracy/quality.ts DIR` also lists the flagged pages.

import { findFencedCode } from '../../src/text/markdown.ts';
import { normalize } from '../../src/text/normalize.ts';
import { computeWordHashes } from '../../src/text/parsed-text.ts';
import { isErrorPage } from '../../src/text/quality/error-page.ts';
import { computeQualityFlags, QUALITY_FLAGS } from '../../src/text/quality.ts';
import { Random } from '../../src/util/random.ts';
import { createJunkGenerators } from './quality-junk.ts';
import { compareWithDatatrove, measureMainContent } from './quality-web-pages.ts';
import { type AccuracyResult, readRows } from './support.ts';

interface Page {
  label: string;
  text: string;
  script: string;
}

const MIN_CHARS = 50;
const MIN_WORDS = 20;
const JUNK_PER_FLAG = 500;
const SCRIPTS =
  'Hangul Hiragana Han Cyrillic Arabic Hebrew Greek Thai Devanagari Bengali Tamil Telugu Gujarati Gurmukhi Georgian Armenian'
    .split(' ')
    .map((name) => ({ name, letters: new RegExp(`\\p{sc=${name}}`, 'gu') }));

export async function measure(dataDirectory: string): Promise<AccuracyResult[]> {
  const corpora = await readCorpora(dataDirectory);
  return [
    ...Object.entries(corpora).map(([name, pages]) => measureFalsePositives(name, pages)),
    measureErrorPages(await readRows<{ markdown: string }>(dataDirectory, 'crawl')),
    measureRecall(corpora['crawl pages']),
    measureMainContent(dataDirectory),
    compareWithDatatrove(dataDirectory),
  ];
}

/** Every text of `MIN_WORDS` words or more counts as real prose, so correctly flagged junk counts as a false positive. */
async function readCorpora(dataDirectory: string): Promise<Record<string, Page[]>> {
  const read = async (name: string): Promise<Page[]> =>
    (await readRows<Record<string, string>>(dataDirectory, name))
      .map((row) => ({ label: row.url ?? row.language ?? row.source, text: normalize(row.markdown ?? row.text) }))
      .filter(({ text }) => computeWordHashes(text).length >= MIN_WORDS)
      .map((page) => ({ ...page, script: detectScript(page.text) }));
  return {
    'crawl pages': await read('crawl'),
    'web pages': await read('formats/web'),
    'sentences in 75 languages': await read('language'),
  };
}

/** Technical pages have many Latin names and code, so 5% of the first 1,500 characters in another script decides. */
function detectScript(text: string): string {
  const start = text.slice(0, 1500);
  if (!/[\u0370-\u10ff\u3040-\ud7af]/.test(start)) return 'Latin';
  return SCRIPTS.find(({ letters }) => (start.match(letters)?.length ?? 0) > start.length / 20)?.name ?? 'Latin';
}

function isFlagged({ text }: Page): boolean {
  return computeQualityFlags(text, MIN_CHARS).length > 0;
}

function measureFalsePositives(name: string, pages: Page[]): AccuracyResult {
  const scripts = [...Map.groupBy(pages, (page) => page.script)]
    .map(([script, group]) => ({ script, flagged: group.filter(isFlagged).length, of: group.length }))
    .sort((a, b) => b.of - a.of);
  return {
    description: `Quality: ${name} flagged`,
    measuredValue: scripts.map(({ script, flagged, of }) => `${script} ${flagged}/${of}`).join(', '),
    target: 'at most 2% in any script',
    met: scripts.every(({ flagged, of }) => flagged <= 0.02 * of),
  };
}

function measureErrorPages(rows: { markdown: string }[]): AccuracyResult {
  const flaggedCount = rows.filter(({ markdown }) => isErrorPage(normalize(markdown))).length;
  return {
    description: 'Quality: crawl pages flagged ERROR_PAGE',
    measuredValue: `${flaggedCount} of ${rows.length}`,
    target: 'at most 0.2%',
    met: flaggedCount <= 0.002 * rows.length,
  };
}

function measureRecall(pages: Page[]): AccuracyResult {
  const random = new Random();
  const sources = pages
    .map(({ text }) => text.slice(0, findFencedCode(text)[0]?.start).match(/^\p{L}[^`<|{\n]{30,}$/gmu) ?? [])
    .filter((lines) => lines.length >= 3);
  const generators = createJunkGenerators(random);
  const recalls = QUALITY_FLAGS.map((flag) => {
    const junk = Array.from({ length: JUNK_PER_FLAG }, () => generators[flag](sources[random.nextInt(sources.length)]));
    return junk.filter((text) => computeQualityFlags(normalize(text), MIN_CHARS).includes(flag)).length / JUNK_PER_FLAG;
  });
  return {
    description: `Quality: generated junk given its own flag, ${JUNK_PER_FLAG} of each kind`,
    measuredValue: QUALITY_FLAGS.map((flag, index) => `${flag} ${(100 * recalls[index]).toFixed(1)}%`).join(', '),
    target: '95%',
    met: recalls.every((recall) => recall >= 0.95),
  };
}

if (import.meta.main) {
  const dataDirectory = process.argv[2];
  for (const { description, measuredValue, met } of await measure(dataDirectory))
    console.log(`${met ? 'met' : 'MISSED'}\t${description}: ${measuredValue}`);
  for (const { label, text } of Object.values(await readCorpora(dataDirectory))
    .flat()
    .filter(isFlagged)) {
    console.log(`${computeQualityFlags(text, MIN_CHARS)}\t${label}`);
  }
}
