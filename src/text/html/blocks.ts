// Segments a page into text blocks, the units that content selection keeps or drops.
import { HINT, parseHints } from './hints.ts';
import { getHeadingLevel, isPreformatted } from './tags.ts';
import { findDescendant, getTextContent, HtmlElement, type HtmlNode, HtmlText } from './tree.ts';

/** An element with at least one text block. Inline elements have one only where they wrap block elements. */
export interface Container {
  readonly element: HtmlElement;
  /** Index of the parent container, which is always lower; -1 for the root. */
  readonly parentIndex: number;
  /** Hints from the element's attributes. */
  readonly hints: number;
}

/** A run of inline content between two block boundaries, or a whole preformatted element. */
export interface TextBlock {
  readonly containerIndex: number;
  text: string;
  /** Lengths count non-whitespace characters; see `measureText`. */
  length: number;
  linkLength: number;
  emphasisLength: number;
  /** Length inside buttons and form labels. */
  controlLength: number;
  /** Hints of the inline elements around the block's longest text node. */
  inlineHints: number;
  /** Counts of the images and form fields between the previous block and this one. */
  precedingImageCount: number;
  precedingFieldCount: number;
}

export interface PageLayout {
  readonly containers: Container[];
  readonly blocks: TextBlock[];
}

const IN_LINK = 1;
const IN_EMPHASIS = 2;
const IN_CONTROL = 4;
const IN_PREFORMATTED = 8;

const STATE_BY_TAG = new Map([
  ...['b', 'strong', 'em', 'i'].map((tag) => [tag, IN_EMPHASIS] as const),
  ...['button', 'label'].map((tag) => [tag, IN_CONTROL] as const),
]);

const SCREEN_READER_CLASS = /sr-only|visually-?hidden|screen-reader-(?:text|only)/;
/** Classes of text that is not displayed or not content: screen reader labels, icon ligatures, line numbers. */
const DECORATION_CLASS = new RegExp(
  String.raw`(?:^|\s)(?:${SCREEN_READER_CLASS.source}|material-(?:icons|symbols)\S*|line-?nos?|linenodiv|line-numbers-rows|gutter|lnt?|headerlink|mw-editsection|katex-html)(?:\s|$)`,
);
/** How docutils and pandoc mark a section. */
const SECTION_CLASS = /^section(?: level\d)?$/;

/** Counts non-whitespace characters. A CJK character counts as 3, about what it takes to say the same in English. */
function measureText(text: string): number {
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code < 0xa0) length += code > 0x20 ? 1 : 0;
    else if (code > 0x3000 && code < 0xd800) length += 3;
    else if (code !== 0xa0 && code !== 0x3000 && code !== 0xfeff && (code < 0x2000 || code > 0x200b)) length++;
  }
  return length;
}

function computeHints({ tag, className, labels, isHidden }: HtmlElement): number {
  // The classes of these two describe the whole page.
  if (tag === 'body' || tag === 'html') return 0;
  let hints = isHidden ? HINT.hidden : tag === 'time' ? HINT.byline : 0;
  if (className !== '') hints |= parseHints(className);
  // In generated documents the `id` of these elements is a slug of their text, such as `cookie-objects`.
  const hasSlug =
    getHeadingLevel(tag) > 0 ||
    tag === 'dt' ||
    (tag === 'section' && className === '') ||
    SECTION_CLASS.test(className);
  if (labels !== '' && !hasSlug) hints |= parseHints(labels);
  // The name of a custom element, such as `cart-drawer`.
  return tag.includes('-') ? hints | parseHints(tag) : hints;
}

function getHints(element: HtmlElement): number {
  if (element.hints < 0) element.hints = computeHints(element);
  return element.hints;
}

function isDecoration(element: HtmlElement, state: number): boolean {
  const { tag, className, display, isHidden, children } = element;
  if (display === 'block') return tag === 'td' && DECORATION_CLASS.test(className);
  if (tag === 'annotation' || tag === 'annotation-xml' || (tag === 'button' && state & IN_PREFORMATTED)) return true;
  if (isHidden && children.length === 1 && children[0] instanceof HtmlText) return true;
  if (className === '' || !DECORATION_CLASS.test(className)) return false;
  // An inline element that was never closed contains the blocks that follow it.
  return !findDescendant(element, (descendant) => descendant.display === 'block');
}

