import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
import { preflightJsonl } from '../../src/index.ts';
import {
  createAssistantMessage,
  createChatRow,
  createSystemMessage,
  createToolCall,
  createToolCallRow,
  createUserMessage,
  writeInputFile,
} from '../support/chats.ts';
import { runCleanllm } from '../support/cli.ts';

const FRAMEWORKS = ['trl', 'axolotl', 'torchtune', 'unsloth', 'openai'];
const createShareGptRow = (extra) => ({
  conversations: [
    { from: 'human', value: 'q' },
    { from: 'gpt', value: 'a', ...extra },
  ],
});
const createToolCallRowWith = (values) => ({
  messages: [createUserMessage('q'), { role: 'assistant', tool_calls: [createToolCall('1', 'f', values)] }],
});
const getErrors = async (row, options) =>
  Object.keys((await preflightJsonl(writeInputFile(Array(10).fill(row)), options)).error_counts).join();

// The error that each framework, in the order above, reports for the row.
const CASES = [
  [createChatRow('q', 'a'), '', '', '', '', ''],
  [createToolCallRow(), '', '', 'tool_use_unsupported', '', ''],
  [createToolCallRowWith({}), '', '', 'tool_use_unsupported', '', 'tool_arguments_not_text'],
  [createShareGptRow(), 'sharegpt_roles', '', '', '', 'missing_messages'],
  [createShareGptRow({ weight: 1 }), 'sharegpt_roles', '', '', 'extra_message_keys', 'missing_messages'],
  [{ instruction: 'q', output: 'a' }, 'missing_messages', '', '', '', 'missing_messages'],
  [{ prompt: 'q', chosen: 'a', rejected: 'b' }, '', '', '', '', 'missing_messages'],
  [{ text: 'a' }, '', '', '', '', 'missing_messages'],
  [createChatRow('q', 'a', { prompt: 'q' }), 'stray_prompt_column', '', '', '', ''],
  [
    { messages: [createUserMessage('q'), createUserMessage('q'), createAssistantMessage('a')] },
    '',
    '',
    'consecutive_user_turns',
    '',
    '',
  ],
  [
    {
      messages: [
        createSystemMessage('s'),
        createAssistantMessage('a'),
        createUserMessage('q'),
        createAssistantMessage('a'),
      ],
    },
    '',
    '',
    'assistant_before_user',
    '',
    '',
  ],
  [
    { messages: [createUserMessage('q'), { ...createAssistantMessage('a'), weight: 0.5 }] },
    '',
    '',
    '',
    '',
    'invalid_weight',
  ],
  [
    { messages: [createUserMessage('q'), { role: 'tool', content: 'x' }, createAssistantMessage('a')] },
    '',
    '',
    'tool_use_unsupported,tool_reply_without_call',
    '',
    'unmatched_tool_call_id',
  ],
  [createChatRow('q', ''), ...Array(5).fill('empty_content_at_1')],
  [createChatRow('q', 7), ...Array(5).fill('invalid_content_at_1')],
  [{ messages: [createUserMessage('q')] }, ...Array(5).fill('missing_assistant_turn')],
  [
    { messages: [createUserMessage('q'), { role: 'critic', content: 'x' }, createAssistantMessage('a')] },
    ...Array(5).fill('invalid_role:critic'),
  ],
];

test('each framework has its own errors', async () => {
  for (const [row, ...expected] of CASES) {
    const found = await Promise.all(FRAMEWORKS.map((framework) => getErrors(row, { framework })));
    assert.deepEqual(found, expected, JSON.stringify(row));
  }
  assert.equal(await getErrors(createToolCallRowWith('{"a":'), { framework: 'axolotl' }), 'tool_arguments_not_json');
});

test('strict makes warnings errors, and a tool conversation still passes', async () => {
  const strict = { framework: 'trl', strict: true };
  assert.equal(
    await getErrors(
      { messages: [createUserMessage('q'), createSystemMessage('s'), createAssistantMessage('a')] },
      strict,
    ),
    'system_not_first',
  );
  assert.equal(await getErrors(createToolCallRow(), strict), '');
});

test('mixed column types are a warning with the field and line', async () => {
  const input = writeInputFile([
    createChatRow('q', 'a', { grade: 0.5 }),
    createChatRow('q', 'a', { grade: null }),
    createChatRow([{ type: 'text', text: 'q' }], 'a', { grade: '0.5' }),
  ]);
  const report = await preflightJsonl(input, { framework: 'trl' });
  assert.deepEqual(report.mixed_columns, [
    { field: 'grade', first_type: 'number', first_line: 1, type: 'string', line: 3 },
    { field: 'messages[].content', first_type: 'string', first_line: 1, type: 'array', line: 3 },
  ]);
  const { code, stdout } = await runCleanllm(['preflight', input, '--framework', 'trl']);
  assert.equal(code, 0);
  assert.match(stdout, /line: 3 +reason: mixed_column_types:grade/);
});

test('rows that exceed the context length are listed', async () => {
  const long = 'word '.repeat(40).trim();
  const rows = [
    createChatRow('q', 'a'),
    createChatRow('q', long),
    { prompt: 'q', chosen: 'a', rejected: long },
    { text: long },
  ];
  const { warnings } = await preflightJsonl(writeInputFile(rows), { framework: 'axolotl', contextLength: 40 });
  const truncated = warnings.filter(({ reason }) => reason === 'exceeds_context_length');
  assert.deepEqual(
    truncated.map(({ line, tokens }) => [line, tokens]),
    [
      [2, 49],
      [3, 49],
    ],
  );
});

