// Each input format, through both interfaces that write training rows: `convert` and the `chat` preset.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { getComparisonFields, getSegments, readConversation } from '../../src/chat/index.ts';
import { cleanRecords, convertJsonl, preflightJsonl } from '../../src/index.ts';
import {
  createAssistantMessage,
  createChatRow,
  createSystemMessage,
  createToolCall,
  createUserMessage,
  runOperation,
  writeInputFile,
} from '../support/chats.ts';
import { parseJsonl } from '../support/cli.ts';

const PARAMETERS = { type: 'object', properties: { port: { type: 'string' } } };
const SCHEMA = { name: 'tide', description: 'Tide level', parameters: PARAMETERS };
const IMAGE = { type: 'image_url', image_url: { url: 'data:image/png;base64,iVBORw0K' } };

const createReply = (tool_call_id, content, extra) => ({ role: 'tool', content, tool_call_id, ...extra });

/** Two parallel calls with reasoning, their `replies`, and the answer. */
const createToolDialogue = ([firstId, secondId], replies) => ({
  messages: [
    createSystemMessage('Be brief.'),
    createUserMessage('Tides?'),
    {
      role: 'assistant',
      reasoning_content: 'Two ports.',
      tool_calls: [createToolCall(firstId, 'tide', { port: 'A' }), createToolCall(secondId, 'wind', { port: 'B' })],
    },
    ...replies,
    createAssistantMessage('Low.'),
  ],
  tools: [{ type: 'function', function: SCHEMA }],
});

const PAIR = {
  prompt: [createUserMessage('Which wood?')],
  chosen: [createAssistantMessage('Oak.')],
  rejected: [createAssistantMessage('Pine.')],
};
const BAD_ANSWER = {
  prompt: [createUserMessage('Name a red fruit')],
  completion: [createAssistantMessage('A banana.')],
  label: false,
};

const WOOD_CHAT = createChatRow('Which wood?', 'Oak.');
const createWoodChat = (content) => createChatRow('Which wood?', content);
const TRAINER_COLUMNS = { image_url: 'a.png', objects: { bbox: [[1, 2]] }, response: 'Elm.', 'chosen-rating': 4 };

