import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { fixJsonl, scanJsonl } from '../../src/index.ts';
import { createAssistantMessage, createChatRow, createUserMessage, createWorkspace, TOOL_CHAT } from './fixtures.ts';

async function fix(data, options = {}) {
  const workspace = createWorkspace(data);
  const report = await fixJsonl(workspace.input, workspace.output, options);
  return { report, rows: workspace.rows(), text: workspace.text() };
}
const getFixedAnswers = async (answers, options = {}) =>
  (
    await fix(
      answers.map((answer) => createChatRow('Question?', answer)),
      options,
    )
  ).rows.map(({ messages }) => messages[1].content);
const assertEdits = async (pairs, options = {}) =>
  assert.deepEqual(
    await getFixedAnswers(
      pairs.map(([before]) => before),
      options,
    ),
    pairs.map(([, after]) => after),
  );
const assertKept = async (answers, options = {}) => assert.deepEqual(await getFixedAnswers(answers, options), answers);

test('a URL in a sentence becomes [URL], a detached one is removed, and links keep their labels', () =>
  assertEdits([
    ['See https://a.example/x?y=1 now', 'See [URL] now'],
    ['Read [the guide](https://a.example/g_(1) "Guide") first.', 'Read the guide first.'],
    ['A logo: ![the logo](https://a.example/l.png)', 'A logo: the logo'],
    ['The docs (https://a.example/d). Or <https://a.example>.', 'The docs. Or [URL].'],
    ['Go to [https://a.example](https://a.example) today', 'Go to [URL] today'],
    ['Try this: https://a.example. It helps.', 'Try this: [URL]. It helps.'],
    ['www.example.com has it', '[URL] has it'],
    ['Go to https://example.org/login. Then type your name.', 'Go to [URL]. Then type your name.'],
    ['It opened in 2005. https://a.example/source', 'It opened in 2005.'],
    ['1. https://a.example\n2. www.b.example.[22] Done', '1. [URL]\n2. [URL].[22] Done'],
    ['One.  Two \t three.  \r\n\r\n  - four   five', 'One. Two three.\n\n  - four five'],
    ['Run `a  b https://a.example`  twice', 'Run `a  b https://a.example` twice'],
  ]));

test('code, tables and quoted strings are not prose', () =>
  assertKept([
    '~~~python\nfor n in xs:\n    if n:\n        show(n)\n~~~',
    '```\nget  https://a.example  \n```',
    'import requests\n\ndef load():\n    # from  https://a.example\n    return requests.get("https://a.example")  # ok',
    'x  = 1\nyy = 2',
    'curl https://a.example/install',
    'sudo rpm -i https://a.example/a.rpm',
    'FROM alpine\nADD https://a.example/a.tgz /opt/',
    'GET https://a.example/v1/tides',
    'repos:\n  - repo: https://a.example/hooks\n    rev: v1',
    '| a  | b |\n| -- | - |',
    'name\t\tage',
    'Name    Age\nBob     31',
    'The string "a  b" has two spaces.',
    'https://a.example/only',
  ]));

test('a URL that a tool call or a program needs stays in the question', async () => {
  const call = { type: 'function', function: { name: 'get', arguments: '{"url":"https://a.example/p"}' } };
  const rows = [
    {
      messages: [createUserMessage('Summarise https://a.example/p please'), { role: 'assistant', tool_calls: [call] }],
    },
    { instruction: 'Download this file', input: 'URL: https://a.example/f', output: 'def get(url):\n    pass' },
    { instruction: 'Save it', input: 'https://a.example/f, out/', output: 'function save($url) {\n  copy($url);\n}' },
    createChatRow('Fetch https://a.example/f for me', 'wget -q "$1"'),
    createChatRow('How do I open https://a.example/f here?', 'Type `open https://a.example/f` and wait.'),
  ];
  assert.deepEqual((await fix(rows)).rows, rows);
  const prose = createChatRow('Is https://a.example/f good?', 'Yes, https://a.example/f?x=1 is.');
  assert.deepEqual((await fix([prose])).rows, [createChatRow('Is [URL] good?', 'Yes, [URL] is.')]);
});

