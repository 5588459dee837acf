import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { decodeHTML, escapeText } from 'entities';
import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { convertHtmlToMarkdown, HtmlLimitError } from '../../../src/text/html/index.ts';

const convert = (html, pageUrl) => convertHtmlToMarkdown(html, pageUrl).markdown;

const CONVERSIONS = [
  ['self-closing XHTML elements', '<title/><script src="a.js"/><p>a</p><iframe src="b"/><video/><p>b</p>', 'a\n\nb'],
  [
    'text that screen readers get from a copy',
    '<p>Now <span aria-hidden="true">$19</span> <span class="sr-only">Price: $19</span><i aria-hidden="true">star</i></p>',
    'Now $19',
  ],
  ['text without tags', 'One &amp; two\n\nIf x<y, stop.', 'One & two\n\nIf x\\<y, stop.'],
  ['subscripts', '<p>H<sub>2</sub>O, log<sub>2</sub>8, 101<sub>2</sub></p>', 'H2O, log_(2)8, 101_(2)'],
  [
    'MathML without TeX source',
    '<p><math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac><mo>=</mo><msup><mn>10</mn><mn>3</mn></msup></math></p>',
    '`$(a + 1)/2 = 10^3$`',
  ],
  ['headings', '<h1>One</h1><h3>Two <a href="#two">¶</a></h3><h2>Issue #</h2>', '# One\n\n### Two\n\n## Issue \\#'],
  ['whitespace and line breaks', '<p>a \n b&nbsp;c<br>d<br><br><br>e</p>', 'a b c\nd\n\ne'],
  ['character references', '<p>&lt;b&gt; &amp;amp; &eacute; &#x1F600; AT&T</p>', '\\<b> \\&amp; é 😀 AT&T'],
  ['nested lists', '<ul><li>a<ol><li>b<li>c</ol><li><p>d<p>e</ul><p>f', '- a\n  1. b\n  2. c\n- d\n\n  e\n\nf'],
  [
    'the start of an ordered list',
    '<ol start="9"><li>a<li>b<pre>c</pre></ol>',
    '9. a\n10. b\n\n    ```\n    c\n    ```',
  ],
  ['block quotes', '<blockquote><p>a<p>b</blockquote>', '> a\n>\n> b'],
  [
    'code with its indentation',
    '<pre><code class="language-py">if a &lt; b:\n\t  c *= 2\n</code></pre>',
    '```py\nif a < b:\n\t  c *= 2\n```',
  ],
  ['code that contains a fence', '<pre>```\na\n```</pre>', '````\n```\na\n```\n````'],
  ['code with one element per line', '<pre><div>a</div><div>  b</div><button>Copy</button></pre>', '```\na\n  b\n```'],
  [
    'code beside line numbers',
    '<table><tr><td class="linenos"><pre>1\n2</pre><td><pre>a\nb</pre></table>',
    '```\na\nb\n```',
  ],
  ['inline code', '<p>Use <code>a_*b</code> or <code>`c`</code>.</p>', 'Use `a_*b` or `` `c` ``.'],
  [
    'tables',
    '<table><caption>T</caption><tr><th>a<th>b<tr><td>1|2<td><p>3<p>4</table>',
    'T\n\n| a | b |\n| --- | --- |\n| 1\\|2 | 3 4 |',
  ],
  [
    'spanning cells',
    '<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td>e<tr><td>f<td>g</table>',
    '| a |  | b |\n| --- | --- | --- |\n| c | d | e |\n|  | f | g |',
  ],
  [
    'a table with row headers',
    '<table><tr><th>a<td>1<tr><th>b<td>2</table>',
    '|  |  |\n| --- | --- |\n| a | 1 |\n| b | 2 |',
  ],
  ['a layout table', '<table><tr><td><h1>a</h1><p>b<td>c<tr><td>d</table>', '# a\n\nb\n\nc\n\nd'],
  ['text outside the cells of a table', '<table>a<tr><td>b<td>c<tr><td>d<td>e</table>', 'a\n\nb\n\nc\n\nd\n\ne'],
  ['links', '<p>See<a href="a b(1).html?x=1&amp;y"> this </a>page</p>', 'See [this](a%20b%281%29.html?x=1&y) page'],
  [
    'links without a usable target',
    '<p>a <a href="java\nscript:x()">b</a> <a href="#c">c</a> <a href="/d"><img></a></p>',
    'a b c',
  ],
  ['a link around blocks', '<a href="/a"><h2>b</h2><p>c</p></a>', '## [b](/a)\n\nc'],
  [
    'exponents and struck text',
    '<p>10<sup>3</sup> on the 4<sup>th</sup>: <del>$5</del> $4</p>',
    '10^3 on the 4th: ~~$5~~ $4',
  ],
  [
    'formulas',
    '<p>So <math><mi>α</mi><annotation encoding="application/x-tex">\\alpha</annotation></math></p>',
    'So `$\\alpha$`',
  ],
  [
    'elements that hold no text',
    '<style>a{}</style><p>a<script>b("</p>")</script><svg><title>c</title></svg><!-- d --> e',
    'a e',
  ],
  ['unclosed and stray tags', '</div><p><b>a<p>b</i></span><h2>c</h3>', 'a\n\nb\n\n## c'],
  ['a page without a closing head tag', '<html><head><title>a</title><p>b', 'b'],
  ['plain text', 'a < b', 'a < b'],
  ['a page without text', '<html><body> <img src="a.png"> </body></html>', ''],
];

