import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { scoreDeitaJsonl } from '../../src/models/index.ts';
import { parseOllamaAddress } from '../../src/models/ollama.ts';
import { readJsonl } from '../support/cli.ts';
import { createChatResponse, startServer } from './mock-server.ts';
import { createChatRow, createTestFiles } from './tiny-models.ts';

/** `respond` receives the prompt and the whole request. */
async function gradeRows(t, rows, respond, options = {}) {
  const ollamaUrl = await startServer(t, (url, body) => {
    const request = JSON.parse(body);
    return url === '/api/chat' ? respond(request.messages.at(-1).content, request) : [404, '404 page not found'];
  });
  const { input, output } = createTestFiles(rows);
  const report = await scoreDeitaJsonl(input, output, { ollamaUrl, ...options });
  return {
    report,
    grades: readJsonl(output).map((row) => [row._complexity_score, row._quality_score, row._deita_score]),
  };
}

/** The grade is the last digit of the row's text. */
const gradeByLastDigit = (prompt) => createChatResponse(/(\d)\n\n[^\n]*$/.exec(prompt)[1]);

test('the score is complexity times quality, summed over the exchanges', async (t) => {
  const { grades } = await gradeRows(
    t,
    [createChatRow('q2', 'a3'), createChatRow('q2', 'a3', 'q4', 'a6')],
    (prompt, request) => {
      assert.deepEqual(
        [request.model, request.stream, request.truncate, request.logprobs],
        ['llama3.2', false, false, true],
      );
      return gradeByLastDigit(prompt);
    },
  );
  assert.deepEqual(grades, [
    [2, 3, 6],
    [3, 4.5, 30],
  ]);
});

test('a grade is the mean of the digits weighted by probability', async (t) => {
  const { grades } = await gradeRows(t, [createChatRow('q', 'a')], () =>
    createChatResponse(4, { 4: 0.6, 2: 0.2, 9: 0.1, The: 0.1 }),
  );
  assert.deepEqual(grades, [[3.5, 3.5, 12.25]]);
});

test('an unusable reply is a counted null', async (t) => {
  const replies = {
    words: [200, { message: { content: 'On a scale from 1 to 6 I cannot say' } }],
    range: createChatResponse(7),
    forced: createChatResponse(3, { I: 0.9, 3: 0.01 }),
    long: [400, { error: 'the input length exceeds the context length' }],
    fine: [200, { message: { content: '5' } }],
  };
  const rows = Object.keys(replies).map((name) => createChatRow(name, 'a'));
  const { grades, report } = await gradeRows(t, rows, (prompt) => replies[prompt.split('\n')[1]]);
  assert.deepEqual(grades, [...Array(4).fill([null, null, null]), [5, 5, 25]]);
  assert.deepEqual(report.unscored_records, { unusable_reply: 3, too_long: 1 });
});

test('a long exchange is truncated and counted', async (t) => {
  const { grades, report } = await gradeRows(t, [createChatRow(`${'x'.repeat(50_000)}q2`, 'a3')], (prompt) => {
    assert.ok(prompt.length < 8200);
    return gradeByLastDigit(prompt);
  });
  assert.deepEqual([grades, report.truncated_records], [[[2, 3, 6]], 1]);
});

test('an exchange that exceeds the context is retried with half its text', async (t) => {
  const { grades, report } = await gradeRows(t, [createChatRow(`${'港'.repeat(6000)}2`, 'a3')], (prompt) =>
    prompt.length > 2000 ? [400, { error: 'the input length exceeds the context length' }] : gradeByLastDigit(prompt),
  );
  assert.deepEqual([grades, report.truncated_records], [[[2, 3, 6]], 1]);
});

test('rows that are graded concurrently keep their order', async (t) => {
  const thirdArrived = Promise.withResolvers();
  const respond = async (prompt) => {
    if (prompt.includes('q3')) thirdArrived.resolve();
    if (prompt.includes('q1')) await thirdArrived.promise;
    return gradeByLastDigit(prompt);
  };
  const { grades } = await gradeRows(
    t,
    [1, 2, 3].map((digit) => createChatRow(`q${digit}`, 'a1')),
    respond,
    { concurrency: 2 },
  );
  assert.deepEqual(
    grades.map(([complexity]) => complexity),
    [1, 2, 3],
  );
});

test('HTTP 503 is retried', async (t) => {
  let requests = 0;
  const respond = (prompt) => (requests++ === 0 ? [503, { error: 'server busy' }] : gradeByLastDigit(prompt));
  assert.deepEqual((await gradeRows(t, [createChatRow('q2', 'a3')], respond)).grades, [[2, 3, 6]]);
});

test('each failure of the server is named, without the text of the row', async (t) => {
  const failures = [
    [[404, { error: "model 'llama3.2' not found" }], /ollama pull llama3\.2$/],
    [[200, '<html>'], /is not Ollama \(HTTP 200\)\.$/],
    [[400, { error: 'cannot read SECRET' }], /^(?!.*SECRET).*HTTP 400/],
  ];
  for (const [reply, message] of failures) {
    await assert.rejects(
      gradeRows(t, [createChatRow('SECRET', 'a')], () => reply),
      { code: 'MODEL_UNAVAILABLE', message },
    );
  }
  const { input, output } = createTestFiles([createChatRow('q', 'a')]);
  await assert.rejects(scoreDeitaJsonl(input, output), /is unreachable at 127\.0\.0\.1:9\. Start it/);
  assert.equal(existsSync(`${output}.resume`), false);
  await assert.rejects(scoreDeitaJsonl(input, output, { ollamaUrl: 'ftp://127.0.0.1' }), { code: 'INVALID_INPUT' });
});

test('the address takes every form of OLLAMA_HOST', async (t) => {
  const cases = {
    '': 'http://127.0.0.1:11434/',
    ':11500': 'http://127.0.0.1:11500/',
    '::1': 'http://[::1]:11434/',
    '[::1]': 'http://[::1]:11434/',
    '[::]:80': 'http://[::1]/',
    '0.0.0.0': 'http://127.0.0.1:11434/',
    ' "localhost" ': 'http://localhost:11434/',
    'localhost/ollama': 'http://localhost:11434/ollama/',
    'http://:11500': 'http://127.0.0.1:11500/',
    'https://localhost/ollama': 'https://localhost/ollama/',
  };
  assert.deepEqual(
    Object.keys(cases).map((address) => parseOllamaAddress(address).href),
    Object.values(cases),
  );
  const { port } = new URL(await startServer(t, () => createChatResponse(2)));
  const { input, output } = createTestFiles([createChatRow('q', 'a')]);
  assert.equal((await scoreDeitaJsonl(input, output, { ollamaUrl: `:${port}` })).mean_score, 4);
});

test('a run with a mistyped model preserves the journal of the previous run', async (t) => {
  let isDown = true;
  const ollamaUrl = await startServer(t, (_, body) => {
    const { model, messages } = JSON.parse(body);
    const prompt = messages.at(-1).content;
    return model !== 'llama3.2' || (isDown && prompt.includes('q3'))
      ? [404, { error: 'not found' }]
      : gradeByLastDigit(prompt);
  });
  const { input, output } = createTestFiles([1, 2, 3].map((digit) => createChatRow(`q${digit}`, 'a1')));
  for (const model of ['llama3.2', 'lama3.2'])
    await assert.rejects(scoreDeitaJsonl(input, output, { ollamaUrl, model }), { code: 'MODEL_UNAVAILABLE' });
  isDown = false;
  assert.equal((await scoreDeitaJsonl(input, output, { ollamaUrl })).resumed_records, 2);
});
