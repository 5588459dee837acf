import { continuesToken, isInsideToken } from '../boundaries.ts';
import { hasUnit, isSubtraction } from '../quantities.ts';
import { extractDigits, matchAt, testAt } from '../regexp.ts';
import type { PiiSpan } from '../types.ts';
import { type CueStrength, findPhoneCue } from './cues.ts';
import { EXTENSION, MAX_DIGITS } from './international.ts';

/** Layouts that no other kind of number has. */
export const LAYOUTS = [
  // North America
  String.raw`(?:(?:00)?1[-. ]?)?(?:\(\d{3}\)[- ]?\d{3}[-. ]?|\d{3}-\d{3}-|\d{3}\.\d{3}\.|[2-9]\d\d[ /]\d{3}-)\d{4}`,
  // The same with spaces. Three numbers in a row are often sizes, which are round.
  String.raw`(?<!\d )[2-9]\d\d \d{3} (?!\d000|1024|2048|4096)\d{4}(?! \d)`,
  // An area code in parentheses
  String.raw`\(0\d{1,4}\) ?\d{3,4}[- ]?\d{3,4}|\([1-9]\d\) ?9?\d{4}-\d{4}`,
  // Russia and its neighbours
  String.raw`(?:[78][ -]?)?\(\d{3}\) ?\d{3}[- ]\d\d[- ]\d\d|8[ -]\d{3}[ -]\d{3}-\d\d-\d\d`,
  // A trunk prefix of 0, then pairs or longer groups
  String.raw`0[1-9](?:\.\d\d){4}|(?<!\d{4} )0[1-9]\d{1,2}[- ]\d{3,4}[- ]\d{4}(?! \d)|0[1-9]-\d{4}-\d{4}|07\d{3} \d{3} ?\d{3}`,
  String.raw`(?<!\d )(?:0[1-9](?: \d\d){4}|0[1-9]\d{1,2}[ -]\d{2,3} \d\d \d\d|0[1-9]\d\d \d{3} \d{3}|01[5-7]\d{1,2}[ /]\d{7,8})(?! \d)`,
  // The international prefix 00 in place of a plus sign
  String.raw`(?<!\d )00[2-9]\d (?:\(0\) ?)?[1-9]\d{0,2} \d{3,4} ?\d{3,4}(?! \d)`,
  // Chinese mobile numbers
  String.raw`(?<!\d )1[3-9]\d(?:-\d{4}-| \d{4} )\d{4}(?! \d)`,
];
/** A trunk prefix after the abbreviated labels of a signature. */
export const SIGNATURE_LAYOUT = String.raw`(?<=\b(?-i:[TMP]|Ph|HP)[.:]? )0[1-9]\d{0,3}[ /-]?\d{6,9}`;
const UNAMBIGUOUS_LAYOUT = new RegExp(
  String.raw`(?<![\d+]|\d[-.])(?:${LAYOUTS.join('|')}|${SIGNATURE_LAYOUT})(?:${EXTENSION.source})?(?![-.]?\d)`,
  'gi',
);
export const SPACED_GROUPS = /^[1-9][\d ]+$/;

// Groups of digits, with at most one group in parentheses. A time or a date that follows is not part of the number.
const DIGIT_GROUPS =
  /(?<![\d+]|\d[-.,:])(?=[\d (./)-]{6})(?:(?:\d{1,4}[ -]?)?\(\d[\d -]{0,6}\)[ -]?)?\d{1,15}(?:(?:[-./ ]| [-/] (?!0))(?!\d\d?[:/]\d|(?<= )\d{4}-\d\d-)\d{1,10}){0,6}/g;
const DATE =
  /^(?:(?:19|20)\d\d([-./])[01]?\d\1[0-3]?\d|[0-3]?\d([-./])[0-3]?\d\2(?:19|20)\d\d|(?:1[5-9]|20)\d\d ?[-/] ?(?:1[5-9]|20)\d\d)(?!\d)/;
