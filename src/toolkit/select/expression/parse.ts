import { getFieldByPath } from '../../../util/field-path.ts';
import type { JsonObject } from '../../rows/json-values.ts';
import {
  ARITHMETIC,
  COMPARISONS,
  EvaluationFailure,
  FUNCTIONS,
  isTruthy,
  requireFinite,
  toNumber,
} from './operations.ts';
import { createSyntaxError, type Token, tokenize } from './tokens.ts';

/** Throws `EvaluationFailure` if the row lacks a field. `field` is set if the expression is a bare field name. */
type Evaluate = ((row: JsonObject) => unknown) & { field?: string };

export interface Expression {
  /** The fields that it reads, except those that it only tests with `is None`. */
  fields: string[];
  /** Every field that it reads. */
  allFields: string[];
  /** Both return an `EvaluationFailure` if a field is missing or the arithmetic is undefined. */
  test(row: JsonObject): boolean | EvaluationFailure;
  score(row: JsonObject): number | EvaluationFailure;
}

/** Compiles arithmetic over a row's own fields, with Python's precedence. Nothing in it can run code. */
export function parseExpression(source: string): Expression {
  const parser = new Parser(tokenize(source));
  const evaluate = parser.parseAll();
  const catchFailure =
    <Result>(convert: (value: unknown) => Result) =>
    (row: JsonObject): Result | EvaluationFailure => {
      try {
        return convert(evaluate(row));
      } catch (thrown) {
        if (thrown instanceof EvaluationFailure) return thrown;
        throw thrown;
      }
    };
  return {
    fields: parser.fields,
    allFields: parser.allFields,
    test: catchFailure(isTruthy),
    score: catchFailure(toNumber),
  };
}

const CONSTANTS = new Map<string, unknown>([
  ['True', true],
  ['False', false],
  ['None', null],
]);

