import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { scanBlocks } from '../../src/text/markdown/blocks.ts';
import { findAllCode, replaceOutsideRanges } from '../../src/text/markdown.ts';
import { assertBlocksCoverText, assertCodeRangesAreOrdered, edgeCaseText } from '../support/text-properties.ts';

const CODE_CASES = [
  ['both kinds of fence', 'a\n```js\nb\n```\nc\n~~~\nd\n~~~', ['```js\nb\n```', '~~~\nd\n~~~']],
  ['a shorter fence inside a longer', '````\n```\na\n```\n````\nb', ['````\n```\na\n```\n````']],
  ['the other kind inside a fence', '```\n~~~\n```\na', ['```\n~~~\n```']],
  ['a line with a language, which closes nothing', '```\n```js\n```\na', ['```\n```js\n```']],
  ['a deeply indented fence, which closes nothing', '```\n    ```\n```\na', ['```\n    ```\n```']],
  ['a fence that is never closed', 'a\n```\nb', ['```\nb']],
  ['a fence on a list marker', '10. ```\n    a\n    ```\nb', ['10. ```\n    a\n    ```']],
  ['a fence that ends with its quote', '> ```\n> a\nb\n```\nc\n```', ['> ```\n> a', '```\nc\n```']],
  ['Windows line ends', '```\r\na\r\n```\r\nb', ['```\r\na\r\n```\r']],
  ['three backticks within a line', '```a``` b\nc', ['```a```']],
  ['a backtick within inline code', 'a ``b ` c`` d `e`', ['``b ` c``', '`e`']],
  ['backticks that are escaped or alone', 'a \\`b` c\n\nd ` e', []],
  ['a span over two lines', 'a `b\nc` d', ['`b\nc`']],
  ['a code element', 'a <code>b</code> c', ['<code>b</code>']],
  ['a fence inside an HTML block', '<div>\n```\na\n\n# b\n```\n</div>', ['```\na\n\n# b\n```']],
  ['a deeply indented fence', 'a\n      ```\nb\n      ```\nc', ['      ```\nb\n      ```']],
  ['unindented code in a list item', '- a\n  ```\nb\n  ```\nc', ['  ```\nb\n  ```']],
  ['an unclosed fence in a list item', '- ```\n  a\n\nb', ['- ```\n  a\n']],
  ['indentation in a list', '1.  a\n\n    b\n\n        c', ['        c']],
  ['indentation in MDX', '<Tabs>\n\n    a\n\n</Tabs>', []],
  ['a pre element in a div', '<div>\n<pre>\na\n\nb</pre>\n</div>', ['<pre>\na\n\nb</pre>']],
];
for (const [description, text, expected] of CODE_CASES) {
  test(`finds the code given ${description}`, () => {
    assert.deepEqual(
      findAllCode(text).map(({ start, end }) => text.slice(start, end)),
      expected,
    );
  });
}

test('edits only what is not code', () => {
  const text = 'a `b` c\n```\nd\n```\ne';
  const upperCased = replaceOutsideRanges(text, findAllCode(text), (prose) => prose.toUpperCase());
  assert.equal(upperCased, 'A `b` C\n```\nd\n```\nE');
});

test('code ranges are in order, and blocks are whole lines that cover the text', async () => {
  await fc.assert(fc.property(edgeCaseText, assertCodeRangesAreOrdered), { seed: 1, numRuns: 500 });
  await fc.assert(fc.property(edgeCaseText, assertBlocksCoverText), { seed: 1, numRuns: 500 });
});

const BLOCK_CASES = [
  ['---\n# comment\ntitle: a\n---\n# b', ['frontMatter', 'heading']],
  ['+++\ntitle = "a"\n+++\nb', ['frontMatter', 'paragraph']],
  ['---\nNo key\n---', ['thematicBreak', 'heading']],
  ['a\nb\n=', ['heading']],
  ['- item\n---', ['paragraph', 'thematicBreak']],
  ['> a\n---', ['paragraph', 'thematicBreak']],
  ['<!--\n\n# a\n-->\nb', ['html', 'paragraph']],
  ['<div>\n# a\n\n# b', ['html', 'heading']],
  ['<Aside type="tip">\n# a\n</Aside>', ['html', 'heading', 'html']],
  ['a\nb | c\n- | -\nd | e\n# f', ['paragraph', 'table', 'heading']],
  ['> | a |\n> |---|\n> | b |\nc', ['table', 'paragraph']],
  ['[a]: /url "title"\n[Ann]: hello', ['linkDefinition', 'paragraph']],
];
for (const [text, expected] of BLOCK_CASES) {
  test(`reads ${JSON.stringify(text)} as ${expected.join(', ')}`, () => {
    assert.deepEqual(
      scanBlocks(text).map(({ kind }) => kind),
      expected,
    );
  });
}
