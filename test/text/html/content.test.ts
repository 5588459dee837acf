import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import * as fc from 'fast-check';
import { segmentPage } from '../../../src/text/html/blocks.ts';
import model from '../../../src/text/html/content-model.json' with { type: 'json' };
import { addContextFeatures } from '../../../src/text/html/context-features.ts';
import { FeatureTable } from '../../../src/text/html/feature-table.ts';
import { convertHtmlToMarkdown } from '../../../src/text/html/index.ts';
import { addMarkupFeatures } from '../../../src/text/html/markup-features.ts';
import { readPageMetadata } from '../../../src/text/html/page-metadata.ts';
import { analyzeStructure } from '../../../src/text/html/page-structure.ts';
import { parseHtml } from '../../../src/text/html/tree.ts';

const repeatHtml = (count, render) => Array.from({ length: count }, (_, index) => render(index)).join('\n');
const createParagraph = (name) =>
  `<p>${name} explains how the valve is opened, why the pressure drops afterwards, and which seals need replacing before the pump can run again.</p>`;

/** Every block outside `content` contains the word NOISE. */
const createPage = (content) => `<!doctype html><title>Pump care | Example</title>
  <header><ul class="menu">${repeatHtml(20, (index) => `<li><a href="/${index}">NOISE section ${index}</a>`)}</ul></header>
  <div class="layout has-sidebar"><div class="content"><h1>Pump care</h1>${content}</div>
  <div class="sidebar"><h3>NOISE popular</h3>${repeatHtml(6, (index) => `<div><a href="/p${index}">NOISE story ${index} that other readers liked</a></div>`)}</div></div>
  <div class="cookie-banner"><p>NOISE: we use cookies to improve this site, and by continuing you agree to them.</p></div>
  <footer><p>NOISE copyright notice of the company, with all rights reserved.</p></footer>`;

function assertContent(html, expectedTexts, pageUrl?) {
  const { markdown } = convertHtmlToMarkdown(html, pageUrl);
  assert.deepEqual(
    expectedTexts.filter((text) => !markdown.includes(text)),
    [],
  );
  assert.doesNotMatch(markdown, /NOISE/);
}

