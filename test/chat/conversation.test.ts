import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  editJsonText,
  getPromptText,
  getResponseText,
  getSegments,
  readConversation,
  toMessages,
} from '../../src/chat/index.ts';
import {
  createAssistantMessage,
  createRichToolCallRow,
  createSystemMessage,
  createToolCall,
  createUserMessage,
} from '../support/chats.ts';

const SHAPES = [
  ['messages', { messages: [createSystemMessage('s'), createUserMessage('q'), createAssistantMessage('a')] }],
  [
    'messages',
    { system: 's', messages: [createUserMessage([{ type: 'text', text: 'q' }]), createAssistantMessage('a')] },
  ],
  [
    'sharegpt',
    {
      system: 's',
      conversations: [
        { from: 'human', value: 'q' },
        { from: 'gpt', value: 'a' },
      ],
    },
  ],
  ['alpaca', { system: 's', instruction: 'q', input: '', output: 'a' }],
  ['alpaca', { system: 's', instruction: 'q', input: null, response: 'a' }],
  ['prompt-completion', { system: 's', prompt: 'q', completion: 'a' }],
  [
    'prompt-completion',
    { prompt: [createSystemMessage('s'), createUserMessage('q')], completion: [createAssistantMessage('a')] },
  ],
  ['preference', { system: 's', question: 'q', chosen: 'a', rejected: 'r' }],
  [
    'preference',
    {
      messages: [createSystemMessage('s'), createUserMessage('q')],
      chosen: createAssistantMessage('a'),
      rejected: createAssistantMessage('r'),
    },
  ],
  [
    'preference',
    {
      prompt: 'q',
      chosen: [createSystemMessage('s'), createUserMessage('q'), createAssistantMessage('a')],
      rejected: [createUserMessage('q'), createAssistantMessage('r')],
    },
  ],
  [
    'openai-preference',
    {
      input: { messages: [createSystemMessage('s'), createUserMessage('q')] },
      preferred_output: [createAssistantMessage('a')],
      non_preferred_output: [createAssistantMessage('r')],
    },
  ],
];

test('every shape gives the same dialogue', () => {
  for (const [shape, row] of SHAPES) {
    const conversation = readConversation(row);
    assert.deepEqual(
      [conversation.shape, getPromptText(conversation), getResponseText(conversation)],
      [shape, 's\nq', 'a'],
    );
    assert.deepEqual(
      toMessages(conversation).messages.map(({ role }) => role),
      ['system', 'user', 'assistant'],
    );
  }
});

test('edits apply to all text of a row and keep its shape and unknown keys', () => {
  for (const [, original] of SHAPES) {
    const row = { ...structuredClone(original), note: 'keep' };
    for (const segment of getSegments(readConversation(row))) segment.edit((text) => text.toUpperCase());
    const expected = JSON.stringify({ ...original, note: 'keep' }).replace(/"[sqar]"/g, (text) => text.toUpperCase());
    assert.equal(JSON.stringify(row), expected);
  }
});

test('values of no known shape are not conversations', () => {
  for (const value of [
    null,
    [],
    'text',
    {},
    { text: 'a' },
    { messages: 'a' },
    { prompt: 'a' },
    { chosen: true, rejected: false },
  ]) {
    assert.equal(readConversation(value), undefined);
  }
});

test('segments name their kind, and a tool call is not an empty turn', () => {
  const conversation = readConversation(createRichToolCallRow());
  assert.deepEqual(
    getSegments(conversation).map(({ kind }) => kind),
    ['text', 'reasoning', 'tool-arguments', 'tool-reply', 'text', 'tool-schema'],
  );
  assert.ok(conversation.turns.every((turn) => !turn.isEmpty));
});

test('only the text parts of a content array are edited', () => {
  const image = { type: 'image_url', image_url: { url: 'https://example.com/a.png' } };
  const row = { messages: [createUserMessage([image, { type: 'text', text: 'a' }])] };
  for (const segment of getSegments(readConversation(row))) segment.edit(() => 'b');
  assert.deepEqual(row.messages[0].content, [image, { type: 'text', text: 'b' }]);
});

test('edited tool data is still JSON, in its own layout and type', () => {
  const maskSecrets = (text) => text.replace(/\bsecret|4242/, '"X"');
  assert.equal(
    editJsonText('{ "a": "one\\nsecret",  "b": [4242, 1.0] }', maskSecrets),
    '{ "a": "one\\n\\"X\\"",  "b": ["\\"X\\"", 1.0] }',
  );
  const row = { messages: [{ role: 'assistant', tool_calls: [createToolCall('1', 'f', { a: 'secret', b: 2 })] }] };
  getSegments(readConversation(row))[0].edit(maskSecrets);
  assert.deepEqual(row.messages[0].tool_calls[0].function.arguments, { a: '"X"', b: 2 });
});

test('an Alpaca history comes before the instruction, and the input after it', () => {
  const { messages } = toMessages(
    readConversation({ history: [['h', 'i']], instruction: 'q', input: 'x', output: 'a' }),
  );
  assert.deepEqual(messages, [
    createUserMessage('h'),
    createAssistantMessage('i'),
    createUserMessage('q\n\nx'),
    createAssistantMessage('a'),
  ]);
});
