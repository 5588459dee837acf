import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseRow, parseRowExactly } from '../../src/io/row.ts';
import { assertFailure, concatBytes, readContent, readValues } from './support.ts';

const row = (json) => ({ json: Buffer.from(json), line: 9 });
const unparsed = { parse: () => undefined };
const TWO_RECORDS = [{ text: 'one' }, { text: 'two' }];

test('a raw line separator inside a string does not split the record', async () => {
  assert.deepEqual(await readValues('{"text":"upper\u2028lower"}\n'), [{ text: 'upper\u2028lower' }]);
});

test('JSONL rows keep their bytes and line numbers, without blank lines, line ends or byte order marks', async () => {
  const { texts, lines, format } = await readContent('\ufeff{"a": 1.0} \r\n\r\n \t\n\ufeff{"a":"\\u00e9"}');
  assert.deepEqual([texts, lines, format], [['{"a": 1.0} ', '{"a":"\\u00e9"}'], [1, 4], 'jsonl']);
});

test('JSONL whose first line is broken is still JSONL', async () => {
  const brokenLines = [
    '{',
    '{"text":"cut',
    '{"messages":[',
    '{"a":1,',
    'oops, a note',
    '[INFO] start',
    '[1,',
    '```jsonl',
    '// saved',
    '\0\0',
  ];
  for (const broken of brokenLines) {
    const { texts, format } = await readContent(`${broken}\n{"text":"one"}\n{"text":"two"}\n`, unparsed);
    assert.deepEqual([format, texts], ['jsonl', [broken, '{"text":"one"}', '{"text":"two"}']]);
  }
  assert.deepEqual((await readContent('no\nrecords\n', { name: 'a.jsonl', ...unparsed })).texts, ['no', 'records']);
});

test('the same records are found in every layout, whatever the name says', async () => {
  const layouts = [
    '{"text":"one"}\r{"text":"two"}\r',
    '[{"text":"one"},{"text":"two"}]',
    '\n[\n{"text":"one"},\n{"text":"two"}\n]\n',
    '[{"text":"one"}\n,{"text":"two"}\n]',
    '[\n  {"text":"one"},\n  {"text":"two"},\n]',
    '[\n  {"text":"one"}\n]\n[\n  {"text":"two"}\n]',
    '{\n  "text": "one"\n}\n{\n  "text": "two"\n}\n',
    '{"text":"one"},\n{"text":"two"},\n',
    '{\n "é": "}",\n "data": [\n{"text":"one"},\n{"text":"two"}\n],\n "total": 2}',
    'text,\none,\ntwo,\n',
  ];
  for (const content of layouts) {
    for (const name of ['a', 'a.jsonl', 'a.json', 'a.csv'])
      assert.deepEqual(await readValues(content, { name }), TWO_RECORDS, content);
  }
  assert.deepEqual(await readValues('{"data":[{"text":"one"},{"text":"two"}]}\n', { name: 'a.json' }), TWO_RECORDS);
});

test('a record that holds a list is not detected as a wrapper', async () => {
  const kept = [
    { messages: [{ role: 'user' }] },
    { items: TWO_RECORDS, text: 'order' },
    { meta: { data: [{ id: 1 }] } },
    { dialog: [{ role: 'user', content: 'Hi' }] },
  ];
  for (const record of kept) {
    assert.deepEqual(await readValues(JSON.stringify(record)), [record]);
    assert.deepEqual(await readValues(JSON.stringify(record, null, 2)), [record]);
  }
  const order = { id: 1, items: TWO_RECORDS };
  assert.deepEqual(await readValues(JSON.stringify(order), { name: 'a.jsonl' }), [order]);
  assert.deepEqual(await readValues(`${JSON.stringify(order, null, 2)}\n`.repeat(2)), [order, order]);
});

test('lines that are arrays are JSONL', async () => {
  assert.deepEqual(await readValues('[{"role":"user"}]\n[{"role":"tool"}]\n'), [
    [{ role: 'user' }],
    [{ role: 'tool' }],
  ]);
});

test('array elements keep their own spelling on one line, and report their start line', async () => {
  const { texts, lines } = await readContent(
    '[\n {\n  "id": 12345678901234567890,\n  "a": [1.0, "x  \\u00e9\\\\"]\n },\n "two" , 3\n]',
  );
  assert.deepEqual(texts, ['{"id":12345678901234567890,"a":[1.0,"x  \\u00e9\\\\"]}', '"two"', '3']);
  assert.deepEqual(lines, [2, 6, 6]);
});

