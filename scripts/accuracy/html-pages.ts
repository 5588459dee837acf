// The WCXB pages, their split into training and held-out pages, and the benchmark's word-level score.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, zstdDecompressSync } from 'node:zlib';
import { runPeer } from './support.ts';

export interface LabelledPage {
  url: string;
  page_type: string;
  title: string;
  main_content: string;
  html: string;
}

/** Returns a byte that depends only on the host of `url`, so that no site is on both sides of a split. */
export const hashHost = (url: string): number =>
  hash('sha256', (URL.parse(url)?.hostname ?? '').replace(/^www\./, ''), 'buffer')[0];

export function* readPages(dataDirectory: string, split: 'training' | 'held-out'): Generator<LabelledPage> {
  const bytes = zstdDecompressSync(readFileSync(join(dataDirectory, 'html-pages.jsonl.zst')), {
    params: { [constants.ZSTD_d_windowLogMax]: 31 },
  });
  for (let start = 0, end = bytes.indexOf(10); end >= 0; start = end + 1, end = bytes.indexOf(10, start)) {
    const page: LabelledPage = JSON.parse(bytes.toString('utf8', start, end));
    if ((hashHost(page.url) % 4 === 0) === (split === 'held-out')) yield page;
  }
}

/** Matches Python's `\w+` on lower-cased text, which WCXB uses. */
export const splitWords = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** The F1 score of the two multisets of words. */
export function computeWordF1(actualWords: string[], expectedWords: string[]): number {
  if (actualWords.length + expectedWords.length === 0) return 1;
  const remainingCounts = new Map<string, number>();
  for (const word of expectedWords) remainingCounts.set(word, (remainingCounts.get(word) ?? 0) + 1);
  let overlap = 0;
  for (const word of actualWords) {
    const count = remainingCounts.get(word);
    if (!count) continue;
    remainingCounts.set(word, count - 1);
    overlap++;
  }
  return (2 * overlap) / (actualWords.length + expectedWords.length);
}

/** Undefined unless `PYTHON` names an interpreter that has trafilatura. */
export const runTrafilatura = (pages: LabelledPage[]): { texts: string[]; cpuSeconds: number } | undefined =>
  runPeer(
    'trafilatura',
    'html-trafilatura.py',
    pages.map(({ html }) => html),
  );
