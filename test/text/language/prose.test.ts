import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { MAX_PROSE_LENGTH, READ_LABELS } from '../../../src/kernel/language-layout.ts';
import { LanguageModel } from '../../../src/text/language/model.ts';
import { ProseReader } from '../../../src/text/language/prose.ts';

/** Matches what the reader skips, or captures a word. */
const TOKEN = new RegExp(
  [
    /<(?:!--.*?(?:-->|$)|(?<tag>script|style|pre|nav)[ >].*?(?:<\/\k<tag>>|$)|[a-z/!?][^<>\n]*>?)/,
    /\](?:\([^)\n]*\)?|\[[^\]\n]*\]?)|\{+[^}\n]*\}*|(?<![a-zé])`+[^`\n]*`*/,
    /(?:(?<=[\d/])[a-zé]+|[a-zé]+(?=[\d/(]|[._](?-i:[a-z])|:\/))[!#-&*-;=?-Z\\^_a-z~]*/,
    /(?<word>[a-zé]+|[а-я]+)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gis',
);
const FRAGMENTS = [
  ...'word Élan Мир <!-- --> <script> </SCRIPT> <pre </pre> <nav> </nav> <style> </style> <b </'.split(' '),
  ...'<>[](){}`._:/1!  \n',
];

function readWords(text) {
  const prose = new ProseReader(new LanguageModel());
  prose.open(text);
  prose.restart(READ_LABELS);
  prose.read(MAX_PROSE_LENGTH);
  return prose.toString().split(' ').slice(1, -1);
}

test('the reader skips the same markup and identifiers as a regular expression', () => {
  const texts = fc
    .array(fc.constantFrom(...FRAGMENTS), { maxLength: 30, size: 'max' })
    .map((fragments) => fragments.join(''))
    .filter((text) => !text.includes('```'));
  fc.assert(
    fc.property(texts, (text) => {
      const expected = [...text.matchAll(TOKEN)].flatMap(({ groups }) => groups.word?.toLowerCase() ?? []);
      assert.deepEqual(readWords(text), expected);
    }),
    { seed: 16, numRuns: 3000 },
  );
});

test('a text that exceeds the scratch memory is read from its start', () => {
  assert.deepEqual(readWords(`\`\`\`\ncode\n\`\`\`\nfirst words {${'a'.repeat(15_000_000)}`), ['first', 'words']);
});
