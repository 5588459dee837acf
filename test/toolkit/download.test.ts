import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { detectHfSchema, downloadFromHub } from '../../src/index.ts';
import { startDownload } from '../../src/io/sources/download.ts';
import { createRequestOptions } from '../../src/io/sources/hub-client.ts';
import { createChatRow } from '../support/chats.ts';
import { createTempDirectory, readJsonl } from '../support/cli.ts';
import { encodeParquet, publishDataset, startMockHub } from '../support/mock-hub.ts';

async function download(hub, options) {
  const output = join(createTempDirectory(), 'out.jsonl');
  const report = await downloadFromHub('org/set', output, { endpoint: hub.url, token: '', ...options }).catch(
    (error) => {
      assert.ok(!existsSync(output));
      throw error;
    },
  );
  return { report, rows: readJsonl(output) };
}

test('the files of one split are joined, with ids and the schema', async () => {
  await using hub = await startMockHub();
  publishDataset(hub, 'org/set', [[createChatRow('a', 'b'), createChatRow('c', 'd')], [createChatRow('e', 'f')]]);
  publishDataset(hub, 'org/set', [[createChatRow('other', 'split')]], { split: 'test' });
  const { report, rows } = await download(hub);
  assert.deepEqual(rows, [
    createChatRow('a', 'b', { id: '0' }),
    createChatRow('c', 'd', { id: '1' }),
    createChatRow('e', 'f', { id: '2' }),
  ]);
  assert.deepEqual([report.schema_detected, report.rows_written], ['basic_sft', 3]);

  hub.requests.length = 0;
  assert.equal((await download(hub, { maxRows: 2 })).rows.length, 2);
  assert.equal(hub.requests.length, 2);
  await assert.rejects(download(hub, { split: 'dev' }), /splits are: train, test/);
  await assert.rejects(download(hub, { schema: 'alpaca' }), /basic_sft, not alpaca/);
});

test('the schema is detected from a row', () => {
  const rows = [
    { conversations: [] },
    { instruction: 'a' },
    { prompt: 'a', response: 'b' },
    { chosen: 'a', rejected: 'b' },
    { text: 'a' },
    {},
  ];
  assert.deepEqual(rows.map(detectHfSchema), [
    'sharegpt',
    'alpaca',
    'prompt_completion',
    'preference',
    'text',
    'unknown',
  ]);
});

test('several configs need a choice', async () => {
  await using hub = await startMockHub();
  for (const config of ['en', 'de']) publishDataset(hub, 'org/set', [[{ id: config }]], { config });
  await assert.rejects(download(hub), /configs: en, de/);
  assert.deepEqual((await download(hub, { config: 'de' })).rows, [{ id: 'de' }]);
});

test('a partial export fails unless it is allowed', async () => {
  await using hub = await startMockHub();
  await assert.rejects(download(hub), { code: 'SOURCE_NOT_FOUND', message: /HF_TOKEN/ });
  publishDataset(hub, 'org/set', [[{ id: 'a' }], [{ id: 'b' }]], { partial: true });
  for (const maxRows of [undefined, 3]) await assert.rejects(download(hub, { maxRows }), /first 5 GB/);
  assert.equal((await download(hub, { maxRows: 1 })).rows.length, 1);
  assert.equal((await download(hub, { allowPartial: true })).report.partial, true);
  delete hub.routes[Object.keys(hub.routes).at(-1)];
  await assert.rejects(download(hub, { allowPartial: true }), /404/);
  publishDataset(hub, 'org/set', [], { pending: [{ config: 'default', split: null }] });
  await assert.rejects(download(hub), /pending/);
});

test('a mirror without the viewer works, and the token goes to the Hub alone', async () => {
  await using store = await startMockHub({ '/blob': encodeParquet([{ id: 'a' }]) });
  await using hub = await startMockHub({
    '/0.parquet': (_, response) => response.writeHead(302, { location: `${store.url}/blob` }).end(),
  });
  hub.routes['/api/datasets/org/set/parquet/default/train'] = [`${hub.url}/0.parquet`, `${store.url}/blob`];
  assert.equal((await download(hub, { token: 'made-up' })).rows.length, 2);
  assert.deepEqual(
    hub.requests.map(({ authorization }) => authorization),
    Array(4).fill('Bearer made-up'),
  );
  assert.deepEqual(
    store.requests.map(({ authorization }) => authorization),
    [undefined, undefined],
  );
});

test('partial is decided for the chosen config', async () => {
  await using hub = await startMockHub();
  publishDataset(hub, 'org/set', [[{ id: 'a' }]], { config: 'small', partial: true });
  hub.routes['/parquet?dataset=org/set'].parquet_files.push({
    config: 'large',
    split: 'train',
    url: `${hub.url}/large/partial-train/0000.parquet`,
  });
  assert.equal((await download(hub, { config: 'small' })).report.partial, false);
  await assert.rejects(download(hub, { config: 'large' }), /first 5 GB/);

  await using mirror = await startMockHub({
    '/api/datasets/org/set/tree/refs/convert/parquet/default': [{ path: 'default/partial-train' }],
  });
  mirror.routes['/api/datasets/org/set/parquet/default/train'] = [`${mirror.url}/train/0.parquet`];
  await assert.rejects(download(mirror), /first 5 GB/);
});

test('rate limits are waited for beyond the attempts that other errors get', async () => {
  let statuses = [];
  const respond = (_request, response) => {
    const status = statuses.shift() ?? 200;
    response.writeHead(status, status === 503 ? { 'retry-after': '0' } : {}).end();
  };
  await using hub = await startMockHub({ '/file': respond });
  const url = `${hub.url}/file`;
  const options = {
    ...createRequestOptions({ endpoint: hub.url, token: '' }, url),
    network: { initialRetryDelayMs: 1 },
  };
  statuses = [429, 429, 429, 503, 503, 429];
  await using _download = await startDownload(url, options);
  assert.equal(hub.requests.length, 7);
  statuses = [500, 500, 500];
  await assert.rejects(startDownload(url, options), /HTTP 500/);
});
