import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseInput } from '../../src/actor/input.ts';

const INVALID_INPUTS = [
  [{ datasetId: 'a', sourceUrl: 'https://example.com/a.jsonl' }, 'datasetId, sourceUrl'],
  [{ keyValueStoreId: 'a' }, 'keyValueStoreKey'],
  [{ keyValueStoreKey: 'a.csv' }, 'keyValueStoreId'],
  [{ keyValueStoreId: 'a', keyValueStoreKey: '..' }, 'keyValueStoreKey'],
  [{ datasetId: '../other' }, 'datasetId'],
  [{ datasetId: 'a', allowPrivateHosts: true }, 'allowPrivateHosts'],
  [{ maxRecords: 500_001 }, 'maxRecords'],
  [{ maxChars: 200_001 }, 'maxChars'],
  [{ payload: { resource: {} } }, 'payload'],
  [{ datasetId: 'a', manifestStoreName: 'weekly' }, 'manifestStoreName'],
  [{ mode: 'manifest', manifestStoreName: 'weekly' }, 'datasetId'],
  [{ datasetId: 'a', dedupIndexReadOnly: true }, 'dedupIndexReadOnly'],
];

for (const [input, field] of INVALID_INPUTS) {
  test(`${JSON.stringify(input)} is refused for ${field}`, () => {
    assert.throws(() => parseInput(input), {
      code: 'INVALID_INPUT',
      message: new RegExp(`^INVALID_INPUT: ${field}: `),
    });
  });
}

test('a storage is given by id, by name, or by user and name', () => {
  for (const datasetId of ['WkzbQMuFYuamGv3YF', 'my-crawl', '~my-crawl', 'some.user~my-crawl', 'some.user/my-crawl'])
    assert.equal(parseInput({ datasetId }).datasetId, datasetId);
});

test("a chained run's dataset is the source only when no other is given", () => {
  const payload = { eventType: 'ACTOR.RUN.SUCCEEDED', resource: { id: 'run', defaultDatasetId: 'crawled' } };
  assert.equal(parseInput({ payload, datasetId: '' }).datasetId, 'crawled');
  assert.equal(parseInput({ payload, datasetId: 'chosen' }).datasetId, 'chosen');
  assert.equal(parseInput({ payload, sourceUrl: 'https://example.com/a.jsonl' }).datasetId, undefined);
});
