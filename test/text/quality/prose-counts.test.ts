import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { ParsedText } from '../../../src/text/parsed-text.ts';
import { measureProse } from '../../../src/text/quality/prose-counts.ts';

const PROSE_KINDS = ['paragraph', 'heading', 'html'];
const LINE_PREFIX = /[ \t>]*(?:(?:[-+*]|#+|\d{1,3}[.)]) +(?:\[[ xX]\] )?)?(?:([-=_*:~])(?:\1| )*(?![^\n]))?/y;
/** Inline code, an unmatched backtick run, a link target, a tag, a template tag, an entity or a URL. */
const SYNTAX =
  /(`+)(?!`)(?:[^\n]*?(?<!`)\1(?!`))?|\]\((?:[^()\n]|\([^()\n]*\))*\)|<[A-Za-z/!][^<>]*>|\{[%#/ ][^{}]*\}|\{\{[^{}]*\}\}|&#?[A-Za-z\d]{2,8};|:\/\/[!-~]*/y;
const CHARACTER_CLASSES = Object.entries({
  blank: /\p{White_Space}/u,
  ignored: /[\p{Cf}\p{Variation_Selector}\\*_]/u,
  unspacedLetters: /[\p{sc=Han}\p{sc=Thai}]/u,
  spacedLetters: /[\p{L}\p{M}]/u,
  digits: /\p{N}/u,
  punctuation: /[\p{Terminal_Punctuation}\p{Quotation_Mark}\p{Dash}()[\]]/u,
  symbols: /./su,
});

const classify = (character) => CHARACTER_CLASSES.find(([, pattern]) => pattern.test(character))[0];

function matchAt(pattern, text, offset) {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0] ?? '';
}

/** Each line of the runs of prose blocks, with the class of each character outside syntax. */
function* readLines({ text, blocks }) {
  const runs = [];
  blocks.forEach(({ kind, start, end }, index) => {
    if (!PROSE_KINDS.includes(kind)) return;
    if (PROSE_KINDS.includes(blocks[index - 1]?.kind)) runs.at(-1)[1] = end;
    else runs.push([start, end]);
  });
  for (const source of runs.map((range) => text.slice(...range))) {
    for (let offset = 0; offset < source.length; offset++) {
      const start = offset;
      const classes = [];
      offset += matchAt(LINE_PREFIX, source, offset).length;
      while (offset < source.length && source[offset] !== '\n') {
        const syntax = matchAt(SYNTAX, source, offset);
        const character = String.fromCodePoint(source.codePointAt(offset));
        if (!syntax) classes.push(classify(character));
        offset += (syntax || character).length;
      }
      yield { source: source.slice(start, offset), classes };
    }
  }
}

function countWithOracle(parsed) {
  const counts = {
    spacedLetters: 0,
    unspacedLetters: 0,
    digits: 0,
    symbols: 0,
    punctuation: 0,
    words: 0,
    letteredWords: 0,
    distinctLines: 0,
    distinctLineBytes: 0,
    repeatedLines: 0,
    repeatedLineBytes: 0,
  };
  const seenLines = new Set();
  for (const { source, classes } of readLines(parsed)) {
    for (const name of classes) if (name in counts) counts[name]++;
    const words = classes
      .join()
      .split('blank')
      .filter((word) => /Letters|digits|symbols/.test(word));
    counts.words += words.length;
    counts.letteredWords += words.filter((word) => word.includes('Letters')).length;
    if (words.length === 0) continue;
    const prefix = seenLines.has(source) ? 'repeated' : 'distinct';
    counts[`${prefix}Lines`]++;
    counts[`${prefix}LineBytes`] += Buffer.byteLength(source);
    seenLines.add(source);
  }
  return counts;
}

const PIECES = [
  ...[
    'a',
    'Word',
    'a very long run of plain words',
    "it's (so), well-known.",
    ' ',
    '  ',
    '\t',
    '\n',
    '\n\n',
    '\nSame line\n',
  ],
  ...['7', '1. ', '- ', '- [x] ', '> ', '# ', '---', '***', ':::', '*', '_', '\\', '.', ',', '!', '$', '|', '(', ')'],
  ...[
    '`',
    '``',
    '\n```\ncode 漢\n```\n',
    '\n\n| a | é |\n|---|---|\n\n',
    '[',
    ']',
    '](',
    '](/a_(b) "c")',
    '![',
    '<',
    '>',
    '<b>',
    '<!-- ',
  ],
  ...[
    '{',
    '}',
    '{{ x }}',
    '{% ',
    '&',
    '&amp;',
    '&#39;',
    ':',
    '://',
    'é',
    'e\u0301',
    'Жук',
    '漢',
    'ก',
    '。',
    '«',
    '😀',
    '𠀀',
    '\u200d',
    '\u00a0',
  ],
];

test('the kernel counts the same characters, words and lines as a plain oracle', () => {
  const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));
  const property = fc.property(text, (source) => {
    const parsed = new ParsedText(source);
    assert.partialDeepStrictEqual(measureProse(parsed), countWithOracle(parsed));
  });
  fc.assert(property, { seed: 22, numRuns: 1500 });
});

test('link labels are counted once, and an image is no link', () => {
  const { links, linkLetters } = measureProse(
    new ParsedText('See [the 地図](/map), ![a boat](b.png) and [![logo](l.png)](/).'),
  );
  assert.deepEqual({ links, linkLetters }, { links: 2, linkLetters: 9 });
});

test('a text larger than the shared kernel memory is counted', () => {
  const { words, repeatedLines } = measureProse(new ParsedText('Ein schöner Tag\n'.repeat(100_000)));
  assert.deepEqual({ words, repeatedLines }, { words: 300_000, repeatedLines: 99_999 });
});
