import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { crc32, deflateRawSync } from 'node:zlib';
import { openSource } from '../../src/io/sources/open-source.ts';
import { ROOT } from '../support/cli.ts';
import { assertFailure, concatBytes, readContent, readSource, readValues, writeTempFile } from './support.ts';

const encodeUint32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const encodeUint16 = (...values) => Buffer.from(Uint16Array.from(values).buffer);

/** `overrides` replaces the checksum or the declared size of the last part. */
function createZip(parts, overrides = {}) {
  const [entries, directory] = [[], []];
  for (const [index, [name, content]] of Object.entries(parts).entries()) {
    const data = deflateRawSync(content);
    const { checksum = crc32(content), size = Buffer.byteLength(content) } =
      index === Object.keys(parts).length - 1 ? overrides : {};
    const fields = concatBytes(
      encodeUint16(20, 0, 8, 0, 0),
      encodeUint32(checksum, data.length, size),
      encodeUint16(name.length, 0),
    );
    const offset = concatBytes(...entries).length;
    directory.push('PK\x01\x02', encodeUint16(20), fields, encodeUint16(0, 0, 0), encodeUint32(0, offset), name);
    entries.push('PK\x03\x04', fields, name, data);
  }
  const [body, index] = [concatBytes(...entries), concatBytes(...directory)];
  const count = Object.keys(parts).length;
  return concatBytes(
    body,
    index,
    'PK\x05\x06',
    encodeUint16(0, 0, count, count),
    encodeUint32(index.length, body.length),
    encodeUint16(0),
  );
}

function createWorkbook(sheets, overrides) {
  const relationships = sheets.map((_, i) => `<Relationship Id="r${i}" Type="x/worksheet" Target="/xl/s${i}.xml"/>`);
  return createZip(
    {
      'xl/workbook.xml': `<workbook>${sheets.map((_, i) => `<sheet name="S" r:id="r${i}"/>`).join('')}</workbook>`,
      'xl/_rels/workbook.xml.rels': `<Relationships>${relationships.join('')}</Relationships>`,
      ...Object.fromEntries(sheets.map((rows, i) => [`xl/s${i}.xml`, `<x:sheetData>${rows}</x:sheetData>`])),
    },
    overrides,
  );
}

const createCell = (text, reference) =>
  `<x:c t="inlineStr"${reference ? ` r="${reference}"` : ''}><x:is><x:t>${text}</x:t></x:is></x:c>`;
const createRows = (...rows) =>
  rows.map((cells) => `<x:row>${cells.map((text) => createCell(text)).join('')}</x:row>`).join('');

// Written by XlsxWriter: a merged title, a table from column B, rich text, formats, a hidden sheet and a sheet of notes.
for (const name of ['tickets.xlsx', 'tickets-1904.xlsx']) {
  test(`${name} reads as its cells are displayed, with dates in ISO 8601`, async () => {
    await using source = await openSource(join(ROOT, 'test/fixtures/files', name), { expectedFields: ['text', 'id'] });
    const { values, lines } = await readSource(source);
    assert.deepEqual(values, [
      {
        id: '007',
        text: ' Jams & smells\nwhen <damp>',
        Opened: '2024-02-29',
        Took: '26:30:00',
        Cost: '0.3',
        Done: 'TRUE',
      },
      {
        id: '008',
        text: 'Café\r\n図 _x0041_ 😀',
        Opened: '2024-03-01T09:05:07',
        Took: '',
        Cost: '1234567.5',
        Done: '#N/A',
      },
      { id: '9', text: 'From the second table', Opened: '' },
    ]);
    assert.deepEqual(lines, [4, 6, 2]);
    assert.match(source.warnings.join(), /Skipped sheets .* number 1, 3\./);
  });
}

test('cells without references, prefixed elements, phonetic runs and cells beyond the header are read', async () => {
  const phonetic = '<row><c t="inlineStr"><is><t>東京</t><rPh><t>トウキョウ</t></rPh></is></c></row>';
  const farCell = `<row r="1048576">${createCell('last', 'A1048576')}${createCell('note', 'XFD1048576')}</row>`;
  const { values, lines } = await readContent(createWorkbook([createRows(['Text'], ['one']) + phonetic + farCell]));
  assert.deepEqual(values, [{ text: 'one' }, { text: '東京' }, { text: 'last', column_16384: 'note' }]);
  assert.deepEqual(lines, [2, 3, 1_048_576]);
});

test('without a known column the first sheet with data is read, and a formula without a result is reported', async () => {
  const formula = '<row><c><v>2</v></c><c><f>A2*2</f><v/></c></row>';
  await using source = await openSource(
    writeTempFile(createWorkbook(['', createRows(['sku', 'kind']) + formula, createRows(['a'])])),
  );
  assert.deepEqual((await readSource(source)).values, [{ sku: '2', kind: '' }]);
  assert.match(source.warnings.join(), /number 3\..*Formulas without a stored result .*: 1/);
});

test('corrupt workbooks and those beyond a limit are refused', async () => {
  const sheets = [createRows(['text'], ['a'.repeat(50_000)])];
  assert.equal((await readValues(createWorkbook(sheets))).length, 1);
  const cases = [
    [createWorkbook(sheets).subarray(0, -30), 'SOURCE_PARSE_ERROR', /XLSX file is truncated/],
    [createWorkbook(sheets, { checksum: 1 }), 'SOURCE_PARSE_ERROR', /checksum/],
    [createWorkbook(sheets, { size: 100 }), 'SOURCE_PARSE_ERROR', /corrupt/],
    [createWorkbook(sheets, { size: 3 * 2 ** 30 }), 'FILE_TOO_LARGE', /exceeds 2048 MB/],
    [createWorkbook(['<a>'.repeat(300)]), 'SOURCE_PARSE_ERROR', /nested more than 256/],
    [createWorkbook(['<row><c t="s"><v>5</v></c></row>']), 'SOURCE_PARSE_ERROR', /missing shared string in row 1/],
    [createWorkbook(['<row><c s="3"><v>45351</v></c></row>']), 'SOURCE_PARSE_ERROR', /missing cell style/],
    [createZip({ '[Content_Types].xml': '', 'word/document.xml': '' }), 'UNSUPPORTED_FORMAT', /office document/],
  ];
  for (const [content, code, message] of cases) assertFailure(await readContent(content), code, message);
  assertFailure(await readContent(createWorkbook(sheets), { maxBytes: 10_000 }), 'FILE_TOO_LARGE', /uncompressed/);
});
