// Deduplicates 100,000 real embeddings with the graph index, and checks a sample of its answers against all pairs.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Embedder } from '../../src/models/embedder.ts';
import { similarity, VectorIndex } from '../../src/models/vector-index.ts';
import { exitWithUsage, readRows } from './common.ts';

const COUNT = 100_000;
const CHECK_EVERY = 20;
const PHRASE = /\b[A-Z][a-z]*(?: [A-Za-z',-]+){4,13}/g;

const [dataDirectory, vectorsFile, threshold = '0.85'] = process.argv.slice(2);
if (!vectorsFile)
  exitWithUsage('npm run check:vector-index -- DATA_DIR VECTORS_FILE [THRESHOLD] (the file is made on the first run)');

if (!existsSync(vectorsFile)) {
  const phrases = new Set<string>();
  for (const { markdown, metadata } of await readRows(join(dataDirectory, 'crawl.jsonl.gz'))) {
    if (!(metadata as { languageCode: string }).languageCode.startsWith('en')) continue;
    for (const [phrase] of (markdown as string).matchAll(PHRASE)) phrases.add(phrase);
  }
  await using embedder = await Embedder.load({});
  const vectors = await embedder.embed([...phrases].slice(0, COUNT));
  writeFileSync(vectorsFile, Buffer.concat(vectors.map((vector) => new Uint8Array((vector as Float32Array).buffer))));
}

const values = new Float32Array(readFileSync(vectorsFile).buffer);
const width = values.length / COUNT;
const index = new VectorIndex();
const kept: Float32Array[] = [];
const sampled: { vector: Float32Array; keptBefore: number }[] = [];
const started = process.cpuUsage();
for (let seen = 1; seen <= COUNT; seen++) {
  const vector = values.subarray((seen - 1) * width, seen * width);
  if (!index.findOrAdd(vector, Number(threshold))) {
    if (kept.length % CHECK_EVERY === 0) sampled.push({ vector, keptBefore: kept.length });
    kept.push(vector);
  }
  if (![COUNT / 4, COUNT / 2, COUNT].includes(seen)) continue;
  const { user, system } = process.cpuUsage(started);
  const perVector = Math.round(index.comparisonCount / seen);
  console.log(`${seen} vectors: ${((user + system) / 1e6).toFixed(1)} s of CPU, ${perVector} comparisons for each`);
}

const missed = sampled.filter(({ vector, keptBefore }) =>
  kept.slice(0, keptBefore).some((other) => similarity(vector, other) >= Number(threshold)),
).length;
const found = COUNT - kept.length;
const recall = found / (found + (missed * kept.length) / sampled.length);
console.log(
  `${found} duplicates found; ${missed} of ${sampled.length} kept vectors were missed ones: recall ${recall.toFixed(4)}`,
);
console.log(`Peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
if (recall < 0.99) process.exitCode = 1;
