import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseRow } from '../../src/io/row.ts';
import { OutputFile } from '../../src/io/sinks/output-file.ts';
import { openSource } from '../../src/io/sources/open-source.ts';
import { detectPreset } from '../../src/pipeline/input/presets.ts';
import { Random } from '../../src/util/random.ts';

export interface Corpus {
  name: string;
  file: string;
  /** The same records as plain JSONL, which the stand-in serves as a dataset. */
  plain: string;
  preset: string;
  records: number;
  megabytes: number;
}

interface Page {
  url?: string;
  markdown?: string;
  text?: string;
}

const SHORT_RECORDS = 200_000;
const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;

export const getPageText = (page: Page): string => page.markdown || page.text || '';

export async function readPages(file: string): Promise<Page[]> {
  await using source = await openSource(file);
  return (await Array.fromAsync(source.readRows())).flat().map((row) => parseRow(row) as Page);
}

export async function writeCorpus(directory: string, name: string, pages: Iterable<Page>): Promise<Corpus> {
  await using file = await OutputFile.open(join(directory, `${name.replace(/\W+/g, '-')}.jsonl`));
  let [records, preset] = [0, 'generic'];
  for (const page of pages) {
    if (records++ === 0) preset = detectPreset(page, {});
    file.writeLine(JSON.stringify(page));
  }
  await file.commit();
  return { name, file: file.path, plain: file.path, preset, records, megabytes: statSync(file.path).size / 1e6 };
}

/** Shuffles the words of each line without a fence, so that a copy of a page is no duplicate of it. */
const shuffleWords = (text: string, random: Random): string =>
  text.replace(/^( *)([^\n]+)/gm, (line, indent: string, words: string) =>
    /```|~~~/.test(line) ? line : indent + random.shuffle(words.split(' ')).join(' '),
  );

function* generateTenfold(pages: Page[]): Generator<Page> {
  const random = new Random();
  for (let copy = 0; copy < 10; copy++) {
    for (const page of pages)
      yield {
        url: `${page.url}?${copy}`,
        text: copy === 0 ? getPageText(page) : shuffleWords(getPageText(page), random),
      };
  }
}

/** Slices of the corpus, 3,600 characters each. Beyond the first pass their words are shuffled. */
export function* generateEqualPages(pages: Page[], count: number): Generator<Page> {
  const random = new Random();
  // Without the sticky flag, the pattern is tried again at each character of a page's remainder.
  const slices = pages.flatMap((page) => getPageText(page).match(/.{3600}/gsuy) ?? []);
  for (let i = 0; i < count; i++) {
    const text = slices[i % slices.length];
    yield {
      url: `https://example.com/docs/section-${i % 97}/page-${i}`,
      text: i < slices.length ? text : shuffleWords(text, random),
    };
  }
}

const findShortLines = (pages: Page[]): string[] =>
  pages.flatMap((page) => getPageText(page).match(/^\p{L}.{60,300}$/gmu) ?? []).map((line) => line.toWellFormed());

/** Lines of the corpus with their words shuffled, so that nearly all are distinct and take an entry in the index. */
export function* generateShortRecords(pages: Page[], count: number, seed: number): Generator<Page> {
  const random = new Random(seed);
  const lines = findShortLines(pages);
  for (let i = 0; i < count; i++) yield { text: shuffleWords(lines[i % lines.length], random) };
}

/** Each corpus is written on first use. */
export function createCorpusLoaders(
  file: string,
  pages: Page[],
  directory: string,
): Record<string, () => Promise<Corpus>> {
  const sample = resolve(import.meta.dirname, '../../sample/sample.jsonl');
  const getShortRecords = (): Page[] =>
    findShortLines(pages)
      .slice(0, SHORT_RECORDS)
      .map((text) => ({ text }));
  const isCjk = (page: Page): boolean => (getPageText(page).match(CJK)?.length ?? 0) > getPageText(page).length / 10;
  const loaders = {
    sample: async () => writeCorpus(directory, 'Bundled sample', await readPages(sample)),
    corpus: async () => ({ ...(await writeCorpus(directory, 'Corpus', pages)), file: resolve(file) }),
    short: () => writeCorpus(directory, 'Short records', getShortRecords()),
    cjk: () => writeCorpus(directory, 'Chinese and Japanese', pages.filter(isCjk)),
    tenfold: () => writeCorpus(directory, 'Ten times the corpus', generateTenfold(pages)),
  };
  const cache = new Map<string, Promise<Corpus>>();
  return Object.fromEntries(
    Object.entries(loaders).map(([name, load]) => [name, () => cache.getOrInsertComputed(name, load)]),
  );
}
