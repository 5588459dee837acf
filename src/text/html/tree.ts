// Parses HTML into a minimal tree that holds only the elements, attributes and text that extraction reads.
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { type Handler, Parser } from 'htmlparser2';
import { type Display, getDisplay, isPreformatted } from './tags.ts';

/** Deeper elements are unwrapped into their ancestor at this depth, which bounds every recursion over the tree. */
export const MAX_DEPTH = 256;
const MAX_ELEMENT_COUNT = 1_000_000;

/** Thrown for a page with more than `MAX_ELEMENT_COUNT` elements. */
export class HtmlLimitError extends RangeError {}

export class HtmlText {
  readonly text: string;
  /** Index of the text block that holds this node; -1 for whitespace between blocks and for invisible text. */
  blockIndex = -1;

  constructor(text: string) {
    this.text = text;
  }
}

export class HtmlElement {
  readonly tag: string;
  readonly children: HtmlNode[] = [];
  display: Display;
  className = '';
  /** The values of `id`, `role`, `itemprop` and `data-testid`, separated by spaces. */
  labels = '';
  /** `href` of a link, with its character references still encoded. */
  href: string | undefined = undefined;
  /** Has `hidden`, `aria-hidden="true"` or an inline style that hides it. */
  isHidden = false;
  /** The attributes in `RARE_ATTRIBUTES`, decoded. */
  attributes: Record<string, string> | undefined = undefined;
  /** The mask of hints.ts; -1 until it is computed. */
  hints = -1;
  /** The text blocks that start inside this element have the indexes `blockStart` to `blockEnd - 1`. */
  blockStart = 0;
  blockEnd = 0;

  constructor(tag: string) {
    this.tag = tag;
    this.display = getDisplay(tag);
  }
}

export type HtmlNode = HtmlElement | HtmlText;

export interface HtmlPage {
  root: HtmlElement;
  /** Text of the first `<title>`. */
  documentTitle: string;
  /** `content` of each `<meta>` by its `property` or `name`. */
  metadata: Map<string, string>;
  baseHref: string | undefined;
  /** The concatenated source of the JSON-LD scripts. */
  structuredData: string;
}

/** `className` and `labels` are cut to this length, because they are read again for each block inside the element. */
const MAX_NAMES_LENGTH = 1000;
const RARE_ATTRIBUTES = new Set(['colspan', 'rowspan', 'start', 'alttext', 'encoding', 'data-language', 'data-lang']);
const HIDING_STYLE = /display: ?none|visibility: ?hidden/i;
const NON_WHITESPACE = /[^ \t\n\r\f]/;
const SPACE = new HtmlText(' ');

const decodeAttribute = (value: string): string => (value.includes('&') ? decodeHTMLAttribute(value) : value);

class TreeBuilder implements Partial<Handler> {
  readonly page: HtmlPage = {
    root: new HtmlElement('html'),
    documentTitle: '',
    metadata: new Map(),
    baseHref: undefined,
    structuredData: '',
  };
  readonly #ancestors: HtmlElement[] = [];
  #current = this.page.root;
  /** The element whose attributes are being parsed; undefined if it is not in the tree. */
  #opened: HtmlElement | undefined;
  #elementCount = 0;
  /** Counts of the open elements that are: non-text or inside one, unwrapped for their depth, preformatted. */
  #skippedDepth = 0;
  #unwrappedDepth = 0;
  #preformattedDepth = 0;
  /** The field of `page` that receives the text of the open non-text element. */
  #captureField: 'documentTitle' | 'structuredData' | undefined;