/** A recursive descent parser with one method per precedence level, lowest first. */
class Parser {
  readonly fields: string[] = [];
  readonly allFields: string[] = [];
  readonly #tokens: Token[];
  #position = 0;

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
  }

  parseAll(): Evaluate {
    const evaluate = this.#parseConditional();
    if (this.#tokens[this.#position].kind !== 'end') throw this.#createUnexpectedTokenError();
    return evaluate;
  }

  #parseConditional(): Evaluate {
    const value = this.#parseLogical('or');
    if (!this.#accept('if')) return value;
    const condition = this.#parseLogical('or');
    this.#expect('else');
    const alternative = this.#parseConditional();
    return (row) => (isTruthy(condition(row)) ? value(row) : alternative(row));
  }

  #parseLogical(operator: 'or' | 'and'): Evaluate {
    const left = operator === 'or' ? this.#parseLogical('and') : this.#parseNegation();
    if (!this.#accept(operator)) return left;
    const right = this.#parseLogical(operator);
    return (row) => {
      const value = left(row);
      return isTruthy(value) === (operator === 'or') ? value : right(row);
    };
  }

  #parseNegation(): Evaluate {
    if (!this.#accept('not')) return this.#parseComparison();
    const operand = this.#parseNegation();
    return (row) => !isTruthy(operand(row));
  }

  /** `a < b < c` means `a < b and b < c`. */
  #parseComparison(): Evaluate {
    const first = this.#parseSum();
    const noneOperator = this.#tokens[this.#position + 1]?.text === 'None' && this.#accept('==', '!=');
    if (noneOperator) return this.#parseNoneTest(first, noneOperator === '==');
    if (this.#accept('is')) return this.#parseNoneTest(first, !this.#accept('not'));
    const comparisons: [(left: unknown, right: unknown) => boolean, Evaluate][] = [];
    for (let operator = this.#parseComparator(); operator; operator = this.#parseComparator()) {
      comparisons.push([COMPARISONS[operator], this.#parseSum()]);
    }
    if (comparisons.length === 0) return first;
    return (row) => {
      let left = first(row);
      for (const [compare, operand] of comparisons) {
        const right = operand(row);
        if (!compare(left, right)) return false;
        left = right;
      }
      return true;
    };
  }

  #parseComparator(): string | undefined {
    if (!this.#accept('not')) return this.#accept(...Object.keys(COMPARISONS));
    this.#expect('in');
    return 'not in';
  }

  #parseNoneTest({ field }: Evaluate, expectsNone: boolean): Evaluate {
    if (field === undefined)
      throw createSyntaxError('can only test a field for None', this.#tokens[this.#position - 1].column);
    this.#expect('None');
    this.fields.pop();
    return (row) => ((getFieldByPath(row, field) ?? null) === null) === expectsNone;
  }

  #parseSum(): Evaluate {
    return this.#parseLeftAssociative(['+', '-'], () =>
      this.#parseLeftAssociative(['*', '/', '//', '%'], () => this.#parseUnary()),
    );
  }

  #parseLeftAssociative(operators: string[], operand: () => Evaluate): Evaluate {
    let result = operand();
    for (let operator = this.#accept(...operators); operator; operator = this.#accept(...operators)) {
      result = compileArithmetic(operator, result, operand());
    }
    return result;
  }

  /** A power binds tighter than a sign on its left and looser than one on its right: `-2 ** -2` is `-(2 ** (-2))`. */
  #parseUnary(): Evaluate {
    const sign = this.#accept('+', '-');
    if (sign) return compileArithmetic(sign, () => 0, this.#parseUnary());
    const base = this.#parseAtom();
    return this.#accept('**') ? compileArithmetic('**', base, this.#parseUnary()) : base;
  }

  #parseAtom(): Evaluate {
    if (this.#accept('[')) return compileList(this.#parseItems(']'));
    if (this.#accept('(')) {
      const items = this.#parseItems(')');
      return items.length === 1 && this.#tokens[this.#position - 2].text !== ',' ? items[0] : compileList(items);
    }
    const token = this.#tokens[this.#position];
    const { kind, text } = token;
    if (kind === 'end' || (kind === 'symbol' && !CONSTANTS.has(text))) throw this.#createUnexpectedTokenError();
    this.#position++;
    if (kind === 'name') return this.#accept('(') ? this.#parseCall(token) : this.#compileField(text);
    const value =
      kind === 'number'
        ? Number(text.replaceAll('_', ''))
        : kind === 'string'
          ? text.slice(1, -1)
          : CONSTANTS.get(text);
    if (value === Infinity) throw createSyntaxError('has too large a number', token.column);
    return () => value;
  }

  #compileField(field: string): Evaluate {
    this.fields.push(field);
    this.allFields.push(field);
    const missing = new EvaluationFailure(`missing score ${field}`);
    const read = (row: JsonObject): unknown => {
      const value = getFieldByPath(row, field);
      if (value === undefined || value === null) throw missing;
      return value;
    };
    return Object.assign(read, { field });
  }

  #parseCall({ text: name, column }: Token): Evaluate {
    const builtin = FUNCTIONS.get(name);
    if (!builtin)
      throw createSyntaxError(`calls ${name}, which is not one of ${[...FUNCTIONS.keys()].join(', ')},`, column);
    const items = this.#parseItems(')');
    const [minArguments, maxArguments] = builtin.arity;
    if (items.length < minArguments || items.length > maxArguments)
      throw createSyntaxError(`gives ${name} the wrong arguments`, column);
    return (row) => requireFinite(builtin.apply(items.map((item) => item(row))));
  }

  #parseItems(closingSymbol: string): Evaluate[] {
    const items: Evaluate[] = [];
    while (!this.#accept(closingSymbol)) {
      items.push(this.#parseConditional());
      if (this.#accept(',')) continue;
      this.#expect(closingSymbol);
      break;
    }
    return items;
  }

  #accept(...symbols: string[]): string | undefined {
    const { kind, text } = this.#tokens[this.#position];
    if (kind !== 'symbol' || !symbols.includes(text)) return undefined;
    this.#position++;
    return text;
  }

  #expect(symbol: string): void {
    if (!this.#accept(symbol)) throw createSyntaxError(`needs "${symbol}"`, this.#tokens[this.#position].column);
  }

  #createUnexpectedTokenError(): Error {
    const { kind, text, column } = this.#tokens[this.#position];
    return createSyntaxError(
      kind === 'end' ? 'ends unexpectedly' : `has an unexpected ${JSON.stringify(text)}`,
      column,
    );
  }
}

function compileArithmetic(operator: string, left: Evaluate, right: Evaluate): Evaluate {
  const apply = ARITHMETIC[operator];
  return (row) => requireFinite(apply(toNumber(left(row)), toNumber(right(row))));
}

function compileList(items: Evaluate[]): Evaluate {
  return (row) => items.map((item) => item(row));
}
