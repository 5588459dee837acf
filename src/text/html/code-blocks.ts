// Formats preformatted elements as fenced code blocks.
import { createCodeDelimiter } from './inline-markdown.ts';
import { findDescendant, type HtmlElement, HtmlText } from './tree.ts';

const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush: ?)([\w+#-]{1,30})/;
const LANGUAGE_NAME = /^(?!(?:default|none|auto|plain|plaintext|text)$)[\w+#-]{1,30}$/;

/** Returns the language that the class or a data attribute of `element` declares. */
export function getDeclaredLanguage({ className, attributes }: HtmlElement): string | undefined {
  return attributes?.['data-language'] ?? attributes?.['data-lang'] ?? LANGUAGE_CLASS.exec(className)?.[1];
}

function extractCode(preformatted: HtmlElement): string {
  let code = '';
  let isAtLineStart = true;
  const appendText = (text: string): void => {
    code += text;
    isAtLineStart = text.endsWith('\n');
  };
  const visitElement = (element: HtmlElement): void => {
    for (const child of element.children) {
      if (child instanceof HtmlText) appendText(child.text);
      else if (child.tag === 'br') appendText('\n');
      else if (child.display !== 'none') {
        // Highlighters wrap each line in a block element, with or without a line feed.
        if (child.display === 'block' && !isAtLineStart) appendText('\n');
        visitElement(child);
      }
    }
  };
  visitElement(preformatted);
  return code;
}

/** Returns the lines of the fenced block. `inheritedLanguage` is what a wrapper element declares. */
export function formatCodeBlock(preformatted: HtmlElement, inheritedLanguage: string | undefined): string[] {
  const code = extractCode(preformatted).replaceAll('\u00a0', ' ').trimEnd();
  const lines = code.split(/\r\n?|\n/);
  const codeElement = findDescendant(preformatted, ({ tag }) => tag === 'code');
  const language =
    (codeElement && getDeclaredLanguage(codeElement)) ?? getDeclaredLanguage(preformatted) ?? inheritedLanguage ?? '';
  const fence = createCodeDelimiter(code, 3);
  const firstLineIndex = lines.findIndex((line) => line.trim() !== '');
  return [fence + (LANGUAGE_NAME.test(language) ? language : ''), ...lines.slice(firstLineIndex), fence];
}
