// Values that a line break splits between two of their groups, as in hard-wrapped mail and text from a PDF.
import { findPhoneCue } from './phones/cues.ts';
import { SPACED_GROUPS } from './phones/national.ts';
import { extractDigits, matchAt, testAt } from './regexp.ts';
import * as flag from './scan-flags.ts';
import type { PiiSpan, ValueFinder } from './types.ts';

/** With the indentation of the next line, and its quotation or comment markers. */
export const LINE_BREAK = String.raw`[ \t]{0,4}\r?\n[ \t>]{0,16}(?:(?:#|//) )?`;
const NUMBER_BREAK = String.raw`(?<=\d[-.)]?|\d [A-Z]{4})${LINE_BREAK}(?=\(?\d|[A-Z\d]{4} \d)`;
const EMAIL_BREAK = String.raw`(?<=\w@|\w@[\w.-]{1,63}-)${LINE_BREAK}(?=[a-z])|(?<=\w@[\w-]{1,63}\.)${LINE_BREAK}(?=(?:com|org|net|edu|gov)\b)`;
const VALUE_BREAK = new RegExp(`${NUMBER_BREAK}|${EMAIL_BREAK}`, 'g');
/** A line that begins with a list number, a time or a date continues no value. */
const OTHER_START = /\d\d?[.)] |\d\d?[:/]\d|\d{4}-\d\d-\d\d(?![\d-])/y;
// A dump of hexadecimal words goes on beyond the four that pass for a card number.
const GROUP_BEFORE = /(?<=\b[\dA-F]{4}\s)/iy;
const GROUP_AFTER = /\s[\dA-F]{4}\s[\dA-F]{4}\b/iy;
/** Enough for a cue word and a value. */
const CONTEXT_BEFORE = 96;
const CONTEXT_AFTER = 48;

/** The usual number of digits of an international number, by its first digits. Other numbers have up to 13. */
const DIGIT_COUNTS: [countryCode: RegExp, digitCount: number][] = [
  [/^(?:45|47|65)/, 10],
  [/^(?:[17]|27|3[1-46]|4[0168]|5[16]|6[16]|84)/, 11],
  [/^(?:20|3[09]|44|5[27]|6[034]|8[12]|9[0128])/, 12],
];
const MAX_DIGIT_COUNT = 13;
/** A national number that is this long may be complete, so the next line is not part of it. */
const MIN_COMPLETE_DIGIT_COUNT = 6;

export function scanWrappedValues(text: string, spans: PiiSpan[], findValues: ValueFinder): void {
  for (let match = matchAt(VALUE_BREAK, text, 0); match; match = VALUE_BREAK.exec(text)) {
    const [breakStart, breakEnd] = [match.index, VALUE_BREAK.lastIndex];
    if (testAt(OTHER_START, text, breakEnd)) continue;
    const contextStart = Math.max(0, breakStart - CONTEXT_BEFORE);
    const gap = /[-.@]/.test(text[breakStart - 1]) ? '' : ' ';
    const joined = text.slice(contextStart, breakStart) + gap + text.slice(breakEnd, breakEnd + CONTEXT_AFTER);
    const joint = breakStart - contextStart;
    const findAtJoint = (flags: number): PiiSpan | undefined =>
      findValues(joined, flags).find(({ start, end }) => start < joint && joint + gap.length < end);
    const fixedSpan = findAtJoint((flag.EMAIL | flag.NUMBERS) & ~flag.CUED_PHONE);
    const span = fixedSpan ?? findAtJoint(flag.CUED_PHONE);
    if (!span) continue;
    const [head, tail] = [joined.slice(span.start, joint), joined.slice(joint + gap.length, span.end)];
    if (span.type === 'card' && (testAt(GROUP_BEFORE, joined, span.start) || testAt(GROUP_AFTER, joined, span.end)))
      continue;
    // Without a cue word, numbers with spaces between them are the rows of a matrix.
    if (span.type === 'phone' && SPACED_GROUPS.test(head + tail) && !findPhoneCue(joined, span.start, span.end))
      continue;
    const tailLength = measureTail(span, head, tail, span !== fixedSpan);
    if (tailLength > 0) spans.push({ type: span.type, start: contextStart + span.start, end: breakEnd + tailLength });
  }
}

/** How much of `tail`, the part after the line break, belongs to the value. It is 0 if the parts are unrelated. */
function measureTail({ type }: PiiSpan, head: string, tail: string, isCued: boolean): number {
  if (type === 'email' || type === 'iban') return tail.length;
  if (/^\(?\+/.test(head)) return measureInternationalTail(extractDigits(head.replace('(0)', '')), tail);
  // Two bare numbers are the rows of a column.
  if (/^\d+$/.test(head + tail)) return 0;
  return isCued && extractDigits(head).length >= MIN_COMPLETE_DIGIT_COUNT ? 0 : tail.length;
}

/** The groups of `tail` that bring a number to the usual length for its country, or nearly. */
function measureInternationalTail(headDigits: string, tail: string): number {
  const usualCount = DIGIT_COUNTS.find(([countryCode]) => countryCode.test(headDigits))?.[1];
  const maxCount = usualCount ?? MAX_DIGIT_COUNT;
  // Where lengths vary, a short group after a plausible number is more often a house number.
  const minCount = Math.max(maxCount - (usualCount ? 1 : 2), headDigits.length + (usualCount ? 2 : 3));
  let digitCount = headDigits.length;
  let length = 0;
  for (const { 0: group, index } of tail.matchAll(/(?!(?<=\()0\))\d+/g)) {
    digitCount += group.length;
    if (digitCount >= minCount && digitCount <= maxCount) length = index + group.length;
  }
  return length;
}