test('a malformed document yields the records before the error, then its line and cause', async () => {
  const malformedDocuments = [
    ['[\n{"text":"one"},\n{"text":"tw', /line 3 .*truncated/],
    ['[\n{"text":"one"},\n', /line 3 .*truncated/],
    ['[\n{"text":"one"}\n{"text":"two"}]', /line 3 .*comma is missing/],
    ['[\n{"text":"one"},\n{"text":"two}\n]', /line 3 .*inside a string/],
    ['[\n{"text":"one"},\n{"n":1 2}]', /line 3 is not valid JSON/],
    ['[\n{"text":"one"},,{}]', /line 2 is not valid JSON/],
    ['[\n{"text":"one"}]\nDone', /line 3 has text after/],
    ['{"train":[{"text":"one"}],"test":[{"text":"two"}]}', /second array of records/],
  ];
  for (const [content, message] of malformedDocuments) {
    const result = await readContent(content);
    assert.deepEqual(result.values, [{ text: 'one' }]);
    assertFailure(result, 'SOURCE_PARSE_ERROR', message);
  }
});

test('a comment or a code fence above a document is named', async () => {
  assertFailure(
    await readContent('// saved\n[\n{"a":1}\n]', { name: 'a.json' }),
    'SOURCE_PARSE_ERROR',
    /line 1 is a comment/,
  );
  assertFailure(
    await readContent('```json\n[\n{"a":1}\n]\n```', { name: 'a.json' }),
    'SOURCE_PARSE_ERROR',
    /line 1 .*code fence/,
  );
});

test('a bad row is explained without quoting it', () => {
  const causes = [
    ['{"canary": NaN}', /Python value/],
    ["{'canary': 1}", /single quotes/],
    ['{"canary":1,}', /trailing comma/],
    ['{"canary":"cut', /truncated/],
    ['canary', /JSON$/],
    [concatBytes('"canary', [0xe9], '"'), /not valid UTF-8/],
  ];
  for (const [json, cause] of causes) {
    assert.throws(
      () => parseRow(row(json)),
      ({ message }) =>
        message.startsWith('SOURCE_PARSE_ERROR: line 9 ') && cause.test(message) && !message.includes('canary'),
    );
  }
});

test('large integers keep every digit, and other numbers stay numbers', () => {
  const json = '{"id":-9007199254740993,"ids":[{"n":12345678901234567890123}],"huge":1e999}';
  assert.equal(JSON.stringify(parseRow(row(json))), json);
  assert.deepEqual(parseRow(row('[1.0,9007199254740991,1e300]')), [1, 9007199254740991, 1e300]);
  assert.equal(JSON.stringify(parseRowExactly(row('[1.0,-0,1E3,0.5]'))), '[1.0,-0,1E3,0.5]');
  assert.equal(parseRowExactly(row('[1.0,0.5]'))[1], 0.5);
});

test('nesting of 256 is read and 257 is refused, in short and long rows', async () => {
  for (const padding of [0, 300_000]) {
    const nested = (depth) => `{"a":${'['.repeat(depth - 1)}"\\"${'['.repeat(padding)}"${']'.repeat(depth - 1)}}`;
    for (const wrap of [(json) => json, (json) => `[${json}]`]) {
      assert.equal((await readValues(wrap(nested(256)))).length, 1);
      assertFailure(await readContent(wrap(nested(257))), 'SOURCE_PARSE_ERROR', /line 1 is nested more than 256/);
    }
  }
});

test('a record of 2 million objects and lists is read, and one more is refused', async () => {
  const createRecordWithContainers = (count) => `{"text":"","a":[${'{},'.repeat(count - 3)}[]]}`;
  assert.equal((await readValues(createRecordWithContainers(2_000_000), { name: 'a.jsonl' }))[0].a.length, 1_999_998);
  assertFailure(
    await readContent(createRecordWithContainers(2_000_001), { name: 'a.jsonl' }),
    'SOURCE_PARSE_ERROR',
    /line 1 has more than 2 million objects/,
  );
});

test('a record over 64 MB is refused after the records before it', async () => {
  const huge = Buffer.alloc(64 * 2 ** 20, 'a');
  for (const start of ['{"text":"one"}\n{"text":"', '[{"text":"one"},\n{"text":"']) {
    const result = await readContent(concatBytes(start, huge, '"}'));
    assert.deepEqual(result.values, [{ text: 'one' }]);
    assertFailure(result, 'SOURCE_PARSE_ERROR', /line 2 .*64 MB/);
  }
});
