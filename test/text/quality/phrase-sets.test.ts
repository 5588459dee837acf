import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { ParsedText } from '../../../src/text/parsed-text.ts';
import { PhraseSets } from '../../../src/text/quality/phrase-sets.ts';

const word = fc.constantFrom('a', 'b', 'c', 'dé');
const phrases = fc.array(fc.array(word, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 5 });

function countExpectedWords(words, setPhrases) {
  let count = 0;
  for (let index = 0; index < words.length;) {
    const matches = setPhrases.filter((phrase) => phrase.every((each, offset) => words[index + offset] === each));
    const length = Math.max(0, ...matches.map((phrase) => phrase.length));
    count += length;
    index += length || 1;
  }
  return count;
}

test('each set counts its own leftmost-longest matches', () => {
  const texts = fc.array(fc.array(word, { maxLength: 30, size: 'max' }), { minLength: 20, maxLength: 20 });
  const property = fc.property(phrases, phrases, texts, (first, second, wordLists) => {
    const toLists = (setPhrases) => [setPhrases.map((phrase) => phrase.join(' ')).join(', ')];
    const sets = new PhraseSets({ first: toLists(first), second: toLists(second) });
    for (const words of wordLists) {
      assert.deepEqual(sets.countMatchedWords(new ParsedText(words.join(', ').toUpperCase())), {
        first: countExpectedWords(words, first),
        second: countExpectedWords(words, second),
      });
    }
  });
  fc.assert(property, { seed: 22, numRuns: 60 });
});
