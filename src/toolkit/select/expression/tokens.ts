import { createInputError } from '../../options/checks.ts';

export interface Token {
  kind: 'number' | 'string' | 'name' | 'symbol' | 'end';
  text: string;
  /** From 1. */
  column: number;
}

/** Keeps the parser's and the evaluator's recursion far from the stack's limit. */
const MAX_TOKENS = 500;

const KEYWORDS = new Set(['and', 'or', 'not', 'if', 'else', 'is', 'in', 'True', 'False', 'None']);
const TOKEN =
  /(?<number>(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?(?![\w.]))|(?<string>"[^"\\]*"|'[^'\\]*')|(?<name>[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}_][\p{L}\p{N}_]*)*)|(?<symbol>\*\*|\/\/|[<>=!]=|[-+*/%<>()[\],])|\s+/uy;

export const createSyntaxError = (problem: string, column: number): Error =>
  createInputError(`The score expression ${problem} at column ${column}.`);

export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  for (let offset = 0; offset < source.length;) {
    TOKEN.lastIndex = offset;
    const match = TOKEN.exec(source);
    if (!match)
      throw createSyntaxError(`cannot be read from ${JSON.stringify(source.slice(offset, offset + 10))}`, offset + 1);
    const kind = (['number', 'string', 'name', 'symbol'] as const).find((name) => match.groups?.[name] !== undefined);
    if (kind) tokens.push({ kind: KEYWORDS.has(match[0]) ? 'symbol' : kind, text: match[0], column: offset + 1 });
    if (tokens.length > MAX_TOKENS) throw createSyntaxError('becomes too long', offset + 1);
    offset += match[0].length;
  }
  return [...tokens, { kind: 'end', text: '', column: source.length + 1 }];
}