describe('Markdown', () => {
  for (const [description, html, expected] of CONVERSIONS)
    test(`converts ${description}`, () => assert.equal(convert(html), expected));

  test('resolves links against the base element and an HTTP page URL only', () => {
    const link = '<a href="../c">d</a>';
    assert.equal(convert(link, 'https://example.com/a/b/'), '[d](https://example.com/a/c)');
    assert.equal(convert(`<base href="/x/y/">${link}`, 'https://example.com/a/'), '[d](https://example.com/x/c)');
    assert.equal(convert(link, 'guide/a.html'), '[d](../c)');
  });

  test('text stays text for a Markdown parser, in any element and across node boundaries', async () => {
    const fragment = fc.constantFrom(...'\\`*_[]()<>&#!|~-+=:.; a1', 'amp', '&lt;', '<b>', '1.', '---', '  ', '\n');
    const nodes = fc.array(
      fc.array(fragment, { maxLength: 5 }).map((parts) => parts.join('')),
      { minLength: 1, maxLength: 4 },
    );
    const wrappers = [
      ['<p>', ['p']],
      ['<h2>', ['h2']],
      ['<ul><li>', ['ul', 'li']],
      ['<blockquote>', ['blockquote', 'p']],
      ['<p><a href="/a">', ['p', 'a']],
      ['<table><tr><th>x<th>y<tr><td>z<td>', ['table', 'thead', 'tr', 'th', 'th', 'tbody', 'tr', 'td', 'td'], 'xyz'],
    ];
    const parser = new MarkdownIt({ html: true });
    const removeWhitespace = (text) => text.replace(/\s/g, '');
    const property = fc.property(
      nodes,
      fc.constantFrom(...wrappers),
      fc.constantFrom('<span>', '<br>'),
      (texts, [open, tags, prefix = ''], separator) => {
        fc.pre(texts[0].trim() !== '' && (separator === '<span>' || texts.every((text) => text.trim() !== '')));
        const rendered = parser.render(convert(open + texts.map(escapeText).join(separator)));
        assert.deepEqual(
          [...rendered.matchAll(/<(\w+)/g)].map((match) => match[1]),
          tags,
        );
        assert.equal(
          removeWhitespace(decodeHTML(rendered.replace(/<[^>]*>/g, ''))),
          prefix + removeWhitespace(texts.join('')),
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe('limits', () => {
  test('keeps the text of elements nested beyond the depth limit', () => {
    assert.equal(convert(`${'<div>'.repeat(20_000)}a<p>b</p>c`), 'a\n\nb\n\nc');
  });

  test('output stays proportional to the input for deep lists, wide spans and long URLs', () => {
    for (const html of [
      '<ul><li>a'.repeat(2000),
      `${'<blockquote>'.repeat(200)}${'<p>a</p>'.repeat(2000)}`,
      `<table>${'<tr><td colspan=9999 rowspan=9999>a<td>b'.repeat(500)}`,
      `<a href="/${'x'.repeat(2000)}">${'<p>a</p>'.repeat(2000)}`,
    ])
      assert.ok(convert(html).length < 6 * html.length, html.slice(0, 20));
  });

  test('refuses more than a million elements', () => {
    assert.throws(() => convert(`<svg>${'<g/>'.repeat(1_000_000)}`), HtmlLimitError);
  });
});