test('a broken line, an empty file and too few examples fail', async () => {
  const input = writeInputFile([createChatRow('q', 'a')]);
  assert.deepEqual((await preflightJsonl(input, { framework: 'openai' })).error_counts, { too_few_examples: 1 });
  appendFileSync(input, '{"messages":\n');
  const { code, stdout } = await runCleanllm(['preflight', input, '--framework', 'trl']);
  assert.equal(code, 1);
  assert.match(stdout, /line: 2 +reason: invalid_json/);
  assert.notEqual((await runCleanllm(['preflight', writeInputFile([]), '--framework', 'trl'])).code, 0);
});

const getReasons = async (rows, options) => {
  const { error_counts, warning_counts } = await preflightJsonl(writeInputFile(rows), options);
  return [Object.keys(error_counts).join(), Object.keys(warning_counts).join()];
};
const PROMPT = [createUserMessage('q')];
const [ANSWER, OTHER_ANSWER] = ['a', 'b'].map((text) => [createAssistantMessage(text)]);

test('strict accepts each layout that a framework documents', async () => {
  const sharedRows = [
    { text: 'a' },
    { prompt: 'q' },
    { prompt: PROMPT },
    { prompt: 'q', completion: 'a' },
    { prompt: PROMPT, completion: ANSWER },
    { prompt: PROMPT, completion: ANSWER, label: false },
    { prompt: 'q', chosen: 'a', rejected: 'b' },
    { chosen: 'q a', rejected: 'q b' },
    { prompt: PROMPT, chosen: ANSWER, rejected: OTHER_ANSWER },
    { prompt: 'q', chosen: [...PROMPT, ...ANSWER], rejected: [...PROMPT, ...OTHER_ANSWER] },
    { prompt: 'q', completions: ['a', 'b'], labels: [true, false] },
    { input_ids: [1, 2], attention_mask: [1, 1], labels: [-100, 2] },
  ];
  const axolotlRows = [
    {
      segments: [
        { label: false, text: 'q' },
        { label: true, text: 'a' },
      ],
    },
    { messages: PROMPT, chosen: ANSWER[0], rejected: OTHER_ANSWER[0] },
  ];
  for (const [framework, rows] of Object.entries({ trl: sharedRows, axolotl: [...sharedRows, ...axolotlRows] })) {
    for (const row of rows)
      assert.deepEqual(await getReasons([row], { framework, strict: true }), ['', ''], JSON.stringify(row));
  }
});

test('rows that TRL would crash on or misread are reported', async () => {
  const cases = [
    [createChatRow([{ type: 'text', value: 'q' }], 'a'), 'unsupported_content_part'],
    [createChatRow([{ text: 'q' }], [{ text: 'a' }]), 'unsupported_content_part'],
    [createChatRow('q', 'a', { system: [{ text: 's' }] }), 'ignored_system_prompt'],
    [createChatRow('q', 'a', { label: false }), 'ignored_label'],
    [{ prompt: 'q', completion: 'a', label: 'false' }, 'invalid_label'],
    [{ prompt: 'q', completion: null }, 'missing_assistant_turn'],
    [{ question: 'q', chosen: 'a', rejected: 'b' }, 'unsupported_preference_layout'],
    [{ prompt: 'q', chosen: ANSWER, rejected: OTHER_ANSWER }, 'unsupported_preference_layout'],
    [{ prompt: PROMPT, chosen: ANSWER, rejected: [{ role: 'critic', content: 'b' }] }, 'invalid_role:critic'],
    [{ input_ids: [1, 2], labels: [2] }, 'length_mismatch:labels'],
    [{ input_ids: [1, 2], labels: [-100, -100] }, 'nothing_to_train_on'],
    [{ prompt: 'q', completions: ['a', 'b'], labels: [true] }, 'length_mismatch:labels'],
    [{ segments: [{ label: true, text: 'a' }] }, 'missing_messages'],
    [{ prompt: 'q', chosen: 'Oak.', rejected: 'Oak. ' }, '', 'equal_answers'],
    [{ chosen: [...PROMPT, ...ANSWER], rejected: [...PROMPT, ...ANSWER] }, '', 'equal_answers'],
    [createChatRow([{ type: 'text', text: 'q' }], [{ type: 'text', text: 'a' }]), '', 'text_part_list'],
    [createChatRow([{ type: 'image' }, { type: 'text', text: 'q' }], [{ type: 'text', text: 'a' }]), ''],
  ];
  for (const [row, errors, warnings = ''] of cases) {
    const [foundErrors, foundWarnings] = await getReasons([row], { framework: 'trl' });
    assert.deepEqual([foundErrors, errors ? '' : foundWarnings], [errors, warnings], JSON.stringify(row));
  }
  const mixedRows = [{ prompt: 'q', completion: 'a' }, { prompt: 'q' }];
  assert.deepEqual(await getReasons(mixedRows, { framework: 'trl' }), ['', 'mixed_row_kinds:prompt']);
});
