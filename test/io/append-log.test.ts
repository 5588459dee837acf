import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { AppendLog } from '../../src/io/append-log.ts';
import { Random } from '../../src/util/random.ts';
import { createTempDirectory } from '../support/cli.ts';

test('entries of any size are read back from memory and from the file, which has no name', () => {
  const directory = createTempDirectory();
  using log = new AppendLog(directory);
  const random = new Random(5);
  const texts = [];
  for (let entry = 0; entry < 3000; entry++) {
    const repeatCount = entry === 1500 ? 1e6 : random.nextInt(entry % 10 === 0 ? 6000 : 40);
    texts.push(`${entry}é`.repeat(repeatCount));
    if (entry % 2 === 0) log.appendBytes(Buffer.from(texts[entry]));
    else log.appendText(texts[entry]);
    const earlier = random.nextInt(entry + 1);
    assert.equal(log.readText(earlier), texts[earlier]);
  }
  assert.ok(texts.every((text, entry) => log.readText(entry) === text));
  assert.ok(log.readEntries(0, texts.length).equals(Buffer.from(texts.join(''))));
  assert.deepEqual(readdirSync(directory), []);
});

test('a directory that cannot be written fails the log with its name', () => {
  using log = new AppendLog(join(createTempDirectory(), 'missing'));
  log.appendBytes(Buffer.alloc(3e6));
  assert.throws(() => log.appendBytes(Buffer.alloc(3e6)), { code: 'OUTPUT_FAILED', message: /missing/ });
});
