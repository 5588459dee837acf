// Usage: npm run bench:sync -- SITES_DIRECTORY [--python PATH]
// Compares the update from one Apache release to the next with LangChain's index(), if --python has the packages of
// peers/langchain-index.requirements.txt. Without --python, measures peak memory.
// Needs `npm run build`, and PostgreSQL with pgvector in POSTGRES_BIN or on the PATH.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { getModelCacheDirectory } from '../../src/models/model-source.ts';
import { createEmbedder } from '../../src/sync/embedders/index.ts';
import { loadTokenizer } from '../../src/tokenizer/index.ts';
import { formatCount } from '../../src/util/format-number.ts';
import { createTempDirectory, parseJsonl, ROOT } from '../../test/support/cli.ts';
import { startPostgres } from '../../test/sync/postgres.ts';
import {
  computeMockVector,
  createLanceTarget,
  MODEL,
  startEmbeddingServer,
  writeCrawl,
} from '../../test/sync/support.ts';
import { printHeader, printRow, timeCommand } from './timing.ts';

const DIMENSION = 384;
const { values, positionals } = parseArgs({ allowPositionals: true, options: { python: { type: 'string' } } });
const [firstRelease, secondRelease] = ['68', '72'].map((patch) => join(positionals[0], `apache-2.4.${patch}.jsonl.gz`));
const createPostgresTarget = await startPostgres();

const computeMockVectors = (texts: string[]): number[][] =>
  texts.map((text) => {
    const vector = computeMockVector(text);
    return Array.from({ length: DIMENSION }, (_, index) => vector[index % vector.length]);
  });

const createSyncCommand = (input: string, target: string, embeddingUrl: string, ...flags: string[]): string[] => [
  ...[process.execPath, join(ROOT, 'dist/cli.js'), 'sync', input, '--to', target, '--complete-snapshot'],
  ...['--embedding-url', embeddingUrl, ...flags],
];

/** Both tools use one loopback endpoint. It runs the real model for the update, and not for the unmeasured first load. */
async function compareUpdates(python: string): Promise<void> {
  await using embedder = await createEmbedder({ workers: 1, device: 'cpu' });
  await embedder.embedTexts(['Load the model.']);
  const tokenizer = await loadTokenizer(embedder.tokenizer);
  let isUpdate = false;
  using server = await startEmbeddingServer(async (texts: string[]) =>
    isUpdate ? (await embedder.embedTexts(texts)).map((vector) => [...vector]) : computeMockVectors(texts),
  );
  server.reversesData = false;
  const commands: Record<string, (input: string, target: string) => string[]> = {
    'cleanllm sync': (input, target) =>
      createSyncCommand(
        input,
        target,
        server.url,
        '--embedding-model',
        embedder.tokenizer,
        '--chunk-max-tokens',
        '256',
      ),
    'LangChain index()': (input, target) => [
      ...[python, join(import.meta.dirname, 'peers/langchain-index.py'), input, target, server.url],
      join(getModelCacheDirectory(), embedder.tokenizer, 'tokenizer.json'),
    ],
  };
  printHeader('Update', 'Chunks embedded', 'Tokens embedded', 'Tool CPU s', 'Model CPU s', 'Total CPU s', 'Wall s');
  for (const [name, createCommand] of Object.entries(commands)) {
    const { url } = await createPostgresTarget();
    isUpdate = false;
    await timeCommand(createCommand(firstRelease, url));
    isUpdate = true;
    const texts: string[] = server.texts;
    texts.length = 0;
    const usageBefore = process.cpuUsage();
    const { wall, cpu } = await timeCommand(createCommand(secondRelease, url));
    const { user, system } = process.cpuUsage(usageBefore);
    const modelSeconds = (user + system) / 1e6;
    const tokenCount = texts.reduce((sum, text) => sum + tokenizer.countText(text), 0);
    const seconds = [cpu, modelSeconds, cpu + modelSeconds, wall].map((value) => value.toFixed(1));
    printRow(name, formatCount(texts.length), formatCount(tokenCount), ...seconds);
  }
}

/** Each copy of the site has its own URLs and titles, so none of its chunks can reuse a vector. */
async function measureMemory(): Promise<void> {
  using server = await startEmbeddingServer(computeMockVectors);
  const resultPath = join(createTempDirectory(), 'max-rss');
  const hook = `process.on('exit', () => process.getBuiltinModule('fs').writeFileSync(${JSON.stringify(resultPath)}, String(process.resourceUsage().maxRSS)))`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(hook)}` };
  printHeader('Peak memory', 'Copies of the site', 'First sync MB', 'Update MB');
  for (const copyCount of [1, 10]) {
    const inputs = [firstRelease, secondRelease].map((path) => {
      const pages = parseJsonl(gunzipSync(readFileSync(path)));
      const copies = Array.from({ length: copyCount }, (_, copy) =>
        pages.map((page) => ({
          ...page,
          url: `${page.url}?${copy}`,
          metadata: { title: `${copy} ${page.metadata.title}` },
        })),
      );
      return writeCrawl(copies.flat());
    });
    for (const [name, { url }] of Object.entries({
      LanceDB: createLanceTarget(),
      pgvector: await createPostgresTarget(),
    })) {
      const megabytes = await Array.fromAsync(inputs, async (input) => {
        await timeCommand(createSyncCommand(input, url, server.url, '--embedding-model', MODEL), 1, env);
        server.texts.length = server.requests.length = 0;
        return Math.round(Number(readFileSync(resultPath, 'utf8')) / 1024);
      });
      printRow(name, copyCount, ...megabytes);
    }
  }
}

if (values.python) await compareUpdates(values.python);
else await measureMemory();
