import { isObject, type JsonObject, parseJsonText } from '../../util/json.ts';
import { CLOSE_BRACE, findClosingQuote, OPEN_BRACE, QUOTE } from './json-bytes.ts';
import { getTopLevelFields, TEXT_FIELDS } from './text-fields.ts';

/** A JSON document that is one object around an array of records, such as `{"total": 2, "data": [{...}, {...}]}`. */
export interface JsonWrapper {
  /** The byte offset of the array's opening bracket. */
  arrayStart: number;
  /** The number of objects around the array. */
  depth: number;
  /** If the records have a text field: the names that identify other records. Otherwise any object is a record. */
  textFields: string[] | undefined;
}

const MAX_DEPTH = 3;
const MAX_CANDIDATES = 16;
const ARRAY_MEMBER = /"([^"\\\n]{1,100})"\s{0,100}:\s*(?=\[\s*[{\]])/g;
const COMMON_WRAPPER_KEY =
  /^(?:data|rows|items|records|results|examples|samples|instances|entries|documents|articles|pages|dataset|train)$/;

const isChatTurn = (value: unknown): boolean =>
  isObject(value) && ('role' in value || ('from' in value && 'value' in value));

export const isRecordArray = (value: unknown): value is JsonObject[] =>
  Array.isArray(value) && isObject(value[0]) && !isChatTurn(value[0]);

/** `head` is the start of a document that begins with an object. Returns undefined if that object is itself a record. */
export function findJsonWrapper(head: Buffer, expectedFields: string[]): JsonWrapper | undefined {
  // In Latin-1, string offsets are byte offsets.
  const text = head.toString('latin1');
  const startsAnotherObject = /\n\},?\s*\{/.test(text) && !/\[\s*\n\{/.test(text);
  if (startsAnotherObject) return undefined;
  // The first expected field is the text. Wrappers have the others too, such as `url`, `title` and `status`.
  const textFields = [...TEXT_FIELDS, 'html', ...getTopLevelFields(expectedFields.slice(0, 1))];
  const wholeDocument = parseJsonText(text);

  let fallback: JsonWrapper | undefined;
  for (const match of text.matchAll(ARRAY_MEMBER).take(MAX_CANDIDATES)) {
    const arrayStart = match.index + match[0].length;
    const enclosing = parseEnclosingObjects(text.slice(0, arrayStart));
    if (!enclosing) continue;
    if (hasOwnText(wholeDocument ?? enclosing.value, textFields)) return undefined;
    const firstRecord = parseFirstElement(head, arrayStart);
    if (isChatTurn(firstRecord) && !COMMON_WRAPPER_KEY.test(match[1])) return undefined;
    if (hasAnyField(firstRecord, textFields)) return { arrayStart, depth: enclosing.depth, textFields };
    const isCandidate = enclosing.depth === 1 && (firstRecord !== undefined || COMMON_WRAPPER_KEY.test(match[1]));
    if (isCandidate && !containsOtherRecords(enclosing.value, undefined)) {
      fallback ??= { arrayStart, depth: 1, textFields: undefined };
    }
  }
  return fallback;
}

/** Whether the members of a wrapper include another array of records, which reading the first one would lose. */
export function containsOtherRecords(members: unknown, textFields: string[] | undefined): boolean {
  return (
    isObject(members) &&
    Object.values(members).some((value) =>
      Array.isArray(value)
        ? isObject(value[0]) && (!textFields || hasAnyField(value[0], textFields))
        : textFields !== undefined && containsOtherRecords(value, textFields),
    )
  );
}

const hasAnyField = (value: unknown, fields: string[]): boolean =>
  isObject(value) && fields.some((field) => Object.hasOwn(value, field));

function hasOwnText(value: unknown, textFields: string[]): boolean {
  const isText = (member: unknown): boolean =>
    typeof member === 'string' || (Array.isArray(member) && isChatTurn(member[0]));
  return isObject(value) && textFields.some((field) => isText(value[field]));
}

/** Closing `prefix` with braces gives valid JSON only if no array encloses the member at its end. */
function parseEnclosingObjects(prefix: string): { value: unknown; depth: number } | undefined {
  for (let depth = 1; depth <= MAX_DEPTH; depth++) {
    const value = parseJsonText(`${prefix}0${'}'.repeat(depth)}`);
    if (value !== undefined) return { value, depth };
  }
  return undefined;
}

/** Returns undefined for an empty array, and for an element that is malformed or does not end within `head`. */
function parseFirstElement(head: Buffer, arrayStart: number): unknown {
  let depth = 0;
  for (let offset = arrayStart + 1; offset < head.length; offset++) {
    const byte = head[offset];
    if (byte === QUOTE) offset = findClosingQuote(head, offset + 1);
    else if (byte === OPEN_BRACE) depth++;
    else if (byte === CLOSE_BRACE && --depth <= 0)
      return parseJsonText(head.toString('utf8', arrayStart + 1, offset + 1));
  }
  return undefined;
}
