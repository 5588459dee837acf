import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { hashHex } from '../../src/text/hash.ts';
import { computeMinHash, SIGNATURE_LENGTH } from '../../src/text/minhash.ts';
import { computeWordHashes } from '../../src/text/parsed-text.ts';
import { assertWordsMatchReference, edgeCaseText } from '../support/text-properties.ts';

function estimateSimilarity(a, b) {
  const [first, second] = [computeMinHash(a), computeMinHash(b)];
  return first.filter((value, lane) => value === second[lane]).length / SIGNATURE_LENGTH;
}

const generateWords = (prefix, from, to) =>
  Array.from({ length: to - from }, (_, n) => `${prefix}${from + n}`).join(' ');

test('words are runs of letters, marks and digits, or single characters of unspaced scripts', async () => {
  assert.deepEqual(
    computeWordHashes("it's v2.0, 東京タワーof ไทย"),
    computeWordHashes('it s v2 0 東 京 タ ワ ー of ไ ท ย'),
  );
  assert.equal(computeWordHashes('हिन्दी 한국어 naïve').length, 3);
  await fc.assert(fc.property(edgeCaseText, assertWordsMatchReference), { seed: 1, numRuns: 500 });
});

test('letter case does not matter in any alphabet', () => {
  assert.deepEqual(
    computeWordHashes('Straße οδός Привет İzmir ırmak'),
    computeWordHashes('STRASSE ΟΔΌΣ ПРИВЕТ izmir IRMAK'),
  );
  const text = 'The ferry leaves the north pier at noon.';
  assert.equal(estimateSimilarity(text, text.toUpperCase()), 1);
});

test('a text of under five words is one shingle, and one without words has no signature', () => {
  assert.equal(estimateSimilarity('Reset password', 'Cancel order'), 0);
  assert.equal(estimateSimilarity('Reset password', 'password reset'), 0);
  assert.equal(estimateSimilarity('Reset password', 'reset  password!'), 1);
  assert.equal(computeMinHash('?! --- 😀'), undefined);
});

test('a short Chinese text is near its copy with one character changed', () => {
  const text =
    '社区图书馆将在下个月延长开放时间，方便居民在下班以后借阅图书。馆内新增了儿童阅览区和自习室，并且提供免费的无线网络。读者可以通过网站预约座位，也可以在服务台办理借书证。每位读者一次最多可以借十本书，借期为三十天。如果需要续借，请在到期之前登录账户提交申请。周末还会举办讲座和手工活动，欢迎家长带孩子一起参加。';
  assert.ok(estimateSimilarity(text, text.replace('十本', '八本')) >= 0.85);
});

test('four changed words in a hundred are not near', () => {
  const text = generateWords('w', 1, 101);
  assert.ok(estimateSimilarity(text, text.replace(/w[2468]0\b/g, 'x$&')) < 0.85);
});

test('the signature of a long text covers all of it', () => {
  // Repeating a text adds only the four shingles across the boundary.
  const part = `${generateWords('w', 0, 3000)} `;
  assert.equal(estimateSimilarity(part.repeat(2), part.repeat(40)), 1);
  assert.ok(estimateSimilarity(part.repeat(40), part.repeat(40) + generateWords('x', 0, 3000)) < 0.7);
});

for (const [shingles, shift] of [
  [12, 1],
  [200, 16],
  [200, 67],
  [3000, 500],
]) {
  const jaccard = (shingles - shift) / (shingles + shift);
  test(`estimates ${jaccard.toFixed(2)} on ${shingles} shingles without bias and with binomial variance`, () => {
    const pairs = shingles > 1000 ? 150 : 600;
    const errors = Array.from({ length: pairs }, (_, pair) => {
      const [a, b] = [0, shift].map((from) => generateWords(`p${pair}w`, from, from + shingles + 4));
      return estimateSimilarity(a, b) - jaccard;
    });
    const variance = (jaccard * (1 - jaccard)) / SIGNATURE_LENGTH;
    const bias = errors.reduce((sum, error) => sum + error) / pairs;
    const varianceRatio = errors.reduce((sum, error) => sum + error ** 2, 0) / pairs / variance;
    assert.ok(Math.abs(bias) < 3 * Math.sqrt(variance / pairs), `bias ${bias}`);
    assert.ok(Math.abs(varianceRatio - 1) < 3 * Math.sqrt(2 / pairs), `variance ratio ${varianceRatio}`);
  });
}

test('signatures stay the same from release to release, since indexes save them', () => {
  assert.equal(
    hashHex(computeMinHash('The ferry leaves the north pier at noon. 渡轮中午出发。').join(), 16),
    '26e8fae75e2cf746',
  );
});
