// Usage: npm run fuzz:text -- [RUNS] [SEED]. A failure prints its seed and the smallest text that shows it.
import * as fc from 'fast-check';
import * as text from '../test/support/text-properties.ts';

const numRuns = Number(process.argv[2] ?? 20_000);
const seed = Number(process.argv[3] ?? Date.now() % 2 ** 31);

const properties: Record<string, (text: string) => void> = {
  'normalizing twice changes nothing': text.assertNormalizationIsIdempotent,
  'normalizing loses nothing visible': text.assertVisibleTextIsPreserved,
  'words are split as defined': text.assertWordsMatchReference,
  'code ranges are in order': text.assertCodeRangesAreOrdered,
  'blocks cover the text': text.assertBlocksCoverText,
  'characters are code points': text.assertCodePointCount,
  'quality ignores fenced code': text.assertQualityIgnoresFencedCode,
  'o200k_base counts equal the reference': text.createTokenCountAssertion('o200k_base'),
  'cl100k_base counts equal the reference': text.createTokenCountAssertion('cl100k_base'),
};

for (const [name, assertProperty] of Object.entries(properties)) {
  await fc.assert(fc.property(text.edgeCaseText, assertProperty), { numRuns, seed });
  console.log(`${name}: ${numRuns} texts, seed ${seed}`);
}
