import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { parseRowExactly } from '../../src/io/row.ts';
import { concatBytes, createWarcResponse, readContent, readValues } from './support.ts';

const SPECIAL_TOKENS = [
  '"',
  '\\',
  ',',
  ';',
  '\t',
  '\n',
  '\r\n',
  '\r',
  ' ',
  '{',
  '}',
  '[',
  ']',
  ':',
  '#',
  'é',
  '\u00a0',
  '\u2028',
  '図',
  '😀',
  'text',
  'a',
  '7',
];
const text = fc.string({ unit: fc.constantFrom(...SPECIAL_TOKENS), maxLength: 16 });
const toPlainJson = (value) => JSON.parse(JSON.stringify(value));
const records = fc.array(fc.record({ text, more: fc.jsonValue({ maxDepth: 3 }) }).map(toPlainJson), { maxLength: 8 });
const lineEnd = fc.constantFrom('\n', '\r\n', '\r');
const chunkBytes = fc.constantFrom(1, 2, 3, 7, 64, 1 << 20);
const fileEncoding = fc.record({
  encode: fc.constantFrom(
    (content) => Buffer.from(content),
    (content) => Buffer.from(`\ufeff${content}`),
    (content) => Buffer.from(`\ufeff${content}`, 'utf16le'),
    (content) => Buffer.from(`\ufeff${content}`, 'utf16le').swap16(),
  ),
  compress: fc.constantFrom(
    (bytes) => bytes,
    (bytes) => bytes,
    gzipSync,
    zstdCompressSync,
  ),
  chunkBytes: chunkBytes,
});
const readEncoded = (content, { encode, compress, chunkBytes }, options = {}) =>
  readValues(compress(encode(content)), { chunkBytes: chunkBytes, ...options });

const jsonWriter = fc.constantFrom(
  (values) => values.map((value) => JSON.stringify(value)).join('\n'),
  (values) => values.map((value) => `${JSON.stringify(value)}\r\n\r\n`).join(''),
  (values) => values.map((value) => JSON.stringify(value, null, 2)).join('\n'),
  (values) => JSON.stringify(values),
  (values) => JSON.stringify(values, null, '\t').replaceAll('\n', '\r\n'),
  (values) => `[${values.map((value) => JSON.stringify(value)).join(',\n')}]`,
  (values) => JSON.stringify({ count: values.length, data: values, next: null }),
  (values) => JSON.stringify({ about: { data: [{}] }, rows: values }, null, 2),
);

/** In TSV, a quoted cell whose lines look like complete rows is ambiguous, and is not read as one cell. */
const isAmbiguousTsv = ({ delimiter, rows }) =>
  delimiter === '\t' && rows.some(({ text, note }) => /\t/.test(text + note) && /[\r\n]/.test(text + note));

const anyTable = fc.record({
  rows: fc.array(fc.record({ id: fc.nat(999).map((n) => `0${n}`), text, note: text }).map(toPlainJson), {
    maxLength: 8,
  }),
  columns: fc.shuffledSubarray(['id', 'text', 'note'], { minLength: 3 }),
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  lineEnd,
  quoteAll: fc.boolean(),
  above: fc.constantFrom(
    [],
    [['Export']],
    [
      ['Export', '', ''],
      ['', '', ''],
    ],
    [['# Saved: today'], []],
  ),
});

const table = anyTable.filter((value) => !isAmbiguousTsv(value));

function writeCsv({ rows, columns, delimiter, lineEnd, quoteAll, above }) {
  const cell = (value) =>
    quoteAll || value.includes(delimiter) || /["\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
  const lines = [...above, columns, ...rows.map((row) => columns.map((column) => row[column]))];
  return lines.map((cells) => cells.map(cell).join(delimiter) + lineEnd).join('');
}

const writeParquet = (texts, rowGroupSize = 3) =>
  Buffer.from(parquetWriteBuffer({ columnData: [{ name: 'text', data: texts, type: 'STRING' }], rowGroupSize }));

const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom('', [0], [0xff], ...SPECIAL_TOKENS)), {
  minLength: 1,
  maxLength: 3,
});

