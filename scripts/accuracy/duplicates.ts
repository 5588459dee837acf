import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '../../src/util/random.ts';
import { computeAllPairs, computeJaccard, splitWords, WORD } from './jaccard.ts';
import { cleanToRows, formatPercent, type Page, SITES } from './pages.ts';
import { type AccuracyResult, readRows, runPeer } from './support.ts';

const THRESHOLDS = [0.7, 0.85];
const MARGIN = 0.07;
const CRAWLER = { preset: 'website-content-crawler' } as const;

export async function measure(dataDir: string): Promise<AccuracyResult[]> {
  const pages = await readRows<Page>(dataDir, 'crawl');
  const sitePages = (await Promise.all(SITES.map((site) => readRows<Page>(dataDir, site)))).flat();
  return [
    ...(await measureAgainstJaccard(pages)),
    ...(await measurePlantedCopies(pages)),
    await measureIndexedRuns(pages),
    await measureRecall('the crawl', pages, 0.65),
    await measureRecall('both Apache releases', sitePages, 0.85),
    await measureToolExamples(dataDir),
  ];
}

/** Exact copies are left out: they would inflate both scores. */
async function measureAgainstJaccard(pages: Page[]): Promise<AccuracyResult[]> {
  const texts = (await cleanToRows(pages, { ...CRAWLER, nearDedup: false })).flatMap((row) =>
    row.kept ? (row.text as string) : [],
  );
  const similarity = computeAllPairs(texts);
  const peer = runPeer<boolean[][]>('datasketch', 'duplicates-datasketch.py', {
    words: texts.map(splitWords),
    thresholds: THRESHOLDS,
  });

  function scoreRemovals(removed: boolean[], threshold: number) {
    let [expectedCount, caughtCount, correctCount] = [0, 0, 0];
    removed.forEach((isRemoved, later) => {
      let best = 0;
      for (let earlier = 0; earlier < later; earlier++)
        if (!removed[earlier]) best = Math.max(best, similarity(later, earlier));
      if (best >= threshold + MARGIN)
        [expectedCount, caughtCount] = [expectedCount + 1, caughtCount + Number(isRemoved)];
      if (isRemoved && best >= threshold - MARGIN) correctCount++;
    });
    const count = removed.filter(Boolean).length;
    const text = `${formatPercent(caughtCount, expectedCount)} of ${expectedCount} caught, ${formatPercent(correctCount, count)} of ${count} removals right`;
    return { recall: caughtCount / expectedCount, precision: correctCount / count, text };
  }

  const results: AccuracyResult[] = [];
  for (const [i, threshold] of THRESHOLDS.entries()) {
    const ownScore = scoreRemovals(
      (await cleanToRows(texts, { nearDupThreshold: threshold, keepVariants: false })).map((row) => !row.kept),
      threshold,
    );
    const peerScore = peer && scoreRemovals(peer[i], threshold);
    results.push({
      description: `Similarity alone at ${threshold}`,
      measuredValue: `${ownScore.text}; datasketch: ${peerScore?.text ?? 'not run'}`,
      target: '99% and 99%, and no worse than datasketch',
      met:
        ownScore.recall >= Math.max(0.99, peerScore?.recall ?? 0) &&
        ownScore.precision >= Math.max(0.99, peerScore?.precision ?? 0),
    });
  }
  return results;
}

const splitSentences = (text: string): string[] => text.split(/(?<=\.\s|[。\n])/);

/** Another first heading or another number makes a variant by definition, so the edits leave those alone. */
const splitAfterHeading = (text: string): [head: string, body: string] => {
  const heading = /^#{1,6} .*\n/m.exec(text);
  const end = heading ? heading.index + heading[0].length : 0;
  return [text.slice(0, end), text.slice(end)];
};

function changeWord(text: string, pick: (count: number) => number): string {
  const words = [...text.matchAll(WORD)].filter(([word]) => !/\p{N}/u.test(word));
  const { index, 0: word } = words[pick(words.length)];
  return `${text.slice(0, index)}zebra${text.slice(index + word.length)}`;
}

const EDITS: ((text: string, pick: (count: number) => number, createForeignSentence: string) => string)[] = [
  (text, pick, createForeignSentence) =>
    splitSentences(text)
      .toSpliced(pick(splitSentences(text).length), 0, ` ${createForeignSentence} `)
      .join(''),
  (text, pick) =>
    splitSentences(text)
      .toSpliced(pick(splitSentences(text).length), 1)
      .join(''),
  (text, pick) => text.slice(0, -10 - pick(90)),
  changeWord,
  (text) => text.toUpperCase().replaceAll(' ', '  ').replaceAll('\n', '\n\n'),
];

