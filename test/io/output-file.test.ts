import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync, zstdDecompressSync } from 'node:zlib';
import { formatCsvLine } from '../../src/io/formats/csv-writer.ts';
import { assertDistinctPaths, OutputFile, writeFileAtomically } from '../../src/io/sinks/output-file.ts';
import { createTempDirectory } from '../support/cli.ts';
import { writeTempFile } from './support.ts';

const notOnLinux = process.platform !== 'linux';

function runWithOutputFile(body) {
  const module = JSON.stringify(import.meta.resolve('../../src/io/sinks/output-file.ts'));
  const script = `import { OutputFile } from ${module}; ${body}`;
  return execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
}

test('lines of any size arrive in order, plain or compressed, in a directory that is created', async () => {
  const lines = [0, 1, 87_381, 5, 87_382, 262_143, 262_144, 3, 700_000, 0].flatMap((size) => [
    '図'.repeat(size),
    Buffer.alloc(size, 'b'),
  ]);
  const expected = lines.map((line) => `${line}\n`).join('');
  for (const [name, decode] of Object.entries({
    a: (bytes) => bytes,
    'a.gz': gunzipSync,
    'a.ZST': zstdDecompressSync,
  })) {
    const path = join(createTempDirectory(), 'new', 'nested', name);
    await using file = await OutputFile.open(path);
    for (const line of lines) {
      file.writeLine(line);
      await file.drain();
    }
    assert.equal(existsSync(path), false);
    await file.commit();
    assert.ok(`${decode(readFileSync(path))}` === expected);
    assert.equal(file.bytesWritten, Buffer.byteLength(expected));
  }
});

test('a long run of empty lines loses none', async () => {
  const path = join(createTempDirectory(), 'a');
  await using file = await OutputFile.open(path);
  for (let line = 0; line < 600_000; line++) file.writeLine('');
  await file.commit();
  assert.ok(readFileSync(path).equals(Buffer.alloc(600_000, '\n')));
});

test('without a commit the old file stays and nothing is left behind, even on process.exit', async () => {
  const path = writeTempFile('old', 'a.gz');
  {
    await using file = await OutputFile.open(path);
    file.write('x'.repeat(1e6));
  }
  runWithOutputFile(`(await OutputFile.open(${JSON.stringify(path)})).write('new'); process.exit();`);
  assert.deepEqual([readdirSync(dirname(path)), readFileSync(path, 'utf8')], [['a.gz'], 'old']);
});

test('a replaced file keeps its permissions, and a link to it stays a link', { skip: notOnLinux }, async () => {
  const path = writeTempFile('old');
  chmodSync(path, 0o600);
  symlinkSync(path, `${path}.link`);
  await writeFileAtomically(`${path}.link`, 'new');
  assert.deepEqual([readFileSync(path, 'utf8'), statSync(path).mode & 0o777], ['new', 0o600]);
  assert.ok(lstatSync(`${path}.link`).isSymbolicLink());
});

test('standard output and devices are written in place', { skip: notOnLinux }, () => {
  const body = `for (const path of ['-', '/dev/null', '/dev/stdout']) {
    const file = await OutputFile.open(path); file.writeLine(path); await file.commit(); }`;
  assert.equal(runWithOutputFile(body), '-\n/dev/stdout\n');
});

test('write failures name the cause', { skip: notOnLinux }, async () => {
  const failure = (message) => ({ code: 'OUTPUT_FAILED', message });
  await assert.rejects(writeFileAtomically(createTempDirectory(), 'a'), failure(/is a directory/));
  await assert.rejects(writeFileAtomically(join(createTempDirectory(), 'new/'), 'a'), failure(/is a directory/));
  await assert.rejects(writeFileAtomically(join(writeTempFile(''), 'a'), 'a'), failure(/is a file, not a directory/));
  for (const name of ['full', 'full.gz']) {
    const path = join(createTempDirectory(), name);
    symlinkSync('/dev/full', path);
    await assert.rejects(writeFileAtomically(path, 'a'), failure(/the disk is full/));
  }
});

test('an output that is an input or another output is refused under any name', { skip: notOnLinux }, () => {
  const input = writeTempFile('data');
  const directory = dirname(input);
  symlinkSync(directory, join(directory, 'alias'));
  linkSync(input, join(directory, 'hard'));
  for (const name of ['data', 'alias/data', 'hard', 'missing/../data']) {
    assert.throws(() => assertDistinctPaths([input], [`${directory}/${name}`]), /is also an input/);
  }
  assert.throws(() => assertDistinctPaths([], [join(directory, 'new'), join(directory, 'alias/new')]), /two outputs/);
  assertDistinctPaths([input, undefined, '/dev/null'], [join(directory, 'new'), undefined, '/dev/null', '/dev/null']);
});

test('CSV cells are quoted and never become formulas', () => {
  assert.equal(formatCsvLine(['a', 'b,"c"\n', -1, null, true]), 'a,"b,""c""\n",-1,,true');
  assert.equal(formatCsvLine(['=1+1', ' +1', '-x', '@a', '\tb', 'a=b']), `'=1+1,' +1,'-x,'@a,"'\tb",a=b`);
});
