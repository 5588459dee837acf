import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFailure, concatBytes, readContent, readValues } from './support.ts';

const options = { name: 'a.csv', expectedFields: ['id', 'text'] };

test('a byte order mark is no part of the first name', async () => {
  assert.deepEqual(await readValues('\ufefftext,id\r\nPrinter jams,7'), [{ text: 'Printer jams', id: '7' }]);
});

test('quoted UTF-16 cells are decoded', async () => {
  const content = Buffer.from('\ufeffid\ttext\r\n7\t"Café, fermé"', 'utf16le');
  assert.deepEqual(await readValues(content), [{ id: '7', text: 'Café, fermé' }]);
});

test('cells stay strings', async () => {
  assert.deepEqual(await readValues('id,text\n007,null\n008,NA'), [
    { id: '007', text: 'null' },
    { id: '008', text: 'NA' },
  ]);
});

const DIALECT_VARIANTS = {
  semicolons: 'id;text\n1;Tea, à la carte\n2;text\n',
  tabs: 'id\ttext\n1\tTea, à la carte\n2\ttext\n',
  'a declared separator': 'sep=|\r\nid|text\r\n1|Tea, à la carte\r\n2|text\r\n',
  'mixed line ends': 'id,text\r\n1,"Tea, à la carte"\r2,text\n',
  'doubled carriage returns': 'id,text\r\r\n1,"Tea, à la carte"\r\r\n2,text\r\r\n',
  'empty rows': '\n,\nid,text\n\n1,"Tea, à la carte"\n  \n,\n2,text\n,\n,\n',
  'a title': 'Menu,\n,\nid,text\n1,"Tea, à la carte"\n2,text\n',
  'a title with commas': 'Menu, May, final\n\nid;text\n1;Tea, à la carte\n2;text\n',
  'a title as wide as the table': 'Menu,May\n\nid,text\n1,"Tea, à la carte"\n2,text\n',
  'a title that is a column name': 'Text\nid,text\n1,"Tea, à la carte"\n2,text\n',
  'export notes': '# Saved: today, noon\n# By: hand\nid,text\n1,"Tea, à la carte"\n2,text\n',
  'another letter case and spaces': ' ID ,Text\u00a0\n1,"Tea, à la carte"\n2,text\n',
  'a space after each separator': 'id, "text"\n1, "Tea, à la carte"\n2, text\n',
  'a separator at the end of each row': 'id,text,\n1,"Tea, à la carte",\n2,text,\n',
  'separators after the data only': 'id,text\n1,"Tea, à la carte",,\n2,text,,\n',
  'Windows-1252': Buffer.from('id;text\r\n1;Tea, à la carte\r\n2;text\r\n', 'latin1'),
};

for (const [variant, content] of Object.entries(DIALECT_VARIANTS)) {
  test(`a table saved with ${variant} reads like a clean one`, async () => {
    assert.deepEqual(await readValues(content, options), [
      { id: '1', text: 'Tea, à la carte' },
      { id: '2', text: 'text' },
    ]);
  });
}

test('a header without common names is found below a title, and a later cell named text is data', async () => {
  assert.deepEqual(await readValues('Stock,\nsku,kind\n1,text\n2,image\n'), [
    { sku: '1', kind: 'text' },
    { sku: '2', kind: 'image' },
  ]);
});

test('one column keeps its unquoted commas', async () => {
  assert.deepEqual(await readValues('text\nYes, please\nNo, thanks\n'), [
    { text: 'Yes, please' },
    { text: 'No, thanks' },
  ]);
});

test('unnamed and repeated columns lose nothing, and an exact name wins over another letter case', async () => {
  assert.deepEqual(await readValues(',Text,text,text,__proto__\n0,a,b,c,d\n1,e\n', options), [
    { column_1: '0', Text: 'a', text: 'b', text_4: 'c', ['__proto__']: 'd' },
    { column_1: '1', Text: 'e' },
  ]);
});

test('quotes inside unquoted cells are text', async () => {
  const texts = async (content) => (await readValues(content, options)).map((row) => row.text);
  assert.deepEqual(await texts('id,text\n1,a 3" nail\n2,"Hi" she said\n3,"""Hi""\nthere"\n'), [
    'a 3" nail',
    '"Hi" she said',
    '"Hi"\nthere',
  ]);
  assert.deepEqual(await texts('id\ttext\n1\t"So it began\n2\tand "ended" too\n'), ['"So it began', 'and "ended" too']);
});

test('a malformed row stops the read with its line, after the rows before it', async () => {
  const malformedRows = [
    ['2,yes, no\n', /line 4 has 3 cells but the header has 2/],
    ['2,"open\n3,next\n', /line 4 opens a quote/],
    ['2,"open\n3,a "b" c\n', /line 4 has a quote that is not closed/],
    ['2,"a \\"b\\" c"\n', /line 4 has a quote that is not closed/],
    [concatBytes('2,caf', [0xe9], '\n'), /line 4 is not valid UTF-8/],
    [','.repeat(300_000), /line 4 has more than 100000 cells/],
  ];
  for (const [malformedRow, message] of malformedRows) {
    const result = await readContent(concatBytes('id,text\r\n1,"é\r\nb"\r\n', malformedRow), options);
    assert.deepEqual(result.values, [{ id: '1', text: 'é\r\nb' }]);
    assertFailure(result, 'SOURCE_PARSE_ERROR', message);
  }
});

test('a table without a header is refused without showing its first row', async () => {
  const result = await readContent('1,Write to canary@example.com\n2,Other words\n', options);
  assertFailure(result, 'FIELD_MISSING', /line 1 looks like data.*id, text/);
  assert.doesNotMatch(result.error.message, /canary/);
});

test('a code fence around a table is named', async () => {
  assertFailure(await readContent('```csv\nid,text\n1,a\n```\n', options), 'SOURCE_PARSE_ERROR', /line 1 .*code fence/);
});

test('cells longer than the header sample are read whole', async () => {
  const long = 'He said "yes", then;\tleft.\n'.repeat(4000);
  const content = `Report\n\nid,text\n${`1,"${long.replaceAll('"', '""')}"\n`.repeat(2)}`;
  assert.deepEqual(await readValues(content, options), [
    { id: '1', text: long },
    { id: '1', text: long },
  ]);
});

test('lines of a cell that look like JSON do not make the table JSON', async () => {
  const text = 'See\n[\n[7]\n{}\nbelow';
  assert.deepEqual(await readValues(`# Saved: today\nid,text\n1,"${text}"\n`), [{ id: '1', text }]);
});

test('without expected fields, the common text fields match in any letter case', async () => {
  assert.deepEqual(await readValues('Instruction,OUTPUT,Topic\na,b,c\n'), [
    { instruction: 'a', output: 'b', Topic: 'c' },
  ]);
});
