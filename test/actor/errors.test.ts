import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { toJsonl } from '../support/cli.ts';
import { generatePages } from './pages.ts';
import { assertFailed, assertSucceeded, getChargedCounts, startSharedApify } from './support.ts';

const apify = await startSharedApify();
const CANARY = 'quokka7canary';
const canaryPages = generatePages(30).map(({ url, text }) => ({
  url: `${url}/${CANARY}`,
  text: `${CANARY} ${text}`,
  note: CANARY,
}));
const datasetId = apify.addDataset(canaryPages).id;
apify.addStore({}, 'made-in-console').isCreatedByActor = false;
const createFileInput = (key, content) => ({
  keyValueStoreId: apify.addStore({ [key]: content }).id,
  keyValueStoreKey: key,
});

async function runWithoutLeak(input, options?) {
  const run = await apify.run(input, options);
  assert.doesNotMatch(run.log + JSON.stringify(run.messages), /quokka|canary/i);
  return run;
}

describe('no log line or status message holds content', { concurrency: 2 }, () => {
  const UNCHARGED_FAILURES = [
    [
      'INVALID_INPUT',
      { sourceUrl: CANARY, languages: [CANARY], chunkOverlap: 2000 },
      /languages.*chunkOverlap.*sourceUrl/,
    ],
    ['SOURCE_NOT_FOUND', { datasetId: 'no-such-dataset' }, /datasetId/],
    [
      'SOURCE_NOT_FOUND',
      { payload: { resource: { defaultDatasetId: datasetId } } },
      /datasetId: access .* denied \(HTTP 403\).*\{\{resource\.defaultDatasetId\}\}/,
    ],
    ['INVALID_MANIFEST', { datasetId, mode: 'manifest', manifestStoreName: 'made-in-console' }, /HTTP 403.*new name/],
    ['FIELD_MISSING', { datasetId, textFields: ['body'] }, /Fields found: url, text, note/],
    ['UNSUPPORTED_FORMAT', createFileInput('page', `<!doctype html><html><body>${CANARY}</body></html>`), /web page/],
    [
      'FILE_TOO_LARGE',
      createFileInput('big.jsonl.gz', gzipSync(toJsonl(canaryPages) + ' '.repeat(2 ** 25))),
      /32 MB/,
      { memoryMb: 128 },
    ],
    ['INVALID_INDEX', { datasetId, dedupIndexStoreName: 'absent', dedupIndexReadOnly: true }, /dedupIndexStoreName/],
    ['INVALID_MANIFEST', { datasetId, mode: 'manifest', previousManifestKeyValueStoreId: 'expired' }, /expire/],
    // The mock's error response quotes the request, as a real one may.
    ['OUTPUT_FAILED', { datasetId }, /HTTP 400/, { fault: ({ kind }) => (kind === 'push' ? 400 : undefined) }],
  ];
  for (const [code, input, message, options] of UNCHARGED_FAILURES) {
    test(`${code} fails the run, with no rows and no charge`, async () => {
      const run = await runWithoutLeak(input, options);
      assertFailed(run, code);
      assert.match(run.message, message);
      assert.deepEqual([run.rows, getChargedCounts(run)], [[], [0, 0]]);
      assert.equal(apify.findDataset('~no-such-dataset') ?? apify.findStore('~absent'), undefined);
    });
  }

  test('SOURCE_PARSE_ERROR names the line, after the records before it are delivered and charged', async () => {
    const run = await runWithoutLeak(
      createFileInput('pages.jsonl', `${toJsonl(canaryPages)}{"text": ${CANARY}}\n${toJsonl(canaryPages)}`),
    );
    assertFailed(run, 'SOURCE_PARSE_ERROR');
    assert.match(run.message, /line 31\b/i);
    assert.deepEqual(
      [run.rows.length, getChargedCounts(run), run.summary.error.code],
      [30, [30, 0], 'SOURCE_PARSE_ERROR'],
    );
  });

  test('DOWNLOAD_FAILED keeps what was read, and a resurrected run resumes and succeeds', async () => {
    const input = {
      datasetId: apify.addDataset([...canaryPages, ...generatePages(120, { seed: 2 })]).id,
      keepFields: ['note'],
    };
    const run = await runWithoutLeak(input, {
      fault: ({ kind, query }) => (kind === 'items' && query.get('offset') !== '0' ? 403 : undefined),
    });
    assertFailed(run, 'DOWNLOAD_FAILED');
    assert.deepEqual([run.rows.length, getChargedCounts(run)], [100, [100, 0]]);
    assertSucceeded(await run.resurrect());
    assert.deepEqual([run.rows.length, getChargedCounts(run), run.summary.error], [150, [150, 0], null]);
    assert.doesNotMatch(run.log + JSON.stringify(run.messages), /quokka|canary/i);
  });

  test('BLOCKED_DESTINATION: the Actor never connects to a URL on loopback', async () => {
    let connections = 0;
    await using server = createServer((_, response) => response.end(toJsonl(canaryPages)));
    server.on('connection', () => connections++);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const run = await runWithoutLeak({
      sourceUrl: `http://127.0.0.1:${server.address().port}/${CANARY}.jsonl?key=${CANARY}`,
    });
    assertFailed(run, 'BLOCKED_DESTINATION');
    assert.deepEqual([connections, getChargedCounts(run)], [0, [0, 0]]);
  });
});
