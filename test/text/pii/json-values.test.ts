import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkEmbeddedValue, checkRandomFragments } from '../../../scripts/fuzz-pii.ts';
import { containsPii, maskValue, PII_TYPES } from '../../../src/text/pii/index.ts';
import { Random } from '../../../src/util/random.ts';

const mask = (value) => maskValue(value, PII_TYPES);

test('values in a URL are masked at any depth of percent-encoding', () => {
  assert.equal(
    mask('https://example.com/a%20b/r%C3%A9serv%C3%A9%40example.com?next=%2Fu%3Fe%3Da%2540example.com%26p%3D1'),
    'https://example.com/a%20b/[EMAIL]?next=%2Fu%3Fe%3D[EMAIL]%26p%3D1',
  );
  assert.equal(mask('/100%/%E0%A4%A/%ff?e=%69%6e%66%6f%40example.com'), '/100%/%E0%A4%A/%ff?e=[EMAIL]');
});

test('nested values are masked in a copy', () => {
  const value = { to: ['a@example.com', { ip: '192.0.2.1', ok: true }], none: null, other: { n: 1 } };
  const before = structuredClone(value);
  const masked = mask(value);
  assert.deepEqual(masked, { to: ['[EMAIL]', { ip: '[IPV4]', ok: true }], none: null, other: { n: 1 } });
  assert.equal(masked.other, value.other);
  assert.deepEqual(value, before);
});

test('a field name identifies a value that has no format of its own', () => {
  const value = {
    customerPhoneNumber: 4155550132,
    phones: ['5550143', { number: '5550144', type: '1234567' }],
    Téléphone: '71 123 456',
    social_security_number: '123456789',
    card_number: '4222222222222',
    client_ip: '1.2.3.4',
    db: { password: 'open sesame', apiKey: 'abcdefgh', token: 'a1b2c3d4e5' },
    headers: { Authorization: 'Token a1b2c3d4e5' },
  };
  assert.deepEqual(mask(value), {
    customerPhoneNumber: '[PHONE]',
    phones: ['[PHONE]', { number: '[PHONE]', type: '1234567' }],
    Téléphone: '[PHONE]',
    social_security_number: '[SSN]',
    card_number: '[CARD]',
    client_ip: '[IPV4]',
    db: { password: '[SECRET]', apiKey: '[SECRET]', token: '[SECRET]' },
    headers: { Authorization: 'Token [SECRET]' },
  });
  assert.equal(containsPii(mask(value), PII_TYPES), false);
});

test('a field name does not mask a value of another kind', () => {
  const value = {
    phone: 'unknown',
    phone_id: '4155550132',
    smartphone_price: 1299001,
    appVersion: '121.50.2.33',
    tweet_id: '4900739609545554183',
    api_key: 'YOUR_API_KEY',
    token: 'hello',
    next_page_token: 'a1b2c3d4e5',
    password: { type: 'string', description: 'The password' },
    labels: { password: 'Mot de passe' },
  };
  assert.equal(mask(value), value);
});

test('a file in base64 is never edited', () => {
  const payload = `${'iVBO'.repeat(25)}+4111111111111111/AAA=`;
  const value = { url: `data:image/png;base64,${payload}`, source: { data: payload }, images: [{ bytes: payload }] };
  assert.equal(mask(value), value);
  assert.deepEqual(mask({ data: '4111111111111111' }), { data: '[CARD]' });
});

test('masked keys remain unique', () => {
  const masked = mask({ 'a@example.com': 1, 'b@example.com': 2, '[EMAIL]': 3, '[EMAIL] (3)': 4 });
  assert.deepEqual(masked, { '[EMAIL] (2)': 1, '[EMAIL] (4)': 2, '[EMAIL]': 3, '[EMAIL] (3)': 4 });
  assert.equal(mask(masked), masked);
  assert.equal(JSON.stringify(mask(JSON.parse('{"__proto__":"a@example.com"}'))), '{"__proto__":"[EMAIL]"}');
});

test('numbers that are cards are masked, and other numbers stay numbers', () => {
  const cards = [
    4111111111111111,
    6011111111111117n,
    JSON.rawJSON('4111111111111111110'),
    JSON.rawJSON('4111111111111111.0'),
  ];
  assert.deepEqual(mask(cards), ['[CARD]', '[CARD]', '[CARD]', '[CARD]']);
  const others = [
    1700000000004,
    0.4111111111111111,
    Number.NaN,
    JSON.rawJSON('12345678901234567890'),
    JSON.rawJSON('1.0'),
  ];
  assert.equal(mask(others), others);
});

test('formatMask is called once per value', () => {
  const seen = [];
  const formatMask = ({ type }) => `<${seen.push(type)}>`;
  const masked = maskValue({ 'a@example.com': ['192.0.2.1 192.0.2.2'] }, PII_TYPES, { formatMask });
  assert.deepEqual(masked, { '<1>': ['<2> <3>'] });
  assert.deepEqual(seen, ['email', 'ipv4', 'ipv4']);
});

test('containsPii searches the same values as maskValue', () => {
  assert.equal(containsPii({ list: [{ 'a%40example.com': 1 }] }, PII_TYPES), true);
  assert.equal(containsPii(4111111111111111, PII_TYPES), true);
  assert.equal(containsPii('a@example.com', ['card']), false);
  assert.equal(containsPii({ id: 'k1', n: [7, null] }, PII_TYPES), false);
});

for (const check of [checkEmbeddedValue, checkRandomFragments]) {
  test(`${check.name} holds on generated text`, () => {
    const random = new Random(42);
    for (let round = 0; round < 5000; round++) check(random);
  });
}
