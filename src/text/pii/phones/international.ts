import { continuesToken } from '../boundaries.ts';
import { hasUnit } from '../quantities.ts';
import { matchAt, testAt } from '../regexp.ts';
import type { PiiSpan } from '../types.ts';
import { findPhoneCue } from './cues.ts';

const MIN_DIGITS = 8;
export const MAX_DIGITS = 15;

const INTERNATIONAL = /\+(?: (?=\(?\d{1,3}\D))?\(?\d{1,15}(?:(?:\)? ?[-./] ?\(?|\) ?\(?| {1,2}\(?|\()\d{1,15}){0,14}/y;
// In a query, a plus sign also stands for a space.
const FORM_ENCODED = /(?<=[=+])\+\d{1,3}(?:\+[\d()-]{1,14}){1,6}/y;
// 1.0.0+20130313144700, 3+12345678, 1e+10000000, C++ 2011-2014, and a sum or a list item written with a space.
const OPERATOR = /(?<=\d|\de|\b[a-z]\+)\+|(?<=[\d)] |\+)\+ /iy;
const ZONE_OFFSET = /(?<=\d:\d\d(?:\.\d{1,9})? ?|GMT|UTC)\+(?:0\d|1[0-4])(?:00|30|45)(?!\d)/y;
const DATE = /\+ ?(?:19|20)\d\d([-./])[01]\d\1[0-3]\d(?![-./]?\d)/y;
const DECIMAL = /\+ ?\d+\.\d+(?![-.]?\d| \d{2,4}(?![.\d]))/y;
// A term of a sum: followed by an operator and a number, or by the result or a rule on the next line.
const SUM_TERM = /\+ ?\d+(?: \d{3})*(?: *[=*×÷] *-?\d| *\r?\n *= *-?\d)|(?<=\d *\r?\n *)\+ *\d+ *\r?\n *[-_─=]{3}/y;
// A signed amount, or the upper bound of a range.
const SIGNED_AMOUNT =
  /\+ ?\d{2,4} ?000 ?000(?![ -]?\d)|\+00\d+(?![-. ]\d)|(?<=(?<!\d)-\d+ (?:to|and|\.\.) )\+\d+(?![-. ]\d)/y;
// The one spelling with a single dot, which domain registries use.
const REGISTRY_FORM = /\+(?:1\.[2-9]\d{9}|7\.\d{10}|[2-9]\d{1,2}\.\d{8,11})(?!\d)/y;
export const EXTENSION = / ?(?:x|ext\.? ?)\d{1,6}(?![a-z\d])/iy;
const TIME_CONTINUATION = /:\d\d/y;
const NUMBER_CONTINUATION = /[-./]\d/y;
/** Digits without separators, or in groups of three. */
const AMOUNT = /^\+ ?(?:\d+|\d{1,3}(?:[ .]\d{3})+)$/;
/** Only countries with a code of three digits have numbers this short. */
const SHORT_AMOUNT = /^\+ ?[17]?\d\d([ .])\d{3}\1\d{3}$/;

/** Finds numbers that begin with a plus sign. */
export function scanInternationalPhones(text: string, spans: PiiSpan[]): void {
  let previousEnd = -1;
  for (let plusIndex = text.indexOf('+'); plusIndex !== -1; plusIndex = text.indexOf('+', plusIndex + 1)) {
    if (plusIndex !== previousEnd && testAt(OPERATOR, text, plusIndex)) continue;
    const candidate = (matchAt(FORM_ENCODED, text, plusIndex) ?? matchAt(INTERNATIONAL, text, plusIndex))?.[0];
    if (!candidate || candidate.length <= MIN_DIGITS || isOtherSignedNumber(text, plusIndex)) continue;
    const end = findNumberEnd(text, plusIndex, candidate);
    if (end === undefined || isSignedQuantity(text, plusIndex, end)) continue;
    const inBrackets = text[plusIndex - 1] === '(' && /^[^(]+\)/.test(text.slice(plusIndex, end));
    spans.push({ type: 'phone', start: inBrackets ? plusIndex - 1 : plusIndex, end });
    previousEnd = end;
  }
}

function isOtherSignedNumber(text: string, plusIndex: number): boolean {
  if (testAt(DECIMAL, text, plusIndex)) return !testAt(REGISTRY_FORM, text, plusIndex);
  return [ZONE_OFFSET, DATE, SUM_TERM, SIGNED_AMOUNT].some((pattern) => testAt(pattern, text, plusIndex));
}

function isSignedQuantity(text: string, plusIndex: number, end: number): boolean {
  const value = text.slice(plusIndex, end);
  const isQuantity = SHORT_AMOUNT.test(value) || (AMOUNT.test(value) && hasUnit(text, end));
  return isQuantity && findPhoneCue(text, plusIndex, end) !== 'direct';
}

/** Other numbers may follow a phone number, so it ends at the last group of digits that can end one. */
function findNumberEnd(text: string, plusIndex: number, candidate: string): number | undefined {
  let digitCount = 0;
  let preferredEnd: number | undefined;
  let fallbackEnd: number | undefined;
  for (const group of candidate.matchAll(/\(0\)|\d+/g)) {
    if (group[0] === '(0)') continue;
    digitCount += group[0].length;
    if (digitCount > MAX_DIGITS) break;
    if (digitCount < MIN_DIGITS) continue;
    const length = group.index + group[0].length;
    const end = plusIndex + length;
    if (testAt(EXTENSION, text, end)) return EXTENSION.lastIndex;
    if (continuesToken(text, end) || testAt(TIME_CONTINUATION, text, end)) continue;
    if (/\(\d+$/.test(candidate.slice(0, length))) continue;
    fallbackEnd = end;
    if (testAt(NUMBER_CONTINUATION, text, end)) continue;
    preferredEnd = end;
    // North American numbers have one length.
    if (digitCount === 11 && candidate[1] === '1') break;
  }
  return preferredEnd ?? fallbackEnd;
}
