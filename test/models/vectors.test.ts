import assert from 'node:assert/strict';
import { test } from 'node:test';
import { selectDiverse } from '../../src/models/diversity.ts';
import { similarity, VectorIndex } from '../../src/models/vector-index.ts';
import { Random } from '../../src/util/random.ts';

const random = new Random(7);

function createUnitVector(width, near = new Float32Array(width), spread = 1) {
  const values = near.map((value) => value + spread * (random.nextFloat() - 0.5));
  const length = Math.hypot(...values);
  return values.map((value) => value / length);
}

test('the index finds planted neighbors, has no false matches, and does not compare all pairs', () => {
  const index = new VectorIndex();
  const topics = Array.from({ length: 50 }, () => createUnitVector(30));
  const vectors = Array.from({ length: 4000 }, (_, id) => createUnitVector(30, topics[id % topics.length], 0.6));
  for (const vector of vectors) assert.equal(index.findOrAdd(vector, 0.97), undefined);
  index.comparisonCount = 0;
  const found = vectors
    .slice(0, 500)
    .filter((vector, id) => index.find(createUnitVector(30, vector, 0.1), 0.97)?.id === id);
  assert.ok(found.length >= 495, `${found.length} found`);
  assert.ok(index.comparisonCount / 500 < vectors.length / 4, `${index.comparisonCount} comparisons`);
});

test('lazy selection equals exhaustive selection, and embeds fewer rows', async () => {
  const vectors = Array.from({ length: 400 }, () => createUnitVector(12));
  const scores = vectors.map((_, rank) => -Math.floor(rank / 3));
  for (const weight of [0.1, 0.5, 1]) {
    const expected = [];
    const computePriority = (rank) =>
      (1 - weight) * (1 - scores.indexOf(scores[rank]) / 399) +
      weight * (1 - Math.max(0, ...expected.map((other) => similarity(vectors[rank], vectors[other]))));
    while (expected.length < 40) {
      const values = vectors.map((_, rank) => (expected.includes(rank) ? -1 : computePriority(rank)));
      expected.push(values.indexOf(Math.max(...values)));
    }
    let embedded = 0;
    const embed = async (first, end) => {
      embedded = end;
      return vectors.slice(first, end);
    };
    assert.deepEqual(await selectDiverse(scores, 40, weight, embed), expected);
    assert.equal(embedded < 200, weight === 0.1);
  }
});
