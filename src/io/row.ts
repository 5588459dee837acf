import { CleanerError } from '../core/errors.ts';
import type { Row } from '../core/source.ts';
import { CLOSE_BRACE, CLOSE_BRACKET, findClosingQuote, OPEN_BRACE, OPEN_BRACKET, QUOTE } from './formats/json-bytes.ts';

export const MAX_RECORD_BYTES = 64 * 1024 * 1024;
export const MAX_NESTING = 256;

/** An empty array or object is 2 bytes of JSON and about 60 bytes of heap. */
const MAX_CONTAINERS = 2_000_000;

/** Above this size, containers are counted before `JSON.parse`, which could otherwise exhaust the heap. */
const BRACKET_PRECHECK_BYTES = 256 * 1024;

export function createParseError(line: number, problem: string): CleanerError {
  return new CleanerError('SOURCE_PARSE_ERROR', `line ${line} ${problem}`);
}

export const createRecordTooLargeError = (line: number): CleanerError =>
  createParseError(line, 'starts a record of more than 64 MB, the limit for one record');
export const createNestingError = (line: number): CleanerError =>
  createParseError(line, `is nested more than ${MAX_NESTING} levels deep`);
export const createInvalidUtf8Error = (line: number): CleanerError =>
  createParseError(line, 'is not valid UTF-8; if the file has another encoding, name it with the encoding option');

/** Integers that a double cannot hold come back as `JSON.rawJSON` values, so they keep every digit. */
export function parseRow(row: Row): unknown {
  const text = decodeRow(row);
  const value = parseJson(text, row);
  return scanNumberKinds(value, 1, row.line) & LARGE_NUMBERS ? parseWithRawNumbers(text, parseNumber) : value;
}

/** Like `parseRow`, but any number that would be written differently (`1.0`, `1e3`) is a `JSON.rawJSON` value. */
export function parseRowExactly(row: Row): unknown {
  const text = decodeRow(row);
  const value = parseJson(text, row);
  const numberKinds = scanNumberKinds(value, 1, row.line);
  const mayChange = numberKinds & LARGE_NUMBERS || (numberKinds && hasNonCanonicalNumber(text));
  return mayChange ? parseWithRawNumbers(text, parseNumberExactly) : value;
}

/** Also matches inside strings. A false positive only causes a slower parse. */
const FRACTION_OR_EXPONENT = /[:,[]\s*(-0[\d.eE+-]*|-?\d+[.eE][\d.eE+-]*)/g;

function hasNonCanonicalNumber(text: string): boolean {
  FRACTION_OR_EXPONENT.lastIndex = 0;
  for (let match = FRACTION_OR_EXPONENT.exec(text); match; match = FRACTION_OR_EXPONENT.exec(text)) {
    if (`${Number(match[1])}` !== match[1]) return true;
  }
  return !/^\s*[[{]/.test(text);
}

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

function decodeRow(row: Row): string {
  try {
    return utf8.decode(row.json);
  } catch {
    throw createInvalidUtf8Error(row.line);
  }
}

function parseJson(text: string, row: Row): unknown {
  if (row.json.length > BRACKET_PRECHECK_BYTES) checkBrackets(row);
  try {
    return JSON.parse(text);
  } catch {
    // V8's error message quotes the input.
    throw createParseError(row.line, `is not valid JSON${describeSyntaxError(text.trim())}`);
  }
}

const SYNTAX_ERROR_CAUSES: [sign: RegExp, cause: string][] = [
  [/^```/, 'it is a Markdown code fence'],
  [/^(?:\/\/|\/\*|#)/, 'it is a comment'],
  [/^\[?\{ ?'/, 'it has single quotes, as Python prints them'],
  [/(?:": ?|[[,] ?)(?:NaN|-?Infinity|None|True|False)[,}\]]/, 'it has a Python value such as NaN or None'],
  [/, ?[}\]]+$|[}\]],$/, 'it has a trailing comma'],
  [/^[{[].*[^}\]]$/s, 'it is truncated'],
];

function describeSyntaxError(text: string): string {
  const found = SYNTAX_ERROR_CAUSES.find(([pattern]) => pattern.test(text));
  return found ? `: ${found[1]}` : '';
}

function parseWithRawNumbers(text: string, parseLiteral: (literal: string) => unknown): unknown {
  return JSON.parse(text, (_key: string, value: unknown, context?: { source?: string }) =>
    typeof value === 'number' && context?.source ? parseLiteral(context.source) : value,
  );
}

/** Returns the value that `parseRow` gives a number literal. */
export function parseNumber(literal: string): unknown {
  const number = Number(literal);
  const isUnsafe = !Number.isFinite(number) || (Math.abs(number) > Number.MAX_SAFE_INTEGER && !/[.eE]/.test(literal));
  return isUnsafe ? JSON.rawJSON(literal) : number;
}

/** Returns the value that `parseRowExactly` gives a number literal. */
export function parseNumberExactly(literal: string): unknown {
  const value = parseNumber(literal);
  return typeof value === 'number' && `${value}` !== literal ? JSON.rawJSON(literal) : value;
}

const SMALL_NUMBERS = 1;
const LARGE_NUMBERS = 2;

/** Walking the parsed value costs far less than a reviver, or than searching the text for digits. */
function scanNumberKinds(value: unknown, depth: number, line: number): number {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER ? LARGE_NUMBERS : SMALL_NUMBERS;
  if (typeof value !== 'object' || value === null) return 0;
  if (depth > MAX_NESTING) throw createNestingError(line);
  let found = 0;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) found |= scanNumberKinds(value[i], depth + 1, line);
  } else {
    for (const key in value) found |= scanNumberKinds((value as Record<string, unknown>)[key], depth + 1, line);
  }
  return found;
}

function checkBrackets({ json, line }: Row): void {
  let [opened, closed] = [0, 0];
  for (let i = 0; i < json.length; i++) {
    const byte = json[i];
    if (byte === QUOTE) i = findClosingQuote(json, i + 1);
    else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) closed++;
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      if (++opened - closed > MAX_NESTING) throw createNestingError(line);
      if (opened > MAX_CONTAINERS)
        throw createParseError(line, 'has more than 2 million objects and arrays, the limit for one record');
    }
  }
}

export const serializeRecord = (record: object, line: number): Row => ({
  json: Buffer.from(JSON.stringify(record)),
  line,
});
