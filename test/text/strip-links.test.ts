import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stripLinks } from '../../src/text/markdown/strip-links.ts';

const CHANGED = [
  ['a link with a title', 'See [the *guide*](https://a.example/x "A (b)").', 'See the *guide*.'],
  ['parentheses in a URL', '[Mercury](https://a.example/Mercury_(planet)) orbits', 'Mercury orbits'],
  ['spaces in a URL', '[a](<b c.md>) [d](https://a.example/e f.pdf)', 'a d'],
  ['brackets in a label', '[a [b] \\] `]`](/c)', 'a [b] \\] `]`'],
  ['an image in a link', '[![Build](b.svg)](https://a.example) ok', 'Build ok'],
  ['images without alt text', 'a\n\n![](x.png)\n\n- ![](y.png) b\n- [![](z.png)](/z)\n- c', 'a\n\n- b\n- c'],
  ['an image at the start and the end', '![](x.png)\n\na\n\n![](y.png)', 'a'],
  ['adjacent links', '[Home](/)[About](/about)![Logo](l.png)Text [plug](/p)s', 'Home About Logo Text plugs'],
  ['a citation after a number', 'It costs 500[1](#note) in [2024](/y).', 'It costs 500[1] in 2024.'],
  ['the definition of a numbered citation', 'See page 12 [1].\n\n[1]: https://a.example', 'See page 12 [1].'],
  ['a used relative definition and an unused URL', '[a]\n\n[a]: ../a.md\n[b]: https://b.example', 'a'],
  ['a permalink', '## Fares[¶](#fares "Permanent link")', '## Fares'],
  ['reference links', '[a][B] [b][] [b] [c][d]\n\n[b]: https://a.example "T"\n\ne', 'a b b [c][d]\n\ne'],
  ['HTML links and images', '<a href="/a">b</a> <img src="c.png" alt="d > e">', 'b d > e'],
  ['a linked card', '[\n\n### Title\n\nText\n\n](https://a.example)\n\nNext', '### Title\n\nText\n\nNext'],
  ['a link that a converter put in a code span', '`[<Files>](https://a.example/core#files)`', '`<Files>`'],
  [
    'a link between prices',
    'From $5 in [the shop](shop) to $10, or US$[7](/a) and 8$',
    'From $5 in the shop to $10, or US$[7] and 8$',
  ],
  ['a link between shell variables', 'Set $HOME ([how](setup)) and $PATH', 'Set $HOME (how) and $PATH'],
  ['a link between dollar signs in code', '`$a` and [b](c), then `$d`', '`$a` and b, then `$d`'],
  ['a link between formulas', 'If $a$ is [prime](primes), so is $b$', 'If $a$ is prime, so is $b$'],
  [
    'a link in escaped brackets',
    'Oak \\[[source](https://a.example)\\] \\[[edit](a.html)\\]',
    'Oak \\[source\\] \\[edit\\]',
  ],
  ['links in a table', '| [a](/a) | b |\n|---|---|\n| ![](c.png) | d |', '| a | b |\n|---|---|\n| | d |'],
];
for (const [description, text, expected] of CHANGED) {
  test(`strips ${description}`, () => assert.equal(stripLinks(text), expected));
}

const UNCHANGED = [
  ['code', '`[title](https://example.com/page)`\n\n```\n[a](/b)\n```\n\n    [a](/b)'],
  ['unfenced code', 'handlers[name](event); grid[0][1]'],
  ['escaped brackets, task lists and footnotes', '\\[a](/b)\n\n- [ ] c[^1]\n\n[^1]: https://a.example'],
  ['URLs that are text', '<https://a.example> https://b.example'],
  ['a transcript', '[Ann]: hello\n[Bob]: hi'],
  ['a transcript whose lines parse as definitions', '[Ann]: yes/no\n[Bob]: 3.5\n[Ann]: thank you'],
  ['a log whose lines parse as definitions', '[INFO]: /var/log/app\n[TIME]: 10:30'],
  ['inline mathematics', 'Let $[a,b](x)$, $\\mathbb{E} [X](t/2)$, $ \\chi [0,1](y) $ and \\([T](v)\\) be given.'],
  [
    'display mathematics',
    '$$\n\\left[f\\right](x) = n![g](y)\n$$\n\n\\[ [A](u) \\]\n\n\\begin{align}[B](v)\\end{align}',
  ],
  ['mathematics without delimiters', 'The commutator [f, g](x) differs from [A + B](t,0).'],
  ['an unclosed tag', 'Write <a href="x"> first.'],
];
for (const [description, text] of UNCHANGED) {
  test(`leaves ${description}`, () => assert.equal(stripLinks(text), text));
}

test('leaves a bracket in a formula that equals the label of a definition', () => {
  assert.equal(stripLinks('$R [x]$, see [x].\n\n[x]: https://a.example'), '$R [x]$, see x.');
});

test('strips an image whose target has megabytes', () => {
  assert.equal(stripLinks(`![Map](data:image/png;base64,${'A'.repeat(20_000_000)})`), 'Map');
});
