import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { mixJsonl } from '../../src/index.ts';
import { OutputFile } from '../../src/io/sinks/output-file.ts';
import { RowSpool } from '../../src/toolkit/rows/row-spool.ts';
import { Random } from '../../src/util/random.ts';
import { writeInputFile } from '../support/chats.ts';
import { createTempDirectory, parseJsonl, readJsonl, runCleanllm, toJsonl } from '../support/cli.ts';

const createRows = (name, count, text) =>
  Array.from({ length: count }, (_, index) => ({ id: `${name}${index}`, text }));
const [a, b] = [writeInputFile(createRows('a', 6)), writeInputFile(createRows('b', 3))];

async function mix(sources, options) {
  const output = join(createTempDirectory(), 'out.jsonl');
  const report = await mixJsonl(sources, output, options);
  const rows = readJsonl(output);
  return {
    report,
    rows,
    ids: rows.map(({ id }) => id).join(' '),
    written: report.sources.map(({ written }) => written),
  };
}

test('weights decide the counts, and the seed the rows', async () => {
  const sources = [
    [writeInputFile(createRows('a', 100)), 2],
    [writeInputFile(createRows('b', 100)), 1],
  ];
  const first = await mix(sources, { total: 50 });
  assert.deepEqual(
    [first.written, first.ids.match(/a/g).length, new Set(first.ids.split(' ')).size],
    [[33, 17], 33, 50],
  );
  assert.match(first.ids, /b\d+ a.* b/);
  assert.match(first.ids, /a[5-9]\d/);
  assert.equal((await mix(sources, { total: 50, seed: 42 })).ids, first.ids);
  assert.notEqual((await mix(sources, { total: 50, seed: 1 })).ids, first.ids);
});

test('without a total, every row is kept, or as many as the weights allow', async () => {
  assert.deepEqual((await mix([a, b])).written, [6, 3]);
  assert.deepEqual(
    (
      await mix([
        [a, 1],
        [b, 3],
      ])
    ).written,
    [1, 3],
  );
  assert.deepEqual(
    (
      await mix([
        [a, 1],
        [b, 0],
      ])
    ).written,
    [6, 0],
  );
});

test('a source that is too small is a shortfall, never a repeat', async () => {
  const { report, written } = await mix(
    [
      [a, 1],
      [b, 1],
    ],
    { total: 10 },
  );
  assert.deepEqual([written, report.shortfall, report.sources[1].shortfall], [[5, 3], 2, 2]);
});

test('round-robin takes turns and interleave spreads evenly', async () => {
  assert.equal((await mix([a, b], { strategy: 'round-robin' })).ids, 'a0 b0 a1 b1 a2 b2 a3 a4 a5');
  assert.deepEqual((await mix([a, b], { strategy: 'round-robin', total: 8 })).written, [5, 3]);
  assert.equal((await mix([a, b], { strategy: 'interleave' })).ids, 'a0 b0 a1 a2 b1 a3 a4 b2 a5');
});

test('bad weights are refused', async () => {
  for (const sources of [[], [[a, -1]], [[a, 0]], [[a, Number.NaN]], ['-', '-']])
    await assert.rejects(mix(sources), { code: 'INVALID_INPUT' });
});

test('rows that do not fit the spool buffer are reordered through the disk intact', async () => {
  const rows = [
    ...createRows('a', 300, 'é'.repeat(500)),
    ...createRows('big', 1, 'x'.repeat(100_000)),
    ...createRows('c', 50, ''),
  ];
  const order = new Random().shuffle([...rows.keys()]);
  const output = join(createTempDirectory(), 'out.jsonl');
  using spool = new RowSpool(40_000);
  for (const row of rows) spool.add(Buffer.from(JSON.stringify(row)));
  await using file = await OutputFile.open(output);
  await spool.writeTo(file, order);
  await file.commit();
  assert.deepEqual(
    readJsonl(output),
    order.map((index) => rows[index]),
  );
});

test('standard input is a source like any other, and invalid lines can be skipped', async () => {
  const input = `oops\n${toJsonl(createRows('s', 2))}`;
  const { stdout } = await runCleanllm(['mix', '-', b, '-o', '-', '--strategy', 'round-robin', '--skip-invalid'], {
    input,
  });
  assert.deepEqual(
    parseJsonl(stdout).map(({ id }) => id),
    ['s0', 'b0', 's1', 'b1', 'b2'],
  );
});

test('a spool refuses rows beyond its buffer on request, and can be refilled', async () => {
  const output = join(createTempDirectory(), 'out.jsonl');
  using spool = new RowSpool(16);
  const accepted = ['{"a":1}', '{"a":2}', '{}'].map((json) => spool.addIfInMemory(Buffer.from(json)));
  assert.deepEqual(accepted, [true, true, false]);
  spool.clearBuffer();
  spool.add(Buffer.from('{"b":1}'));
  await using file = await OutputFile.open(output);
  await spool.writeTo(file, [0]);
  await file.commit();
  assert.deepEqual(readJsonl(output), [{ b: 1 }]);
});
