import { hash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { connect } from '@lancedb/lancedb';
import { syncFiles } from '../../src/index.ts';
import { createTempDirectory, runCleanllm, writeJsonl } from '../support/cli.ts';
import { generateText } from '../support/generated-text.ts';

export const MODEL = 'text-embedding-3-small';
export const OTHER_MODEL = 'text-embedding-3-large';

/** A function of the text and the model. OTHER_MODEL has a different dimension. */
export const computeMockVector = (text, model = MODEL) =>
  [...hash('sha256', `${model} ${text}`, 'buffer').subarray(0, model === OTHER_MODEL ? 24 : 16)].map((byte) =>
    Math.fround((byte + 1) / 7),
  );

/**
 * An OpenAI-compatible server on loopback. `texts` lists the inputs that it has answered. `intercept` may delay a
 * request, or return `[status, body, headers]` to replace the response.
 */
export async function startEmbeddingServer(
  computeVectors = (texts, model) => texts.map((text) => computeMockVector(text, model)),
) {
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    mock.requests.push({ path: request.url, headers: request.headers, body });
    const replacement = await mock.intercept?.(body);
    if (replacement) return response.writeHead(replacement[0], replacement[2]).end(JSON.stringify(replacement[1]));
    mock.texts.push(...body.input);
    // The API does not guarantee the order of `data`.
    const data = (await computeVectors(body.input, body.model)).map((embedding, index) => ({ index, embedding }));
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ data: mock.reversesData ? data.reverse() : data }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const mock = {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    texts: [],
    requests: [],
    intercept: undefined,
    reversesData: true,
    /** Runs the library function against this server. */
    syncFiles: (input, target, options) =>
      syncFiles(input, target.url, { embeddingUrl: mock.url, embeddingModel: MODEL, ...options }),
    /** Runs the command against this server. */
    runSyncCommand: (input, target, flags = [], env = {}) =>
      runCleanllm(
        ['sync', input, '--to', target.url, '--embedding-url', mock.url, '--embedding-model', MODEL, ...flags],
        { env },
      ),
    [Symbol.dispose]() {
      server.closeAllConnections();
      server.close();
    },
  };
  return mock;
}

/** The environment of a command that gets SIGKILL after its `writeCount`-th write to the target. */
export const createKillEnv = (writeCount) => ({
  NODE_OPTIONS: `--import=${import.meta.resolve('./kill-after-writes.ts')}`,
  KILL_AFTER_WRITES: `${writeCount}`,
});

export const createPage = (name, seeds, extra = {}) => ({
  url: `https://example.com/${name}`,
  title: 'Guide',
  text: seeds.map((seed) => `## Section ${seed}\n\n${generateText(seed, 170)}`).join('\n\n'),
  ...extra,
});

export const writeCrawl = (pages) => writeJsonl(join(createTempDirectory(), 'crawl.jsonl'), pages);

export const sortByItemKey = (rows) => rows.sort((a, b) => (a.item_key < b.item_key ? -1 : 1));

/** A target has a `url` for `sync`, and reads it through the database's own client. */
export function createLanceTarget() {
  const url = join(createTempDirectory(), 'index');
  return {
    url,
    async readRows(name = 'chunks') {
      if (!existsSync(join(url, `${name}.lance`))) return [];
      const table = await (await connect(url)).openTable(name);
      const rows = await table.query().toArray();
      table.close();
      return sortByItemKey(
        rows.map((row) => ({
          ...row.toJSON(),
          vector: row.vector && [...row.vector],
          heading_path: [...row.heading_path],
          fields: JSON.parse(row.fields),
        })),
      );
    },
    /** Changes with any write. */
    getVersion: () =>
      existsSync(url) &&
      readdirSync(url, { recursive: true })
        .sort()
        .map((name) => `${name} ${statSync(join(url, name)).mtimeMs}`),
    createForeignTable: async () => (await connect(url)).createTable('chunks', [{ text: 'mine' }]),
    dropTable: async () => (await connect(url)).dropTable('chunks'),
  };
}