test('a tool conversation survives every preset and drop rule byte for byte', async () => {
  const dropOn = ['missing_required_keys', 'empty_assistant', 'placeholder', 'repetitive_response', 'bad_conversation'];
  const line = `${JSON.stringify(TOOL_CHAT).replaceAll('","', '", "')}\n`;
  for (const preset of ['general', 'security_scan', 'pii_scan', 'cpp17_clean', 'cp_portable', 'deterministic_only']) {
    assert.equal((await fix(line, { preset, dropOn })).text, line, preset);
  }
});

test('an edited row keeps its shape, its other keys and the spelling of its numbers', async () => {
  const line = (text) =>
    `{"n":12345678901234567890,"w":1.0,"url":"https://a.example","conversations":[{"from":"human","value":"${text}","x":1e3}]}\n`;
  assert.equal((await fix(line('a  b'))).text, line('a b'));
  const edited = { ...TOOL_CHAT, messages: [createUserMessage('Tide  now?'), ...TOOL_CHAT.messages.slice(1)] };
  assert.deepEqual((await fix([edited])).rows, [
    { ...edited, messages: edited.messages.with(0, createUserMessage('Tide now?')) },
  ]);
  const parts = (text) =>
    createChatRow(
      [
        { type: 'text', text },
        { type: 'image_url', image_url: { url: 'https://a.example/i' } },
      ],
      'A.',
    );
  assert.deepEqual((await fix([parts('a  b')])).rows, [parts('a b')]);
  const joined = { prompt: 'Q:  two?\nA: ', completion: ' two\n' };
  assert.deepEqual((await fix([joined])).rows, [{ ...joined, prompt: 'Q: two?\nA: ' }]);
});

test('a bare fix drops only what it cannot parse, and a raw line separator is no line end', async () => {
  const { report, rows } = await fix('{"text":"upper\u2028lower"}\n{broken\n[1]\n{"messages":[]}\n');
  assert.deepEqual(rows, [{ text: 'upper\u2028lower' }, { messages: [] }]);
  assert.deepEqual([report.total_rows, report.invalid_rows, report.dropped_rows], [4, 2, 0]);
});

test('each drop rule drops its own rows and no others', async () => {
  const defectiveRows = {
    missing_required_keys: { messages: [createUserMessage('Hi'), createAssistantMessage('Hello')] },
    forbidden_pattern: createChatRow('Roll', 'Use rand() here'),
    empty_assistant: createChatRow('Well?', ' \n'),
    placeholder: createChatRow('Sort it', '```python\ndef sort(xs):\n    # TODO: implement\n    pass\n```'),
    repetitive_response: createChatRow('Go', 'and then it stops '.repeat(12)),
    bad_conversation: {
      id: 'b',
      messages: [createUserMessage('A'), createAssistantMessage('B'), createUserMessage('C')],
    },
  };
  const good = [
    createChatRow('Capital?', 'Paris.'),
    createChatRow('Add', 'operand(1)'),
    createChatRow('TODO?', 'TODO is a note for later.'),
  ];
  for (const [rule, row] of Object.entries(defectiveRows)) {
    const all = [...good, ...Object.values(defectiveRows)];
    const { rows, report } = await fix(all, { dropOn: [rule], forbiddenPatterns: ['rand('] });
    assert.deepEqual(report.dropped_by_reason, { [rule]: 1 });
    assert.deepEqual(
      rows.map(({ messages }) => messages[0]),
      all.filter((other) => other !== row).map(({ messages }) => messages[0]),
    );
  }
});

test('short answers are empty only under a code preset or a minimum, and --drop-on adds to the preset', async () => {
  const long = 'int main() { return 42; }';
  const dropOn = ['empty_assistant'];
  const answers = ['Paris.', long, 'std::ifstream in; // reads a file'];
  assert.deepEqual(await getFixedAnswers(answers, { dropOn }), answers);
  assert.deepEqual(await getFixedAnswers(answers, { dropOn, preset: 'cp_portable' }), [long]);
  assert.deepEqual(await getFixedAnswers(answers, { dropOn, preset: 'cp_portable', minAssistantChars: 1 }), [
    'Paris.',
    long,
  ]);
  const farewell = {
    messages: [
      createUserMessage('Code?'),
      createAssistantMessage(long),
      createUserMessage('Bye'),
      createAssistantMessage('You too!'),
    ],
  };
  assert.equal((await fix([farewell], { dropOn, preset: 'cp_portable' })).rows.length, 1);
});