function applyEdits(content, changes) {
  return changes.reduce((bytes, [index, removed, added]) => {
    const offset = index % (bytes.length + 1);
    return concatBytes(bytes.subarray(0, offset), added, bytes.subarray(offset + removed));
  }, Buffer.from(content));
}

const anyFile = fc.oneof(
  fc.tuple(records, jsonWriter).map(([values, write]) => write(values)),
  table.map(writeCsv),
  records.map((values) => gzipSync(JSON.stringify(values))),
  fc.array(text, { minLength: 1 }).map((texts) => writeParquet(texts)),
  text.map((body) => concatBytes(...Array(2).fill(createWarcResponse('https://example.com', body)))),
  fc.constant(readFileSync(new URL('../fixtures/files/tickets.xlsx', import.meta.url))),
  fc.uint8Array(),
  text,
);

const number = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.\d{1,20})?([eE][+-]?\d{1,3})?$/);

/** The tests run these with a fixed seed; `npm run fuzz:readers` runs them with new ones. */
export const READER_PROPERTIES = {
  'JSON in any layout, encoding and compression reads back': fc.asyncProperty(
    records,
    jsonWriter,
    fileEncoding,
    async (values, write, encoding) => {
      assert.deepEqual(toPlainJson(await readEncoded(write(values), encoding)), values);
    },
  ),

  'CSV in any dialect, encoding and compression reads back': fc.asyncProperty(
    table,
    fileEncoding,
    async (table, encoding) => {
      assert.deepEqual(await readEncoded(writeCsv(table), encoding, { expectedFields: ['text'] }), table.rows);
    },
  ),

  'a CSV row reports its start line': fc.asyncProperty(table, chunkBytes, async (table, chunkBytes) => {
    const countLinesBefore = (count) =>
      writeCsv({ ...table, rows: table.rows.slice(0, count) }).split(/\r\n?|\n/).length;
    const { lines } = await readContent(writeCsv(table), { chunkBytes: chunkBytes });
    assert.deepEqual(
      lines,
      table.rows.map((_, index) => countLinesBefore(index)),
    );
  }),

  'Parquet reads back': fc.asyncProperty(
    fc.array(fc.option(text), { minLength: 1 }),
    fc.integer({ min: 1, max: 5 }),
    async (texts, groupRows) => {
      assert.deepEqual(
        await readValues(writeParquet(texts, groupRows)),
        texts.map((text) => ({ text })),
      );
    },
  ),

  'an edited row keeps the spelling of its numbers': fc.asyncProperty(fc.array(number), async (numbers) => {
    const json = `{"numbers":[${numbers.join()}]}`;
    assert.equal(JSON.stringify(parseRowExactly({ json: Buffer.from(json), line: 1 })), json);
  }),

  'a corrupted JSON array gives the values of JSON.parse, or an error': fc.asyncProperty(
    records,
    edits,
    async (values, changes) => {
      const content = concatBytes('[\n', applyEdits(JSON.stringify(values, null, 1).slice(1), changes));
      const result = await readContent(content, { encoding: 'utf-8' });
      if (result.format !== 'json') return;
      const withoutLastComma = `${content}`.replace(/,\s*\]\s*$/, ']');
      assert.deepEqual(JSON.parse(`[${result.texts}]`), JSON.parse(withoutLastComma));
    },
  ),

  'corrupted files give rows or a coded error, independent of chunk boundaries': fc.asyncProperty(
    anyFile,
    edits,
    chunkBytes,
    async (content, changes, chunkBytes) => {
      const bytes = applyEdits(content, changes);
      const unchunked = await readContent(bytes);
      const chunked = await readContent(bytes, { chunkBytes: chunkBytes });
      assert.ok(unchunked.texts.every((line) => !line.includes('\n')));
      assert.equal(chunked.error === undefined, unchunked.error === undefined);
      // The output of a decompressor before it detects corruption does depend on chunk boundaries.
      if (bytes[0] !== 0x1f)
        assert.deepEqual(
          [chunked.texts, chunked.lines, chunked.error?.message],
          [unchunked.texts, unchunked.lines, unchunked.error?.message],
        );
    },
  ),
};
