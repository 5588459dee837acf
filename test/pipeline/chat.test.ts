import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanRecords, preflightJsonl } from '../../src/index.ts';
import { createTempDirectory, parseJsonl, runCleanllm } from '../support/cli.ts';
import { cleanWithRejected, generateText, summarizeDecisions } from '../support/generated-text.ts';

const options = { preset: 'chat' };
const createDialogueRow = (user, assistant, system) => ({
  messages: [
    ...(system ? [{ role: 'system', content: system }] : []),
    { role: 'user', content: user },
    { role: 'assistant', content: assistant },
  ],
});
const createToolUseRow = (name, values) => ({
  messages: [
    { role: 'user', content: 'Tide?' },
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: 't1', type: 'function', function: { name, arguments: JSON.stringify(values) } }],
    },
    { role: 'tool', tool_call_id: 't1', content: 'low' },
    { role: 'assistant', content: 'Low.' },
  ],
  tools: [{ type: 'function', function: { name, parameters: { type: 'object' } } }],
});

test('every shape is exported as messages that pass preflight, with its spacing intact', async () => {
  const code = 'print("a  b")   # two spaces';
  const records = [
    {
      conversations: [
        { from: 'human', value: 'One?' },
        { from: 'gpt', value: 'Yes.' },
      ],
    },
    { instruction: 'Show it.', input: '', output: code },
    { prompt: 'Three?', completion: 'No.' },
    createToolUseRow('tide', { port: 'north' }),
  ];
  const { files } = await cleanRecords(records, options);
  assert.deepEqual(parseJsonl(files['cleaned.jsonl']), [
    createDialogueRow('One?', 'Yes.'),
    createDialogueRow('Show it.', code),
    createDialogueRow('Three?', 'No.'),
    records[3],
  ]);
  const file = join(createTempDirectory(), 'cleaned.jsonl');
  writeFileSync(file, files['cleaned.jsonl']);
  assert.equal((await runCleanllm(['preflight', file, '--framework', 'trl'])).code, 0);
});

test('a shared system prompt makes no near duplicates and sets no language, and another one keeps the row', async () => {
  const system = generateText(0, 500);
  const german = createDialogueRow(
    'Wann öffnet die Bücherei am Samstag?',
    'Sie öffnet um neun Uhr und schließt am frühen Abend.',
    system,
  );
  const rows = await cleanWithRejected(
    [
      german,
      createDialogueRow('Where is the pier?', 'North.', system),
      { ...german },
      createDialogueRow(german.messages[1].content, german.messages[2].content, 'Be brief.'),
    ],
    options,
  );
  assert.deepEqual(summarizeDecisions(rows), ['kept', 'kept', 'EXACT_DUPLICATE 0', 'kept']);
  assert.equal(rows[0].language, 'de');
});

test('tool calls count in both kinds of duplicate', async () => {
  const records = [
    createToolUseRow('tide', { port: 'north' }),
    createToolUseRow('tide', { port: 'south' }),
    createToolUseRow('wind', { port: 'north' }),
  ];
  assert.deepEqual(summarizeDecisions(await cleanWithRejected(records, options)), ['kept', 'kept', 'kept']);
});

test('masking goes turn by turn, into tool arguments, which stay JSON', async () => {
  const record = createToolUseRow('mail', { to: 'canary@example.com', card: 4111111111111111 });
  Object.assign(record.messages[0], { content: 'Mail canary@example.com', name: 'canary@example.com' });
  const result = await cleanRecords([record], { ...options, pii: 'mask' });
  assert.doesNotMatch(JSON.stringify(result), /canary|4111/);
  const [{ messages }] = parseJsonl(result.files['cleaned.jsonl']);
  assert.deepEqual(JSON.parse(messages[1].tool_calls[0].function.arguments), { to: '[EMAIL]', card: '[CARD]' });
  assert.deepEqual(result.rows[0].pii_counts, { email: 2, card: 1 });
});