test('the C++ presets match whole identifiers, in answers', async () => {
  await assertEdits(
    [
      ['#include <bits/stdc++.h>\nfreopen("a", "r", stdin);', '#include <[REDACTED]>\n[REDACTED]("a", "r", stdin);'],
      ['my_ifstream f; std::ofstream g;', 'my_ifstream f; std::[REDACTED] g;'],
    ],
    { preset: 'cpp17_clean' },
  );
  assert.equal((await fix([createChatRow('Avoid freopen().', 'cin >> n;')], { preset: 'cp_portable' })).rows.length, 1);
  const answers = ['x = rand();', 'std::random_device d;', 't = time.time()', 'operand(1); strand(2);'];
  assert.deepEqual(await getFixedAnswers(answers, { preset: 'deterministic_only' }), [answers[3]]);
  await assertEdits([['rand();', '[REDACTED]();']], { preset: 'deterministic_only', forbiddenAction: 'redact' });
  await assertEdits([['ACME and acmes', '[REDACTED] and acmes']], { forbiddenPatterns: ['(?i)(?P<n>acme)'] });
});

test('security_scan removes the whole of each secret', async () => {
  const key = (end) => `-----BEGIN RSA PRIVATE KEY-----\n${'MIIEow1AbC'.repeat(6)}\n${'xYz0123abc'.repeat(6)}${end}`;
  await assertEdits(
    [
      [`id ${'AKIA'}${'Q7'.repeat(8)}.`, 'id [REDACTED].'],
      [`aws_secret_access_key = ${'aB3/'.repeat(10)}`, 'aws_secret_access_key = [REDACTED]'],
      [`${'ghp'}_${'a1'.repeat(18)} and ${'sk'}-proj-${'A1_b'.repeat(10)}`, '[REDACTED] and [REDACTED]'],
      [`${key('\n-----END RSA PRIVATE KEY-----')} done`, '[REDACTED] done'],
      [`${key('')} is cut off`, '[REDACTED] is cut off'],
      [`API_KEY="${'abcd'.repeat(5)}"; password: 'open sesame'`, 'API_KEY="[REDACTED]"; password: \'[REDACTED]\''],
      [`Authorization: Bearer ${'a1'.repeat(15)}`, 'Authorization: Bearer [REDACTED]'],
    ],
    { preset: 'security_scan' },
  );
  await assertKept(
    ['api_key = load_key_from_settings()', 'password = input("Password: ")', 'a task-oriented-dialogue-system  x'],
    { preset: 'security_scan' },
  );
});

test('secrets and personal data are redacted in every part of a row, and tool arguments stay JSON', async () => {
  const withArguments = (values, meta) => ({
    meta,
    messages: [{ role: 'assistant', tool_calls: [{ function: { name: 'f', arguments: JSON.stringify(values) } }] }],
  });
  const secrets = await fix([withArguments({ password: 'hunter two', n: 1 }, { db_password: 'abc' })], {
    preset: 'security_scan',
  });
  assert.deepEqual(secrets.rows, [withArguments({ password: '[REDACTED]', n: 1 }, { db_password: '[REDACTED]' })]);
  const row = withArguments(
    { card: 4111111111111111, to: 'ann@example.com' },
    { 'bo@example.com': ['555-123-4567', 'SSN 123-45-6789'] },
  );
  const { rows, report } = await fix([row], { preset: 'pii_scan' });
  assert.deepEqual(rows, [
    withArguments({ card: '[REDACTED]', to: '[REDACTED]' }, { '[REDACTED]': ['[REDACTED]', 'SSN [REDACTED]'] }),
  ]);
  assert.deepEqual(report.forbidden_pattern_counts, {
    email: 1,
    credit_card: 1,
    ssn: 1,
    ipv4: 0,
    phone_us: 1,
    iban: 0,
    ipv6: 0,
    secret: 0,
  });
});