export async function measurePlantedCopies(pages: Page[]): Promise<AccuracyResult[]> {
  const random = new Random(7);
  const pick = (count: number): number => random.nextInt(count);
  const results: AccuracyResult[] = [];
  for (const language of ['en', 'zh', 'ja', 'th']) {
    const languagePages = pages.filter((page) => page.metadata.languageCode.startsWith(language)).slice(0, 400);
    const rows = await cleanToRows(languagePages, {
      ...CRAWLER,
      nearDupThreshold: 0.5,
      keepVariants: false,
      languages: [language],
    });
    const texts = rows
      .flatMap((row) =>
        row.kept && splitWords(splitAfterHeading(row.text as string)[1]).length >= 300 ? (row.text as string) : [],
      )
      .slice(0, 150);
    const createForeignSentence = (): string =>
      splitWords(texts[pick(texts.length)])
        .slice(100, 120)
        .join(language === 'en' ? ' ' : '');
    const countsByRange = { high: [0, 0], low: [0, 0] };
    for (const edit of EDITS) {
      const copies = (
        await cleanToRows(
          [
            ...texts,
            ...texts.map(splitAfterHeading).map(([head, body]) => head + edit(body, pick, createForeignSentence())),
          ],
          {},
        )
      ).slice(texts.length);
      copies.forEach((copy, i) => {
        const counts = countsByRange[computeJaccard(texts[i], copy.text as string) >= 0.92 ? 'high' : 'low'];
        counts[0] += Number(!copy.kept);
        counts[1]++;
      });
    }
    const { high, low } = countsByRange;
    results.push({
      description: `Planted near duplicates, ${language}`,
      measuredValue: `${formatPercent(high[0], high[1])} of ${high[1]} caught at Jaccard 0.92 or more; ${low[0]} of ${low[1]} below it`,
      target: '99%',
      met: high[0] / high[1] >= 0.99,
    });
  }
  return results;
}

async function measureIndexedRuns(pages: Page[]): Promise<AccuracyResult> {
  await using index = await mkdtempDisposable(join(tmpdir(), 'cleanllm-index-'));
  const singleRun = (await cleanToRows(pages, CRAWLER)).map((row) => row.kept);
  const third = Math.ceil(pages.length / 3);
  const indexedRuns: boolean[] = [];
  for (let start = 0; start < pages.length; start += third) {
    indexedRuns.push(
      ...(await cleanToRows(pages.slice(start, start + third), { ...CRAWLER, index: index.path })).map(
        (row) => row.kept,
      ),
    );
  }
  const different = singleRun.filter((kept, i) => kept !== indexedRuns[i]).length;
  return {
    description: 'The crawl in three runs with an index',
    measuredValue: `${different} of ${singleRun.length} records differ from one run`,
    target: 'none',
    met: different === 0,
  };
}

/** Exact duplicates are left out, since both rules remove them. */
async function measureRecall(name: string, pages: Page[], minFraction: number): Promise<AccuracyResult> {
  const countNearDuplicates = async (keepVariants: boolean): Promise<number> =>
    (await cleanToRows(pages, { ...CRAWLER, keepVariants })).filter((row) => row.reasons[0] === 'NEAR_DUPLICATE')
      .length;
  const [removedCount, similarCount] = [await countNearDuplicates(true), await countNearDuplicates(false)];
  return {
    description: `Near duplicates in ${name} that still go with keepVariants`,
    measuredValue: `${formatPercent(removedCount, similarCount)} of ${similarCount}`,
    target: `${100 * minFraction}%`,
    met: removedCount >= minFraction * similarCount,
  };
}

async function measureToolExamples(dataDir: string): Promise<AccuracyResult> {
  const records = await readRows<object>(dataDir, 'chat-shapes/bedrock-tools');
  const distinctCount = new Set(records.map((record) => JSON.stringify(record))).size;
  const keptCount = (await cleanToRows(records, { preset: 'chat' })).filter((row) => row.kept).length;
  return {
    description: 'Distinct Bedrock tool-use examples that are kept',
    measuredValue: `${keptCount} of ${distinctCount}`,
    target: 'all',
    met: keptCount === distinctCount,
  };
}
