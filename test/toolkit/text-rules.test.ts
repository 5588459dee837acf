import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { SIGNATURES } from '../../src/toolkit/rules/code-language.ts';
import { FILLER } from '../../src/toolkit/rules/filler-phrases.ts';
import { API_PATTERNS } from '../../src/toolkit/rules/forbidden-patterns.ts';
import { EXTRA_WHITESPACE, URL_PREFILTER } from '../../src/toolkit/rules/normalize-prose.ts';
import { countWords, measureRepetition } from '../../src/toolkit/rules/repetition.ts';
import { ENCODING_ISSUE } from '../../src/toolkit/rules/row-inspector.ts';
import * as flags from '../../src/toolkit/rules/text-flags.ts';

const createText = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength, size: 'max' });

test('a text that a rule matches has the flag of that rule', () => {
  const rules = [
    { flag: flags.URL_FLAG, pattern: URL_PREFILTER },
    { flag: flags.ENCODING_FLAG, pattern: ENCODING_ISSUE },
    { flag: flags.WHITESPACE_FLAG, pattern: EXTRA_WHITESPACE },
    { flag: flags.FILLER_FLAG, pattern: FILLER },
    ...API_PATTERNS.map(({ regex }) => ({ flag: flags.API_FLAG, pattern: regex })),
    ...SIGNATURES,
  ];
  const context = createText(['a', ' ', '\n', '\u2028', 'é', '😀', '('], 3);
  for (const { flag, pattern } of rules) {
    // The generator does not support assertions, so it gets their text and `pattern` then decides.
    const source = pattern.source
      .replaceAll('\\b', '')
      .replace(/\(\?<?=/g, '(?:')
      .replace(/(?<!\[)\^|\$/g, '');
    let matchCount = 0;
    const property = fc.property(context, fc.stringMatching(new RegExp(`^(?:${source})$`)), context, (...parts) => {
      const text = parts.join('');
      if (text.search(pattern) === -1) return;
      matchCount++;
      assert.equal(flags.findTextFlags(text, flag), flag, JSON.stringify(text));
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
    assert.ok(matchCount > 10, `${pattern}`);
  }
  assert.equal(flags.findTextFlags('Plain prose, with a list:\n    - and indentation.', -1), 0);
});

test('word counts and repetition equal those of a plain implementation', () => {
  const units = ['a', 'b ', ' ', 'a b a b ', 'abcdefghij', '\n', '\0', '\u00a0', '\u3000', 'é', '語', '語言', '😀'];
  const property = fc.property(createText(units, 80), (text) => {
    const words = text.match(/[語言]|[^\0\s語言]+/gu) ?? [];
    const grams = words.slice(3).map((_, index) => words.slice(index, index + 4).join(' '));
    const groups = [...Map.groupBy(grams, String).values()];
    const repetition = words.length > 4 ? groups.filter(({ length }) => length > 1).length / groups.length : 0;
    assert.deepEqual(measureRepetition(text), { words: words.length, repetition });
    assert.equal(countWords(text), words.length);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