test('rows can be kept by length and by programming or natural language', async () => {
  const python = 'def add(a, b):\n    return a + b';
  const fenced = 'Like so:\n```py\nx\n```';
  const german = 'Der Zug nach München fährt heute leider erst am späten Nachmittag von Gleis sieben ab.';
  const answers = [python, fenced, '#include <vector>\nint main() {}', german, 'word '.repeat(50).trim()];
  assert.deepEqual(await getFixedAnswers(answers, { keepLanguage: 'python' }), [python, fenced]);
  assert.deepEqual(await getFixedAnswers(answers, { keepLanguage: 'C++' }), [answers[2]]);
  assert.deepEqual(await getFixedAnswers(answers.slice(3), { keepLanguage: 'de' }), [german]);
  // "Question?" is two tokens, and the limit is inclusive.
  assert.equal((await getFixedAnswers(answers.slice(4), { maxTokens: 52 })).length, 1);
  assert.equal((await getFixedAnswers(answers.slice(4), { maxTokens: 51 })).length, 0);
  await assert.rejects(fix([], { keepLanguage: 'klingon' }), /language to keep must be one of/);
  await assert.rejects(fix([], { dropOn: ['empty'] }), /dropOn must be one of/);
});

test('fixEncoding, stripBoilerplate and addComplexityTier edit rows', async () => {
  await assertEdits([['a\u0000b\u200b کتاب\u200cها', 'ab کتاب\u200cها']], { fixEncoding: true });
  await assertEdits([['Certainly! It is four. I hope this helps!', 'It is four.']], { stripBoilerplate: true });
  assert.equal(
    (await fix([createChatRow('Q', 'word '.repeat(400))], { addComplexityTier: true })).rows[0]._complexity_tier,
    'long',
  );
});

test('fixing removes nothing but URLs, link marks and whitespace', async () => {
  const piece = fc.constantFrom(
    'word',
    ' ',
    '  ',
    '\t',
    '\n',
    '`',
    '```\n',
    '"',
    '(',
    ')',
    '[',
    '](',
    ' https://a.example/ ',
    '=',
    '名',
  );
  const texts = await fc.sample(
    fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join('')),
    { seed: 5, numRuns: 1500 },
  );
  const extractContent = (text) => text.replace(/https:\/\/a\.example\/|URL|[\s()[\]]/g, '');
  assert.deepEqual((await getFixedAnswers(texts)).map(extractContent), texts.map(extractContent));
});

test('scan counts what fix would find', async () => {
  const rows = [
    createChatRow('See https://a.example', '```cpp\nfreopen("a");', { id: 'a' }),
    createChatRow('<|im_start|>Mail ann@example.com', '', { id: 'a' }),
    createChatRow('<|im_start|>Mail ann@example.com', '', { id: 'a' }),
    { text: 'bad \ufffd byte' },
  ];
  const { input } = createWorkspace(`${rows.map((row) => JSON.stringify(row)).join('\n')}\n{broken\n`);
  const report = await scanJsonl(input, {
    dupEstimate: true,
    pii: true,
    chatTemplates: true,
    tokenizer: 'cl100k_base',
  });
  assert.deepEqual(report.error_counts, {
    invalid_json_lines: 1,
    missing_required_keys: 1,
    forbidden_pattern_matches: 1,
    duplicate_ids: 2,
    conversation_structure_issues: 0,
    encoding_issues: 1,
  });
  assert.deepEqual([report.code_quality.empty_assistant_count, report.code_quality.truncated_code_count], [2, 1]);
  assert.deepEqual(report.duplicate_estimate, { duplicate_records: 1, unique_records: 3 });
  assert.deepEqual(report.language_guess_counts, { cpp: 1, java: 0, python: 0, unknown: 3 });
  assert.deepEqual([report.has_url_count, report.pii.pii_counts.email, report.chat_templates.counts.chatml], [1, 2, 2]);
  assert.deepEqual(report.issue_examples, [{ line: 5, reason: 'invalid_json' }]);
});

