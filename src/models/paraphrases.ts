import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readConversation } from '../chat/index.ts';
import { writeFileAtomically } from '../io/sinks/output-file.ts';
import { hashHex } from '../text/hash.ts';
import { ParsedText } from '../text/parsed-text.ts';
import { collectStrings, type JsonObject } from '../toolkit/rows/json-values.ts';
import { roundTo } from '../toolkit/rows/scores.ts';
import type { Benchmark, BenchmarkItem } from '../toolkit/select/decontaminate/items.ts';
import type { Paraphrase } from '../toolkit/select/decontaminate.ts';
import type { Embedder, Embedding } from './embedder.ts';
import type { PreparationProgress } from './options.ts';
import { VectorIndex } from './vector-index.ts';

/** A shorter question, such as "Which of these is true?", is indexed only with its choices. */
const MIN_QUESTION_WORDS = 8;

/** Builds a vector index of the benchmark items. Their embeddings are cached in `cacheDirectory`. */
export async function createParaphraseFinder(
  embedder: Embedder,
  benchmarks: Benchmark[],
  threshold: number,
  cacheDirectory: string | undefined,
  onPreparation?: (progress: PreparationProgress) => void,
): Promise<(rows: JsonObject[], onProgress: (fraction: number) => void) => Promise<(Paraphrase | undefined)[]>> {
  const index = new VectorIndex();
  const indexed: { benchmark: string; item: string }[] = [];
  for (const { name, items } of benchmarks) {
    const entries = items.flatMap((item) => getItemVariants(item).map((text) => ({ text, item: item.id })));
    const texts = entries.map(({ text }) => text);
    const onProgress = (fraction: number): void => onPreparation?.({ step: `Embedding ${name}`, share: fraction });
    (await embedWithCache(embedder, texts, cacheDirectory, onProgress)).forEach((vector, position) => {
      if (vector && !index.findOrAdd(vector, 1)) indexed.push({ benchmark: name, item: entries[position].item });
    });
    embedder.assertAnyEmbedded(`the benchmark ${name}`);
    // The report counts input rows only, and must not depend on whether the benchmark embeddings were cached.
    embedder.resetCounts();
  }

  return async (rows, onProgress) => {
    const texts = rows.map(getRequestTexts);
    const embeddings = (await embedder.embed(texts.flat(), onProgress)).values();
    return texts.map((requests) => {
      let best: Paraphrase | undefined;
      for (const _ of requests) {
        const vector = embeddings.next().value;
        const match = vector && index.find(vector, best?.similarity ?? threshold);
        if (match) best = { ...indexed[match.id], similarity: match.similarity };
      }
      return best && { ...best, similarity: roundTo(best.similarity, 4) };
    });
  };
}

/** The user turns of a conversation, or the multi-word strings of any other row. */
function getRequestTexts(row: JsonObject): string[] {
  const turns = readConversation(row)?.turns.filter(({ role }) => role === 'user');
  return turns?.map(({ text }) => text) ?? collectStrings(row).filter((text) => /\S\s+\S/.test(text));
}

/** Training rows quote a multiple-choice question both with its choices and without. */
function getItemVariants({ text, choices }: BenchmarkItem): string[] {
  if (!choices) return [text];
  const withChoices = [text, ...choices].join('\n');
  return new ParsedText(text).wordCount < MIN_QUESTION_WORDS ? [withChoices] : [text, withChoices];
}

/** The cache file holds the concatenated vectors, with a zero vector for a text without an embedding. */
async function embedWithCache(
  embedder: Embedder,
  texts: string[],
  cacheDirectory: string | undefined,
  onProgress: (fraction: number) => void,
): Promise<Embedding[]> {
  const path =
    cacheDirectory && join(cacheDirectory, `${hashHex(JSON.stringify([embedder.model.version, texts]), 32)}.vectors`);
  if (path && existsSync(path)) {
    const values = new Float32Array(new Uint8Array(await readFile(path)).buffer);
    const width = values.length / texts.length;
    const vectors = texts.map((_, position) => values.subarray(position * width, (position + 1) * width));
    return vectors.map((vector) => (vector.some(Boolean) ? vector : undefined));
  }
  const vectors = await embedder.embed(texts, onProgress);
  const width = vectors.find(Boolean)?.length;
  if (path && width) {
    const zeroVector = new Float32Array(width);
    await writeFileAtomically(path, Buffer.concat(vectors.map((vector = zeroVector) => new Uint8Array(vector.buffer))));
  }
  return vectors;
}
