// Writes MathML as one line of text, keeping the structure that decides a formula's value.
import { findDescendant, getTextContent, HtmlElement, type HtmlNode } from './tree.ts';

/** The operators between the children of an element. */
const OPERATORS_BY_TAG = new Map([
  ['mfrac', ['/']],
  ['msup', ['^']],
  ['mover', ['^']],
  ['msub', ['_']],
  ['munder', ['_']],
  ['msubsup', ['_', '^']],
  ['munderover', ['_', '^']],
]);
const SINGLE_TERM = /^(?:[\d.]+|.)$/u;

const formatOperand = (operand: string): string => (SINGLE_TERM.test(operand) ? operand : `(${operand})`);

function formatNode(node: HtmlNode): string {
  if (!(node instanceof HtmlElement)) return node.text.trim();
  if (node.display === 'none') return '';
  const operands = node.children.map(formatNode).filter(Boolean);
  if (node.tag === 'msqrt') return `√${formatOperand(operands.join(' '))}`;
  if (node.tag === 'mroot') return `root(${operands.join(', ')})`;
  if (node.tag === 'mtable' || node.tag === 'mtr') return operands.join(node.tag === 'mtr' ? ', ' : '; ');
  const operators = OPERATORS_BY_TAG.get(node.tag);
  if (!operators) return operands.join(' ');
  return operands.map((operand, index) => (operators[index - 1] ?? '') + formatOperand(operand)).join('');
}

/** Returns the TeX source of `math` if it has one, and otherwise a notation such as `(a + 1)/2` or `10^3`. */
export function formatMath(math: HtmlElement): string {
  const annotation = findDescendant(math, ({ attributes }) => attributes?.encoding === 'application/x-tex');
  return ((annotation ? getTextContent(annotation) : math.attributes?.alttext) || formatNode(math)).trim();
}
