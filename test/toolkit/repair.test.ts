import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkTurnsJsonl, fixJsonl, repairJsonl } from '../../src/index.ts';
import {
  createAssistantMessage,
  createChatRow,
  createRichToolCallRow,
  createSystemMessage,
  createToolCall,
  createToolCallRow,
  createUserMessage,
  runOperation,
  writeInputFile,
} from '../support/chats.ts';

async function repaired(answers, options) {
  const { rows } = await runOperation(
    repairJsonl,
    answers.map((answer) => createChatRow('q', answer)),
    options,
  );
  return rows.map(({ messages }) => messages[1].content);
}

test('leading and trailing filler is stripped, and a second run changes nothing', async () => {
  const cases = {
    'Certainly! Great question! It floats. I hope this helps! Feel free to ask.': 'It floats.',
    'Sure, here it is.': 'Here it is.',
    'Of course!\n\n    indented()': '    indented()',
    '```js\nrun();\n```\n\nLet me know if you have any questions.': '```js\nrun();\n```',
    'Done. If you have any other questions, please don’t hesitate to ask!': 'Done.',
    'Sure! I hope this helps!': 'I hope this helps!',
  };
  assert.deepEqual(await repaired(Object.keys(cases)), Object.values(cases));
  assert.deepEqual(await repaired(Object.values(cases)), Object.values(cases));
  const disabledOptions = { stripSycophancy: false, stripFiller: false };
  assert.deepEqual(await repaired(Object.keys(cases), disabledOptions), Object.keys(cases));
});

test('phrases with content, and phrases in code, are kept', async () => {
  const answers = [
    'Certainly not.',
    'Certainly!',
    'Sure, but only on Sundays.',
    'Sure.exe is a virus.',
    'Absolutely everyone came.',
    'There are two. Let me know if you want the red one.',
    'In English it is:\nI hope this helps!',
    '```\nprint(1)\nI hope this helps!',
    'x = 1\n# Done. Hope this helps!',
    'He wrote "Bye. I hope this helps!"',
  ];
  assert.deepEqual(await repaired(answers), answers);
});

test('a closing question that the user answers stays', async () => {
  const row = {
    messages: [
      createUserMessage('a'),
      createAssistantMessage('Done. Is there anything else I can help with?'),
      createUserMessage('No.'),
      createAssistantMessage('Bye.'),
    ],
  };
  assert.deepEqual((await runOperation(repairJsonl, [row])).rows, [row]);
});

test('tool data, reasoning and null content are retained', async () => {
  const row = createRichToolCallRow();
  row.messages[3].content = 'Sure! Low.';
  row.messages.push(createUserMessage('Thanks'), createUserMessage('Bye'));
  const { rows } = await runOperation(repairJsonl, [row], { collapseConsecutive: true, changesField: '_r' });
  const _r = ['stripped_sycophancy:turn_3', 'dropped_trailing_user_turn', 'dropped_trailing_user_turn'];
  assert.deepEqual(rows, [{ ...createRichToolCallRow(), _r }]);
});

test('each shape is repaired in place; a rejected answer and an unanswered question are unchanged', async () => {
  const { rows } = await runOperation(repairJsonl, [
    { instruction: 'q', response: 'Sure! A.' },
    { prompt: 'q', chosen: 'Sure! A.', rejected: 'Sure! B.' },
    { messages: [createUserMessage('q')] },
  ]);
  assert.deepEqual(rows, [
    { instruction: 'q', response: 'A.' },
    { prompt: 'q', chosen: 'A.', rejected: 'Sure! B.' },
    { messages: [createUserMessage('q')] },
  ]);
});

test('collapsing merges plain text only', async () => {
  const toolCallMessage = {
    role: 'assistant',
    content: 'c',
    tool_calls: [createToolCall('1', 'f', '{}'), createToolCall('2', 'f', '{}')],
  };
  const rest = [
    { ...createUserMessage('z'), name: 'Bo' },
    createAssistantMessage('b'),
    toolCallMessage,
    { role: 'tool', content: '1' },
    { role: 'tool', content: '2' },
  ];
  const { rows } = await runOperation(
    repairJsonl,
    [{ messages: [createUserMessage('w'), createUserMessage('x'), createUserMessage('y'), ...rest] }],
    {
      collapseConsecutive: true,
    },
  );
  assert.deepEqual(rows[0].messages, [createUserMessage('w\nx\ny'), ...rest]);
});

