import assert from 'node:assert/strict';
import { test } from 'node:test';
import { redactPiiJsonl } from '../../src/index.ts';
import {
  createAssistantMessage,
  createChatRow,
  createToolCall,
  createUserMessage,
  runOperation,
} from '../support/chats.ts';

const ALL_TYPES =
  'ann@example.com, 555-123-4567, 123-45-6789, 4111 1111 1111 1111, 203.0.113.9, https://example.com/ann';
const redacted = async (row) => (await runOperation(redactPiiJsonl, [row])).rows[0];

test('each mode acts on the rows with personal data only', async () => {
  const rows = [createChatRow(ALL_TYPES, 'ok'), createChatRow('xs[::2] at 1700000000004', 'ok')];
  const redact = await runOperation(redactPiiJsonl, rows);
  assert.deepEqual(redact.rows, [
    createChatRow('[EMAIL], [PHONE], [SSN], [CREDIT_CARD], [IP_ADDRESS], [URL]', 'ok'),
    rows[1],
  ]);
  const _pii_detected = ['EMAIL', 'PHONE', 'SSN', 'CREDIT_CARD', 'IP_ADDRESS', 'URL'];
  assert.deepEqual((await runOperation(redactPiiJsonl, rows, { mode: 'flag' })).rows, [
    { ...rows[0], _pii_detected },
    rows[1],
  ]);
  const drop = await runOperation(redactPiiJsonl, rows, { mode: 'drop' });
  assert.deepEqual([drop.rows, drop.report.dropped_records, drop.report.pii_type_counts.EMAIL], [[rows[1]], 1, 1]);
});

test('redaction reaches reasoning, tool data, the rejected side and other fields', async () => {
  const createRowWith = (email, card) => ({
    prompt: [createUserMessage('q')],
    chosen: [
      {
        role: 'assistant',
        reasoning_content: `Write to ${email}.`,
        tool_calls: [
          createToolCall('1', 'f', `{"body": "Hi,\\n${email}", "card": ${JSON.stringify(card)}, "n": 1.0}`),
          createToolCall('2', 'f', { [email]: card }),
        ],
      },
    ],
    rejected: [createAssistantMessage(email)],
    meta: { authors: [email] },
  });
  assert.deepEqual(
    await redacted(createRowWith('ann@example.com', 4111111111111111)),
    createRowWith('[EMAIL]', '[CREDIT_CARD]'),
  );
});

test('links that say where a row or an image comes from stay, without personal data in them', async () => {
  const image = { type: 'image_url', image_url: { url: 'https://example.com/a.png' } };
  const row = {
    id: 4111111111111111,
    source_url: 'https://example.com/?to=ann%40example.com',
    ...createChatRow([image], 'https://example.com/a'),
  };
  assert.deepEqual(await redacted(row), {
    ...row,
    source_url: 'https://example.com/?to=[EMAIL]',
    ...createChatRow([image], '[URL]'),
  });
});
