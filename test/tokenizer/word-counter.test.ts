import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Tokenizer } from '@huggingface/tokenizers';
import * as fc from 'fast-check';
import { loadTokenizer } from '../../src/tokenizer/index.ts';
import { createEmbeddingModel } from '../models/tiny-models.ts';
import { readJson } from '../support/cli.ts';

const FRAGMENTS = [...' \n\t\v\0\u00a0\u0301\ud800Σ中[]._/$', 'car', 'Buy', 's', '[SEP]', '[sep]', 'a'.repeat(120)];

test("a BERT tokenizer's cached counts equal those of the library", async () => {
  const directory = createEmbeddingModel('##s', '##a');
  const reference = new Tokenizer(
    ...['tokenizer.json', 'tokenizer_config.json'].map((name) => readJson(join(directory, name))),
  );
  const { countText } = await loadTokenizer(directory);
  const property = fc.property(fc.array(fc.constantFrom(...FRAGMENTS)), (fragments) => {
    const text = fragments.join('');
    assert.equal(countText(text), reference.encode(text).ids.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