test('redaction keeps roles, types, numeric ids and embedded files', async () => {
  const conversationRow = (text) => ({
    conversations: [
      { from: 'human', value: 'Who?' },
      { from: 'gpt', value: text },
    ],
  });
  const forbiddenPatterns = ['(?i)gpt', 'function', 'user'];
  const data = [
    conversationRow('I am GPT.'),
    conversationRow('A helper.'),
    TOOL_CHAT,
    { from: 'the gpt team', type: 'user note' },
  ];
  assert.deepEqual((await fix(data, { forbiddenPatterns })).rows, [
    conversationRow('I am [REDACTED].'),
    ...data.slice(1, 3),
    { from: 'the [REDACTED] team', type: '[REDACTED] note' },
  ]);
  assert.deepEqual((await fix(data, { forbiddenPatterns, forbiddenAction: 'drop' })).rows, data.slice(1, 3));

  const image = `data:image/png;base64,AA/AKIA${'Q'.repeat(16)}+4111111111111111/A`;
  const row = createChatRow('Look', 'Seen.', { id: 4111111111111111, image });
  for (const preset of ['pii_scan', 'security_scan']) assert.deepEqual((await fix([row], { preset })).rows, [row]);
  const captioned = createChatRow('data:image/png;base64,AAAA from ann@example.com', 'Seen.');
  assert.doesNotMatch((await fix([captioned], { preset: 'pii_scan' })).text, /ann@/);
});

test('a row whose answer depends on a URL or on whitespace is untouched, and counted', async () => {
  const rows = [
    { instruction: 'Simplify', input: 'https://shop.example.org/cart', output: 'example.org' },
    { instruction: 'Shorten', input: 'the cart at https://shop.example.org/cart is empty', output: 'example.org' },
    createChatRow('Summarize https://a.example/p for me', 'It is about tides.'),
    createChatRow('What is the website of the museum?', 'It is https://museum.example today.'),
    createChatRow('Is https://paypa1.example.com safe?', 'No, it is phishing.'),
    createChatRow('Is this secure: http://shop.example.org', 'No, it lacks TLS.'),
    createChatRow('Compare https://a.example.org and https://b.example.org', 'The first is faster.'),
    createChatRow('Make a Markdown link to the manual', '[Manual](https://example.org/docs)'),
    createChatRow('¿Cuál es la página web del museo?', 'Es https://museo.example.org.'),
    createChatRow('官网是什么?', '官网是https://example.org/，欢迎访问。'),
    createChatRow('Encode HI THERE in Morse', '.... ..   - .... . .-. .'),
    { instruction: 'Clean it', input: 'red    green', output: 'red green' },
    createChatRow('Clean this: red    green', 'red green'),
    createChatRow('How many spaces are in a  b   c?', 'Five.'),
    { prompt: 'Where?', chosen: 'See https://a.example/new now.', rejected: 'See https://a.example/old now.' },
    { prompt: 'Tree?', chosen: 'An oak tree.', rejected: 'An  oak   tree.' },
  ];
  const { rows: fixedRows, report } = await fix(rows);
  assert.deepEqual(fixedRows, rows);
  assert.deepEqual([report.modified_rows, report.protected_rows], [0, 16]);
  assert.deepEqual(report.protected_by_reason, {
    depends_on_url: 10,
    depends_on_whitespace: 4,
    answers_would_be_equal: 2,
  });
});

test('a pair stays distinct under stripBoilerplate, and is dropped if redaction makes it equal', async () => {
  const pair = { prompt: 'Tree?', chosen: 'Sure! Oak.', rejected: 'Oak.' };
  assert.deepEqual((await fix([pair], { stripBoilerplate: true })).rows, [pair]);
  const { rows, report } = await fix([{ prompt: 'Who?', chosen: 'ann@mail.org', rejected: 'bob@mail.org' }], {
    preset: 'pii_scan',
  });
  assert.deepEqual([rows, report.dropped_by_reason], [[], { equal_answers_after_redaction: 1 }]);
});
