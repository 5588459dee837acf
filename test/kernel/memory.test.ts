import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { computeDigest } from '../../src/dedup/digest.ts';
import { getAssetUrl } from '../../src/kernel/modules.ts';
import { encodeText, getThreadKernel } from '../../src/text/encoded-text.ts';
import { hash128 } from '../../src/text/hash.ts';
import { serializeText } from '../../src/text/json-string.ts';
import { LANGUAGES } from '../../src/text/language/codes.ts';
import { LanguageModel } from '../../src/text/language/model.ts';
import { createProfile } from '../../src/text/language/profiles.ts';
import { computeMinHash } from '../../src/text/minhash.ts';
import { ParsedText } from '../../src/text/parsed-text.ts';
import { findCandidateLines } from '../../src/text/pii/candidate-lines.ts';
import { measureProse } from '../../src/text/quality/prose-counts.ts';
import { computeQualityFlags } from '../../src/text/quality.ts';
import { createTokenCounter, ENCODINGS } from '../../src/text/tokens.ts';
import { edgeCaseText } from '../support/text-properties.ts';

const READERS = [
  hash128,
  computeMinHash,
  measureProse,
  serializeText,
  (parsed) => computeQualityFlags(parsed, false),
  (parsed) => computeDigest([parsed]),
  (parsed) => findCandidateLines(parsed, -1),
  ...ENCODINGS.map(createTokenCounter),
];
const FILL_BYTES = 1 << 15;

/** Discards the kernel's texts, and fills the start of each area with `pattern`. */
function resetKernel(pattern) {
  const { bytes, textAddress, kindsAddress, wordsAddress, scratchAddress } = getThreadKernel();
  encodeText('x'.repeat(FILL_BYTES));
  for (const address of [textAddress, kindsAddress, wordsAddress, scratchAddress])
    bytes.fill(pattern, address, address + FILL_BYTES, 'latin1');
}

test('no result depends on stale memory or on the other texts in the kernel', () => {
  const fillPattern = fc.constantFrom('a', '1', '\n', '`', '\x80', '\xff', 'http://data:');
  const property = fc.property(
    fc.array(edgeCaseText, { minLength: 3, maxLength: 3 }),
    fillPattern,
    (texts, pattern) => {
      const expected = texts.map((text) => {
        resetKernel('\0');
        const parsed = new ParsedText(text);
        return READERS.map((read) => read(parsed));
      });
      resetKernel(pattern);
      const parsedTexts = texts.map((text) => new ParsedText(text));
      READERS.forEach((read, readerIndex) => {
        for (const index of [0, 1, 2, 1, 0]) assert.deepEqual(read(parsedTexts[index]), expected[index][readerIndex]);
      });
    },
  );
  fc.assert(property, { seed: 22, numRuns: 200 });
});

test('all tables fit in one kernel, as a process that runs every operation needs', () => {
  const parsed = new ParsedText('Page not found. We use cookies. Lorem ipsum dolor sit amet.');
  assert.doesNotThrow(() => {
    for (const read of READERS) read(parsed);
    const model = new LanguageModel();
    for (const language of LANGUAGES) createProfile(model, language);
    for (const name of readdirSync(getAssetUrl(''))) if (name.endsWith('.bin')) model.kernel.loadTable(name);
  });
});
