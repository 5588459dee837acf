/**
 * Checks that the Actor and the command write the same rows and files: npm run check:entry-points -- DIR (which
 * contains crawl.jsonl.gz)
 */
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Apify } from '../test/support/apify.ts';
import { createTempDirectory, runCleanllm, startEntryPoint } from '../test/support/cli.ts';

const [dataDirectory] = process.argv.slice(2);
if (!dataDirectory) throw new Error('Pass the directory that contains crawl.jsonl.gz.');
const crawlPath = join(dataDirectory, 'crawl.jsonl.gz');
const crawl = gunzipSync(readFileSync(crawlPath));
const COMPARED_FILE = /^((cleaned|chunks|rejected).*\.jsonl|clusters\.json)$/;

/** Each entry point labels its source differently. The position after `#` must be equal. */
const removeSourceLabel = (json: string): string => json.replace(/"source_ref":"[^"]*#(\d+)"/g, '"source_ref":"#$1"');

function collectOutputs(rows: string[], names: string[], read: (name: string) => Buffer): Record<string, string> {
  const files = names
    .filter((name) => COMPARED_FILE.test(name))
    .map((name) => [name, removeSourceLabel(`${read(name)}`)]);
  return { rows: rows.map(removeSourceLabel).join('\n'), ...Object.fromEntries(files) };
}

const readOutputs = (directory: string, rows: string[]) =>
  collectOutputs(rows, readdirSync(directory), (name) => readFileSync(join(directory, name)));

function assertSucceeded(hasSucceeded: boolean, log: string): void {
  if (!hasSucceeded) throw new Error(log);
}

async function runCommand(input: object) {
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'input.json'), JSON.stringify(input));
  const { code, stderr } = await runCleanllm([
    'clean',
    crawlPath,
    '--input',
    join(directory, 'input.json'),
    '--outdir',
    directory,
  ]);
  assertSucceeded(code === 0, stderr);
  return readOutputs(directory, readFileSync(join(directory, 'rows.jsonl'), 'utf8').trimEnd().split('\n'));
}

async function runWithLocalStorage(input: object) {
  const cwd = createTempDirectory();
  const [source, dataset, store] = ['datasets/crawl', 'datasets/default', 'key_value_stores/default'].map((directory) =>
    join(cwd, 'storage', directory),
  );
  for (const directory of [source, store]) mkdirSync(directory, { recursive: true });
  for (const [index, line] of `${crawl}`.trimEnd().split('\n').entries())
    writeFileSync(join(source, `${`${index + 1}`.padStart(9, '0')}.json`), line);
  writeFileSync(join(store, 'INPUT.json'), JSON.stringify({ ...input, datasetId: 'crawl' }));
  const { code, stdout, stderr } = await startEntryPoint('src/main.ts', [], { cwd }).finished;
  assertSucceeded(code === 0, stdout + stderr);
  const names = readdirSync(dataset).sort();
  const outputs = readOutputs(
    store,
    names.map((name) => JSON.stringify(JSON.parse(readFileSync(join(dataset, name), 'utf8')))),
  );
  rmSync(cwd, { recursive: true });
  return outputs;
}

async function runWithMockApi(input: object) {
  await using apify = await Apify.start();
  const { status, log, dataset, store } = await apify.run({ ...input, datasetId: apify.addDataset(crawl).id });
  assertSucceeded(status === 'SUCCEEDED', log);
  return collectOutputs(dataset.lines, store.keys(), (name) => store.bytes(name));
}

const ACTOR_RUNNERS = { 'mock API': runWithMockApi, 'local storage': runWithLocalStorage };

async function compareEntryPoints(chunking: boolean, pii: string): Promise<void> {
  const exportFormat = chunking ? 'rag-chunks' : 'text-jsonl';
  const input = { preset: 'website-content-crawler', includeRejectedInDataset: true, chunking, pii, exportFormat };
  const expected = await runCommand(input);
  for (const [entryPoint, runActor] of Object.entries(ACTOR_RUNNERS)) {
    const outputs = await runActor(input);
    const names = Object.keys({ ...expected, ...outputs });
    const differing = names.filter((name) => outputs[name] !== expected[name]);
    const result = differing.length > 0 ? `DIFFERENT: ${differing.join(', ')}` : `the same: ${names.join(', ')}`;
    console.log(`chunking ${chunking}, pii ${pii}, ${entryPoint}: ${outputs.rows.split('\n').length} rows; ${result}`);
    if (differing.length > 0) process.exitCode = 1;
  }
}

await Promise.all(
  [false, true].flatMap((chunking) => ['flag', 'mask'].map((pii) => compareEntryPoints(chunking, pii))),
);
