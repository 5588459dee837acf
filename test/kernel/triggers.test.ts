import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { compileTriggerTable } from '../../scripts/build/triggers/table.ts';
import { LINE_FIELD_COUNT, WINDOW_BYTES } from '../../src/kernel/trigger-layout.ts';
import { ParsedText } from '../../src/text/parsed-text.ts';

const FRAGMENTS = [...'@: -1abyжЖ中\n', '234', '56789', 'AB', 'Key', 'beak', 'ababab', '😀'];
const TEXTS = fc
  .tuple(
    fc.oneof(fc.nat(3), fc.integer({ min: WINDOW_BYTES - 40, max: WINDOW_BYTES })),
    fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 30, size: 'max' }),
  )
  .map(([paddingLength, fragments]) => '#'.repeat(paddingLength) + fragments.join(''));

/** Returns a function that searches a text in the kernel. The flag of a pattern is `1 << index` in the flat list. */
function compilePatterns(groups, lookbehindLength?) {
  const patterns = groups.flat();
  const table = compileTriggerTable(
    groups.map((group) =>
      group.map((pattern) => ({ pattern, flags: 1 << patterns.indexOf(pattern), lookbehindLength })),
    ),
  );
  return (text, flags = -1) =>
    new ParsedText(text).withUtf8(({ kernel, address, length }) => {
      const output = kernel.scratchAddress + 4 * table.length;
      kernel.bytes.set(table, kernel.scratchAddress);
      const before = Buffer.from(kernel.bytes.subarray(address - 1, address + length + 1));
      const isAscii = length === text.length;
      const lineCount = kernel.functions.findTriggerLines(
        address,
        length,
        isAscii,
        kernel.scratchAddress,
        flags,
        output,
      );
      assert.deepEqual(kernel.bytes.subarray(address - 1, address + length + 1), before);
      const fields = kernel.int32s.subarray(output / 4);
      return Array.from({ length: lineCount }, (_, index) => [
        ...fields.subarray(index * LINE_FIELD_COUNT, (index + 1) * LINE_FIELD_COUNT),
      ]);
    });
}

/** The oracle: the start, end and flags of each line in which a pattern begins to match. */
function findLinesByRegExp(patterns, text, enabledFlags = -1) {
  const offsetLists = patterns.map(({ source, flags }) =>
    Array.from(text.matchAll(new RegExp(`(?=${source})`, `${flags}g`)), ({ index }) => index),
  );
  return Array.from(text.matchAll(/(?<=^|\n)[^\n]*/g), ({ index: start, 0: line }) => {
    const end = start + line.length;
    const isMatched = offsetLists.map((offsets) => offsets.some((offset) => offset >= start && offset <= end));
    return [start, end, isMatched.reduce((flags, bit, index) => flags | (bit << index), 0) & enabledFlags];
  }).filter(([, , flags]) => flags !== 0);
}

test('triggers flag the same lines as their regular expressions', () => {
  const groups = [
    [/(?<!\d[a-z]{1,2})\d(?:[ -]{0,3}\d){5}(?!\d)/, /(?<=^|\n)\d+$/],
    [/@|::/, /(?<=ж[ab]*)(?<!bb):/i],
    [/key(?![abeky])|(?-i:beak)y/i, /(?=\w+\d)(?!ab)[ab]\w{3}/],
    [/ж[^\na]+a|(?:ab){6}/i, /(?<=中\n)[a-y]/, /😀中/, /(?<!\d)\n[ -]*\d/],
  ];
  const findLines = compilePatterns(groups);
  fc.assert(
    fc.property(TEXTS, fc.oneof(fc.constant(-1), fc.nat(1023)), (text, flags) => {
      assert.deepEqual(findLines(text, flags), findLinesByRegExp(groups.flat(), text, flags));
    }),
    { seed: 16, numRuns: 1000 },
  );
});

test('triggers whose product has too many states are decided one by one', () => {
  const patterns = [/@[ -~]*a[ -~]{6}b/, /@[ -~]*\d[ -~]{5}:/, /@[ -~]*y[ -~]{4}-/];
  const findLines = compilePatterns([patterns]);
  const texts = fc.string({ unit: fc.constantFrom(...'@@aab1:y-\n'), maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(texts, (text) => assert.deepEqual(findLines(text), findLinesByRegExp(patterns, text))),
    { seed: 16, numRuns: 500 },
  );
});

test('a construct without an exact equivalent flags at least the lines of its regular expression', () => {
  const patterns = [/([ab])\d\1/, /a(?!([ab])\1)/, /\bb\w{1,9}\b/, /\d[a-y]+(?<!ab)/, /:(?!\w{1,9}(?<=b)\b)/];
  const findLines = compilePatterns([patterns]);
  fc.assert(
    fc.property(TEXTS, (text) => {
      const flagsByStart = new Map(findLines(text).map(([start, , flags]) => [start, flags]));
      for (const [start, , flags] of findLinesByRegExp(patterns, text))
        assert.equal((flagsByStart.get(start) ?? 0) & flags, flags);
    }),
    { seed: 16, numRuns: 500 },
  );
});

test('a lookbehind reads `lookbehindLength` characters', () => {
  const findLines = compilePatterns([[/(?<=a.*)@/]], 3);
  assert.deepEqual(findLines('aж中@\naж中-@'), [[0, 4, 1]]);
});

test('a trigger that is still undecided after a long match flags its line', () => {
  const findLines = compilePatterns([[/@a*b/]]);
  assert.deepEqual(findLines(`@${'a'.repeat(100)}\n@${'a'.repeat(1000)}`), [[102, 1103, 1]]);
});

test('a pattern with a Unicode flag is refused', () => {
  assert.throws(() => compilePatterns([[/\p{L}/u]]), /include one of m, s, u and v/);
});
