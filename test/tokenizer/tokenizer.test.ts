import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { cleanRecords, fixJsonl, preflightJsonl, scanJsonl, statsJsonl } from '../../src/index.ts';
import { startServer } from '../models/mock-server.ts';
import {
  createAssistantMessage,
  createChatRow,
  createSystemMessage,
  createToolCall,
  createToolCallRow,
  createUserMessage,
  runOperation,
  writeInputFile,
} from '../support/chats.ts';
import { createIsolatedEnv, createTempDirectory, readJsonl, runCleanllm } from '../support/cli.ts';
import { generateText } from '../support/generated-text.ts';
import { cleanOnInlineQueue } from '../support/inline-queue.ts';
import { createTokenizerFiles, writeTokenizerDirectory } from '../support/tokenizer.ts';

Object.assign(process.env, createIsolatedEnv());

const tokenizer = writeTokenizerDirectory();
/** `user:`, `assistant:` and two end tokens. */
const TEMPLATE_TOKEN_COUNT = 17;

const getReasons = (issues) => issues.map(({ line, reason }) => `${line} ${reason}`);

async function runPreflight(rows, options) {
  const { issues, warnings } = await preflightJsonl(writeInputFile(rows), { framework: 'trl', tokenizer, ...options });
  return [getReasons(issues), getReasons(warnings).filter((reason) => !/mixed_|are_text/.test(reason))];
}

test('clean counts and chunks text in the tokens of the model', async () => {
  const text = generateText(1, 300);
  const { rows } = await cleanRecords([{ text }], { tokenizer });
  assert.equal(rows[0].tokens, Buffer.byteLength(rows[0].text));
  const chunked = await cleanRecords([{ text }], { tokenizer, chunking: true, chunkMaxTokens: 200 });
  assert.ok(chunked.rows.length > 5);
  for (const chunk of chunked.rows) assert.ok(chunk.tokens === Buffer.byteLength(chunk.text) && chunk.tokens <= 200);
});

test('clean counts a conversation through the chat template, and reports the rows for which it raises', async () => {
  const { rows, summary } = await cleanRecords([{ instruction: 'Tide?', output: 'Low.' }, createToolCallRow()], {
    preset: 'chat',
    tokenizer,
  });
  assert.deepEqual(
    rows.map(({ tokens }) => tokens),
    [9 + TEMPLATE_TOKEN_COUNT, Buffer.byteLength(rows[1].text)],
  );
  assert.equal(summary.counted_without_template, 1);
});

test('stats, scan and fix count through the chat template; a pair counts as its longer side', async () => {
  const rows = [createChatRow('q', 'a'), { prompt: 'q', chosen: 'a', rejected: 'longer' }, { text: 'é' }];
  const input = writeInputFile(rows);
  const { token_stats } = await statsJsonl(input, { tokenizer });
  assert.deepEqual([token_stats.total, token_stats.chat_template_rows], [2 + 7 + 2 * TEMPLATE_TOKEN_COUNT + 2, 2]);
  assert.equal((await scanJsonl(input, { tokenizer })).token_count_stats.max, 7 + TEMPLATE_TOKEN_COUNT);
  const fixed = await runOperation(fixJsonl, input, { tokenizer, maxTokens: 2 + TEMPLATE_TOKEN_COUNT });
  assert.deepEqual(fixed.rows, [rows[0], rows[2]]);
  await assert.rejects(runOperation(fixJsonl, input, { tokenizer }), /no effect without/);
});

test('preflight fails the rows for which Python raises: absent content, and a list added to a string', async () => {
  const rows = [createChatRow('q', 'a'), createToolCallRow(), createChatRow([{ type: 'text', text: 'q' }], 'a')];
  assert.deepEqual(await runPreflight(rows), [['2 template_error', '3 template_error'], []]);
  assert.deepEqual(await runPreflight(rows, { framework: 'axolotl' }), [['2 template_error'], []]);
  const baseModel = { tokenizer: writeTokenizerDirectory('') };
  assert.deepEqual(await runPreflight([rows[0], { text: 'a' }], baseModel), [['1 no_chat_template'], []]);
});

test('preflight reports what a template omits, even when the same text occurs elsewhere', async () => {
  const omitsSystem = writeTokenizerDirectory(
    "{% for message in messages if message.role != 'system' %}{{ message.content }}{% endfor %}",
  );
  const rows = [
    { messages: [createSystemMessage('a'), ...createChatRow('a', 'a').messages] },
    { messages: [createUserMessage('f'), { role: 'assistant', tool_calls: [createToolCall('1', 'f', {})] }] },
    {
      messages: [createUserMessage('q'), { ...createAssistantMessage('a'), reasoning_content: 'r' }],
      tools: [{ type: 'function', function: { name: 'f' } }],
    },
  ];
  assert.deepEqual(await runPreflight(rows, { tokenizer: omitsSystem }), [
    ['1 template_drops_turn:system', '2 template_drops_tool_calls'],
    ['3 template_drops_reasoning', '3 template_drops_tool_schemas'],
  ]);
});

