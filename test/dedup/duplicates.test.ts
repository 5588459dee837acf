import assert from 'node:assert/strict';
import { test } from 'node:test';
import { computeBandLayout } from '../../src/dedup/bands.ts';
import { cleanRecords } from '../../src/index.ts';
import { cleanWithRejected, createNearCopy, generateText, summarizeDecisions } from '../support/generated-text.ts';

const getDecisions = async (records, options) => summarizeDecisions(await cleanWithRejected(records, options));

test('texts too short to shingle do not share a signature', async () => {
  assert.deepEqual(await getDecisions(['Reset password', 'Cancel order', 'Reset password']), [
    'kept',
    'kept',
    'EXACT_DUPLICATE 0',
  ]);
});

test('texts without words are never near duplicates', async () => {
  assert.deepEqual(await getDecisions(['!!!', '???', '!!!']), ['kept', 'kept', 'EXACT_DUPLICATE 0']);
});

test('a short Chinese near copy is caught', async () => {
  const text =
    '社区图书馆将在下个月延长开放时间，方便居民在下班以后借阅图书。馆内新增了儿童阅览区和自习室，并且提供免费的无线网络。读者可以通过网站预约座位，也可以在服务台办理借书证。每位读者一次最多可以借十本书，借期为三十天。如果需要续借，请在到期之前登录账户提交申请。周末还会举办讲座和手工活动，欢迎家长带孩子一起参加。';
  assert.deepEqual(await getDecisions([text, text.replace('家长', '家人')]), ['kept', 'NEAR_DUPLICATE 0']);
});

test('a candidate below the threshold is kept', async () => {
  const text = Array.from(
    { length: 100 },
    (_, i) => `w${String.fromCharCode(0x3b1 + (i % 10), 0x430 + Math.floor(i / 10))}`,
  ).join(' ');
  const copy = text.replace(/wα[вджз]/g, '$&x');
  assert.deepEqual(await getDecisions([text, copy]), ['kept', 'kept']);
  assert.deepEqual(await getDecisions([text, copy], { nearDupThreshold: 0.5 }), ['kept', 'NEAR_DUPLICATE 0']);
});

test('threshold 1 catches a copy in upper case', async () => {
  const text = 'The ferry leaves the north pier at noon.';
  const [, copy] = await cleanWithRejected([text, text.toUpperCase()], { nearDupThreshold: 1 });
  assert.deepEqual([copy.reasons, copy.similarity_estimate], [['NEAR_DUPLICATE'], 1]);
});

test('bands make a pair just above any threshold a candidate 99% of the time', () => {
  for (let threshold = 0.3; threshold <= 0.95; threshold += 0.01) {
    const { bands, bandLength } = computeBandLayout(threshold);
    assert.ok(bands * bandLength <= 128);
    assert.ok(1 - (1 - Math.min(1, threshold + 0.05) ** bandLength) ** bands >= 0.99, `${threshold}`);
  }
});

test('the first copy survives across a batch boundary', async () => {
  const texts = Array.from({ length: 502 }, (_, i) =>
    [0, 499, 500].includes(i) ? 'Bins are emptied on Monday.' : generateText(i, 12),
  );
  const rejected = (await cleanWithRejected(texts)).filter((row) => !row.kept);
  assert.deepEqual(
    rejected.map((row) => [row.record_id, row.duplicate_of, row.cluster_id]),
    [
      ['499', '0', 'c0'],
      ['500', '0', 'c0'],
    ],
  );
});

test('an exact copy of a near duplicate names the first of the group, and clusters.json lists all three', async () => {
  const texts = [generateText(1), createNearCopy(generateText(1)), createNearCopy(generateText(1))];
  const records = texts.map((text, i) => ({ text, key: `k${i}`, url: `https://example.com/${i}` }));
  const { rows, files } = await cleanRecords(records, { idField: 'key', includeRejectedInDataset: true });
  assert.deepEqual(summarizeDecisions(rows), ['kept', 'NEAR_DUPLICATE k0', 'EXACT_DUPLICATE k0']);
  const { similarity_estimate } = rows[1];
  assert.ok(similarity_estimate > 0.9);
  assert.deepEqual([rows[0].cluster_id, rows[1].language, rows[1].tokens], [null, null, null]);
  assert.deepEqual(JSON.parse(files['clusters.json']), [
    {
      cluster_id: 'c0',
      size: 3,
      first: { record_id: 'k0', url: 'https://example.com/0', kept: true },
      duplicates: [
        { record_id: 'k1', url: 'https://example.com/1', reason: 'NEAR_DUPLICATE', similarity_estimate },
        { record_id: 'k2', url: 'https://example.com/2', reason: 'EXACT_DUPLICATE', similarity_estimate },
      ],
    },
  ]);
});

test('a copy that a filter rejected removes no later record', async () => {
  const short = generateText(2, 60);
  const options = { quality: 'reject', minChars: short.length + 5 };
  assert.deepEqual(await getDecisions([short, createNearCopy(short), short], options), [
    'TOO_SHORT',
    'kept',
    'EXACT_DUPLICATE 0',
  ]);
});

test('each kind of duplicate removal can be switched off', async () => {
  const texts = [generateText(3), generateText(3), createNearCopy(generateText(3))];
  assert.deepEqual(await getDecisions(texts, { nearDedup: false }), ['kept', 'EXACT_DUPLICATE 0', 'kept']);
  assert.deepEqual(await getDecisions(texts, { exactDedup: false }), ['kept', 'NEAR_DUPLICATE 0', 'NEAR_DUPLICATE 0']);
  assert.deepEqual(await getDecisions(texts, { exactDedup: false, nearDedup: false }), ['kept', 'kept', 'kept']);
});

test('duplicates are detected before masking', async () => {
  const texts = ['Write to one@example.com', 'Write to two@example.com', 'Write to one@example.com'];
  const rows = await cleanWithRejected(texts, { pii: 'mask' });
  assert.deepEqual(summarizeDecisions(rows), ['kept', 'kept', 'EXACT_DUPLICATE 0']);
  assert.equal(rows[2].text, 'Write to [EMAIL]');
});

test('among pages from one template, copies of early, middle and late pages are still found', async () => {
  const pages = Array.from({ length: 1500 }, (_, i) => `${generateText(0, 140)} ${generateText(i + 1, 70)}`);
  const copied = [0, 700, 1499];
  const rows = await getDecisions([...pages, ...copied.map((i) => createNearCopy(pages[i]))]);
  assert.deepEqual(
    rows.filter((decision) => decision !== 'kept'),
    copied.map((i) => `NEAR_DUPLICATE ${i}`),
  );
});