const CASES = {
  'columns that a trainer reads beside the dialogue': [
    { ...WOOD_CHAT, ...TRAINER_COLUMNS },
    { ...WOOD_CHAT, ...TRAINER_COLUMNS },
  ],
  'an instruction that the dialogues of a pair lack': [
    { instruction: 'Be a joiner.', chosen: WOOD_CHAT.messages, rejected: createWoodChat('Pine.').messages },
    { ...PAIR, instruction: 'Be a joiner.' },
  ],
  'a key `value` beside `content`': Array(2).fill({
    messages: [
      { ...createUserMessage('Which wood?'), value: null },
      { ...createAssistantMessage('Oak.'), value: 0.7 },
    ],
  }),
  'ShareGPT turns with null keys of another layout': [
    {
      conversations: [
        { from: 'human', value: 'Which wood?', role: null, content: null },
        { from: 'gpt', value: 'Oak.', role: null, content: null },
      ],
    },
    WOOD_CHAT,
  ],
  'a reasoning part with `text`': [
    createWoodChat([
      { type: 'reasoning', text: 'It is hard.' },
      { type: 'text', text: 'Oak.' },
    ]),
    {
      messages: [
        createUserMessage('Which wood?'),
        { ...createAssistantMessage('Oak.'), reasoning_content: 'It is hard.' },
      ],
    },
  ],
  'an Anthropic answer that is split at a citation': [
    createWoodChat([
      { type: 'text', text: 'It is ' },
      { type: 'text', text: 'oak', citations: [{ cited_text: 'oak' }] },
      { type: 'text', text: '.' },
    ]),
    createWoodChat('It is oak.'),
  ],
  'Bedrock system blocks': [
    {
      system: [{ text: 'Answer as a butler.' }],
      messages: [createUserMessage([{ text: 'Tea?' }]), createAssistantMessage([{ text: 'Certainly.' }])],
    },
    {
      messages: [
        createSystemMessage('Answer as a butler.'),
        createUserMessage('Tea?'),
        createAssistantMessage('Certainly.'),
      ],
    },
  ],
  'Bedrock tool use': [
    {
      system: [{ text: 'Be brief.' }, { cachePoint: { type: 'default' } }],
      messages: [
        createUserMessage([{ text: 'Tides?' }]),
        createAssistantMessage([
          { reasoningContent: { reasoningText: { text: 'Two ports.' } } },
          { toolUse: { toolUseId: 'a', name: 'tide', input: { port: 'A' } } },
          { toolUse: { toolUseId: 'b', name: 'wind', input: { port: 'B' } } },
        ]),
        createUserMessage([
          { toolResult: { toolUseId: 'b', content: [{ text: 'closed' }], status: 'error' } },
          { toolResult: { toolUseId: 'a', content: [{ json: { level: 1 } }] } },
        ]),
        createAssistantMessage([{ text: 'Low.' }]),
      ],
      toolConfig: {
        tools: [{ toolSpec: { name: 'tide', description: 'Tide level', inputSchema: { json: PARAMETERS } } }],
      },
    },
    createToolDialogue(['a', 'b'], [createReply('b', 'closed', { is_error: true }), createReply('a', '{"level":1}')]),
  ],
  'Anthropic tool use': [
    {
      system: [{ type: 'text', text: 'Be brief.', cache_control: { type: 'ephemeral' } }],
      messages: [
        createUserMessage('Tides?'),
        createAssistantMessage([
          { type: 'thinking', thinking: 'Two ports.', signature: 'x' },
          { type: 'tool_use', id: 'a', name: 'tide', input: { port: 'A' } },
          { type: 'tool_use', id: 'b', name: 'wind', input: { port: 'B' } },
        ]),
        createUserMessage([
          { type: 'tool_result', tool_use_id: 'a', content: 'low' },
          { type: 'tool_result', tool_use_id: 'b', content: [{ type: 'text', text: 'calm' }] },
        ]),
        createAssistantMessage([{ type: 'text', text: 'Low.' }]),
      ],
      tools: [{ name: 'tide', description: 'Tide level', input_schema: PARAMETERS }],
    },
    createToolDialogue(['a', 'b'], [createReply('a', 'low'), createReply('b', 'calm')]),
  ],
  'Gemini replies are matched by name': [
    {
      systemInstruction: { role: 'system', parts: [{ text: 'Be brief.' }] },
      contents: [
        { parts: [{ text: 'Tides?' }] },
        {
          role: 'model',
          parts: [
            { text: 'Two ports.', thought: true },
            { functionCall: { name: 'tide', args: { port: 'A' } } },
            { function_call: { name: 'wind', args: { port: 'B' } } },
          ],
        },
        {
          role: 'user',
          parts: [
            { functionResponse: { name: 'wind', response: { knots: 2 } } },
            { functionResponse: { name: 'tide', response: { level: 1 } } },
          ],
        },
        { role: 'model', parts: [{ text: 'Low.' }] },
      ],
      tools: [{ functionDeclarations: [SCHEMA] }],
    },
    createToolDialogue(
      ['call_1', 'call_2'],
      [createReply('call_2', '{"knots":2}', { name: 'wind' }), createReply('call_1', '{"level":1}', { name: 'tide' })],
    ),
  ],
  'typed value parts, with one reply that lists both results': [
    {
      messages: [
        createSystemMessage([{ type: 'text', value: 'Be brief.' }]),
        createUserMessage([{ type: 'text', value: 'Tides?' }]),
        createAssistantMessage([
          { type: 'reasoning', value: 'Two ports.' },
          { type: 'tool_call', value: '{"name": "tide", "arguments": {"port": "A"}}' },
          { type: 'tool_call', value: '{"name": "wind", "arguments": {"port": "B"}}' },
        ]),
        { role: 'tool', content: [{ type: 'text', value: '[{"level": 1.0}, "calm"]' }] },
        createAssistantMessage([{ type: 'text', value: 'Low.' }]),
      ],
      tools: JSON.stringify([{ type: 'function', function: SCHEMA }]),
    },
    createToolDialogue(['call_1', 'call_2'], [createReply('call_1', '{"level": 1.0}'), createReply('call_2', 'calm')]),
  ],
  'two ShareGPT calls, then two observations': [
    {
      conversations: [
        { from: 'human', value: 'Tides?' },
        { from: 'function_call', value: '{"name": "tide", "arguments": {"port": "A"}}' },
        { from: 'function_call', value: '{"name": "tide", "arguments": {"port": "B"}}' },
        { from: 'observation', value: 'low' },
        { from: 'observation', value: 'high' },
        { from: 'gpt', value: 'Both.' },
      ],
    },
    {
      messages: [
        createUserMessage('Tides?'),
        {
          role: 'assistant',
          tool_calls: [
            createToolCall('call_1', 'tide', '{"port": "A"}'),
            createToolCall('call_2', 'tide', '{"port": "B"}'),
          ],
        },
        createReply('call_1', 'low'),
        createReply('call_2', 'high'),
        createAssistantMessage('Both.'),
      ],
    },
  ],
  ...Object.fromEntries(
    Object.entries({
      OpenAI: IMAGE,
      Anthropic: { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'iVBORw0K' } },
      Bedrock: { image: { format: 'png', source: { bytes: 'iVBORw0K' } } },
      Gemini: { inline_data: { mime_type: 'image/png', data: 'iVBORw0K' } },
      'typed value': { type: 'image_url', value: IMAGE.image_url.url },
    }).map(([format, part]) => [
      `${format} image`,
      [
        createChatRow([part, { type: 'text', text: 'What?' }], [{ text: 'A pier.' }]),
        createChatRow([IMAGE, { type: 'text', text: 'What?' }], [{ type: 'text', text: 'A pier.' }]),
      ],
    ]),
  ),
  'media and weight columns': [
    { instruction: '<image>What?', output: 'A pier.', images: ['pier.png'], weight: 2 },
    createChatRow('<image>What?', 'A pier.', { images: ['pier.png'], weight: 2 }),
  ],
  'weights of turns and parts': [
    {
      conversations: [
        { from: 'human', value: 'q' },
        { from: 'gpt', value: [{ type: 'text', text: 'a', train: false }], weight: 0 },
      ],
    },
    {
      messages: [
        createUserMessage('q'),
        { ...createAssistantMessage([{ type: 'text', text: 'a', train: false }]), weight: 0 },
      ],
    },
  ],
  'assistant turns of a prompt stay out of the loss': [
    {
      prompt: [createUserMessage('1'), createAssistantMessage('2'), createUserMessage('3')],
      completion: [createAssistantMessage('4')],
    },
    {
      messages: [
        createUserMessage('1'),
        { ...createAssistantMessage('2'), weight: 0 },
        createUserMessage('3'),
        createAssistantMessage('4'),
      ],
    },
  ],
  'KTO strings': [{ prompt: 'Name a red fruit', completion: 'A banana.', label: false }, BAD_ANSWER],
  'KTO from CSV': [{ prompt: 'Name a red fruit', completion: 'A banana.', label: 'False' }, BAD_ANSWER],
  'KTO messages': [createChatRow('Name a red fruit', 'A banana.', { label: false }), BAD_ANSWER],
  'KTO Alpaca': [{ instruction: 'Name a red fruit', output: 'A banana.', kto_tag: false }, BAD_ANSWER],
  'pair of strings': [{ question: 'Which wood?', chosen: 'Oak.', rejected: 'Pine.' }, PAIR],
  'ShareGPT pair': [
    {
      conversations: [{ from: 'human', value: 'Which wood?' }],
      chosen: { from: 'gpt', value: 'Oak.' },
      rejected: { from: 'gpt', value: 'Pine.' },
    },
    PAIR,
  ],
  'OpenAI pair': [
    {
      input: { messages: PAIR.prompt, parallel_tool_calls: false },
      preferred_output: PAIR.chosen,
      non_preferred_output: PAIR.rejected,
    },
    { ...PAIR, parallel_tool_calls: false },
  ],
  'pair that repeats its prompt': [
    {
      prompt: 'Which wood?',
      chosen: [...PAIR.prompt, ...PAIR.chosen],
      rejected: [...PAIR.prompt, ...PAIR.rejected],
      messages: [...PAIR.prompt, ...PAIR.chosen],
      score_chosen: 8,
    },
    { ...PAIR, score_chosen: 8 },
  ],
  'pair that repeats only the end of its prompt': [
    {
      prompt: [createSystemMessage('s'), ...PAIR.prompt],
      chosen: [...PAIR.prompt, ...PAIR.chosen],
      rejected: PAIR.rejected,
    },
    { ...PAIR, prompt: [createSystemMessage('s'), ...PAIR.prompt] },
  ],
  'pair with different prompts': [
    { system: 's', chosen: createChatRow('q1', 'a').messages, rejected: createChatRow('q2', 'a').messages },
    {
      chosen: [createSystemMessage('s'), createUserMessage('q1'), createAssistantMessage('a')],
      rejected: [createSystemMessage('s'), createUserMessage('q2'), createAssistantMessage('a')],
    },
  ],
  'pair of plain texts that start with their prompt': [
    { chosen: 'The sky is blue.', rejected: 'The sky is green.' },
    { chosen: 'The sky is blue.', rejected: 'The sky is green.' },
  ],
  'pair of transcripts': [
    {
      chosen: '\n\nHuman: Hi\n\nAssistant: Hello.\n\nHuman: Which wood?\n\nAssistant: Oak.',
      rejected: '\n\nHuman: Hi\n\nAssistant: Hello.\n\nHuman: Which wood?\n\nAssistant: Pine.',
    },
    { ...PAIR, prompt: [createUserMessage('Hi'), createAssistantMessage('Hello.'), ...PAIR.prompt] },
  ],
  'pair with a transcript prompt': [
    { prompt: '\n\nHuman: Which wood?\n\nAssistant:', chosen: 'Oak.', rejected: 'Pine.' },
    PAIR,
  ],
  'Alpaca context beside an empty input': [
    { instruction: 'When?', input: '', context: 'At noon.', response: 'Noon.' },
    createChatRow('When?\n\nAt noon.', 'Noon.'),
  ],
};