test('preflight measures the rendered row against the context length', async () => {
  const input = writeInputFile([createChatRow('q', 'a'), createChatRow('q', 'ab')]);
  const contextLength = 2 + TEMPLATE_TOKEN_COUNT;
  const { warnings } = await preflightJsonl(input, { framework: 'trl', tokenizer, contextLength });
  assert.deepEqual(warnings, [{ line: 2, reason: 'exceeds_context_length', tokens: contextLength + 1 }]);
});

test('a template receives the tools and chat_template_kwargs of the row', async () => {
  const input = writeInputFile([
    createChatRow('q', 'a', { tools: '[{"name": "tide"}]', chat_template_kwargs: { suffix: '!!' } }),
  ]);
  const template = '{{ tools[0].function.name }}{{ suffix }}';
  assert.equal((await statsJsonl(input, { tokenizer: writeTokenizerDirectory(template) })).token_stats.total, 6);
});

test('a template renders as in Python transformers: strip arguments and reasoning aliases', async () => {
  const answer = { ...createAssistantMessage('\n  a\n'), reasoning: 'why' };
  const input = writeInputFile([{ messages: [createUserMessage('q'), answer] }]);
  const template = "{{ messages[1].content.lstrip('\\n') }}{{ messages[1].thinking }}";
  const { token_stats } = await statsJsonl(input, { tokenizer: writeTokenizerDirectory(template) });
  assert.equal(token_stats.total, '  a\nwhy'.length);
});

test('a relative directory works on a queue', async () => {
  const [input, outdir] = [writeInputFile([{ text: generateText(1, 30) }]), createTempDirectory()];
  await cleanOnInlineQueue([input], outdir, { tokenizer: relative(process.cwd(), tokenizer) });
  const [row] = readJsonl(join(outdir, 'rows.jsonl'));
  assert.equal(row.tokens, Buffer.byteLength(row.text));
});

test('a Hub id is downloaded once, and the worker count does not change the token counts', async (t) => {
  const files = createTokenizerFiles();
  const requestedPaths = [];
  const endpoint = await startServer(t, (path) => {
    requestedPaths.push(path);
    const file = files[path.replace('/team/model/resolve/main/', '')];
    return file ? [200, file] : [404, ''];
  });
  const cwd = createTempDirectory();
  const input = writeInputFile(Array.from({ length: 3000 }, (_, index) => ({ text: generateText(index, 8) })));
  const runClean = async (name, workers, env) => {
    const args = ['clean', input, '--outdir', workers, '--workers', workers, '--tokenizer', name];
    const { code, stderr } = await runCleanllm(args, { cwd, env: { HOME: cwd, ...env } });
    assert.equal(code, 0, stderr);
    return readJsonl(join(cwd, workers, 'rows.jsonl')).map(({ tokens }) => tokens);
  };
  const counts = await runClean('team/model', '2', { HF_ENDPOINT: endpoint });
  assert.equal(new Set(requestedPaths).size, requestedPaths.length);
  assert.deepEqual(await runClean('team/model', '1', { HF_HUB_OFFLINE: '1' }), counts);
  assert.deepEqual(await runClean(relative(cwd, tokenizer), '3'), counts);
});

test('a tokenizer that is missing or invalid is an error that names the cause', async (t) => {
  process.env.HF_ENDPOINT = await startServer(t, (path) => [path.startsWith('/team/gated') ? 401 : 404, '']);
  const corrupt = writeTokenizerDirectory();
  writeFileSync(join(corrupt, 'tokenizer.json'), 'version https://git-lfs');
  const incomplete = writeTokenizerDirectory();
  rmSync(join(incomplete, 'tokenizer.json'));
  const input = writeInputFile([createChatRow('q', 'a')]);
  for (const [name, message] of [
    ['./no/such/directory', /is not o200k_base, cl100k_base, a directory or a Hugging Face model id/],
    ['team/typo', /was not found/],
    ['team/gated', /needs HF_TOKEN/],
    [corrupt, /not a JSON object/],
    [incomplete, /has no tokenizer\.json/],
    [writeTokenizerDirectory('{% if %}'), /cannot be loaded/],
  ]) {
    await assert.rejects(statsJsonl(input, { tokenizer: name }), message);
  }
});
