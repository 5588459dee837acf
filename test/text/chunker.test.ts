import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { chunkText } from '../../src/text/chunker/index.ts';

const countWords = (text) => text.split(/\s+/).length;
const createChunks = (text, size = 1500, overlap = 150, extraOptions = {}) =>
  chunkText(text, { size, overlap, countTokens: countWords, ...extraOptions });
const getTexts = (chunks) => chunks.map((chunk) => chunk.text);
const getHeadingPaths = (chunks) => chunks.map((chunk) => chunk.headingPath);

const generateSentence = (n) => `Crate ${n} left dock ${(n * 7) % 13} with ${'very '.repeat((n * n) % 7)}ripe pears.`;
const generateProse = (from, count) => Array.from({ length: count }, (_, n) => generateSentence(from + n)).join(' ');
const graphemes = new Intl.Segmenter('und', { granularity: 'grapheme' });

/** Invariants for any text: exact slices, in order, within the limits, and nothing but white space left out. */
function assertChunkInvariants(text, chunks, size, overlap) {
  const codePoints = [...text];
  let covered = 0;
  let previousStart = -1;
  for (const { text: content, charStart, charEnd } of chunks) {
    assert.equal(content, codePoints.slice(charStart, charEnd).join(''));
    assert.ok(charStart > previousStart && charEnd > covered, 'offsets increase');
    assert.ok(covered - charStart <= overlap, 'overlap within its limit');
    assert.match(codePoints.slice(covered, charStart).join(''), /^\s*$/);
    if (charEnd - charStart > size) assert.equal([...graphemes.segment(content)].length, 1);
    [previousStart, covered] = [charStart, charEnd];
  }
  assert.match(codePoints.slice(covered).join(''), /^\s*$/);
}

test('blank text has no chunks, and short text is one', () => {
  assert.deepEqual(createChunks(''), []);
  assert.deepEqual(createChunks(' \n\n\t'), []);
  assert.deepEqual(createChunks('😀 Go north.\n'), [
    { text: '😀 Go north.', charStart: 0, charEnd: 11, headingPath: [], tokens: 3, overMaxTokens: false },
  ]);
});

test('text before the first heading is kept, under an empty path', () => {
  const [first] = createChunks('Bring a coat.\n\n# Route\nGo north.');
  assert.match(first.text, /^Bring a coat\./);
  assert.deepEqual(first.headingPath, []);
});

test('a comment in a fence is no heading', () => {
  const text = '# Setup\n~~~sh\n# fetch tools\nmake\n~~~\nDone.';
  for (const size of [20, 30, 1500])
    for (const path of getHeadingPaths(createChunks(text, size, 0))) assert.deepEqual(path, ['Setup']);
});

test('code keeps its indentation, also where a chunk starts inside it', () => {
  const code = '~~~python\nfor n in xs:\n    if n:\n        show(n)\n~~~';
  assert.deepEqual(getTexts(createChunks(code)), [code]);
  assert.equal(getTexts(createChunks(code, 24, 0)).join('\n'), code);
});

test('chunks restart at headings and carry their path', () => {
  const body = generateProse(0, 12);
  const text = `# Guide\n\n${body}\n\n## Install ##\n\n${body}\n\n#### C#\n\n${body}\n\nUse\n---\n\n${body}\n\n# Index\n\n${body}`;
  const chunks = createChunks(text);
  assert.deepEqual(getHeadingPaths(chunks), [
    ['Guide'],
    ['Guide', 'Install'],
    ['Guide', 'Install', 'C#'],
    ['Guide', 'Use'],
    ['Index'],
  ]);
  assert.ok(chunks.every((chunk) => chunk.text.endsWith(`\n\n${body}`)));
});

test('hashtags, indented comments and front matter are no headings', () => {
  const text = `---\ntitle: Pears\n---\n\n#pears\n\n####### seven\n\n    # comment\n\n${generateProse(0, 90)}`;
  for (const path of getHeadingPaths(createChunks(text))) assert.deepEqual(path, []);
});