for (const [name, [input, expected]] of Object.entries(CASES)) {
  test(`${name}: the training row is complete, and TRL accepts it`, async () => {
    const { rows, output } = await runOperation(convertJsonl, [{ id: 7, ...input }], { to: 'chatml' });
    const { _input_length: _, ...converted } = rows[0];
    assert.deepEqual(converted, { id: 7, ...expected });
    assert.deepEqual((await preflightJsonl(output, { framework: 'trl' })).issues, []);
    assert.deepEqual((await runOperation(convertJsonl, output, { to: 'chatml' })).rows, rows);
    const { files } = await cleanRecords([{ id: 7, ...input }], { preset: 'chat' });
    assert.deepEqual(parseJsonl(files['cleaned.jsonl']), [expected]);
  });
}

test('masking reaches every text of every format', async () => {
  for (const [name, [input]] of Object.entries(CASES)) {
    const json = JSON.stringify(input).replace(
      /Be brief|Tides|Two ports|calm|Which wood|Pine|banana/g,
      'ann@example.com ',
    );
    const result = await cleanRecords([JSON.parse(json)], { preset: 'chat', pii: 'mask' });
    assert.equal(result.rows.length, 1, name);
    assert.doesNotMatch(JSON.stringify(result), /ann@/, name);
    const row = JSON.parse(json);
    for (const segment of getSegments(readConversation(row))) segment.edit((text) => text.replaceAll('ann@', ''));
    assert.doesNotMatch(JSON.stringify(row), /ann@/, name);
  }
});