describe('main content', () => {
  test('keeps every part of an article and drops the frame of the site', () => {
    const paragraphs = repeatHtml(8, (index) => createParagraph(`Paragraph ${index}`));
    const parts = `<h2>Parts</h2><ul><li>Seal<li><a href="/ring">Ring</a></ul><pre>pump --stop</pre>
      <table><tr><th>Size<th>Bar<tr><td>S<td>2</table><p>Done.</p>`;
    assertContent(createPage(paragraphs + parts + paragraphs.replaceAll('Paragraph', 'Step')), [
      ...[
        '# Pump care',
        'Paragraph 0',
        '## Parts',
        '- Seal',
        '[Ring](/ring)',
        'pump --stop',
        '| S | 2 |',
        'Done.',
        'Step 7',
      ],
    ]);
  });

  test('keeps the end of a very long page', () => {
    const sections = repeatHtml(
      500,
      (index) => `<section><h2>Part ${index}</h2>${createParagraph(`Text ${index}`)}</section>`,
    );
    assertContent(
      createPage(sections),
      Array.from({ length: 500 }, (_, index) => `Text ${index} `),
    );
  });

  test('keeps sections, notes and tables whose names resemble boilerplate', () => {
    const sections = ['intro', 'cookie-objects', 'comments', 'next-steps'].map(
      (id) =>
        `<section id="${id}"><h2>${id}</h2>${repeatHtml(4, (index) => createParagraph(`${id} ${index}`))}</section>`,
    );
    const extras =
      '<aside><p>Wear gloves.</p></aside><div class="table-contents"><table><tr><th>Size<th>Bar<tr><td>S<td>2</table></div>';
    assertContent(createPage(sections.join(extras)), [
      'cookie-objects 3',
      'comments 3',
      'next-steps 3',
      'Wear gloves.',
      '| S | 2 |',
    ]);
  });

  test('keeps every post of a thread, however short', () => {
    const posts = repeatHtml(
      30,
      (index) =>
        `<div class="post"><div class="message-body">${index % 3 === 2 ? `<p>Post ${index} thanks</p>` : createParagraph(`Post ${index}`)}</div></div>`,
    );
    assertContent(
      createPage(posts),
      Array.from({ length: 30 }, (_, index) => `Post ${index} `),
    );
  });

  for (const [name, pageUrl] of [
    ['comment', 'https://example.com/forum/pump-care'],
    ['review', 'https://example.com/pumps/reviews'],
  ]) {
    test(`keeps each ${name} of ${pageUrl}, and none under an article`, () => {
      const createPost = (index) => `<li class="${name}-item"><a class="author" href="/u">Ann</a>
        <div class="${name}-text">${createParagraph(`Post ${index}`)}</div><button>Reply</button></li>`;
      const html = `<meta property="og:type" content="article">${createPage(
        `<article class="entry-content">${repeatHtml(6, createParagraph)}</article>`,
      ).replace('<footer>', `<div class="${name}s"><ol>${repeatHtml(9, createPost)}</ol></div><footer>`)}`;
      assertContent(
        html,
        Array.from({ length: 9 }, (_, index) => `Post ${index} `),
        pageUrl,
      );
      assert.doesNotMatch(convertHtmlToMarkdown(html, 'https://example.com/blog/pump-care').markdown, /Post/);
    });
  }

  test('keeps a one-line page between a menu and a footer', () => {
    assertContent(createPage('<p>Closed today.</p>'), ['# Pump care', 'Closed today.']);
    assertContent(
      '<nav><a href="/">NOISE</a></nav><p>Hi</p><footer>NOISE is a longer text than the content.</footer>',
      ['Hi'],
    );
  });

  test('keeps the dates, captions, questions and sections of a document', () => {
    const parts = `<p class="MsoDate">Due 4 May</p><p class="MsoCaption">Table 1</p><div class="contact">Call the office</div>
      <div><label>What is your full name?</label><input></div><div><button>NOISE</button></div>
      <div class="section" id="cookies"><h2>Sessions</h2><p>Send the token.</p></div><div class="footer">NOISE</div>`;
    for (const paragraphCount of [1, 20]) {
      assertContent(`<h1>Plan</h1>${repeatHtml(paragraphCount, createParagraph)}${parts}`, [
        'Due 4 May',
        'Table 1',
        'Call the office',
        'What is your full name?',
        'Send the token.',
      ]);
    }
  });

  test('a page with text never comes out empty', async () => {
    const tag = fc.constantFrom(
      ...[
        'nav',
        'footer',
        'aside',
        'form',
        'label',
        'div hidden',
        'div class="ad cookie menu"',
        'a href="/"',
        'a href="#"',
        'li',
        'td',
        'table',
        'h1',
        'pre',
        'noscript',
        'span',
        'i class="material-icons"/><p',
      ],
    );
    const property = fc.property(fc.array(tag, { maxLength: 6 }), (tags) => {
      assert.match(convertHtmlToMarkdown(`${tags.map((name) => `<${name}>`).join('')}word`).markdown, /word/);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test('the model was fitted on the current features; else run `npm run generate:html-model`', () => {
    const page = parseHtml('<p>a');
    const structure = analyzeStructure(segmentPage(page.root), readPageMetadata(page));
    const table = new FeatureTable(1);
    addMarkupFeatures(table, structure);
    assert.deepEqual(table.names, model.markup.featureNames);
    addContextFeatures(table, structure, new Float32Array(1));
    assert.deepEqual(table.names, model.context.featureNames);
  });
});

describe('title', () => {
  for (const [description, html, expected] of [
    ['the heading that the title element contains', createPage('<p>a</p>'), 'Pump care'],
    [
      'og:title before the title element',
      '<title>A | B</title><meta property="og:title" content="A &amp; C"><p>d',
      'A & C',
    ],
    ['the title element', '<title>\n A &amp; B </title><p>c', 'A & B'],
    ['the first heading', '<h2>A</h2><h2>B</h2><p>c', 'A'],
    ['undefined', '<svg><title>A</title></svg><p>b', undefined],
  ])
    test(`is ${description}`, () => assert.equal(convertHtmlToMarkdown(html).title, expected));
});
