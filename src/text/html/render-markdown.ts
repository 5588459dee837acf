// Renders the selected text blocks of a page as Markdown.
import { BlockWriter } from './block-writer.ts';
import type { TextBlock } from './blocks.ts';
import { formatCodeBlock, getDeclaredLanguage } from './code-blocks.ts';
import { escapeLineStart, InlineBuilder, type Span } from './inline-markdown.ts';
import { formatLinkDestination } from './links.ts';
import { formatMath } from './mathml.ts';
import { buildTableGrid, formatTable } from './tables.ts';
import { getHeadingLevel, isPreformatted } from './tags.ts';
import { findDescendant, getTextContent, type HtmlElement, type HtmlNode, HtmlText } from './tree.ts';

const CODE_TAGS = new Set(['code', 'kbd', 'samp', 'tt']);
const STRIKETHROUGH_TAGS = new Set(['del', 's', 'strike']);
/** Inline elements that pages commonly display as separate boxes, with no whitespace between them in the source. */
const BOX_TAGS = new Set(['a', 'button', 'label', 'time']);
const PERMALINK_LABEL = /^[\s\u200b#¶§🔗]*$/u;
const MAX_LIST_NUMBER = 99_999_999;

/** True where a subscript would merge with a number, as in `log<sub>2</sub>8`. `H<sub>2</sub>O` stays `H2O`. */
function isBesideDigit(siblings: HtmlNode[], index: number): boolean {
  const [before, after] = [siblings[index - 1], siblings[index + 1]];
  return (
    (before instanceof HtmlText && /\d/.test(before.text.slice(-1))) ||
    (after instanceof HtmlText && /^\d/.test(after.text))
  );
}

class MarkdownRenderer {
  readonly writer = new BlockWriter();
  readonly #inline = new InlineBuilder();
  readonly #blocks: TextBlock[];
  readonly #selection: Uint8Array;
  /** `#selectedCounts[i]` is the number of selected blocks before index `i`. */
  readonly #selectedCounts: Uint32Array;
  readonly #baseUrl: string | undefined;
  readonly #ancestors: HtmlElement[] = [];
  /** The number of the next item of the innermost list; undefined if that list is unordered. */
  #listNumber: number | undefined;
  #listDepth = 0;
  /** True inside a heading or table cell, where block elements only separate words. */
  #isSingleLine = false;
  #isInCode = false;
  #isInLink = false;
  #isInStrikethrough = false;

  constructor(blocks: TextBlock[], selection: Uint8Array, baseUrl: string | undefined) {
    this.#blocks = blocks;
    this.#selection = selection;
    this.#baseUrl = baseUrl;
    this.#selectedCounts = new Uint32Array(blocks.length + 1);
    for (let index = 0; index < blocks.length; index++)
      this.#selectedCounts[index + 1] = this.#selectedCounts[index] + selection[index];
  }

  renderBlock(element: HtmlElement): void {
    const { tag } = element;
    this.#endParagraph();
    if (this.#selectedCounts[element.blockEnd] === this.#selectedCounts[element.blockStart]) return;
    if (this.#isSingleLine) this.#renderChildren(element);
    else if (getHeadingLevel(tag) > 0) this.#renderHeading(element);
    else if (isPreformatted(tag)) this.#renderCodeBlock(element);
    else if (tag === 'table') this.#renderTable(element);
    else if (tag === 'ul' || tag === 'ol') this.#renderList(element);
    else if (tag === 'li')
      this.#renderIndented(element, this.#listNumber === undefined ? '- ' : `${this.#listNumber++}. `);
    else if (tag === 'blockquote') this.#renderIndented(element, '> ');
    else this.#renderChildren(element);
    this.#endParagraph();
  }

  #renderChildren(element: HtmlElement): void {
    this.#ancestors.push(element);
    let previousTag = '';
    for (let index = 0; index < element.children.length; index++) {
      const child = element.children[index];
      if (child instanceof HtmlText) {
        if (child.blockIndex < 0 || this.#selection[child.blockIndex]) this.#inline.addText(child.text, this.#isInCode);
        previousTag = '';
      } else if (child.display === 'block') this.renderBlock(child);
      else if (child.display === 'inline') {
        const startsBox = previousTag !== '' && (BOX_TAGS.has(child.tag) || BOX_TAGS.has(previousTag));
        if (startsBox && !this.#isInCode) this.#inline.addText(' ');
        if (child.tag === 'sub' && !this.#isInCode && isBesideDigit(element.children, index))
          this.#renderSpan(child, { prefix: '_(', suffix: ')' });
        else this.#renderInline(child);
        previousTag = child.tag;
      }
    }
    this.#ancestors.pop();
  }

  #endParagraph(): void {
    if (this.#isSingleLine) this.#inline.endLine();
    else this.writer.writeBlock(this.#inline.takeLines().map(escapeLineStart));
  }

  #renderSingleLine(element: HtmlElement): string {
    this.#isSingleLine = true;
    this.#renderChildren(element);
    this.#isSingleLine = false;
    return this.#inline.takeLines().filter(Boolean).join(' ');
  }

  #renderHeading(heading: HtmlElement): void {
    // An unclosed heading element contains the blocks that follow it.
    if (heading.blockEnd - heading.blockStart > 3) this.#renderChildren(heading);
    else {
      const text = this.#renderSingleLine(heading).replace(/(?<=^| )#+$/, '\\$&');
      if (text !== '') this.writer.writeBlock([`${'#'.repeat(getHeadingLevel(heading.tag))} ${text}`]);
    }
  }

  #renderCodeBlock(preformatted: HtmlElement): void {
    const inheritedLanguage = this.#ancestors.slice(-2).map(getDeclaredLanguage).findLast(Boolean);
    this.writer.writeBlock(formatCodeBlock(preformatted, inheritedLanguage));
  }

  #renderTable(table: HtmlElement): void {
    const grid = buildTableGrid(table, this.#blocks);
    if (!grid) return void this.#renderChildren(table);
    const caption = findDescendant(table, ({ tag }) => tag === 'caption');
    if (caption) this.renderBlock(caption);
    this.writer.writeBlock(formatTable(grid, (cell) => this.#renderSingleLine(cell)));
  }

  #renderList(list: HtmlElement): void {
    const outerNumber = this.#listNumber;
    const start = Number.parseInt(list.attributes?.start ?? '', 10);
    this.#listNumber = list.tag === 'ul' ? undefined : start >= 0 && start <= MAX_LIST_NUMBER ? start : 1;
    // In Markdown only a list that starts at 1 can follow a line of text directly.
    if (this.#listDepth++ === 0 || (this.#listNumber ?? 1) !== 1) this.writer.endTightList();
    this.#renderChildren(list);
    this.#listDepth--;
    this.#listNumber = outerNumber;
  }

  #renderIndented(element: HtmlElement, marker: string): void {
    this.writer.pushIndent(marker);
    this.#renderChildren(element);
    this.#endParagraph();
    this.writer.popIndent();
  }

  #renderInline(element: HtmlElement): void {
    const { tag } = element;
    if (tag === 'br') this.#inline.endLine();
    else if (element.children.length === 0) return;
    else if (this.#isInCode) this.#renderChildren(element);
    else if (tag === 'a') this.#renderLink(element);
    else if (tag === 'sup') this.#renderSuperscript(element);
    else if (tag === 'math') this.#renderMath(element);
    else if (CODE_TAGS.has(tag)) {
      this.#isInCode = true;
      this.#renderChildren(element);
      this.#isInCode = false;
    } else if (STRIKETHROUGH_TAGS.has(tag) && !this.#isInStrikethrough) {
      this.#isInStrikethrough = true;
      this.#renderSpan(element, { prefix: '~~', suffix: '~~' });
      this.#isInStrikethrough = false;
    } else this.#renderChildren(element);
  }

  #renderSpan(element: HtmlElement, span: Span): void {
    this.#inline.openSpan(span);
    this.#renderChildren(element);
    this.#inline.closeSpan(span);
  }

  #renderLink(link: HtmlElement): void {
    if (this.#isInLink || link.href === undefined) return void this.#renderChildren(link);
    if (link.href.startsWith('#') && PERMALINK_LABEL.test(getTextContent(link))) return;
    const destination = formatLinkDestination(link.href, this.#baseUrl);
    this.#isInLink = true;
    if (destination === undefined) this.#renderChildren(link);
    else this.#renderSpan(link, { prefix: '[', suffix: `](${destination})` });
    this.#isInLink = false;
  }

  /** Writes `10<sup>3</sup>` as `10^3`, because `103` would be another number. */
  #renderSuperscript(superscript: HtmlElement): void {
    const isNumeric = /^[-−+]?(?:[\d(]|\.\d|[a-z]\b)/.test(getTextContent(superscript).slice(0, 3));
    if (isNumeric) this.#renderSpan(superscript, { prefix: '^', suffix: '' });
    else this.#renderChildren(superscript);
  }

  /** Writes a formula as inline code, where its backslashes need no escaping. */
  #renderMath(math: HtmlElement): void {
    // An unclosed `math` element contains the blocks that follow it.
    const isFormula =
      this.#selection[math.blockEnd - 1] === 1 && !findDescendant(math, ({ display }) => display === 'block');
    const source = isFormula ? formatMath(math) : '';
    if (source) this.#inline.addText(`$${source}$`, true);
    else this.#renderChildren(math);
  }
}

/** `selection[i]` is 1 if `blocks[i]` belongs in the output. Relative links are resolved against `baseUrl`. */
export function renderMarkdown(
  root: HtmlElement,
  blocks: TextBlock[],
  selection: Uint8Array,
  baseUrl: string | undefined,
): string {
  const renderer = new MarkdownRenderer(blocks, selection, baseUrl);
  renderer.renderBlock(root);
  return renderer.writer.toString();
}
