import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { convertRow } from '../../src/chat/convert.ts';
import { readConversation } from '../../src/chat/index.ts';
import { convertJsonl, preflightJsonl } from '../../src/index.ts';
import {
  createAssistantMessage,
  createChatRow,
  createRichToolCallRow,
  createSystemMessage,
  createToolCall,
  createUserMessage,
  runOperation,
  writeInputFile,
} from '../support/chats.ts';
import { createTempDirectory, readJsonl, runCleanllm } from '../support/cli.ts';
import { getNamedExample, runShell } from '../support/docs.ts';

async function convertRoundTrip(rows, from, to) {
  const converted = await runOperation(convertJsonl, rows, { from, to });
  assert.deepEqual((await runOperation(convertJsonl, converted.output, { from: to, to: from })).rows, rows);
  return converted;
}

test('Alpaca rows keep their input, system prompt and other keys', async () => {
  const rows = [
    { id: 1, instruction: 'Add.\n\nShow your work.', input: '🍎\n\n2', output: '3', tags: ['x'] },
    { system: 'Be brief.', instruction: 'Hi', input: '', output: 'Hello' },
  ];
  const { rows: chats } = await convertRoundTrip(rows, 'alpaca', 'chatml');
  assert.deepEqual(chats[0].messages, [
    createUserMessage('Add.\n\nShow your work.\n\n🍎\n\n2'),
    createAssistantMessage('3'),
  ]);
  assert.deepEqual(chats[1], {
    messages: [createSystemMessage('Be brief.'), createUserMessage('Hi'), createAssistantMessage('Hello')],
  });
  await convertRoundTrip(rows, 'alpaca', 'sharegpt');
});

test('a prompt that was edited after converting stays whole', async () => {
  const { rows } = await runOperation(convertJsonl, [createChatRow('Add.\n\nlonger now', '3', { _input_length: 3 })], {
    to: 'alpaca',
  });
  assert.deepEqual(rows, [{ instruction: 'Add.\n\nlonger now', input: '', output: '3' }]);
});

test('tool calls, reasoning, null content and schemas survive ShareGPT', async () => {
  const { rows } = await convertRoundTrip([createRichToolCallRow()], 'chatml', 'sharegpt');
  assert.deepEqual(
    rows[0].conversations.map(({ from }) => from),
    ['human', 'function_call', 'observation', 'gpt'],
  );
  assert.equal(rows[0].tools, '[{"name": "tide", "parameters": {}}]');
});

test('ShareGPT tool use becomes messages that OpenAI and TRL accept', async () => {
  const conversations = [
    { from: 'human', value: 'Both tides?' },
    { from: 'function_call', value: '[{"name": "tide", "arguments": {"h": 1.0}}, {"name": "tide", "arguments": {}}]' },
    { from: 'observation', value: 'low' },
    { from: 'observation', value: 'high' },
    { from: 'gpt', value: 'Low, then high.' },
  ];
  const { rows, output } = await convertRoundTrip(
    Array(10).fill({ conversations, tools: '[{"name": "tide"}]' }),
    'sharegpt',
    'chatml',
  );
  assert.deepEqual(rows[0].messages[1].tool_calls, [
    createToolCall('call_1', 'tide', '{"h": 1.0}'),
    createToolCall('call_2', 'tide', '{}'),
  ]);
  for (const framework of ['openai', 'trl']) assert.deepEqual((await preflightJsonl(output, { framework })).issues, []);
});

