// Needs the packages of scripts/parquet/requirements.txt in the interpreter that PYTHON names.
// With DATASET_DIR, every file in that directory is checked too.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanFiles, dedupJsonl } from '../../src/index.ts';
import { createIsolatedEnv, createTempDirectory, parseJsonl, ROOT, readJsonl, toJsonl } from '../support/cli.ts';
import { generateText } from '../support/generated-text.ts';
import { writeTempFile } from './support.ts';

function loadInPython(patterns) {
  const env = createIsolatedEnv({ HF_HUB_OFFLINE: '1', HF_HUB_DISABLE_TELEMETRY: '1' });
  const args = [join(ROOT, 'scripts/parquet/load.py'), ...patterns];
  return parseJsonl(execFileSync(process.env.PYTHON ?? 'python3', args, { env, maxBuffer: 2 ** 30 }));
}

/** A null stands for an absent key, and pandas and DuckDB return a JSON column as text. */
function assertSameValue(actual, expected) {
  if (actual === expected || (actual ?? expected ?? null) === null) return;
  if (typeof actual === 'string') return assert.deepEqual(JSON.parse(actual), expected);
  assert.ok(actual && expected && typeof expected === 'object', `${actual} is not ${expected}`);
  for (const key of new Set([...Object.keys(actual), ...Object.keys(expected)]))
    assertSameValue(actual[key], expected[key]);
}

const createConversation = (seed) => ({
  messages: [
    { role: 'user', content: generateText(seed, 20) },
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: 'a', type: 'function', function: { name: 'find', arguments: '{}' } }],
    },
    { role: 'tool', tool_call_id: 'a', content: 'Café 図' },
    { role: 'assistant', content: generateText(seed + 1000, 30) },
  ],
  tools: [
    {
      type: 'function',
      function: { name: 'find', parameters: { properties: { [`key${seed}`]: { type: 'string' } } } },
    },
  ],
});

test('datasets, pandas and DuckDB load the rows of the JSONL output, with messages as lists of structs', async () => {
  const conversations = writeTempFile(toJsonl(Array.from({ length: 50 }, (_, seed) => createConversation(seed))));
  const pages = writeTempFile(
    toJsonl(
      Array.from({ length: 50 }, (_, seed) => ({
        text: `# Page ${seed}\n\n${generateText(seed, 600)}`,
        score: seed / 2,
      })),
    ),
  );
  const outputs = [];
  for (const [input, stem, jsonlFormat, options] of [
    [conversations, 'cleaned', 'text-jsonl', { preset: 'chat', exportFields: ['id'] }],
    [pages, 'chunks', 'rag-chunks', { chunking: true, keepFields: ['score'] }],
  ]) {
    const [jsonlDirectory, parquetDirectory] = [createTempDirectory(), createTempDirectory()];
    await cleanFiles(input, jsonlDirectory, { ...options, exportFormat: jsonlFormat });
    await cleanFiles(input, parquetDirectory, { ...options, exportFormat: 'parquet' });
    outputs.push([join(jsonlDirectory, `${stem}.jsonl`), join(parquetDirectory, `${stem}*.parquet`)]);
  }
  const { DATASET_DIR } = process.env;
  for (const input of [
    conversations,
    ...(DATASET_DIR ? readdirSync(DATASET_DIR).map((name) => join(DATASET_DIR, name)) : []),
  ]) {
    const directory = createTempDirectory();
    outputs.push(['out.jsonl', 'out.parquet'].map((name) => join(directory, name)));
    for (const output of outputs.at(-1)) await dedupJsonl(input, output);
  }

  const results = loadInPython(outputs.map(([, parquetPattern]) => parquetPattern));
  for (const [index, [jsonlPath]] of outputs.entries()) {
    const expected = readJsonl(jsonlPath);
    assert.ok(expected.length > 0);
    for (const loader of ['datasets', 'pandas', 'duckdb']) assertSameValue(results[index].rows[loader], expected);
    if (expected[0].messages) assert.match(results[index].columnTypes.messages, /^STRUCT\(.*role"? VARCHAR.*\)\[\]$/);
  }
});