test('masking leaves inline media intact', async () => {
  const data = `${'iVBOR'.repeat(20)}+4111111111111111/AKIAIOSFODNN7EXAMPLE/`;
  const parts = [
    { type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } },
    { type: 'input_audio', input_audio: { data, format: 'wav' } },
  ];
  const row = createChatRow(parts, 'A pier.');
  const { files } = await cleanRecords([row], { preset: 'chat', pii: 'mask' });
  assert.deepEqual(parseJsonl(files['cleaned.jsonl']), [row]);
});

test('an edit to a transcript keeps its markers', () => {
  const row = { chosen: '\n\nHuman: a  b\n\nAssistant: c', rejected: '\n\nHuman: a  b\n\nAssistant: d\n\ne' };
  for (const segment of getSegments(readConversation(row))) segment.edit((text) => text.replace(/\s+/g, ' '));
  assert.deepEqual(row, { chosen: '\n\nHuman: a b\n\nAssistant: c', rejected: '\n\nHuman: a b\n\nAssistant: d e' });
});

test('content of an unknown form is a counted rejection or an error', async () => {
  const rows = [
    createChatRow([{ type: 'hologram', frames: 3 }], [{ type: 'hologram', frames: 4 }]),
    createChatRow([{ type: 'text', text: 'q' }, { guardContent: {} }], 'a'),
    createChatRow({ content_type: 'text', parts: ['q'] }, 'a'),
    { instruction: 'Sum these.', input: { values: [1, 2] }, output: '3' },
    { instruction: 'Name two.', output: ['one', 'two'] },
    createChatRow('q', 'a', { system: { persona: 'butler' } }),
    { prompt: 'q', chosen: 'a', rejected: { answer: 'b' } },
  ];
  assert.deepEqual((await cleanRecords(rows, { preset: 'chat' })).summary.reasons, {
    INVALID_CONVERSATION: rows.length,
  });
  for (const row of rows) {
    await assert.rejects(runOperation(convertJsonl, [row], { to: 'chatml' }), /line 1 .*unknown form/);
    assert.equal((await preflightJsonl(writeInputFile([row]), { framework: 'axolotl' })).passed, false);
  }
});

