import { type Cluster, cleanRecords } from '../../dist/index.js';
import { Random } from '../../src/util/random.ts';
import { readJson } from '../../test/support/cli.ts';
import { getPageText, writeCorpus } from './corpora.ts';
import type { EntryPoints } from './entry-points.ts';
import { compareTimings, printHeader, printRow } from './timing.ts';

const LENGTH = 200_000;
const RUNS = {
  'One letter': 'a',
  Digits: '1234567890',
  Spaces: ' ',
  '`a@`': 'a@',
  Colons: ':',
  Backticks: '`',
  'Combining marks': '\u0301\u0323',
  Chinese: '图书馆将在下个月延长开放时间',
};
const TEMPLATE_PAGES = 50_000;
const PAGE_WORDS = 300;
const PLANTED_COUNT = 200;

/** One record of each kind through every stage, in this process, once the vocabulary is loaded. */
export async function timeLongRuns(): Promise<void> {
  const options = { pii: 'mask', chunking: true, chunkMaxTokens: 512 } as const;
  await cleanRecords(['The first run loads the vocabulary and the language model.'], options);
  printHeader('200,000 characters of', 'Seconds, all stages');
  for (const [name, unit] of Object.entries(RUNS)) {
    const started = performance.now();
    await cleanRecords([`x${unit.repeat(LENGTH).slice(0, LENGTH - 2)}x`], options);
    printRow(name, ((performance.now() - started) / 1000).toFixed(2));
  }
}

export async function timeTemplates(
  pages: Parameters<typeof getPageText>[0][],
  entryPoints: EntryPoints,
  directory: string,
): Promise<void> {
  const random = new Random();
  const vocabulary = [
    ...new Set(pages.slice(0, 500).flatMap((page) => getPageText(page).match(/\b[a-z]{3,9}\b/g) ?? [])),
  ];
  const generateWords = (count: number): string =>
    Array.from({ length: count }, () => vocabulary[random.nextInt(vocabulary.length)]).join(' ');
  printHeader('50,000 pages', 'Seconds', `Of ${PLANTED_COUNT} copies planted last, found`, 'Other pages removed');
  const createTemplate = (jaccard: number): (() => string) => {
    const sharedCount = Math.round((PAGE_WORDS * 2 * jaccard) / (1 + jaccard));
    const template = generateWords(sharedCount);
    return () => `${template} ${generateWords(PAGE_WORDS - sharedCount)}`;
  };
  const [start, end] = [generateWords(PAGE_WORDS / 2), generateWords(PAGE_WORDS / 2 - 4)];
  const families: Record<string, (index: number) => string> = {
    Unrelated: createTemplate(0),
    'Jaccard 0.5': createTemplate(0.5),
    'Jaccard 0.75': createTemplate(0.75),
    'Variants in model and price': (index) => `${start} Model X${index} costs ${random.nextInt(900)}. ${end}`,
  };
  for (const [name, createPage] of Object.entries(families)) {
    const texts = Array.from({ length: TEMPLATE_PAGES }, (_, index) => createPage(index));
    for (let i = 0; i < PLANTED_COUNT; i++)
      texts.push(`${texts[(i * TEMPLATE_PAGES) / PLANTED_COUNT]} ${generateWords(2)}`);
    const corpus = await writeCorpus(
      directory,
      'Template',
      texts.map((text) => ({ text })),
    );
    const outdir = entryPoints.getEmptyPath();
    const { run } = await compareTimings(1, { run: () => entryPoints.timeCommand(corpus, {}, 1, outdir) });
    const removed: number[] = readJson(`${outdir}/clusters.json`).flatMap(({ duplicates }: Cluster) =>
      duplicates.map(({ record_id }) => Number(record_id)),
    );
    const found = removed.filter((position) => position >= TEMPLATE_PAGES).length;
    printRow(name, run.wall.toFixed(1), found, removed.length - found);
  }
}