// A decimal fraction, a version or an address, or a round amount.
const OTHER_NUMBER =
  /^(?:\d+\.\d+|\d(?:\.\d+){2,}|(?:\d{1,3}\.){3}\d{1,3}(?:\/\d\d?)?|[1-9]\d{0,2}(?:[ .]?\d{3})?[ .]?000)$/;
// An id in a URL, or that of a vulnerability (CVE-2024-12345).
const IDENTIFIER =
  /(?<=[a-z]\/|[^ ]#(?<!(?:[tT]el|[pP]hone|[fF]ax|[cC]ell)#)|[iI][dD]=)\d{6,8}(?![-./ ]?\d)|(?<=[A-Z]-)20\d\d-\d+(?!-?\d)/y;
const FRACTION_OR_TIME = /[.,:]\d/y;
// Also two groups of a phone number, so only a direct cue makes them one.
const YEARS = /^(?:19|20)\d\d(?: (?:19|20)\d\d)+$/;
const LIST_SEPARATOR = /^ ?(?:[,;/、，]|or|and|oder|ou|o|или|或)? ?$/;
const MIN_DIGITS: Record<CueStrength, number> = { direct: 6, near: 7, weak: 7 };

/** Finds numbers without a plus sign in an unambiguous layout. */
export function scanPhoneLayouts(text: string, spans: PiiSpan[]): void {
  for (let match = matchAt(UNAMBIGUOUS_LAYOUT, text, 0); match; match = UNAMBIGUOUS_LAYOUT.exec(text)) {
    const [start, end] = [match.index, UNAMBIGUOUS_LAYOUT.lastIndex];
    const isEmbedded = (text[start] !== '(' && isInsideToken(text, start)) || continuesToken(text, end);
    const isQuantity = isSubtraction(text, start, end) || (SPACED_GROUPS.test(match[0]) && hasUnit(text, end));
    if (!isEmbedded && !isQuantity) spans.push({ type: 'phone', start, end });
  }
}

/** Finds numbers without a plus sign beside a cue word such as "phone". */
export function scanCuedPhones(text: string, spans: PiiSpan[]): void {
  let previousEnd: number | undefined;
  for (let match = matchAt(DIGIT_GROUPS, text, 0); match; match = DIGIT_GROUPS.exec(text)) {
    if (match[0].length < MIN_DIGITS.direct) continue;
    const start = match.index;
    const number = trimTrailingGroups(match[0]);
    const end = testAt(EXTENSION, text, start + number.length) ? EXTENSION.lastIndex : start + number.length;
    const digitCount = extractDigits(number).length;
    if (digitCount < MIN_DIGITS.direct || digitCount > MAX_DIGITS || DATE.test(number)) continue;
    if ((number[0] !== '(' && isInsideToken(text, start)) || continuesToken(text, end)) continue;
    if (
      OTHER_NUMBER.test(number) ||
      testAt(FRACTION_OR_TIME, text, end) ||
      hasUnit(text, end) ||
      testAt(IDENTIFIER, text, start)
    )
      continue;

    const continuesList = previousEnd !== undefined && LIST_SEPARATOR.test(text.slice(previousEnd, start));
    const strength = continuesList ? 'near' : findPhoneCue(text, start, end);
    if (strength === undefined || digitCount < MIN_DIGITS[strength]) continue;
    if (strength !== 'direct' && YEARS.test(number)) continue;
    if (strength === 'weak' && /^[1-9]\d*$/.test(number)) continue;
    spans.push({ type: 'phone', start, end });
    previousEnd = DIGIT_GROUPS.lastIndex = end;
  }
}

/** Removes groups after a space that cannot belong to the number: a single digit, or any after ten digits without one. */
function trimTrailingGroups(groups: string): string {
  const number = groups.replace(/(?<=^[^ ]{10,}|\d{8}) .*|(?<=\d\d) \d$/, '');
  if (extractDigits(number).length <= MAX_DIGITS) return number;
  // Two numbers in a row: the caller finds the second one next.
  return /^(?:\D*\d){7,12}(?= )/.exec(number)?.[0] ?? number;
}