/** True if `siblings[index]` is hidden only from screen readers, which get the same text from an adjacent element. */
function hasScreenReaderCopy(siblings: HtmlNode[], index: number): boolean {
  const element = siblings[index] as HtmlElement;
  // The range allows for whitespace between the two.
  return siblings
    .slice(Math.max(0, index - 2), index + 3)
    .some(
      (sibling) =>
        sibling !== element &&
        sibling instanceof HtmlElement &&
        SCREEN_READER_CLASS.test(sibling.className) &&
        getTextContent(sibling).includes(getTextContent(element).trim()),
    );
}

class Segmenter implements PageLayout {
  readonly containers: Container[] = [];
  readonly blocks: TextBlock[] = [];
  /** The open elements from the root down. The first `#containerIndexes.length` of them have a container. */
  readonly #path: HtmlElement[] = [];
  readonly #containerIndexes: number[] = [];
  #block: TextBlock | undefined;
  #longestNodeLength = 0;
  #imageCount = 0;
  #fieldCount = 0;

  /** `blockDepth` is the length of `#path` at the nearest block ancestor; `state` is a mask of `IN_*` flags. */
  visitElement(element: HtmlElement, blockDepth: number, state: number): void {
    const { tag, children } = element;
    const isBoundary = element.display === 'block' && !(state & IN_PREFORMATTED);
    if (isBoundary) this.#block = undefined;
    element.blockStart = element.blockEnd = this.blocks.length;
    if (children.length === 0) {
      if (tag === 'img') this.#imageCount++;
      else if (tag === 'input') this.#fieldCount++;
      else if (tag === 'br' && this.#block) this.#block.text += ' ';
      return;
    }
    if (isDecoration(element, state)) {
      element.display = 'none';
      return;
    }
    const depth = this.#path.push(element);
    if (isBoundary) {
      blockDepth = depth;
      if (isPreformatted(tag)) state |= IN_PREFORMATTED;
    } else if (tag === 'a' && element.href !== undefined) {
      state |= IN_LINK;
    } else state |= STATE_BY_TAG.get(tag) ?? 0;

    for (let index = 0; index < children.length; index++) {
      const child = children[index];
      if (child instanceof HtmlText) this.#addText(child, blockDepth, state);
      else {
        if (child.isHidden && child.display === 'inline' && hasScreenReaderCopy(children, index))
          child.isHidden = false;
        this.visitElement(child, blockDepth, state);
      }
    }
    this.#path.pop();
    if (this.#containerIndexes.length === depth) this.#containerIndexes.pop();
    element.blockEnd = this.blocks.length;
    if (isBoundary) this.#block = undefined;
  }

  #addText(node: HtmlText, blockDepth: number, state: number): void {
    const length = measureText(node.text);
    if (length === 0) {
      if (this.#block) this.#block.text += ' ';
      return;
    }
    const block = this.#block ?? this.#startBlock(blockDepth);
    node.blockIndex = this.blocks.length - 1;
    block.text += node.text;
    block.length += length;
    if (state & IN_LINK) block.linkLength += length;
    if (state & IN_EMPHASIS) block.emphasisLength += length;
    if (state & IN_CONTROL) block.controlLength += length;
    if (length > this.#longestNodeLength && !(state & IN_PREFORMATTED)) {
      this.#longestNodeLength = length;
      block.inlineHints = 0;
      for (let depth = blockDepth; depth < this.#path.length; depth++) block.inlineHints |= getHints(this.#path[depth]);
    }
  }

  #startBlock(blockDepth: number): TextBlock {
    const indexes = this.#containerIndexes;
    while (indexes.length < blockDepth) {
      const element = this.#path[indexes.length];
      const container = { element, parentIndex: indexes.at(-1) ?? -1, hints: getHints(element) };
      indexes.push(this.containers.push(container) - 1);
    }
    this.#block = {
      containerIndex: indexes[blockDepth - 1],
      text: '',
      length: 0,
      linkLength: 0,
      emphasisLength: 0,
      controlLength: 0,
      inlineHints: 0,
      precedingImageCount: this.#imageCount,
      precedingFieldCount: this.#fieldCount,
    };
    this.#longestNodeLength = this.#imageCount = this.#fieldCount = 0;
    this.blocks.push(this.#block);
    return this.#block;
  }
}

/** Also sets `blockIndex`, `blockStart` and `blockEnd` on the nodes, and `display` on decorations. */
export function segmentPage(root: HtmlElement): PageLayout {
  const segmenter = new Segmenter();
  segmenter.visitElement(root, 0, 0);
  return segmenter;
}