test('any conversation comes back from ShareGPT as it was', async () => {
  const text = fc.string({ unit: 'grapheme', maxLength: 8 });
  const values = fc.dictionary(fc.stringMatching(/^[a-z]{1,4}$/), text, { noNullPrototype: true, maxKeys: 2 });
  const id = fc.constantFrom('call_1', 'call_2', 'x');
  const toolUse = fc
    .record({
      id,
      values,
      asText: fc.boolean(),
      said: fc.constantFrom({}, { content: null }, { content: '' }, { content: 'Wait.' }),
    })
    .map(({ id, values, asText, said }) => [
      { role: 'assistant', ...said, tool_calls: [createToolCall(id, 'f', asText ? JSON.stringify(values) : values)] },
      { role: 'tool', tool_call_id: id, content: 'ok' },
    ]);
  const role = fc.constantFrom('system', 'developer', 'user', 'assistant', 'critic');
  const plain = fc.record(
    { role, content: text, name: text },
    { requiredKeys: ['role', 'content'], noNullPrototype: true },
  );
  const convert = (row, to) => JSON.parse(JSON.stringify(convertRow(readConversation(row), to)));
  const property = fc.property(fc.array(fc.oneof(plain, toolUse)), (turns) => {
    const row = { messages: turns.flat(), meta: 1 };
    assert.deepEqual(convert(convert(row, 'sharegpt'), 'chatml'), row);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('numbers keep their spelling, and a key named __proto__ is a key', async () => {
  const input = join(createTempDirectory(), 'in.jsonl');
  const others = '"id":12345678901234567890,"w":1.0,"e":[1e3,-0,0.50],"__proto__":{"a":1}';
  writeFileSync(input, `{${others},"instruction":"q","output":"a"}\n`);
  const { output } = await runOperation(convertJsonl, input, { to: 'chatml' });
  assert.ok(readFileSync(output, 'utf8').startsWith(`{${others},"messages":`));
});

test('a row that the target cannot represent is refused by line, and nothing is written', async () => {
  const errorCases = [
    [createRichToolCallRow(), /uses tools/],
    [
      { messages: [...createChatRow('a', 'b').messages, ...createChatRow('c', 'd').messages] },
      /one question and one answer/,
    ],
    [
      { messages: [createUserMessage('a'), { ...createAssistantMessage('b'), reasoning_content: 'c' }] },
      /more than plain text/,
    ],
    [createChatRow('a', 'b', { output: 'mine' }), /field named output/],
    [{ chosen: 'b', rejected: 'c' }, /no separate prompt/],
    [{ text: 'a' }, /not a conversation/],
  ];
  for (const [row, reason] of errorCases) {
    const output = join(createTempDirectory(), 'out.jsonl');
    const convertWithOptions = convertJsonl(writeInputFile([createChatRow('q', 'a'), row]), output, { to: 'alpaca' });
    await assert.rejects(convertWithOptions, ({ message }) => message.includes('line 2') && reason.test(message));
    assert.ok(!existsSync(output));
  }
  const { report, rows } = await runOperation(convertJsonl, [createRichToolCallRow(), createChatRow('q', 'a')], {
    to: 'alpaca',
    skipInvalid: true,
  });
  assert.deepEqual([report.refused, rows.length], [[{ line: 1, reason: 'it uses tools' }], 1]);
  await assert.rejects(
    runOperation(convertJsonl, [createChatRow('q', 'a')], { from: 'alpaca', to: 'sharegpt' }),
    /chatml, not alpaca/,
  );
});

test('the output may be the second argument, as in Python cleanllm', async () => {
  const output = join(createTempDirectory(), 'out.jsonl');
  await runCleanllm(['convert', writeInputFile([{ prompt: 'q', completion: 'a' }]), output, '--to', 'chatml']);
  assert.deepEqual(readJsonl(output), [createChatRow('q', 'a')]);
});

test("the manual's commands make a training file of a spreadsheet export", async () => {
  const directory = createTempDirectory();
  const tickets = [
    'Refund;"Charged \x8049 twice; write to ann@example.com";Sorry, Jos\xe9.',
    'Refund;"Charged \x8049 twice; write to bob@example.com";Sorry, Jos\xe9.',
    'Open;Any news?;',
    ...Array.from({ length: 9 }, (_, index) => `;Where is page ${index}?;Here.`),
  ];
  const lines = ['Helpdesk export', 'Customer;SUBJECT;Question;Agent reply', ...tickets.map((row) => `Zo\xeb;${row}`)];
  writeFileSync(join(directory, 'tickets.csv'), lines.join('\r\n'), 'latin1');
  assert.match(
    await runShell(getNamedExample('tickets', 'training-data.md'), directory),
    /line: 5 +reason: Agent reply is blank/,
  );
  const rows = readJsonl(join(directory, 'train.jsonl'));
  assert.equal(rows.length, 10);
  assert.deepEqual(rows.slice(0, 2), [
    createChatRow('Refund\n\nCharged €49 twice; write to [EMAIL]', 'Sorry, José.'),
    createChatRow('Where is page 0?', 'Here.'),
  ]);
});

test('named columns may be nested or numbers, and a wrong name is an error', async () => {
  const rows = [{ id: 7, ask: { text: '2 + 2?' }, sum: 4, by: 'Ann' }];
  const columns = { to: 'alpaca', promptFields: ['ask.text'], responseField: 'sum', keepFields: ['id'] };
  assert.deepEqual((await runOperation(convertJsonl, rows, columns)).rows, [
    { id: 7, instruction: '2 + 2?', input: '', output: '4' },
  ]);
  const errorCases = [
    [{ responseField: 'total', skipInvalid: true }, /No row has a value for total/],
    [{ keepFields: ['key'] }, /No row has a value for key/],
    [{ promptFields: ['ask'] }, /line 1 .* ask is not text/],
    [{ promptFields: ['ask'], skipInvalid: true }, /No row can be converted .* ask is not text/],
    [{ promptFields: [] }, /both --prompt-field and --response-field/],
    [{ from: 'alpaca' }, /not both/],
  ];
  for (const [options, message] of errorCases) {
    await assert.rejects(runOperation(convertJsonl, rows, { ...columns, ...options }), message);
  }
});

test('an empty tool list survives a round trip through Alpaca', async () => {
  const row = {
    conversations: [
      { from: 'human', value: 'Q' },
      { from: 'gpt', value: 'A' },
    ],
    tools: '[]',
  };
  const { rows: alpacaRows } = await runOperation(convertJsonl, [row], { to: 'alpaca' });
  assert.deepEqual((await runOperation(convertJsonl, alpacaRows, { to: 'sharegpt' })).rows, [row]);
});
