import { findRangeAt } from '../markdown.ts';
import type { TextInput } from '../parsed-text.ts';
import { type CandidateLine, findCandidateLines } from './candidate-lines.ts';
import { type FieldHint, getFieldHint } from './field-names.ts';
import { scanRepeatedAddresses } from './ipv4.ts';
import { getScanFlags, PRIVATE_KEY, SECRET, SQL_VALUES, TABLE_ROW } from './scan-flags.ts';
import { scanLine } from './scan-line.ts';
import { isSecretValue, MIN_SECRET_LENGTH } from './secrets/names.ts';
import { scanPrivateKeys } from './secrets/tokens.ts';
import { mergeOverlappingSpans, shiftSpan } from './spans.ts';
import { findHintedCells, type HintedCell } from './tables/index.ts';
import type { PiiSpan, PiiType } from './types.ts';

const NO_SPANS: readonly PiiSpan[] = Object.freeze([]);
/** A longer value is a document of its own, which its field's name does not describe. */
const MAX_HINTED_LENGTH = 4096;
/** These select no scanner. */
const TABLE_FLAGS = TABLE_ROW | SQL_VALUES;
const MAX_JOINED_GAP = 64;
/** Callers pass the same list for every text. */
const flagsByTypes = new WeakMap<readonly PiiType[], number>();

/**
 * The values of `types` in a text, in order and never overlapping. If the text is a value in JSON, `fieldPath` gives
 * its dotted path, since a name such as `phone` or `password` identifies values that have no format of their own.
 */
export function findPii(input: TextInput, types: readonly PiiType[], fieldPath?: string): readonly PiiSpan[] {
  const text = typeof input === 'string' ? input : input.text;
  if (text.length < MIN_SECRET_LENGTH) return NO_SPANS;
  const flags = flagsByTypes.getOrInsertComputed(types, getScanFlags);
  const hint = fieldPath !== undefined && text.length <= MAX_HINTED_LENGTH && getFieldHint(fieldPath);
  if (hint) return findWithHint(text, flags, hint, true);
  const lines = findCandidateLines(input, flags);
  if (lines.length === 0) return NO_SPANS;
  const spans = scanLines(text, lines, flags);
  const cells = flags & TABLE_ROW ? findHintedCells(text, lines) : [];
  return cells.length === 0 ? spans : addCellSpans(text, cells, flags, spans);
}

function scanLines(text: string, lines: readonly CandidateLine[], flags: number): PiiSpan[] {
  const spans: PiiSpan[] = [];
  if (lines.some((line) => line.flags & PRIVATE_KEY)) scanPrivateKeys(text, spans);
  for (const line of joinNearbyLines(lines)) if (line.flags & ~TABLE_FLAGS) scanLine(text, line, flags, spans);
  if (spans.length > 0) scanRepeatedAddresses(text, lines, spans);
  return mergeOverlappingSpans(spans);
}

/** Joins nearby lines that need the same scanners, since each would scan the others as its context. */
function joinNearbyLines(lines: readonly CandidateLine[]): CandidateLine[] {
  const joined: CandidateLine[] = [];
  for (const line of lines) {
    const last = joined.at(-1);
    if (last && last.flags & line.flags & ~TABLE_FLAGS && line.start - last.end <= MAX_JOINED_GAP)
      joined[joined.length - 1] = { start: last.start, end: line.end, flags: last.flags | line.flags };
    else joined.push(line);
  }
  return joined;
}

function addCellSpans(text: string, cells: HintedCell[], flags: number, spans: PiiSpan[]): PiiSpan[] {
  const cellSpans = cells.flatMap(({ start, end, hint, isLiteral }) => {
    const value = text.slice(start, end);
    return findWithHint(value, flags, hint, isLiteral && !value.includes(' ')).map((span) => shiftSpan(span, start));
  });
  // A header such as "Version" overrides the default reading of an address-like number.
  const otherSpans = spans.filter(({ type, start }) => type !== 'ipv4' || !findRangeAt(cells, start));
  return mergeOverlappingSpans([...otherSpans, ...cellSpans]);
}

/** `isLiteral` is false where `value` may describe a secret instead of being one. */
function findWithHint(value: string, flags: number, { cue = '', secret }: FieldHint, isLiteral: boolean): PiiSpan[] {
  const text = cue + value;
  const spans = scanLines(text, findCandidateLines(text, flags), flags)
    .filter(({ start }) => start >= cue.length)
    .map((span) => shiftSpan(span, -cue.length));
  if (!secret || !(flags & SECRET) || !isSecretValue(value, secret.nameClass, isLiteral)) return spans;
  const secretKind = spans[0]?.secretKind ?? secret.secretKind;
  return [{ type: 'secret', start: 0, end: value.length, secretKind }];
}