test('a heading without a body joins what follows', () => {
  const chunks = createChunks(`# Guide\n\n## Install\n\n${generateProse(0, 50)}`);
  assert.match(chunks[0].text, /^# Guide\n\n## Install\n\nCrate 0 /);
  for (const path of getHeadingPaths(chunks)) assert.deepEqual(path, ['Guide', 'Install']);
});

test('small sections join a neighbour under the path that they share', () => {
  const text = `# FAQ\n\n${generateProse(0, 12)}\n\n## Why\n\nBecause.\n\n## How\n\n${generateProse(20, 12)}\n\n# Licence\n\n${generateProse(40, 12)}`;
  const chunks = createChunks(text);
  assert.deepEqual(getHeadingPaths(chunks.slice(-2)), [['FAQ'], ['Licence']]);
  assert.match(chunks.at(-2).text, /## Why\n\nBecause\.\n\n## How/);
});

test('no small section is left on its own, at any position', async () => {
  const section = fc.tuple(fc.integer({ min: 1, max: 4 }), fc.constantFrom(0, 1, 2, 10));
  await fc.assert(
    fc.property(fc.array(section, { minLength: 1, maxLength: 6 }), (sections) => {
      const text = sections
        .map(([level, count], n) => `${'#'.repeat(level)} Part ${n}\n${generateProse(n, count)}`)
        .join('\n\n');
      const chunks = createChunks(text);
      for (const chunk of chunks) assert.ok(chunk.text.length >= 1500 / 4 || chunks.length === 1);
      assert.ok(chunks.length >= sections.filter(([, count]) => count === 10).length);
    }),
    { seed: 42, numRuns: 300 },
  );
});

const generateLines = (count, row) => Array.from({ length: count }, (_, n) => row(n)).join('\n');
const BLOCKS = {
  'a code block': (count) =>
    `\`\`\`js\n${generateLines(count, (n) => (n % 5 === 4 ? '' : `  ship(crate${n}); // Gone. Next.`))}\n\`\`\``,
  'a table': (count) => `| crate | state |\n|---|---|\n${generateLines(count, (n) => `| ${n} | Gone. Next one. |`)}`,
  'a table without outer pipes': (count) =>
    `crate | state\n:-- | --:\n${generateLines(count, (n) => `${n} | Gone. The next one.`)}`,
};

for (const [name, generateBlock] of Object.entries(BLOCKS)) {
  test(`${name} stays whole when it fits exactly, overlap or not`, () => {
    const block = generateBlock(30);
    const chunks = createChunks(`${generateProse(0, 30)}\n${block}\n\n${generateProse(50, 30)}`, block.length, 150);
    assert.deepEqual(
      getTexts(chunks).filter((text) => /Gone/.test(text)),
      [block],
    );
  });

  test(`${name} that does not fit is split between lines`, () => {
    const block = generateBlock(200);
    const lines = new Set(block.split('\n'));
    const chunks = createChunks(block, 400, 60);
    assertChunkInvariants(block, chunks, 400, 60);
    for (const line of getTexts(chunks).join('\n').split('\n')) assert.ok(lines.has(line), line);
  });
}

test('prose is cut after sentences, and overlaps from a word on', () => {
  const text = generateProse(0, 300);
  const chunks = createChunks(text);
  for (const [index, chunk] of chunks.entries()) {
    assert.match(chunk.text, /pears\.$/);
    if (index === 0) continue;
    assert.equal(text[chunk.charStart - 1], ' ');
    assert.ok(chunks[index - 1].charEnd - chunk.charStart > 130);
  }
});

test('unspaced Chinese is cut after sentences, and overlaps too', () => {
  const chunks = createChunks('社区图书馆将在下个月延长开放时间，方便居民在下班以后借阅图书。'.repeat(60), 200, 20);
  for (const chunk of chunks) assert.match(chunk.text, /。$/);
  assert.equal(chunks[0].charEnd - chunks[1].charStart, 20);
});

test('an edit at the top leaves later chunks the same, with headings or without', () => {
  const sections = generateLines(12, (n) => `\n## Part ${n}\n\n${generateProse(n * 100, 20 + n * 3)}`);
  for (const body of [sections, generateLines(150, (n) => `${generateProse(n * 10, 2 + (n % 5))}\n`)]) {
    const before = getTexts(createChunks(body));
    const after = new Set(getTexts(createChunks(`${generateProse(5000, 14)}\n\n${body}`)));
    const lost = before.filter((text) => !after.has(text));
    assert.ok(lost.length <= before.length / 5, `${lost.length} of ${before.length} changed`);
  }
});

test('maxTokens shrinks only the chunks that need it', () => {
  const sparse = `# Sparse\n\n${'Incomprehensibilities notwithstanding. '.repeat(30).trim()}`;
  const text = `${sparse}\n\n# Dense\n\n${'a b c d. '.repeat(150)}`;
  const chunks = createChunks(text, 1500, 150, { maxTokens: 64 });
  assertChunkInvariants(text, chunks, 1500, 150);
  assert.equal(chunks[0].text, sparse);
  for (const chunk of chunks)
    assert.ok(chunk.tokens <= 64 && chunk.tokens === countWords(chunk.text) && !chunk.overMaxTokens);
});

test('a chunk that is too dense at 100 characters has overMaxTokens set', () => {
  const chunks = createChunks('鬱'.repeat(1000), 1500, 0, { maxTokens: 64, countTokens: (text) => text.length * 3 });
  assert.equal(getTexts(chunks).join(''), '鬱'.repeat(1000));
  for (const chunk of chunks) assert.ok(chunk.overMaxTokens && chunk.text.length <= 100 && chunk.text.length > 64);
});

const RUNS = [
  'a',
  'ACGT',
  ' ',
  '`',
  '```\n',
  '#',
  '#\n',
  '# a\n',
  '\n',
  '|',
  '|\n',
  '-',
  '. ',
  'a\n',
  '字',
  '😀',
  '🇩🇪',
];
for (const unit of [...RUNS, '\u0301', ' \u0301', '👩‍']) {
  test(`a long run of ${JSON.stringify(unit)} satisfies the invariants`, () => {
    const text = `x\n${unit.repeat(200_000 / unit.length)}y`;
    assertChunkInvariants(text, createChunks(text), 1500, 150);
  });
}

const fragment = fc.oneof(
  fc.constantFrom(
    '\n',
    '\n\n',
    ' ',
    '    ',
    '\t',
    '. ',
    '。',
    '# ',
    '\n## ',
    '\n```\n',
    '\n| a |',
    '\n--|--\n',
    '\n===\n',
    '\n- ',
  ),
  fc.constantFrom(
    'e\u0301',
    '\u0301',
    '👩‍👩‍👧',
    '🇩🇪',
    '🇫',
    '\u200D',
    'क्षि',
    'น้ำ',
    '한',
    '\u1112\u1161',
    '\u0600',
    '𠮷',
    '\r\n',
  ),
  fc.stringMatching(/^[a-z]{1,30}$/),
  fc.nat(50).map(generateSentence),
);

test('any text satisfies the invariants, and no grapheme is cut', async () => {
  const limits = fc.integer({ min: 4, max: 400 }).chain((size) => fc.tuple(fc.constant(size), fc.nat(size - 1)));
  const maxTokens = fc.option(fc.integer({ min: 5, max: 40 }), { nil: undefined });
  await fc.assert(
    fc.property(
      fc.array(fragment, { maxLength: 150, size: 'max' }),
      limits,
      maxTokens,
      (parts, [size, overlap], max) => {
        const text = parts.join('');
        const chunks = createChunks(text, size, overlap, { maxTokens: max });
        assertChunkInvariants(text, chunks, size, overlap);
        let offset = 0;
        const boundaries = new Set([
          0,
          ...Array.from(graphemes.segment(text), (chunk) => (offset += [...chunk.segment].length)),
        ]);
        for (const chunk of chunks) {
          assert.ok(boundaries.has(chunk.charStart) && boundaries.has(chunk.charEnd), 'cut between graphemes');
          assert.equal(chunk.overMaxTokens, chunk.tokens > max);
          if (chunk.overMaxTokens) assert.ok(chunk.charEnd - chunk.charStart <= 100);
        }
      },
    ),
    { seed: 42, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) },
  );
});

const HEADINGS = [
  ['## Adults[\u200b](https://example.com/fares#adults "Direct link")', 'Adults'],
  ['# **Fares**', 'Fares'],
  ['## 2\\. Children {#children}', '2. Children'],
  ['## Alias [¶](https://example.com/a#alias "Permanent link")', 'Alias'],
  ['## [#](#setup) [Set *up*](/setup) ![logo](a.png)', 'Set up logo'],
  ['## `__init__` and snake_case_name &amp; 2 * 3', '__init__ and snake_case_name & 2 * 3'],
  ['## <a id="x"></a><span class="y">Vec<T></span> <Badge text="new" />', 'Vec<T>'],
  ['## `[<Directory>](https://example.com/core#directory)` Directive', '<Directory> Directive'],
  ['## [1.2.0] - 2024\n\n[1.2.0]: https://example.com/compare', '1.2.0 - 2024'],
  ['Two\nlines\n===', 'Two lines'],
];
for (const [heading, expected] of HEADINGS) {
  test(`the heading path of ${JSON.stringify(heading)} is plain text`, () => {
    assert.deepEqual(getHeadingPaths(createChunks(`${heading}\n\nText.`)), [[expected]]);
  });
}

for (const start of ['---\n# a\nb: c\n---', '<pre>\n\n# a\n</pre>', '<!--\n\n# a\n-->', '- item\n---', '> # a']) {
  test(`${JSON.stringify(start)} has no heading`, () => {
    assert.deepEqual(getHeadingPaths(createChunks(`${start}\n\n${generateProse(0, 60)}`)).flat(), []);
  });
}
