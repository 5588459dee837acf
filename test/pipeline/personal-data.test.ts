import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cleanRecords, fixJsonl, redactPiiJsonl } from '../../src/index.ts';
import { createToolCall, createUserMessage, runOperation } from '../support/chats.ts';
import { createTempDirectory } from '../support/cli.ts';

const JWT = ['{"alg":"none"}', '{"sub":"ann"}', 'a signature'].map((part) => Buffer.from(part).toString('base64url'));

/** Input, and the expected text with the masks of `clean`. Without the latter, the input must be unchanged. */
const CASES = [
  ['Phone: +44 20 7946 0958Fax: +1 202-555-0143Email us', 'Phone: [PHONE]Fax: [PHONE]Email us'],
  ['pier@\u200cexample.com', '[EMAIL]'],
  ['+\u200e44 20 7946 0959', '[PHONE]'],
  ['4111\u200e 1111\u200e 1111\u200e 1111', '[CARD]'],
  ['(415) 555-0132', '[PHONE]'],
  ['call me on 8 (912) 345-67-89', 'call me on [PHONE]'],
  ['我的手机号是13800000000', '我的手机号是[PHONE]'],
  ['123-45-6789', '[SSN]'],
  ['{"phone":"4155550132","ssn":"123456789"}', '{"phone":"[PHONE]","ssn":"[SSN]"}'],
  ['postgres://admin:PASSWORD1@db.example.com/prod', 'postgres://admin:[SECRET]@db.example.com/prod'],
  ['DB_PASS=PASSWORD1', 'DB_PASS=[SECRET]'],
  ['mysql -pPASSWORD1', 'mysql -p[SECRET]'],
  [`Authorization: Basic ${btoa('admin:PASSWORD1')}`, 'Authorization: Basic [SECRET]'],
  [JWT.join('.'), '[SECRET]'],
  [`AccountName=shop;AccountKey=${btoa('an account key of 25 bytes')};`, 'AccountName=shop;AccountKey=[SECRET];'],
  ['#### 8.1.4.1. Base types\n\n- 8.1.4.1. Base types\n- [8.1.4.1. Base types](#base)\n- See [8.1.4.1](#base)'],
  ['Listen 127.0.0.1:80, 0.0.0.0, 255.255.255.0, ::1, version 1.2.3.4'],
  ['1200\n+34000000\n= 34001200'],
  ['What is 2111111111111 + 2111111111111?\n\n4222222222222'],
];
const inputs = CASES.map(([input]) => input);
const expected = CASES.map(([input, output = input]) => output);
const MASK_OPTIONS = { pii: 'mask', exactDedup: false, nearDedup: false };

async function runOnTexts(operation, texts, options) {
  const inputRows = texts.map((text) => ({ text }));
  return (await runOperation(operation, inputRows, options)).rows.map(({ text }) => text);
}

test('clean, redact-pii and the pii_scan preset mask the same values', async () => {
  const { rows } = await cleanRecords(inputs, MASK_OPTIONS);
  assert.deepEqual(
    rows.map(({ text }) => text),
    expected,
  );
  assert.deepEqual(
    await runOnTexts(redactPiiJsonl, inputs),
    expected.map((text) => text.replace('[CARD]', '[CREDIT_CARD]')),
  );
  assert.deepEqual(
    await runOnTexts(fixJsonl, inputs, { preset: 'pii_scan' }),
    expected.map((text) => text.replace(/\[[A-Z]+\]/g, '[REDACTED]')),
  );
});

test("an id in a URL's query is unchanged, and an escaped URL is redacted whole", async () => {
  const url = 'https://example.com/law?id=4900739609545554183';
  const { rows } = await cleanRecords([{ text: `See ${url}`, url }], MASK_OPTIONS);
  assert.deepEqual([rows[0].text, rows[0].url], [`See ${url}`, url]);
  assert.deepEqual((await runOperation(redactPiiJsonl, [{ url }])).rows, [{ url }]);
  assert.deepEqual(await runOnTexts(redactPiiJsonl, [String.raw`https://example.org/a\_b?token=abc123`]), ['[URL]']);
});

test('keys identify values in tool arguments and in kept fields', async () => {
  const createRow = (phone, ssn) => ({
    messages: [
      createUserMessage('Register me.'),
      {
        role: 'assistant',
        tool_calls: [
          createToolCall('1', 'register', JSON.stringify({ phone: { number: phone }, ssn, order: 4155550133 })),
          createToolCall('2', 'register', { phone, ssn }),
        ],
      },
    ],
    phone,
  });
  const [row, masked] = [createRow(4155550132, '123456789'), createRow('[PHONE]', '[SSN]')];
  assert.deepEqual((await runOperation(redactPiiJsonl, [row])).rows, [masked]);
  const { rows } = await cleanRecords([row], { ...MASK_OPTIONS, preset: 'chat', keepFields: ['phone'] });
  assert.deepEqual(rows[0].pii_counts, { phone: 2, ssn: 2 });
  assert.doesNotMatch(JSON.stringify(rows), /4155550132|123456789/);
  assert.match(rows[0].text, /4155550133/);
});

test('an index made with the default types of release 0.1.0 opens with the current default', async () => {
  const options = { pii: 'mask', index: createTempDirectory() };
  await cleanRecords(['Write to ann@example.com.'], {
    ...options,
    piiTypes: ['email', 'phone', 'iban', 'card', 'ipv4', 'ipv6'],
  });
  const records = ['Another record.', 'Write to ann@example.com.'];
  assert.deepEqual((await cleanRecords(records, options)).summary.reasons, { EXACT_DUPLICATE: 1 });
  await assert.rejects(cleanRecords(records, { ...options, piiTypes: ['email'] }), { code: 'INVALID_INDEX' });
});

test('redact-pii finds only the types in piiTypes', async () => {
  const text = 'ann@example.com, DB_PASS=hunter2, https://example.com';
  assert.deepEqual(await runOnTexts(redactPiiJsonl, [text], { piiTypes: ['secret', 'url'] }), [
    'ann@example.com, DB_PASS=[SECRET], [URL]',
  ]);
  for (const piiTypes of [[], ['name']]) {
    await assert.rejects(runOnTexts(redactPiiJsonl, [text], { piiTypes }), { code: 'INVALID_INPUT' });
  }
});
