import { asNumber, isJsonObject } from '../../rows/json-values.ts';
import { parseScore } from '../../rows/scores.ts';

/** Why an expression has no value for a row. It does not extend Error, so throwing it captures no stack trace. */
export class EvaluationFailure {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

export function toNumber(value: unknown): number {
  const number = typeof value === 'number' ? value : parseScore(value);
  if (number === undefined) throw new EvaluationFailure('a value is not a number');
  return number;
}

/** Division by zero, overflow and the root of a negative number give no score. */
export function requireFinite(result: number): number {
  if (!Number.isFinite(result)) throw new EvaluationFailure('the result is undefined, as in a division by zero');
  return result;
}

export function isTruthy(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return isJsonObject(value) ? Object.keys(value).length > 0 : Boolean(asNumber(value) ?? value);
}

/** As in Python, the remainder has the sign of the divisor. */
function modulo(left: number, right: number): number {
  const remainder = left % right;
  return remainder !== 0 && remainder < 0 !== right < 0 ? remainder + right : remainder;
}

export const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '//': (left, right) => Math.round((left - modulo(left, right)) / right),
  '%': modulo,
  '**': (left, right) => left ** right,
};

const areStrings = (left: unknown, right: unknown): boolean => typeof left === 'string' && typeof right === 'string';

function equals(left: unknown, right: unknown): boolean {
  if (left === right || areStrings(left, right)) return left === right;
  if (Array.isArray(left) && Array.isArray(right))
    return left.length === right.length && left.every((item, index) => equals(item, right[index]));
  const number = parseScore(left);
  return number !== undefined && number === parseScore(right);
}

/** Negative when `left` comes first. Two texts are ordered as numbers when both are numerals. */
function compareValues(left: unknown, right: unknown): number {
  if (areStrings(left, right) && (parseScore(left) === undefined || parseScore(right) === undefined)) {
    return left === right ? 0 : (left as string) < (right as string) ? -1 : 1;
  }
  return toNumber(left) - toNumber(right);
}

function isMember(item: unknown, collection: unknown): boolean {
  if (Array.isArray(collection)) return collection.some((member) => equals(item, member));
  if (areStrings(item, collection)) return (collection as string).includes(item as string);
  throw new EvaluationFailure('"in" needs a list or a text');
}

export const COMPARISONS: Record<string, (left: unknown, right: unknown) => boolean> = {
  '==': equals,
  '!=': (left, right) => !equals(left, right),
  '<': (left, right) => compareValues(left, right) < 0,
  '<=': (left, right) => compareValues(left, right) <= 0,
  '>': (left, right) => compareValues(left, right) > 0,
  '>=': (left, right) => compareValues(left, right) >= 0,
  in: isMember,
  'not in': (left, right) => !isMember(left, right),
};

function getLength(value: unknown): number {
  if (typeof value === 'string' || Array.isArray(value)) return [...value].length;
  throw new EvaluationFailure('len needs a list or a text');
}

interface Builtin {
  /** The minimum and maximum argument count. */
  arity: [number, number];
  apply: (values: unknown[]) => number;
}

const createUnaryBuiltin = (apply: (value: number) => number): Builtin => ({
  arity: [1, 1],
  apply: ([value]) => apply(toNumber(value)),
});

export const FUNCTIONS = new Map<string, Builtin>([
  ['abs', createUnaryBuiltin(Math.abs)],
  ['sqrt', createUnaryBuiltin(Math.sqrt)],
  ['log', createUnaryBuiltin(Math.log)],
  ['exp', createUnaryBuiltin(Math.exp)],
  ['min', { arity: [2, Infinity], apply: (values) => Math.min(...values.map(toNumber)) }],
  ['max', { arity: [2, Infinity], apply: (values) => Math.max(...values.map(toNumber)) }],
  ['len', { arity: [1, 1], apply: ([value]) => getLength(value) }],
]);