test('a tool reply that is a list of data is not mistaken for content parts', async () => {
  const hits = [{ text: 'first', rank: 1 }];
  const row = { messages: [createUserMessage('q'), { role: 'tool', content: hits }, createAssistantMessage('a')] };
  const { rows } = await runOperation(convertJsonl, [row], { to: 'chatml' });
  assert.deepEqual(JSON.parse(rows[0].messages[1].content), hits);
});

test('pairs and KTO rows convert to ShareGPT and Alpaca, and back', async () => {
  for (const to of ['sharegpt', 'alpaca']) {
    const { output } = await runOperation(convertJsonl, [PAIR, BAD_ANSWER], { from: 'chatml', to });
    assert.deepEqual((await runOperation(convertJsonl, output, { from: to, to: 'chatml' })).rows, [PAIR, BAD_ANSWER]);
    const [input] = CASES['pair with different prompts'];
    await assert.rejects(runOperation(convertJsonl, [input], { to }), /not single turns after a shared prompt/);
  }
});

test('toolArguments writes the type that the trainer expects', async () => {
  const [input, expected] = CASES['Anthropic tool use'];
  const { rows, output } = await runOperation(convertJsonl, [input], { to: 'chatml', toolArguments: 'string' });
  assert.equal(rows[0].messages[2].tool_calls[0].function.arguments, '{"port": "A"}');
  assert.deepEqual((await runOperation(convertJsonl, output, { to: 'chatml', toolArguments: 'object' })).rows, [
    expected,
  ]);
});

test('comparison fields do not depend on the shape, and omit only ids and metadata', () => {
  const getFields = (row) => getComparisonFields(readConversation(row));
  for (const name of [
    'Bedrock system blocks',
    'Anthropic tool use',
    'KTO Alpaca',
    'pair of transcripts',
    'Gemini image',
  ]) {
    const [input, expected] = CASES[name];
    assert.deepEqual(getFields({ ...input, id: 1, metadata: { page: 2 }, _rm_score: 3 }), getFields(expected), name);
  }
  const row = createChatRow('q', 'a');
  const variants = [
    row,
    ...[
      { system: 's' },
      { images: ['a.png'] },
      { label: true },
      { label: false },
      { tools: [SCHEMA] },
      { grade: 1 },
    ].map((extra) => ({ ...row, ...extra })),
    { messages: [createUserMessage('q'), { ...createAssistantMessage('a'), weight: 0 }] },
    { prompt: 'q', chosen: 'a', rejected: 'b' },
  ];
  assert.equal(new Set(variants.map((variant) => JSON.stringify(getFields(variant)))).size, variants.length);
});