  onopentagname(tag: string): void {
    if (++this.#elementCount > MAX_ELEMENT_COUNT)
      throw new HtmlLimitError(`The HTML has more than ${MAX_ELEMENT_COUNT.toLocaleString('en-US')} elements.`);
    this.#opened = undefined;
    if (this.#skippedDepth > 0) {
      this.#skippedDepth++;
      return;
    }
    const element = new HtmlElement(tag);
    if (element.display === 'none') {
      this.#skippedDepth = 1;
      if (tag === 'title' && this.page.documentTitle === '') this.#captureField = 'documentTitle';
      return;
    }
    this.#current.children.push(element);
    if (this.#ancestors.length === MAX_DEPTH) {
      this.#unwrappedDepth++;
      return;
    }
    this.#ancestors.push(this.#current);
    this.#current = this.#opened = element;
    if (isPreformatted(tag)) this.#preformattedDepth++;
  }

  onattribute(name: string, value: string): void {
    const element = this.#opened;
    if (!element) {
      if (value === 'application/ld+json') this.#captureField = 'structuredData';
    } else if (name === 'class') element.className = value.slice(0, MAX_NAMES_LENGTH);
    else if (name === 'href') element.href = value;
    else if (name === 'id' || name === 'role' || name === 'itemprop' || name === 'data-testid')
      element.labels = `${element.labels} ${value}`.slice(0, MAX_NAMES_LENGTH);
    else if (name === 'style') element.isHidden ||= HIDING_STYLE.test(value);
    else if (name === 'hidden') element.isHidden = true;
    else if (name === 'aria-hidden') element.isHidden ||= value === 'true';
    else if (element.tag === 'meta' || RARE_ATTRIBUTES.has(name)) {
      element.attributes ??= {};
      element.attributes[name] = decodeAttribute(value);
    }
  }

  ontext(source: string): void {
    if (this.#skippedDepth > 0) {
      if (this.#captureField) this.page[this.#captureField] += source;
    } else if (this.#preformattedDepth === 0 && !NON_WHITESPACE.test(source)) {
      this.#current.children.push(SPACE);
    } else {
      const isRawText = this.#current.tag === 'xmp' || this.#current.tag === 'plaintext';
      this.#current.children.push(new HtmlText(isRawText || !source.includes('&') ? source : decodeHTML(source)));
    }
  }

  onclosetag(tag: string): void {
    if (this.#skippedDepth > 0) {
      this.#skippedDepth--;
      this.#captureField = undefined;
    } else if (this.#unwrappedDepth > 0) {
      this.#unwrappedDepth--;
      if (getDisplay(tag) === 'block') this.#current.children.push(new HtmlElement(tag));
    } else {
      const { href, attributes } = this.#current;
      if (isPreformatted(tag)) this.#preformattedDepth--;
      else if (tag === 'base') this.page.baseHref ??= href && decodeAttribute(href);
      else if (tag === 'meta' && attributes?.content)
        this.page.metadata.set(attributes.property ?? attributes.name, attributes.content);
      this.#current = this.#ancestors.pop() ?? this.page.root;
    }
  }
}

export function parseHtml(html: string): HtmlPage {
  const builder = new TreeBuilder();
  // Without `decodeEntities` the tokenizer skips text and attribute values with `indexOf`, which is much faster.
  // Without `recognizeSelfClosing`, XHTML's `<script/>`, `<title/>` or `<iframe/>` would contain the rest of the page.
  new Parser(builder, { decodeEntities: false, detachStrings: false, recognizeSelfClosing: true }).end(html);
  return { ...builder.page, documentTitle: decodeHTML(builder.page.documentTitle) };
}

/** Concatenates the text under `element`, with its whitespace as parsed. */
export function getTextContent(element: HtmlElement): string {
  let text = '';
  for (const child of element.children) text += child instanceof HtmlText ? child.text : getTextContent(child);
  return text;
}

/** Returns the first descendant of `element`, in document order, that satisfies `predicate`. */
export function findDescendant(
  element: HtmlElement,
  predicate: (descendant: HtmlElement) => boolean,
): HtmlElement | undefined {
  for (const child of element.children) {
    if (child instanceof HtmlText) continue;
    const match = predicate(child) ? child : findDescendant(child, predicate);
    if (match) return match;
  }
  return undefined;
}

export const collapseWhitespace = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ');
