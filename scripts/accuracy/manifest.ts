// Plans crawl-week2 against crawl-week1, by page and by chunk.
import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { ManifestRow } from '../../src/manifest/run.ts';
import { cleanRecords } from '../../src/run/local.ts';
import { countCodePoints } from '../../src/text/code-points.ts';
import type { AccuracyResult } from './support.ts';

const SIZE = 1500;
const OVERLAP = 150;
const MAX_CHUNK_RATIO = 1.35;
/** Regression bounds: just beyond the measured values, so that a change to the chunker cannot make them worse. */
const REGRESSION_BOUNDS = { minSavedFraction: 0.575, maxRatioAtAnyCharacter: 1.45 };

async function readWeek(dataDirectory: string, week: number): Promise<object[]> {
  const lines = gunzipSync(await readFile(join(dataDirectory, `crawl-week${week}.jsonl.gz`)))
    .toString()
    .split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Plans each week in order and returns the rows of the last. */
async function planWeeks(weeks: object[][], chunking: boolean): Promise<ManifestRow[]> {
  await using store = await mkdtempDisposable(join(tmpdir(), 'manifest-accuracy-'));
  const options = {
    preset: 'website-content-crawler',
    completeSnapshot: true,
    manifestStore: store.path,
    chunking,
  } as const;
  let rows: ManifestRow[] = [];
  for (const records of weeks) ({ rows } = await cleanRecords(records, { mode: 'manifest', ...options }));
  return rows;
}

/** Fills each chunk as far as it can. With `atBreaks` it backs off to a paragraph or line break, as common splitters do. */
function countFixedSizeChunks(text: string, atBreaks: boolean): number {
  if (!atBreaks) return Math.max(1, Math.ceil((countCodePoints(text) - OVERLAP) / (SIZE - OVERLAP)));
  let count = 1;
  for (let start = 0; text.length - start > SIZE; count++) {
    const window = text.slice(start, start + SIZE);
    const breaks = ['\n\n', '\n'].map((mark) => window.lastIndexOf(mark));
    start += (breaks.find((index) => index >= SIZE / 4) ?? SIZE) - OVERLAP;
  }
  return count;
}

const computeSum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

export async function measure(dataDirectory: string): Promise<AccuracyResult[]> {
  const weeks = [await readWeek(dataDirectory, 1), await readWeek(dataDirectory, 2)];
  const expected: Record<string, number> = JSON.parse(
    await readFile(join(dataDirectory, 'crawl-weeks.expected.json'), 'utf8'),
  ).counts;

  const pages = await planWeeks(weeks, false);
  const filterByState = (state: string): ManifestRow[] => pages.filter((row) => row.state === state);
  const counts: Record<string, number> = {
    new: filterByState('new').length,
    changed: filterByState('changed').length,
    unchanged: filterByState('unchanged').length,
    removed: filterByState('removed').filter((row) => row.moved_to === null).length,
    renamed: filterByState('moved').length,
  };
  const describe = (stateCounts: Record<string, number>): string =>
    Object.keys(counts)
      .map((name) => `${stateCounts[name]} ${name}`)
      .join(', ');

  const chunks = (await planWeeks(weeks, true)).filter((row) => row.tokens !== null);
  const changed = new Set(filterByState('changed').map((row) => row.source_id));
  const changedChunks = chunks.filter((row) => changed.has(row.source_id));
  const toEmbed = new Map(
    changedChunks.filter((row) => !row.embedding_reusable).map((row) => [row.content_hash, row.tokens ?? 0]),
  );
  const [needed, all] = [computeSum(toEmbed.values()), computeSum(changedChunks.map((row) => row.tokens ?? 0))];
  const saved = 1 - needed / all;

  const before = new Map((await planWeeks([weeks[0]], false)).map((row) => [row.source_id, row.text ?? '']));
  const shifted = changedChunks.filter(
    (row) => !row.embedding_reusable && before.get(row.source_id)?.includes(row.text ?? ''),
  );
  const shiftedFraction = computeSum(shifted.map((row) => row.tokens ?? 0)) / all;

  const texts = (await planWeeks([weeks[1]], false)).map((row) => row.text ?? '');
  const compareChunkCounts = (description: string, atBreaks: boolean): AccuracyResult => {
    const bySize = computeSum(texts.map((text) => countFixedSizeChunks(text, atBreaks)));
    const ratio = chunks.length / bySize;
    const measuredValue = `${ratio.toFixed(2)} times (${chunks.length} against ${bySize})`;
    const maxRatio = atBreaks ? MAX_CHUNK_RATIO : REGRESSION_BOUNDS.maxRatioAtAnyCharacter;
    return {
      description,
      measuredValue,
      target: `${atBreaks ? '' : 'regression bound: '}at most ${maxRatio}`,
      met: ratio <= maxRatio,
    };
  };

  return [
    {
      description: 'Manifest: pages of week 2 by state',
      measuredValue: describe(counts),
      target: describe(expected),
      met: describe(counts) === describe(expected),
    },
    {
      description: 'Manifest: tokens saved against re-embedding every changed page',
      measuredValue: `${(saved * 100).toFixed(1)}% (${needed} of ${all} to embed; ${(shiftedFraction * 100).toFixed(1)}% only because a cut moved)`,
      target: `regression bound: ${(REGRESSION_BOUNDS.minSavedFraction * 100).toFixed(1)}% or more`,
      met: saved >= REGRESSION_BOUNDS.minSavedFraction,
    },
    compareChunkCounts('Chunks against cutting by size at the last paragraph or line break', true),
    compareChunkCounts('Chunks against cutting by size at any character', false),
  ];
}
