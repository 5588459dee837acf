import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { EvaluationFailure } from '../../src/toolkit/select/expression/operations.ts';
import { parseExpression } from '../../src/toolkit/select/expression/parse.ts';

const ROW = {
  a: 2,
  b: -3,
  zero: 0,
  none: null,
  csv: '0.5',
  source: 'web',
  tags: ['x'],
  meta: { q: 4 },
  'x.y': 5,
  x: { y: 6 },
};
const score = (source) => parseExpression(source).score(ROW);

test('values are those that Python gives', () => {
  const cases = {
    '1 + 2 * 3': 7,
    '-2 ** 2': -4,
    '2 ** -1': 0.5,
    '2 ** 3 ** 2': 512,
    '7 - 2 - 1': 4,
    '-7 // 2': -4,
    '-7 % 3': 2,
    '7 % -3': -2,
    '1 // 0.1': 9,
    '1_000 + .5 + 1e1': 1010.5,
    '1 < a < 3': 1,
    '3 > a > 2': 0,
    'zero or b': -3,
    'a and b': -3,
    'not a == 3': 1,
    'zero and missing or a': 2,
    'a if b > 0 else 9': 9,
    '(a > 1) + True': 2,
    'max(a, b, 1) + abs(b) + len(tags)': 6,
    'source in ("web", \'book\') and "y" not in tags': 1,
    'none is None and missing is None and a is not None': 1,
    'none == None and missing == None and a != None and not none != None': 1,
    'tags == ["x"] and tags != ["x", "y"] and tags != []': 1,
    'meta.q + x.y + csv': 9.5,
  };
  for (const [source, expected] of Object.entries(cases)) assert.equal(score(source), expected, source);
});

test('a missing field or undefined arithmetic gives no value, with the reason', () => {
  assert.equal(score('a * none').reason, 'missing score none');
  for (const source of [
    'a / zero',
    'a % zero',
    'sqrt(b)',
    '9 ** 999',
    'source + 1',
    'constructor',
    'meta.__proto__',
    'source.length',
  ]) {
    assert.ok(score(source) instanceof EvaluationFailure, source);
  }
});

test('what is outside the grammar is refused with its column', () => {
  const sources = [
    '',
    'a +',
    'a b',
    '(a',
    'a = 1',
    'a && b',
    'a[0]',
    'exit(1)',
    'abs()',
    '1 is None',
    '1e999',
    'a; b',
    '('.repeat(100_000),
  ];
  for (const source of sources)
    assert.throws(() => parseExpression(source), { code: 'INVALID_INPUT', message: /column \d/ }, source);
});

test('a tree printed with only the brackets that Python needs has the value of the tree', async () => {
  const OPERATORS = {
    or: [1, (a, b) => a || b],
    and: [2, (a, b) => a && b],
    '+': [3, (a, b) => a + b],
    '-': [3, (a, b) => a - b],
    '*': [4, (a, b) => a * b],
    '//': [4, (a, b) => Math.floor(a / b)],
    '%': [4, (a, b) => a - b * Math.floor(a / b)],
  };
  const wrap = (node, level) => (node.level < level ? `(${node.text})` : node.text);
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof({ maxDepth: 4 }, tie('leaf'), tie('negated'), tie('binary'), tie('binary')),
    leaf: fc.integer({ min: 1, max: 7 }).map((value) => ({ text: `${value}`, value, level: 9 })),
    negated: tie('node').map((inner) => ({ text: `-${wrap(inner, 5)}`, value: -inner.value, level: 5 })),
    binary: fc
      .tuple(tie('node'), fc.constantFrom(...Object.keys(OPERATORS)), tie('node'))
      .map(([left, operator, right]) => {
        const divides = operator === '//' || operator === '%';
        const used = divides && right.value === 0 ? '+' : operator;
        const [level, apply] = OPERATORS[used];
        return {
          text: `${wrap(left, level)} ${used} ${wrap(right, level + 1)}`,
          value: apply(left.value, right.value),
          level,
        };
      }),
  }));
  await fc.assert(
    fc.property(node, ({ text, value }) => score(text) === value),
    { seed: 1, numRuns: 1500 },
  );
});

test('any text is either refused clearly or evaluates to a number or no value', async () => {
  const pieces =
    'a b zero none source tags meta 1 0.5 "s" + - * / // % ** < == ( ) [ ] , and or not if else is in None max len . \\ é'.split(
      ' ',
    );
  const randomSources = fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((tokens) => tokens.join(' '));
  let accepted = 0;
  const property = fc.property(fc.oneof(randomSources, randomSources, fc.string({ unit: 'binary' })), (source) => {
    let expression: ReturnType<typeof parseExpression>;
    try {
      expression = parseExpression(source);
    } catch (error) {
      return error.code === 'INVALID_INPUT';
    }
    accepted++;
    const result = expression.score(ROW);
    return result instanceof EvaluationFailure || Number.isFinite(result);
  });
  await fc.assert(property, { seed: 1, numRuns: 10_000 });
  assert.ok(accepted > 100);
});