test('a conversation that cannot be trained on is rejected, so that the export passes preflight', async () => {
  const invalidCallRow = createToolUseRow('tide', {});
  invalidCallRow.messages[1].tool_calls[0].function.arguments = '{"port":';
  const invalidRows = [
    { instruction: 'Say something.', input: '', output: ' ' },
    { messages: [{ role: 'user', content: 'Anyone there?' }] },
    { messages: [{ role: 'narrator', content: 'Dawn.' }, ...createDialogueRow('Who?', 'Me.').messages] },
    { messages: ['Hello', 'Hi'] },
    createDialogueRow(null, 'Pardon?'),
    createDialogueRow('Count?', { count: 3 }),
    invalidCallRow,
  ];
  const validRows = Array.from({ length: 10 }, (_, i) =>
    createDialogueRow(generateText(i, 20), generateText(i + 50, 20)),
  );
  const { files, summary } = await cleanRecords(
    [...invalidRows, { instruction: '2^64?', output: 2n ** 64n }, ...validRows],
    options,
  );
  assert.deepEqual(summary.reasons, { INVALID_CONVERSATION: invalidRows.length });
  const file = join(createTempDirectory(), 'cleaned.jsonl');
  writeFileSync(file, files['cleaned.jsonl']);
  for (const framework of ['trl', 'openai']) assert.ok((await preflightJsonl(file, { framework })).passed, framework);
});

test('both answers of a pair are compared and counted, and a copy of the prompt is not', async () => {
  const plain = createDialogueRow('Which pier?', 'The north one.');
  const createPair = (rejected) => ({ prompt: 'Which pier?', chosen: 'The north one.', rejected });
  const { rows, summary } = await cleanRecords([createPair('No idea.'), createPair('Ask me later.'), plain], options);
  assert.deepEqual([summary.reasons, rows[0].text], [{}, 'Which pier?\n\nThe north one.\n\nNo idea.']);
  const [row] = await cleanWithRejected([{ prompt: 'Which pier?', ...plain }], options);
  assert.equal(row.text, 'Which pier?\n\nThe north one.');
});

test('the older tool schemas, and parallel_tool_calls, are exported too', async () => {
  const record = { ...createDialogueRow('Tide?', 'Low.'), functions: [{ name: 'tide' }], parallel_tool_calls: false };
  assert.deepEqual(parseJsonl((await cleanRecords([record], options)).files['cleaned.jsonl']), [record]);
});

test('every column but metadata and copies of the dialogue is exported, and masked', async () => {
  const dialogue = createDialogueRow('Tide?', 'Low.');
  const columns = {
    difficulty: 3,
    rubric: { tone: 'brief' },
    data_source: 'tides',
    answer_index: 1,
    note: 'a@example.com',
  };
  const record = {
    id: 7,
    created_at: '2024',
    prompt: 'Tide',
    conversations: dialogue.messages,
    ...dialogue,
    ...columns,
  };
  const { files } = await cleanRecords([record], { ...options, pii: 'mask' });
  assert.deepEqual(parseJsonl(files['cleaned.jsonl']), [{ ...dialogue, ...columns, note: '[EMAIL]' }]);
});

test('a missing field is explained in the terms of the preset', async () => {
  await assert.rejects(cleanRecords([createDialogueRow('One?', 'Yes.')]), /Set preset to chat/);
  await assert.rejects(cleanRecords([{ body: 'One' }], options), /Set preset to generic, with textFields/);
  await assert.rejects(cleanRecords([{ text: 'One' }], { preset: 'pdf-actor-chunks' }), /record_type is chunk/);
});

test('conversations that differ only in an inline image are both kept', async () => {
  const records = ['iVBORw0K', 'R0lGODlh'].map((payload) => ({
    messages: [
      { role: 'user', content: `What is in this picture? ![](data:image/png;base64,${payload.repeat(9)})` },
      { role: 'assistant', content: 'A cat.' },
    ],
  }));
  assert.equal((await cleanRecords(records, { preset: 'chat' })).summary.records_kept, 2);
});
