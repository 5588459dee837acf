// The patterns of the rarer Markdown blocks: front matter, link definitions and HTML (CommonMark 0.31, section 4.6).
import { CODE_ELEMENT_RULE, COMPONENT_RULE, ELEMENT_RULE, NO_RULE } from '../../kernel/block-layout.ts';
import { findMatchEnd } from './ranges.ts';

const YAML_FRONT_MATTER = /---[ \t\r]*\n(?:(?:#[^\n]*)?\r?\n){0,20}["']?[\w$.-][\w$. -]{0,80}["']?:(?=\s)/y;
const TOML_FRONT_MATTER = /\+\+\+[ \t\r]*\n(?:(?:#[^\n]*)?\r?\n){0,20}(?:[\w.-]+ *=|\[)/y;
const YAML_END = /\n(?:---|\.\.\.)[ \t\r]*(?=\n|$)/;
const TOML_END = /\n\+\+\+[ \t\r]*(?=\n|$)/;
/** The destination must look like a URL or a path, so that a transcript's `[Ann]: hello` stays a paragraph. */
const LINK_DEFINITION =
  /\[(?!\^)(?:[^[\]\\]|\\.){1,999}\]:[ \t]*\n?[ \t]*(?=\S*?(?:[/#]|\w[.:]\w))\S+(?:[ \t]+(?:"[^\n]*"|'[^\n]*'|\([^\n]*\)))?[ \t\r]*(?![^\n])/y;

const BLOCK_TAG_NAMES =
  'address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|dir|div|dl|dt|fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend|li|link|main|menu|menuitem|nav|noframes|ol|optgroup|option|p|param|search|section|summary|table|tbody|td|tfoot|th|thead|title|tr|track|ul';
const ATTRIBUTE = String.raw`[ \t]+[A-Za-z_:][\w.:-]*(?:[ \t]*=[ \t]*(?:[^\s"'=<>\x60]+|'[^'\n]*'|"[^"\n]*"))?`;

/** The start and terminator of each rule from `CODE_ELEMENT_RULE` on. */
const TERMINATED_BLOCKS: [start: RegExp, terminator: RegExp][] = [
  [/<(?:pre|script|style|textarea)(?![^\s>])/iy, /<\/(?:pre|script|style|textarea)>/i],
  [/<!--/y, /-->/],
  [/<\?/y, /\?>/],
  [/<!\[CDATA\[/y, /\]\]>/],
  [/<![A-Za-z]/y, />/],
];
const BLOCK_TAG = new RegExp(String.raw`</?(?:${BLOCK_TAG_NAMES})(?=[\s>]|/>|$)`, 'iy');
/** Unlike in CommonMark, an MDX component's tag is a block of one line: what follows it is Markdown. */
const COMPONENT_TAG = /<\/?[A-Z][a-z][\w.]*(?: [\w:-]+(?:=[^\n]*)?)? ?\/?>[ \t\r]*(?:\n|$)/y;
const LONE_TAG = new RegExp(String.raw`<\/?[A-Za-z][A-Za-z\d-]*(?:${ATTRIBUTE}){0,64}[ \t]*/?>[ \t\r]*(?:\n|$)`, 'y');

/** The end of the closing line of the text's YAML or TOML front matter, or 0 if it has none. */
export function findFrontMatterEnd(text: string): number {
  const isYaml = text[0] === '-';
  if (!(isYaml || text[0] === '+') || findMatchEnd(isYaml ? YAML_FRONT_MATTER : TOML_FRONT_MATTER, text, 0) === 0)
    return 0;
  const closing = (isYaml ? YAML_END : TOML_END).exec(text);
  return closing ? closing.index + closing[0].length : 0;
}

/** The end of the link definition at `offset`, or 0 if there is none. */
export const findLinkDefinitionEnd = (text: string, offset: number): number =>
  findMatchEnd(LINK_DEFINITION, text, offset);

/** The rule of the HTML block that starts at `offset`, or `NO_RULE`. Not every rule can interrupt a paragraph. */
export function findHtmlRule(text: string, offset: number, isInParagraph: boolean): number {
  if (!isInParagraph && findMatchEnd(COMPONENT_TAG, text, offset) > 0) return COMPONENT_RULE;
  if (findMatchEnd(BLOCK_TAG, text, offset) > 0) return ELEMENT_RULE;
  const index = TERMINATED_BLOCKS.findIndex(([start]) => findMatchEnd(start, text, offset) > 0);
  if (index !== -1) return CODE_ELEMENT_RULE + index;
  return !isInParagraph && findMatchEnd(LONE_TAG, text, offset) > 0 ? ELEMENT_RULE : NO_RULE;
}

/** Whether `line` ends a block of `rule`, which is at least `CODE_ELEMENT_RULE`. */
export const hasHtmlTerminator = (line: string, rule: number): boolean =>
  TERMINATED_BLOCKS[rule - CODE_ELEMENT_RULE][1].test(line);