test('check-turns reports each error with its line, and passes tool use', async () => {
  const twoReplies = createToolCallRow();
  twoReplies.messages.splice(2, 0, twoReplies.messages[2]);
  const cases = [
    [twoReplies, []],
    [{ messages: [] }, ['empty_conversation']],
    [
      { messages: [createUserMessage('a'), createUserMessage('b')] },
      ['consecutive_same_role:user:turn_1', 'trailing_user_turn'],
    ],
    [
      { messages: [createUserMessage('a'), createSystemMessage('s'), createAssistantMessage(' ')] },
      ['misplaced_system:turn_1', 'empty_content:assistant:turn_2'],
    ],
    [
      { messages: ['x', { role: 'bob@example.com', content: 'a' }, createAssistantMessage('a')] },
      ['invalid_message_format:turn_0', "unknown_role:'':turn_1"],
    ],
    [{ instruction: 'q' }, ['trailing_user_turn']],
    [createChatRow('q', 'Great question! Yes.'), ['sycophancy:turn_1']],
    [createChatRow('q', 'word '.repeat(300)), ['length_imbalance:turn_1']],
  ];
  const rows = cases.map(([row]) => row);
  const report = await checkTurnsJsonl(writeInputFile(rows));
  assert.deepEqual(report.issues, cases.map(([, issues], index) => ({ line: index + 1, issues })).slice(1));
  assert.equal(report.passed, false);

  const checkTurnsToFile = (input, output, options) => checkTurnsJsonl(input, { ...options, output });
  assert.deepEqual((await runOperation(checkTurnsToFile, rows, { mode: 'drop' })).rows, [rows[0], rows[6], rows[7]]);
  assert.deepEqual(
    (await runOperation(checkTurnsToFile, rows, { mode: 'flag' })).rows.map((row) => row._turn_issues ?? []),
    cases.map(([, issues]) => issues),
  );
  await assert.rejects(checkTurnsJsonl(writeInputFile([])), { code: 'INVALID_INPUT', message: /has no rows to check/ });
});

test('an affirmative is kept after a yes-or-no question, and stripped after a request', async () => {
  const cases = [
    ['Is it safe to freeze?', 'Absolutely. Keep it dry.', 'Absolutely. Keep it dry.'],
    ['I have v2. Can I skip v3?', 'Great question! Of course! Back up first.', 'Of course! Back up first.'],
    ['is it safe to freeze', 'Absolutely. Keep it dry.', 'Absolutely. Keep it dry.'],
    ['Tell me if the bridge is open.', 'Certainly. It opened in May.', 'Certainly. It opened in May.'],
    ['Can you list the tides?', 'Sure! Low and high.', 'Low and high.'],
    ['What is a tide?', 'Certainly. The sea rises.', 'The sea rises.'],
  ];
  const before = cases.map(([question, answer]) => createChatRow(question, answer));
  const after = cases.map(([question, , answer]) => createChatRow(question, answer));
  assert.deepEqual((await runOperation(repairJsonl, before)).rows, after);
  assert.deepEqual((await runOperation(fixJsonl, before, { stripBoilerplate: true })).rows, after);
  assert.equal((await checkTurnsJsonl(writeInputFile(after))).passed, true);
});

test('a copy of the chosen answer is repaired with it', async () => {
  const pair = (answer) => {
    const { messages } = createChatRow('Go', answer);
    return { prompt: 'Go', chosen: messages, rejected: createChatRow('Go', 'Sure! No.').messages, messages };
  };
  assert.deepEqual((await runOperation(repairJsonl, [pair('Sure! Gone.')])).rows, [pair('Gone.')]);
});

test('a pair whose answers would become equal, and an undesirable example, are untouched and counted', async () => {
  const rows = [
    { prompt: 'Name a tree', chosen: 'Sure! Oak.', rejected: 'Oak.' },
    { prompt: 'Name a tree', completion: 'Great question! Oak.', label: false },
  ];
  const { rows: repairedRows, report } = await runOperation(repairJsonl, rows);
  assert.deepEqual([repairedRows, report.repaired_records, report.protected_records], [rows, 0, 2]);
});

test('a phrase that the prompt asks for is kept', async () => {
  const rows = [
    createChatRow('Write a text to my colleague about Friday', 'Could you cover my shift? Let me know!'),
    createChatRow('Translate: ¡Por supuesto! Mañana abrimos.', 'Of course! We open tomorrow.'),
    createChatRow('It keeps for a year, right?', 'Absolutely. Keep it dry.'),
    {
      messages: [
        createSystemMessage('Begin with "Certainly!" and end with "I hope this helps".'),
        createUserMessage('Name a tree'),
        createAssistantMessage('Certainly! Oak. I hope this helps!'),
      ],
    },
  ];
  assert.deepEqual((await runOperation(repairJsonl, rows)).rows, rows);
  const {
    rows: [introduced],
  } = await runOperation(repairJsonl, [createChatRow('Translate: hola', 'Sure! Here it is: hello')]);
  assert.equal(introduced.messages[1].content, 'Here it is: hello');
});
