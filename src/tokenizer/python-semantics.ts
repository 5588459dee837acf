// Rewrites a parsed template where @huggingface/jinja and Python's Jinja differ on common chat templates.
import { isObject, type JsonObject } from '../util/json.ts';

function stripCharacters(text: string, characters: string, sides: 'start' | 'end' | 'both'): string {
  let [start, end] = [0, text.length];
  while (sides !== 'end' && start < end && characters.includes(text[start])) start++;
  while (sides !== 'start' && start < end && characters.includes(text[end - 1])) end--;
  return text.slice(start, end);
}

function requireString(value: unknown): string {
  if (typeof value !== 'string') throw new TypeError('Expected a string operand.');
  return value;
}

/** The functions that a rewritten template calls. */
export const HELPER_FUNCTIONS = {
  __require_string: requireString,
  __strip: (text: unknown, characters: string) => stripCharacters(requireString(text), characters, 'both'),
  __lstrip: (text: unknown, characters: string) => stripCharacters(requireString(text), characters, 'start'),
  __rstrip: (text: unknown, characters: string) => stripCharacters(requireString(text), characters, 'end'),
};

const createCall = (name: string, args: unknown[]): JsonObject => ({
  type: 'CallExpression',
  callee: { type: 'Identifier', value: name },
  args,
});

/** Rewrites the syntax tree in place. Returns true if `node` is known to evaluate to a string. */
export function applyPythonSemantics(node: unknown): boolean {
  if (!isObject(node) && !Array.isArray(node)) return false;
  if (isObject(node) && node.type === 'BinaryExpression' && (node.operator as JsonObject).value === '+') {
    return rewriteAddition(node);
  }
  for (const child of node instanceof Map ? node.values() : Object.values(node)) applyPythonSemantics(child);
  if (!isObject(node)) return false;
  if (node.type === 'CallExpression') rewriteStripCall(node);
  return node.type === 'StringLiteral';
}

/** Python raises on `'text' + list`, where the library converts the list to a string. */
function rewriteAddition(node: JsonObject): boolean {
  const [isLeftString, isRightString] = [applyPythonSemantics(node.left), applyPythonSemantics(node.right)];
  const side = isLeftString ? 'right' : 'left';
  if (isLeftString !== isRightString) node[side] = createCall('__require_string', [node[side]]);
  return isLeftString || isRightString;
}

/** The library ignores the argument of `text.lstrip('\n')`, and would also strip the indentation of an answer. */
function rewriteStripCall(node: JsonObject): void {
  const { callee, args } = node as { callee: JsonObject; args: unknown[] };
  const method = callee.type === 'MemberExpression' && !callee.computed && (callee.property as JsonObject).value;
  if (args.length === 1 && (method === 'strip' || method === 'lstrip' || method === 'rstrip')) {
    Object.assign(node, createCall(`__${method}`, [callee.object, ...args]));
  }
}
