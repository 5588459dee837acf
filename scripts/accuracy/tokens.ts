// Token counts against OpenAI's tiktoken and js-tiktoken.
// `node scripts/accuracy/tokens.ts DIR --every-page` gives js-tiktoken the whole crawl, which takes minutes.
import { createRequire } from 'node:module';
import * as fc from 'fast-check';
import { getEncoding } from 'js-tiktoken';
import { normalize } from '../../src/text/normalize.ts';
import { createTokenCounter, ENCODINGS, type Encoding } from '../../src/text/tokens.ts';
import { edgeCaseText } from '../../test/support/text-properties.ts';
import { type AccuracyResult, readRows, runPeer } from './support.ts';

const GENERATED_TEXTS = 10_000;
/** Planes 4 to 13 are empty, and 15 and 16 private. */
const PLANES = [0, 1, 2, 3, 14];

export async function measure(dataDirectory: string, everyPage = false): Promise<AccuracyResult[]> {
  const pages = (await readRows<{ markdown: string }>(dataDirectory, 'crawl')).map((row) => normalize(row.markdown));
  const others = await Promise.all(
    ['language', 'formats/web'].map((name) => readRows<{ text: string }>(dataDirectory, name)),
  );
  const samplePages = (step: number): string[] => pages.filter((_, index) => everyPage || index % step === 0);
  const real = [...samplePages(4), ...others.flat().map((row) => row.text)];
  const generated = [
    ...(await fc.sample(edgeCaseText, { seed: 7, numRuns: GENERATED_TEXTS })),
    ...generateCodePointTexts(),
  ];
  return ENCODINGS.flatMap((encoding) => [
    compareWithTiktoken(encoding, real, generated),
    compareWithJsTiktoken(encoding, samplePages(100)),
  ]);
}

/** Each code point between letters, digits and punctuation, where a wrong class would move a split; 16 to a text. */
function* generateCodePointTexts(): Iterable<string> {
  for (const plane of PLANES) {
    for (let first = plane << 16; first < (plane + 1) << 16; first += 16) {
      const characters = Array.from({ length: 16 }, (_, offset) => String.fromCodePoint(first + offset));
      yield characters.map((character) => `a${character}the${character}.the 1${character}234`).join(' ');
    }
  }
}

function compareWithTiktoken(encoding: Encoding, real: string[], generated: string[]): AccuracyResult {
  const description = `Tokens, ${encoding}: tiktoken on ${real.length} real and ${generated.length} generated texts`;
  const texts = [...real, ...generated].map((text) => text.toWellFormed());
  const { bpe_ranks: ranks } = createRequire(import.meta.url)(`js-tiktoken/ranks/${encoding}`);
  const expected = runPeer<number[]>('tiktoken', 'tokens-tiktoken.py', { encoding, ranks, texts });
  if (!expected)
    return {
      description: description,
      measuredValue: 'not run (PYTHON does not have tiktoken)',
      target: 'exact',
      met: undefined,
    };
  return compareCounts(description, encoding, texts, expected);
}

function compareWithJsTiktoken(encoding: Encoding, pages: string[]): AccuracyResult {
  const tokenizer = getEncoding(encoding);
  const expected = pages.map((page) => tokenizer.encode(page, [], []).length);
  return compareCounts(`Tokens, ${encoding}: js-tiktoken on ${pages.length} crawl pages`, encoding, pages, expected);
}

function compareCounts(description: string, encoding: Encoding, texts: string[], expected: number[]): AccuracyResult {
  const counts = texts.map(createTokenCounter(encoding));
  const mismatchCount = counts.filter((count, index) => count !== expected[index]).length;
  const total = counts.reduce((sum, count) => sum + count);
  return {
    description: description,
    measuredValue: `${mismatchCount} counts differ (${total} tokens)`,
    target: 'exact',
    met: mismatchCount === 0,
  };
}

if (import.meta.main) {
  for (const { description, measuredValue, met } of await measure(
    process.argv[2],
    process.argv.includes('--every-page'),
  )) {
    console.log(`${met ? 'met' : 'MISSED'}\t${description}: ${measuredValue}`);
  }
}
